/* A server may send sections that decode, and that no reduction would make. */
#include "base/packing.h"
#include "base/writer.h"
#include "mesh/mesher.h"
#include "sources/guess.h"
#include "support/sections.h"
#include "terrain/codec.h"
#include "terrain/compose.h"
#include "terrain/enlarge.h"
#include "terrain/reduce.h"

static yd_codec *codec;
static yd_skins *skins;

static yd_material odd_material(void) {
    return yd_material_of((uint16_t)chance(name_of(GRASS) + 4), (uint8_t)(chance(2) * chance(256)));
}

static uint16_t odd_height(int size) {
    return (uint16_t)(chance(2) ? chance(size + 1) : chance(2) * size);
}

static yd_cell odd_cell(int level) {
    yd_cell cell = {.cap = odd_material(),
                    .ground_top = odd_height(1 << level),
                    .liquid_top = odd_height(1 << level),
                    .span_top = odd_height(1 << level),
                    .coverage = (uint8_t)(chance(2) * chance(256)),
                    .flags = (uint8_t)(chance(256) | chance(2))};
    cell.span_bottom = odd_height(cell.span_top);
    for (int i = 0; i < 2; i++) {
        int low = chance(cell.coverage ? YD_QUARTERS : 16);
        cell.footprint[i] = yd_extent(low, cell.coverage ? low + 1 + chance(YD_QUARTERS - low)
                                                         : chance(YD_QUARTERS + 1));
    }
    yd_material *parts[] = {&cell.ground, &cell.liquid, &cell.span};
    for (int left = level > 0 ? 3 : 1; left > 0; left--) {
        *parts[chance(3)] = odd_material();
    }
    return cell;
}

static yd_bytes odd_bytes(int level, int palette_size) {
    yd_section *section = yd_section_create(palette_size, false);
    section->summary = (yd_summary){(uint8_t)chance(256), (uint8_t)(level ? chance(256) : 0)};
    for (int i = 0; i < palette_size; i++) {
        section->palette[i] = odd_cell(level);
    }
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        section->indices[cell] = (uint16_t)chance(palette_size);
        section->lights[cell] = (uint8_t)chance(256);
    }
    yd_bytes bytes = {};
    yd_codec_encode(codec, section, &bytes);
    yd_section_release(section);
    return bytes;
}

static const yd_section *odd_section(int level, int palette_size) {
    yd_bytes bytes = odd_bytes(level, palette_size);
    const yd_section *section = yd_codec_decode(codec, bytes.items, bytes.count, level);
    assert_non_null(section);
    free(bytes.items);
    return section;
}

/* Takes over the section. */
static void mesh(const yd_section *section, int level) {
    yd_mesh_input input = {.key = {.level = level}, .skins = skins};
    input.kind = level == 0 && chance(2) ? YD_MESH_SMOOTH : 0;
    for (int i = 0; i < YD_AROUND; i++) {
        input.around[i] = section;
    }
    yd_mesher *mesher = yd_mesher_create();
    if (section) {
        yd_mesher_run(mesher, &input, &(yd_mesh){});
    }
    yd_mesher_destroy(mesher);
    yd_section_release(section);
}

static void put_through_everything(int level, int palette_size) {
    yd_draft *draft = yd_draft_create();
    yd_reducer *reducer = yd_reducer_create();
    const yd_section *odd[] = {odd_section(level, palette_size), odd_section(level, palette_size)};
    mesh(yd_compose(draft, odd[0], odd[1]), level);
    if (level > 0) {
        yd_enlarge(odd[0], level, chance(YD_OCTANTS), draft);
        mesh(yd_draft_finish_leaf(draft), level - 1);
    }
    if (level < YD_TOP_LEVEL) {
        const yd_section *children[YD_OCTANTS] = {odd[0], odd[1]};
        mesh(yd_reducer_run(reducer, children, level + 1), level + 1);
    }
    yd_section_release(odd[0]);
    yd_section_release(odd[1]);
    yd_reducer_destroy(reducer);
    yd_draft_destroy(draft);
}

TEST(odd_cells_are_composed_enlarged_reduced_and_meshed) {
    put_through_everything(0, 300);
    put_through_everything(1, YD_SECTION_CELLS);
    put_through_everything(YD_TOP_LEVEL - 1, 3);
}

/* It would be stored small, and unpacked again for every section that is enlarged from it. */
TEST(a_padded_section_is_refused) {
    yd_bytes bytes = odd_bytes(1, 1);
    yd_bytes plain = {};
    yd_packer packer = {};
    yd_reader packed = yd_reader_of(yd_string_of_bytes(&bytes));
    assert_true(yd_unpack(&packer, YD_ZSTD, &packed, &plain));
    yd_write_u8(&plain, 0);
    bytes.count = 0;
    yd_pack(&packer, yd_string_of_bytes(&plain), 1, &bytes);
    assert_null(yd_codec_decode(codec, bytes.items, bytes.count, 1));
    yd_packer_destroy(&packer);
    free(plain.items);
    free(bytes.items);
}

static yd_look guess(const void *, yd_string name) { return yd_guess_look(name); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(odd_cells_are_composed_enlarged_reduced_and_meshed),
        cmocka_unit_test(a_padded_section_is_refused),
    };
    yd_names *names = create_test_names();
    codec = yd_codec_create(names);
    skins = yd_skins_create(&(yd_skins_desc){.names = names, .look_of = guess});
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    yd_skins_destroy(skins);
    yd_codec_destroy(codec);
    yd_names_destroy(names);
    return failures;
}

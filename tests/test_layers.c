/* The codec, and layers composed into one terrain. */
#include "support/sections.h"
#include "terrain/enlarge.h"
#include "terrain/reduce_cell.h"
#include "terrain/terrain.h"

#include <zstd.h>

static yd_names *names;

static test_node open_sky(int, int, int, uint8_t *light) {
    *light = YD_SUNLIGHT;
    return AIR;
}

/* Takes over the section, and returns how many bytes it needed. */
static size_t assert_comes_back(const yd_section *section, int level) {
    yd_codec *codec = yd_codec_create(names);
    yd_bytes bytes = {};
    yd_codec_encode(codec, section, &bytes);
    const yd_section *decoded = yd_codec_decode(codec, bytes.items, bytes.count, level);
    assert_same_cells(decoded, section);
    yd_section_release(decoded);
    yd_section_release(section);
    yd_codec_destroy(codec);
    free(bytes.items);
    return bytes.count;
}

TEST(sections_come_back_from_bytes) {
    for (int seed = 0; seed < 6; seed++) {
        reshuffle_jumble((uint64_t)seed);
        yd_key key = {{0, seed % 2 - 1, 0}, seed % 3};
        assert_comes_back(section_of(jumble, key), key.level);
        assert_comes_back(section_of(rolling_hills, key), key.level);
    }
    assert_in_range(assert_comes_back(section_of(open_sky, (yd_key){}), 0), 1, 64);
}

TEST(so_does_one_whose_every_cell_differs) {
    yd_draft *draft = yd_draft_create();
    for (int at = 0; at < YD_SECTION_CELLS; at++) {
        yd_cell cell = {.ground = yd_material_of(name_of(STONE), (uint8_t)at),
                        .ground_top = (uint16_t)(1 + at / 256),
                        .flags = YD_CELL_KNOWN};
        draft->indices[at] = yd_draft_intern(draft, &cell);
        draft->lights[at] = (uint8_t)chance(256);
    }
    assert_comes_back(yd_draft_finish_leaf(draft), YD_TOP_LEVEL);
    yd_draft_destroy(draft);
}

/* Alters the bytes inside the zstd frame, where the codec's own checks are all there is. */
TEST(altered_bytes_never_make_an_unsound_section) {
    static uint8_t plain[1 << 18];
    static uint8_t packed[1 << 18];
    yd_names *more_names = create_test_names();
    yd_codec *codec = yd_codec_create(more_names);
    const yd_section *section = section_of(rolling_hills, (yd_key){.level = 1});
    yd_bytes bytes = {};
    yd_codec_encode(codec, section, &bytes);
    size_t size = ZSTD_decompress(plain, sizeof plain, bytes.items, bytes.count);
    int refused = 0;
    for (int trial = 0; trial < 600; trial++) {
        uint8_t *byte = &plain[chance((int)size)];
        uint8_t flips = (uint8_t)chance(256);
        *byte ^= flips;
        size_t kept = trial % 4 ? size : (size_t)chance((int)size);
        size_t packed_size = ZSTD_compress(packed, sizeof packed, plain, kept, 1);
        const yd_section *decoded = yd_codec_decode(codec, packed, packed_size, 1);
        assert_true(kept == size || !decoded);
        for (int cell = 0; decoded && cell < YD_SECTION_CELLS; cell += 7) {
            assert_true(*yd_section_indices(decoded, cell) < decoded->palette_size);
            assert_true(yd_cell_top(yd_section_cell(decoded, cell)) <= 2);
        }
        refused += !decoded;
        yd_section_release(decoded);
        *byte ^= flips;
    }
    assert_in_range(refused, 200, 599);
    free(bytes.items);
    yd_section_release(section);
    yd_codec_destroy(codec);
    yd_names_destroy(more_names);
}

/* Real ground, with nothing known above y = 16 but for one column of air. */
static test_node visited(int x, int y, int z, uint8_t *light) {
    *light = 0;
    if (y < 16) {
        return STONE;
    }
    return x == 3 && z == 3 ? AIR : IGNORE;
}

static test_node predicted(int, int y, int, uint8_t *light) {
    *light = 7;
    return y < 20 ? GRASS : LEAVES;
}

static void store(yd_cache *layer, yd_key key, landscape *land) {
    yd_error error;
    yd_layer_access access = yd_layer_access_create(names);
    const yd_section *section = land ? section_of(land, key) : nullptr;
    yd_layer_stage(&access, key, section);
    assert_ok(yd_cache_put(layer, &access.batch, &error), error);
    yd_section_release(section);
    yd_layer_access_destroy(&access);
}

static yd_cell cell_in(yd_terrain *terrain, yd_key key, int x, int y, int z) {
    yd_error error;
    yd_terrain_reader *reader = yd_terrain_reader_create(terrain);
    const yd_section *section = nullptr;
    assert_ok(yd_terrain_read(reader, key, &section, &error), error);
    yd_cell cell = section ? *yd_section_cell(section, yd_cell_at(x, y, z)) : (yd_cell){};
    yd_section_release(section);
    yd_terrain_reader_destroy(reader);
    return cell;
}

TEST(what_one_layer_does_not_know_falls_through) {
    yd_error error;
    yd_cache *real = yd_cache_open(nullptr, &error);
    yd_cache *guessed = yd_cache_open(nullptr, &error);
    yd_key fine = {};
    yd_key coarse = {{5, 0, 0}, 1}; /* with no children */
    store(real, fine, visited);
    store(guessed, fine, predicted);
    store(guessed, coarse, predicted);
    yd_terrain *terrain = yd_terrain_create(
        &(yd_terrain_desc){.names = names, .layers = {real, guessed}, .budget_bytes = YD_MIB});

    assert_int_equal(yd_material_name(cell_in(terrain, fine, 0, 5, 0).ground), name_of(STONE));
    assert_int_equal(yd_material_name(cell_in(terrain, fine, 0, 25, 0).span), name_of(LEAVES));
    yd_cell felled = cell_in(terrain, fine, 3, 25, 3);
    assert_true(yd_cell_known(&felled) && !yd_cell_has_matter(&felled));
    assert_int_equal(cell_in(terrain, coarse, 0, 0, 0).ground_top, 2);

    store(guessed, fine, nullptr);
    yd_terrain_forget(terrain, &(yd_changes){.keys = {&fine, 1, 1}});
    assert_int_equal(cell_in(terrain, fine, 0, 25, 0).flags, 0);
    assert_int_equal(cell_in(terrain, fine, 0, 5, 0).ground_top, 1);
    yd_terrain_destroy(terrain);
    yd_cache_close(real);
    yd_cache_close(guessed);
}

/* Takes over both sections. */
static yd_cell handed_over(const yd_section *real, const yd_section *guess, int x, int y, int z) {
    yd_draft *draft = yd_draft_create();
    const yd_section *both = yd_compose_with_prediction(draft, real, guess);
    yd_cell cell = *yd_section_cell(both, yd_cell_at(x, y, z));
    yd_section_release(both);
    yd_section_release(real);
    yd_section_release(guess);
    yd_draft_destroy(draft);
    return cell;
}

static const yd_section *rough_section_of(landscape *land) {
    yd_draft *draft = yd_draft_create();
    const yd_section *parent = section_of(land, (yd_key){.level = 1});
    yd_enlarge(parent, 1, 0, draft);
    const yd_section *section = yd_draft_finish_leaf(draft);
    yd_section_release(parent);
    yd_draft_destroy(draft);
    return section;
}

TEST(what_is_real_beats_a_prediction_once_it_is_as_fine) {
    yd_key key = {};
    yd_cell crown = handed_over(section_of(visited, key), section_of(predicted, key), 0, 25, 0);
    assert_int_equal(yd_material_name(crown.span), name_of(LEAVES));
    yd_cell felled = handed_over(section_of(visited, key), section_of(predicted, key), 3, 25, 3);
    assert_true(yd_cell_known(&felled) && !yd_cell_has_matter(&felled));
    felled = handed_over(rough_section_of(visited), section_of(predicted, key), 3, 25, 3);
    assert_true(yd_cell_known(&felled) && !yd_cell_has_matter(&felled));
    yd_cell finer = handed_over(rough_section_of(visited), section_of(predicted, key), 0, 5, 0);
    assert_int_equal(yd_material_name(finer.ground), name_of(GRASS));
    yd_cell level = handed_over(rough_section_of(visited), rough_section_of(predicted), 0, 5, 0);
    assert_int_equal(yd_material_name(level.ground), name_of(STONE));
}

/* A section with one known cell of 32 nodes, made of four of each of these mapblocks. */
static const yd_section *wide_cell_of(yd_cell lower, yd_cell upper) {
    yd_group group = {.size = 16};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        group.cells[octant] = yd_octant_half(octant, YD_Y) ? &upper : &lower;
    }
    yd_cell cell = yd_reduce_cell(&group);
    yd_draft *draft = yd_draft_create();
    draft->indices[0] = yd_draft_intern(draft, &cell);
    const yd_section *section = yd_draft_finish_leaf(draft);
    yd_draft_destroy(draft);
    return section;
}

TEST(air_that_was_generated_first_makes_no_pit_in_far_ground) {
    yd_cell air = yd_cell_of_node(YD_EMPTY, 0);
    yd_cell ground = yd_cell_of_node(YD_SOLID, yd_material_of(name_of(STONE), 0));
    ground.ground_top = 9;
    yd_cell under_air =
        handed_over(wide_cell_of((yd_cell){}, air), wide_cell_of(ground, air), 0, 0, 0);
    assert_int_equal(under_air.ground_top, 9);
    yd_cell dug_out = handed_over(wide_cell_of(air, air), wide_cell_of(ground, air), 0, 0, 0);
    assert_int_equal(dug_out.ground_top, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_come_back_from_bytes),
        cmocka_unit_test(so_does_one_whose_every_cell_differs),
        cmocka_unit_test(altered_bytes_never_make_an_unsound_section),
        cmocka_unit_test(what_one_layer_does_not_know_falls_through),
        cmocka_unit_test(what_is_real_beats_a_prediction_once_it_is_as_fine),
        cmocka_unit_test(air_that_was_generated_first_makes_no_pit_in_far_ground),
    };
    names = create_test_names();
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    yd_names_destroy(names);
    return failures;
}

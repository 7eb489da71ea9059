/* The horizon as a layer: enlarging, precedence over mapblocks, changes, and its file. */
#include "base/files.h"
#include "base/numbers.h"
#include "base/writer.h"
#include "support/sections.h"
#include "terrain/enlarge.h"
#include "terrain/terrain.h"

typedef struct layers {
    yd_cache *blocks;
    yd_horizon *horizon;
    yd_horizon_writer *writer;
    yd_terrain *terrain;
} layers;

static yd_names *names;
static yd_error error;

static layers open_layers(const char *path) {
    layers made = {yd_cache_open(nullptr, &error), yd_horizon_open(path, &error), nullptr, nullptr};
    assert_ok(made.horizon, error);
    made.writer = yd_horizon_writer_create(made.horizon);
    made.terrain = yd_terrain_create(&(yd_terrain_desc){
        .names = names, .layers = {made.blocks}, .horizon = made.horizon, .budget_bytes = YD_MIB});
    return made;
}

static void close_layers(layers *opened) {
    yd_terrain_destroy(opened->terrain);
    yd_horizon_writer_destroy(opened->writer);
    yd_horizon_close(opened->horizon);
    yd_cache_close(opened->blocks);
}

/* Every cell is full of that, or with 0 is air. */
static const yd_section *full_of(yd_material material, int level, uint8_t children) {
    yd_draft *draft = yd_draft_create();
    yd_cell cell = {.ground = material,
                    .ground_top = (uint16_t)(material ? 1 << level : 0),
                    .flags = YD_CELL_KNOWN};
    uint16_t index = yd_draft_intern(draft, &cell);
    for (int at = 0; at < YD_SECTION_CELLS; at++) {
        draft->indices[at] = index;
    }
    const yd_section *section = yd_draft_finish(draft, (yd_summary){YD_HOLDS_MATTER, children});
    yd_draft_destroy(draft);
    return section;
}

static yd_material material_of(test_node node) { return yd_material_of(name_of(node), 0); }

/* Both take over the section. */
static void put_blocks(layers *into, yd_key key, const yd_section *section) {
    yd_layer_access access = yd_layer_access_create(names);
    yd_layer_stage(&access, key, section);
    assert_ok(yd_cache_put(into->blocks, &access.batch, &error), error);
    yd_terrain_forget(into->terrain, &(yd_changes){.keys = {&key, 1, 1}});
    yd_layer_access_destroy(&access);
    yd_section_release(section);
}

static void put_far(layers *into, yd_key key, const yd_section *section) {
    yd_layer_access access = yd_layer_access_create(names);
    yd_layer_stage(&access, key, section);
    yd_string bytes = yd_string_of_bytes(&access.batch.values);
    assert_ok(yd_horizon_put_bytes(into->writer, key, bytes, &error), error);
    assert_ok(yd_horizon_commit(into->writer, key.level, &error), error);
    yd_layer_access_destroy(&access);
    yd_section_release(section);
}

/* Passes the horizon's changes on as a window does, and returns how many there were. */
static size_t follow(layers *followed) {
    yd_changes changes = {};
    assert_ok(yd_horizon_take_changes(followed->horizon, &changes, &error), error);
    yd_terrain_forget(followed->terrain, &changes);
    free(changes.keys.items);
    return changes.keys.count + changes.unlisted;
}

typedef struct sample {
    yd_cell cell;
    uint8_t children;
} sample;

static sample sample_at(layers *from, yd_key key, int cell) {
    follow(from);
    yd_terrain_reader *reader = yd_terrain_reader_create(from->terrain);
    const yd_section *section = nullptr;
    assert_ok(yd_terrain_read(reader, key, &section, &error), error);
    sample found = {};
    if (section) {
        found = (sample){*yd_section_cell(section, cell), section->summary.children};
    }
    yd_section_release(section);
    yd_terrain_reader_destroy(reader);
    return found;
}

/* The slow twin of enlarging: what a section has at a point, in eighths of a node from its corner.
 */
static yd_material matter_at(const yd_section *section, int level, const int eighths[3]) {
    int size = 8 << level;
    const yd_cell *cell = yd_section_cell(
        section, yd_cell_at(eighths[0] / size, eighths[1] / size, eighths[2] / size));
    int height = eighths[YD_Y] % size / 8;
    if (height < yd_max(cell->ground_top, cell->liquid_top)) {
        return height < cell->ground_top ? cell->ground : cell->liquid;
    }
    bool in_span = cell->coverage && height >= cell->span_bottom && height < cell->span_top;
    for (int i = 0; i < 2; i++) {
        int quarter = eighths[i ? YD_Z : YD_X] % size * YD_QUARTERS / size;
        in_span &= quarter >= yd_extent_low(cell->footprint[i]) &&
                   quarter < yd_extent_high(cell->footprint[i]);
    }
    return in_span ? cell->span : 0;
}

TEST(an_enlarged_section_fills_the_same_space) {
    yd_draft *draft = yd_draft_create();
    for (int level = 1; level <= 2; level++) {
        reshuffle_jumble((uint64_t)level);
        const yd_section *parent = section_of(jumble, (yd_key){.level = level});
        int width = 8 * YD_SECTION_WIDTH << (level - 1);
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            yd_enlarge(parent, level, octant, draft);
            const yd_section *child = yd_draft_finish_leaf(draft);
            for (int trial = 0; trial < 5000; trial++) {
                int within[3] = {chance(width), chance(width), chance(width)};
                int whole[3];
                for (int axis = 0; axis < 3; axis++) {
                    whole[axis] = within[axis] + yd_octant_half(octant, axis) * width;
                }
                yd_material expected = matter_at(parent, level, whole);
                if (level > 1 || expected) { /* a node cannot be narrow */
                    assert_int_equal(matter_at(child, level - 1, within), expected);
                }
            }
            yd_section_release(child);
        }
        yd_section_release(parent);
    }
    yd_draft_destroy(draft);
}

TEST(no_hole_opens_while_finer_levels_are_awaited) {
    layers all = open_layers(nullptr);
    yd_key coarse = {.level = 3};
    yd_key fine = {{5, 6, 7}, 0};
    assert_int_equal(sample_at(&all, fine, 0).cell.flags, 0);

    put_far(&all, coarse, full_of(material_of(STONE), 3, 0xFF));
    assert_int_equal(sample_at(&all, coarse, 0).children, 0);
    assert_int_equal(sample_at(&all, fine, 0).cell.ground, material_of(STONE));
    assert_int_equal(sample_at(&all, (yd_key){.level = 4}, 0).children, 1);

    put_blocks(&all, coarse, full_of(material_of(STONE), 3, 0x01));
    assert_int_equal(sample_at(&all, coarse, 0).children, 0xFF);

    yd_key between = yd_key_parent(fine);
    put_far(&all, between, full_of(material_of(GRASS), 1, 0xFF));
    assert_int_equal(sample_at(&all, fine, 0).cell.ground, material_of(GRASS));
    close_layers(&all);
}

TEST(unavailable_is_not_air) {
    layers all = open_layers(nullptr);
    yd_key key = {.level = 1};
    put_far(&all, yd_key_child(key, 0), full_of(0, 0, 0));
    assert_int_equal(sample_at(&all, yd_key_child(key, 0), 0).cell.flags, YD_CELL_KNOWN);
    assert_int_equal(sample_at(&all, yd_key_child(key, 1), 0).cell.flags, 0);
    put_far(&all, key, nullptr);
    assert_int_equal(sample_at(&all, yd_key_child(key, 0), 0).cell.flags, 0);
    close_layers(&all);
}

TEST(a_narrower_grant_keeps_what_a_wider_one_brought) {
    layers all = open_layers(nullptr);
    yd_key coarse = {.level = 3};
    put_far(&all, coarse, full_of(material_of(STONE), 3, 0xFF));
    put_far(&all, (yd_key){}, full_of(material_of(GRASS), 0, 0));
    assert_int_equal(sample_at(&all, coarse, 0).cell.ground, material_of(GRASS));
    for (int along = 4; along < YD_SECTION_WIDTH; along *= 2) {
        assert_int_equal(sample_at(&all, coarse, along).cell.ground, material_of(STONE));
    }
    close_layers(&all);
}

TEST(an_identical_section_changes_nothing) {
    layers all = open_layers(nullptr);
    put_far(&all, (yd_key){}, section_of(rolling_hills, (yd_key){}));
    assert_true(follow(&all) > 0);
    put_far(&all, (yd_key){}, section_of(rolling_hills, (yd_key){}));
    assert_int_equal(follow(&all), 0);
    close_layers(&all);
}

TEST(enlarging_toward_a_section_gives_it_the_same_cells) {
    enum { TOP = 6 };
    yd_draft *draft = yd_draft_create();
    reshuffle_jumble(9);
    const yd_section *top = section_of(jumble, (yd_key){.level = 1}); /* its cells fit any level */
    for (int trial = 0; trial < 4; trial++) {
        int node[3] = {chance(32 << TOP), chance(32) << TOP, chance(32 << TOP)};
        const yd_section *ways[2] = {yd_section_retain(top), yd_section_retain(top)};
        for (int level = TOP; level > 0 && ways[1]; level--) {
            yd_key child = yd_key_of_node(node, level - 1);
            for (int i = 0; i < 2; i++) {
                yd_enlarge_toward(ways[i], child, i ? yd_key_of_node(node, 0) : child, draft);
                yd_section_release(ways[i]);
                ways[i] = yd_draft_finish_leaf(draft);
            }
        }
        assert_same_cells(ways[0], ways[1]);
        yd_section_release(ways[0]);
        yd_section_release(ways[1]);
    }
    yd_section_release(top);
    yd_draft_destroy(draft);
}

static test_node hills_with_a_post(int x, int y, int z, uint8_t *light) {
    test_node node = rolling_hills(x, y, z, light);
    return x == 5 && z == 5 ? STONE : node;
}

TEST(an_edit_changes_only_what_is_enlarged_from_its_octant) {
    layers all = open_layers(nullptr);
    yd_key key = {.level = 1};
    put_far(&all, key, section_of(rolling_hills, key));
    follow(&all);
    yd_key parts[] = {yd_key_child(key, 0), yd_key_child(key, 1), {{9, 0, 9}, 0}};
    for (size_t i = 0; i < YD_COUNT(parts); i++) {
        sample_at(&all, parts[i], 0);
    }
    put_far(&all, key, section_of(hills_with_a_post, key));
    yd_changes changes = {};
    assert_ok(yd_horizon_take_changes(all.horizon, &changes, &error), error);
    unsigned changed = 0;
    for (size_t i = 0; i < changes.keys.count * YD_COUNT(parts); i++) {
        size_t part = i % YD_COUNT(parts);
        bool is_it =
            yd_key_pack(changes.keys.items[i / YD_COUNT(parts)]) == yd_key_pack(parts[part]);
        changed |= (unsigned)is_it << part;
    }
    assert_int_equal(changed, 1);
    free(changes.keys.items);
    close_layers(&all);
}

TEST(the_newer_of_mapblocks_and_horizon_wins) {
    enum { NEAR_CELL = 0, FAR_CELL = YD_SECTION_WIDTH - 1 };
    layers all = open_layers(nullptr);
    yd_key key = {.level = 1};
    put_blocks(&all, key, full_of(material_of(STONE), 1, 0));
    put_far(&all, key, full_of(material_of(GRASS), 1, 0));
    assert_int_equal(sample_at(&all, key, FAR_CELL).cell.ground, material_of(STONE));

    yd_precedence followed = {.fresh_levels = 5, .near_nodes = 48};
    yd_horizon_set_precedence(all.horizon, followed);
    assert_int_equal(sample_at(&all, key, NEAR_CELL).cell.ground, material_of(STONE));
    assert_int_equal(sample_at(&all, key, FAR_CELL).cell.ground, material_of(GRASS));

    followed.player[YD_X] = 64;
    yd_horizon_set_precedence(all.horizon, followed);
    assert_int_equal(sample_at(&all, key, NEAR_CELL).cell.ground, material_of(GRASS));
    assert_int_equal(sample_at(&all, key, FAR_CELL).cell.ground, material_of(STONE));

    yd_key finer = yd_key_child(key, 0); /* which the horizon can only enlarge */
    put_blocks(&all, finer, full_of(material_of(STONE), 0, 0));
    assert_int_equal(sample_at(&all, finer, NEAR_CELL).cell.ground, material_of(STONE));

    put_far(&all, key, full_of(YD_FILLER, 1, 0));
    assert_int_equal(sample_at(&all, key, NEAR_CELL).cell.ground, material_of(STONE));

    put_blocks(&all, key, nullptr);
    assert_int_equal(sample_at(&all, key, NEAR_CELL).cell.ground, YD_FILLER);
    yd_horizon_set_precedence(all.horizon, (yd_precedence){.withdrawn = true});
    assert_int_equal(sample_at(&all, key, NEAR_CELL).cell.flags, 0);
    close_layers(&all);
}

TEST(a_flood_of_names_is_not_stored) {
    enum { FLOOD = 17000 };
    layers all = open_layers(nullptr);
    yd_names *many = yd_names_create();
    yd_draft *draft = yd_draft_create();
    for (int at = 0; at < FLOOD; at++) {
        char *name = yd_format("flood:%d", at);
        yd_material material = yd_material_of(yd_names_intern(many, yd_string_of(name)), 0);
        yd_cell cell = yd_cell_of_node(YD_SOLID, material);
        draft->indices[at] = yd_draft_intern(draft, &cell);
        free(name);
    }
    const yd_section *section = yd_draft_finish_leaf(draft);
    yd_layer_access access = yd_layer_access_create(many);
    yd_layer_stage(&access, (yd_key){}, section);
    assert_null(yd_horizon_decode(all.writer, yd_string_of_bytes(&access.batch.values), 0));
    yd_layer_access_destroy(&access);
    yd_section_release(section);
    yd_draft_destroy(draft);
    yd_names_destroy(many);
    close_layers(&all);
}

static void run_on_file(const char *path, const char *sql) {
    test_map file = {};
    sqlite3_open(path, &file.db);
    run_sql(&file, sql);
    sqlite3_close(file.db);
}

TEST(the_file_is_never_thrown_away) {
    const char *path = scratch_path("horizon.sqlite");
    layers all = open_layers(path);
    put_far(&all, (yd_key){}, full_of(material_of(GRASS), 0, 0));
    put_far(&all, (yd_key){.level = 1}, full_of(material_of(STONE), 1, 1));
    close_layers(&all);

    run_on_file(path, "UPDATE records SET checksum = 0 WHERE key >> 48 = 1");
    all = open_layers(path);
    assert_int_equal(sample_at(&all, (yd_key){}, 0).cell.ground, material_of(STONE));
    close_layers(&all);

    run_on_file(path, "PRAGMA user_version = 2");
    assert_null(yd_horizon_open(path, &error));
    assert_mentions(error.message, "needs a newer Yonder");
    assert_true(yd_path_exists(path));
}

/* Stores hold bytes like these, so they must decode for good. */
TEST(sections_of_format_1_still_decode) {
    yd_bytes bytes = load_file(YD_PROJECT "/tests/recordings/hills.section");
    yd_codec *codec = yd_codec_create(names);
    const yd_section *decoded = yd_codec_decode(codec, bytes.items, bytes.count, 0);
    const yd_section *expected = section_of(rolling_hills, (yd_key){});
    assert_same_cells(decoded, expected);
    yd_section_release(decoded);
    yd_section_release(expected);
    yd_codec_destroy(codec);
    free(bytes.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_enlarged_section_fills_the_same_space),
        cmocka_unit_test(no_hole_opens_while_finer_levels_are_awaited),
        cmocka_unit_test(unavailable_is_not_air),
        cmocka_unit_test(a_narrower_grant_keeps_what_a_wider_one_brought),
        cmocka_unit_test(an_identical_section_changes_nothing),
        cmocka_unit_test(enlarging_toward_a_section_gives_it_the_same_cells),
        cmocka_unit_test(an_edit_changes_only_what_is_enlarged_from_its_octant),
        cmocka_unit_test(the_newer_of_mapblocks_and_horizon_wins),
        cmocka_unit_test(a_flood_of_names_is_not_stored),
        cmocka_unit_test(the_file_is_never_thrown_away),
        cmocka_unit_test(sections_of_format_1_still_decode),
    };
    names = create_test_names();
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    yd_names_destroy(names);
    return failures;
}

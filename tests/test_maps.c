/* Maps: what each column shows, the light, tiles, and the picture. */
#include "base/colour.h"
#include "base/numbers.h"
#include "map/coverage.h"
#include "map/poster.h"
#include "sources/source.h"
#include "support/bitmaps.h"
#include "support/sections.h"

static const yd_slice everything = {-YD_MAP_REACH, YD_MAP_REACH};

typedef struct world {
    yd_source *source;
    yd_skins *skins;
} world;

static world hills, yard, outposts;

/* Level grass, with a tower, a pool that deepens eastward, and a tunnel. */
static test_node yard_at(int x, int y, int z, uint8_t *light) {
    *light = y > 0 ? YD_SUNLIGHT : 0;
    if (x >= 8 && x < 12 && z >= 40 && z < 44 && y <= 12) {
        return STONE;
    }
    if (x >= 32 && z < 16 && y <= 0 && y > 30 - x) {
        return y > -16 ? WATER : STONE;
    }
    if (z == 30 && y >= -6 && y <= -4) {
        return AIR;
    }
    if (y == 0) {
        return GRASS;
    }
    return y < 0 ? STONE : AIR;
}

static test_node plain_at(int, int y, int, uint8_t *light) { return yard_at(0, y, 0, light); }

typedef struct blocks {
    int first[3], end[3];
} blocks;

static world create_world(const char *name, landscape *land, const blocks *parts, int count) {
    const char *folder = scratch_path(name);
    test_map map = create_map(folder, false);
    for (int i = 0; i < count; i++) {
        put_landscape(&map, land, parts[i].first, parts[i].end);
    }
    sqlite3_close(map.db);
    yd_error error;
    yd_source_desc desc = {folder, scratch_path("cache"), 8 * YD_MIB, .plain = true};
    yd_source *source = yd_source_open(&desc, &error);
    assert_ok(source && yd_source_refresh(source, &(yd_pyramid_desc){.threads = 1}, &error), error);
    return (world){source, yd_source_create_skins(source, nullptr, false)};
}

static int create_worlds(void **) {
    static const blocks corners[] = {{{-1875, 0, -1875}, {-1874, 1, -1874}},
                                     {{1875, 0, 1875}, {1876, 1, 1876}}};
    hills = create_world("hills", rolling_hills, &(blocks){{-5, -2, -3}, {4, 3, 3}}, 1);
    yard = create_world("yard", yard_at, &(blocks){{0, -2, 0}, {4, 1, 4}}, 1);
    outposts = create_world("outposts", plain_at, corners, 2);
    return 0;
}

static int destroy_worlds(void **) {
    const world all[] = {hills, yard, outposts};
    for (size_t i = 0; i < YD_COUNT(all); i++) {
        yd_skins_destroy(all[i].skins);
        yd_source_close(all[i].source);
    }
    return 0;
}

static yd_spots read_through(yd_spotter *spotter, yd_terrain *terrain, yd_spots spots) {
    yd_error error;
    yd_terrain_reader *reader = yd_terrain_reader_create(terrain);
    assert_ok(yd_spotter_read(spotter, reader, &spots, &error), error);
    yd_terrain_reader_destroy(reader);
    return spots;
}

static yd_spots read_spots(yd_terrain *terrain, yd_slice slice, yd_spots spots) {
    yd_spotter *spotter = yd_spotter_create(hills.skins, slice, YD_MIB);
    spots = read_through(spotter, terrain, spots);
    yd_spotter_destroy(spotter);
    return spots;
}

static yd_poster_desc poster_of(world place, yd_map_frame frame) {
    return (yd_poster_desc){
        yd_source_terrain(place.source), place.skins, frame, everything, 64 * YD_MIB, .threads = 2};
}

static yd_bytes write_poster(yd_poster_desc desc) {
    yd_error error;
    bool is_blank;
    assert_ok(yd_poster_write(&desc, scratch_path("map.png"), &is_blank, &error), error);
    return load_file(scratch_path("map.png"));
}

static yd_bitmap *draw(yd_poster_desc desc) {
    yd_bytes file = write_poster(desc);
    yd_bitmap *picture = yd_bitmap_decode(yd_string_of_bytes(&file));
    free(file.items);
    assert_non_null(picture);
    return picture;
}

/* Columns */

static test_node top_of_hills(int x, int z, yd_slice slice, int *y) {
    bool is_in_world = x >= -80 && x < 64 && z >= -48 && z < 48;
    for (*y = yd_min(slice.high, 47); is_in_world && *y >= yd_max(slice.low, -32); --*y) {
        uint8_t light;
        test_node node = rolling_hills(x, *y, z, &light);
        if (node != AIR) {
            return node;
        }
    }
    return AIR;
}

TEST(each_spot_is_the_top_node_of_its_column_within_the_slice) {
    const yd_slice slices[] = {everything, {-26, -24}, {3, 9}, {-1, 0}};
    for (size_t i = 0; i < YD_COUNT(slices); i++) {
        yd_spots spots = read_spots(yd_source_terrain(hills.source), slices[i],
                                    (yd_spots){.first = {-85, -51}, .size = {155, 103}});
        for (int at = 0; at < 155 * 103; at++) {
            const yd_spot *spot = &spots.items[at];
            int y;
            test_node node = top_of_hills(at % 155 - 85, at / 155 - 51, slices[i], &y);
            uint16_t name =
                node == AIR ? 0 : yd_source_name_id(hills.source, test_node_names[node]);
            assert_int_equal(yd_material_name(spot->top), name);
            assert_true(node == AIR || spot->surface == (float)(y + 1));
        }
        free(spots.items);
    }
}

/* Every cell of a column, with nothing passed over. */
static yd_spot slow_spot(yd_terrain_reader *reader, int level, int x, int z, yd_slice slice) {
    yd_sounding sounding = {};
    bool is_closed = false;
    for (int y = yd_min(slice.high, 63) >> level; !is_closed && y >= -64 >> level; y--) {
        const yd_section *section;
        yd_error error;
        yd_key key = {{x >> YD_SECTION_SHIFT, y >> YD_SECTION_SHIFT, z >> YD_SECTION_SHIFT}, level};
        assert_ok(yd_terrain_read(reader, key, &section, &error), error);
        is_closed = section &&
                    yd_sounding_pass(&sounding,
                                     yd_section_cell(section, yd_cell_at(x & 31, y & 31, z & 31)),
                                     y * (1 << level), slice, hills.skins);
        yd_section_release(section);
    }
    yd_spot spot;
    yd_sounding_finish(&sounding, hills.skins, &spot);
    return spot;
}

TEST(coarse_spots_match_their_slow_twin) {
    yd_terrain *terrain = yd_source_terrain(hills.source);
    yd_terrain_reader *reader = yd_terrain_reader_create(terrain);
    seed_chance(1);
    for (int trial = 0; trial < 30; trial++) {
        int level = 1 + trial % YD_TOP_LEVEL;
        yd_slice slice = trial < 10 ? everything : (yd_slice){-30 + chance(10), chance(30) - 10};
        yd_spots spots = read_spots(terrain, slice, (yd_spots){level, {-9, -7}, .size = {16, 16}});
        for (int at = 0; at < 16 * 16; at++) {
            yd_spot slow = slow_spot(reader, level, at % 16 - 9, at / 16 - 7, slice);
            assert_memory_equal(spots.items ? &spots.items[at] : &(yd_spot){}, &slow, sizeof slow);
        }
        free(spots.items);
    }
    yd_terrain_reader_destroy(reader);
}

TEST(a_crown_shows_by_its_coverage_and_a_cap_hides_what_it_is_on) {
    yd_material leaves = yd_material_of(yd_source_name_id(hills.source, "default:leaves"), 0);
    yd_material snow = yd_material_of(yd_source_name_id(hills.source, "default:snow"), 0);
    yd_cell cell = {.ground = YD_FILLER,
                    .ground_top = 2,
                    .span = leaves,
                    .span_bottom = 6,
                    .span_top = 12,
                    .cap = snow,
                    .flags = YD_CELL_CAPPED_GROUND};
    const float *white = yd_skins_get(hills.skins, snow)->colour;
    const float *green = yd_skins_get(hills.skins, leaves)->colour;
    for (int fifths = 0; fifths <= 5; fifths++) {
        yd_sounding sounding = {};
        cell.coverage = (uint8_t)(51 * fifths);
        assert_true(yd_sounding_pass(&sounding, &cell, 0, everything, hills.skins));
        yd_spot spot;
        yd_sounding_finish(&sounding, hills.skins, &spot);
        assert_close(spot.colour[0], white[0] + (green[0] - white[0]) * (float)fifths / 5, 1e-4F);
        assert_close(spot.surface, (float)(2 + 2 * fifths), 1e-4F);
        assert_int_equal(spot.top, fifths > 2 ? leaves : snow);
    }
}

/* The hills, as a layer that has nothing finer than a certain level. */
typedef struct stump {
    yd_terrain_reader *reader;
    int level, finest_asked;
} stump;

static bool read_stump(void *context, const yd_section_query *query, const yd_section **section,
                       yd_error *error) {
    stump *layer = context;
    layer->finest_asked = yd_min(layer->finest_asked, query->key.level);
    const yd_section *whole;
    bool ok = yd_terrain_read(layer->reader, query->key, &whole, error);
    *section = whole;
    if (whole && query->key.level == layer->level) {
        yd_section *leaf = yd_section_create(whole->palette_size, yd_section_is_uniform(whole));
        size_t cells = (size_t)whole->cell_mask + 1;
        leaf->summary.holds = whole->summary.holds;
        leaf->summary.children = 0;
        memcpy(leaf->palette, whole->palette, (size_t)whole->palette_size * sizeof(yd_cell));
        memcpy(leaf->indices, whole->indices, cells * sizeof *whole->indices);
        memcpy(leaf->lights, whole->lights, cells);
        yd_section_release(whole);
        *section = leaf;
    }
    return ok;
}

static yd_terrain *terrain_of(stump *layer) {
    return yd_terrain_create(&(yd_terrain_desc){.names = yd_source_names(hills.source),
                                                .provider = {layer, read_stump},
                                                .budget_bytes = 8 * YD_MIB});
}

TEST(nothing_finer_is_read_than_is_needed_or_than_there_is) {
    yd_terrain *real = yd_source_terrain(hills.source);
    stump layer = {yd_terrain_reader_create(real), 3, YD_TOP_LEVEL};
    yd_terrain *terrain = terrain_of(&layer);
    yd_poster_desc desc = poster_of(hills, (yd_map_frame){{{-80, -48}, {63, 47}}, 31});
    desc.terrain = terrain;
    desc.threads = 1;
    free(draw(desc));
    assert_int_equal(layer.finest_asked, 4);

    yd_spots fine = read_spots(terrain, everything, (yd_spots){1, {-40, -24}, .size = {72, 48}});
    yd_spots coarse = read_spots(real, everything, (yd_spots){3, {-10, -6}, .size = {18, 12}});
    for (int at = 0; at < 72 * 48; at++) {
        assert_memory_equal(&fine.items[at], &coarse.items[at / 72 / 4 * 18 + at % 72 / 4],
                            sizeof(yd_spot));
    }
    assert_int_equal(layer.finest_asked, 3);
    free(fine.items);
    free(coarse.items);
    yd_terrain_destroy(terrain);
    yd_terrain_reader_destroy(layer.reader);
}

static bool is_up_to_date(yd_spotter *spotter, yd_terrain *terrain) {
    yd_spots square = {.size = {YD_SECTION_WIDTH, YD_SECTION_WIDTH}};
    yd_spots seen = read_through(spotter, terrain, square);
    yd_spots fresh = read_spots(terrain, everything, square);
    bool same = true;
    for (int at = 0; at < YD_SECTION_ROWS; at++) {
        same &= seen.items[at].surface == fresh.items[at].surface;
    }
    free(seen.items);
    free(fresh.items);
    return same;
}

/* The hills become the yard, in a layer that has nothing finer than that level. */
static void check_forgetting(int level, yd_changes changes) {
    yd_terrain_reader *before = yd_terrain_reader_create(yd_source_terrain(hills.source));
    yd_terrain_reader *after = yd_terrain_reader_create(yd_source_terrain(yard.source));
    stump layer = {before, level, YD_TOP_LEVEL};
    yd_terrain *terrain = terrain_of(&layer);
    yd_spotter *spotter = yd_spotter_create(hills.skins, everything, YD_MIB);
    assert_true(is_up_to_date(spotter, terrain));

    layer.reader = after;
    yd_terrain_forget(terrain, &(yd_changes){.unlisted = true});
    yd_spotter_forget(spotter, &(yd_changes){});
    assert_false(is_up_to_date(spotter, terrain));
    yd_spotter_forget(spotter, &changes);
    assert_true(is_up_to_date(spotter, terrain));
    yd_spotter_destroy(spotter);
    yd_terrain_destroy(terrain);
    yd_terrain_reader_destroy(after);
    yd_terrain_reader_destroy(before);
}

TEST(a_square_is_remembered_until_a_section_that_it_shows_changes) {
    check_forgetting(0, (yd_changes){.unlisted = true});
    check_forgetting(0, (yd_changes){.keys = {.items = &(yd_key){{0, -1, 0}, 0}, .count = 1}});
    check_forgetting(3, (yd_changes){.keys = {.items = &(yd_key){{0, -1, 0}, 3}, .count = 1}});
}

/* Pictures */

static const yd_map_frame around_yard = {{{-4, -4}, {67, 67}}, 1};

static yd_pixel at_node(const yd_bitmap *picture, int x, int z) {
    return picture->pixels[(67 - z) * picture->width + x + 4];
}

TEST(a_map_has_north_at_the_top_light_from_the_north_west_and_depth) {
    yd_bitmap *picture = draw(poster_of(yard, around_yard));
    yd_material grass = yd_material_of(yd_source_name_id(yard.source, test_node_names[GRASS]), 0);
    int level = yd_srgb_of(yd_skins_get(yard.skins, grass)->colour[1]);
    assert_int_equal(at_node(picture, 50, 50).g, level);
    assert_int_equal(at_node(picture, 63, 63).g, level); /* an edge is no cliff */
    assert_int_equal(at_node(picture, 63, 63).a, 255);
    assert_int_equal(at_node(picture, 64, 63).a, 0);
    assert_int_equal(at_node(picture, 4, 47).g, level);
    assert_true(at_node(picture, 15, 36).g < level - 10); /* the tower's shadow */
    assert_true(at_node(picture, 8, 43).g > at_node(picture, 11, 40).g + 10);
    assert_true(at_node(picture, 40, 4).b > at_node(picture, 40, 4).r + 30);
    assert_true(at_node(picture, 35, 4).g > at_node(picture, 44, 4).g + 10);
    free(picture);
}

TEST(a_slice_shows_a_tunnel_in_dark_rock) {
    yd_poster_desc desc = poster_of(yard, around_yard);
    desc.slice = (yd_slice){-10, -5};
    yd_bitmap *picture = draw(desc);
    assert_true(at_node(picture, 20, 30).g > at_node(picture, 20, 25).g + 20);
    free(picture);
}

TEST(a_pixel_is_as_opaque_as_its_nodes_are_known) {
    yd_bitmap *picture = draw(poster_of(yard, (yd_map_frame){{{-4, 50}, {5, 52}}, 3}));
    assert_int_equal(picture->width * picture->height, 4);
    for (int x = 0; x < 4; x++) {
        assert_int_equal(picture->pixels[x].a, ((int[]){0, 170, 255, 255})[x]);
    }
    free(picture);
}

TEST(any_part_of_a_map_at_any_scale_has_the_pixels_of_the_whole) {
    static const int scales[] = {1, 2, 3, 7, 16, 100};
    seed_chance(2);
    for (size_t i = 0; i < 2 * YD_COUNT(scales); i++) {
        int shift = (int)i % 2; /* off the cells */
        yd_map_frame frame = {{{-192 + shift, -160}, {100, 127 + shift}}, scales[i / 2]};
        yd_bitmap *whole = draw(poster_of(hills, frame));
        int left = (110 + chance(60)) / frame.scale;
        int top = (80 + chance(60)) / frame.scale;
        yd_bitmap *part = draw(poster_of(hills, yd_map_frame_part(&frame, left, top, 41, 37)));
        yd_bitmap *crop = yd_bitmap_crop(whole, left, top, part->width, part->height);
        assert_int_not_equal(part->pixels[0].a, 0);
        assert_memory_equal(part->pixels, crop->pixels, yd_bitmap_area(part) * sizeof(yd_pixel));
        free(crop);
        free(part);
        free(whole);
    }
}

TEST(neither_threads_nor_memory_change_the_file) {
    yd_poster_desc desc = poster_of(hills, (yd_map_frame){{{-300, -301}, {300, 300}}, 1});
    yd_bytes first = write_poster(desc);
    desc.threads = 1;
    desc.budget_bytes = 200'000;
    yd_bytes second = write_poster(desc);
    assert_true(yd_strings_equal(yd_string_of_bytes(&first), yd_string_of_bytes(&second)));
    free(first.items);
    free(second.items);
}

TEST(outposts_are_found_and_drawn_without_what_lies_between) {
    yd_map_frame frame;
    yd_error error;
    assert_ok(yd_map_measure(yd_source_terrain(outposts.source), &frame.area, &error), error);
    assert_memory_equal(&frame.area, (&(yd_map_area){{-30000, -30000}, {30015, 30015}}),
                        sizeof frame.area);
    assert_int_equal(yd_map_scale_to_fit(&frame.area, 16384), 4);

    frame.scale = 16;
    yd_bitmap *picture = draw(poster_of(outposts, frame));
    assert_int_equal(picture->width, 3751);
    assert_int_equal(picture->pixels[3750].a, 255);
    assert_int_equal(picture->pixels[3750 * 3751].a, 255);
    assert_int_equal(picture->pixels[0].a, 0);
    free(picture);
}

/* Skims */

static void expect_sound_or_refused(yd_tops *tops, yd_names *names, yd_bytes plain) {
    yd_packer packer = {};
    yd_bytes record = {};
    yd_pack(&packer, yd_string_of_bytes(&plain), 1, &record);
    if (yd_tops_decode(tops, names, &packer, yd_string_of_bytes(&record))) {
        for (int at = 0; at < YD_SECTION_ROWS; at++) {
            assert_true(tops->planes[YD_TOP].indices[at] < tops->palette_size);
        }
    }
    free(record.items);
    yd_packer_destroy(&packer);
}

TEST(tops_come_back_from_their_record_and_damage_is_refused) {
    static yd_tops tops;
    static yd_tops copy;
    yd_error error;
    const yd_section *section;
    yd_terrain_reader *reader = yd_terrain_reader_create(yd_source_terrain(yard.source));
    assert_ok(yd_terrain_read(reader, (yd_key){{1, -1, 0}, 0}, &section, &error), error);
    yd_tops_clear(&tops);
    yd_tops_descend(&tops, section, -YD_SECTION_WIDTH);
    assert_int_equal(tops.planes[YD_TOP].heights[5], -1); /* in the pool, at x = 37 */
    assert_int_equal(tops.planes[YD_BED].heights[5], -7);

    yd_packer packer = {};
    yd_bytes record = {};
    yd_bytes plain = {};
    yd_names *names = yd_names_create();
    yd_tops_encode(&tops, yd_source_names(yard.source), &packer, &record);
    assert_true(yd_tops_decode(&copy, names, &packer, yd_string_of_bytes(&record)));
    assert_memory_equal(copy.planes, tops.planes, sizeof tops.planes);
    yd_reader packed = yd_reader_over(record.items, record.count);
    assert_true(yd_unpack(&packer, YD_ZSTD, &packed, &plain));
    while (record.count-- > 0) {
        assert_false(yd_tops_decode(&copy, names, &packer, yd_string_of_bytes(&record)));
    }
    for (size_t at = 1; at < plain.count; at += at < sizeof tops.planes ? 64 : 1) {
        expect_sound_or_refused(&copy, names, (yd_bytes){.items = plain.items, .count = at});
        plain.items[at] ^= 0x55;
        expect_sound_or_refused(&copy, names, plain);
        plain.items[at] ^= 0x55;
    }
    yd_names_destroy(names);
    free(plain.items);
    free(record.items);
    yd_packer_destroy(&packer);
    yd_section_release(section);
    yd_terrain_reader_destroy(reader);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spot_is_the_top_node_of_its_column_within_the_slice),
        cmocka_unit_test(coarse_spots_match_their_slow_twin),
        cmocka_unit_test(a_crown_shows_by_its_coverage_and_a_cap_hides_what_it_is_on),
        cmocka_unit_test(nothing_finer_is_read_than_is_needed_or_than_there_is),
        cmocka_unit_test(a_square_is_remembered_until_a_section_that_it_shows_changes),
        cmocka_unit_test(a_map_has_north_at_the_top_light_from_the_north_west_and_depth),
        cmocka_unit_test(a_slice_shows_a_tunnel_in_dark_rock),
        cmocka_unit_test(a_pixel_is_as_opaque_as_its_nodes_are_known),
        cmocka_unit_test(any_part_of_a_map_at_any_scale_has_the_pixels_of_the_whole),
        cmocka_unit_test(neither_threads_nor_memory_change_the_file),
        cmocka_unit_test(outposts_are_found_and_drawn_without_what_lies_between),
        cmocka_unit_test(tops_come_back_from_their_record_and_damage_is_refused),
    };
    return cmocka_run_group_tests(tests, create_worlds, destroy_worlds);
}

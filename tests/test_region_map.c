/* The map of regions: against the ground as real GL draws it, and against itself at each scale. */
#include "map/estate_map.h"
#include "support/archives.h"
#include "support/asset_server.h"
#include "support/layered.h"
#include "support/studio.h"

static const yd_slice ALL_HEIGHTS = {-YD_MAP_REACH, YD_MAP_REACH};

static yd_source *open_regions(const char *path) {
    yd_error error;
    yd_source *source = yd_source_open(&(yd_source_desc){path, .budget_bytes = YD_MIB}, &error);
    assert_ok(source, error);
    yd_race_wait(yd_source_race(source));
    return source;
}

static yd_pixel *map_of(const yd_source *source, yd_map_frame frame, yd_slice slice) {
    yd_error error;
    yd_pixel *pixels = nullptr;
    yd_spotter *spotter =
        yd_estate_spotter_create(yd_source_estate(source), yd_source_race(source), slice);
    assert_ok(yd_map_draw_tile(spotter, nullptr, &frame, &pixels, &error), error);
    yd_spotter_destroy(spotter);
    return pixels;
}

/* Against the ground */

/* One of red, green and blue, with the next in a corner that no turn or mirror leaves alone. */
static yd_bitmap *marked_bitmap(int layer) {
    enum { SIDE = 32 };
    yd_bitmap *bitmap = plain_bitmap(SIDE, SIDE, LAYER_COLOURS[layer % 3]);
    for (int i = 0; i < SIDE * SIDE; i++) {
        if (i % SIDE < 3 * SIDE / 4 && i / SIDE < SIDE / 2) {
            bitmap->pixels[i] = LAYER_COLOURS[(layer + 1) % 3];
        }
    }
    return bitmap;
}

/* -1 where none stands out, as between two colours. */
static int chief_channel(const uint8_t rgb[3]) {
    for (int i = 0; i < 3; i++) {
        if (rgb[i] > rgb[(i + 1) % 3] + 40 && rgb[i] > rgb[(i + 2) % 3] + 40) {
            return i;
        }
    }
    return -1;
}

/* Lays the ramp flat, and lowers each layer's start toward the east instead. */
static void flatten(const yd_source *source) {
    yd_region *region = yd_source_estate(source)->regions.items;
    memset(region->heights, 0, sizeof(float[256 * 256]));
    memcpy(region->start, (float[]){20, 20, -80, -60}, sizeof region->start);
    memcpy(region->range, (float[]){60, 60, 60, 60}, sizeof region->range);
}

static void assert_map_matches_ground(const char *folder) {
    enum { WEST = 48, SOUTH = 100 };
    put_region(folder, (int[]){1, 2, 3, 4});
    yd_source *source = open_regions(folder);
    flatten(source);
    yd_map_frame frame = {{{WEST, SOUTH}, {WEST + WIDTH - 1, SOUTH + HEIGHT - 1}}, 1};
    yd_pixel *map = map_of(source, frame, ALL_HEIGHTS);
    studio set = open_studio_on(source, 64 * YD_MIB);
    set.view.settings.camera.parallel_nodes = HEIGHT;
    yd_pose above = {{WEST + (WIDTH - 1) / 2.0, 0, SOUTH + (HEIGHT - 1) / 2.0}, 0, -90};
    yd_image ground = picture_at(&set, above, 12);
    int clear = 0;
    int wrong = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        yd_pixel pixel = map[(HEIGHT - 1 - i / WIDTH) * WIDTH + i % WIDTH];
        int mapped = chief_channel((uint8_t[]){pixel.r, pixel.g, pixel.b});
        int drawn = chief_channel(&ground.rgb[3 * i]);
        clear += mapped >= 0 && drawn >= 0;
        wrong += mapped >= 0 && drawn >= 0 && mapped != drawn;
    }
    assert_in_range(clear, WIDTH * HEIGHT / 2, WIDTH * HEIGHT);
    assert_in_range(wrong, 0, clear / 200);
    yd_image_destroy(&ground);
    close_studio(&set);
    free(map);
}

TEST(a_map_of_textures_matches_the_ground) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        put_texture(scratch_path("textures/assets"), layer + 1, marked_bitmap(layer));
    }
    assert_map_matches_ground(scratch_path("textures"));
}

TEST(a_map_of_transformed_materials_matches_the_ground) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        put_texture(scratch_path("materials/assets"), 16 + layer, marked_bitmap(layer));
        put_material(scratch_path("materials/assets"), layer + 1,
                     (material_desc){
                         .maps = {16 + layer},
                         .pbr = "\"metallicFactor\":0",
                         .transform = "\"scale\":[0.3,0.6],\"rotation\":0.7,\"offset\":[0.2,0.4]",
                     });
    }
    assert_map_matches_ground(scratch_path("materials"));
}

/* Waiting */

static yd_pixel pixel_of_second_layer(const yd_source *source) {
    yd_pixel *map = map_of(source, (yd_map_frame){{{96, 99}, {96, 99}}, 1}, ALL_HEIGHTS);
    yd_pixel pixel = *map;
    free(map);
    return pixel;
}

TEST(a_map_is_grey_until_its_layers_come) {
    put_region(scratch_path("served"), (int[]){1, 2, 3, 4});
    put_four_textures(scratch_path("service"));
    asset_server *server = start_asset_server(scratch_path("service"));
    order_replies(server, "texture-4", "hold");
    char *url = yd_format("%s/cap", asset_server_url(server));
    yd_error error;
    yd_source *source =
        yd_source_open(&(yd_source_desc){scratch_path("served"), .race.service_url = url}, &error);
    assert_ok(source, error);
    await_requests(server, "all", 2 * YD_LAYERS);
    uint64_t revision = yd_estate_map_revision(yd_source_estate(source), yd_source_race(source));
    uint64_t hash = yd_estate_map_hash(yd_source_estate(source), yd_source_race(source));
    yd_pixel before = pixel_of_second_layer(source);
    assert_true(before.a == 255 && before.r == before.g && before.g == before.b);

    order_replies(server, "texture-4", "refuse");
    yd_race_wait(yd_source_race(source));
    yd_pixel after = pixel_of_second_layer(source);
    assert_int_equal(chief_channel((uint8_t[]){after.r, after.g, after.b}), 1);
    assert_true(yd_estate_map_revision(yd_source_estate(source), yd_source_race(source)) !=
                revision);
    assert_true(yd_estate_map_hash(yd_source_estate(source), yd_source_race(source)) != hash);
    yd_source_close(source);
    stop_asset_server(server);
    free(url);
}

/* Against itself. These regions have no assets, so each layer is a stand-in. */

static float beach(int x, int z) { return (float)x / 4 + 3 * sinf((float)z / 9); }

static yd_source *open_beaches() {
    yd_bytes tar = {};
    tar_add_text(&tar, "archive.xml",
                 "<archive><regions><row><region><dir>1_1_A</dir></region></row>"
                 "<row><region/><region><dir>2_2_B</dir></region></row></regions></archive>");
    tar_add_terrain(&tar, "regions/1_1_A/terrains/A.r32", 256, 256, beach);
    tar_add_terrain(&tar, "regions/2_2_B/terrains/B.r32", 256, 256, beach);
    return open_regions(tar_save(&tar, "beaches.oar", false));
}

TEST(parts_join_and_gaps_are_clear_at_any_scale) {
    enum { SIDE = 24, HALF = SIDE / 2 };
    yd_source *source = open_beaches();
    for (int scale = 1; scale < 100; scale = 2 * scale + 1) {
        int reach = HALF * scale;
        yd_map_frame frame = {{{256 - reach, 256 - reach}, {255 + reach, 255 + reach}}, scale};
        yd_pixel *whole = map_of(source, frame, ALL_HEIGHTS);
        yd_pixel *part =
            map_of(source, yd_map_frame_part(&frame, HALF, 0, HALF, HALF), ALL_HEIGHTS);
        for (int y = 0; y < HALF; y++) {
            assert_memory_equal(&part[y * HALF], &whole[y * SIDE + HALF], sizeof(yd_pixel[HALF]));
        }
        const yd_pixel *corner = &whole[(HALF - 1) * SIDE + HALF - 1];
        assert_true(corner[0].a == 0 && corner[1].a == 255);
        assert_true(corner[SIDE].a == 255 && corner[SIDE + 1].a == 0);
        free(part);
        free(whole);
    }
    yd_pixel *dot = map_of(source, (yd_map_frame){{{0, 0}, {4095, 4095}}, 4096}, ALL_HEIGHTS);
    assert_true(dot && dot->a > 0);
    free(dot);
    assert_null(map_of(source, (yd_map_frame){{{-99, -99}, {-50, -50}}, 1}, ALL_HEIGHTS));
    yd_source_close(source);
}

TEST(water_darkens_with_depth_and_a_slice_cuts_the_ground) {
    yd_source *source = open_beaches();
    yd_map_frame row = {{{0, 113}, {255, 113}}, 1}; /* where the height is x / 4 */
    yd_pixel *map = map_of(source, row, ALL_HEIGHTS);
    assert_true(map[20].b > map[20].r + 40 && map[20].g < map[72].g);
    assert_true(map[100].g > map[100].b); /* dry, and neither blue nor grey */
    yd_pixel *slice = map_of(source, row, (yd_slice){25, 40});
    assert_int_equal(slice[90].a, 0);
    assert_memory_equal(&slice[130], &map[130], sizeof *map);
    assert_true(slice[200].a == 255 && slice[200].g < 50 && map[200].g > 80);
    free(slice);
    free(map);
    yd_source_close(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_of_textures_matches_the_ground),
        cmocka_unit_test(a_map_of_transformed_materials_matches_the_ground),
        cmocka_unit_test(a_map_is_grey_until_its_layers_come),
        cmocka_unit_test(parts_join_and_gaps_are_clear_at_any_scale),
        cmocka_unit_test(water_darkens_with_depth_and_a_slice_cuts_the_ground),
    };
    return run_with_gl(tests, YD_COUNT(tests));
}

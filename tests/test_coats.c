/* How a region's layers look on its ground, through real GL. */
#include "base/numbers.h"
#include "map/estate_map.h"
#include "support/asset_server.h"
#include "support/turfs.h"

constexpr size_t ROOMY = 64 * YD_MIB;
constexpr double NOON = 12;
constexpr double MIDNIGHT = 0;

enum { RED, GREEN, BLUE, YELLOW, GREY };
enum {
    QUARTERED = 0x80,
    TO_THE_TOP,
    TO_THE_BOTTOM,
    TO_THE_RIGHT,
    SHUT_IN,
    SMOOTH,
    NO_METAL,
    HOLED
};

static studio set;
static yd_estate estate;
static yd_error error;
static const char *folder;

/* Looking */

static int hue_of(int r, int g, int b) {
    int most = yd_max(r, yd_max(g, b));
    if (3 * yd_min(r, yd_min(g, b)) > 2 * most) {
        return GREY;
    }
    if (b == most) {
        return BLUE;
    }
    int stronger = r == most ? RED : GREEN;
    return 3 * yd_min(r, g) > 2 * most ? YELLOW : stronger;
}

static int hue_in(const yd_image *picture, int pixel) {
    const uint8_t *rgb = &picture->rgb[3 * pixel];
    return hue_of(rgb[0], rgb[1], rgb[2]);
}

static void finish_loading(void) {
    while (!step(&set)) {
    }
}

typedef struct sight {
    int r, g, b, hue;
    float depth;
} sight;

/* The middle of a close look at that point, along parallel rays. */
static sight look(yd_pose pose, yd_frame_desc desc) {
    set.view.settings.camera.pose = pose;
    set.view.settings.camera.parallel_nodes = 4;
    finish_loading();
    yd_image picture = draw(&set, desc);
    const uint8_t *rgb = &picture.rgb[3 * MIDDLE];
    sight seen = {rgb[0], rgb[1], rgb[2], hue_in(&picture, MIDDLE), picture.depth[MIDDLE]};
    yd_image_destroy(&picture);
    return seen;
}

static sight look_down(double x, double z, double hours) {
    return look((yd_pose){{x, 0, z}, 0, -90}, (yd_frame_desc){.hours = hours});
}

/* The ground */

static float tower(int x, int z) { return abs(x - 128) <= 32 && abs(z - 128) <= 32 ? 200 : 0; }

static void show_asset(int number) {
    put_estate_away(&set);
    free_regions(&estate);
    yd_region *region = add_region(&estate, 0, 0, 256, tower, -10);
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        region->layers[layer] = asset_id(number);
    }
    show_estate(&set, &estate, (yd_race_desc){.folder = folder}, ROOMY);
    set.view.settings.detail_pixels = 1000;
    finish_loading();
}

static void show_material(material_desc desc) {
    put_material(folder, 9, desc);
    show_asset(9);
}

/* Red and green along the top, and blue and yellow below. */
static yd_bitmap *quartered(int width) {
    yd_bitmap *bitmap = plain_bitmap(width, 32, (yd_pixel){});
    for (int i = 0; i < width * 32; i++) {
        bitmap->pixels[i] = LAYER_COLOURS[2 * (i % width) / width + i / width / 16 * 2];
    }
    return bitmap;
}

static void put_maps(void) {
    static const yd_pixel plain[] = {
        {128, 218, 218, 255}, {128, 38, 218, 255}, {218, 128, 218, 255}, {40, 255, 255, 255},
        {255, 0, 255, 255},   {255, 255, 0, 255},  {255, 255, 255, 100}};
    put_texture(folder, QUARTERED, quartered(32));
    for (int i = 0; i < (int)YD_COUNT(plain); i++) {
        put_texture(folder, TO_THE_TOP + i, plain_bitmap(6, 4, plain[i]));
    }
}

/* At the middles of the quarters of a square that wide, as a reader's eye goes. */
static void expect_quarters(double west, double south, double metres, const int hues[4]) {
    for (int i = 0; i < 4; i++) {
        sight seen = look_down(west + metres * (i % 2 ? 0.75 : 0.25),
                               south + metres * (i < 2 ? 0.75 : 0.25), NOON);
        assert_int_equal(seen.hue, hues[i]);
    }
}

static const int UPRIGHT[] = {RED, GREEN, BLUE, YELLOW};
static const char MATT[] = "\"metallicFactor\":0";

TEST(a_texture_repeats_every_twelve_metres_with_north_at_its_top) {
    put_texture(folder, 8, quartered(300)); /* which takes several frames to upload */
    show_asset(8);
    expect_quarters(12, 36, 12, UPRIGHT);
    set.view.settings.camera.parallel_nodes = 0;
    set.view.settings.camera.fov = 170; /* so that a pixel is wider than the texture */
    yd_image far = picture_at(&set, (yd_pose){{48, 100, 48}, 0, -90}, NOON);
    assert_in_range(far.rgb[3 * MIDDLE], far.rgb[3 * MIDDLE + 3] - 4, far.rgb[3 * MIDDLE + 3] + 4);
    assert_in_range(far.rgb[3 * MIDDLE + 2], far.rgb[3 * MIDDLE] / 2, far.rgb[3 * MIDDLE]);
    set.view.settings.camera.fov = 72;
    yd_image_destroy(&far);
}

TEST(a_material_repeats_every_eight_metres_and_follows_its_transform) {
    show_material((material_desc){{QUARTERED}, .pbr = MATT});
    expect_quarters(8, 24, 8, UPRIGHT);
    show_material((material_desc){{QUARTERED}, MATT, .transform = "\"scale\":[2,2]"});
    expect_quarters(12, 24, 4, UPRIGHT);
    show_material((material_desc){{QUARTERED}, MATT, .transform = "\"offset\":[0.5,0]"});
    expect_quarters(8, 24, 8, (int[]){GREEN, RED, YELLOW, BLUE});
    show_material((material_desc){{QUARTERED}, MATT, .transform = "\"rotation\":1.5707963"});
    expect_quarters(8, 24, 8, (int[]){BLUE, RED, YELLOW, GREEN});
}

TEST(no_wall_is_mirrored_or_upside_down) {
    show_material((material_desc){{QUARTERED}, .pbr = MATT});
    set.view.settings.detail_pixels = 4;
    for (int i = 0; i < 16; i++) {
        int quarter = i % 4;
        int wall = i / 4;
        yd_pose pose = {{128, quarter < 2 ? 102 : 98, 128}, 90 * wall, 0};
        yd_basis basis = yd_pose_basis(&pose);
        pose.eye[0] += basis.right[0] * (quarter % 2 ? 6.0 : 2.0);
        pose.eye[2] += basis.right[2] * (quarter % 2 ? 6.0 : 2.0);
        assert_int_equal(look(pose, (yd_frame_desc){.hours = NOON}).hue, UPRIGHT[quarter]);
    }
}

TEST(each_map_and_factor_changes_the_light) {
    show_material((material_desc){.pbr = "\"metallicFactor\":0,\"baseColorFactor\":[0.3,0,0,1]"});
    assert_int_equal(look_down(20, 20, NOON).hue, RED);
    assert_true(look_down(20, 20, MIDNIGHT).r < 70);

    int reds[4];
    for (int i = 0; i < 3; i++) {
        show_material((material_desc){{[YD_NORMAL_MAP] = TO_THE_TOP + i}, .pbr = MATT});
        reds[i] = look_down(20, 20, i == 2 ? 8 : NOON).r;
    }
    reds[3] = look_down(20, 20, 16).r;
    assert_true(reds[0] + 20 < reds[1]); /* the sun is in the south at noon */
    assert_true(reds[2] > reds[3] + 20); /* and in the east in the morning */

    show_material((material_desc){{[YD_ORM_MAP] = SHUT_IN}, .pbr = MATT});
    yd_pose down = {{20, 0, 20}, 0, -90};
    yd_frame_desc simple = {.hours = NOON, .simple_materials = true};
    assert_true(look_down(20, 20, NOON).r + 30 < look(down, simple).r);

    show_material((material_desc){{[YD_EMISSIVE_MAP] = QUARTERED},
                                  "\"baseColorFactor\":[0,0,0,1]",
                                  .material = "\"emissiveFactor\":[0.5,0,0]"});
    assert_in_range(look_down(10, 30, MIDNIGHT).r, 185, 191); /* a half, in sRGB */
    assert_in_range(look_down(14, 26, MIDNIGHT).g, 0, 5);
    assert_in_range(look((yd_pose){{10, 0, 30}, 0, -90}, simple).r, 0, 5);
}

TEST(smooth_metal_mirrors_the_sky) {
    const material_desc mirrors[] = {{.pbr = "\"roughnessFactor\":0"},
                                     {.maps[YD_ORM_MAP] = SMOOTH}};
    const material_desc others[] = {{},
                                    {.pbr = "\"roughnessFactor\":0,\"metallicFactor\":0"},
                                    {{[YD_ORM_MAP] = NO_METAL}, .pbr = "\"roughnessFactor\":0"}};
    for (size_t i = 0; i < YD_COUNT(mirrors) + YD_COUNT(others); i++) {
        bool is_mirror = i < YD_COUNT(mirrors);
        show_material(is_mirror ? mirrors[i] : others[i - YD_COUNT(mirrors)]);
        sight seen = look_down(20, 20, NOON);
        assert_int_equal(seen.b > seen.r + 40, is_mirror);
    }
}

TEST(a_mask_makes_holes_and_blending_does_not) {
    show_material((material_desc){{HOLED}, .material = "\"alphaMode\":\"BLEND\""});
    float ground = look_down(20, 20, NOON).depth;
    show_material(
        (material_desc){{HOLED}, .material = "\"alphaMode\":\"MASK\",\"alphaCutoff\":0.3"});
    assert_close(look_down(20, 20, NOON).depth, ground, 0.01);
    show_material((material_desc){{HOLED}, .material = "\"alphaMode\":\"MASK\""});
    assert_close(look_down(20, 20, NOON).depth, ground + 10, 0.01);
}

/* All four layers */

static float slope(int x, int z) { return (float)(0.12 * x + 0.04 * z - 5); }

static void show_slope(yd_race_desc assets) {
    put_estate_away(&set);
    free_regions(&estate);
    add_region(&estate, 0, 0, 256, slope, -50);
    show_estate(&set, &estate, assets, ROOMY);
    set.view.settings.detail_pixels = 1.5;
    set.view.settings.camera.pose = (yd_pose){{127.5, 0, 127.5}, 0, -90};
    set.view.settings.camera.parallel_nodes = HEIGHT; /* a pixel for each point */
}

static void expect_ground_like_map(void) {
    finish_loading();
    yd_image ground = draw(&set, (yd_frame_desc){.hours = NOON});
    yd_map_frame frame = {
        {{128 - WIDTH / 2, 128 - HEIGHT / 2}, {127 + WIDTH / 2, 127 + HEIGHT / 2}}, 1};
    yd_spotter *spotter =
        yd_estate_spotter_create(&estate, set.turf->desc.race, (yd_slice){-1000, 1000});
    yd_pixel *map = nullptr;
    assert_ok(yd_map_draw_tile(spotter, nullptr, &frame, &map, &error) && map, error);
    int alike[GREY + 1] = {};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        yd_pixel mapped = map[(HEIGHT - 1 - i / WIDTH) * WIDTH + i % WIDTH];
        alike[hue_in(&ground, i)] += hue_in(&ground, i) == hue_of(mapped.r, mapped.g, mapped.b);
    }
    int total = alike[GREY];
    for (int hue = RED; hue <= YELLOW; hue++) {
        assert_true(alike[hue] > 100);
        total += alike[hue];
    }
    assert_in_range(total, WIDTH * HEIGHT * 90 / 100, WIDTH * HEIGHT);
    free(map);
    yd_spotter_destroy(spotter);
    yd_image_destroy(&ground);
}

TEST(served_textures_and_served_materials_each_match_the_map) {
    void (*const kinds[])(const char *) = {put_four_textures, put_four_materials};
    for (size_t i = 0; i < YD_COUNT(kinds); i++) {
        const char *served = scratch_path(i ? "materials" : "textures");
        kinds[i](served);
        asset_server *server = start_asset_server(served);
        char *url = yd_format("%s/cap", asset_server_url(server));
        show_slope((yd_race_desc){.service_url = url});
        expect_ground_like_map();
        put_estate_away(&set);
        stop_asset_server(server);
        free(url);
    }
}

/* As a window does, with no waiting. */
static void draw_until(int hue) {
    double deadline_s = yd_now_s() + 60;
    for (bool is_there = false; !is_there;) {
        assert_true(yd_now_s() < deadline_s);
        assert_ok(yd_renderer_update(set.renderer, &set.view, set.scene, &error), error);
        yd_image picture = draw(&set, (yd_frame_desc){.hours = NOON});
        is_there = hue_in(&picture, MIDDLE) == hue;
        yd_image_destroy(&picture);
    }
}

TEST(frames_go_on_while_the_service_is_silent_and_follow_the_decision) {
    const char *served = scratch_path("both");
    for (int layer = 1; layer <= YD_LAYERS; layer++) {
        put_texture(served, layer, plain_bitmap(16, 16, LAYER_COLOURS[GREEN]));
        put_material(served, layer, (material_desc){.pbr = "\"baseColorFactor\":[1,0,0,1]"});
    }
    asset_server *server = start_asset_server(served);
    order_replies(server, "all", "hold");
    char *url = yd_format("%s/cap", asset_server_url(server));
    show_slope((yd_race_desc){.service_url = url, .patience_s = 300});
    set.view.settings.detail_pixels = 1000;
    await_requests(server, "all", 2 * YD_LAYERS);
    draw_until(GREY);
    order_replies(server, "material", "serve");
    draw_until(RED);
    assert_true(set.view.waiting_in_view > 0);
    order_replies(server, "texture", "serve");
    draw_until(GREEN);
    put_estate_away(&set);
    stop_asset_server(server);
    free(url);
}

static int open_all(void **) {
    set = open_turf_studio();
    folder = scratch_path("assets");
    put_maps();
    return 0;
}

static int close_all(void **) {
    put_estate_away(&set);
    free_regions(&estate);
    close_studio(&set);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_repeats_every_twelve_metres_with_north_at_its_top),
        cmocka_unit_test(a_material_repeats_every_eight_metres_and_follows_its_transform),
        cmocka_unit_test(no_wall_is_mirrored_or_upside_down),
        cmocka_unit_test(each_map_and_factor_changes_the_light),
        cmocka_unit_test(smooth_metal_mirrors_the_sky),
        cmocka_unit_test(a_mask_makes_holes_and_blending_does_not),
        cmocka_unit_test(served_textures_and_served_materials_each_match_the_map),
        cmocka_unit_test(frames_go_on_while_the_service_is_silent_and_follow_the_decision),
    };
    return run_in_one_studio(tests, YD_COUNT(tests), open_all, close_all);
}

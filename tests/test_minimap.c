/* Both maps and the terrain panel, as they are on the screen. test_window.sh has a server's. */
#include "support/asset_server.h"
#include "support/layered.h"
#include "support/maps.h"
#include "support/screens.h"
#include "support/servers.h"

#include "base/numbers.h"
#include "base/text.h"

#include <jansson.h>
#include <unistd.h>

/* A point is then half a pixel, so the minimap is here, and its scale is twice what is set. */
#define SETTINGS "interface_scale = 0.5\nquality = low\nframe_cap = 12\n"
enum { MINIMAP_X = 282, MINIMAP_Y = 38 };

/* A world */

static bool is_on_screen(const yd_bitmap *map, int left, int top) {
    for (int i = 0; i < map->width * map->height; i++) {
        yd_pixel shown = screen_pixel(left + i % map->width, top + i / map->width);
        if (memcmp(&shown, &map->pixels[i], sizeof shown) != 0) {
            return false;
        }
    }
    return true;
}

/* Waits until the screen has, from that top left corner, what `yonder map` draws. */
static void await_map(int left, int top, const char *options) {
    char *words = yd_format("map world --plain -o map.png %s", options);
    run_yonder(words);
    yd_bytes file = load_file("map.png");
    yd_bitmap *map = yd_must(yd_bitmap_decode(yd_string_of_bytes(&file)));
    size_t area = yd_bitmap_area(map);
    assert_memory_not_equal(&map->pixels[0], &map->pixels[1], (area - 1) * sizeof(yd_pixel));
    for (double since_s = yd_now_s(); !is_on_screen(map, left, top);) {
        keep_waiting(since_s, options);
    }
    free(map);
    free(file.items);
    free(words);
}

static void write_world(void) {
    test_map map = create_map(scratch_path("world"), false);
    put_landscape(&map, rolling_hills, (int[]){-4, -2, -4}, (int[]){4, 2, 4});
    sqlite3_close(map.db);
}

static void assert_ended_over(int x, int z) {
    double eye[3];
    json_t *stats = json_load_file("stats", 0, nullptr);
    assert_int_equal(json_unpack(stats, "{s[FFF]}", "eye", &eye[0], &eye[1], &eye[2]), 0);
    json_decref(stats);
    int top = 31;
    uint8_t light = 0;
    while (rolling_hills(x, top, z, &light) == AIR) {
        top--;
    }
    assert_true(eye[0] == x && eye[2] == z);
    assert_in_range(eye[1], top + 20, top + 40);
}

static void assert_saved(const char *line) {
    yd_error error;
    char *text = yd_text_load("yonder/settings.ini", &error);
    assert_ok(text, error);
    assert_mentions(text, line);
    free(text);
}

/* Each area is south of the eye, and so clear of its marker. */
TEST(both_maps_show_the_world_and_a_click_goes_there) {
    write_world();
    pid_t window = open_window(SETTINGS "minimap_scale = 2\nkey_fly_faster = V\n",
                               "view world --plain --eye 0.5,-25,0.5 --stats stats");
    await_map(MINIMAP_X - 16, MINIMAP_Y + 8, "--area -15,-20,16,-8 --slice -89,-25");

    xdotool("key v"); /* which this file had before there was a minimap, and keeps */
    xdotool("key m equal equal");
    await_map(160 - 48, 90 + 8, "--area -47,-55,48,-8");
    xdotool("mousemove 100 120 mousedown 1 mousemove 130 100 mouseup 1");
    await_map(160 - 48 + 30, 90 + 8 - 20, "--area -47,-55,48,-8");

    xdotool("mousemove 169 85 click 1");
    await_map(MINIMAP_X - 7, MINIMAP_Y + 8, "--area -48,-64,23,-49 --scale 4");
    xdotool("key equal");
    await_map(MINIMAP_X - 10, MINIMAP_Y + 8, "--area -40,-54,-1,-31 --scale 2");
    quit_window(window);
    assert_ended_over(-20, -15);
    assert_saved("minimap_scale = 1\n");
}

/* Regions */

#define OVER_THE_REGION "view region --eye 127.5,400,127.5 --pitch -90 --assets "

typedef struct places {
    int x[YD_LAYERS], y[YD_LAYERS];
} places;

/* Where each layer is pure. */
static const places ON_MINIMAP = {{258, 274, 290, 306}, {48, 48, 48, 48}};
static const places ON_GROUND = {{128, 147, 177, 228}, {120, 120, 120, 120}};
static const places IN_PANEL = {{22, 22, 22, 22}, {133, 106, 79, 52}};

/* r, g, b or y, or else - for grey or white, and . for nearly black. */
static char letter_of(yd_pixel pixel) {
    int most = yd_max(pixel.r, yd_max(pixel.g, pixel.b));
    int bits =
        (3 * pixel.r > 2 * most) + 2 * (3 * pixel.g > 2 * most) + 4 * (3 * pixel.b > 2 * most);
    return ".rgyb?\?-"[most < 40 ? 0 : bits];
}

static bool shows(const places *where, const char *letters) {
    bool same = true;
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        same &= letter_of(screen_pixel(where->x[layer], where->y[layer])) == letters[layer];
    }
    return same;
}

static void await_colours(const places *where, const char *letters) {
    for (double since_s = yd_now_s(); !shows(where, letters);) {
        keep_waiting(since_s, letters);
    }
}

/* For several frames, in which a map that did not wait would have been drawn. */
static void assert_minimap_waits(void) {
    await_colours(&ON_MINIMAP, "----");
    usleep(500'000);
    assert_true(shows(&ON_MINIMAP, "----"));
}

static pid_t open_region(const asset_server *server) {
    put_region(scratch_path("region"), (int[]){1, 2, 3, 4});
    char *words = yd_format(OVER_THE_REGION "%s/cap", asset_server_url(server));
    pid_t window = open_window(SETTINGS, words);
    free(words);
    return window;
}

/* So that half of its file holds its coarser levels. */
static yd_bitmap *grainy_yellow(void) {
    yd_bitmap *bitmap = plain_bitmap(256, 256, LAYER_COLOURS[3]);
    seed_chance(1);
    for (size_t i = 0; i < yd_bitmap_area(bitmap); i++) {
        bitmap->pixels[i].b = (uint8_t)chance(32);
    }
    return bitmap;
}

TEST(the_minimap_waits_for_part_of_each_texture_and_textures_win) {
    const char *folder = scratch_path("textures");
    put_four_textures(folder);
    put_texture(folder, 4, grainy_yellow());
    put_material(folder, 1, (material_desc){});
    asset_server *server = start_asset_server(folder);
    order_replies(server, "texture-4", "hold");
    pid_t window = open_region(server);
    await_colours(&ON_GROUND, "rgb-");
    assert_minimap_waits();

    order_replies(server, "texture-4", "half");
    await_colours(&ON_MINIMAP, "rgby");
    await_colours(&ON_GROUND, "rgby");
    xdotool("key F9");
    await_colours(&IN_PANEL, "rgby");
    quit_window(window);
    stop_asset_server(server);
}

TEST(the_minimap_waits_for_colour_and_emission_and_pbr_hides_only_the_panels_materials) {
    const char *folder = scratch_path("materials");
    put_four_materials(folder);
    asset_server *server = start_asset_server(folder);
    order_replies(server, "texture-11", "hold");   /* normals, which are not waited for */
    order_replies(server, "texture-32", "hold");   /* nor is roughness */
    order_replies(server, "texture-43", "hold");   /* emission */
    order_replies(server, "texture-40", "refuse"); /* a base colour, so white must do */
    pid_t window = open_region(server);
    await_colours(&ON_GROUND, "rgb-");
    assert_minimap_waits();

    order_replies(server, "texture-43", "serve");
    await_colours(&ON_MINIMAP, "rgb-");
    xdotool("key F9");
    await_colours(&IN_PANEL, "....");
    xdotool("key F4 Next Down Down Down Down Down Down Return Escape");
    await_colours(&IN_PANEL, "rgb-");
    quit_window(window);
    assert_saved("pbr = on\n");
    stop_asset_server(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_maps_show_the_world_and_a_click_goes_there),
        cmocka_unit_test(the_minimap_waits_for_part_of_each_texture_and_textures_win),
        cmocka_unit_test(
            the_minimap_waits_for_colour_and_emission_and_pbr_hides_only_the_panels_materials),
    };
    return cmocka_run_group_tests(tests, start_screen, stop_screen);
}

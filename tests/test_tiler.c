/* The tiler against the driver's own rasteriser, which is what a GPU uses. */
#include "support/studio.h"

constexpr float INLAND_NODES = 140; /* farther off, sky may show among the last trees */

typedef struct comparison {
    int pixels;
    int terrain;  /* in the twin's picture */
    int reckoned; /* whose depth is not the twin's to the last bit, as only the tiler's can be */
    int wrong;    /* in depth or in colour */
    int holes;
} comparison;

static bool is_sky_beside(const yd_image *image, int pixel) {
    const int steps[] = {-1, 1, -image->width, image->width};
    for (size_t i = 0; i < YD_COUNT(steps); i++) {
        int beside = pixel + steps[i];
        if (beside >= 0 && beside < image->width * image->height && image->depth[beside] == 0) {
            return true;
        }
    }
    return false;
}

static comparison compare_at(studio *set, yd_pose pose) {
    yd_image tiled = picture_at(set, pose, 12);
    yd_image twin = draw(set, (yd_frame_desc){.hours = 12, .as_on_a_gpu = true});
    comparison found = {.pixels = twin.width * twin.height};
    for (int i = 0; i < found.pixels; i++) {
        found.terrain += twin.depth[i] > 0;
        found.reckoned += tiled.depth[i] != twin.depth[i];
        found.wrong += fabsf(tiled.depth[i] - twin.depth[i]) > 0.002F * twin.depth[i] ||
                       abs(tiled.rgb[3 * i + 1] - twin.rgb[3 * i + 1]) > 4;
        bool is_inland = twin.depth[i] > 0 && twin.depth[i] < INLAND_NODES;
        found.holes += tiled.depth[i] == 0 && is_inland && !is_sky_beside(&twin, i);
    }
    yd_image_destroy(&tiled);
    yd_image_destroy(&twin);
    return found;
}

/* The rasteriser's quads overlap a little, so they differ on edges. test_strip is exact. */
static void assert_agreement(comparison found) {
    assert_in_range(found.terrain, found.pixels / 20, found.pixels);
    assert_in_range(found.reckoned, found.terrain / 10, found.pixels);
    assert_in_range(found.wrong, 0, found.terrain / 12);
    assert_int_equal(found.holes, 0);
}

TEST(it_draws_what_the_rasteriser_does_at_any_size) {
    studio set =
        open_studio(rolling_hills, (int[]){-12, -2, -12}, (int[]){12, 3, 12}, 256 * YD_MIB);
    seed_chance(9);
    for (int move = 0; move < 10; move++) {
        yd_pose pose = {{chance(100) - 50, 70.3, chance(100) - 50}, chance(360), -chance(60)};
        set.view.settings.camera.width = 201 + 2 * chance(100);
        set.view.settings.camera.height = 145 + 2 * chance(50);
        set.view.settings.camera.fov = 40 + chance(40);
        if (move % 2 == 1) { /* so the middle row and column have rays along the faces */
            pose.yaw = 90 * chance(4);
            pose.pitch = 0;
        }
        assert_agreement(compare_at(&set, pose));
    }
    close_studio(&set);
}

static test_node rods(int, int y, int z, uint8_t *light) {
    *light = YD_SUNLIGHT;
    return y % 2 == 0 && z % 2 == 0 ? STONE : AIR;
}

TEST(long_thin_quads_are_drawn_aslant) {
    studio set = open_studio(rods, (int[]){0, 0, 0}, (int[]){2, 2, 2}, 64 * YD_MIB);
    set.view.settings.camera = (yd_camera){.fov = 30, .width = 230, .height = 230};
    assert_agreement(compare_at(&set, (yd_pose){{-24.2, 100.1, -24.4}, -45, -56}));
    close_studio(&set);
}

static test_node chequers(int x, int y, int z, uint8_t *light) {
    *light = YD_SUNLIGHT;
    return x > 3 && x < 12 && y > 4 && y < 10 && (x + y + z) % 2 == 0 ? STONE : AIR;
}

TEST(thousands_of_quads_in_one_tile_leave_the_nearest) {
    studio set = open_studio(chequers, (int[]){0, 0, 0}, (int[]){1, 1, 64}, 64 * YD_MIB);
    set.view.settings.camera = (yd_camera){.fov = 0.25, .width = 8, .height = 4};
    set.view.settings.detail_pixels = 0;
    assert_agreement(compare_at(&set, (yd_pose){{7.3, 7.1, -600}, 0, 0}));
    close_studio(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_draws_what_the_rasteriser_does_at_any_size),
        cmocka_unit_test(long_thin_quads_are_drawn_aslant),
        cmocka_unit_test(thousands_of_quads_in_one_tile_leave_the_nearest),
    };
    return run_with_gl(tests, YD_COUNT(tests));
}

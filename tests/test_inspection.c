/* The debug views, the stopwatch and the count of holes, each against something that is known. */
#include "base/numbers.h"
#include "instruments/holes.h"
#include "support/studio.h"

#include <fcntl.h>
#include <jansson.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void load_at(studio *set, yd_pose pose) {
    set->view.settings.camera.pose = pose;
    while (!step(set)) {
    }
}

/* The second of two frames, by when occlusion has had its effect. */
static yd_image draw_settled(studio *set, yd_frame_desc desc) {
    desc.hours = 12;
    yd_image first = draw(set, desc);
    yd_image_destroy(&first);
    step(set);
    return draw(set, desc);
}

static int channel_of(int colour, int channel) {
    return (uint8_t)(yd_inspection_colours[colour] >> (16 - 8 * channel));
}

/* Levels */

static void locate(const yd_camera *camera, int pixel, double distance, int node[3]) {
    yd_basis basis = yd_pose_basis(&camera->pose);
    int row = pixel / WIDTH;
    vec3 ray;
    glm_vec3_scale(basis.ahead, (float)yd_camera_focal_pixels(camera), ray);
    glm_vec3_muladds(basis.right, (float)(pixel % WIDTH) + 0.5F - WIDTH / 2.0F, ray);
    glm_vec3_muladds(basis.up, (float)row + 0.5F - HEIGHT / 2.0F, ray);
    glm_vec3_normalize(ray);
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = (int)floor(camera->pose.eye[axis] + (distance + 0.02) * ray[axis] + 0.5);
    }
}

static int level_chosen_at(const yd_view *view, const int node[3]) {
    for (size_t i = 0; i < view->choices.count; i++) {
        yd_key key = view->choices.items[i].tile->key;
        if (yd_key_pack(yd_key_of_node(node, key.level)) == yd_key_pack(key)) {
            return key.level;
        }
    }
    return -1;
}

static bool is_tinted(const uint8_t *tinted, const uint8_t *plain, int colour, double brightness) {
    bool matches = true;
    for (int channel = 0; channel < 3; channel++) {
        double expected = yd_mix(plain[channel], brightness * channel_of(colour, channel), 0.625);
        matches &= fabs(tinted[channel] - expected) < 2;
    }
    return matches;
}

static test_node dry_hills(int x, int y, int z, uint8_t *light) {
    test_node node = rolling_hills(x, y, z, light);
    return node == WATER ? STONE : node;
}

TEST(each_pixel_has_the_tint_of_the_section_that_was_chosen) {
    studio set = open_studio(dry_hills, (int[]){-2, -2, -8}, (int[]){2, 4, 4}, 64 * YD_MIB);
    set.view.settings.detail_pixels = 4;
    load_at(&set, (yd_pose){{-3.3, 55.2, -124.4}, 4, -30});
    yd_image plain = draw(&set, (yd_frame_desc){.hours = 12});
    yd_image tinted = draw(&set, (yd_frame_desc){.hours = 12, .inspection = YD_INSPECT_LEVELS});
    int right[YD_LEVEL_COUNT] = {};
    int wrong = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t *after = &tinted.rgb[3 * i];
        const uint8_t *before = &plain.rgb[3 * i];
        if (plain.depth[i] == 0) {
            assert_memory_equal(after, before, 3);
            continue;
        }
        int node[3];
        locate(&set.view.settings.camera, i, plain.depth[i], node);
        int level = level_chosen_at(&set.view, node);
        if (level >= 0 &&
            (is_tinted(after, before, level, 1) || is_tinted(after, before, level, 0.75))) {
            right[level]++;
        } else {
            wrong++; /* on a section's very edge, rounding decides */
        }
    }
    assert_true(right[0] > 50 && right[1] > 50 && right[2] + right[3] > 50);
    assert_in_range(wrong, 0, 5);
    yd_image_destroy(&plain);
    yd_image_destroy(&tinted);
    close_studio(&set);
}

/* Overdraw and culling */

/* Three square floors in the sun, each smaller than the one over it, at y = 20, 10 and 0. */
static test_node floors(int x, int y, int z, uint8_t *light) {
    int reach = 3 + y / 2;
    bool is_floor =
        y % 10 == 0 && y >= 0 && y <= 20 && abs(x - 16) <= reach && abs(z - 16) <= reach;
    *light = is_floor ? 0 : YD_SUNLIGHT;
    return is_floor ? STONE : AIR;
}

static const yd_pose over_floors = {{16, 45, 16}, 0, -90};

static studio open_floors(void) {
    studio set = open_studio(floors, (int[]){0, -1, 0}, (int[]){2, 4, 2}, 64 * YD_MIB);
    load_at(&set, over_floors);
    return set;
}

static int faces_at(const yd_image *picture, int pixel) {
    const uint8_t *rgb = &picture->rgb[3 * pixel];
    for (int colour = 0; colour < YD_INSPECTION_COLOURS; colour++) {
        if (rgb[0] == channel_of(colour, 0) && rgb[1] == channel_of(colour, 1) &&
            rgb[2] == channel_of(colour, 2)) {
            return yd_overdraw_steps[colour];
        }
    }
    assert_int_equal(rgb[0] + rgb[1] + rgb[2], 0);
    return 0;
}

TEST(overdraw_counts_the_floors_under_each_pixel) {
    /* The floors reach 34, 15 and 4.9 pixels from the middle. */
    static const struct {
        int pixels_aside, floors;
    } rays[] = {{2, 3}, {10, 2}, {25, 1}, {50, 0}};
    studio set = open_floors();
    yd_image usual = draw_settled(&set, (yd_frame_desc){});
    yd_image all = draw_settled(&set, (yd_frame_desc){.inspection = YD_INSPECT_OVERDRAW});
    yd_image culled =
        draw_settled(&set, (yd_frame_desc){.inspection = YD_INSPECT_OVERDRAW, .occlusion = true});
    for (size_t i = 0; i < YD_COUNT(rays); i++) {
        int pixel = MIDDLE + 2 * WIDTH + rays[i].pixels_aside;
        assert_int_equal(faces_at(&all, pixel), rays[i].floors);
        assert_int_equal(faces_at(&culled, pixel), yd_min(rays[i].floors, 1));
    }
    yd_image afterwards = draw_settled(&set, (yd_frame_desc){});
    assert_memory_equal(afterwards.rgb, usual.rgb, (size_t)3 * WIDTH * HEIGHT);
    yd_image_destroy(&usual);
    yd_image_destroy(&all);
    yd_image_destroy(&culled);
    yd_image_destroy(&afterwards);
    close_studio(&set);
}

TEST(an_onlooker_sees_only_what_the_frozen_camera_drew) {
    /* From the side, the middle of the picture is on top of the second floor. */
    static const yd_pose beside = {{16.2, 15.5, -14}, 0, -10};
    studio set = open_floors();
    yd_frame_desc desc = {.inspection = YD_INSPECT_CULLING, .onlooker = beside};
    yd_image all = draw_settled(&set, desc);
    desc.occlusion = true;
    yd_image culled = draw_settled(&set, desc);
    yd_image direct = picture_at(&set, beside, 12);
    assert_close(direct.depth[MIDDLE], 30, 3);
    assert_close(all.depth[MIDDLE], direct.depth[MIDDLE], 0.01);
    assert_close(all.rgb[3 * MIDDLE], direct.rgb[3 * MIDDLE], 3);
    assert_close(culled.depth[MIDDLE], 0, 0);
    yd_image_destroy(&all);
    yd_image_destroy(&culled);
    yd_image_destroy(&direct);
    close_studio(&set);
}

/* The stopwatch */

static double ms_of(const yd_pass_times *times, const char *label) {
    for (int i = 0; i < times->count; i++) {
        if (strcmp(times->passes[i].label, label) == 0) {
            return times->passes[i].ms;
        }
    }
    return NAN;
}

/* Whatever the machine is doing, a lap lasts as long as a pause within it, and no longer than the
 * time around it. */
static void check_laps(bool waits) {
    enum { PAUSE_MS = 20 };
    yd_pass_times times = {};
    yd_stopwatch watch = {};
    double start_s = yd_now_s();
    yd_stopwatch_start(&watch, &times);
    watch.waits = waits;
    for (int i = 0; i < 2; i++) {
        yd_stopwatch_lap(&watch, "pause");
        glFinish();
        usleep(1000 * PAUSE_MS);
        yd_stopwatch_lap(&watch, "nothing");
        glFinish();
    }
    yd_stopwatch_stop(&watch);
    double whole_ms = 1000 * (yd_now_s() - start_s);
    assert_true(times.count == 2 && times.frames == 1);
    assert_true(ms_of(&times, "pause") >= 2 * PAUSE_MS && ms_of(&times, "nothing") >= 0);
    assert_true(ms_of(&times, "pause") + ms_of(&times, "nothing") <= whole_ms);
    yd_stopwatch_destroy(&watch);
}

TEST(laps_add_up_by_the_clock_and_by_timestamps) {
    studio set = open_floors();
    yd_pass_times times = {};
    yd_image picture = draw(&set, (yd_frame_desc){.hours = 12, .pass_times = &times});
    assert_true(times.frames == 1 && ms_of(&times, "solids") > 0 && ms_of(&times, "shade") > 0);
    assert_true(isnan(ms_of(&times, "cull")));
    check_laps(true);
    check_laps(false);
    yd_image_destroy(&picture);
    close_studio(&set);
}

/* Holes */

static void scatter_squares(yd_image *picture, int count, float depth) {
    for (int i = 0; i < count; i++) {
        int left = chance(WIDTH);
        int bottom = chance(HEIGHT);
        int side = 1 + chance(12);
        for (int y = bottom; y < yd_min(bottom + side, HEIGHT); y++) {
            for (int x = left; x < yd_min(left + side, WIDTH); x++) {
                picture->depth[y * WIDTH + x] = depth;
            }
        }
    }
}

static const char *save_depths(const yd_image *picture, const char *name) {
    const char *path = scratch_path(name);
    FILE *file = yd_must(fopen(path, "wbe"));
    yd_pfm_start(file, picture->width, picture->height);
    assert_true(yd_pfm_add(file, picture));
    fclose(file);
    return path;
}

static json_int_t holes_by_depth_check(const yd_image *complete, const yd_image *drawn) {
    const char *verdict_path = scratch_file("verdict", "");
    const char *arguments[] = {yd_must(getenv("DEPTH_CHECK")),
                               save_depths(complete, "complete.pfm"), "1000",
                               save_depths(drawn, "drawn.pfm"), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, verdict_path, O_WRONLY, 0);
    pid_t child = 0;
    assert_int_equal(
        posix_spawn(&child, arguments[0], &actions, nullptr, (char **)arguments, environ), 0);
    waitpid(child, nullptr, 0);
    posix_spawn_file_actions_destroy(&actions);
    json_t *verdict = json_load_file(verdict_path, 0, nullptr);
    json_int_t holes = json_integer_value(json_object_get(verdict, "holes"));
    json_decref(verdict);
    return holes;
}

TEST(holes_are_counted_as_depth_check_counts_them) {
    yd_image complete = yd_image_create(WIDTH, HEIGHT, true);
    yd_image drawn = yd_image_create(WIDTH, HEIGHT, true);
    seed_chance(9);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        complete.depth[i] = 100;
    }
    scatter_squares(&complete, 15, 0);
    scatter_squares(&complete, 15, 950); /* in the rim of the range */
    memcpy(drawn.depth, complete.depth, sizeof(float) * WIDTH * HEIGHT);
    scatter_squares(&drawn, 60, 0);
    yd_sky_mask *sky = yd_sky_mask_of(&drawn);
    size_t holes = yd_count_holes(sky, &complete, 1000);
    assert_true(holes > 500);
    assert_int_equal(holes, holes_by_depth_check(&complete, &drawn));
    free(sky);
    yd_image_destroy(&complete);
    yd_image_destroy(&drawn);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_has_the_tint_of_the_section_that_was_chosen),
        cmocka_unit_test(overdraw_counts_the_floors_under_each_pixel),
        cmocka_unit_test(an_onlooker_sees_only_what_the_frozen_camera_drew),
        cmocka_unit_test(laps_add_up_by_the_clock_and_by_timestamps),
        cmocka_unit_test(holes_are_counted_as_depth_check_counts_them),
    };
    return run_with_gl(tests, YD_COUNT(tests));
}

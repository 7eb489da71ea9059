/* The program's pictures and films, each against plain views of the same world. CTest sets YONDER
 * and WORLD. */
#include "support/testing.h"

#include "base/bitmap.h"
#include "base/colour.h"
#include "base/numbers.h"
#include "base/writer.h"
#include "view/camera.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define VIEW "--eye 0,120,0 --yaw 30 --pitch -20 --detail 2 "
#define BOTH " -o out.png --depth out.pfm"

/* Pixels are counted from the top left. */
typedef struct picture {
    yd_bitmap *colours;
    yd_bytes pfm;
} picture;

static void render(const char *options) {
    char *words = yd_format("render --plain --quality low --cache cache %s", options);
    char *arguments[32] = {getenv("YONDER")};
    int count = 1;
    for (char *rest = words; rest;) {
        arguments[count++] = strsep(&rest, " ");
    }
    arguments[count] = getenv("WORLD");
    if (!arguments[0] || !arguments[count]) {
        fail_with("set YONDER and WORLD, as CTest does");
    }
    pid_t child = 0;
    int status = -1;
    assert_int_equal(chdir(scratch_path("")), 0);
    assert_int_equal(posix_spawn(&child, arguments[0], nullptr, nullptr, arguments, environ), 0);
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    free(words);
}

static yd_bitmap *load_png(const char *name) {
    yd_bytes file = load_file(scratch_path(name));
    yd_bitmap *bitmap = yd_must(yd_bitmap_decode(yd_string_of_bytes(&file)));
    free(file.items);
    return bitmap;
}

static picture take(const char *options) {
    render(options);
    return (picture){load_png("out.png"), load_file(scratch_path("out.pfm"))};
}

static void discard(picture taken) {
    free(taken.colours);
    free(taken.pfm.items);
}

static const uint8_t *colour_at(const yd_bitmap *bitmap, int x, int y) {
    return (const uint8_t *)&bitmap->pixels[y * bitmap->width + x];
}

static float depth_at(const picture *taken, int x, int y) {
    size_t from_end = (size_t)((y + 1) * taken->colours->width - x) * sizeof(float);
    float depth;
    memcpy(&depth, taken->pfm.items + taken->pfm.count - from_end, sizeof depth);
    return depth;
}

static int colour_gap(const uint8_t *a, const uint8_t *b) {
    return yd_max(abs(a[0] - b[0]), yd_max(abs(a[1] - b[1]), abs(a[2] - b[2])));
}

static bool depths_agree(double a, double b, double share) { return fabs(a - b) <= share * a; }

static void assert_mostly(const char *what, int count, int of, double least_percent) {
    print_message("%s: %d of %d\n", what, count, of);
    assert_true(of > 0 && 100.0 * count >= least_percent * of);
}

/* Rounding differs from part to part, which moves an edge across a pixel now and then. */
static void assert_alike(const picture *a, const picture *b) {
    int width = a->colours->width;
    int height = a->colours->height;
    assert_int_equal(b->colours->width, width);
    assert_int_equal(b->colours->height, height);
    assert_int_equal(b->pfm.count, a->pfm.count);
    int alike = 0;
    for (int i = 0; i < width * height; i++) {
        int x = i % width;
        int y = i / width;
        alike += colour_gap(colour_at(a->colours, x, y), colour_at(b->colours, x, y)) <= 2 &&
                 depths_agree(depth_at(a, x, y), depth_at(b, x, y), 1e-3);
    }
    assert_mostly("pixels alike", alike, width * height, 99);
}

TEST(parts_make_the_whole) {
    picture whole = take(VIEW "--size 161x91 --quality medium --time 16:00" BOTH);
    picture parts = take(VIEW "--size 161x91 --quality medium --time 16:00 --part-size 100" BOTH);
    assert_alike(&whole, &parts);
    discard(whole);
    discard(parts);
}

TEST(a_picture_may_be_wider_than_gl_allows) {
    picture wide =
        take("--eye 0,120,0 --pitch -20 --fov 1 --detail 64 --far 400 --size 20000x8" BOTH);
    picture middle =
        take("--eye 0,120,0 --pitch -20 --fov 1 --detail 64 --far 400 --size 400x8" BOTH);
    assert_int_equal(wide.colours->width, 20000);
    int alike = 0;
    for (int i = 0; i < 400 * 8; i++) {
        float depth = depth_at(&middle, i % 400, i / 400);
        alike += depth > 0 && depths_agree(depth, depth_at(&wide, 9800 + i % 400, i / 400), 1e-3);
    }
    assert_mostly("depths alike", alike, 400 * 8, 99);
    discard(wide);
    discard(middle);
}

TEST(supersampling_averages_light_and_keeps_the_terrain) {
    picture plain = take(VIEW "--size 80x45" BOTH);
    picture fine = take(VIEW "--size 80x45 --supersample 2" BOTH);
    picture large = take(VIEW "--size 160x90 --detail 4" BOTH);
    assert_int_equal(fine.pfm.count, plain.pfm.count);
    assert_memory_equal(fine.pfm.items, plain.pfm.items, plain.pfm.count);
    for (int i = 0; i < 3 * 80 * 45; i++) {
        int x = i / 3 % 80;
        int y = i / 3 / 80;
        float light = 0;
        for (int corner = 0; corner < 4; corner++) {
            const uint8_t *sample =
                colour_at(large.colours, 2 * x + corner % 2, 2 * y + corner / 2);
            light += yd_linear_of(sample[i % 3]) / 4;
        }
        assert_true(abs(colour_at(fine.colours, x, y)[i % 3] - yd_srgb_of(light)) <= 1);
    }
    discard(plain);
    discard(fine);
    discard(large);
}

/* The view is 120 pixels square and 90 degrees wide, and the panorama has a yaw of 70. */
static void assert_panorama_shows(const picture *panorama, const picture *view, yd_pose pose) {
    yd_basis basis = yd_pose_basis(&pose);
    int width = panorama->colours->width;
    int depths = 0;
    int colours = 0;
    for (int i = 0; i < 120 * 120; i++) {
        int x = i % 120;
        int y = i / 120;
        vec3 ray;
        glm_vec3_scale(basis.ahead, 60, ray);
        glm_vec3_muladds(basis.right, (float)x - 59.5F, ray);
        glm_vec3_muladds(basis.up, 59.5F - (float)y, ray);
        glm_vec3_normalize(ray);
        double right = remainder(yd_degrees(atan2f(ray[0], ray[2])) + 70, 360);
        int column = (int)(width * (right + 180) / 360) % width;
        int row = (int)(width * yd_degrees(acosf(ray[1])) / 360);
        depths += depths_agree(depth_at(view, x, y), depth_at(panorama, column, row), 0.03);
        colours += colour_gap(colour_at(view->colours, x, y),
                              colour_at(panorama->colours, column, row)) <= 16;
    }
    assert_mostly("depths alike", depths, 120 * 120, 90);
    assert_mostly("colours alike", colours, 120 * 120, 70);
}

#define AROUND "--eye 0,90,0 --far 120 --detail 0.5 "

/* The first view has a corner of the cube in it, and the second the panorama's own two ends. */
TEST(a_panorama_agrees_with_plain_views) {
    picture panorama = take(AROUND "--yaw 70 --panorama --size 720x360" BOTH);
    yd_bytes file = load_file(scratch_path("out.png"));
    static const char mark[] = "GPano:ProjectionType=\"equirectangular\"";
    assert_non_null(memmem(file.items, file.count, mark, strlen(mark)));
    picture corner = take(AROUND "--yaw 45 --pitch -35 --fov 90 --size 120x120" BOTH);
    picture behind = take(AROUND "--yaw 250 --pitch 5 --fov 90 --size 120x120" BOTH);
    assert_panorama_shows(&panorama, &corner, (yd_pose){.yaw = 45, .pitch = -35});
    assert_panorama_shows(&panorama, &behind, (yd_pose){.yaw = 250, .pitch = 5});
    discard(panorama);
    discard(corner);
    discard(behind);
    free(file.items);
}

TEST(parts_make_a_supersampled_panorama) {
    picture whole = take("--eye 0,90,0 --panorama --size 96x48 --supersample 2" BOTH);
    picture parts =
        take("--eye 0,90,0 --panorama --size 96x48 --supersample 2 --part-size 61" BOTH);
    assert_alike(&whole, &parts);
    discard(whole);
    discard(parts);
}

/* With parallel rays, a step to the side moves near and far alike: here 16 nodes are 32 pixels. */
TEST(isometric_rays_are_parallel) {
    picture first = take("--isometric --span 48 --size 96x96 --yaw 0 --eye 0,30,0" BOTH);
    picture moved = take("--isometric --span 48 --size 96x96 --yaw 0 --eye 16,30,0" BOTH);
    int alike = 0;
    float nearest = INFINITY;
    float farthest = 0;
    for (int i = 0; i < 64 * 96; i++) {
        float depth = depth_at(&first, 32 + i % 64, i / 64);
        alike += depth > 0 && fabsf(depth - depth_at(&moved, i % 64, i / 64)) < 0.1F;
        nearest = fminf(nearest, depth);
        farthest = fmaxf(farthest, depth);
    }
    assert_mostly("depths alike", alike, 64 * 96, 97);
    assert_true(farthest - nearest > 30);
    discard(first);
    discard(moved);
}

TEST(an_isometric_picture_frames_the_whole_world) {
    picture all = take("--isometric --detail 4 --size 200x200" BOTH);
    int low[2] = {200, 200};
    int high[2] = {};
    for (int i = 0; i < 200 * 200; i++) {
        int at[2] = {i % 200, i / 200};
        for (int axis = 0; axis < 2 && depth_at(&all, at[0], at[1]) > 0; axis++) {
            low[axis] = yd_min(low[axis], at[axis]);
            high[axis] = yd_max(high[axis], at[axis]);
        }
    }
    assert_in_range(low[0], 1, 12);
    assert_in_range(high[0], 187, 198);
    assert_in_range(low[1], 1, 60);
    assert_in_range(high[1], 139, 198);
    discard(all);
}

/* Each of a frame's colours is the mean of up to four pixels, by the matrix of BT.601. */
static void assert_frame_shows(const uint8_t *frame, const yd_bitmap *still) {
    static const double weights[3][4] = {
        {65.481, 128.553, 24.966, 16}, {-37.797, -74.203, 112, 128}, {112, -93.786, -18.214, 128}};
    for (int plane = 0; plane < 3; plane++) {
        const double *by = weights[plane];
        int side = plane ? 2 : 1;
        for (int y = 0; y < still->height; y += side) {
            for (int x = 0; x < still->width; x += side) {
                double mean = by[3];
                for (int i = 0; i < 4; i++) {
                    const uint8_t *rgb = colour_at(still, yd_min(x + i % side, still->width - 1),
                                                   yd_min(y + i / 2 % side, still->height - 1));
                    mean += (by[0] * rgb[0] + by[1] * rgb[1] + by[2] * rgb[2]) / (4 * 255);
                }
                double found = *frame++;
                assert_close(found, mean, 0.51);
            }
        }
    }
}

TEST(a_film_has_the_frames_of_its_path) {
    static const char header[] =
        "YUV4MPEG2 W81 H45 F2500:1000 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n";
    scratch_file("path", "0 0 120 0 350 -20\n0.4 30 120 0 10 -20\n0.8 30 120 30 30 -20\n");
    render("--path path --smooth 0.5 --fps 2.5 --size 81x45 --part-size 46 -o film.y4m");
    render("--path path --smooth 0.5 --fps 2.5 --size 81x45 --part-size 46 -o %d.png");
    yd_bytes film = load_file(scratch_path("film.y4m"));
    size_t frame_bytes = strlen("FRAME\n") + 81 * 45 + 2 * 41 * 23;
    assert_int_equal(film.count, strlen(header) + 3 * frame_bytes);
    assert_memory_equal(film.items, header, strlen(header));
    for (size_t number = 0; number < 3; number++) {
        const uint8_t *frame = film.items + strlen(header) + number * frame_bytes;
        yd_bitmap *still = load_png((const char *[]){"0.png", "1.png", "2.png"}[number]);
        assert_memory_equal(frame, "FRAME\n", strlen("FRAME\n"));
        assert_frame_shows(frame + strlen("FRAME\n"), still);
        free(still);
    }
    free(film.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_make_the_whole),
        cmocka_unit_test(a_picture_may_be_wider_than_gl_allows),
        cmocka_unit_test(supersampling_averages_light_and_keeps_the_terrain),
        cmocka_unit_test(a_panorama_agrees_with_plain_views),
        cmocka_unit_test(parts_make_a_supersampled_panorama),
        cmocka_unit_test(isometric_rays_are_parallel),
        cmocka_unit_test(an_isometric_picture_frames_the_whole_world),
        cmocka_unit_test(a_film_has_the_frames_of_its_path),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

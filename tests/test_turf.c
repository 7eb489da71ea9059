/* The shape of regions, through real GL: heights, seams, the budget, water and shadows. */
#include "base/numbers.h"
#include "render/daylight.h"
#include "support/turfs.h"

constexpr size_t ROOMY = 64 * YD_MIB;
constexpr float NO_WATER = -500;

static studio set;
static yd_error error;

static void ray_of(int pixel, double way[3]) {
    const yd_camera *camera = &set.view.settings.camera;
    yd_basis basis = yd_pose_basis(&camera->pose);
    int row = pixel / WIDTH;
    double right = pixel % WIDTH + 0.5 - WIDTH / 2.0;
    double up = row + 0.5 - HEIGHT / 2.0;
    double ahead = yd_camera_focal_pixels(camera);
    for (int axis = 0; axis < 3; axis++) {
        way[axis] = (right * basis.right[axis] + up * basis.up[axis] + ahead * basis.ahead[axis]) /
                    hypot(hypot(right, up), ahead);
    }
}

/* Heights */

/* Each square is cut from its south-west to its north-east. */
static double ground_at(const yd_region *region, double x, double z) {
    int west = (int)floor(x);
    int south = (int)floor(z);
    double across = x - west;
    double up = z - south;
    double first = yd_region_height(region, west, south);
    double between = yd_region_height(region, west + (across > up), south + (across <= up));
    double last = yd_region_height(region, west + 1, south + 1);
    return first + fmax(across, up) * (between - first) + fmin(across, up) * (last - between);
}

/* Creeps along the ray from an eye within the region. 0 if it meets nothing there, or not until
 * the ground is drawn coarser. */
static double cast(const yd_region *region, const double eye[3], const double way[3]) {
    for (double reached = 0; reached < 240;) {
        double x = eye[0] + reached * way[0];
        double y = eye[1] + reached * way[1];
        double z = eye[2] + reached * way[2];
        if (x < 0 || z < 0 || x > region->size[0] || z > region->size[1]) {
            break;
        }
        double clearance = fmin(y - ground_at(region, x, z), fabs(y - region->water_height));
        if (clearance < 1e-3) {
            return reached;
        }
        reached += clearance / 8;
    }
    return 0;
}

/* Returns the lowest point that was met. */
static double expect_depths(const yd_region *region, yd_pose pose) {
    enum { EVERY = 29 };
    yd_image picture = picture_at(&set, pose, 12);
    int met = 0;
    int wrong = 0;
    double lowest = INFINITY;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel += EVERY) {
        double way[3];
        ray_of(pixel, way);
        double expected = cast(region, pose.eye, way);
        if (expected > 0) {
            met++;
            wrong += fabs(picture.depth[pixel] - expected) > 0.02 + 0.002 * expected;
            lowest = fmin(lowest, pose.eye[1] + picture.depth[pixel] * way[1]);
        }
    }
    assert_true(met > 100);
    assert_in_range(wrong, 0, met / 100); /* a ray may graze a crest */
    yd_image_destroy(&picture);
    return lowest;
}

static void expect_heights(const char *name) {
    yd_estate *estate = yd_estate_open(public_path(name), &error);
    assert_ok(estate, error);
    yd_region *region = &estate->regions.items[0];
    int deepest = 0;
    for (int i = 0; i < region->size[0] * region->size[1]; i++) {
        deepest = region->heights[i] < region->heights[deepest] ? i : deepest;
    }
    int x = yd_clamp(deepest % region->size[0], 20, region->size[0] - 20);
    int z = yd_clamp(deepest / region->size[0], 20, region->size[1] - 20);
    double floor = yd_region_height(region, x, z);
    set.view.settings.detail_pixels = 0.5;
    show_estate(&set, estate, (yd_race_desc){}, ROOMY);
    expect_depths(region, (yd_pose){{100, 70, 60}, 330, -35});
    assert_true(floor + 6 < region->water_height);
    assert_true(expect_depths(region, (yd_pose){{x, floor + 6, z}, 300, -60}) < floor + 0.5);
    put_estate_away(&set);
    yd_estate_close(estate);
}

TEST(a_public_var_region_has_its_heights) { expect_heights("regions/fullnet-v1.0.oar"); }
TEST(a_public_island_has_its_heights) { expect_heights("regions/mgm-default.oar"); }

static float sunken_hills(int x, int z) { return (float)(-40 + 15 * sin(x / 9.0) * cos(z / 13.0)); }

TEST(negative_heights_are_drawn_from_above_and_below_the_water) {
    yd_estate estate = {};
    const yd_region *region = add_region(&estate, 0, 0, 256, sunken_hills, -35);
    set.view.settings.detail_pixels = 0;
    show_estate(&set, &estate, (yd_race_desc){}, ROOMY);
    assert_close(expect_depths(region, (yd_pose){{90, -5, 80}, 20, -30}), -35, 0.01);
    assert_true(expect_depths(region, (yd_pose){{42, -42, 82}, 100, -40}) < -50);
    assert_int_equal(set.view.shelter, YD_IN_LIQUID);
    put_estate_away(&set);
    free_regions(&estate);
}

/* Seams */

/* From 0 to 30: plains beside rough ground, and a step where the second region begins. */
static float patchwork(int x, int z) {
    bool is_flat = yd_scatter((uint64_t)x / 70 * 100 + (uint64_t)z / 90) % 3 == 0;
    double rough =
        6 * sin(x / 5.0) * sin(z / 7.0) + (double)(yd_scatter((uint64_t)x << 16 | (uint64_t)z) % 5);
    return (float)(10 + (is_flat ? 0 : rough) + (x >= 512 ? 9 : 0));
}

static yd_estate patchwork_estate(void) {
    yd_estate estate = {};
    add_region(&estate, 0, 0, 512, patchwork, NO_WATER);
    add_region(&estate, 512, 0, 256, patchwork, NO_WATER);
    add_region(&estate, 256, 512, 256, patchwork, NO_WATER)->layers[0] = asset_id(5);
    return estate;
}

/* No ray may get beneath all of the ground within the estate. Returns how many were tried. */
static int expect_no_crack(const yd_estate *estate) {
    const double *eye = set.view.settings.camera.pose.eye;
    yd_image picture = draw(&set, (yd_frame_desc){.hours = 12});
    int tried = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        double way[3];
        ray_of(pixel, way);
        double beneath = (-1 - eye[1]) / way[1];
        if (beneath > 0 && beneath < 2000 &&
            yd_estate_region_at(estate, (int)floor(eye[0] + beneath * way[0]),
                                (int)floor(eye[2] + beneath * way[2]))) {
            assert_true(picture.depth[pixel] > 0 && picture.depth[pixel] < beneath + 0.5);
            tried++;
        }
    }
    yd_image_destroy(&picture);
    return tried;
}

static yd_pose some_pose(void) {
    return (yd_pose){
        {chance(8000) / 10.0, 32 + chance(90), chance(8000) / 10.0}, chance(360), -15 - chance(75)};
}

TEST(no_crack_opens_between_levels_or_regions_even_while_loading) {
    yd_estate estate = patchwork_estate();
    show_estate(&set, &estate, (yd_race_desc){}, ROOMY);
    set.view.settings.detail_pixels = 8;
    while (!step(&set)) {
    }
    seed_chance(7);
    int tried = 0;
    unsigned levels = 0;
    for (int i = 0; i < 30; i++) {
        set.view.settings.camera.pose = some_pose();
        set.view.settings.detail_pixels = 1 << chance(3);
        for (int steps = i % 2; steps >= 0; steps--) {
            step(&set);
        }
        tried += expect_no_crack(&estate);
        for (size_t sod = 0; sod < set.view.sods.count; sod++) {
            levels |= 1U << set.view.sods.items[sod].sod->place.level;
        }
    }
    assert_true(tried > 10 * WIDTH * HEIGHT);
    assert_int_equal(levels, 15);
    put_estate_away(&set);
    free_regions(&estate);
}

TEST(detail_gives_way_to_the_budget_and_coverage_does_not) {
    constexpr size_t TIGHT = YD_MIB;
    yd_estate estate = patchwork_estate();
    show_estate(&set, &estate, (yd_race_desc){}, TIGHT);
    set.view.settings.detail_pixels = 0;
    yd_pose home = {{300, 60, 300}, 10, -30};
    yd_image first = picture_at(&set, home, 12);
    seed_chance(8);
    for (int i = 0; i < 3; i++) {
        set.view.settings.camera.pose = some_pose();
        while (!step(&set)) {
        }
        expect_no_crack(&estate);
        assert_true(yd_turf_bytes(set.turf) <= TIGHT);
    }
    yd_image again = picture_at(&set, home, 12);
    assert_memory_equal(first.rgb, again.rgb, 3 * WIDTH * HEIGHT);
    yd_image_destroy(&first);
    yd_image_destroy(&again);
    put_estate_away(&set);
    free_regions(&estate);
}

/* Water and light */

static float tower(int x, int z) { return abs(x - 128) < 20 && abs(z - 128) < 20 ? 60 : 0; }

static float depth_under(double x, double z) {
    yd_image picture = picture_at(&set, (yd_pose){{x, 100, z}, 0, -90}, 12);
    float depth = picture.depth[MIDDLE];
    yd_image_destroy(&picture);
    return depth;
}

TEST(each_region_has_its_own_water_and_the_sea_has_the_lowest) {
    yd_estate estate = {};
    add_region(&estate, 0, 0, 256, tower, 20);
    add_region(&estate, 256, 0, 256, tower, 5);
    set.view.settings.detail_pixels = 4;
    show_estate(&set, &estate, (yd_race_desc){}, ROOMY);
    assert_close(depth_under(40, 40), 80, 0.05);
    assert_close(depth_under(300, 40), 95, 0.05);
    assert_close(depth_under(-900, 40), 95, 0.05);
    put_estate_away(&set);
    free_regions(&estate);
}

static int brightness_at(double x, double hours) {
    set.view.settings.camera.pose = (yd_pose){{x, 30, 132}, 0, -90};
    yd_daylight_direction((yd_sky[]){yd_usual_sky()}, hours, set.view.settings.to_sun);
    while (!step(&set)) {
    }
    yd_image picture =
        draw(&set, (yd_frame_desc){.hours = hours, .shadows = YD_COARSE_SHADOWS, .afresh = true});
    int red = picture.rgb[3 * MIDDLE];
    yd_image_destroy(&picture);
    return red;
}

TEST(ground_casts_shadows) {
    yd_estate estate = {};
    yd_region *region = add_region(&estate, 0, 0, 256, tower, NO_WATER);
    for (int corner = 0; corner < YD_REGION_CORNERS; corner++) {
        region->start[corner] = 100; /* so that it is all one layer */
    }
    show_estate(&set, &estate, (yd_race_desc){}, ROOMY);
    assert_true(brightness_at(88, 8) + 20 < brightness_at(172, 8)); /* seven textures apart */
    assert_true(brightness_at(88, 16) > brightness_at(172, 16) + 20);
    glm_vec3_zero(set.view.settings.to_sun);
    put_estate_away(&set);
    free_regions(&estate);
}

static int open_all(void **) {
    set = open_turf_studio();
    return 0;
}

static int close_all(void **) {
    close_studio(&set);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_public_var_region_has_its_heights),
        cmocka_unit_test(a_public_island_has_its_heights),
        cmocka_unit_test(negative_heights_are_drawn_from_above_and_below_the_water),
        cmocka_unit_test(no_crack_opens_between_levels_or_regions_even_while_loading),
        cmocka_unit_test(detail_gives_way_to_the_budget_and_coverage_does_not),
        cmocka_unit_test(each_region_has_its_own_water_and_the_sea_has_the_lowest),
        cmocka_unit_test(ground_casts_shadows),
    };
    return run_in_one_studio(tests, YD_COUNT(tests), open_all, close_all);
}

/* What is seen through a gate, and what a traveller finds loaded, in made-up worlds. */
#include "base/numbers.h"
#include "render/daylight.h"
#include "support/studio.h"

enum { BUDGET = 256 << 20, FAR_X = 160, RANGE_NODES = 60 };

constexpr double MIDDLE_NODES = 3;   /* from a base to the middle of its ring */
constexpr double INNER_RADIUS = 2.3; /* of the part of a mouth that the ring never hides */
constexpr double OPEN_TICKS = 1000;

/* Worlds */

static test_node behind_far_gate = AIR;

/* A clearing among pillars of many heights and kinds, with a pond to each side of different size.
 * No turn or mirror leaves it as it was. */
static test_node scenery(int x, int y, int z) {
    uint64_t luck =
        yd_scatter((uint64_t)yd_divide_down(x, 3) * 1000 + (uint64_t)yd_divide_down(z, 3));
    int away = yd_max(abs(x), abs(z));
    if (y < 0) {
        return y > -4 && away > 4 && (x + 2 * z + 300) % 17 < 6 ? WATER : GRASS;
    }
    if (away > 14 && luck % 9 == 0 && y < (int)(luck / 9 % 14)) {
        return (test_node[]){STONE, LEAVES, TRUNK}[luck / 1000 % 3];
    }
    bool is_crack = z == 3; /* which an eye in the stone would see the wall of */
    return z > 0 && z < 12 && !is_crack && abs(x) < 10 && y < 12 ? behind_far_gate : AIR;
}

/* The near gate stands on a bare plain, with a wall far to its west. */
static test_node two_places(int x, int y, int z, uint8_t *light) {
    static const uint8_t lights[TEST_NODES] = {[AIR] = YD_SUNLIGHT, [WATER] = 12};
    test_node plain = y < 0 || (x == -20 && y < 16) ? STONE : AIR;
    test_node node = x > FAR_X / 2 ? scenery(x - FAR_X, y, z) : plain;
    *light = lights[node];
    return node;
}

static yd_gates gates;

static studio open_places(size_t budget) {
    studio set =
        open_studio(two_places, (int[]){-2, -1, -3}, (int[]){FAR_X / 16 + 3, 1, 3}, budget);
    set.view.settings.far_nodes = RANGE_NODES;
    set.view.settings.gates = &gates;
    return set;
}

static void connect_gates(yd_gate_site near, yd_gate_site far) {
    YD_PUSH(gates, (yd_gate){near, "ABCDEFA", OPEN_TICKS, .linked = true, .far = far});
    YD_PUSH(gates, (yd_gate){far, "GHIJKLA", OPEN_TICKS, .linked = true, .far = near});
}

static void set_pair(int near_facing, int far_facing) {
    gates.count = 0;
    connect_gates((yd_gate_site){{0, 0, 0}, near_facing},
                  (yd_gate_site){{FAR_X, 0, 0}, far_facing});
}

/* Cameras. These go by what a walker would say, and use nothing of gate.h but its structs. */

/* Of someone who is about to go in at the front of one gate, and so to come out of the other's. */
typedef struct stance {
    double back, right, up; /* from the middle of the ring */
    double turn, pitch;     /* from the way that they will walk */
} stance;

static yd_pose pose_at(const yd_gate_site *site, double walking_yaw, stance walker) {
    double ahead_x = -sin(yd_radians(walking_yaw));
    double ahead_z = cos(yd_radians(walking_yaw));
    return (yd_pose){{site->base[0] - walker.back * ahead_x + walker.right * ahead_z,
                      site->base[1] + MIDDLE_NODES + walker.up,
                      site->base[2] - walker.back * ahead_z - walker.right * ahead_x},
                     walking_yaw + walker.turn,
                     walker.pitch};
}

static double yaw_out_of(const yd_gate_site *site) {
    return (double[]){180, 90, 0, 270}[site->facing];
}

static yd_pose going_in(stance walker) {
    return pose_at(&gates.items[0].site, yaw_out_of(&gates.items[0].site) + 180, walker);
}

static yd_pose coming_out(stance walker) {
    return pose_at(&gates.items[1].site, yaw_out_of(&gates.items[1].site), walker);
}

static bool is_in_mouth(stance walker, int x, int y) {
    double focal = HEIGHT / 2.0 / tan(yd_radians(36));
    yd_basis basis = yd_pose_basis(&(yd_pose){.yaw = walker.turn, .pitch = walker.pitch});
    double ray[3];
    for (int axis = 0; axis < 3; axis++) {
        ray[axis] = basis.ahead[axis] * focal + basis.right[axis] * (x + 0.5 - WIDTH / 2.0) +
                    basis.up[axis] * (y + 0.5 - HEIGHT / 2.0);
    }
    double reach = walker.back / ray[YD_Z];
    return ray[YD_Z] > 0 &&
           hypot(walker.right + reach * ray[YD_X], walker.up + reach * ray[YD_Y]) < INNER_RADIUS;
}

/* Pictures */

static const yd_frame_desc still = {
    .hours = 9, .shadows = YD_COARSE_SHADOWS, .afresh = true, .clear_horizons = true};
static const yd_frame_desc unshadowed = {.hours = 9, .occlusion = true, .clear_horizons = true};

static yd_image finish(studio *set, yd_pose pose, yd_frame_desc desc) {
    yd_sky usual = yd_usual_sky();
    set->view.settings.camera.pose = pose;
    yd_daylight_direction(&usual, desc.hours, set->view.settings.to_sun);
    while (!step(set)) {
    }
    return draw(set, desc);
}

/* With the gates shut, so that the far one can be seen through from behind. */
static yd_image finish_directly(studio *set, yd_pose pose, yd_frame_desc desc) {
    yd_gates open = gates;
    yd_gate idle = {.site = open.items[1].site};
    gates = (yd_gates){&idle, 1, 1};
    yd_image image = finish(set, pose, desc);
    gates = open;
    return image;
}

static bool pixels_differ(const yd_image *a, int in_a, const yd_image *b, int in_b) {
    bool differ = false;
    for (int channel = 0; channel < 3; channel++) {
        differ |= abs(a->rgb[3 * in_a + channel] - b->rgb[3 * in_b + channel]) > 6;
    }
    return differ;
}

/* In thousandths of the mouth's pixels. Destroys the second picture. */
static int mismatch(stance walker, const yd_image *through, yd_image other, bool mirrored) {
    int compared = 0;
    int differing = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            if (is_in_mouth(walker, x, y)) {
                int other_x = mirrored ? WIDTH - 1 - x : x;
                compared++;
                differing += pixels_differ(through, y * WIDTH + x, &other, y * WIDTH + other_x);
            }
        }
    }
    yd_image_destroy(&other);
    assert_true(compared > 200);
    return 1000 * differing / compared;
}

enum { MATCHING = 10, UNLIKE = 150 }; /* a few pixels on edges go either way */

static void assert_matches(studio *set, stance walker, yd_frame_desc desc) {
    yd_image through = finish(set, going_in(walker), desc);
    yd_image direct = finish_directly(set, coming_out(walker), desc);
    assert_in_range(mismatch(walker, &through, direct, false), 0, MATCHING);
    yd_image_destroy(&through);
}

static int far_sides_from(studio *set, yd_pose pose) {
    for (int frame = 0; frame < 2; frame++) { /* what hides a gate is known a frame later */
        yd_image image = finish(set, pose, unshadowed);
        yd_image_destroy(&image);
    }
    return yd_renderer_far_side_count(set->renderer);
}

static studio shared;

static const stance stances[] = {
    {6.3, 2.2, 0.9, 14, -11},
    {4.1, -3.1, -0.7, -22, 3},
    {8.2, -1.3, 1.9, 21, -17},
};

/* Seeing through */

TEST(a_gate_shows_its_far_side_for_every_pair_of_facings) {
    for (int pair = 0; pair < YD_GATE_FACINGS * YD_GATE_FACINGS; pair++) {
        set_pair(pair / YD_GATE_FACINGS, pair % YD_GATE_FACINGS);
        assert_matches(&shared, stances[pair % 3], pair % 5 == 0 ? still : unshadowed);
    }
}

TEST(a_mirrored_or_wrongly_turned_view_would_not_pass) {
    set_pair(1, 2);
    stance walker = stances[0];
    stance mirrored = {walker.back, -walker.right, walker.up, -walker.turn, walker.pitch};
    yd_image through = finish(&shared, going_in(walker), unshadowed);
    yd_image wrong = finish_directly(&shared, coming_out(mirrored), unshadowed);
    assert_in_range(mismatch(walker, &through, wrong, true), UNLIKE, 1000);
    for (int turn = 90; turn < 360; turn += 90) {
        const yd_gate_site *far = &gates.items[1].site;
        wrong = finish_directly(&shared, pose_at(far, yaw_out_of(far) + turn, walker), unshadowed);
        assert_in_range(mismatch(walker, &through, wrong, false), UNLIKE, 1000);
    }
    yd_image_destroy(&through);
}

TEST(the_far_side_shows_all_the_way_to_the_horizon) {
    set_pair(3, 0);
    yd_frame_desc rippling = unshadowed;
    rippling.clear_horizons = false;
    assert_matches(&shared, (stance){0.08, 0.4, -0.9, 25, -8}, rippling);
    for (int halvings = 0; halvings < 11; halvings++) {
        assert_matches(&shared, (stance){ldexp(1, -halvings), 0.4, -0.9, 25, -8}, unshadowed);
    }
}

TEST(a_part_of_a_picture_ripples_as_the_whole_does) {
    enum { LEFT = WIDTH / 2 };
    yd_frame_desc rippling = still;
    rippling.clear_horizons = false;
    set_pair(2, 1);
    yd_pose pose = going_in((stance){1.2, 0.4, -0.9, 25, -8});
    yd_image whole = finish(&shared, pose, rippling);
    shared.view.settings.camera.part = (yd_rectangle){LEFT, 0, WIDTH - LEFT, HEIGHT};
    yd_image part = finish(&shared, pose, rippling);
    shared.view.settings.camera.part = (yd_rectangle){};
    int differing = 0;
    for (int i = 0; i < part.width * part.height; i++) {
        differing +=
            pixels_differ(&part, i, &whole, i / part.width * WIDTH + LEFT + i % part.width);
    }
    assert_in_range(differing, 0, 8);
    yd_image_destroy(&whole);
    yd_image_destroy(&part);
}

TEST(entities_show_on_the_far_side) {
    set_pair(0, 0);
    stance walker = stances[0];
    yd_pose poses[] = {going_in(walker), coming_out(walker)};
    yd_image images[2];
    for (int i = 0; i < 2; i++) {
        yd_drawn_box box = {.name = yd_source_name_id(shared.source, "yonder:orange"), .light = 15};
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = (float)((double[]){FAR_X - 1, 0, -5}[axis] - poses[i].eye[axis]);
            box.high[axis] = box.low[axis] + 4;
        }
        yd_frame_desc desc = unshadowed;
        desc.boxes = &(yd_drawn_boxes){&box, 1, 1};
        images[i] = (i == 0 ? finish : finish_directly)(&shared, poses[i], desc);
    }
    assert_in_range(mismatch(walker, &images[0], images[1], false), 0, MATCHING);
    assert_in_range(mismatch(walker, &images[0], finish(&shared, poses[0], unshadowed), false),
                    UNLIKE, 1000);
    yd_image_destroy(&images[0]);
}

/* The carried eye is inside the stone or the water. From outside it, the eye sees its back. */
TEST(nothing_behind_the_far_gate_shows) {
    static const stance walkers[] = {{6.3, 2.2, 0.9, 14, -11}, {13.2, 1, 0, 0, 0}};
    set_pair(2, 0);
    for (size_t kind = 0; kind < 2; kind++) {
        behind_far_gate = kind ? WATER : STONE;
        studio blocked = open_places(BUDGET);
        behind_far_gate = AIR;
        for (size_t i = 0; i < YD_COUNT(walkers); i++) {
            stance walker = walkers[i];
            yd_frame_desc desc = unshadowed;
            desc.as_on_a_gpu = i != kind; /* which clips in its own way */
            yd_image through = finish(&blocked, going_in(walker), desc);
            yd_image behind = finish_directly(&blocked, coming_out(walker), desc);
            yd_image clear = finish_directly(&shared, coming_out(walker), desc);
            assert_in_range(mismatch(walker, &through, clear, false), 0, MATCHING);
            assert_in_range(mismatch(walker, &through, behind, false), UNLIKE, 1000);
            yd_image_destroy(&through);
        }
        close_studio(&blocked);
    }
}

/* The lower half of the far gate is in the ground, which must not be seen through. */
TEST(a_buried_mouth_shows_no_sky_under_the_ground) {
    stance walker = {6.3, 0.4, 0.3, 0, 0};
    gates.count = 0;
    connect_gates((yd_gate_site){{0, 0, 0}, 0}, (yd_gate_site){{FAR_X, -3, 0}, 0});
    yd_image image = finish(&shared, going_in(walker), unshadowed);
    int green = 0;
    for (int y = HEIGHT / 2 - 20; y < HEIGHT / 2 - 10; y++) {
        const uint8_t *pixel = &image.rgb[3 * (y * WIDTH + WIDTH / 2)];
        assert_true(is_in_mouth(walker, WIDTH / 2, y));
        green += pixel[1] > pixel[2];
    }
    assert_int_equal(green, 10);
    yd_image_destroy(&image);
}

TEST(only_the_largest_gates_that_can_be_seen_are_looked_through) {
    set_pair(1, 0);
    assert_int_equal(far_sides_from(&shared, going_in((stance){.back = 15})), 1);
    assert_int_equal(far_sides_from(&shared, going_in((stance){.back = 21.5})), 0); /* the wall */
    assert_int_equal(far_sides_from(&shared, going_in((stance){.back = 15})), 1);
    assert_int_equal(far_sides_from(&shared, going_in((stance){.back = 15, .turn = 180})), 0);
    assert_int_equal(far_sides_from(&shared, going_in((stance){.back = -9, .turn = 180})), 0);
    shared.view.settings.gate_nodes = 10;
    assert_int_equal(far_sides_from(&shared, going_in((stance){.back = 15})), 0);
    shared.view.settings.gate_nodes = 0;
    set_pair(0, 0);
    assert_int_equal(far_sides_from(&shared, going_in((stance){.back = 50})), 0);

    for (int i = 0; i < 3; i++) {
        connect_gates((yd_gate_site){{8 * i - 8, 8, 3}, 0}, (yd_gate_site){{FAR_X, 9, 9 + i}, 0});
    }
    assert_int_equal(far_sides_from(&shared, going_in((stance){.back = 15})), 2);
    assert_matches(&shared, (stance){10.7, 0.3, 0.4, 3, 2}, unshadowed);
}

/* Travelling */

static int count_holes(const yd_image *first, const yd_image *complete) {
    int holes = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        holes += complete->depth[i] > 0 && first->depth[i] == 0;
    }
    return holes;
}

/* Waits by the near gate, and then draws one frame at the far one with no time to load. Returns
 * how many pixels are not yet as they will be. */
static int jump(bool linked, double ticks, double turn, int *holes) {
    static const yd_frame_desc kept = {.hours = 9, .shadows = YD_COARSE_SHADOWS, .occlusion = true};
    studio set = open_places(BUDGET);
    set.view.settings.moving = true;
    set_pair(0, 3);
    gates.items[0].linked = linked;
    gates.items[0].ticks = ticks;
    yd_image before = finish(&set, going_in((stance){0.3, 0.5, -1, 0, -10}), kept);
    gates.items[1].linked = false;
    yd_pose pose = coming_out((stance){-1.65, 0.5, -1, turn, -10});
    set.view.settings.camera.pose = pose;
    step(&set);
    yd_image first = draw(&set, kept);
    yd_frame_desc afresh = kept;
    afresh.afresh = true;
    yd_image complete = finish(&set, pose, afresh);
    int differing = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        differing += pixels_differ(&first, i, &complete, i);
    }
    *holes = count_holes(&first, &complete);
    yd_image_destroy(&before);
    yd_image_destroy(&first);
    yd_image_destroy(&complete);
    close_studio(&set);
    return differing;
}

TEST(the_first_frame_after_a_jump_is_whole_and_has_its_shadows) {
    enum { FEW = WIDTH * HEIGHT / 200 };
    int holes = 0;
    assert_in_range(jump(true, OPEN_TICKS, 100, &holes), 0, FEW);
    assert_int_equal(holes, 0);
    assert_in_range(jump(true, 1, -100, &holes), 0, FEW); /* dialling is enough */
    assert_int_equal(holes, 0);
    assert_true(jump(false, OPEN_TICKS, 100, &holes) > 10 * FEW);
}

/* Each view would like its own kind of mesh for the tiles between the gates. */
TEST(views_of_one_place_settle_within_a_small_budget) {
    enum { SMALL_BUDGET = 400 << 10, MOST_STEPS = 300 };
    studio set = open_places(SMALL_BUDGET);
    set.view.settings.moving = true;
    set.view.settings.detail_pixels = 2;
    gates.count = 0;
    connect_gates((yd_gate_site){{FAR_X - 40, 0, 0}, 0}, (yd_gate_site){{FAR_X + 40, 0, 0}, 1});
    set.view.settings.camera.pose = going_in((stance){.back = 20});
    for (int steps = 0; !step(&set); steps++) {
        assert_in_range(steps, 0, MOST_STEPS);
    }
    assert_in_range(set.scene->bytes, 1, SMALL_BUDGET);
    assert_true(step(&set));
    assert_int_equal(set.scene->uploads.count, 0);
    close_studio(&set);
}

static int open_shared(void **) {
    shared = open_places(BUDGET);
    return 0;
}

static int close_shared(void **) {
    close_studio(&shared);
    free(gates.items);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gate_shows_its_far_side_for_every_pair_of_facings),
        cmocka_unit_test(a_mirrored_or_wrongly_turned_view_would_not_pass),
        cmocka_unit_test(the_far_side_shows_all_the_way_to_the_horizon),
        cmocka_unit_test(a_part_of_a_picture_ripples_as_the_whole_does),
        cmocka_unit_test(entities_show_on_the_far_side),
        cmocka_unit_test(nothing_behind_the_far_gate_shows),
        cmocka_unit_test(a_buried_mouth_shows_no_sky_under_the_ground),
        cmocka_unit_test(only_the_largest_gates_that_can_be_seen_are_looked_through),
        cmocka_unit_test(the_first_frame_after_a_jump_is_whole_and_has_its_shadows),
        cmocka_unit_test(views_of_one_place_settle_within_a_small_budget),
    };
    return run_in_one_studio(tests, YD_COUNT(tests), open_shared, close_shared);
}

/* The tiler's strips against their slow twin, which tries every quad at every pixel. No GL. */
#include "base/numbers.h"
#include "render/strip.h"
#include "support/testing.h"

enum { QUARTERS = 4 * YD_SECTION_WIDTH };

typedef struct stage {
    yd_frame_block frame;
    YD_ARRAY(yd_unit) pool; /* each quad's row is its place here */
    yd_draws draws;
    int width, height;
} stage;

static void close_stage(const stage *set) {
    free(set->pool.items);
    free(set->draws.items);
}

static void aim(stage *set, yd_camera camera) {
    yd_view view = {.settings = {.camera = camera, .far_nodes = 1e5}};
    yd_frame_set_view(&set->frame, &view);
    set->width = camera.width;
    set->height = camera.height;
}

static void add_draw(stage *set, const double origin[3], int cell_nodes) {
    yd_draw draw = {.cell_nodes = (float)cell_nodes, .quads.first = (uint32_t)set->pool.count};
    for (int axis = 0; axis < 3; axis++) {
        draw.origin[axis] = draw.bounds.corners[0][axis] = (float)origin[axis];
        draw.bounds.corners[1][axis] = (float)(origin[axis] + YD_SECTION_WIDTH * cell_nodes);
    }
    YD_PUSH(set->draws, draw);
}

static void add_quad(stage *set, yd_box box, int side) {
    yd_quad quad = {
        .x = {(uint8_t)box.low[YD_X], (uint8_t)box.high[YD_X]},
        .y = {(uint16_t)box.low[YD_Y], (uint16_t)box.high[YD_Y]},
        .z = {(uint8_t)box.low[YD_Z], (uint8_t)box.high[YD_Z]},
        .surface = yd_evenly_lit((uint16_t)set->pool.count, side, 0),
    };
    YD_PUSH(set->pool, (yd_unit){quad});
    set->draws.items[set->draws.count - 1].quads.count++;
}

typedef struct picture {
    yd_hits hits;
    size_t quads_cast;
} picture;

static picture cast(const stage *set, int strip_pixels, bool culling) {
    int row_pixels = yd_in_whole_tiles(set->width);
    size_t room = (size_t)row_pixels * (size_t)(set->height + YD_CAST_HEIGHT);
    picture made = {.hits = {YD_NEW(float, room), YD_NEW(yd_surface, room), row_pixels}};
    uint32_t *counts = YD_NEW(uint32_t, set->draws.count);
    for (int x = 0; x < set->width; x += strip_pixels) {
        yd_span pixels = {{x, 0}, {yd_min(x + strip_pixels, set->width) - 1, set->height - 1}};
        yd_strip strip = {&set->frame, set->pool.items,         &set->draws, culling, made.hits,
                          pixels,      .quads_of_draws = counts};
        yd_strip_draw(&strip);
        for (size_t i = 0; i < set->draws.count; i++) {
            made.quads_cast += counts[i];
        }
        for (int y = strip.rows; y < set->height; y++) {
            assert_true(made.hits.depths[y * row_pixels + x] == 0);
        }
    }
    free(counts);
    return made;
}

static void free_picture(const picture *made) {
    free(made->hits.depths);
    free(made->hits.surfaces);
}

/* The twin */

typedef struct meeting {
    double depth;
    double inside; /* how far the ray is from missing, as a share of the section's distance */
} meeting;

static meeting meet(const stage *set, const yd_draw *draw, const yd_quad *quad,
                    const double ray[3]) {
    const double steps[3] = {draw->cell_nodes / 4.0, 1, draw->cell_nodes / 4.0};
    int side = quad->surface.side & ~YD_CUT;
    int across = yd_side_axis(side);
    yd_box box = yd_quad_box(quad);
    double plane = draw->origin[across] + steps[across] * box.low[across];
    double reach = plane / ray[across];
    if (!(reach > 0) || plane * yd_side_sign(side) > 0) {
        return (meeting){0, -INFINITY};
    }
    double nodes = INFINITY;
    double clipped = set->frame.clip_plane[3];
    for (int axis = 0; axis < 3; axis++) {
        double at = reach * ray[axis] - draw->origin[axis];
        double within = fmin(at - steps[axis] * box.low[axis], steps[axis] * box.high[axis] - at);
        nodes = axis == across ? nodes : fmin(nodes, within);
        clipped += reach * ray[axis] * set->frame.clip_plane[axis];
    }
    nodes = set->frame.clip_plane[3] != 0 ? fmin(nodes, clipped) : nodes;
    double moved = quad->surface.side & YD_CUT ? 1 + set->frame.pixel_nodes[0] : 1;
    double size = glm_vec3_norm((float *)draw->origin) + YD_SECTION_WIDTH * draw->cell_nodes;
    return (meeting){YD_NEAR_NODES / reach / moved, nodes * fabs(ray[across]) / size};
}

/* Returns whether it shows a quad. */
static bool check_pixel(const stage *set, const picture *made, int x, int y) {
    constexpr double DOUBT = 1e-4;
    const yd_frame_block *frame = &set->frame;
    double ray[3];
    for (int axis = 0; axis < 3; axis++) {
        ray[axis] = frame->ray_at_origin[axis] + (x + 0.5) * frame->ray_per_x[axis] +
                    (y + 0.5) * frame->ray_per_y[axis];
    }
    double depth = made->hits.depths[y * made->hits.row_pixels + x];
    size_t shown = made->hits.surfaces[y * made->hits.row_pixels + x].row;
    for (const yd_draw *draw = set->draws.items; draw < set->draws.items + set->draws.count;
         draw++) {
        for (size_t i = draw->quads.first; i < draw->quads.first + draw->quads.count; i++) {
            meeting met = meet(set, draw, &set->pool.items[i].quad, ray);
            if (met.inside > DOUBT) {
                assert_true(depth > met.depth * (1 - 10 * DOUBT));
            }
            if (depth > 0 && i == shown) {
                assert_true(met.inside > -DOUBT);
                assert_close(depth / met.depth, 1, 10 * DOUBT);
            }
        }
    }
    return depth > 0;
}

/* Quads by chance */

static void add_any_quad(stage *set, int cell_nodes) {
    const int ends[3] = {QUARTERS, YD_SECTION_WIDTH * cell_nodes, QUARTERS};
    int side = chance(YD_SIDES);
    yd_box box;
    for (int axis = 0; axis < 3; axis++) {
        int size = axis == yd_side_axis(side) ? 0 : 1 + chance(ends[axis] >> chance(5));
        box.low[axis] = chance(ends[axis] - size + 1);
        box.high[axis] = box.low[axis] + size;
    }
    add_quad(set, box, side | (chance(8) == 0 ? YD_CUT : 0));
}

/* The first section is around the eye, so some of its quads pass beside that. */
static stage any_stage(void) {
    stage set = {};
    aim(&set, (yd_camera){{.yaw = chance(360), .pitch = chance(179) - 89},
                          .fov = 30 + chance(70),
                          .width = 30 + chance(60),
                          .height = 25 + chance(30)});
    for (int number = 0; number < 8; number++) {
        int cell_nodes = 1 << number / 2;
        double origin[3];
        for (int axis = 0; axis < 3; axis++) {
            double middle = 20.0 * number * set.frame.ahead[axis] + chance(9) - 4;
            origin[axis] = cell_nodes * (round(middle) - YD_SECTION_WIDTH / 2.0) + 0.3;
        }
        add_draw(&set, origin, cell_nodes);
        for (int count = 1 + chance(number == 0 ? 40 : 140); count > 0; count--) {
            add_any_quad(&set, cell_nodes);
        }
    }
    return set;
}

TEST(each_pixel_has_the_nearest_quad_that_faces_it_and_is_not_clipped) {
    seed_chance(11);
    int shown = 0;
    for (int round = 0; round < 8; round++) {
        stage set = any_stage();
        if (round % 2 == 1) {
            glm_vec4_copy((vec4){0.6F, 0, 0.8F, -3.1F}, set.frame.clip_plane);
        }
        picture made = cast(&set, YD_CAST_WIDTH * (1 + chance(6)), true);
        for (int pixel = 0; pixel < set.width * set.height; pixel++) {
            shown += check_pixel(&set, &made, pixel % set.width, pixel / set.width);
        }
        free_picture(&made);
        close_stage(&set);
    }
    assert_in_range(shown, 2000, 20000);
}

TEST(culling_spares_quads_and_changes_no_bit) {
    seed_chance(12);
    size_t spared = 0;
    for (int round = 0; round < 100; round++) {
        stage set = any_stage();
        picture plain = cast(&set, 32, false);
        picture culled = cast(&set, 32, true);
        size_t pixels = (size_t)plain.hits.row_pixels * (size_t)set.height;
        assert_memory_equal(culled.hits.depths, plain.hits.depths, pixels * sizeof(float));
        assert_memory_equal(culled.hits.surfaces, plain.hits.surfaces, pixels * sizeof(yd_surface));
        spared += plain.quads_cast - culled.quads_cast;
        free_picture(&plain);
        free_picture(&culled);
        close_stage(&set);
    }
    assert_in_range(spared, 1000, 100000);
}

/* A closed room */

/* Cuts it up by chance, so that its quads meet at T-junctions. */
static void add_wall(stage *set, yd_box box, int side, int cuts) {
    int axis = chance(2) ? yd_run_axis(side) : yd_stack_axis(side);
    int size = box.high[axis] - box.low[axis];
    if (cuts == 0 || size == 1) {
        add_quad(set, box, side);
        return;
    }
    yd_box other = box;
    box.high[axis] = other.low[axis] = box.low[axis] + 1 + chance(size - 1);
    add_wall(set, box, side, cuts - 1);
    add_wall(set, other, side, cuts - 1);
}

/* It is eight sections, each with three walls. The eye is this far from its middle. */
static void add_room(stage *set, const double eye[3], int cell_nodes) {
    int nodes = YD_SECTION_WIDTH * cell_nodes;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        double origin[3];
        for (int axis = 0; axis < 3; axis++) {
            origin[axis] = ((octant >> axis & 1) - 1) * nodes - eye[axis];
        }
        add_draw(set, origin, cell_nodes);
        for (int axis = 0; axis < 3; axis++) {
            int is_high = octant >> axis & 1;
            yd_box wall = {.high = {QUARTERS, nodes, QUARTERS}};
            wall.low[axis] = wall.high[axis] *= is_high;
            add_wall(set, wall, 2 * axis + !is_high, 9);
        }
    }
}

TEST(a_closed_room_has_no_cracks) {
    seed_chance(13);
    for (int round = 0; round < 24; round++) {
        stage set = {};
        int cell_nodes = 1 << chance(8);
        double eye[3] = {};
        yd_pose pose = {.yaw = 45 * chance(8)}; /* so that many rays run along edges */
        for (int axis = 0; round % 2 == 1 && axis < 3; axis++) {
            eye[axis] = chance_between(-31.9, 31.9) * cell_nodes;
            pose = (yd_pose){.yaw = chance(360), .pitch = chance(179) - 89};
        }
        aim(&set, (yd_camera){pose, .fov = round < 20 ? 90 : 2, .width = 511, .height = 255});
        add_room(&set, eye, cell_nodes);
        picture made = cast(&set, 160, true);
        int cracks = 0;
        for (int pixel = 0; pixel < set.width * set.height; pixel++) {
            cracks +=
                made.hits.depths[pixel / set.width * made.hits.row_pixels + pixel % set.width] == 0;
        }
        assert_int_equal(cracks, 0);
        free_picture(&made);
        close_stage(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_has_the_nearest_quad_that_faces_it_and_is_not_clipped),
        cmocka_unit_test(culling_spares_quads_and_changes_no_bit),
        cmocka_unit_test(a_closed_room_has_no_cracks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

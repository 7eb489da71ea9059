/* What is chosen depends on where the eye is, and not on which way it looks. So turning loads
 * nothing, the parts of a large picture agree, and shadows are cast by the very ground that shows.
 */
#include "view/sods.h"

#include "base/numbers.h"
#include "view/pressure.h"

constexpr float ERRORS_PER_CELL = 16; /* points are skipped while that shows this much less */
constexpr float HAIR_METRES = 0.001F;
constexpr float LEAST_DISTANCE = 0.5F;

enum { BLOCK_POWER = 5, SEAM_BITS = 4 };
static_assert(1 << BLOCK_POWER == YD_SOD_CELLS);

typedef struct selection {
    yd_view *view;
    yd_turf *turf;
    yd_lawn *lawn;
    float split_metres;
} selection;

static yd_bounds bounds_of(const yd_sod *sod, float lowest, const double eye[3]) {
    const int *first = sod->place.first;
    int width = yd_sod_width(&sod->place);
    return (yd_bounds){{
        {(float)(first[0] - eye[0]), (float)(lowest - eye[1]), (float)(first[1] - eye[2])},
        {(float)(first[0] + width - eye[0]), (float)(sod->highest - eye[1]),
         (float)(first[1] + width - eye[2])},
    }};
}

yd_bounds yd_sod_draw_bounds(const yd_sod_draw *draw, const yd_turf *turf, const double eye[3]) {
    return bounds_of(draw->sod, draw->walls ? turf->foot : draw->sod->lowest, eye);
}

/* Levels */

static float distance_to(const selection *walk, const yd_sod *sod) {
    yd_bounds bounds = bounds_of(sod, sod->lowest, walk->view->settings.camera.pose.eye);
    return fmaxf(yd_view_distance(walk->view, &bounds), LEAST_DISTANCE);
}

static bool is_too_coarse(const selection *walk, const yd_sod *sod) {
    int level = sod->place.level;
    return level > 0 && distance_to(walk, sod) <
                            fminf(walk->split_metres * (float)(1 << level), walk->view->far_nodes);
}

static size_t count_needed(const selection *walk, const yd_lawn *lawn, int number) {
    size_t count = 1;
    if (is_too_coarse(walk, &lawn->sods[number])) {
        for (int child = 1; child <= 4; child++) {
            count += count_needed(walk, lawn, 4 * number + child);
        }
    }
    return count;
}

/* Detail gives way until all fits. In the end each lawn is one sod, which always does. */
static void fit_the_budget(selection *walk) {
    const yd_turf *turf = walk->turf;
    float half_pixel = (float)yd_camera_split_nodes(&walk->view->settings.camera, 0.5);
    while (true) {
        size_t count = 0;
        for (size_t i = 0; i < turf->lawns.count; i++) {
            count += count_needed(walk, &turf->lawns.items[i], 0);
        }
        if (count <= turf->most_slots || count == turf->lawns.count) {
            return;
        }
        walk->split_metres = fminf(walk->split_metres, half_pixel) / YD_PRESSURE_STEP;
    }
}

/* Coarse first, and then near to far. */
static void want(selection *walk, int number) {
    yd_sod *sod = &walk->lawn->sods[number];
    yd_turf_want(walk->turf, sod, (float)sod->place.level + 1 / (1 + distance_to(walk, sod)));
    yd_view_count_waiting(walk->view, !sod->is_loaded);
    if (is_too_coarse(walk, sod)) {
        for (int child = 1; child <= 4; child++) {
            want(walk, 4 * number + child);
        }
    }
}

static int first_block(const yd_sod *sod, int axis) {
    return sod->place.first[axis] % YD_LAWN_METRES / YD_SOD_CELLS;
}

static void draw_whole(selection *walk, const yd_sod *sod) {
    int level = sod->place.level;
    float distance = distance_to(walk, sod);
    float tolerance = distance / (ERRORS_PER_CELL * walk->split_metres);
    int power = BLOCK_POWER - level;
    while (power > 0 && sod->shape.errors[power] > tolerance) {
        power--;
    }
    for (int row = 0; row < 1 << level; row++) {
        memset(&walk->lawn->spacings[first_block(sod, 1) + row][first_block(sod, 0)], level + power,
               1U << level);
    }
    YD_PUSH(walk->view->sods, (yd_sod_draw){.sod = sod,
                                            .lawn = walk->lawn,
                                            .slot = sod->slot,
                                            .stride_power = power,
                                            .distance = distance});
}

static void choose(selection *walk, int number) {
    const yd_sod *sods = walk->lawn->sods;
    bool split = is_too_coarse(walk, &sods[number]);
    for (int child = 1; split && child <= 4; child++) {
        split = sods[4 * number + child].is_loaded;
    }
    for (int child = 1; split && child <= 4; child++) {
        choose(walk, 4 * number + child);
    }
    if (!split) {
        draw_whole(walk, &sods[number]);
    }
}

/* Seams */

/* Along each block of an edge, both sides keep only the points of whichever has the fewer. */
static void stitch(yd_sod_draw *draw, int edge) {
    const yd_sod *sod = draw->sod;
    int blocks = 1 << sod->place.level;
    int axis = edge / 2;
    int across = first_block(sod, axis) + (edge % 2 ? blocks : -1);
    bool is_within = across >= 0 && across < YD_LAWN_BLOCKS;
    const yd_lawn *other = is_within ? draw->lawn : draw->lawn->beside[edge];
    draw->walls |= other ? 0 : 1U << edge;
    for (int i = 0; i < blocks; i++) {
        int at[2];
        at[axis] = (across + YD_LAWN_BLOCKS) % YD_LAWN_BLOCKS;
        at[1 - axis] = first_block(sod, 1 - axis) + i;
        int theirs = other ? other->spacings[at[1]][at[0]] : 0;
        draw->seams[edge] |= (uint32_t)yd_max(sod->place.level + draw->stride_power, theirs)
                             << SEAM_BITS * i;
    }
}

static int compare_draws(const void *a, const void *b) {
    const yd_sod_draw *first = a;
    const yd_sod_draw *second = b;
    return first->distance != second->distance ? YD_COMPARE(first->distance, second->distance)
                                               : YD_COMPARE(first->sod, second->sod);
}

/* Water */

float yd_water_above(const yd_view *view, float height) {
    float above = (float)(height - view->settings.camera.pose.eye[YD_Y]);
    return fabsf(above) < HAIR_METRES ? -HAIR_METRES : above;
}

static void find_water(yd_view *view, const yd_turf *turf) {
    const yd_camera *camera = &view->settings.camera;
    const double *eye = camera->pose.eye;
    const yd_region *region =
        yd_estate_region_at(turf->desc.estate, (int)floor(eye[YD_X]), (int)floor(eye[YD_Z]));
    view->water_height = region ? region->water_height : turf->sea_level;
    float depth = yd_water_above(view, view->water_height);
    bool is_under = depth > 0 && camera->parallel_nodes == 0;
    view->shelter = is_under ? YD_IN_LIQUID : YD_OUTSIDE_WORLD;
    view->light = (uint8_t)yd_within(YD_SUNLIGHT + 1 - depth / 2, 0, YD_SUNLIGHT);
}

void yd_view_choose_sods(yd_view *view, yd_turf *turf, vec4 frustum[6]) {
    selection walk = {view, turf, .split_metres = view->split_nodes};
    fit_the_budget(&walk);
    view->sods.count = 0;
    for (size_t i = 0; i < turf->lawns.count; i++) {
        walk.lawn = &turf->lawns.items[i];
        want(&walk, 0);
        if (walk.lawn->sods[0].is_loaded) {
            choose(&walk, 0);
        }
    }
    for (size_t i = 0; i < view->sods.count; i++) {
        yd_sod_draw *draw = &view->sods.items[i];
        for (int edge = 0; edge < YD_SOD_EDGES; edge++) {
            stitch(draw, edge);
        }
        yd_bounds bounds = yd_sod_draw_bounds(draw, turf, view->settings.camera.pose.eye);
        draw->in_view = yd_view_distance(view, &bounds) < view->far_nodes &&
                        glm_aabb_frustum(bounds.corners, frustum);
        view->quad_count += draw->in_view ? yd_sod_draw_quads(draw) : 0;
    }
    if (view->sods.count > 0) {
        qsort(view->sods.items, view->sods.count, sizeof(yd_sod_draw), compare_draws);
    }
    yd_view_count_waiting(view, turf->wardrobe.waiting);
    find_water(view, turf);
}

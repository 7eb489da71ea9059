#include "view/shadows.h"

#include "base/numbers.h"
#include "view/draws.h"
#include "view/sods.h"

#include <xxhash.h>

constexpr float FIRST_RADIUS = 36;
constexpr float RADIUS_STEP = 4;
constexpr float CELLS_PER_TEXEL = 0.6F; /* finer casters would not show */

/* Each of these makes a cascade due. */
constexpr float DUE_SHARE_OF_RADIUS = 0.15F;
constexpr float DUE_SUN_RADIANS = 0.002F; /* for the first, and twice as much for each after it */

/* A frame draws this many casters, and as many more as the cascade is overdue. On llvmpipe they
 * take about 3 ms. Only one that is missing, or left far behind by a jump, may hold a frame up: in
 * a fast flight the rest would do so each time that they had waited for a larger one. */
enum { CASTERS_PER_FRAME = 12000, MOST_HASTE = 2, MOST_URGENCY = 64 };

/* Cascades */

static void find_axes(const vec3 to_sun, mat3 axes) {
    memcpy(axes[2], to_sun, sizeof(vec3));
    glm_vec3_crossn(fabsf(to_sun[YD_Y]) < 0.999F ? GLM_YUP : GLM_ZUP, axes[2], axes[0]);
    glm_vec3_cross(axes[2], axes[0], axes[1]); /* so the camera looks toward the sun */
}

void yd_cascade_matrix(const yd_cascade *cascade, const double origin[3], mat4 matrix) {
    mat3 axes;
    find_axes(cascade->to_sun, axes);
    glm_mat4_identity(matrix);
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            matrix[axis][row] = axes[row][axis] / cascade->radius;
            matrix[3][row] += matrix[axis][row] * (float)(origin[axis] - cascade->centre[axis]);
        }
    }
}

static float radius_of(const yd_view *view, int number) {
    const yd_camera *camera = &view->settings.camera;
    float range = camera->parallel_nodes > 0 ? yd_camera_parallel_reach(camera) : view->far_nodes;
    float radius = FIRST_RADIUS * powf(RADIUS_STEP, (float)number);
    if (number > 0 && radius / RADIUS_STEP >= range) {
        return 0;
    }
    /* Rounded up, since a server's limit on the range may drift. */
    float enough = FIRST_RADIUS * exp2f(ceilf(log2f(range / FIRST_RADIUS)));
    return number == YD_CASCADES - 1 ? enough : fminf(radius, fmaxf(enough, FIRST_RADIUS));
}

/* Its centre is moved onto a texel, or the edges of shadows would crawl with each redrawing. */
static yd_cascade cascade_for(const yd_view *view, int number, int texels) {
    const double *eye = view->settings.camera.pose.eye;
    yd_cascade cascade = {.centre = {eye[0], eye[1], eye[2]}, .radius = radius_of(view, number)};
    memcpy(cascade.to_sun, view->settings.to_sun, sizeof(vec3));
    mat3 axes;
    find_axes(cascade.to_sun, axes);
    for (int row = 0; cascade.radius > 0 && row < 2; row++) {
        double along = eye[0] * axes[row][0] + eye[1] * axes[row][1] + eye[2] * axes[row][2];
        double excess = remainder(along, 2.0 * cascade.radius / texels);
        for (int axis = 0; axis < 3; axis++) {
            cascade.centre[axis] -= excess * axes[row][axis];
        }
    }
    return cascade;
}

/* Casters */

typedef struct search {
    const yd_view *view;
    yd_cascade *cascade;
    mat4 matrix;
    float cell_nodes; /* that is fine enough */
    bool for_view_alone;
    yd_keys *found;
} search;

/* In the ball, or between it and the sun. */
static bool may_shade(search *hunt, yd_bounds bounds) {
    float distance = yd_bounds_distance(&bounds);
    glm_aabb_transform(bounds.corners, hunt->matrix, bounds.corners);
    bounds.corners[0][2] = fminf(bounds.corners[0][2], 0);
    return yd_bounds_distance(&bounds) < 1 && distance < hunt->view->far_nodes;
}

static void find_casters(search *hunt, const yd_tile *tile) {
    if (!yd_tile_is_ready(tile) || (hunt->for_view_alone && !tile->shades_view) ||
        !may_shade(hunt, yd_bounds_of_section(tile->key, hunt->cascade->centre))) {
        return;
    }
    if (tile->split && (float)yd_key_cell_nodes(tile->key) > hunt->cell_nodes) {
        for (uint32_t left = tile->ready_children; left;) {
            find_casters(hunt, &tile->children[yd_take_bit(&left)]);
        }
    } else if (tile->best->range.count > 0) {
        uint64_t version = (uint64_t)tile->best->revision << 8 | tile->best->kind;
        hunt->cascade->contents += yd_scatter(yd_scatter(yd_key_pack(tile->key)) + version);
        YD_PUSH(*hunt->found, tile->key);
    }
}

/* Ground that is nowhere as steep as the sun's rays has no face that looks away from it. */
static void find_sods(search *hunt, const yd_turf *turf, yd_sod_draws *found) {
    const float *to_sun = hunt->cascade->to_sun;
    found->count = 0;
    for (size_t i = 0; i < hunt->view->sods.count; i++) {
        yd_sod_draw draw = hunt->view->sods.items[i];
        draw.walls_alone =
            draw.sod->shape.steepest * hypotf(to_sun[YD_X], to_sun[YD_Z]) < to_sun[YD_Y];
        if ((draw.walls || !draw.walls_alone) &&
            may_shade(hunt, yd_sod_draw_bounds(&draw, turf, hunt->cascade->centre))) {
            hunt->cascade->contents +=
                yd_scatter((uintptr_t)draw.sod + (unsigned)draw.stride_power);
            YD_PUSH(*found, draw);
        }
    }
}

/* Each casts as if it were idle, so that a map need not be drawn again while it dials. */
static void find_gates(search *hunt, int texels, yd_gate_draws *found) {
    const yd_gates *gates = hunt->view->settings.gates;
    const double *centre = hunt->cascade->centre;
    double texel_nodes = 2.0 * hunt->cascade->radius / texels;
    found->count = 0;
    for (size_t i = 0; gates && texel_nodes < YD_GATE_FRAME_NODES && i < gates->count; i++) {
        yd_gate idle = {.site = gates->items[i].site};
        yd_bounds bounds = yd_bounds_of_gate(&idle, centre);
        if (yd_view_reaches_gate(hunt->view, &bounds) && may_shade(hunt, bounds)) {
            hunt->cascade->contents += XXH3_64bits(&idle.site, sizeof idle.site);
            YD_PUSH(*found, yd_gate_draw_of(&idle, centre, texel_nodes / 2));
        }
    }
}

static void list_casters(yd_shadows *shadows, const yd_view *view, const yd_scene *scene,
                         bool for_view_alone) {
    search hunt = {
        .view = view,
        .cascade = &shadows->next,
        .cell_nodes = 2 * shadows->next.radius / (float)shadows->texels / CELLS_PER_TEXEL,
        .for_view_alone = for_view_alone,
        .found = &shadows->casters,
    };
    yd_cascade_matrix(hunt.cascade, hunt.cascade->centre, hunt.matrix);
    shadows->casters.count = shadows->next.contents = 0;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        find_casters(&hunt, &scene->roots[octant]);
    }
    find_sods(&hunt, scene->desc.turf, &shadows->sods);
    find_gates(&hunt, shadows->texels, &shadows->gates);
}

static size_t add_caster(yd_shadow_step *step, const yd_tile *tile) {
    const yd_cascade *cascade = &step->cascade;
    yd_placed_mesh placed;
    yd_place_mesh(&placed, tile, cascade->centre);
    size_t count = yd_draws_add_facets(&step->facets, &placed, YD_SLANTED_FACETS);
    for (int side = 0; side < YD_SIDES; side++) {
        if ((float)yd_side_sign(side) * cascade->to_sun[yd_side_axis(side)] < 0) {
            int group = yd_group_of(side, YD_SURFACE);
            count += yd_draws_add_quads(&step->quads, &placed, group, group);
            count += yd_draws_add_facets(&step->facets, &placed, side);
        }
    }
    return count;
}

static void add_sods(yd_shadows *shadows, yd_shadow_step *step, size_t budget) {
    step->sods.count = 0;
    for (size_t drawn = 0; drawn < budget && shadows->sods.count > 0;) {
        const yd_sod_draw *draw = &shadows->sods.items[--shadows->sods.count];
        if (draw->sod->is_loaded && draw->sod->slot == draw->slot) {
            YD_PUSH(step->sods, *draw);
            drawn += yd_sod_draw_quads(draw);
        }
    }
}

/* Scheduling */

/* Goes on with the next cascade for about `budget` casters, and swaps it in if that finishes it. */
static void draw_some(yd_shadows *shadows, const yd_scene *scene, bool first, size_t budget) {
    yd_shadow_step *step = &shadows->steps[shadows->step_count++];
    step->number = shadows->next_number;
    step->cascade = shadows->next;
    step->first = first;
    step->quads.count = step->facets.count = 0;
    for (size_t drawn = 0; drawn < budget && shadows->casters.count > 0;) {
        const yd_tile *tile =
            yd_scene_find(scene, shadows->casters.items[--shadows->casters.count]);
        drawn += tile && tile->best && tile->best->ready ? add_caster(step, tile) : 0;
    }
    add_sods(shadows, step, budget);
    step->gates.count = 0;
    for (size_t i = 0; first && i < shadows->gates.count; i++) {
        YD_PUSH(step->gates, shadows->gates.items[i]);
    }
    step->last = shadows->casters.count + shadows->sods.count == 0;
    if (step->last) {
        shadows->cascades[shadows->next_number] = shadows->next;
        shadows->next.radius = 0;
    }
}

/* From 1 up, it is due. */
static float lag_of(const yd_cascade *shown, const yd_cascade *wanted) {
    if (shown->radius != wanted->radius) {
        return MOST_URGENCY;
    }
    double moved = 0;
    double turned = 0;
    for (int axis = 0; axis < 3; axis++) {
        moved += pow(shown->centre[axis] - wanted->centre[axis], 2);
        turned += pow(shown->to_sun[axis] - wanted->to_sun[axis], 2);
    }
    float coarseness = sqrtf(shown->radius / FIRST_RADIUS);
    return (float)fmax(sqrt(moved) / (DUE_SHARE_OF_RADIUS * shown->radius),
                       sqrt(turned) / (DUE_SUN_RADIANS * coarseness));
}

/* Takes up the cascade that lags most. If none is due, they take turns to be checked for a change
 * in their terrain, and each twice as often as the next. Returns whether there is any to draw. */
static bool choose_next(yd_shadows *shadows, const yd_view *view, const yd_scene *scene) {
    shadows->urgency = 1;
    shadows->next_number = __builtin_ctz(++shadows->turns | 1U << (YD_CASCADES - 1));
    for (int number = 0; number < YD_CASCADES; number++) {
        yd_cascade wanted = cascade_for(view, number, shadows->texels);
        if (wanted.radius == 0) {
            shadows->cascades[number] = wanted;
            continue;
        }
        float lag = lag_of(&shadows->cascades[number], &wanted);
        if (fminf(lag, MOST_URGENCY) > shadows->urgency) {
            shadows->urgency = fminf(lag, MOST_URGENCY);
            shadows->next_number = number;
        }
    }
    const yd_cascade *shown = &shadows->cascades[shadows->next_number];
    shadows->next = cascade_for(view, shadows->next_number, shadows->texels);
    if (shadows->next.radius == 0) {
        return false;
    }
    list_casters(shadows, view, scene, false);
    if (shadows->urgency == 1 && shadows->next.contents == shown->contents) {
        shadows->next.radius = 0;
    }
    return shadows->next.radius > 0;
}

static void draw_all(yd_shadows *shadows, const yd_view *view, const yd_scene *scene, bool afresh) {
    memset(shadows->cascades, 0, sizeof shadows->cascades);
    for (int number = 0; number < YD_CASCADES; number++) {
        shadows->next_number = number;
        shadows->next = cascade_for(view, number, shadows->texels);
        if (shadows->next.radius > 0) {
            list_casters(shadows, view, scene, afresh);
            draw_some(shadows, scene, true, SIZE_MAX);
        }
    }
}

void yd_shadows_update(yd_shadows *shadows, const yd_view *view, const yd_scene *scene, int texels,
                       bool afresh) {
    shadows->step_count = 0;
    if (afresh || texels != shadows->texels) {
        shadows->texels = texels;
        draw_all(shadows, view, scene, afresh);
        return;
    }
    bool first = shadows->next.radius == 0;
    if (!first || choose_next(shadows, view, scene)) {
        float urgency = shadows->urgency;
        float haste = urgency < MOST_URGENCY ? fminf(urgency, MOST_HASTE) : urgency;
        draw_some(shadows, scene, first, (size_t)(haste * CASTERS_PER_FRAME));
    }
}

void yd_shadows_destroy(yd_shadows *shadows) {
    for (int i = 0; i < YD_CASCADES; i++) {
        free(shadows->steps[i].quads.items);
        free(shadows->steps[i].facets.items);
        free(shadows->steps[i].sods.items);
        free(shadows->steps[i].gates.items);
    }
    free(shadows->casters.items);
    free(shadows->sods.items);
    free(shadows->gates.items);
    *shadows = (yd_shadows){};
}

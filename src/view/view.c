/* The tree is walked from its roots, nearest child first. A tile is split when its cells would
 * appear too large and all of its children are ready, so whatever is chosen covers the whole world
 * exactly once, and a swap between levels happens within one frame. */
#include "view/view.h"

#include "view/draws.h"
#include "view/frontier.h"
#include "view/pressure.h"
#include "view/sods.h"
#include "view/stance.h"

static const float interior_nodes_in[] = {
    [YD_OUTSIDE_WORLD] = 0, [YD_IN_THE_OPEN] = 48, [YD_UNDER_COVER] = 256, [YD_IN_LIQUID] = 96};

constexpr float LEAST_DISTANCE = 0.5F;  /* or the tile around the eye could never give way */
constexpr float LOOK_AHEAD = 0.1F;      /* straight ahead, children load from this much farther */
constexpr float CLOSE_UP_SHARE = 0.25F; /* of split_nodes */
constexpr float LONGEST_SHADOW_NODES = 1024;
constexpr float TALLEST_SHADOW_NODES = 192;

enum { SPARE_PLANE = GLM_NEAR }; /* with reversed depth, that one is behind the eye */

typedef struct selection {
    yd_view *view;
    yd_scene *scene;
    uint64_t number;
    vec4 frustum[6];
    vec3 source; /* of the camera's rays */
    vec3 shadow; /* from a point to the far end of its shadow */
    bool look_ahead;
    bool out_of_sight; /* the tile whose children are being visited is, and its shadow too */
} selection;

struct yd_visited_tile {
    yd_tile *tile;
    const yd_tile_mesh *best;
    unsigned wanted;
    bool split, shades_view;
};

/* A tile, and how it lies to the camera. */
typedef struct sighting {
    yd_tile *tile;
    yd_bounds bounds;
    float distance;
    bool in_view, shades_view;
    unsigned kind;
} sighting;

typedef enum need { NEEDED_IN_VIEW, NEEDED_AROUND, NEEDED_SOON } need;

static unsigned kind_for(const selection *walk, yd_key key, float distance) {
    const yd_view *view = walk->view;
    unsigned kind = distance < view->interior_nodes ? YD_MESH_INTERIOR : 0;
    if (key.level > 0 || distance >= view->split_nodes) {
        return kind;
    }
    kind |= view->settings.smooth_light ? YD_MESH_SMOOTH : 0;
    if (yd_skins_nodes(walk->scene->desc.skins)) {
        kind |= YD_MESH_SHAPED;
        kind |= distance < CLOSE_UP_SHARE * view->split_nodes ? YD_MESH_CLOSE_UP : 0;
    }
    return kind;
}

/* True unless the box stays more than `margin` outside one of the frustum's sides all the way along
 * `sweep`. */
static bool sweeps_frustum(selection *walk, const yd_bounds *bounds, vec3 sweep, float margin) {
    for (int i = 0; i < 6; i++) {
        float *plane = walk->frustum[i];
        float inside = plane[3] + margin + fmaxf(glm_vec3_dot(plane, sweep), 0);
        for (int axis = 0; axis < 3; axis++) {
            inside += plane[axis] * bounds->corners[plane[axis] > 0][axis];
        }
        if (inside < 0) {
            return false;
        }
    }
    return true;
}

/* True if this view is a guest, and an earlier one has chosen the tile's kind of mesh. */
static bool follows_guest(const selection *walk, const yd_tile *tile) {
    return walk->view->settings.role != YD_MAIN_VIEW && tile->guest_frame == walk->scene->frame;
}

static sighting sight(selection *walk, yd_tile *tile) {
    const yd_view_settings *settings = &walk->view->settings;
    sighting seen = {.tile = tile};
    seen.bounds = yd_bounds_of_section(tile->key, settings->camera.pose.eye);
    seen.distance = fmaxf(yd_view_distance(walk->view, &seen.bounds), LEAST_DISTANCE);
    float overhang = seen.distance < walk->view->split_nodes ? YD_VERTEX_MARGIN : 0; /* of shapes */
    seen.shades_view = !walk->out_of_sight && seen.distance < walk->view->far_nodes &&
                       sweeps_frustum(walk, &seen.bounds, walk->shadow, overhang);
    seen.in_view = seen.shades_view && sweeps_frustum(walk, &seen.bounds, GLM_VEC3_ZERO, 0);
    seen.in_view &= settings->role != YD_ARRIVAL_VIEW;
    seen.kind =
        follows_guest(walk, tile) ? tile->guest_kind : kind_for(walk, tile->key, seen.distance);
    return seen;
}

static need need_of(const sighting *seen) { return seen->in_view ? NEEDED_IN_VIEW : NEEDED_AROUND; }

/* The larger a tile's cells appear, the sooner it comes: so coarse first, then near to far. */
static void order(selection *walk, const sighting *seen, need how) {
    static const float weights[] = {[NEEDED_IN_VIEW] = 16, [NEEDED_AROUND] = 3, [NEEDED_SOON] = 1};
    float width = (float)yd_key_width_nodes(seen->tile->key);
    bool is_for_later = walk->view->settings.role != YD_MAIN_VIEW && how != NEEDED_IN_VIEW;
    yd_scene_order(walk->scene, seen->tile, seen->kind,
                   weights[is_for_later ? NEEDED_SOON : how] * width / (seen->distance + width));
    walk->view->waiting_in_view += how == NEEDED_IN_VIEW;
    walk->view->waiting_around += how != NEEDED_SOON;
}

/* The kind that is wanted, unless that is missing or another is more up to date. */
static const yd_tile_mesh *best_mesh(const sighting *seen) {
    const yd_tile_mesh *wanted = yd_tile_mesh_of(seen->tile, seen->kind);
    if (yd_tile_is_current(seen->tile, wanted)) {
        return wanted;
    }
    const yd_tile_mesh *best = wanted ? wanted : seen->tile->best;
    for (size_t i = 0; i < YD_COUNT(seen->tile->meshes); i++) {
        const yd_tile_mesh *other = &seen->tile->meshes[i];
        if (other->ready && (!best || !best->ready || other->revision > best->revision)) {
            best = other;
        }
    }
    return best;
}

static void prefetch_children(const yd_tile *tile) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        const yd_tile *child = tile->children[octant];
        if (child) {
            __builtin_prefetch(&child->key);
            __builtin_prefetch(&child->selection);
            __builtin_prefetch(&child->meshes[0].range);
        }
    }
}

/* Orders the children that are missing, and returns whether there were none. */
static bool gather_children(selection *walk, const sighting *parent, need how) {
    yd_scene_open(walk->scene, parent->tile);
    prefetch_children(parent->tile);
    bool all_ready = true;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_tile *child = parent->tile->children[octant];
        if (child && !yd_tile_is_ready(child)) {
            sighting seen = sight(walk, child);
            order(walk, &seen, how);
            all_ready = false;
        } else if (child && child->split) { /* and so most likely will be again */
            __builtin_prefetch(child->children);
            __builtin_prefetch(&child->used_frame);
        }
    }
    return all_ready;
}

/* Looking ahead in every direction would take a sixth of a scene's memory. */
static bool is_coming_within(yd_view *view, const sighting *seen, float reach) {
    if (seen->distance >= (1 + LOOK_AHEAD) * reach) {
        return false;
    }
    yd_bounds later = seen->bounds;
    glm_vec3_muladds(view->heading, -LOOK_AHEAD * reach, later.corners[0]);
    glm_vec3_muladds(view->heading, -LOOK_AHEAD * reach, later.corners[1]);
    return yd_view_distance(view, &later) < reach;
}

static bool should_split(selection *walk, const sighting *seen, const yd_tile_mesh *mesh) {
    const yd_view_settings *settings = &walk->view->settings;
    yd_tile *tile = seen->tile;
    bool buried = !(seen->kind & YD_MESH_INTERIOR) && yd_tile_is_buried(tile, mesh);
    bool matters =
        seen->shades_view || settings->moving || yd_frontier_looks_into(walk->view, tile);
    if (!tile->summary.children || buried || !matters) {
        return false;
    }
    float reach = yd_view_split_distance(walk->view, tile->key);
    if (seen->distance >= reach) {
        if (walk->look_ahead && is_coming_within(walk->view, seen, reach)) {
            gather_children(walk, seen, NEEDED_SOON);
        }
        return false;
    }
    /* An edit can add a child. That is no reason to go back to the parent while it loads. */
    bool was_split = tile->split_frame + 1 >= walk->scene->frame;
    return gather_children(walk, seen, need_of(seen)) || was_split;
}

static int nearest_octant(const selection *walk, const yd_bounds *bounds) {
    int octant = 0;
    for (int axis = 0; axis < 3; axis++) {
        float middle = (bounds->corners[0][axis] + bounds->corners[1][axis]) / 2;
        octant |= (middle < walk->source[axis]) << axis;
    }
    return octant;
}

static void claim(selection *walk, yd_tile *tile, unsigned kind, const yd_tile_mesh *mesh) {
    if (follows_guest(walk, tile)) {
        return;
    }
    walk->view->needed_bytes += sizeof *tile + (mesh ? mesh->bytes : 0);
    if (walk->view->settings.role != YD_MAIN_VIEW) {
        tile->guest_frame = walk->scene->frame;
        tile->guest_kind = kind;
    }
}

static void visit(selection *walk, yd_tile *tile) {
    sighting seen = sight(walk, tile);
    const yd_tile_mesh *wanted = yd_tile_mesh_of(tile, seen.kind);
    tile->best = best_mesh(&seen);
    bool split = should_split(walk, &seen, tile->best);
    if (!yd_tile_is_current(tile, wanted)) {
        order(walk, &seen, need_of(&seen));
    }
    claim(walk, tile, seen.kind, wanted);
    tile->selection = walk->number;
    tile->wanted = seen.kind;
    tile->split = split;
    tile->shades_view = seen.shades_view;
    YD_PUSH(walk->view->visited,
            (struct yd_visited_tile){tile, tile->best, seen.kind, split, seen.shades_view});
    if (!split) {
        YD_PUSH(walk->view->choices, (yd_choice){tile, seen.in_view});
        return;
    }
    tile->split_frame = walk->scene->frame;
    int nearest = nearest_octant(walk, &seen.bounds);
    bool was_out_of_sight = walk->out_of_sight;
    walk->out_of_sight = !seen.shades_view;
    for (int i = 0; i < YD_OCTANTS; i++) {
        yd_tile *child = tile->children[i ^ nearest];
        if (child && yd_tile_is_ready(child)) {
            visit(walk, child);
        }
    }
    walk->out_of_sight = was_out_of_sight;
}

static void visit_roots(selection *walk) {
    const double *eye = walk->view->settings.camera.pose.eye;
    int nearest = 0;
    for (int axis = 0; axis < 3; axis++) {
        nearest |= (eye[axis] + walk->source[axis] > -0.5) << axis;
    }
    for (int i = 0; i < YD_OCTANTS; i++) {
        yd_tile *root = walk->scene->roots[i ^ nearest];
        if (yd_tile_is_ready(root)) {
            visit(walk, root);
        } else {
            sighting seen = sight(walk, root);
            order(walk, &seen, NEEDED_IN_VIEW);
        }
    }
}

static void find_shadow(const yd_view_settings *settings, vec3 shadow) {
    float length =
        fminf(TALLEST_SHADOW_NODES / fmaxf(settings->to_sun[YD_Y], 1e-3F), LONGEST_SHADOW_NODES);
    for (int axis = 0; axis < 3; axis++) {
        shadow[axis] = -length * settings->to_sun[axis];
    }
}

void yd_view_frustum(const yd_view *view, vec4 frustum[6]) {
    mat4 matrix;
    yd_camera_matrix(&view->settings.camera, matrix);
    glm_frustum_planes(matrix, frustum);
    if (view->settings.role == YD_PORTAL_VIEW) {
        memcpy(frustum[SPARE_PLANE], view->settings.portal.plane, sizeof(vec4));
    }
    for (int i = 0; view->settings.all_round && i < 6; i++) {
        glm_vec4_copy(GLM_VEC4_BLACK, frustum[i]); /* (0, 0, 0, 1), which all is inside */
    }
}

void yd_view_update(yd_view *view, yd_scene *scene) {
    yd_camera *camera = &view->settings.camera;
    yd_view_place_eye(view);
    selection walk = {
        .view = view,
        .scene = scene,
        .number = yd_scene_begin_selection(scene),
        .look_ahead = view->settings.moving && scene->bytes < scene->desc.budget_bytes / 2,
    };
    yd_view_frustum(view, walk.frustum);
    yd_camera_source(camera, walk.source);
    find_shadow(&view->settings, walk.shadow);

    view->choices.count = view->visited.count = view->needed_bytes = 0;
    view->waiting_in_view = view->waiting_around = yd_view_find_shelter(view, scene) ? 0 : 1;
    view->far_nodes = camera->parallel_nodes > 0 ? INFINITY : (float)view->settings.far_nodes;
    view->split_nodes = yd_view_split_nodes(view);
    view->interior_nodes = isinf(view->split_nodes) ? INFINITY : interior_nodes_in[view->shelter];
    view->interior_nodes += glm_vec3_norm(view->settings.portal.threshold);
    visit_roots(&walk);
    yd_view_count_waiting(view, !yd_view_load_gate_lights(view, scene));
    if (yd_view_adjust_pressure(view, scene->desc.budget_bytes - view->ceded_bytes)) {
        yd_view_count_waiting(view, 1); /* the next update, which will choose differently */
    }
    if (view->settings.role == YD_ARRIVAL_VIEW) {
        return;
    }
    yd_view_list_draws(view, scene, walk.frustum);
    if (scene->desc.turf) {
        yd_view_choose_sods(view, scene->desc.turf, walk.frustum);
    }
    yd_frontier_measure(view, scene);
}

void yd_view_resume(const yd_view *view) {
    for (size_t i = 0; i < view->visited.count; i++) {
        const struct yd_visited_tile *visited = &view->visited.items[i];
        visited->tile->best = visited->best;
        visited->tile->wanted = visited->wanted;
        visited->tile->split = visited->split;
        visited->tile->shades_view = visited->shades_view;
    }
}

void yd_view_destroy(yd_view *view) {
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        free(view->draws[stream].items);
    }
    free(view->choices.items);
    free(view->visited.items);
    free(view->panes.items);
    free(view->sods.items);
    free(view->ranking.items);
    free(view->gate_lights.items);
    *view = (yd_view){};
}

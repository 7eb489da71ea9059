/* The tree is walked from its roots, nearest child first. A tile is split when its cells would
 * appear too large and all of its children are ready, so whatever is chosen covers the whole world
 * exactly once, and a swap between levels happens within one frame. */
#include "view/view.h"

#include "base/numbers.h"
#include "view/draws.h"
#include "view/frontier.h"
#include "view/pressure.h"
#include "view/sights.h"
#include "view/sods.h"
#include "view/stance.h"

static const float interior_nodes_in[] = {
    [YD_OUTSIDE_WORLD] = 0, [YD_IN_THE_OPEN] = 48, [YD_UNDER_COVER] = 256, [YD_IN_LIQUID] = 96};

constexpr float LOOK_AHEAD = 0.1F;      /* straight ahead, children load from this much farther */
constexpr float CLOSE_UP_SHARE = 0.25F; /* of split_nodes */

/* A predicted tile this coarse can miss a crag that its children have, so they should be there in
 * time even when the loader is behind. They are few, since each level needs half as many a second
 * as the one below, and so they go before the finer ones that are late. */
enum { FINEST_SKYLINE_LEVEL = 4 };

enum { SPARE_PLANE = GLM_NEAR }; /* with reversed depth, that one is behind the eye */

typedef struct selection {
    yd_view *view;
    yd_scene *scene;
    yd_sighter sighter;
    bool look_ahead;
} selection;

struct yd_visited_tile {
    yd_tile *tile;
    const yd_tile_mesh *best;
    uint8_t wanted;
    bool split, shades_view;
};

/* A tile, and how it lies to the camera. */
typedef struct sighting {
    yd_tile *tile;
    float distance;
    bool in_view, shades_view;
    uint8_t kind;
} sighting;

typedef enum need { NEEDED_IN_VIEW, NEEDED_AROUND, NEEDED_SOON, NEEDED_ON_SKYLINE } need;

static uint8_t kind_for(const selection *walk, yd_key key, float distance) {
    const yd_view *view = walk->view;
    uint8_t kind = distance < view->interior_nodes ? YD_MESH_INTERIOR : 0;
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

/* True if this view is a guest, and an earlier one has chosen the tile's kind of mesh. */
static bool follows_guest(const selection *walk, const yd_tile *tile) {
    return walk->view->settings.role != YD_MAIN_VIEW && tile->guest_frame == walk->scene->frame;
}

static inline sighting sighting_of(const selection *walk, yd_tile *siblings,
                                   const yd_sights *sights, int octant) {
    yd_tile *tile = &siblings[octant];
    float distance = sights->distances[octant];
    return (sighting){
        .tile = tile,
        .distance = distance,
        .in_view = sights->in_view >> octant & 1,
        .shades_view = sights->shades_view >> octant & 1,
        .kind = follows_guest(walk, tile) ? tile->guest_kind : kind_for(walk, tile->key, distance),
    };
}

static yd_sights sight_children(const selection *walk, const sighting *parent) {
    return yd_sight_siblings(&walk->sighter, yd_key_child(parent->tile->key, 0),
                             parent->shades_view);
}

static need need_of(const sighting *seen) { return seen->in_view ? NEEDED_IN_VIEW : NEEDED_AROUND; }

/* The larger a tile's cells appear, the sooner it comes: so coarse first, then near to far. */
static void order(selection *walk, const sighting *seen, need how) {
    static const float weights[] = {
        [NEEDED_IN_VIEW] = 16, [NEEDED_AROUND] = 3, [NEEDED_SOON] = 1, [NEEDED_ON_SKYLINE] = 24};
    float width = (float)yd_key_width_nodes(seen->tile->key);
    bool is_for_later = walk->view->settings.role != YD_MAIN_VIEW && how != NEEDED_IN_VIEW;
    yd_scene_order(walk->scene, seen->tile->key, seen->kind,
                   weights[is_for_later ? NEEDED_SOON : how] * width / (seen->distance + width));
    walk->view->waiting_in_view += how == NEEDED_IN_VIEW;
    walk->view->waiting_around += how == NEEDED_IN_VIEW || how == NEEDED_AROUND;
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

/* Orders the children that are missing, and returns whether there were none. */
static bool gather_children(selection *walk, const sighting *parent, need how) {
    yd_tile *tile = parent->tile;
    yd_scene_open(walk->scene, tile);
    uint32_t missing = tile->present_children & ~tile->ready_children;
    if (!missing) {
        return true;
    }
    yd_sights sights = sight_children(walk, parent);
    while (missing) {
        sighting seen = sighting_of(walk, tile->children, &sights, yd_take_bit(&missing));
        order(walk, &seen, how);
    }
    return false;
}

/* Looking ahead in every direction would take a sixth of a scene's memory. */
static bool is_coming_within(yd_view *view, const sighting *seen, float reach) {
    if (seen->distance >= (1 + LOOK_AHEAD) * reach) {
        return false;
    }
    yd_bounds later = yd_bounds_of_section(seen->tile->key, view->settings.camera.pose.eye);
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
            bool is_skyline = seen->in_view && tile->key.level >= FINEST_SKYLINE_LEVEL;
            gather_children(walk, seen, is_skyline ? NEEDED_ON_SKYLINE : NEEDED_SOON);
        }
        return false;
    }
    /* An edit can add a child. That is no reason to go back to the parent while it loads. */
    bool was_split = tile->split_frame + 1 >= walk->scene->frame;
    return gather_children(walk, seen, need_of(seen)) || was_split;
}

static void claim(selection *walk, yd_tile *tile, uint8_t kind, const yd_tile_mesh *mesh) {
    if (follows_guest(walk, tile)) {
        return;
    }
    walk->view->needed_bytes += sizeof *tile + (mesh ? mesh->bytes : 0);
    if (walk->view->settings.role != YD_MAIN_VIEW) {
        tile->guest_frame = walk->scene->frame;
        tile->guest_kind = kind;
    }
}

/* The children themselves are about to be read, so it is too late for them. */
static void prefetch_grandchildren(const yd_tile *tile) {
    for (uint32_t children = tile->ready_children; children;) {
        const yd_tile *child = &tile->children[yd_take_bit(&children)];
        for (uint32_t left = child->ready_children; left;) {
            yd_tile_prefetch(&child->children[yd_take_bit(&left)]);
        }
    }
}

static void visit(selection *walk, const sighting *seen) {
    yd_tile *tile = seen->tile;
    const yd_tile_mesh *wanted = yd_tile_mesh_of(tile, seen->kind);
    tile->best = best_mesh(seen);
    bool split = should_split(walk, seen, tile->best);
    if (!yd_tile_is_current(tile, wanted)) {
        order(walk, seen, need_of(seen));
    }
    claim(walk, tile, seen->kind, wanted);
    tile->wanted = seen->kind;
    tile->split = split;
    tile->shades_view = seen->shades_view;
    YD_PUSH(walk->view->visited,
            (struct yd_visited_tile){tile, tile->best, seen->kind, split, seen->shades_view});
    if (!split) {
        YD_PUSH(walk->view->choices, (yd_choice){tile, seen->in_view, seen->shades_view});
        return;
    }
    tile->split_frame = walk->scene->frame;
    prefetch_grandchildren(tile);
    yd_sights sights = sight_children(walk, seen);
    for (int i = 0; i < YD_OCTANTS; i++) {
        int octant = i ^ sights.nearest;
        if (tile->ready_children >> octant & 1) {
            sighting child = sighting_of(walk, tile->children, &sights, octant);
            visit(walk, &child);
        }
    }
}

static void visit_roots(selection *walk) {
    yd_sights sights = yd_sight_siblings(&walk->sighter, yd_key_root(0), true);
    for (int i = 0; i < YD_OCTANTS; i++) {
        sighting seen = sighting_of(walk, walk->scene->roots, &sights, i ^ sights.nearest);
        if (yd_tile_is_ready(seen.tile)) {
            visit(walk, &seen);
        } else {
            order(walk, &seen, NEEDED_IN_VIEW);
        }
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
    view->choices.count = view->visited.count = view->needed_bytes = 0;
    view->waiting_in_view = view->waiting_around = yd_view_find_shelter(view, scene) ? 0 : 1;
    view->far_nodes = camera->parallel_nodes > 0 ? INFINITY : (float)view->settings.far_nodes;
    view->split_nodes = yd_view_split_nodes(view);
    view->interior_nodes = isinf(view->split_nodes) ? INFINITY : interior_nodes_in[view->shelter];
    view->interior_nodes += glm_vec3_norm(view->settings.portal.threshold);
    selection walk = {
        .view = view,
        .scene = scene,
        .sighter = yd_sighter_of(view),
        .look_ahead = view->settings.moving && scene->bytes < scene->desc.budget_bytes / 2,
    };
    visit_roots(&walk);
    yd_view_count_waiting(view, !yd_view_load_gate_lights(view, scene));
    if (yd_view_adjust_pressure(view, scene->desc.budget_bytes - view->ceded_bytes)) {
        yd_view_count_waiting(view, 1); /* the next update, which will choose differently */
    }
    if (view->settings.role == YD_ARRIVAL_VIEW) {
        return;
    }
    yd_view_list_draws(view, scene, walk.sighter.frustum);
    if (scene->desc.turf) {
        yd_view_choose_sods(view, scene->desc.turf, walk.sighter.frustum);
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

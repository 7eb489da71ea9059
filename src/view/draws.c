#include "view/draws.h"

#include "base/numbers.h"

/* Coarser cells than these can be partly unknown, and their cuts would stand out into the void. */
enum { COARSEST_BURIED_LEVEL = 4 };

bool yd_tile_is_buried(const yd_tile *tile, const yd_tile_mesh *mesh) {
    return mesh->is_all_dark && !(tile->summary.holds & YD_HOLDS_LIGHT) &&
           tile->key.level <= COARSEST_BURIED_LEVEL;
}

/* The tile that this view chose or split on that side of one of its own, or else the coarser
 * one that it chose or split around that place. It goes by the tree, which the walk has just left
 * in the processor's caches, and the scene's table is not. */
static const yd_tile *selected_beside(const yd_scene *scene, const yd_tile *tile, int side) {
    if (!tile->parent) {
        const yd_tile *root = yd_scene_find(scene, yd_key_neighbour(tile->key, side));
        return root && yd_tile_is_ready(root) ? root : nullptr;
    }
    int axis = yd_side_axis(side);
    int octant = yd_key_octant(tile->key) ^ 1 << axis;
    bool is_sibling = yd_octant_half(octant, axis) == (side & 1);
    const yd_tile *around = is_sibling ? tile->parent : selected_beside(scene, tile->parent, side);
    if (!around || !around->split || around->key.level > tile->key.level + 1) {
        return around;
    }
    return around->ready_children >> octant & 1 ? &around->children[octant] : around;
}

/* The last of a side's groups that has to be drawn for no gap to show from that side. */
static yd_group_kind last_group_needed(const yd_view *view, const yd_scene *scene,
                                       const yd_tile *tile, int side) {
    if (!yd_tile_is_current(tile, tile->best)) {
        return YD_DARK_CUT;
    }
    const yd_tile *neighbour = selected_beside(scene, tile, side);
    if (!neighbour) {
        return YD_SURFACE;
    }
    bool coarser = neighbour->key.level > tile->key.level;
    if (neighbour->split && coarser) {
        return YD_SURFACE; /* there is nothing to draw there */
    }
    if (neighbour->split) {
        yd_bounds bounds = yd_bounds_of_section(neighbour->key, view->settings.camera.pose.eye);
        return yd_view_distance(view, &bounds) < view->interior_nodes ? YD_DARK_CUT : YD_LIT_CUT;
    }
    const yd_tile_mesh *other = neighbour->best;
    if (!(other->kind & YD_MESH_INTERIOR) && yd_tile_is_buried(neighbour, other)) {
        return YD_SURFACE; /* no line of sight comes out of it */
    }
    bool same_kind = (other->kind | YD_MESH_SMOOTH) == (tile->best->kind | YD_MESH_SMOOTH);
    return !coarser && same_kind && yd_tile_is_current(neighbour, other) ? YD_SURFACE : YD_DARK_CUT;
}

/* Draws */

void yd_place_mesh(yd_placed_mesh *placed, const yd_tile *tile, const double eye[3]) {
    *placed = (yd_placed_mesh){
        .best = tile->best,
        .cell_nodes = (float)yd_key_cell_nodes(tile->key),
        .section = yd_bounds_of_section(tile->key, eye),
        .surface = yd_bounds_of_quads(tile->key, &tile->best->mesh->surface_bounds, eye),
    };
}

static size_t add_draw(yd_draws *draws, const yd_placed_mesh *placed, yd_range range,
                       const yd_bounds *bounds) {
    if (range.count > 0) {
        const float *at = placed->section.corners[0];
        YD_PUSH(*draws, (yd_draw){{at[0], at[1], at[2]}, placed->cell_nodes, range, *bounds});
    }
    return range.count;
}

size_t yd_draws_add_quads(yd_draws *draws, const yd_placed_mesh *placed, int first, int last) {
    const uint32_t *starts = placed->best->mesh->first;
    yd_range range = {placed->best->range.first + starts[first], starts[last + 1] - starts[first]};
    bool only_surface =
        first % YD_GROUP_KINDS == YD_SURFACE && starts[first + 1] == starts[last + 1];
    return add_draw(draws, placed, range, only_surface ? &placed->surface : &placed->section);
}

static yd_range facets_of(const yd_tile_mesh *mesh, int group) {
    const uint32_t *starts = mesh->mesh->first_facet;
    return (yd_range){mesh->range.first / YD_FACET_UNITS + starts[group],
                      starts[group + 1] - starts[group]};
}

size_t yd_draws_add_facets(yd_draws *draws, const yd_placed_mesh *placed, int group) {
    return add_draw(draws, placed, facets_of(placed->best, group), &placed->section);
}

/* A tile that is being listed. */
typedef struct listing {
    yd_view *view;
    const yd_scene *scene;
    const yd_tile *tile;
    const double *eye;
    vec3 source; /* of the camera's rays */
    yd_placed_mesh placed;
} listing;

/* True if the camera is in front of some face that looks to `side` from within the bounds. */
static bool faces_camera(const listing *list, const yd_bounds *bounds, int side) {
    int axis = yd_side_axis(side);
    return yd_side_sign(side) > 0 ? bounds->corners[0][axis] < list->source[axis]
                                  : bounds->corners[1][axis] > list->source[axis];
}

static bool has_cuts(const yd_mesh *mesh, int side) {
    return mesh->first[yd_group_of(side, YD_LIT_CUT)] != mesh->first[yd_group_of(side, YD_CLEAR)];
}

static void list_quads(listing *list, vec4 frustum[6]) {
    yd_view *view = list->view;
    const yd_tile *tile = list->tile;
    yd_bounds *surface = &list->placed.surface;
    bool shows = yd_bounds_distance(surface) < view->far_nodes &&
                 glm_aabb_frustum(surface->corners, frustum);
    bool all_round = view->settings.all_round;
    for (int side = 0; side < YD_SIDES; side++) {
        bool side_shows = shows && (all_round || faces_camera(list, surface, side));
        bool border_shows = has_cuts(tile->best->mesh, side) &&
                            (all_round || !faces_camera(list, &list->placed.section, side ^ 1));
        int first = side_shows ? YD_SURFACE : YD_LIT_CUT;
        int last =
            border_shows ? (int)last_group_needed(view, list->scene, tile, side) : YD_SURFACE;
        view->quad_count += yd_draws_add_quads(&view->draws[YD_SOLID_QUADS], &list->placed,
                                               yd_group_of(side, first), yd_group_of(side, last));
        if (view->shelter == YD_IN_LIQUID ? shows : side_shows) {
            int group = yd_group_of(side, YD_CLEAR);
            view->quad_count +=
                yd_draws_add_quads(&view->draws[YD_CLEAR_QUADS], &list->placed, group, group);
        }
    }
}

static void list_facets(const listing *list) {
    static const yd_stream streams[] = {
        [YD_SLANTED_FACETS] = YD_ONE_SIDED_STREAM,
        [YD_TWO_SIDED_FACETS] = YD_TWO_SIDED_STREAM,
        [YD_CLEAR_FACETS] = YD_CLEAR_STREAM,
    };
    for (int group = 0; group < YD_PANES; group++) {
        if (group >= YD_SIDES || faces_camera(list, &list->placed.section, group)) {
            yd_stream stream = group < YD_SIDES ? YD_ONE_SIDED_STREAM : streams[group];
            list->view->quad_count +=
                yd_draws_add_facets(&list->view->draws[stream], &list->placed, group);
        }
    }
}

/* Panes
 *
 * A ray that crosses a grid only ever gets farther, in steps along the axes, from the node where it
 * began. So that count orders whole nodes exactly, and distance need only settle the rest. */

struct yd_ranked_pane {
    int steps;
    float distance;
    yd_drawn_pane pane;
};

static void rank_panes(const listing *list) {
    const yd_tile_mesh *mesh = list->tile->best;
    yd_range facets = facets_of(mesh, YD_PANES);
    const float *origin = list->placed.section.corners[0];
    for (uint32_t i = 0; i < facets.count; i++) {
        struct yd_ranked_pane ranked = {
            .pane = {{origin[0], origin[1], origin[2]}, facets.first + i}};
        for (int axis = 0; axis < 3; axis++) {
            float source = list->source[axis] - origin[axis];
            float offset = mesh->panes[i].centre[axis] - source;
            ranked.steps += abs(mesh->panes[i].node[axis] - (int)floorf(source));
            ranked.distance += offset * offset;
        }
        YD_PUSH(list->view->ranking, ranked);
    }
}

static int farther_first(const void *left, const void *right) {
    const struct yd_ranked_pane *a = left;
    const struct yd_ranked_pane *b = right;
    if (a->steps != b->steps) {
        return b->steps - a->steps;
    }
    if (a->distance != b->distance) {
        return a->distance < b->distance ? 1 : -1;
    }
    return YD_COMPARE(a->pane.facet, b->pane.facet);
}

static void sort_panes(yd_view *view) {
    if (view->ranking.count > 0) {
        qsort(view->ranking.items, view->ranking.count, sizeof *view->ranking.items, farther_first);
    }
    for (size_t i = 0; i < view->ranking.count; i++) {
        YD_PUSH(view->panes, view->ranking.items[i].pane);
    }
    view->quad_count += view->panes.count;
}

/* Shapes can reach into view from a tile that is outside it. */
static bool may_show(const yd_choice *choice) {
    if (!choice->shades_view) {
        return false;
    }
    const yd_tile_mesh *best = choice->tile->best;
    return best->range.count > 0 && (choice->in_view || best->kind & YD_MESH_SHAPED);
}

/* A mesh is found through its tile, so that is fetched sooner still. */
static void prefetch_after(const yd_view *view, size_t choice) {
    enum { MESHES_AHEAD = 6, TILES_AHEAD = 2 * MESHES_AHEAD };
    if (choice + TILES_AHEAD >= view->choices.count) {
        return;
    }
    const yd_choice *later = &view->choices.items[choice];
    if (later[TILES_AHEAD].shades_view) {
        yd_tile_prefetch(later[TILES_AHEAD].tile);
    }
    if (may_show(&later[MESHES_AHEAD])) {
        const yd_mesh *mesh = later[MESHES_AHEAD].tile->best->mesh;
        __builtin_prefetch(mesh->first);
        __builtin_prefetch(&mesh->first[YD_GROUPS / 2]);
        __builtin_prefetch(mesh->first_facet);
        __builtin_prefetch(&mesh->surface_bounds.high[YD_Z]);
    }
}

void yd_view_list_draws(yd_view *view, const yd_scene *scene, vec4 frustum[6]) {
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        view->draws[stream].count = 0;
    }
    view->quad_count = view->panes.count = view->ranking.count = 0;
    listing list = {.view = view, .scene = scene, .eye = view->settings.camera.pose.eye};
    yd_camera_source(&view->settings.camera, list.source);
    for (size_t i = 0; i < view->choices.count; i++) {
        prefetch_after(view, i);
        list.tile = view->choices.items[i].tile;
        if (!may_show(&view->choices.items[i])) {
            continue;
        }
        yd_place_mesh(&list.placed, list.tile, list.eye);
        if (view->choices.items[i].in_view) {
            list_quads(&list, frustum);
        }
        const yd_mesh *mesh = list.tile->best->mesh;
        if (list.tile->best->kind & YD_MESH_SHAPED && yd_mesh_has_facets(mesh) &&
            glm_aabb_frustum(
                yd_bounds_of_nodes(list.tile->key, &mesh->facet_bounds, list.eye).corners,
                frustum)) {
            list_facets(&list);
            rank_panes(&list);
        }
    }
    sort_panes(view);
}

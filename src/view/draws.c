#include "view/draws.h"

#include "view/bounds.h"

/* Coarser cells than these can be partly unknown, and their cuts would stand out into the void. */
enum { COARSEST_BURIED_LEVEL = 4 };

bool yd_tile_is_buried(const yd_tile *tile, const yd_tile_mesh *mesh) {
    if (tile->summary.holds & YD_HOLDS_LIGHT || tile->key.level > COARSEST_BURIED_LEVEL) {
        return false;
    }
    const uint32_t *first = mesh->mesh.first;
    for (int side = 0; side < YD_SIDES; side++) {
        if (first[yd_group_of(side, YD_SURFACE)] != first[yd_group_of(side, YD_DARK_CUT)]) {
            return false;
        }
    }
    return true;
}

/* The tile that this selection chose or split at `key`, or else the coarser one that it chose or
 * split around it. */
static const yd_tile *selected_around(const yd_scene *scene, yd_key key) {
    for (; key.level <= YD_TOP_LEVEL; key = yd_key_parent(key)) {
        const yd_tile *tile = yd_scene_find(scene, key);
        if (tile && tile->selection == scene->selections) {
            return tile;
        }
    }
    return nullptr;
}

static bool is_interior(const yd_tile *tile) {
    return tile->drawn == &tile->meshes[YD_ORDER_INTERIOR];
}

/* The last of a side's groups that has to be drawn for no gap to show from that side. */
static yd_group_kind last_group_needed(const yd_view *view, const yd_scene *scene,
                                       const yd_tile *tile, int side) {
    yd_key beside = yd_key_neighbour(tile->key, side);
    const yd_tile *neighbour = selected_around(scene, beside);
    if (!yd_tile_is_current(tile, tile->drawn)) {
        return YD_DARK_CUT;
    }
    if (!neighbour) {
        return YD_SURFACE;
    }
    bool coarser = neighbour->key.level > tile->key.level;
    if (!neighbour->drawn && coarser) {
        return YD_SURFACE; /* there is nothing to draw there */
    }
    if (!neighbour->drawn) {
        yd_bounds bounds = yd_bounds_of_section(beside, view->settings.camera.pose.eye);
        return yd_bounds_distance(&bounds) < view->interior_nodes ? YD_DARK_CUT : YD_LIT_CUT;
    }
    if (!is_interior(neighbour) && yd_tile_is_buried(neighbour, neighbour->drawn)) {
        return YD_SURFACE; /* no line of sight comes out of it */
    }
    bool alike = !coarser && is_interior(neighbour) == is_interior(tile) &&
                 yd_tile_is_current(neighbour, neighbour->drawn);
    return alike ? YD_SURFACE : YD_DARK_CUT;
}

/* True if the eye is in front of some face that looks to `side` from within the bounds. */
static bool faces_eye(const yd_bounds *bounds, int side) {
    int axis = yd_side_axis(side);
    return yd_side_sign(side) > 0 ? bounds->corners[0][axis] < 0 : bounds->corners[1][axis] > 0;
}

static void list_tile(yd_view *view, const yd_scene *scene, const yd_tile *tile, vec4 frustum[6]) {
    const double *eye = view->settings.camera.pose.eye;
    const yd_mesh *mesh = &tile->drawn->mesh;
    yd_bounds section = yd_bounds_of_section(tile->key, eye);
    yd_bounds surface = yd_bounds_of_quads(tile->key, &mesh->surface_bounds, eye);
    bool surface_shows = yd_bounds_distance(&surface) < view->settings.far_nodes &&
                         glm_aabb_frustum(surface.corners, frustum);
    yd_draw draw = {.cell_nodes = (float)yd_key_cell_nodes(tile->key)};
    glm_vec3_copy(section.corners[0], draw.origin);
    for (int side = 0; side < YD_SIDES; side++) {
        int first = surface_shows && faces_eye(&surface, side) ? YD_SURFACE : YD_LIT_CUT;
        bool border_faces_eye = !faces_eye(&section, side ^ 1);
        int last = border_faces_eye ? (int)last_group_needed(view, scene, tile, side) : YD_SURFACE;
        uint32_t start = mesh->first[yd_group_of(side, first)];
        uint32_t end = mesh->first[yd_group_of(side, last) + 1];
        if (end > start) {
            draw.quads = (yd_range){tile->drawn->range.first + start, end - start};
            YD_PUSH(view->draws, draw);
            view->quad_count += draw.quads.count;
        }
    }
}

void yd_view_list_draws(yd_view *view, const yd_scene *scene, vec4 frustum[6]) {
    view->draws.count = view->quad_count = 0;
    for (size_t i = 0; i < view->choices.count; i++) {
        if (view->choices.items[i].in_view) {
            list_tile(view, scene, view->choices.items[i].tile, frustum);
        }
    }
}

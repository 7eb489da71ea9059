/* The tree is walked from its roots, nearest child first. A tile is split when its cells would
 * appear too large and all of its children are ready, so whatever is chosen covers the whole world
 * exactly once, and a swap between levels happens within one frame. */
#include "view/view.h"

#include "view/bounds.h"
#include "view/draws.h"

static const float interior_nodes_in[] = {
    [YD_OUTSIDE_WORLD] = 0, [YD_IN_THE_OPEN] = 48, [YD_UNDER_COVER] = 256, [YD_IN_LIQUID] = 96};

constexpr float LEAST_DISTANCE = 0.5F; /* or the tile around the eye could never give way */
constexpr float LOOK_AHEAD = 1.1F;     /* children are loaded from this much farther than needed */
constexpr double PRESSURE_STEP = 1.25; /* in detail_pixels */

enum {
    COVERED_BELOW_LIGHT = 11,
    MAX_PRESSURE = 60,
    RELIEF_NODES = 64, /* the eye must move this far before detail may come back */
};

typedef struct selection {
    yd_view *view;
    yd_scene *scene;
    uint64_t number;
    vec4 frustum[6];
    float split_nodes; /* a cell one node wide would be split within this distance */
    bool look_ahead;
    size_t needed_bytes;
} selection;

/* A tile, and how it lies to the camera. */
typedef struct sighting {
    yd_tile *tile;
    yd_bounds bounds;
    float distance;
    bool in_view;
    yd_order_kind kind;
} sighting;

typedef enum need { NEEDED_IN_VIEW, NEEDED_AROUND, NEEDED_SOON } need;

static sighting sight(selection *walk, yd_tile *tile, bool parent_in_view) {
    const yd_view *view = walk->view;
    sighting seen = {.tile = tile};
    seen.bounds = yd_bounds_of_section(tile->key, view->settings.camera.pose.eye);
    seen.distance = fmaxf(yd_bounds_distance(&seen.bounds), LEAST_DISTANCE);
    seen.in_view = parent_in_view && seen.distance < view->settings.far_nodes &&
                   glm_aabb_frustum(seen.bounds.corners, walk->frustum);
    seen.kind = seen.distance < view->interior_nodes ? YD_ORDER_INTERIOR : YD_ORDER_SEALED;
    return seen;
}

static need need_of(const sighting *seen) { return seen->in_view ? NEEDED_IN_VIEW : NEEDED_AROUND; }

/* The larger a tile's cells appear, the sooner it comes: so coarse first, then near to far. */
static void order(selection *walk, const sighting *seen, need how) {
    static const float weights[] = {[NEEDED_IN_VIEW] = 16, [NEEDED_AROUND] = 3, [NEEDED_SOON] = 1};
    float width = (float)yd_key_width_nodes(seen->tile->key);
    yd_scene_order(walk->scene, seen->tile, seen->kind,
                   weights[how] * width / (seen->distance + width));
    walk->view->waiting_in_view += how == NEEDED_IN_VIEW;
    walk->view->waiting_around += how != NEEDED_SOON;
}

/* The kind that is wanted, or failing that the other. */
static const yd_tile_mesh *best_mesh(const sighting *seen) {
    const yd_tile_mesh *wanted = &seen->tile->meshes[seen->kind];
    const yd_tile_mesh *other = &seen->tile->meshes[!seen->kind];
    bool other_is_newer = other->ready && other->revision > wanted->revision &&
                          !yd_tile_is_current(seen->tile, wanted);
    return wanted->ready && !other_is_newer ? wanted : other;
}

/* Orders the children that are missing, and returns whether there were none. */
static bool gather_children(selection *walk, const sighting *parent, need how) {
    yd_scene_open(walk->scene, parent->tile);
    bool all_ready = true;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_tile *child = parent->tile->children[octant];
        if (child && !yd_tile_is_ready(child)) {
            sighting seen = sight(walk, child, parent->in_view);
            order(walk, &seen, how);
            all_ready = false;
        }
    }
    return all_ready;
}

static bool should_split(selection *walk, const sighting *seen, const yd_tile_mesh *mesh) {
    const yd_view_settings *settings = &walk->view->settings;
    yd_tile *tile = seen->tile;
    bool buried = seen->kind == YD_ORDER_SEALED && yd_tile_is_buried(tile, mesh);
    if (!tile->summary.children || buried || !(seen->in_view || settings->moving)) {
        return false;
    }
    float reach =
        fminf(walk->split_nodes * (float)yd_key_cell_nodes(tile->key), (float)settings->far_nodes);
    if (seen->distance >= reach) {
        if (walk->look_ahead && seen->distance < LOOK_AHEAD * reach) {
            gather_children(walk, seen, NEEDED_SOON);
        }
        return false;
    }
    /* An edit can add a child. That is no reason to go back to the parent while it loads. */
    bool was_split = tile->split_frame + 1 >= walk->scene->frame;
    return gather_children(walk, seen, need_of(seen)) || was_split;
}

static int nearest_octant(const yd_bounds *bounds) {
    int octant = 0;
    for (int axis = 0; axis < 3; axis++) {
        octant |= (bounds->corners[0][axis] + bounds->corners[1][axis] < 0) << axis;
    }
    return octant;
}

static void visit(selection *walk, yd_tile *tile, bool parent_in_view) {
    sighting seen = sight(walk, tile, parent_in_view);
    const yd_tile_mesh *mesh = best_mesh(&seen);
    bool split = should_split(walk, &seen, mesh);
    if (!yd_tile_is_current(tile, &tile->meshes[seen.kind])) {
        order(walk, &seen, need_of(&seen));
    }
    walk->needed_bytes += yd_tile_bytes(&tile->meshes[seen.kind]);
    tile->selection = walk->number;
    tile->wanted = seen.kind;
    tile->drawn = split ? nullptr : mesh;
    if (!split) {
        YD_PUSH(walk->view->choices, (yd_choice){tile, seen.in_view});
        return;
    }
    tile->split_frame = walk->scene->frame;
    int nearest = nearest_octant(&seen.bounds);
    for (int i = 0; i < YD_OCTANTS; i++) {
        yd_tile *child = tile->children[i ^ nearest];
        if (child && yd_tile_is_ready(child)) {
            visit(walk, child, seen.in_view);
        }
    }
}

static void visit_roots(selection *walk) {
    const double *eye = walk->view->settings.camera.pose.eye;
    int nearest = (eye[YD_X] > -0.5) | (eye[YD_Y] > -0.5) << 1 | (eye[YD_Z] > -0.5) << 2;
    for (int i = 0; i < YD_OCTANTS; i++) {
        yd_tile *root = walk->scene->roots[i ^ nearest];
        if (yd_tile_is_ready(root)) {
            visit(walk, root, true);
        } else {
            sighting seen = sight(walk, root, true);
            order(walk, &seen, NEEDED_IN_VIEW);
        }
    }
}

/* Until the cells around the eye arrive, the shelter stays as it was. True if it is final. */
static bool find_shelter(yd_view *view, yd_scene *scene) {
    int node[3];
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = (int)floor(view->settings.camera.pose.eye[axis] + 0.5);
    }
    yd_loan loan = yd_scene_cells(scene, yd_key_of_node(node, 0));
    const yd_section *section = loan.section;
    if (!loan.arrived) {
        return false;
    }
    int last = YD_SECTION_WIDTH - 1;
    int at = yd_cell_at(node[YD_X] & last, node[YD_Y] & last, node[YD_Z] & last);
    const yd_cell *cell = section ? yd_section_cell(section, at) : nullptr;
    if (!cell || !yd_cell_known(cell)) {
        view->shelter = YD_OUTSIDE_WORLD;
    } else if (cell->liquid_top) {
        view->shelter = YD_IN_LIQUID;
        view->liquid_name = yd_material_name(cell->liquid);
    } else {
        bool dim = yd_light_by_day(*yd_section_lights(section, at)) < COVERED_BELOW_LIGHT;
        view->shelter = dim && !scene->desc.unlit ? YD_UNDER_COVER : YD_IN_THE_OPEN;
    }
    return loan.current;
}

/* Returns true if the pressure changed. It rises exactly when the finished view would not fit, so
 * where it ends does not depend on the order in which meshes arrive. */
static bool adjust_pressure(yd_view *view, size_t needed_bytes, size_t budget_bytes) {
    const double *eye = view->settings.camera.pose.eye;
    double moved = 0;
    for (int axis = 0; axis < 3; axis++) {
        moved = fmax(moved, fabs(eye[axis] - view->pressure_place[axis]));
    }
    bool roomy = view->waiting_around == 0 && needed_bytes < budget_bytes / 2;
    if (needed_bytes > budget_bytes && view->memory_pressure < MAX_PRESSURE) {
        view->memory_pressure++;
    } else if (view->memory_pressure > 0 && roomy && moved > RELIEF_NODES) {
        view->memory_pressure--;
    } else {
        return false;
    }
    memcpy(view->pressure_place, eye, sizeof view->pressure_place);
    return true;
}

static float split_nodes_of(const yd_view *view) {
    double pixels = view->settings.detail_pixels;
    if (view->memory_pressure > 0) {
        pixels = fmax(pixels, 0.5) * pow(PRESSURE_STEP, view->memory_pressure);
    }
    return pixels > 0 ? (float)(yd_camera_focal_pixels(&view->settings.camera) / pixels) : INFINITY;
}

void yd_view_update(yd_view *view, yd_scene *scene) {
    selection walk = {
        .view = view,
        .scene = scene,
        .number = yd_scene_begin_selection(scene),
        .split_nodes = split_nodes_of(view),
        .look_ahead = view->settings.moving && scene->bytes < scene->desc.budget_bytes / 2,
    };
    mat4 matrix;
    yd_camera_matrix(&view->settings.camera, matrix);
    glm_frustum_planes(matrix, walk.frustum);

    view->choices.count = 0;
    view->waiting_in_view = view->waiting_around = find_shelter(view, scene) ? 0 : 1;
    view->interior_nodes = isinf(walk.split_nodes) ? INFINITY : interior_nodes_in[view->shelter];
    visit_roots(&walk);
    if (adjust_pressure(view, walk.needed_bytes, scene->desc.budget_bytes)) {
        view->waiting_in_view++; /* for the next update, which will choose differently */
        view->waiting_around++;
    }
    yd_view_list_draws(view, scene, walk.frustum);
}

void yd_view_destroy(yd_view *view) {
    free(view->choices.items);
    free(view->draws.items);
    *view = (yd_view){};
}

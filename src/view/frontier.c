#include "view/frontier.h"

#include "base/numbers.h"
#include "base/simd.h"
#include "view/sods.h"

enum { FINEST_LEVEL = 1 };

constexpr float WIDTHS_AWAY = 2; /* a tile nearer than this is too coarse to measure by */
constexpr float NEVER_NODES = 1e6F;

typedef struct rays {
    float nodes_per_step[2][YD_SECTORS]; /* along x and along z */
} rays;

bool yd_frontier_looks_into(const yd_view *view, const yd_tile *tile) {
    yd_bounds bounds = yd_bounds_of_section(tile->key, view->settings.camera.pose.eye);
    float reach = glm_min(WIDTHS_AWAY * (float)yd_key_width_nodes(tile->key),
                          yd_view_split_distance(view, tile->key));
    return tile->key.level > FINEST_LEVEL && yd_bounds_distance(&bounds) < reach;
}

static rays make_rays(void) {
    rays made;
    for (int sector = 0; sector < YD_SECTORS; sector++) {
        float quarters = remainderf(4 * (float)sector / YD_SECTORS, 4);
        float x = 1 - fabsf(quarters);
        float z = copysignf(1 - fabsf(x), quarters);
        made.nodes_per_step[0][sector] = hypotf(x, z) / (x + 1e-7F);
        made.nodes_per_step[1][sector] = hypotf(x, z) / (z + 1e-7F);
    }
    return made;
}

YD_VECTORISED static void cross(yd_view *view, const rays *all, const yd_bounds *bounds) {
    for (int sector = 0; sector < YD_SECTORS; sector += YD_LANES) {
        yd_f32x8 across = *(const yd_f32x8 *)&all->nodes_per_step[0][sector];
        yd_f32x8 along = *(const yd_f32x8 *)&all->nodes_per_step[1][sector];
        yd_f32x8 west = bounds->corners[0][YD_X] * across;
        yd_f32x8 east = bounds->corners[1][YD_X] * across;
        yd_f32x8 south = bounds->corners[0][YD_Z] * along;
        yd_f32x8 north = bounds->corners[1][YD_Z] * along;
        yd_f32x8 enter = YD_GREATER(YD_LESSER(west, east), YD_LESSER(south, north));
        yd_f32x8 leave = YD_LESSER(YD_GREATER(west, east), YD_GREATER(south, north));
        enter = YD_GREATER(enter, (yd_f32x8){});
        yd_i32x8 hits = enter <= leave;
        yd_f32x8 *begins = (yd_f32x8 *)&view->terrain_begins[sector];
        yd_f32x8 *ends = (yd_f32x8 *)&view->terrain_ends[sector];
        *begins = YD_SELECT(hits & (enter <= *begins), enter, *begins);
        *ends = YD_SELECT(hits & (leave >= *ends), leave, *ends);
    }
}

/* The view's walk has not touched these. */
static void prefetch_surfaces(const yd_tile *parent) {
    for (uint32_t left = parent->ready_children; left;) {
        const yd_mesh *mesh = parent->children[yd_take_bit(&left)].best->mesh;
        __builtin_prefetch(&mesh->surface_quads);
        __builtin_prefetch(&mesh->surface_bounds.high[YD_Z]);
    }
}

static void visit(yd_view *view, const rays *all, const yd_tile *tile) {
    if (tile->split && yd_frontier_looks_into(view, tile)) {
        prefetch_surfaces(tile);
        for (uint32_t left = tile->ready_children; left;) {
            visit(view, all, &tile->children[yd_take_bit(&left)]);
        }
    } else if (tile->best->mesh->surface_quads > 0) {
        const double *eye = view->settings.camera.pose.eye;
        yd_bounds bounds = yd_bounds_of_quads(tile->key, &tile->best->mesh->surface_bounds, eye);
        cross(view, all, &bounds);
    }
}

void yd_frontier_measure(yd_view *view, const yd_scene *scene) {
    for (int sector = 0; sector < YD_SECTORS; sector++) {
        view->terrain_begins[sector] = INFINITY;
        view->terrain_ends[sector] = 0;
    }
    rays all = make_rays();
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        if (yd_tile_is_ready(&scene->roots[octant])) {
            visit(view, &all, &scene->roots[octant]);
        }
    }
    const double *eye = view->settings.camera.pose.eye;
    for (size_t i = 0; i < view->sods.count; i++) {
        yd_bounds bounds = yd_sod_draw_bounds(&view->sods.items[i], scene->desc.turf, eye);
        cross(view, &all, &bounds);
    }
}

/* Where terrain is too shallow to have a horizon, the haze is moved out until it misses it. */
static float hidden_along(const yd_view *view, int sector) {
    sector = (sector + YD_SECTORS) % YD_SECTORS;
    float end = view->terrain_ends[sector];
    if (end == 0 || view->sods.count > 0) { /* an estate ends in the sea */
        return NEVER_NODES;
    }
    float depth = end - view->terrain_begins[sector];
    float strength = glm_smoothstep(128, 320, depth) * glm_smoothstep(0.4F, 0.7F, depth / end);
    return end * glm_lerp(2, 1, strength);
}

void yd_frontier_haze(const yd_view *view, float hidden_nodes[YD_SECTORS]) {
    /* Each takes the least of its neighbours before they are blurred, so none ends up too far. */
    float least[YD_SECTORS];
    for (int sector = 0; sector < YD_SECTORS; sector++) {
        float beside = fminf(hidden_along(view, sector - 1), hidden_along(view, sector + 1));
        least[sector] = fminf(hidden_along(view, sector), beside);
    }
    for (int sector = 0; sector < YD_SECTORS; sector++) {
        float beside =
            least[(sector + 1) % YD_SECTORS] + least[(sector + YD_SECTORS - 1) % YD_SECTORS];
        hidden_nodes[sector] = least[sector] / 2 + beside / 4;
    }
}

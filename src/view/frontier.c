#include "view/frontier.h"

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
    float reach = fminf(WIDTHS_AWAY * (float)yd_key_width_nodes(tile->key),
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

/* Unlike fminf and fmaxf, these become vector instructions. */
YD_INLINE float lesser(float a, float b) { return a < b ? a : b; }
YD_INLINE float greater(float a, float b) { return a > b ? a : b; }

YD_VECTORISED static void cross(yd_view *restrict view, const rays *restrict all,
                                yd_bounds bounds) {
    for (int sector = 0; sector < YD_SECTORS; sector++) {
        float west = bounds.corners[0][YD_X] * all->nodes_per_step[0][sector];
        float east = bounds.corners[1][YD_X] * all->nodes_per_step[0][sector];
        float south = bounds.corners[0][YD_Z] * all->nodes_per_step[1][sector];
        float north = bounds.corners[1][YD_Z] * all->nodes_per_step[1][sector];
        float enter = greater(greater(lesser(west, east), lesser(south, north)), 0);
        float leave = lesser(greater(west, east), greater(south, north));
        bool hits = enter <= leave;
        view->terrain_begins[sector] =
            lesser(view->terrain_begins[sector], hits ? enter : INFINITY);
        view->terrain_ends[sector] = greater(view->terrain_ends[sector], hits ? leave : 0);
    }
}

/* The view's walk has not touched these: see yd_tile. */
static void prefetch_surfaces(const yd_tile *parent) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        if (parent->children[octant]) {
            const yd_mesh *mesh = &parent->children[octant]->meshes[0].mesh;
            __builtin_prefetch(&mesh->surface_quads);
            __builtin_prefetch(&mesh->surface_bounds.high[YD_Z]);
        }
    }
}

static void visit(yd_view *view, const rays *all, const yd_tile *tile) {
    if (!tile || !yd_tile_is_ready(tile)) {
        return;
    }
    const yd_mesh *mesh = &tile->best->mesh;
    if (tile->split && yd_frontier_looks_into(view, tile)) {
        prefetch_surfaces(tile);
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            visit(view, all, tile->children[octant]);
        }
    } else if (mesh->surface_quads > 0) {
        const double *eye = view->settings.camera.pose.eye;
        cross(view, all, yd_bounds_of_quads(tile->key, &mesh->surface_bounds, eye));
    }
}

void yd_frontier_measure(yd_view *view, const yd_scene *scene) {
    for (int sector = 0; sector < YD_SECTORS; sector++) {
        view->terrain_begins[sector] = INFINITY;
        view->terrain_ends[sector] = 0;
    }
    rays all = make_rays();
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        visit(view, &all, scene->roots[octant]);
    }
    const double *eye = view->settings.camera.pose.eye;
    for (size_t i = 0; i < view->sods.count; i++) {
        cross(view, &all, yd_sod_draw_bounds(&view->sods.items[i], scene->desc.turf, eye));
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

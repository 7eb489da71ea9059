#include "view/survey.h"

#include "base/numbers.h"
#include "view/bounds.h"

enum { SECTORS = 8 };

/* Seen from above: where a ray from the eye leaves the bounds, or 0 if it misses them within
 * `far`. */
static double exit_distance(const yd_bounds *bounds, double angle, double far) {
    double way[3] = {cos(angle), 0, sin(angle)};
    double enter = 0;
    double leave = far;
    for (int axis = YD_X; axis <= YD_Z; axis += 2) {
        double to_low = bounds->corners[0][axis] / way[axis];
        double to_high = bounds->corners[1][axis] / way[axis];
        enter = fmax(enter, fmin(to_low, to_high));
        leave = fmin(leave, fmax(to_low, to_high));
    }
    return enter <= leave ? leave : 0;
}

static void count_mesh(yd_level_survey *level, const yd_tile_mesh *drawn) {
    level->sections++;
    level->faces += drawn->mesh.faces;
    level->quads += drawn->mesh.surface_quads;
    level->partial_quads += drawn->mesh.partial_quads;
    level->build_ms += drawn->build_ms;
}

yd_survey yd_view_survey(const yd_view *view) {
    yd_survey survey = {};
    double reach[SECTORS] = {};
    for (size_t i = 0; i < view->choices.count; i++) {
        const yd_tile *tile = view->choices.items[i].tile;
        const yd_mesh *mesh = &tile->drawn->mesh;
        if (view->choices.items[i].in_view) {
            count_mesh(&survey.levels[tile->key.level], tile->drawn);
        }
        yd_bounds bounds =
            yd_bounds_of_quads(tile->key, &mesh->surface_bounds, view->settings.camera.pose.eye);
        for (int sector = 0; mesh->surface_quads > 0 && sector < SECTORS; sector++) {
            double angle = 2 * M_PI * sector / SECTORS;
            reach[sector] =
                fmax(reach[sector], exit_distance(&bounds, angle, view->settings.far_nodes));
        }
    }
    survey.far_extent = yd_quantile(reach, SECTORS, 0.25);
    survey.far_reach = yd_quantile(reach, SECTORS, 0.75);
    return survey;
}

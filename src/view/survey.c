#include "view/survey.h"

#include "base/numbers.h"
#include "view/sods.h"

enum { COMPASS_POINTS = 8 };

static void count_mesh(yd_level_survey *level, const yd_tile_mesh *drawn) {
    level->sections++;
    level->faces += drawn->mesh->faces;
    level->quads += drawn->mesh->surface_quads;
    level->partial_quads += drawn->mesh->partial_quads;
    level->build_ms += drawn->build_ms;
}

static void count_sod(yd_level_survey *level, const yd_sod_draw *drawn) {
    level->sections++;
    level->faces += (uint64_t)YD_SOD_CELLS * YD_SOD_CELLS;
    level->quads += yd_sod_draw_quads(drawn);
    level->build_ms += drawn->sod->build_ms;
}

yd_scene_survey yd_view_survey(const yd_view *view) {
    yd_scene_survey survey = {};
    for (size_t i = 0; i < view->choices.count; i++) {
        const yd_tile *tile = view->choices.items[i].tile;
        if (view->choices.items[i].in_view && view->sods.count == 0) { /* regions have no nodes */
            count_mesh(&survey.levels[tile->key.level], tile->best);
        }
    }
    for (size_t i = 0; i < view->sods.count; i++) {
        const yd_sod_draw *draw = &view->sods.items[i];
        if (draw->in_view) {
            count_sod(&survey.levels[draw->sod->place.level], draw);
        }
    }
    double reach[COMPASS_POINTS];
    for (int point = 0; point < COMPASS_POINTS; point++) {
        int sector = point * YD_SECTORS / COMPASS_POINTS;
        bool in_range = view->terrain_begins[sector] < view->settings.far_nodes;
        reach[point] = in_range ? fmin(view->terrain_ends[sector], view->settings.far_nodes) : 0;
    }
    survey.far_extent = yd_quantile(reach, COMPASS_POINTS, 0.25);
    survey.far_reach = yd_quantile(reach, COMPASS_POINTS, 0.75);
    return survey;
}

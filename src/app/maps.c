#include "app/maps.h"

constexpr double COVER_DELAY_S = 0.5; /* or the minimap would flash under every tree */
constexpr double ARRIVAL_HEIGHT_NODES = 24;

void yd_maps_destroy(yd_maps *maps) {
    yd_quilt_clear(&maps->quilt);
    yd_sprite_destroy(&maps->marker.sprite);
}

yd_sheet yd_sheet_around(const yd_viewer *viewer, bool is_cave) {
    const double *eye = viewer->view.settings.camera.pose.eye;
    return (yd_sheet){
        .lens = {.middle = {eye[YD_X], eye[YD_Z]}},
        .eye = {eye[YD_X], eye[YD_Z]},
        .reach_nodes = is_cave ? viewer->map_reach.radar_nodes : viewer->map_reach.surface_nodes,
        .is_cave = is_cave,
    };
}

static void follow_cover(yd_maps *maps, const yd_viewer *viewer) {
    const yd_view *view = &viewer->view;
    bool is_covered = view->shelter == YD_UNDER_COVER && !yd_source_estate(viewer->source);
    if (is_covered == maps->under_cover || view->shelter == YD_IN_LIQUID) {
        maps->steady_s = yd_now_s();
    } else if (yd_now_s() - maps->steady_s > COVER_DELAY_S) {
        maps->under_cover = is_covered;
        maps->steady_s = yd_now_s();
    }
    /* It may be at the head or at the feet, so a jump leaves it where it is. */
    int head = (int)lround(view->settings.camera.pose.eye[YD_Y]);
    if (maps->ceiling != head - 1) {
        maps->ceiling = head;
    }
}

/* What a server takes back must go now, and not when each patch has been drawn again. */
static void follow_grant(yd_maps *maps, const yd_grant *grant) {
    bool has_grant = grant->far_nodes > 0;
    if (maps->had_grant && !has_grant) {
        yd_quilt_clear(&maps->quilt);
    }
    maps->had_grant = has_grant;
}

bool yd_maps_begin_frame(yd_maps *maps, yd_viewer *viewer, const yd_changes *changes,
                         yd_error *error) {
    bool all_changed = !viewer->mapper;
    if (!viewer->mapper) {
        viewer->mapper =
            yd_mapper_create(viewer->source, viewer->skins, viewer->options->threads, error);
    }
    if (!viewer->mapper) {
        return false;
    }
    follow_cover(maps, viewer);
    follow_grant(maps, &viewer->visit.far.grant);
    yd_mapper_forget(viewer->mapper, changes);
    yd_quilt_note_changes(&maps->quilt, all_changed ? &(yd_changes){.unlisted = true} : changes);
    yd_quilt_begin_frame(&maps->quilt, viewer->mapper);
    return true;
}

void yd_maps_end_frame(yd_maps *maps, const yd_viewer *viewer) {
    yd_quilt_end_frame(&maps->quilt, viewer->mapper);
}

bool yd_maps_travel(yd_map_controls *controls, yd_viewer *viewer) {
    if (controls->clicked && !viewer->session) {
        yd_mapper_ask_summit(viewer->mapper, (int)lround(controls->target[0]),
                             (int)lround(controls->target[1]));
    }
    controls->clicked = false;
    yd_summit summit;
    if (!yd_mapper_take_summit(viewer->mapper, &summit)) {
        return true;
    }
    if (isinf(summit.height)) {
        return false;
    }
    double *eye = viewer->view.settings.camera.pose.eye;
    eye[YD_X] = summit.at[0];
    eye[YD_Y] = summit.height + ARRIVAL_HEIGHT_NODES;
    eye[YD_Z] = summit.at[1];
    controls->open = false;
    return true;
}

#include "window/maps.h"

#include "map/estate_map.h"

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

/* True if its layers have changed, which no list of sections tells of. */
static bool follow_estate(yd_maps *maps, const yd_source *source) {
    const yd_estate *estate = yd_source_estate(source);
    uint64_t before = maps->estate_revision;
    maps->estate_revision = estate ? yd_estate_map_revision(estate, yd_source_race(source)) : 0;
    return maps->estate_revision != before;
}

/* What a server takes back must go now, and not when each patch has been drawn again. */
static void follow_grant(yd_maps *maps, const yd_grant *grant) {
    bool has_grant = grant->far_nodes > 0;
    if (maps->had_grant && !has_grant) {
        yd_quilt_clear(&maps->quilt);
    }
    maps->had_grant = has_grant;
}

static bool follow(yd_maps *maps, yd_viewer *viewer, const yd_changes *changes, yd_error *error) {
    bool all_changed = follow_estate(maps, viewer->source) || !viewer->mapper;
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
    return true;
}

/* A click takes a frame or more, since the height there is read on another thread. */
static void travel(const yd_map_facts *facts) {
    yd_map_controls *controls = &facts->controls->map;
    yd_viewer *viewer = facts->viewer;
    if (controls->clicked && !viewer->session) {
        yd_mapper_ask_summit(viewer->mapper, (int)lround(controls->target[0]),
                             (int)lround(controls->target[1]));
    }
    controls->clicked = false;
    yd_summit summit;
    if (!yd_mapper_take_summit(viewer->mapper, &summit)) {
        return;
    }
    if (isinf(summit.height)) {
        yd_overlay_notify(facts->overlay, "there is no terrain there");
        return;
    }
    double *eye = viewer->view.settings.camera.pose.eye;
    eye[YD_X] = summit.at[0];
    eye[YD_Y] = summit.height + ARRIVAL_HEIGHT_NODES;
    eye[YD_Z] = summit.at[1];
    controls->open = false;
}

static void close_if_forbidden(const yd_map_facts *facts) {
    yd_map_controls *controls = &facts->controls->map;
    bool is_allowed = facts->viewer->map_reach.surface_nodes > 0;
    if (controls->open && !is_allowed && !facts->viewer->awaiting_server) {
        yd_overlay_notify(facts->overlay, "the server forbids the map");
    }
    controls->open &= is_allowed && !facts->in_form;
}

static bool shows_minimap(const yd_map_facts *facts) {
    yd_map_reach reach = facts->viewer->map_reach;
    return yd_settings_get(&facts->controls->settings, YD_SET_MINIMAP) != 0 && !facts->in_form &&
           (reach.surface_nodes > 0 || reach.radar_nodes > 0);
}

bool yd_maps_paint(yd_maps *maps, const yd_map_facts *facts, const yd_changes *changes,
                   yd_error *error) {
    if (!follow(maps, facts->viewer, changes, error)) {
        return false;
    }
    travel(facts);
    close_if_forbidden(facts);
    yd_quilt_begin_frame(&maps->quilt, facts->viewer->mapper);
    yd_sheet full = yd_full_map_aim(facts);
    facts->controls->map.minimap = (yd_lens){};
    if (facts->controls->map.open) {
        yd_full_map_paint(maps, facts, &full);
    } else if (shows_minimap(facts)) {
        yd_minimap_paint(maps, facts);
    }
    yd_quilt_end_frame(&maps->quilt, facts->viewer->mapper);
    return true;
}

#include "app/viewer.h"

#include "app/live.h"
#include "app/open.h"
#include "region/outlook.h"
#include "view/passage.h"
#include "view/viewpoint.h"

/* What is real comes first: a prediction is everywhere. */
static bool find_first_view(const yd_source *source, bool keep_yaw, yd_pose *pose,
                            yd_error *error) {
    if (yd_source_estate(source)) {
        pose->yaw = keep_yaw ? pose->yaw : YD_OUTLOOK_YAW;
        yd_vantage outlook = yd_estate_outlook(yd_source_estate(source), pose->yaw);
        memcpy(pose->eye, outlook.eye, sizeof pose->eye);
        pose->pitch = outlook.pitch;
        return true;
    }
    if (!yd_source_is_all_predicted(source)) {
        return yd_find_viewpoint(yd_source_real_terrain(source), keep_yaw, pose, error);
    }
    yd_vista vista = yd_prediction_vista(yd_source_prediction(source));
    memcpy(pose->eye, vista.eye, sizeof pose->eye);
    pose->yaw = keep_yaw ? pose->yaw : vista.yaw;
    pose->pitch = vista.pitch;
    return true;
}

static bool find_place(const yd_viewer *viewer, yd_pose *pose, yd_error *error) {
    const yd_options *options = viewer->options;
    const yd_place *place = yd_places_demand(&viewer->places, options->start_at, error);
    if (place) {
        *pose = yd_place_pose(place);
        pose->yaw = options->has_yaw ? options->camera.pose.yaw : pose->yaw;
    }
    return place != nullptr;
}

static bool place_camera(yd_viewer *viewer, yd_error *error) {
    const yd_options *options = viewer->options;
    yd_pose *pose = &viewer->view.settings.camera.pose;
    if (viewer->path.count > 0) {
        yd_passage_reroute(&viewer->places.dialler,
                           options->has_clock ? &options->clock_s : nullptr, &viewer->path);
        *pose = yd_path_pose(&viewer->path, 0);
        return true;
    }
    if (options->has_eye) {
        return true;
    }
    bool ok = options->start_at ? find_place(viewer, pose, error)
                                : find_first_view(viewer->source, options->has_yaw, pose, error);
    if (options->has_pitch) {
        pose->pitch = options->camera.pose.pitch;
    }
    return ok;
}

static bool open_live(yd_viewer *viewer, yd_error *error) {
    const yd_options *options = viewer->options;
    viewer->session = yd_live_connect(options, viewer->requests, error);
    if (!viewer->session ||
        (options->command == YD_RENDER && !yd_live_gather(viewer->session, options, error))) {
        return false;
    }
    viewer->source = yd_open_source(options, viewer->session, &viewer->holds, error);
    if (viewer->source) {
        yd_session_state state;
        yd_live_show(viewer, yd_session_lock(viewer->session, &state), &state);
        yd_session_unlock(viewer->session);
    }
    return viewer->source != nullptr;
}

bool yd_viewer_open(yd_viewer *viewer, const yd_options *options, yd_error *error) {
    *viewer = (yd_viewer){.options = options,
                          .quality = options->quality,
                          .allowed_nodes = INFINITY,
                          .hours = options->hours,
                          .sky = yd_usual_sky(),
                          .minimap_allowed = true,
                          .map_reach = {INFINITY, INFINITY}};
    viewer->view.settings = (yd_view_settings){
        .camera = options->camera,
        .moving = options->camera_path != nullptr,
    };
    viewer->requests = yd_request_log_open(options->requests_path, error);
    if (!viewer->requests) {
        return false;
    }
    if (options->live) {
        return open_live(viewer, error);
    }
    if (options->camera_path && !yd_path_load(options->camera_path, &viewer->path, error)) {
        return false;
    }
    viewer->source = yd_open_source(options, nullptr, &viewer->holds, error);
    if (!viewer->source) {
        return false;
    }
    if (!(viewer->holds & YD_HOLDS_MATTER) && !yd_source_estate(viewer->source)) {
        return yd_explain_emptiness(options, viewer->holds, error);
    }
    return yd_places_open(&viewer->places, options, viewer->source, error) &&
           place_camera(viewer, error);
}

static const yd_assets *assets_of(const yd_viewer *viewer) {
    return viewer->session ? yd_session_assets(viewer->session) : yd_source_assets(viewer->source);
}

static void close_scene(yd_viewer *viewer) {
    yd_mapper_destroy(viewer->mapper);
    viewer->mapper = nullptr;
    yd_scene_destroy(viewer->scene);
    yd_skins_destroy(viewer->skins);
    yd_turf_destroy(viewer->turf);
}

static bool open_scene(yd_viewer *viewer, yd_error *error) {
    const yd_options *options = viewer->options;
    if (!viewer->session) { /* frames give way to rings only where a world lists its gates */
        yd_terrain_show_frames(yd_source_terrain(viewer->source), viewer->places.fixed_count == 0);
    }
    viewer->skins = yd_source_create_skins(viewer->source, assets_of(viewer), options->plain);
    size_t budget = yd_mesh_budget_bytes(options, viewer->source);
    size_t most = yd_renderer_max_scene_bytes();
    yd_turf_desc turf = {yd_source_estate(viewer->source), yd_source_race(viewer->source),
                         options->threads, budget, options->plain};
    viewer->turf = turf.estate ? yd_turf_create(&turf) : nullptr;
    yd_scene_desc desc = {
        .terrain = yd_source_terrain(viewer->source),
        .skins = viewer->skins,
        .threads = options->threads,
        .budget_bytes = budget < most ? budget : most,
        .unlit = !(viewer->holds & YD_HOLDS_SUNLIGHT) && !yd_source_is_store(viewer->source),
        .turf = viewer->turf,
    };
    viewer->scene = yd_scene_create(&desc, error);
    return viewer->scene != nullptr;
}

bool yd_viewer_start(yd_viewer *viewer, bool offscreen, yd_error *error) {
    if (!open_scene(viewer, error)) {
        return false;
    }
    viewer->renderer = yd_renderer_create(offscreen ? YD_FOR_PICTURES : YD_FOR_A_WINDOW);
    if (viewer->view.settings.moving || !offscreen) {
        yd_renderer_warm_up(viewer->renderer, viewer->scene, viewer->quality.far_nodes);
    }
    return true;
}

bool yd_viewer_reload(yd_viewer *viewer, yd_error *error) {
    const yd_options *options = viewer->options;
    yd_viewer kept = {
        .options = options,
        .session = viewer->session,
        .path = viewer->path,
        .places = viewer->places,
        .view = {.settings = viewer->view.settings},
        .quality = viewer->quality,
        .allowed_nodes = viewer->allowed_nodes,
        .visit = viewer->visit,
        .hours = viewer->hours,
        .seconds = viewer->seconds,
        .sky = viewer->sky,
        .minimap_allowed = viewer->minimap_allowed,
        .map_reach = viewer->map_reach,
        .complete_s = viewer->complete_s,
        .passes = viewer->passes,
        .requests = viewer->requests,
        .inspection = viewer->inspection,
        .frozen = viewer->frozen,
    };
    viewer->requests = nullptr;
    viewer->session = nullptr;
    viewer->path = (yd_path){};
    viewer->places = (yd_places){};
    yd_viewer_close(viewer);
    *viewer = kept;
    if (kept.session && !yd_session_change_pack(kept.session, options->texture_pack, error)) {
        return false;
    }
    viewer->source = yd_open_source(options, kept.session, &viewer->holds, error);
    return viewer->source && yd_viewer_start(viewer, false, error);
}

void yd_viewer_close(yd_viewer *viewer) {
    yd_renderer_destroy(viewer->renderer);
    yd_view_destroy(&viewer->view);
    close_scene(viewer);
    yd_source_close(viewer->source);
    yd_session_close(viewer->session);
    yd_request_log_close(viewer->requests);
    yd_places_close(&viewer->places);
    free(viewer->boxes.items);
    free(viewer->gates.items);
    free(viewer->path.items);
    free(viewer->frame_ms.items);
    free(viewer->main_ms.items);
    free(viewer->window_ms.items);
    *viewer = (yd_viewer){};
}

bool yd_viewer_take_up_assets(yd_viewer *viewer, yd_error *error) {
    if (yd_skins_nodes(viewer->skins) || !assets_of(viewer)) {
        return true;
    }
    yd_renderer_forget_scene(viewer->renderer);
    close_scene(viewer);
    return open_scene(viewer, error);
}

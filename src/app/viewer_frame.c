/* What a viewer does for each frame. viewer.c opens and closes it. */
#include "app/inspecting.h"
#include "app/viewer.h"
#include "base/numbers.h"
#include "render/daylight.h"

static double far_nodes_of(const yd_viewer *viewer) {
    const yd_grant *grant = &viewer->visit.far.grant;
    if (grant->far_nodes == 0) {
        return viewer->quality.far_nodes;
    }
    return fmin(yd_quality_own_limit(&viewer->quality), fmax(grant->far_nodes, grant->near_nodes));
}

static void apply_quality(yd_viewer *viewer) {
    const yd_quality *quality = &viewer->quality;
    yd_view_settings *settings = &viewer->view.settings;
    settings->far_nodes = fmin(far_nodes_of(viewer), viewer->allowed_nodes);
    settings->detail_pixels = quality->detail_pixels;
    settings->smooth_light = quality->ambient_occlusion;
    settings->gates = &viewer->gates;
    settings->gate_nodes = quality->gate_nodes;
    settings->gate_detail_pixels = quality->gate_detail_pixels;
    glm_vec3_zero(settings->to_sun);
    if (quality->shadows != YD_NO_SHADOWS) {
        yd_daylight_direction(&viewer->sky, viewer->hours, settings->to_sun);
    }
}

static void note_fetching(yd_viewer *viewer) {
    const yd_far_state *far = &viewer->visit.far;
    bool is_fetching =
        viewer->options->command != YD_RENDER && far->awaited > far->awaited_out_of_view;
    viewer->fetched_s =
        is_fetching || viewer->awaiting_server ? INFINITY : fmin(viewer->fetched_s, yd_now_s());
}

bool yd_viewer_is_loading(const yd_viewer *viewer) {
    return viewer->view.waiting_in_view > 0 || viewer->followed_s < viewer->fetched_s;
}

/* An order is repeated in each frame until it is filled, so it is logged only then. */
static void log_deliveries(const yd_viewer *viewer) {
    const yd_pose *pose = &viewer->view.settings.camera.pose;
    yd_heading heading = yd_heading_of(pose->yaw);
    double ahead[3] = {heading.x, 0, heading.z};
    for (size_t i = 0; i < viewer->scene->delivered.count; i++) {
        yd_key key = viewer->scene->delivered.items[i];
        yd_request_log_note(viewer->requests, (yd_logged_request){YD_FROM_LOADER, key, key.level},
                            pose->eye, ahead);
    }
}

static bool update(yd_viewer *viewer, yd_error *error) {
    apply_quality(viewer);
    if (!yd_viewer_take_up_assets(viewer, error) ||
        !yd_renderer_update(viewer->renderer, &viewer->view, viewer->scene, error)) {
        return false;
    }
    log_deliveries(viewer);
    note_fetching(viewer);
    if (viewer->complete_s == 0 && !yd_viewer_is_loading(viewer)) {
        viewer->complete_s = yd_now_s() - viewer->options->started_s;
    }
    return true;
}

bool yd_viewer_load(yd_viewer *viewer, yd_error *error) {
    yd_inspection_swap_cameras(viewer);
    bool ok = update(viewer, error);
    yd_inspection_swap_cameras(viewer);
    return ok;
}

bool yd_viewer_complete(yd_viewer *viewer, yd_error *error) {
    bool ok = yd_viewer_load(viewer, error);
    while (ok && viewer->view.waiting_around > 0) {
        yd_scene_wait(viewer->scene);
        ok = yd_viewer_load(viewer, error);
    }
    return ok;
}

/* Too few frames are sampled for the waits in them to move a median. */
static yd_pass_times *pass_times_due(yd_viewer *viewer) {
    enum { FRAMES_PER_SAMPLE = 11 };
    bool is_sample = viewer->keep_timings && viewer->frame_ms.count % FRAMES_PER_SAMPLE == 0;
    bool is_due = viewer->pass_timing == YD_SAMPLE_PASSES
                      ? is_sample
                      : viewer->pass_timing == YD_ALWAYS_TIME_PASSES;
    return is_due ? &viewer->passes : nullptr;
}

static bool draw(yd_viewer *viewer, bool still, yd_error *error) {
    yd_frame_desc desc = {
        .hours = viewer->hours,
        .seconds = viewer->seconds,
        .sky = &viewer->sky,
        .shadows = viewer->quality.shadows,
        .occlusion = viewer->quality.culling && (!still || yd_inspection_shows_occlusion(viewer)),
        .afresh = still,
        .simple_materials = viewer->quality.simple_materials,
        .boxes = &viewer->boxes,
        .pass_times = pass_times_due(viewer),
        .inspection = viewer->inspection,
        .onlooker = viewer->view.settings.camera.pose,
    };
    double start_s = yd_now_s() - viewer->earlier_ms / 1000;
    yd_inspection_swap_cameras(viewer);
    bool is_prepared = update(viewer, error) && yd_renderer_prepare(viewer->renderer, &viewer->view,
                                                                    viewer->scene, desc, error);
    yd_inspection_swap_cameras(viewer);
    if (!is_prepared) {
        return false;
    }
    double prepared_s = yd_now_s();
    bool ok = yd_renderer_draw(viewer->renderer, error);
    viewer->last_frame_ms = 1000 * (yd_now_s() - start_s);
    if (ok && viewer->keep_timings) {
        viewer->counts = yd_renderer_counts(viewer->renderer);
        YD_PUSH(viewer->frame_ms, viewer->last_frame_ms);
        YD_PUSH(viewer->main_ms, 1000 * (prepared_s - start_s));
    }
    return ok;
}

bool yd_viewer_draw(yd_viewer *viewer, yd_error *error) { return draw(viewer, false, error); }

bool yd_viewer_draw_still(yd_viewer *viewer, yd_error *error) {
    /* On a GPU, occlusion culling pays only from the second frame on. */
    return yd_inspection_check_part(viewer, error) && yd_viewer_complete(viewer, error) &&
           (!yd_inspection_shows_occlusion(viewer) || draw(viewer, true, error)) &&
           draw(viewer, true, error);
}

void yd_viewer_show_gates(yd_viewer *viewer, double seconds) {
    if (viewer->path.count > 0 && !viewer->options->has_clock) {
        seconds += viewer->path.items[0].seconds;
    }
    if (!viewer->session) {
        yd_dialler_show(&viewer->places.dialler, seconds, &viewer->gates);
        viewer->kawooshes = viewer->places.dialler.roster.kawooshes;
    }
}

yd_pose yd_viewer_pose_of_frame(const yd_viewer *viewer, int number, int count) {
    double fraction = count > 1 ? (double)number / (count - 1) : 0;
    return yd_path_pose(&viewer->path, fraction * yd_path_duration_s(&viewer->path));
}

#include "app/commands.h"
#include "app/controls.h"
#include "app/follower.h"
#include "app/numbering.h"
#include "app/stats.h"
#include "app/window.h"
#include "base/numbers.h"

static const double OVERLAY_INTERVAL_S = 0.25;
static const double NOTICE_S = 5;

typedef struct flight {
    yd_viewer viewer;
    yd_window *window;
    yd_follower *follower;
    yd_controls controls;
    int frames_counted;  /* since the view was first complete */
    double path_seconds; /* likewise */
    double overlay_due_s, notice_ends_s;
    yd_error notice; /* only its message */
} flight;

static void show_notice(flight *state) {
    yd_log("%s", state->notice.message);
    state->notice_ends_s = yd_now_s() + NOTICE_S;
}

static void take_screenshot(flight *state) {
    yd_image image = yd_renderer_read(state->viewer.renderer, false);
    char *path = yd_name_unused("yonder-%04d.png");
    if (yd_image_write_png(&image, path, &state->notice)) {
        yd_error_set(&state->notice, "saved %s", path);
    }
    show_notice(state);
    free(path);
    yd_image_destroy(&image);
}

/* The first line is in the form of the options that would come back to this place. */
static char *describe(const flight *state) {
    const yd_viewer *viewer = &state->viewer;
    const yd_pose *pose = &viewer->view.settings.camera.pose;
    int minutes = (int)(viewer->hours * 60 + 1e-6);
    return yd_format("eye %.1f,%.1f,%.1f  yaw %.0f  pitch %.0f  time %02d:%02d\n"
                     "%.1f ms  %zu quads  %.0f nodes/s%s\n"
                     "%s",
                     pose->eye[0], pose->eye[1], pose->eye[2], pose->yaw, pose->pitch, minutes / 60,
                     minutes % 60, viewer->last_frame_ms,
                     yd_renderer_counts(viewer->renderer).quads, state->controls.speed,
                     viewer->view.waiting_in_view ? "  loading" : "",
                     yd_now_s() < state->notice_ends_s ? state->notice.message : "F1 for help");
}

static void update_overlay(flight *state) {
    const yd_controls *controls = &state->controls;
    if (yd_now_s() < state->overlay_due_s && !controls->pressed) {
        return;
    }
    state->overlay_due_s = yd_now_s() + OVERLAY_INTERVAL_S;
    char *figures = controls->overlay_hidden ? NULL : describe(state);
    char *text =
        yd_format("%s%s%s", figures ? figures : "", figures && controls->help_shown ? "\n\n" : "",
                  controls->help_shown ? yd_controls_help : "");
    yd_window_set_text(state->window, text);
    free(text);
    free(figures);
}

/* Without --frames a path plays in real time, and the user takes over at its end. */
static void follow_path(flight *state, double elapsed_s) {
    yd_viewer *viewer = &state->viewer;
    yd_pose *pose = &viewer->view.settings.camera.pose;
    if (viewer->options->frames > 0) {
        *pose = yd_viewer_pose_of_frame(viewer, state->frames_counted, viewer->options->frames);
    } else if (state->path_seconds <= yd_path_duration_s(&viewer->path)) {
        state->path_seconds += viewer->complete_s > 0 ? elapsed_s : 0;
        *pose = yd_path_pose(&viewer->path, state->path_seconds);
    }
}

static bool run_frame(flight *state, double elapsed_s, yd_error *error) {
    yd_viewer *viewer = &state->viewer;
    yd_camera *camera = &viewer->view.settings.camera;
    yd_controls_poll(&state->controls, elapsed_s, &camera->pose, &viewer->hours);
    if (viewer->path.count > 0) {
        follow_path(state, elapsed_s);
    }
    yd_window_size(state->window, &camera->width, &camera->height);
    yd_follower_apply(state->follower, viewer->scene);

    bool counted = viewer->complete_s > 0;
    viewer->keep_timings = counted && viewer->options->stats_path;
    if (!yd_viewer_draw(viewer, error)) {
        return false;
    }
    state->frames_counted += counted && viewer->options->frames > 0;
    if (state->controls.screenshot) {
        take_screenshot(state);
    }
    update_overlay(state);
    yd_window_present(state->window);
    return true;
}

static bool fly(flight *state, yd_error *error) {
    int frames = state->viewer.options->frames;
    double last_s = yd_now_s();
    bool ok = true;
    while (ok && !state->controls.quit && (frames == 0 || state->frames_counted < frames)) {
        double now_s = yd_now_s();
        ok = run_frame(state, now_s - last_s, error);
        last_s = now_s;
    }
    return ok;
}

static bool take_off(flight *state, const yd_options *options, yd_error *error) {
    if (!yd_viewer_open(&state->viewer, options, error)) {
        return false;
    }
    if (!yd_window_has_display()) {
        return yd_fail(error, "there is no display for a window; yonder render needs none");
    }
    state->viewer.view.settings.moving = true;
    state->window =
        yd_window_create("Yonder", options->camera.width, options->camera.height, error);
    if (!state->window || !yd_viewer_start(&state->viewer, false, error)) {
        return false;
    }
    state->follower = yd_follower_create(state->viewer.source, error);
    return state->follower != NULL;
}

bool yd_run_view(const yd_options *options, yd_error *error) {
    flight state = {.controls = yd_controls_create()};
    bool ok = take_off(&state, options, error) && fly(&state, error);
    yd_follower_destroy(state.follower);
    ok = ok && yd_stats_write_viewer(&state.viewer, options->stats_path, error);
    yd_viewer_close(&state.viewer);
    yd_window_destroy(state.window);
    return ok;
}

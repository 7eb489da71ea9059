#include "app/commands.h"
#include "app/flying.h"
#include "app/follower.h"
#include "app/numbering.h"
#include "app/playing.h"
#include "app/stats.h"
#include "base/numbers.h"

constexpr double OVERLAY_INTERVAL_S = 0.25;
constexpr double NOTICE_S = 5;
constexpr double LONGEST_STEP_S = 0.25; /* so that a stall does not fling the camera */
constexpr float OVERLAY_MARGIN = 18;

typedef struct flight {
    yd_viewer viewer;
    yd_window *window;
    yd_follower *follower;
    yd_controls controls;
    yd_flying flying;   /* without a session */
    yd_playing playing; /* with one */
    char *overlay;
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

/* In the form of the options that would come back to this place. */
static char *describe_place(const flight *state) {
    const yd_pose *pose = &state->viewer.view.settings.camera.pose;
    int minutes = (int)(state->viewer.hours * 60 + 1e-6);
    if (state->playing.position_hidden) {
        return yd_format("the server hides your position");
    }
    return yd_format("eye %.1f,%.1f,%.1f  yaw %.0f  pitch %.0f  time %02d:%02d", pose->eye[0],
                     pose->eye[1], pose->eye[2], pose->yaw, pose->pitch, minutes / 60,
                     minutes % 60);
}

static char *describe(const flight *state) {
    const yd_viewer *viewer = &state->viewer;
    char *place = describe_place(state);
    char *pace = viewer->session
                     ? yd_format("%.1f MiB received", (double)viewer->visit.bytes_received / YD_MIB)
                     : yd_format("%.0f nodes/s", state->flying.speed);
    char *text =
        yd_format("%s\n%.1f ms  %zu quads  %s%s\n%s", place, viewer->last_frame_ms,
                  yd_renderer_counts(viewer->renderer).quads, pace,
                  viewer->view.waiting_in_view ? "  loading" : "",
                  yd_now_s() < state->notice_ends_s ? state->notice.message : "F1 for help");
    free(place);
    free(pace);
    return text;
}

static void update_overlay(flight *state) {
    yd_controls *controls = &state->controls;
    if (yd_now_s() < state->overlay_due_s && !controls->pressed) {
        return;
    }
    state->overlay_due_s = yd_now_s() + OVERLAY_INTERVAL_S;
    controls->pressed = false;
    free(state->overlay);
    state->overlay = controls->overlay_hidden ? yd_format("%s", "") : describe(state);
    if (controls->help_shown) {
        char *figures = state->overlay;
        state->overlay =
            yd_format("%s%s%s\n%s", figures, figures[0] ? "\n\n" : "",
                      state->viewer.session ? yd_playing_help : yd_flying_help, yd_controls_help);
        free(figures);
    }
}

static void paint_overlay(flight *state) {
    yd_text_style style = {
        .backing = YD_SHADE, .padding = 8, .alignment = {1, 1}, .monospaced = true};
    update_overlay(state);
    yd_paint_text(yd_window_painter(state->window), state->overlay, OVERLAY_MARGIN, OVERLAY_MARGIN,
                  &style);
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

static void steer(flight *state, double elapsed_s) {
    yd_viewer *viewer = &state->viewer;
    yd_camera *camera = &viewer->view.settings.camera;
    double step_s = fmin(elapsed_s, LONGEST_STEP_S);
    yd_window_size(state->window, &camera->width, &camera->height);
    if (viewer->session) {
        yd_play(&state->playing, &state->controls, step_s, viewer, state->window);
    } else {
        yd_fly(&state->flying, &state->controls, step_s, &camera->pose, &viewer->hours);
    }
    if (viewer->path.count > 0) {
        follow_path(state, elapsed_s);
    }
}

static bool run_frame(flight *state, double elapsed_s, yd_error *error) {
    yd_viewer *viewer = &state->viewer;
    double start_s = yd_now_s();
    steer(state, elapsed_s);
    yd_follower_apply(state->follower, viewer->scene);
    viewer->earlier_ms = 1000 * (yd_now_s() - start_s);

    bool counted = viewer->complete_s > 0;
    viewer->keep_timings = counted && viewer->options->stats_path;
    if (!yd_viewer_draw(viewer, error)) {
        return false;
    }
    state->frames_counted += counted && viewer->options->frames > 0;
    if (state->controls.screenshot) {
        state->controls.screenshot = false;
        take_screenshot(state);
    }
    if (!state->playing.in_form) {
        paint_overlay(state);
    }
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

static bool check_display(yd_error *error) {
    return yd_window_has_display() ||
           yd_fail(error, "there is no display for a window; yonder render needs none");
}

static bool take_off(flight *state, const yd_options *options, yd_error *error) {
    /* A wrong world is the likelier mistake, but no account should be made for nothing. */
    if ((options->live && !check_display(error)) ||
        !yd_viewer_open(&state->viewer, options, error) ||
        (!options->live && !check_display(error))) {
        return false;
    }
    state->viewer.view.settings.moving = true;
    state->window =
        yd_window_create("Yonder", options->camera.width, options->camera.height, error);
    if (!state->window || !yd_viewer_start(&state->viewer, false, error)) {
        return false;
    }
    state->follower = yd_follower_create(state->viewer.source, error);
    return state->follower != nullptr;
}

bool yd_run_view(const yd_options *options, yd_error *error) {
    flight state = {.flying = yd_flying_create()};
    bool ok = take_off(&state, options, error) && fly(&state, error);
    ok = ok && (!state.viewer.session || yd_session_leave(state.viewer.session, error));
    yd_follower_destroy(state.follower);
    ok = ok && yd_stats_write_viewer(&state.viewer, options->stats_path, error);
    yd_viewer_close(&state.viewer);
    yd_window_destroy(state.window);
    yd_playing_destroy(&state.playing);
    free(state.overlay);
    return ok;
}

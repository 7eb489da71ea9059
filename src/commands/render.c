#include "commands/render.h"

#include "app/inspecting.h"
#include "app/progress_bar.h"
#include "app/viewer_stats.h"
#include "base/numbers.h"
#include "commands/commands.h"
#include "commands/frame_files.h"
#include "commands/picture.h"
#include "render/headless.h"
#include "view/framing.h"

#include <limits.h>
#include <signal.h>

/* Along a cube's diagonal, so that its three sides look alike. */
constexpr double ISOMETRIC_YAW = 45;
constexpr double ISOMETRIC_PITCH = -35.264389682754654;

constexpr double BEYOND_THE_WORLD = 1.5; /* so that none of it has begun to fade */
constexpr double PREDICTED_SPAN_NODES = 1024;

typedef struct shoot {
    const yd_shoot_desc *desc;
    yd_viewer viewer;
    yd_frame_files files;
    yd_progress_bar bar;
    double start_s;             /* of the first frame */
    int number;                 /* of this frame */
    unsigned writing;           /* what its bands are for */
    size_t rows_done, rows_due; /* of this frame */
} shoot;

/* The camera */

/* It has no edges to frame, so this shows what is around the first view's eye. */
static void frame_prediction(yd_viewer *viewer, bool has_eye) {
    yd_camera *camera = &viewer->view.settings.camera;
    if (!has_eye) {
        yd_vista vista = yd_prediction_vista(yd_source_prediction(viewer->source));
        memcpy(camera->pose.eye, vista.eye, sizeof vista.eye);
    }
    if (camera->parallel_nodes == 0) {
        camera->parallel_nodes = PREDICTED_SPAN_NODES;
    }
}

static bool aim_isometric(yd_viewer *viewer, yd_error *error) {
    const yd_options *options = viewer->options;
    yd_camera *camera = &viewer->view.settings.camera;
    bool has_path = viewer->path.count > 0;
    bool has_eye = options->has_eye || options->start_at || has_path;
    if (!has_path) {
        camera->pose.yaw = options->has_yaw ? options->camera.pose.yaw : ISOMETRIC_YAW;
        camera->pose.pitch = options->has_pitch ? options->camera.pose.pitch : ISOMETRIC_PITCH;
    }
    if (has_eye && camera->parallel_nodes > 0) {
        return true;
    }
    if (yd_source_is_all_predicted(viewer->source)) {
        frame_prediction(viewer, has_eye);
        return true;
    }
    yd_framing framing;
    const yd_estate *estate = yd_source_estate(viewer->source);
    if (estate) {
        framing = yd_frame_estate(estate, camera, has_eye);
    } else if (!yd_frame_world(yd_source_real_terrain(viewer->source), camera, has_eye, &framing,
                               error)) {
        return false;
    }
    memcpy(camera->pose.eye, framing.eye, sizeof framing.eye);
    if (camera->parallel_nodes == 0) {
        camera->parallel_nodes = framing.parallel_nodes;
    }
    if (!options->settings[YD_SET_FAR]) {
        viewer->quality.far_nodes =
            fmax(viewer->quality.far_nodes, BEYOND_THE_WORLD * framing.far_nodes);
    }
    return true;
}

static int frame_count(const shoot *state) {
    const yd_viewer *viewer = &state->viewer;
    if (viewer->options->frames > 0) {
        return viewer->options->frames;
    }
    if (state->desc->in_real_time) {
        return INT_MAX;
    }
    double seconds = viewer->path.count > 0 ? yd_path_duration_s(&viewer->path) : 0;
    return 1 + (int)round(seconds * viewer->options->fps);
}

static double seconds_along_path(const shoot *state) {
    int count = state->files.frame_count;
    if (state->desc->in_real_time) {
        return yd_now_s() - state->start_s;
    }
    return count > 1 ? yd_path_duration_s(&state->viewer.path) * state->number / (count - 1) : 0;
}

static void move_to_frame(shoot *state) {
    yd_viewer *viewer = &state->viewer;
    viewer->seconds = viewer->options->clock_s;
    if (viewer->path.count > 0) {
        double seconds = seconds_along_path(state);
        viewer->view.settings.camera.pose = yd_path_pose(&viewer->path, seconds);
        viewer->seconds = viewer->options->has_clock ? viewer->seconds : seconds;
    }
    yd_viewer_show_gates(viewer, viewer->seconds);
}

static bool has_next_frame(const shoot *state) {
    bool is_over = state->desc->in_real_time && state->number > 0 &&
                   seconds_along_path(state) > yd_path_duration_s(&state->viewer.path);
    return state->number < state->files.frame_count && !is_over;
}

/* Frames */

static void report_progress(shoot *state) {
    enum { STEPS_PER_FRAME = 1000 };
    size_t within = STEPS_PER_FRAME * state->rows_done / state->rows_due;
    yd_progress_bar_report(&state->bar, STEPS_PER_FRAME * (size_t)state->number + within,
                           STEPS_PER_FRAME * (size_t)state->files.frame_count);
}

static bool take_band(void *taker, const yd_image *band, yd_error *error) {
    shoot *state = taker;
    state->rows_done += (size_t)band->height;
    if (state->rows_done < state->rows_due) {
        report_progress(state);
    }
    return yd_frame_files_add(&state->files, state->writing, band, error);
}

static bool draw_picture(shoot *state, unsigned what, yd_error *error) {
    state->writing = what;
    yd_picture_desc desc = {.with_depth = what & YD_DEPTHS, .take = take_band, .taker = state};
    return yd_picture_draw(&state->viewer, &desc, error);
}

static bool write_frame(shoot *state, unsigned due, yd_error *error) {
    yd_viewer *viewer = &state->viewer;
    if (viewer->options->no_wait) {
        yd_image drawn = yd_renderer_read(viewer->renderer, due & YD_DEPTHS);
        bool ok = yd_frame_files_add(&state->files, due, &drawn, error);
        yd_image_destroy(&drawn);
        return ok;
    }
    if (due != (YD_COLOURS | YD_DEPTHS) || yd_picture_needs_one_drawing(viewer)) {
        return draw_picture(state, due, error);
    }
    state->rows_due *= 2;
    return draw_picture(state, YD_DEPTHS, error) && draw_picture(state, YD_COLOURS, error);
}

/* True if frames are to be timed as a window would draw them, whichever are then written. */
static bool is_timing(const shoot *state) {
    const yd_options *options = state->viewer.options;
    bool is_asked = options->stats_path && (options->frames > 0 || options->camera_path);
    return (is_asked || state->desc->lay_path) && yd_options_fit_a_window(options);
}

static bool tell(shoot *state, yd_watcher *watcher, yd_error *error) {
    return !watcher || watcher(state->desc->context, &state->viewer, error);
}

static bool draw_frame(shoot *state, yd_error *error) {
    yd_viewer *viewer = &state->viewer;
    const yd_options *options = viewer->options;
    unsigned due = yd_frame_files_due(&state->files, state->number);
    bool still = due && !options->no_wait;
    move_to_frame(state);
    state->rows_done = 0;
    state->rows_due = (size_t)options->camera.height;
    viewer->keep_timings = true;
    if ((!still && yd_options_fit_a_window(options)) || is_timing(state)) {
        if (!yd_viewer_draw(viewer, error)) {
            return false;
        }
        viewer->keep_timings = false;
    }
    const yd_camera *camera = &viewer->view.settings.camera;
    return !due || (yd_frame_files_begin(&state->files, state->number, camera, error) &&
                    write_frame(state, due, error) &&
                    yd_frame_files_end(&state->files, state->number, error));
}

/* Drivers compile shaders at their first use, which is no part of a frame's time. */
static bool warm_up(shoot *state, yd_error *error) {
    yd_viewer *viewer = &state->viewer;
    bool ok = !yd_options_fit_a_window(viewer->options) || yd_viewer_complete(viewer, error);
    for (int i = 0; ok && is_timing(state) && i <= state->desc->warm_up_frames; i++) {
        ok = yd_viewer_draw(viewer, error);
    }
    return ok;
}

static bool draw_frames(shoot *state, yd_error *error) {
    const yd_shoot_desc *desc = state->desc;
    bool ok = warm_up(state, error);
    state->bar = yd_progress_bar_start("Drawing");
    state->start_s = yd_now_s();
    for (state->number = 0; ok && has_next_frame(state); state->number++) {
        ok = draw_frame(state, error) && tell(state, desc->after_frame, error);
        state->rows_done = state->rows_due;
        if (state->files.frame_count > 1 && !desc->is_quiet) {
            report_progress(state);
        }
    }
    yd_progress_bar_end(&state->bar);
    return ok;
}

/* The view is that of the last part drawn, which may be all sky when the whole is not. */
static bool look_at_the_whole(yd_viewer *viewer, yd_error *error) {
    const yd_options *options = viewer->options;
    if (!yd_options_fit_a_window(options)) {
        return true;
    }
    if (!options->no_wait && (options->picture_path || options->depth_path) &&
        !yd_viewer_complete(viewer, error)) {
        return false;
    }
    if (viewer->view.quad_count == 0) {
        yd_log("no terrain is in view%s", options->has_eye && !options->live
                                              ? "; leave out --eye to start where there is some"
                                              : "");
    }
    return true;
}

static bool prepare(shoot *state, const yd_options *options, yd_error *error) {
    yd_viewer *viewer = &state->viewer;
    if (!yd_viewer_open(viewer, options, error) || !tell(state, state->desc->lay_path, error)) {
        return false;
    }
    yd_path_smooth(&viewer->path, options->smooth_s);
    yd_viewer_show_gates(viewer, options->clock_s);
    signal(SIGPIPE, SIG_IGN); /* a reader that stops then fails a write, which can be explained */
    if ((options->isometric && !aim_isometric(viewer, error)) ||
        !yd_inspection_start(viewer, options->inspection, error)) {
        return false;
    }
    if (options->inspection == YD_INSPECT_CULLING && viewer->path.count == 0) {
        yd_inspection_step_back(viewer);
    }
    return true;
}

bool yd_shoot(const yd_options *options, const yd_shoot_desc *desc, yd_error *error) {
    shoot state = {.desc = desc};
    yd_viewer *viewer = &state.viewer;
    yd_headless *context = prepare(&state, options, error) ? yd_headless_create(error) : nullptr;
    bool ok = context && yd_viewer_start(viewer, true, error) &&
              yd_frame_files_open(&state.files, options, frame_count(&state), error) &&
              draw_frames(&state, error) && look_at_the_whole(viewer, error) &&
              tell(&state, desc->after_all, error) &&
              yd_stats_write_viewer(viewer, options->stats_path, error);
    yd_frame_files_close(&state.files);
    yd_viewer_close(viewer);
    yd_headless_destroy(context);
    return ok;
}

bool yd_run_render(const yd_options *options, yd_error *error) {
    return yd_shoot(options, &(yd_shoot_desc){}, error);
}

#include "app/commands.h"
#include "app/numbering.h"
#include "app/progress_bar.h"
#include "app/stats.h"
#include "render/headless.h"

enum { PATH_FRAMES_PER_SECOND = 30 };

typedef bool image_writer(const yd_image *image, const char *path, yd_error *error);

/* A numbered name gets every frame, and any other gets the last. */
static bool is_due(const char *pattern, bool last) {
    return pattern && (last || yd_name_is_numbered(pattern));
}

static bool write_numbered(image_writer *write, const yd_image *image, const char *pattern,
                           int number, yd_error *error) {
    char *path = yd_name_with_number(pattern, number);
    bool ok = write(image, path, error);
    free(path);
    return ok;
}

static bool write_frame(const yd_viewer *viewer, int number, bool last, yd_error *error) {
    const yd_options *options = viewer->options;
    bool picture_due = is_due(options->picture_path, last);
    bool depth_due = is_due(options->depth_path, last);
    yd_image image = yd_renderer_read(viewer->renderer, depth_due);
    bool ok = (!picture_due ||
               write_numbered(yd_image_write_png, &image, options->picture_path, number, error)) &&
              (!depth_due ||
               write_numbered(yd_image_write_pfm, &image, options->depth_path, number, error));
    yd_image_destroy(&image);
    return ok;
}

/* True if frames are to be timed as a window would draw them, whichever are then written. */
static bool is_timing(const yd_options *options) {
    return options->stats_path && (options->frames > 0 || options->camera_path);
}

static bool draw_frame(yd_viewer *viewer, int number, int count, yd_error *error) {
    const yd_options *options = viewer->options;
    bool last = number == count - 1;
    bool due = is_due(options->picture_path, last) || is_due(options->depth_path, last);
    bool still = due && !options->no_wait;
    if (viewer->path.count > 0) {
        viewer->view.settings.camera.pose = yd_viewer_pose_of_frame(viewer, number, count);
    }
    viewer->keep_timings = true;
    if (!still || is_timing(options)) {
        if (!yd_viewer_draw(viewer, error)) {
            return false;
        }
        viewer->keep_timings = false;
    }
    return (!still || yd_viewer_draw_still(viewer, error)) &&
           (!due || write_frame(viewer, number, last, error));
}

static int frame_count(const yd_viewer *viewer) {
    if (viewer->options->frames > 0) {
        return viewer->options->frames;
    }
    double seconds = viewer->path.count > 0 ? yd_path_duration_s(&viewer->path) : 0;
    return 1 + (int)round(seconds * PATH_FRAMES_PER_SECOND);
}

static bool draw_frames(yd_viewer *viewer, yd_error *error) {
    int count = frame_count(viewer);
    /* Drivers compile shaders at their first use, which is no part of a frame's time. */
    bool ok = yd_viewer_complete(viewer, error) &&
              (!is_timing(viewer->options) || yd_viewer_draw(viewer, error));
    yd_progress_bar bar = yd_progress_bar_start("Drawing");
    for (int number = 0; ok && number < count; number++) {
        ok = draw_frame(viewer, number, count, error);
        if (count > 1) {
            yd_progress_bar_report(&bar, (size_t)number + 1, (size_t)count);
        }
    }
    yd_progress_bar_end(&bar);
    return ok;
}

bool yd_run_render(const yd_options *options, yd_error *error) {
    yd_viewer viewer;
    yd_headless *context =
        yd_viewer_open(&viewer, options, error) ? yd_headless_create(error) : nullptr;
    bool ok = context && yd_viewer_start(&viewer, true, error) && draw_frames(&viewer, error) &&
              yd_stats_write_viewer(&viewer, options->stats_path, error);
    if (ok && viewer.view.quad_count == 0) {
        yd_log("no terrain is in view%s", options->has_eye && !options->live
                                              ? "; leave out --eye to start where there is some"
                                              : "");
    }
    yd_viewer_close(&viewer);
    yd_headless_destroy(context);
    return ok;
}

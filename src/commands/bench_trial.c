#include "commands/bench_trial.h"

#include "app/viewer_stats.h"
#include "base/numbers.h"
#include "commands/render.h"
#include "instruments/holes.h"
#include "render/driver.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WARM_UP_FRAMES = 8, REHEARSED_FRAMES = 4, REHEARSED_PIXELS = 64 };
enum { EXIT_EXPLAINED = 3 }; /* of a child that has left an error */

/* Frames that come faster than this are not all kept: each costs a completed picture. */
constexpr double LEAST_GLANCE_GAP_S = 0.04;

/* What a frame showed. */
typedef struct glance {
    yd_pose pose;
    yd_sky_mask *sky;
} glance;

typedef struct trial {
    const yd_bench_scene *scene;
    json_t *found;
    uint64_t quads;
    YD_ARRAY(glance) glances;
    int frames_loading;
    double next_glance_s;
} trial;

/* Watching */

static bool lay_path(void *context, yd_viewer *viewer, yd_error *) {
    constexpr double TURN_S = 12;
    const trial *state = context;
    yd_pose first = viewer->view.settings.camera.pose;
    yd_waypoint turn[YD_BENCH_WAYPOINTS] = {{.pose = first}, {.seconds = TURN_S, .pose = first}};
    turn[1].pose.yaw += 360;
    const yd_waypoint *path = state->scene->path ? state->scene->path : turn;
    for (int i = 0; i < YD_BENCH_WAYPOINTS; i++) {
        YD_PUSH(viewer->path, path[i]);
    }
    viewer->view.settings.moving = true;
    if (state->scene->frames == 0) { /* it is judged by its slowest frames */
        viewer->pass_timing = YD_NEVER_TIME_PASSES;
    }
    return true;
}

static bool describe_driver(void *context, yd_viewer *, yd_error *) {
    trial *state = context;
    yd_driver driver = yd_current_driver();
    state->found = json_pack("{ssss}", "renderer", driver.renderer, "gl_version", driver.version);
    return true;
}

static bool count_quads(void *context, yd_viewer *viewer, yd_error *) {
    trial *state = context;
    state->quads += viewer->counts.quads;
    return true;
}

static bool describe_run(void *context, yd_viewer *viewer, yd_error *) {
    trial *state = context;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    size_t frames = viewer->frame_ms.count;
    state->found = yd_stats_of_viewer(viewer);
    json_object_update_new(state->found,
                           json_pack("{sIsIsf}", "frames", (json_int_t)frames, "quads_mean",
                                     (json_int_t)(state->quads / frames), "peak_mib",
                                     (double)usage.ru_maxrss / 1024));
    return true;
}

/* The clock runs on meanwhile, so the loader gains no time on the camera. */
static bool keep_sky(void *context, yd_viewer *viewer, yd_error *) {
    trial *state = context;
    if (yd_now_s() >= state->next_glance_s) {
        state->next_glance_s = yd_now_s() + LEAST_GLANCE_GAP_S;
        state->frames_loading += yd_viewer_is_loading(viewer);
        yd_image drawn = yd_renderer_read(viewer->renderer, true);
        YD_PUSH(state->glances,
                (glance){viewer->view.settings.camera.pose, yd_sky_mask_of(&drawn)});
        yd_image_destroy(&drawn);
    }
    return true;
}

static bool count_holes(void *context, yd_viewer *viewer, yd_error *error) {
    trial *state = context;
    size_t holes = 0;
    viewer->quality.shadows = YD_NO_SHADOWS; /* they change no depth */
    for (size_t i = 0; i < state->glances.count; i++) {
        const glance *seen = &state->glances.items[i];
        viewer->view.settings.camera.pose = seen->pose;
        if (!yd_viewer_draw_still(viewer, error)) {
            return false;
        }
        yd_image complete = yd_renderer_read(viewer->renderer, true);
        holes += yd_count_holes(seen->sky, &complete, viewer->view.settings.far_nodes);
        yd_image_destroy(&complete);
    }
    state->found =
        json_pack("{sIsIsi}", "holes", (json_int_t)holes, "frames_checked",
                  (json_int_t)state->glances.count, "frames_loading", state->frames_loading);
    return true;
}

/* The child's process */

static yd_options options_for(const yd_options *given, const yd_bench_scene *scene) {
    yd_options options = *given;
    options.command = YD_RENDER;
    options.source = yd_bench_source(scene, given->source);
    options.stats_path = nullptr;
    options.frames = given->frames > 0 ? given->frames : scene->frames;
    options.quality.culling = !scene->unculled;
    options.started_s = yd_now_s();
    if (scene->far_nodes > 0) {
        options.quality.far_nodes = scene->far_nodes;
    }
    if (scene->path) {
        options.has_eye = true;
        options.camera.pose = scene->path[0].pose;
    }
    return options;
}

static json_t *run(const yd_options *given, const yd_bench_scene *scene, yd_trial_kind kind,
                   yd_error *error) {
    trial state = {.scene = scene};
    yd_options options = options_for(given, scene);
    yd_shoot_desc desc = {
        .is_quiet = true,
        .lay_path = lay_path,
        .in_real_time = scene->frames == 0,
        .warm_up_frames = WARM_UP_FRAMES,
        .after_frame = kind == YD_SEARCH_FOR_HOLES ? keep_sky : count_quads,
        .after_all = kind == YD_SEARCH_FOR_HOLES ? count_holes : describe_run,
        .context = &state,
    };
    if (kind == YD_REHEARSAL) {
        options.frames = REHEARSED_FRAMES;
        options.camera.width = options.camera.height = REHEARSED_PIXELS;
        desc.after_all = describe_driver;
    }
    bool ok = yd_shoot(&options, &desc, error);
    for (size_t i = 0; i < state.glances.count; i++) {
        free(state.glances.items[i].sky);
    }
    free(state.glances.items);
    return ok ? state.found : nullptr;
}

/* Leaves the statistics in the file, or else the error. */
[[noreturn]] static void run_as_child(const yd_options *options, const yd_bench_scene *scene,
                                      yd_trial_kind kind, int file) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    yd_error error = {};
    json_t *found = run(options, scene, kind, &error);
    if (!found) {
        exit(write(file, &error, sizeof error) == sizeof error ? EXIT_EXPLAINED : EXIT_FAILURE);
    }
    bool is_written = json_dumpfd(found, file, 0) == 0;
    json_decref(found);
    exit(is_written ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* The parent's */

static json_t *collect(pid_t child, int file, const char *name, yd_error *error) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    lseek(file, 0, SEEK_SET);
    json_t *found = status == 0 ? json_loadfd(file, 0, nullptr) : nullptr;
    if (WIFSIGNALED(status)) {
        yd_error_set(error, "the scene %s ended: %s; if memory ran out, try a smaller --memory",
                     name, strsignal(WTERMSIG(status)));
    } else if (!found &&
               (WEXITSTATUS(status) != EXIT_EXPLAINED || read(file, error, sizeof *error) <= 0)) {
        yd_error_set(error, "the scene %s ended without a result", name);
    }
    return found;
}

json_t *yd_bench_try(const yd_options *options, const yd_bench_scene *scene, yd_trial_kind kind,
                     yd_error *error) {
    fflush(nullptr);          /* or the child would write it again */
    signal(SIGCHLD, SIG_DFL); /* were it ignored, no status would be left */
    int file = memfd_create("trial", MFD_CLOEXEC);
    pid_t child = file >= 0 ? fork() : -1;
    if (child == 0) {
        run_as_child(options, scene, kind, file);
    }
    if (child < 0) {
        yd_error_set(error, "cannot start the scene %s: %s", scene->name, strerror(errno));
    }
    json_t *found = child > 0 ? collect(child, file, scene->name, error) : nullptr;
    if (file >= 0) {
        close(file);
    }
    return found;
}

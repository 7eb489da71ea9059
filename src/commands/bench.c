#include "app/stats.h"
#include "base/jobs.h"
#include "commands/bench_trial.h"
#include "commands/commands.h"

#include <string.h>

typedef struct benching {
    const yd_options *options;
    FILE *table;
    json_t *hardware, *scenes;
    unsigned rehearsed; /* places */
} benching;

/* The hardware */

static json_t *processor_name(void) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[256];
    char name[sizeof line] = "an unknown processor";
    while (file && fgets(line, sizeof line, file) &&
           sscanf(line, "model name : %255[^\n]", name) != 1) {
    }
    if (file) {
        fclose(file);
    }
    return json_string(name);
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* The table, which is also Markdown */

static const struct {
    const char *heading, *key;
    int decimals;
} columns[] = {
    {"Frames", "frames", 0},         {"Median ms", "frame_ms_median", 2},
    {"99th ms", "frame_ms_p99", 2},  {"Main ms", "main_ms_median", 2},
    {"Main 99th", "main_ms_p99", 2}, {"Mean quads", "quads_mean", 0},
    {"Peak MiB", "peak_mib", 0},     {"Load s", "complete_s", 2},
    {"Holes", "holes", 0},
};

enum { NAME_WIDTH = 15 };

static void print_heading(const benching *state) {
    static const char rule[] = "---------------";
    const yd_options *options = state->options;
    const json_t *hardware = state->hardware;
    fprintf(state->table, "Yonder %s at %dx%d, on %.0f cores of %s\n%s, OpenGL %s\n\n", YD_VERSION,
            options->camera.width, options->camera.height, number_at(hardware, "cores"),
            text_at(hardware, "processor"), text_at(hardware, "renderer"),
            text_at(hardware, "gl_version"));
    fprintf(state->table, "| %-*s |", NAME_WIDTH, "Scene");
    for (size_t i = 0; i < YD_COUNT(columns); i++) {
        fprintf(state->table, " %s |", columns[i].heading);
    }
    fprintf(state->table, "\n| %.*s |", NAME_WIDTH, rule);
    for (size_t i = 0; i < YD_COUNT(columns); i++) {
        fprintf(state->table, " %.*s: |", (int)strlen(columns[i].heading) - 1, rule);
    }
    fprintf(state->table, "\n");
}

static void print_row(FILE *table, const char *name, const json_t *figures) {
    fprintf(table, "| %-*s |", NAME_WIDTH, name);
    for (size_t i = 0; i < YD_COUNT(columns); i++) {
        int width = (int)strlen(columns[i].heading);
        if (json_object_get(figures, columns[i].key)) {
            fprintf(table, " %*.*f |", width, columns[i].decimals,
                    number_at(figures, columns[i].key));
        } else {
            fprintf(table, " %*s |", width, "");
        }
    }
    fprintf(table, "\n");
}

/* Scenes */

static bool rehearse(benching *state, const yd_bench_scene *scene, yd_error *error) {
    if (state->rehearsed & scene->place) {
        return true;
    }
    state->rehearsed |= scene->place;
    json_t *driver = yd_bench_try(state->options, scene, YD_REHEARSAL, error);
    return driver && json_object_update_new(state->hardware, driver) == 0;
}

static json_t *describe_path(const yd_waypoint *path) {
    json_t *lines = json_array();
    for (int i = 0; path && i < YD_BENCH_WAYPOINTS; i++) {
        const yd_pose *pose = &path[i].pose;
        json_array_append_new(lines, json_pack("[ffffff]", path[i].seconds, pose->eye[0],
                                               pose->eye[1], pose->eye[2], pose->yaw, pose->pitch));
    }
    return lines;
}

/* Reading a frame back takes time and memory, so holes are looked for in a flight of their own. */
static bool run_scene(benching *state, const yd_bench_scene *scene, yd_error *error) {
    json_t *figures = yd_bench_try(state->options, scene, YD_TIMED_RUN, error);
    if (!figures) {
        return false;
    }
    json_object_set_new(state->scenes, scene->name, figures);
    json_object_set_new(figures, "path", describe_path(scene->path));
    if (scene->frames == 0) {
        json_t *holes = yd_bench_try(state->options, scene, YD_SEARCH_FOR_HOLES, error);
        if (!holes) {
            return false;
        }
        json_object_update_new(figures, holes);
    }
    print_row(state->table, scene->name, figures);
    return true;
}

typedef bool scene_step(benching *state, const yd_bench_scene *scene, yd_error *error);

static bool for_each(benching *state, yd_bench_choice choice, scene_step *step, yd_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < yd_bench_scene_count; i++) {
        ok = !(choice >> i & 1) || step(state, &yd_bench_scenes[i], error);
    }
    return ok;
}

bool yd_run_bench(const yd_options *options, yd_error *error) {
    bool stats_take_stdout = options->stats_path && strcmp(options->stats_path, "-") == 0;
    benching state = {
        .options = options,
        .table = stats_take_stdout ? stderr : stdout,
        .hardware = json_pack("{sosi}", "processor", processor_name(), "cores", yd_thread_count(0)),
        .scenes = json_object(),
    };
    json_t *stats = yd_must(json_pack("{sss[ii]soso}", "version", YD_VERSION, "size",
                                      options->camera.width, options->camera.height, "hardware",
                                      state.hardware, "scenes", state.scenes));
    yd_bench_choice choice = options->bench_scenes;
    bool ok = yd_bench_settle_choice(options->source, &choice, error) &&
              for_each(&state, choice, rehearse, error);
    if (ok) {
        print_heading(&state);
    }
    ok = ok && for_each(&state, choice, run_scene, error) &&
         yd_stats_write(stats, options->stats_path, error);
    json_decref(stats);
    return ok;
}

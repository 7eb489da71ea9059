/* options.h: the command line. */
#ifndef YD_OPTIONS_H
#define YD_OPTIONS_H

#include "app/settings.h"
#include "bake/bake.h"
#include "base/error.h"
#include "net/address.h"
#include "play/lookout.h"
#include "region/race.h"
#include "view/camera.h"
#include "view/inspection.h"
#include "view/quality.h"

#include <stdio.h>

enum { YD_MAX_PICTURE_PIXELS = 65536, YD_MAX_WINDOW_PIXELS = 16384 }; /* along each side */

/* Each is a bit, so that an option can name the commands that it is for. */
typedef enum yd_command {
    YD_NO_COMMAND = 0,
    YD_DEMO = 1,
    YD_VIEW = 2,
    YD_RENDER = 4,
    YD_INDEX = 8,
    YD_JOIN = 16,
    YD_STORE = 32,
    YD_MATERIAL_FIELD = 64,
    YD_LIGHTING_CHART = 128,
    YD_PLAY = 256,
    YD_SERVE = 512,
    YD_MAP = 1024,
    YD_BAKE = 2048,
    YD_BENCH = 4096,
    YD_DESCRIBE = 8192,
} yd_command;

typedef enum yd_store_action {
    YD_STORE_LIST,
    YD_STORE_SIZE,
    YD_STORE_RENAME,
    YD_STORE_REMOVE,
    YD_STORE_EXPORT
} yd_store_action;

typedef enum yd_description {
    YD_FOR_MAN,
    YD_FOR_BASH,
    YD_FOR_ZSH,
    YD_FOR_FISH,
    YD_DESCRIPTION_COUNT
} yd_description;

/* Text is borrowed from the arguments, and is null if it was not given. */
typedef struct yd_options {
    yd_command command;
    yd_description description;
    const char *source; /* as it was typed; the next four say what it means */
    yd_address address; /* its port is 0 unless the source is one */
    const char *store_name, *replay_path;
    bool live; /* a server is to be joined, or a recording played */
    yd_store_action store_action;
    const char *store_operands[2];
    const char *password; /* that of a server of our own */
    const char *password_path, *record_path, *game, *texture_pack;
    yd_race_desc race;
    const char *assets; /* as it was typed; `race` says what it means */
    yd_horizon_choice horizon;
    bool predict, no_predict;
    const char *picture_path, *depth_path, *stats_path, *camera_path, *cache_folder;
    const char *requests_path;
    const char *bookmarks_path, *dial, *start_at;
    double gate_timeout_s;
    struct {
        const struct yd_bookmark *marks;
        size_t count;
        double dialled_s; /* when the first began to dial the second */
    } built_in;           /* the demo's gates */
    bool in_window;
    yd_camera camera;
    bool has_eye, has_yaw, has_pitch, has_time, has_clock;
    const char *settings[YD_SET_FIRST_KEY]; /* those that options set, as text */
    yd_quality quality;
    yd_inspection inspection;
    double hours, clock_s;
    double fps, smooth_s;
    int supersample, part_pixels;
    bool isometric, panorama;
    int map_corners[4], map_slice[2];
    int map_scale; /* 0 if not given */
    bool has_area;
    int memory_mib;
    int frames;            /* 0 if not given */
    int threads;           /* at least 1 */
    uint64_t bench_scenes; /* a yd_bench_choice */
    yd_bake_desc bake;
    const char *layer_nodes;
    bool plain, no_occlusion, no_wait, may_register, once, help, version;
    double started_s; /* when the program did */
} yd_options;

/* False for a wrong call. */
[[nodiscard]] bool yd_options_parse(int count, char *const *arguments, yd_options *options,
                                    yd_error *error);

/* True if the picture is one that could be drawn in one go, as a window's frame is. */
bool yd_options_fit_a_window(const yd_options *options);

/* Puts what the command line says over what the settings did. None of that is to be saved. */
void yd_options_override(const yd_options *options, yd_settings *settings);

#endif

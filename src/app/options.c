#include "app/options.h"

#include "app/arguments.h"
#include "app/bench_scenes.h"
#include "app/command_table.h"
#include "base/files.h"
#include "base/jobs.h"
#include "base/numbers.h"
#include "gate/gate.h"
#include "map/tile.h"

#include <string.h>

enum { PANORAMA_HEIGHT = 2048 };

static bool take_option(yd_arguments *state, const char *argument, yd_options *options,
                        yd_error *error) {
    const yd_option *entry = yd_option_find(strcmp(argument, "-h") == 0 ? "--help" : argument);
    if (!entry && yd_path_exists(argument)) {
        return yd_fail(error, "%s looks like an option; write ./%s", argument, argument);
    }
    if (!entry) {
        return yd_fail(error, "there is no option %.*s", (int)strcspn(argument, "="), argument);
    }
    const char *name = yd_option_name(entry);
    const char *placeholder = yd_option_placeholder(entry);
    const char *equals = strchr(argument, '=');
    const char *text = equals ? equals + 1 : "";
    if (equals && !placeholder) {
        return yd_fail(error, "%s takes no value", name);
    }
    if (!equals && placeholder) {
        if (state->next == state->end) {
            return yd_fail(error, "%s needs %s after it", name, placeholder);
        }
        text = *state->next++;
    }
    state->given |= yd_option_bit(entry);
    return yd_option_take(entry, text, options, error);
}

static bool take_scene_or_world(const char *argument, yd_options *options, yd_error *error) {
    yd_bench_choice scene = yd_bench_scene_named(argument);
    options->bench_scenes |= scene;
    if (scene) {
        return true;
    }
    if (!yd_path_exists(argument)) {
        return yd_bench_refuse_name(yd_argument_shown(argument), error);
    }
    if (options->source) {
        return yd_fail(error, "bench takes one world, and \"%s\" is a second", argument);
    }
    options->source = argument;
    return true;
}

static bool take_operand(yd_arguments *state, const char *argument, yd_options *options,
                         yd_error *error) {
    if (options->command == YD_NO_COMMAND) {
        options->command = yd_command_named(argument);
        return options->command != YD_NO_COMMAND ||
               yd_fail(error, "there is no command \"%s\"", yd_argument_shown(argument));
    }
    if (options->command == YD_BENCH) {
        return take_scene_or_world(argument, options, error);
    }
    int most = options->command == YD_STORE ? YD_MAX_OPERANDS : yd_takes_operand(options->command);
    if (state->operand_count == most) {
        bool after_address = state->operand_count > 0 && yd_is_address(state->operands[0]);
        return after_address
                   ? yd_fail(error, "there is an argument too many after the address; a "
                                    "password is never given as one")
                   : yd_fail(error, "\"%s\" is one argument too many", yd_argument_shown(argument));
    }
    state->operands[state->operand_count++] = argument;
    return true;
}

/* What follows from the options that were given, and from those that were not. */
static void fill_in(const yd_arguments *state, yd_options *options) {
    options->has_area = yd_was_given(state, "--area");
    options->has_eye = yd_was_given(state, "--eye");
    options->has_yaw = yd_was_given(state, "--yaw");
    options->has_pitch = yd_was_given(state, "--pitch");
    options->has_time = yd_was_given(state, "--time");
    options->has_clock = yd_was_given(state, "--clock");
    if (options->command == YD_DEMO && !yd_was_given(state, "--gate-timeout")) {
        options->gate_timeout_s = 0;
    }
    options->threads = yd_thread_count(options->threads);
    if (yd_was_given(state, "--size")) {
        options->settings[YD_SET_FULL_SCREEN] = "off";
    } else if (options->panorama) {
        options->camera.width = 2 * PANORAMA_HEIGHT;
        options->camera.height = PANORAMA_HEIGHT;
    }
    options->settings[YD_SET_CULLING] = options->no_occlusion ? "off" : nullptr;

    yd_settings settings = yd_settings_create();
    yd_options_override(options, &settings);
    options->quality = yd_settings_quality(&settings);
    options->camera.fov = yd_settings_get(&settings, YD_SET_FOV);
    options->texture_pack = options->settings[YD_SET_TEXTURE_PACK];
    if (options->assets && strstr(options->assets, "://")) {
        options->race.service_url = options->assets;
    } else {
        options->race.folder = options->assets;
    }
}

bool yd_options_parse(int count, char *const *arguments, yd_options *options, yd_error *error) {
    *options = (yd_options){
        .camera = {.width = 1280, .height = 720},
        .hours = 12,
        .gate_timeout_s = (double)YD_GATE_TIMEOUT_TICKS / YD_GATE_TICKS_A_SECOND,
        .fps = 30,
        .supersample = 1,
        .part_pixels = 2048,
        .map_slice = {-YD_MAP_REACH, YD_MAP_REACH},
        .memory_mib = 1024,
        .started_s = yd_now_s(),
    };
    yd_arguments state = {.next = arguments + 1, .end = arguments + count};
    bool options_ended = false;
    bool ok = true;
    while (ok && state.next < state.end) {
        const char *argument = *state.next++;
        if (options_ended || argument[0] != '-') {
            ok = take_operand(&state, argument, options, error);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else {
            ok = take_option(&state, argument, options, error);
        }
    }
    if (ok) {
        fill_in(&state, options);
    }
    return ok && (options->help || options->version || yd_arguments_check(&state, options, error));
}

bool yd_options_fit_a_window(const yd_options *options) {
    return !options->panorama &&
           yd_max(options->camera.width, options->camera.height) <= YD_MAX_WINDOW_PIXELS;
}

void yd_options_override(const yd_options *options, yd_settings *settings) {
    if (options->settings[YD_SET_QUALITY]) {
        yd_settings_follow_tier(settings);
    }
    for (yd_setting setting = 0; setting < YD_SET_FIRST_KEY; setting++) {
        yd_error unused; /* they have been parsed once already */
        if (options->settings[setting]) {
            (void)yd_settings_parse(settings, setting, options->settings[setting], &unused);
        }
    }
}

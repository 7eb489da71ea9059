#include "app/options.h"

#include "app/bench_scenes.h"
#include "app/option_table.h"
#include "base/files.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "gate/gate.h"
#include "map/tile.h"
#include "sources/source.h"

#include <string.h>

enum { MAX_OPERANDS = 3, PANORAMA_HEIGHT = 2048 };

typedef struct command_entry {
    yd_command command;
    const char *name, *operands, *help;
} command_entry;

static const command_entry commands[] = {
    {YD_DEMO, "demo", "", "Show the built-in scene in a window, or with -o as a picture."},
    {YD_VIEW, "view", "SOURCE", "Fly through a world in a window. F1 there lists the keys."},
    {YD_RENDER, "render", "SOURCE -o FILE.png", "Draw one complete view, with no display."},
    {YD_MAP, "map", "SOURCE -o FILE.png",
     "Draw it from above. With -o DIR/, as a page that zooms."},
    {YD_INDEX, "index", "WORLD", "Prepare or refresh the cache. The others do so when needed."},
    {YD_JOIN, "join", "luanti://NAME@HOST[:PORT]",
     "Play on a Luanti server, and remember what it sends."},
    {YD_PLAY, "play", "WORLD", "Play one of your own worlds, with its horizon. Needs Luanti."},
    {YD_SERVE, "serve", "WORLD",
     "Run beside a Luanti server, and keep what the mod sends in WORLD/yonder."},
    {YD_BAKE, "bake", "INPUT -o WORLD",
     "Make a Luanti world, in the new folder that -o names, from a heightmap, a bake or a region."},
    {YD_STORE, "store", "[list | size NAME | rename NAME NEW | remove NAME | export NAME DIR]",
     "Look after what servers have sent. export makes a Luanti world of it."},
    {YD_BENCH, "bench", "[WORLD] [SCENE...]",
     "Time named scenes on this machine. With no world, those of the built-in landscape."},
    {YD_MATERIAL_FIELD, "material-field", "WORLD",
     "Compare the colour of each of its game's tiles, near and far."},
    {YD_LIGHTING_CHART, "lighting-chart", "",
     "Print haze against distance, and occlusion beside its integral."},
};

static const struct {
    const char *name, *operands;
    int operand_count;
} store_actions[] = {
    [YD_STORE_LIST] = {"list", "nothing", 0},      [YD_STORE_SIZE] = {"size", "NAME", 1},
    [YD_STORE_RENAME] = {"rename", "NAME NEW", 2}, [YD_STORE_REMOVE] = {"remove", "NAME", 1},
    [YD_STORE_EXPORT] = {"export", "NAME DIR", 2},
};

/* Arguments */

/* An address in the wrong place is not repeated, since it may have a password in it. */
static const char *shown(const char *argument) {
    return strchr(argument, '@') && strchr(argument, ':') ? "luanti://..." : argument;
}

typedef struct parser {
    char *const *next, *const *end;
    yd_option_set given;
    const char *operands[MAX_OPERANDS];
    int operand_count;
} parser;

static bool was_given(const parser *state, const char *name) {
    return state->given & yd_option_bit(yd_option_find(name));
}

static bool take_option(parser *state, const char *argument, yd_options *options, yd_error *error) {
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

static bool takes_source(const yd_options *options) {
    return !(options->command & (YD_DEMO | YD_LIGHTING_CHART | YD_BENCH));
}

static bool take_scene_or_world(const char *argument, yd_options *options, yd_error *error) {
    yd_bench_choice scene = yd_bench_scene_named(argument);
    options->bench_scenes |= scene;
    if (scene) {
        return true;
    }
    if (!yd_path_exists(argument)) {
        return yd_bench_refuse_name(shown(argument), error);
    }
    if (options->source) {
        return yd_fail(error, "bench takes one world, and \"%s\" is a second", argument);
    }
    options->source = argument;
    return true;
}

static bool take_operand(parser *state, const char *argument, yd_options *options,
                         yd_error *error) {
    for (size_t i = 0; options->command == YD_NO_COMMAND && i < YD_COUNT(commands); i++) {
        if (strcmp(argument, commands[i].name) == 0) {
            options->command = commands[i].command;
            return true;
        }
    }
    if (options->command == YD_NO_COMMAND) {
        return yd_fail(error, "there is no command \"%s\"", shown(argument));
    }
    if (options->command == YD_BENCH) {
        return take_scene_or_world(argument, options, error);
    }
    int most = options->command == YD_STORE ? MAX_OPERANDS : takes_source(options);
    if (state->operand_count == most) {
        bool after_address = state->operand_count > 0 && yd_is_address(state->operands[0]);
        return after_address ? yd_fail(error, "there is an argument too many after the address; a "
                                              "password is never given as one")
                             : yd_fail(error, "\"%s\" is one argument too many", shown(argument));
    }
    state->operands[state->operand_count++] = argument;
    return true;
}

static bool understand_store_action(const parser *state, yd_options *options, yd_error *error) {
    const char *name = state->operand_count > 0 ? state->operands[0] : "list";
    for (size_t i = 0; i < YD_COUNT(store_actions); i++) {
        if (strcmp(name, store_actions[i].name) == 0) {
            options->store_action = (yd_store_action)i;
            memcpy(options->store_operands, &state->operands[1], sizeof options->store_operands);
            return yd_max(state->operand_count - 1, 0) == store_actions[i].operand_count ||
                   yd_fail(error, "store %s takes %s", name, store_actions[i].operands);
        }
    }
    return yd_fail(error, "store can list, size, rename, remove or export, but not \"%s\"",
                   shown(name));
}

/* What follows the prefix, or null. */
static const char *after(const char *prefix, const char *text) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : nullptr;
}

static bool check_seed(const char *source, yd_error *error) {
    const char *text = yd_seed_in_path(source);
    uint64_t seed = 0;
    if (!text || yd_parse_seed(text, &seed)) {
        return true;
    }
    if (yd_path_exists(source)) {
        return yd_fail(error, "%s looks like a seed; write ./%s", source, source);
    }
    return yd_fail(
        error,
        "seed: takes a whole number of up to 64 bits, as in a world's map_meta.txt, not \"%s\"",
        text);
}

static bool understand_source(const parser *state, yd_options *options, yd_error *error) {
    const char *source = options->source = state->operands[0];
    if (!source) {
        return yd_fail(error, options->command == YD_JOIN
                                  ? "name a server: luanti://NAME@HOST[:PORT]"
                                  : "name a world: its folder, or its map.sqlite");
    }
    if (options->command == YD_PLAY) {
        options->live = true;
        return !yd_is_address(source) ||
               yd_fail(error, "play takes a world; join takes an address");
    }
    if (yd_is_address(source) && !yd_address_parse(source, &options->address, error)) {
        return false;
    }
    if (!check_seed(source, error)) {
        return false;
    }
    options->replay_path = after("replay:", source);
    options->live =
        options->command & YD_JOINING && (options->replay_path || options->address.player[0]);
    if (options->live && (options->bookmarks_path || options->dial || options->start_at)) {
        return yd_fail(error, "a server has its own gates and moves its own players, so there can "
                              "be no --bookmarks, --dial or --at");
    }
    if (options->live) {
        return !options->camera_path ||
               yd_fail(error,
                       "on a server the player's eye is the camera, so there can be no --path");
    }
    bool for_server = options->may_register || options->password_path || options->store_name ||
                      options->record_path;
    if (options->command == YD_JOIN || for_server) {
        return yd_fail(
            error, "to join a server, give its address and your name: luanti://NAME@HOST[:PORT]");
    }
    options->store_name = after("store:", source);
    return !options->replay_path || yd_fail(error, "only join and render play a recording");
}

/* Options that do not go together */

static bool check_pairs(const parser *state, yd_error *error) {
    static const char *const needs[][2] = {{"--span", "--isometric"}, {"--smooth", "--path"}};
    static const struct {
        const char *one, *other, *reason;
    } clashes[] = {
        {"--at", "--eye", "each says where the camera is"},
        {"--at", "--path", "each says where the camera is"},
        {"--panorama", "--isometric", "they are different cameras"},
        {"--panorama", "--fov", "a panorama shows every direction"},
        {"--panorama", "--pitch", "a panorama is level"},
        {"--isometric", "--fov", "--span says how much it shows"},
        {"--no-wait", "--panorama", "it writes frames as a window would show them"},
        {"--no-wait", "--supersample", "it writes frames as a window would show them"},
        {"--no-wait", "--part-size", "it writes frames as a window would show them"},
    };
    for (size_t i = 0; i < YD_COUNT(needs); i++) {
        if (was_given(state, needs[i][0]) && !was_given(state, needs[i][1])) {
            return yd_fail(error, "%s needs %s", needs[i][0], needs[i][1]);
        }
    }
    for (size_t i = 0; i < YD_COUNT(clashes); i++) {
        if (was_given(state, clashes[i].one) && was_given(state, clashes[i].other)) {
            return yd_fail(error, "%s does not go with %s: %s", clashes[i].one, clashes[i].other,
                           clashes[i].reason);
        }
    }
    return true;
}

static bool check_ranges(const parser *state, const yd_options *options, yd_error *error) {
    const double *metres = options->bake.heightmap.range_metres;
    if (was_given(state, "--height-range") && metres[0] == metres[1]) {
        return yd_fail(error, "--height-range takes two different heights");
    }
    if (options->dial && !strchr(options->dial, ',')) {
        return yd_fail(error, "--dial takes two gates with a comma between, not \"%s\"",
                       options->dial);
    }
    return options->map_slice[0] <= options->map_slice[1] ||
           yd_fail(error, "--slice takes the lower height first");
}

static bool check_camera(const yd_options *options, yd_error *error) {
    if (options->isometric && options->live) {
        return yd_fail(error, "on a server the player's eye is the camera, so there can be no "
                              "--isometric; draw what it has sent, with luanti://HOST[:PORT]");
    }
    if (yd_options_fit_a_window(options)) {
        return true;
    }
    if (options->no_wait || options->command & (YD_VIEW | YD_JOIN | YD_PLAY | YD_BENCH)) {
        return yd_fail(error, "--size takes at most %d pixels a side for a window or --no-wait",
                       YD_MAX_WINDOW_PIXELS);
    }
    return options->picture_path || options->depth_path || options->command != YD_RENDER ||
           yd_fail(error, "say where the picture goes, with -o FILE.png");
}

static bool check_whole(const parser *state, yd_options *options, yd_error *error) {
    if (options->command == YD_NO_COMMAND) {
        return yd_fail(error, "name a command: demo, view, render, map, index, join, play, serve, "
                              "bake, store or bench");
    }
    if (!yd_option_check_command(state->given, options->command, error) ||
        !check_ranges(state, options, error)) {
        return false;
    }
    if (options->command == YD_STORE) {
        return understand_store_action(state, options, error);
    }
    if (options->command == YD_BAKE) {
        options->source = state->operands[0];
        return (options->source && options->picture_path) ||
               yd_fail(error, "bake takes a heightmap, a bake or a region, and -o with the new "
                              "world's folder");
    }
    if (takes_source(options) && !understand_source(state, options, error)) {
        return false;
    }
    if (!check_pairs(state, error) || !check_camera(options, error)) {
        return false;
    }
    if (options->command == YD_MAP && !options->picture_path) {
        return yd_fail(error, "say where the map goes, with -o FILE.png or -o DIR/");
    }
    bool has_output = options->picture_path || options->depth_path || options->stats_path ||
                      options->requests_path;
    return has_output || options->command != YD_RENDER ||
           yd_fail(error, "say where the picture goes, with -o FILE.png");
}

/* What follows from the options that were given, and from those that were not. */
static void fill_in(const parser *state, yd_options *options) {
    options->has_area = was_given(state, "--area");
    options->has_eye = was_given(state, "--eye");
    options->has_yaw = was_given(state, "--yaw");
    options->has_pitch = was_given(state, "--pitch");
    options->has_time = was_given(state, "--time");
    options->has_clock = was_given(state, "--clock");
    if (options->command == YD_DEMO && !was_given(state, "--gate-timeout")) {
        options->gate_timeout_s = 0;
    }
    options->threads = yd_thread_count(options->threads);
    if (was_given(state, "--size")) {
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
    parser state = {.next = arguments + 1, .end = arguments + count};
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
    return ok && (options->help || options->version || check_whole(&state, options, error));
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

/* Help */

void yd_options_print_help(yd_command command, FILE *file) {
    unsigned listed = command == YD_NO_COMMAND ? YD_ALL : command;
    fprintf(file, "Yonder draws Luanti worlds to the horizon.\n\n");
    for (size_t i = 0; i < YD_COUNT(commands); i++) {
        if (commands[i].command & listed) {
            fprintf(file, "  yonder %s %s\n      %s\n", commands[i].name, commands[i].operands,
                    commands[i].help);
        }
    }
    if (listed & (YD_VIEW | YD_RENDER | YD_MAP | YD_INDEX)) {
        fprintf(
            file,
            "\nWORLD is a world's folder or its map.sqlite. Only play and serve write to it.\n"
            "SOURCE is that, or what a server has sent: store:NAME or luanti://HOST[:PORT].\n"
            "It may also be seed:NUMBER, a heightmap or a bake, whose land is predicted.\n"
            "Or it is a region: an OAR, packed or not, or a .r32 or .raw terrain.\n"
            "Given luanti://NAME@HOST[:PORT], render logs in and draws what the player sees.\n");
    }
    if (command == YD_BENCH) {
        yd_bench_print_scenes(file);
    }
    yd_option_print_all(listed, file);
}

#include "app/arguments.h"

#include "app/command_table.h"
#include "base/files.h"
#include "base/numbers.h"
#include "sources/source.h"

#include <string.h>

const char *yd_argument_shown(const char *argument) {
    return strchr(argument, '@') && strchr(argument, ':') ? "luanti://..." : argument;
}

bool yd_was_given(const yd_arguments *state, const char *name) {
    return state->given & yd_option_bit(yd_option_find(name));
}

/* Operands */

static bool understand_store_action(const yd_arguments *state, yd_options *options,
                                    yd_error *error) {
    const char *name = state->operand_count > 0 ? state->operands[0] : "list";
    for (size_t i = 0; i < YD_COUNT(yd_store_actions); i++) {
        if (strcmp(name, yd_store_actions[i].name) == 0) {
            options->store_action = (yd_store_action)i;
            memcpy(options->store_operands, &state->operands[1], sizeof options->store_operands);
            return yd_max(state->operand_count - 1, 0) == yd_store_actions[i].operand_count ||
                   yd_fail(error, "store %s takes %s", name, yd_store_actions[i].operands);
        }
    }
    return yd_fail(error, "store can list, size, rename, remove or export, but not \"%s\"",
                   yd_argument_shown(name));
}

static bool understand_format(const yd_arguments *state, yd_options *options, yd_error *error) {
    for (yd_description i = 0; state->operand_count > 0 && i < YD_DESCRIPTION_COUNT; i++) {
        if (strcmp(state->operands[0], yd_description_names[i]) == 0) {
            options->description = i;
            return true;
        }
    }
    return yd_fail(error, "describe takes man, bash, zsh or fish");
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

static bool understand_source(const yd_arguments *state, yd_options *options, yd_error *error) {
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

static bool check_pairs(const yd_arguments *state, yd_error *error) {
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
        if (yd_was_given(state, needs[i][0]) && !yd_was_given(state, needs[i][1])) {
            return yd_fail(error, "%s needs %s", needs[i][0], needs[i][1]);
        }
    }
    for (size_t i = 0; i < YD_COUNT(clashes); i++) {
        if (yd_was_given(state, clashes[i].one) && yd_was_given(state, clashes[i].other)) {
            return yd_fail(error, "%s does not go with %s: %s", clashes[i].one, clashes[i].other,
                           clashes[i].reason);
        }
    }
    return true;
}

static bool check_ranges(const yd_arguments *state, const yd_options *options, yd_error *error) {
    const double *metres = options->bake.heightmap.range_metres;
    if (yd_was_given(state, "--height-range") && metres[0] == metres[1]) {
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

bool yd_arguments_check(const yd_arguments *state, yd_options *options, yd_error *error) {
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
    if (options->command == YD_DESCRIBE) {
        return understand_format(state, options, error);
    }
    if (options->command == YD_BAKE) {
        options->source = state->operands[0];
        return (options->source && options->picture_path) ||
               yd_fail(error, "bake takes a heightmap, a bake or a region, and -o with the new "
                              "world's folder");
    }
    if (yd_takes_operand(options->command) && !understand_source(state, options, error)) {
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

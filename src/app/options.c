#include "app/options.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

enum { MAX_SIZE = 16384, MAX_OPERANDS = 3 };
enum {
    FLYING = YD_DEMO | YD_VIEW | YD_RENDER,
    DRAWING = FLYING | YD_JOIN,
    READING = DRAWING | YD_INDEX,
    JOINING = YD_JOIN | YD_RENDER,
    ALL = READING | YD_STORE,
};

typedef struct command_entry {
    yd_command command;
    const char *name, *operands, *help;
} command_entry;

static const command_entry commands[] = {
    {YD_DEMO, "demo", "", "Show the built-in scene in a window, or with -o as a picture."},
    {YD_VIEW, "view", "SOURCE", "Fly through a world in a window. F1 there lists the keys."},
    {YD_RENDER, "render", "SOURCE -o FILE.png", "Draw one complete view, with no display."},
    {YD_INDEX, "index", "WORLD", "Prepare or refresh the cache. The others do so when needed."},
    {YD_JOIN, "join", "luanti://NAME@HOST[:PORT]",
     "Play on a Luanti server, and remember what it sends."},
    {YD_STORE, "store", "[list | size NAME | rename NAME NEW | remove NAME | export NAME DIR]",
     "Look after what servers have sent. export makes a Luanti world of it."},
};

static const struct {
    const char *name, *operands;
    int operand_count;
} store_actions[] = {
    [YD_STORE_LIST] = {"list", "nothing", 0},      [YD_STORE_SIZE] = {"size", "NAME", 1},
    [YD_STORE_RENAME] = {"rename", "NAME NEW", 2}, [YD_STORE_REMOVE] = {"remove", "NAME", 1},
    [YD_STORE_EXPORT] = {"export", "NAME DIR", 2},
};

typedef enum value_kind { FLAG, PATH, NUMBER, WHOLE, POINT, SIZE, TIME } value_kind;

typedef struct option_entry {
    const char *name, *placeholder;
    unsigned commands;
    value_kind kind;
    size_t field;
    double least, most;
    const char *help;
} option_entry;

#define AT(field) offsetof(yd_options, field)

/* clang-format off */
static const option_entry entries[] = {
    {"-o", "FILE.png", YD_DEMO | YD_RENDER, PATH, AT(picture_path), 0, 0,
     "Where to write the picture. %d or %04d numbers the frames."},
    {"--eye", "X,Y,Z", DRAWING, POINT, AT(camera.pose.eye), -YD_MAX_COORDINATE, YD_MAX_COORDINATE,
     "Camera position. By default, a place with a good view."},
    {"--yaw", "DEGREES", DRAWING, NUMBER, AT(camera.pose.yaw), -1e6, 1e6,
     "0 faces +Z, and 90 faces -X."},
    {"--pitch", "DEGREES", DRAWING, NUMBER, AT(camera.pose.pitch), -90, 90,
     "Positive looks up."},
    {"--fov", "DEGREES", DRAWING, NUMBER, AT(camera.fov), 1, 170,
     "Vertical field of view (72)."},
    {"--size", "WxH", DRAWING, SIZE, AT(camera), 1, MAX_SIZE,
     "Size in pixels (1280x720)."},
    {"--far", "NODES", DRAWING, NUMBER, AT(quality.far_nodes), 1, 1e6,
     "How far to draw (8192)."},
    {"--detail", "PIXELS", DRAWING, NUMBER, AT(quality.detail_pixels), 0, 256,
     "The largest a coarse cell may appear (4). 0 draws every node."},
    {"--memory", "MIB", READING, WHOLE, AT(memory_mib), 8, 1 << 20,
     "Budget for terrain and meshes (1024). Past it, detail gives way."},
    {"--time", "HH:MM", DRAWING, TIME, AT(hours), 0, 0,
     "Time of day (12:00)."},
    {"--plain", nullptr, READING, FLAG, AT(plain), 0, 0,
     "Without the game's look: no plants, and cubes of one colour."},
    {"--texture-pack", "DIR", DRAWING, PATH, AT(texture_pack), 0, 0,
     "Use this Luanti texture pack: its folder, or its name."},
    {"--no-occlusion", nullptr, DRAWING, FLAG, AT(no_occlusion), 0, 0,
     "Draw hidden quads too. The picture is the same."},
    {"--depth", "FILE.pfm", YD_DEMO | YD_RENDER, PATH, AT(depth_path), 0, 0,
     "Also write each pixel's distance. 0 is sky."},
    {"--path", "FILE", FLYING, PATH, AT(camera_path), 0, 0,
     "Move along lines of \"seconds x y z yaw pitch\"."},
    {"--frames", "N", DRAWING, WHOLE, AT(frames), 1, 1e7,
     "Draw N frames once the view is complete, then stop."},
    {"--no-wait", nullptr, FLYING, FLAG, AT(no_wait), 0, 0,
     "Write a path's frames as drawn, without waiting for terrain."},
    {"--register", nullptr, JOINING, FLAG, AT(may_register), 0, 0,
     "Create the account if the server does not know the name."},
    {"--password-file", "FILE", JOINING, PATH, AT(password_path), 0, 0,
     "Read the password here, and not from $YONDER_PASSWORD or a prompt."},
    {"--store", "NAME", JOINING, PATH, AT(store_name), 0, 0,
     "Keep what the server sends in this store (the world's own)."},
    {"--record", "FILE", JOINING, PATH, AT(record_path), 0, 0,
     "Write what the server sends, to be played as replay:FILE."},
    {"--game", "ID", YD_VIEW | YD_RENDER | YD_INDEX | YD_STORE, PATH, AT(game), 0, 0,
     "The game, by its id or folder (the one that the world names)."},
    {"--cache", "DIR", ALL, PATH, AT(cache_folder), 0, 0,
     "Where to keep the cache ($XDG_CACHE_HOME/yonder)."},
    {"--threads", "N", READING, WHOLE, AT(threads), 1, YD_MAX_THREADS,
     "Worker threads (one for each core)."},
    {"--stats", "FILE.json", READING, PATH, AT(stats_path), 0, 0,
     "Write statistics. - is standard output."},
    {"--help", nullptr, ALL, FLAG, AT(help), 0, 0,
     "Show this help."},
    {"--version", nullptr, ALL, FLAG, AT(version), 0, 0,
     "Show the version."},
};
/* clang-format on */

/* Values */

/* Reads exactly `count` numbers, each within the entry's range. */
static bool parse_numbers(const option_entry *entry, const char *text, const char *separators,
                          double *numbers, int count) {
    char *copy = yd_format("%s", text);
    char *rest = copy;
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = rest && yd_parse_number(strsep(&rest, separators), &numbers[i]) &&
             numbers[i] >= entry->least && numbers[i] <= entry->most;
        ok = ok &&
             (entry->kind == NUMBER || entry->kind == POINT || numbers[i] == floor(numbers[i]));
    }
    ok = ok && !rest;
    free(copy);
    return ok;
}

static bool parse_time(const char *text, double *hours) {
    static const option_entry part = {.kind = WHOLE, .most = 59};
    double parts[2] = {};
    bool ok = parse_numbers(&part, text, ":", parts, 2);
    *hours = parts[0] + parts[1] / 60;
    return ok && *hours <= 24;
}

static bool parse_value(const option_entry *entry, const char *text, void *field) {
    double numbers[2] = {};
    bool ok = true;
    switch (entry->kind) {
    case FLAG:
        *(bool *)field = true;
        break;
    case PATH:
        *(const char **)field = text;
        ok = text[0] != '\0';
        break;
    case NUMBER:
    case POINT:
        ok = parse_numbers(entry, text, ",", field, entry->kind == POINT ? 3 : 1);
        break;
    case WHOLE:
        ok = parse_numbers(entry, text, "", numbers, 1);
        *(int *)field = ok ? (int)numbers[0] : 0;
        break;
    case SIZE:
        ok = parse_numbers(entry, text, "xX", numbers, 2);
        ((yd_camera *)field)->width = ok ? (int)numbers[0] : 0;
        ((yd_camera *)field)->height = ok ? (int)numbers[1] : 0;
        break;
    case TIME:
        ok = parse_time(text, field);
        break;
    }
    return ok;
}

static bool refuse_value(const option_entry *entry, const char *text, yd_error *error) {
    if (entry->least == entry->most) {
        return yd_fail(error, "%s takes %s, not \"%s\"", entry->name, entry->placeholder, text);
    }
    const char *whole = entry->kind == WHOLE || entry->kind == SIZE ? "whole " : "";
    return yd_fail(error, "%s takes %s, in %snumbers from %.0f to %.0f, not \"%s\"", entry->name,
                   entry->placeholder, whole, entry->least, entry->most, text);
}

/* Arguments */

/* An address in the wrong place is not repeated, since it may have a password in it. */
static const char *shown(const char *argument) {
    return strchr(argument, '@') && strchr(argument, ':') ? "luanti://..." : argument;
}

static const option_entry *find_option(const char *argument) {
    size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < YD_COUNT(entries); i++) {
        if (strlen(entries[i].name) == length && strncmp(entries[i].name, argument, length) == 0) {
            return &entries[i];
        }
    }
    return nullptr;
}

typedef struct parser {
    char *const *next, *const *end;
    bool given[YD_COUNT(entries)];
    const char *operands[MAX_OPERANDS];
    int operand_count;
} parser;

static bool was_given(const parser *state, const char *name) {
    return state->given[find_option(name) - entries];
}

static bool take_option(parser *state, const char *argument, yd_options *options, yd_error *error) {
    const option_entry *entry = find_option(strcmp(argument, "-h") == 0 ? "--help" : argument);
    if (!entry) {
        return yd_fail(error, "there is no option %.*s", (int)strcspn(argument, "="), argument);
    }
    const char *equals = strchr(argument, '=');
    const char *text = equals ? equals + 1 : "";
    if (equals && !entry->placeholder) {
        return yd_fail(error, "%s takes no value", entry->name);
    }
    if (!equals && entry->placeholder) {
        if (state->next == state->end) {
            return yd_fail(error, "%s needs %s after it", entry->name, entry->placeholder);
        }
        text = *state->next++;
    }
    state->given[entry - entries] = true;
    return parse_value(entry, text, (char *)options + entry->field) ||
           refuse_value(entry, text, error);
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
    int most = options->command == YD_STORE ? MAX_OPERANDS : options->command != YD_DEMO;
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

static bool understand_source(const parser *state, yd_options *options, yd_error *error) {
    const char *source = options->source = state->operands[0];
    if (!source) {
        return yd_fail(error, options->command == YD_JOIN
                                  ? "name a server: luanti://NAME@HOST[:PORT]"
                                  : "name a world: its folder, or its map.sqlite");
    }
    if (yd_is_address(source) && !yd_address_parse(source, &options->address, error)) {
        return false;
    }
    options->replay_path = after("replay:", source);
    options->live =
        options->command & JOINING && (options->replay_path || options->address.player[0]);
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

static bool check_whole(const parser *state, yd_options *options, yd_error *error) {
    if (options->command == YD_NO_COMMAND) {
        return yd_fail(error, "name a command: demo, view, render, index, join or store");
    }
    for (size_t i = 0; i < YD_COUNT(entries); i++) {
        if (state->given[i] && !(entries[i].commands & options->command)) {
            return yd_fail(error, "%s is not an option of this command", entries[i].name);
        }
    }
    if (options->command == YD_STORE) {
        return understand_store_action(state, options, error);
    }
    if (options->command != YD_DEMO && !understand_source(state, options, error)) {
        return false;
    }
    bool has_output = options->picture_path || options->depth_path || options->stats_path;
    return has_output || options->command != YD_RENDER ||
           yd_fail(error, "say where the picture goes, with -o FILE.png");
}

bool yd_options_parse(int count, char *const *arguments, yd_options *options, yd_error *error) {
    *options = (yd_options){
        .camera = {.fov = 72, .width = 1280, .height = 720},
        .quality = {.far_nodes = 8192,
                    .detail_pixels = 4,
                    .shadows = YD_COARSE_SHADOWS,
                    .ambient_occlusion = true,
                    .culling = true},
        .hours = 12,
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
    options->has_eye = was_given(&state, "--eye");
    options->has_yaw = was_given(&state, "--yaw");
    options->has_pitch = was_given(&state, "--pitch");
    options->has_time = was_given(&state, "--time");
    options->quality.culling = !options->no_occlusion;
    options->threads = yd_thread_count(options->threads);
    return ok && (options->help || options->version || check_whole(&state, options, error));
}

/* Help */

void yd_options_print_help(yd_command command, FILE *file) {
    unsigned listed = command == YD_NO_COMMAND ? ALL : command;
    fprintf(file, "Yonder draws Luanti worlds to the horizon.\n\n");
    for (size_t i = 0; i < YD_COUNT(commands); i++) {
        if (commands[i].command & listed) {
            fprintf(file, "  yonder %s %s\n      %s\n", commands[i].name, commands[i].operands,
                    commands[i].help);
        }
    }
    if (listed & (YD_VIEW | YD_RENDER | YD_INDEX)) {
        fprintf(
            file,
            "\nWORLD is a world's folder or its map.sqlite. It is never written to.\n"
            "SOURCE is that, or what a server has sent: store:NAME or luanti://HOST[:PORT].\n"
            "Given luanti://NAME@HOST[:PORT], render logs in and draws what the player sees.\n");
    }
    fprintf(file, "\nOptions, with their defaults:\n");
    for (size_t i = 0; i < YD_COUNT(entries); i++) {
        const option_entry *entry = &entries[i];
        if (entry->commands & listed) {
            fprintf(file, "  %s %-*s%s\n", entry->name, 21 - (int)strlen(entry->name),
                    entry->placeholder ? entry->placeholder : "", entry->help);
        }
    }
}

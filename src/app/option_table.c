#include "app/option_table.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/writer.h"
#include "map/tile.h"

#include <string.h>

enum { PICTURING = YD_DEMO | YD_RENDER };

typedef enum value_kind {
    FLAG,
    TEXT,
    PATH,
    NUMBER, /* these two take as many as the placeholder lists */
    WHOLE,
    SIZE,
    TIME,
    CHOICE,
    SEED,
    SETTING
} value_kind;

struct yd_option {
    const char *name, *placeholder;
    unsigned commands;
    value_kind kind;
    size_t field; /* an offset in yd_options, or a yd_setting */
    double least, most;
    const char *help;
};

#define AT(field) offsetof(yd_options, field)

/* clang-format off */
static const yd_option entries[] = {
    {"-o", "FILE.png", PICTURING | YD_MAP | YD_MATERIAL_FIELD | YD_BAKE, PATH, AT(picture_path), 0, 0,
     "The picture, or a bake's new world. %04d numbers frames; FILE.y4m is a film."},
    {"--eye", "X,Y,Z", YD_DRAWING, NUMBER, AT(camera.pose.eye), -YD_MAX_COORDINATE, YD_MAX_COORDINATE,
     "Camera position. By default, a place with a good view."},
    {"--yaw", "DEGREES", YD_DRAWING, NUMBER, AT(camera.pose.yaw), -1e6, 1e6,
     "0 faces +Z, and 90 faces -X."},
    {"--pitch", "DEGREES", YD_DRAWING, NUMBER, AT(camera.pose.pitch), -90, 90,
     "Positive looks up."},
    {"--fov", "DEGREES", YD_DRAWING, SETTING, YD_SET_FOV, 0, 0,
     "Vertical field of view (72)."},
    {"--size", "WxH", YD_DRAWING | YD_BENCH, SIZE, AT(camera), 1, YD_MAX_PICTURE_PIXELS,
     "Size in pixels (1280x720)."},
    {"--quality", "TIER", YD_DRAWING | YD_BENCH, SETTING, YD_SET_QUALITY, 0, 0,
     "low, medium or high (medium). It sets the next four."},
    {"--far", "NODES", YD_DRAWING | YD_LIGHTING_CHART, SETTING, YD_SET_FAR, 0, 0,
     "How far to draw (8192)."},
    {"--detail", "PIXELS", YD_DRAWING | YD_BENCH, SETTING, YD_SET_DETAIL, 0, 0,
     "The largest a coarse cell may appear (4). 0 draws every node."},
    {"--shadows", "KIND", YD_DRAWING | YD_BENCH, SETTING, YD_SET_SHADOWS, 0, 0,
     "The sun's shadows: off, coarse or fine (coarse)."},
    {"--ambient-occlusion", "on|off", YD_DRAWING | YD_BENCH, SETTING, YD_SET_AMBIENT_OCCLUSION, 0, 0,
     "Darken corners and hollows (on)."},
    {"--memory", "MIB", YD_READING | YD_BENCH, WHOLE, AT(memory_mib), 8, 1 << 20,
     "Budget for terrain and meshes (1024). Past it, detail gives way."},
    {"--time", "HH:MM", YD_DRAWING, TIME, AT(hours), 0, 0,
     "Time of day (12:00)."},
    {"--clock", "SECONDS", YD_DRAWING, NUMBER, AT(clock_s), 0, 1e6,
     "Stop animations, waves and clouds at this moment."},
    {"--plain", nullptr, YD_READING | YD_BENCH, FLAG, AT(plain), 0, 0,
     "Without the game's look: no plants, and cubes of one colour."},
    {"--predict", nullptr, YD_VIEW | YD_RENDER | YD_MAP | YD_INDEX, FLAG, AT(predict), 0, 0,
     "Also draw terrain that has not been generated."},
    {"--texture-pack", "DIR", YD_DRAWING | YD_MAP | YD_MATERIAL_FIELD, SETTING, YD_SET_TEXTURE_PACK, 0, 0,
     "Use this Luanti texture pack: its folder, or its name."},
    {"--assets", "DIR|URL", YD_VIEW | YD_RENDER | YD_MAP | YD_BAKE, PATH, AT(assets), 0, 0,
     "Where else to look for a region's textures and materials."},
    {"--no-occlusion", nullptr, YD_DRAWING, FLAG, AT(no_occlusion), 0, 0,
     "Draw hidden quads too. The picture is the same."},
    {"--depth", "FILE.pfm", PICTURING, PATH, AT(depth_path), 0, 0,
     "Also write each pixel's distance. 0 is sky."},
    {"--supersample", "N", PICTURING, WHOLE, AT(supersample), 1, 8,
     "Average N by N samples for each pixel (1)."},
    {"--isometric", nullptr, PICTURING, FLAG, AT(isometric), 0, 0,
     "Draw with parallel rays. By default, the whole world."},
    {"--span", "NODES", PICTURING, NUMBER, AT(camera.parallel_nodes), 1, 2e5,
     "How much an isometric picture shows, from top to bottom."},
    {"--panorama", nullptr, PICTURING, FLAG, AT(panorama), 0, 0,
     "Draw all around, as an equirectangular picture (4096x2048)."},
    {"--part-size", "PIXELS", PICTURING, WHOLE, AT(part_pixels), 32, 4096,
     "Draw a larger picture in parts of at most this square (2048)."},
    {"--path", "FILE", YD_FLYING, PATH, AT(camera_path), 0, 0,
     "Move along lines of \"seconds x y z yaw pitch\"."},
    {"--smooth", "SECONDS", YD_FLYING, NUMBER, AT(smooth_s), 0, 600,
     "Round off the path, by averaging over this long."},
    {"--bookmarks", "FILE", YD_FLYING, PATH, AT(bookmarks_path), 0, 0,
     "Use these bookmarks and their gates (in a window, the source's own)."},
    {"--at", "NAME", YD_FLYING, TEXT, AT(start_at), 0, 0,
     "Start at this bookmark, or before the gate with this address."},
    {"--dial", "FROM,TO", YD_FLYING, TEXT, AT(dial), 0, 0,
     "Dial at second 0, by bookmark or address. The gates open at 22.75."},
    {"--gate-timeout", "SECONDS", YD_FLYING, NUMBER, AT(gate_timeout_s), 0, 1e6,
     "Hang up this long after dialling began (60). 0 is never, as in demo."},
    {"--fps", "N", PICTURING, NUMBER, AT(fps), 1, 1000,
     "Frames for each second of a path or a film (30)."},
    {"--frames", "N", YD_DRAWING | YD_BENCH, WHOLE, AT(frames), 1, 1e7,
     "Draw N frames once the view is complete, then stop."},
    {"--no-wait", nullptr, YD_FLYING, FLAG, AT(no_wait), 0, 0,
     "Write a path's frames as drawn, without waiting for terrain."},
    {"--area", "X0,Z0,X1,Z1", YD_MAP, WHOLE, AT(map_corners), -YD_MAP_REACH, YD_MAP_REACH,
     "The nodes that a map covers, inclusive (the whole world)."},
    {"--scale", "N", YD_MAP, WHOLE, AT(map_scale), 1, 2 * YD_MAP_REACH,
     "Nodes along each side of a map's pixel (1, unless the world is large)."},
    {"--slice", "LOW,HIGH", YD_MAP, WHOLE, AT(map_slice), -YD_MAP_REACH, YD_MAP_REACH,
     "Map only the nodes at these heights, inclusive, to see caves."},
    {"--pixel-metres", "METRES", YD_BAKING, NUMBER, AT(bake.heightmap.pixel_metres), 0.01, 100000,
     "From one pixel of a heightmap to the next (as the file says)."},
    {"--height-range", "LOW,HIGH", YD_BAKING, NUMBER, AT(bake.heightmap.range_metres), -100000, 100000,
     "The heights of a heightmap's black and white, in metres."},
    {"--register", nullptr, YD_JOINING, FLAG, AT(may_register), 0, 0,
     "Create the account if the server does not know the name."},
    {"--password-file", "FILE", YD_JOINING, PATH, AT(password_path), 0, 0,
     "Read the password here, and not from $YONDER_PASSWORD or a prompt."},
    {"--store", "NAME", YD_JOINING | YD_PLAY, TEXT, AT(store_name), 0, 0,
     "Keep what the server sends in this store (the world's own)."},
    {"--horizon", "auto|goanna|off", YD_JOINING | YD_PLAY, CHOICE, AT(horizon), 0, 0,
     "Ask the server for far terrain: in any way, Goanna's, or not (auto)."},
    {"--no-predict", nullptr, YD_JOIN | YD_PLAY, FLAG, AT(no_predict), 0, 0,
     "Show only terrain that has been generated."},
    {"--record", "FILE", YD_JOINING | YD_PLAY, PATH, AT(record_path), 0, 0,
     "Write what the server sends, to be played as replay:FILE."},
    {"--game", "ID", YD_VIEW | YD_RENDER | YD_MAP | YD_INDEX | YD_STORE | YD_MATERIAL_FIELD | YD_BAKE, PATH, AT(game), 0, 0,
     "The game, by its id or folder (the world's, or for a seed Luanti's default)."},
    {"--node-metres", "METRES", YD_BAKING, NUMBER, AT(bake.node_metres), 0.01, 10000,
     "The size of a node in a bake (1, or as near as lets a heightmap fit)."},
    {"--sea-level", "METRES", YD_BAKING, NUMBER, AT(bake.sea_level_metres), -20000, 20000,
     "The elevation that a bake's sea reaches (0)."},
    {"--seed", "NUMBER", YD_BAKING, SEED, AT(bake.seed), 0, 0,
     "Decides where a bake's trees stand (0)."},
    {"--layer-nodes", "A,B,C,D", YD_BAKE, TEXT, AT(layer_nodes), 0, 0,
     "The nodes for a region's layers, the lowest first (the nearest in colour)."},
    {"--once", nullptr, YD_SERVE, FLAG, AT(once), 0, 0,
     "Prepare the world as it is now, and stop."},
    {"--cache", "DIR", YD_ALL, PATH, AT(cache_folder), 0, 0,
     "Where to keep the cache ($XDG_CACHE_HOME/yonder)."},
    {"--threads", "N", YD_READING | YD_SERVE | YD_BAKE | YD_BENCH, WHOLE, AT(threads), 1, YD_MAX_THREADS,
     "Worker threads (one for each core)."},
    {"--stats", "FILE.json", YD_READING | YD_SERVE | YD_BENCH, PATH, AT(stats_path), 0, 0,
     "Write statistics. - is standard output."},
    {"--inspect", "off|levels|overdraw|culling", YD_FLYING, CHOICE, AT(inspection), 0, 0,
     "A debug view. culling freezes what is drawn where the camera starts."},
    {"--requests", "FILE.csv", YD_DRAWING, PATH, AT(requests_path), 0, 0,
     "Log each request for terrain, with its level, distance and direction."},
    {"--help", nullptr, YD_ALL, FLAG, AT(help), 0, 0,
     "Show this help."},
    {"--version", nullptr, YD_ALL, FLAG, AT(version), 0, 0,
     "Show the version."},
};
/* clang-format on */

static_assert(YD_COUNT(entries) <= 64, "each has a bit");

/* Values */

/* Reads exactly `count` numbers, each within the entry's range. */
static bool parse_numbers(const yd_option *entry, const char *text, const char *separators,
                          double *numbers, int count) {
    char *copy = yd_format("%s", text);
    char *rest = copy;
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = rest && yd_parse_number(strsep(&rest, separators), &numbers[i]) &&
             numbers[i] >= entry->least && numbers[i] <= entry->most;
        ok = ok && (entry->kind == NUMBER || numbers[i] == floor(numbers[i]));
    }
    ok = ok && !rest;
    free(copy);
    return ok;
}

static bool parse_time(const char *text, double *hours) {
    static const yd_option part = {.kind = WHOLE, .most = 59};
    double parts[2] = {};
    bool ok = parse_numbers(&part, text, ":", parts, 2);
    *hours = parts[0] + parts[1] / 60;
    return ok && *hours <= 24;
}

/* The choices are in the placeholder, and are numbered from 0. */
static bool parse_choice(const yd_option *entry, const char *text, unsigned *choice) {
    yd_reader choices = yd_reader_of(yd_string_of(entry->placeholder));
    for (*choice = 0; yd_reader_has_more(&choices); ++*choice) {
        yd_string word = yd_read_until(&choices, '|');
        if (strlen(text) == word.length && strncasecmp(text, word.text, word.length) == 0) {
            return true;
        }
    }
    return false;
}

static int count_listed(const yd_option *entry) {
    int count = 1;
    for (const char *letter = entry->placeholder; *letter; letter++) {
        count += *letter == ',';
    }
    return count;
}

static bool parse_value(const yd_option *entry, const char *text, void *field) {
    double numbers[4] = {};
    bool ok = true;
    switch (entry->kind) {
    case FLAG:
        *(bool *)field = true;
        break;
    case TEXT:
    case PATH:
        *(const char **)field = text;
        ok = text[0] != '\0';
        break;
    case NUMBER:
        ok = parse_numbers(entry, text, ",", field, count_listed(entry));
        break;
    case WHOLE:
        ok = parse_numbers(entry, text, ",", numbers, count_listed(entry));
        for (int i = 0; ok && i < count_listed(entry); i++) {
            ((int *)field)[i] = (int)numbers[i];
        }
        break;
    case SIZE:
        ok = parse_numbers(entry, text, "xX", numbers, 2);
        ((yd_camera *)field)->width = ok ? (int)numbers[0] : 0;
        ((yd_camera *)field)->height = ok ? (int)numbers[1] : 0;
        break;
    case CHOICE:
        ok = parse_choice(entry, text, field);
        break;
    case SEED:
        ok = yd_parse_seed(text, field);
        break;
    default:
        ok = parse_time(text, field);
    }
    return ok;
}

static bool refuse_value(const yd_option *entry, const char *text, yd_error *error) {
    if (entry->least == entry->most) {
        return yd_fail(error, "%s takes %s, not \"%s\"", entry->name, entry->placeholder, text);
    }
    const char *whole = entry->kind == WHOLE || entry->kind == SIZE ? "whole " : "";
    return yd_fail(error, "%s takes %s, in %snumbers from %.8g to %.8g, not \"%s\"", entry->name,
                   entry->placeholder, whole, entry->least, entry->most, text);
}

static bool take_setting(const yd_option *entry, const char *text, yd_options *options,
                         yd_error *error) {
    yd_settings scratch = {};
    yd_error refusal;
    options->settings[entry->field] = text;
    if (!text[0]) {
        return refuse_value(entry, text, error);
    }
    return yd_settings_parse(&scratch, (yd_setting)entry->field, text, &refusal) ||
           yd_fail(error, "%s %s", entry->name, refusal.message);
}

bool yd_option_take(const yd_option *entry, const char *text, yd_options *options,
                    yd_error *error) {
    if (entry->kind == SETTING) {
        return take_setting(entry, text, options, error);
    }
    return parse_value(entry, text, (char *)options + entry->field) ||
           refuse_value(entry, text, error);
}

/* The table */

const yd_option *yd_option_find(const char *argument) {
    size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < YD_COUNT(entries); i++) {
        if (strlen(entries[i].name) == length && strncmp(entries[i].name, argument, length) == 0) {
            return &entries[i];
        }
    }
    return nullptr;
}

const yd_option *yd_option_at(size_t index) {
    return index < YD_COUNT(entries) ? &entries[index] : nullptr;
}

const char *yd_option_help(const yd_option *entry) { return entry->help; }

unsigned yd_option_commands(const yd_option *entry) { return entry->commands; }

bool yd_option_takes_path(const yd_option *entry) {
    return entry->kind == PATH || (entry->kind == SETTING && entry->field == YD_SET_TEXTURE_PACK);
}

char *yd_option_choices(const yd_option *entry) {
    yd_bytes words = {};
    yd_setting setting = (yd_setting)entry->field;
    for (size_t i = 0; entry->kind == SETTING && yd_setting_choice(setting, i); i++) {
        yd_write_format(&words, "%s%s", i > 0 ? " " : "", yd_setting_choice(setting, i));
    }
    for (const char *letter = entry->placeholder; entry->kind == CHOICE && *letter; letter++) {
        yd_write_format(&words, "%c", *letter == '|' ? ' ' : *letter);
    }
    char *text = words.count > 0 ? yd_string_copy(yd_string_of_bytes(&words)) : nullptr;
    free(words.items);
    return text;
}

const char *yd_option_name(const yd_option *entry) { return entry->name; }

const char *yd_option_placeholder(const yd_option *entry) { return entry->placeholder; }

yd_option_set yd_option_bit(const yd_option *entry) {
    return (yd_option_set)1 << (entry - entries);
}

bool yd_option_check_command(yd_option_set given, yd_command command, yd_error *error) {
    for (size_t i = 0; i < YD_COUNT(entries); i++) {
        if (given & yd_option_bit(&entries[i]) && !(entries[i].commands & command)) {
            return yd_fail(error, "%s is not an option of this command", entries[i].name);
        }
    }
    return true;
}

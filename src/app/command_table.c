#include "app/command_table.h"

#include <string.h>

const yd_command_entry yd_commands[YD_COMMAND_COUNT] = {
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
    {YD_DESCRIBE, "describe", "man|bash|zsh|fish", "Print the man page, or a shell's completion."},
};

const yd_store_action_entry yd_store_actions[] = {
    [YD_STORE_LIST] = {"list", "nothing", 0},      [YD_STORE_SIZE] = {"size", "NAME", 1},
    [YD_STORE_RENAME] = {"rename", "NAME NEW", 2}, [YD_STORE_REMOVE] = {"remove", "NAME", 1},
    [YD_STORE_EXPORT] = {"export", "NAME DIR", 2},
};

const char *const yd_description_names[] = {
    [YD_FOR_MAN] = "man", [YD_FOR_BASH] = "bash", [YD_FOR_ZSH] = "zsh", [YD_FOR_FISH] = "fish"};

yd_command yd_command_named(const char *name) {
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        if (strcmp(name, yd_commands[i].name) == 0) {
            return yd_commands[i].command;
        }
    }
    return YD_NO_COMMAND;
}

bool yd_takes_operand(yd_command command) {
    return !(command & (YD_DEMO | YD_LIGHTING_CHART | YD_BENCH));
}

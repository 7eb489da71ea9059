#include "app/keys.h"

#include "app/sdl.h"
#include "base/writer.h"

#include <strings.h>

enum { HELP_COLUMN = 28 };

static_assert(+YD_MOUSE == SDL_NUM_SCANCODES && YD_INPUT_COUNT == YD_MOUSE + SDL_BUTTON_X2 + 1);

#define KEY(name) SDL_SCANCODE_##name
#define BUTTON(name) (YD_MOUSE + SDL_BUTTON_##name)

/* clang-format off */
const yd_action_entry yd_actions[YD_ACTION_COUNT] = {
    [YD_DO_HELP] = {"key_help", "Help", {{KEY(F1)}}, "this help"},
    [YD_DO_SCREENSHOT] = {"key_screenshot", "Screenshot", {{KEY(F2), KEY(F12)}}, "screenshot"},
    [YD_DO_FIGURES] = {"key_figures", "Figures", {{KEY(F3)}}, "position and frame time"},
    [YD_DO_SETTINGS] = {"key_settings", "Settings", {{KEY(F4)}}, "settings"},
    [YD_DO_NEXT_TIER] = {"key_quality", "Next quality", {{KEY(F5)}}, "next quality"},
    [YD_DO_CULLING] = {"key_culling", "Culling", {{KEY(F6)}}, "culling"},
    [YD_DO_RECORD] = {"key_record", "Record a path", {{KEY(F7)}}, "record a path, or stop"},
    [YD_DO_WAYPOINT] = {"key_waypoint", "Add a waypoint", {{KEY(F8)}}, "add a waypoint"},
    [YD_DO_FULL_SCREEN] = {"key_full_screen", "Full screen", {{KEY(F11)}}, "full screen"},
    [YD_DO_MAP] = {"key_map", "Map", {{KEY(M)}}, "map, minimap"},
    [YD_DO_MINIMAP] = {"key_minimap", "Minimap", {{KEY(V)}}, nullptr},
    [YD_DO_ZOOM_IN] = {"key_zoom_in", "Zoom the map in", {{KEY(EQUALS)}}, "zoom the map in, out"},
    [YD_DO_ZOOM_OUT] = {"key_zoom_out", "Zoom the map out", {{KEY(MINUS)}}, nullptr},
    [YD_DO_INSTRUMENTS] = {"key_instruments", "Instruments", {{KEY(F10)}}, "instruments, next debug view"},
    [YD_DO_INSPECT] = {"key_inspect", "Next debug view", {{KEY(I)}}, nullptr},
    [YD_DO_TERRAIN_PANEL] = {"key_terrain", "Terrain panel", {{KEY(F9)}}, "a region's terrain"},
    [YD_DO_LOOK_UP] = {"key_look_up", "Look up", {{KEY(UP)}}, "look with the keys"},
    [YD_DO_LOOK_LEFT] = {"key_look_left", "Look left", {{KEY(LEFT)}}, nullptr},
    [YD_DO_LOOK_DOWN] = {"key_look_down", "Look down", {{KEY(DOWN)}}, nullptr},
    [YD_DO_LOOK_RIGHT] = {"key_look_right", "Look right", {{KEY(RIGHT)}}, nullptr},

    [YD_DO_FLY_FORWARD] = {"key_fly_forward", "Fly forward", {{KEY(W)}}, "fly"},
    [YD_DO_FLY_LEFT] = {"key_fly_left", "Fly left", {{KEY(A)}}, nullptr},
    [YD_DO_FLY_BACK] = {"key_fly_back", "Fly back", {{KEY(S)}}, nullptr},
    [YD_DO_FLY_RIGHT] = {"key_fly_right", "Fly right", {{KEY(D)}}, nullptr},
    [YD_DO_FLY_UP] = {"key_fly_up", "Fly up", {{KEY(SPACE)}}, "up, down"},
    [YD_DO_FLY_DOWN] = {"key_fly_down", "Fly down", {{KEY(LSHIFT)}}, nullptr},
    [YD_DO_FLY_FASTER] = {"key_fly_faster", "Fly faster", {{KEY(LCTRL), KEY(RCTRL)}}, "fly faster"},
    [YD_DO_EARLIER] = {"key_earlier", "Earlier in the day", {{KEY(LEFTBRACKET)}}, "time of day"},
    [YD_DO_LATER] = {"key_later", "Later in the day", {{KEY(RIGHTBRACKET)}}, nullptr},
    [YD_DO_BOOKMARKS] = {"key_bookmarks", "Bookmarks", {{KEY(B)}}, "bookmarks and gates"},
    [YD_DO_GATE] = {"key_gate", "Work the gate", {{KEY(G)}}, "dial again, open now, hang up"},

    [YD_DO_WALK_FORWARD] = {"key_walk_forward", "Walk forward", {{KEY(W)}}, "walk"},
    [YD_DO_WALK_LEFT] = {"key_walk_left", "Walk left", {{KEY(A)}}, nullptr},
    [YD_DO_WALK_BACK] = {"key_walk_back", "Walk back", {{KEY(S)}}, nullptr},
    [YD_DO_WALK_RIGHT] = {"key_walk_right", "Walk right", {{KEY(D)}}, nullptr},
    [YD_DO_JUMP] = {"key_jump", "Jump", {{KEY(SPACE)}}, "jump or go up, sneak or go down"},
    [YD_DO_SNEAK] = {"key_sneak", "Sneak", {{KEY(LSHIFT)}}, nullptr},
    [YD_DO_SPECIAL] = {"key_special", "Special", {{KEY(E)}}, "the game's special key"},
    [YD_DO_DIG] = {"key_dig", "Dig or use", {{BUTTON(LEFT)}}, "dig or use, place"},
    [YD_DO_PLACE] = {"key_place", "Place", {{BUTTON(RIGHT)}}, nullptr},
    [YD_DO_CHAT] = {"key_chat", "Chat", {{KEY(T)}}, "chat, command"},
    [YD_DO_COMMAND] = {"key_command", "Command", {{KEY(SLASH)}}, nullptr},
    [YD_DO_FLY_MODE] = {"key_fly_mode", "Fly mode", {{KEY(K)}}, "fly, go fast, pass through nodes"},
    [YD_DO_FAST_MODE] = {"key_fast_mode", "Fast mode", {{KEY(J)}}, nullptr},
    [YD_DO_NOCLIP_MODE] = {"key_noclip_mode", "Noclip mode", {{KEY(H)}}, nullptr},
    [YD_DO_FIRST_SLOT] = {"key_slot_1", "Hotbar 1", {{KEY(1)}}, "hotbar"},
    {"key_slot_2", "Hotbar 2", {{KEY(2)}}, nullptr},
    {"key_slot_3", "Hotbar 3", {{KEY(3)}}, nullptr},
    {"key_slot_4", "Hotbar 4", {{KEY(4)}}, nullptr},
    {"key_slot_5", "Hotbar 5", {{KEY(5)}}, nullptr},
    {"key_slot_6", "Hotbar 6", {{KEY(6)}}, nullptr},
    {"key_slot_7", "Hotbar 7", {{KEY(7)}}, nullptr},
    {"key_slot_8", "Hotbar 8", {{KEY(8)}}, nullptr},
    {"key_slot_9", "Hotbar 9", {{KEY(9)}}, nullptr},
    {"key_slot_10", "Hotbar 10", {{KEY(0)}}, nullptr},
};
/* clang-format on */

/* Where SDL has no name, or one that a settings file would take for a comment. */
static const struct {
    yd_input input;
    const char *name;
} own_names[] = {
    {0, "none"},
    {KEY(SEMICOLON), "Semicolon"},
    {KEY(NONUSBACKSLASH), "Non-US Backslash"},
    {BUTTON(LEFT), "Mouse Left"},
    {BUTTON(MIDDLE), "Mouse Middle"},
    {BUTTON(RIGHT), "Mouse Right"},
    {BUTTON(X1), "Mouse Back"},
    {BUTTON(X2), "Mouse Forward"},
};

unsigned yd_action_windows(yd_action action) {
    if (action < YD_DO_FLY_FORWARD) {
        return YD_WHILE_FLYING | YD_WHILE_PLAYING;
    }
    return action < YD_DO_WALK_FORWARD ? YD_WHILE_FLYING : YD_WHILE_PLAYING;
}

/* Events */

static yd_input input_of(const SDL_Event *event, Uint32 key_type, Uint32 button_type) {
    if (event->type == key_type && !event->key.repeat) {
        return (yd_input)event->key.keysym.scancode;
    }
    bool is_button = event->type == button_type && event->button.button <= SDL_BUTTON_X2;
    return is_button ? YD_MOUSE + event->button.button : 0;
}

yd_input yd_input_pressed(const SDL_Event *event) {
    return input_of(event, SDL_KEYDOWN, SDL_MOUSEBUTTONDOWN);
}

yd_input yd_input_released(const SDL_Event *event) {
    return input_of(event, SDL_KEYUP, SDL_MOUSEBUTTONUP);
}

bool yd_binding_has(const yd_binding *binding, yd_input input) {
    return input && (binding->inputs[0] == input || binding->inputs[1] == input);
}

/* Names */

static const char *name_of(yd_input input) {
    for (size_t i = 0; i < YD_COUNT(own_names); i++) {
        if (own_names[i].input == input) {
            return own_names[i].name;
        }
    }
    return yd_sdl()->SDL_GetScancodeName((SDL_Scancode)input);
}

/* Good until the next call. */
static const char *caption_of(yd_input input) {
    bool is_key = input > 0 && input < YD_MOUSE;
    const char *caption =
        is_key ? yd_sdl()->SDL_GetKeyName(yd_sdl()->SDL_GetKeyFromScancode((SDL_Scancode)input))
               : "";
    return caption[0] ? caption : name_of(input);
}

static bool parse_input(const char *name, yd_input *input) {
    for (size_t i = 0; i < YD_COUNT(own_names); i++) {
        if (strcasecmp(own_names[i].name, name) == 0) {
            *input = own_names[i].input;
            return true;
        }
    }
    *input = (yd_input)yd_sdl()->SDL_GetScancodeFromName(name);
    return *input != SDL_SCANCODE_UNKNOWN && *input != SDL_SCANCODE_ESCAPE;
}

bool yd_binding_parse(const char *text, yd_binding *binding) {
    static const char joint[] = " or ";
    const char *second = strcasestr(text, joint);
    char *first = yd_must(strndup(text, second ? (size_t)(second - text) : strlen(text)));
    yd_binding found = {};
    bool ok = parse_input(first, &found.inputs[0]) &&
              (!second || parse_input(second + strlen(joint), &found.inputs[1]));
    free(first);
    if (ok) {
        *binding = found;
    }
    return ok;
}

static char *describe(const yd_binding *binding, const char *name(yd_input)) {
    char *first = yd_format("%s", name(binding->inputs[0]));
    if (!binding->inputs[1]) {
        return first;
    }
    char *both = yd_format("%s or %s", first, name(binding->inputs[1]));
    free(first);
    return both;
}

char *yd_binding_text(const yd_binding *binding) { return describe(binding, name_of); }

char *yd_binding_caption(const yd_binding *binding) { return describe(binding, caption_of); }

/* Help */

static void add_line(yd_bytes *help, const char *keys, const char *meaning) {
    int padding = HELP_COLUMN - (int)yd_sdl()->SDL_utf8strlen(keys);
    char *line = yd_format("%s%*s  %s\n", keys, padding > 0 ? padding : 0, "", meaning);
    yd_write_text(help, yd_string_of(line));
    free(line);
}

/* Of an action, and those that share its line. */
static char *captions_from(const yd_binding *bindings, yd_action first) {
    char *all = yd_binding_caption(&bindings[first]);
    for (yd_action next = first + 1; next < YD_ACTION_COUNT && !yd_actions[next].help; next++) {
        char *before = all;
        char *caption = yd_binding_caption(&bindings[next]);
        all = yd_format("%s, %s", before, caption);
        free(before);
        free(caption);
    }
    return all;
}

static void add_actions(yd_bytes *help, const yd_binding *bindings, unsigned windows) {
    for (yd_action action = 0; action < YD_ACTION_COUNT; action++) {
        if (yd_actions[action].help && yd_action_windows(action) == windows) {
            char *keys = captions_from(bindings, action);
            add_line(help, keys, yd_actions[action].help);
            free(keys);
        }
    }
}

char *yd_keys_help(const yd_binding bindings[static YD_ACTION_COUNT], unsigned window) {
    yd_bytes help = {};
    add_actions(&help, bindings, window);
    add_line(&help, "Wheel", window == YD_WHILE_FLYING ? "speed" : "hotbar");
    add_line(&help, "Click, Esc", "take the mouse, let it go");
    add_actions(&help, bindings, YD_WHILE_FLYING | YD_WHILE_PLAYING);
    add_line(&help, "Ctrl+Q", "quit");
    help.items[help.count - 1] = '\0';
    return (char *)help.items;
}

/* keys.h: what can be done with a key or a mouse button, and which does what. */
#ifndef YD_KEYS_H
#define YD_KEYS_H

union SDL_Event; /* SDL is not included, since a server's build has settings too */

/* A key's place on the keyboard, so that WASD is the same shape on every layout, or after all of
 * those, a mouse button. 0 is none. */
typedef int yd_input;
enum { YD_MOUSE = 512, YD_INPUT_COUNT = YD_MOUSE + 6 };

constexpr int YD_SLOT_KEYS = 10;
constexpr int YD_INPUTS_PER_ACTION = 2;

typedef int yd_action;
enum {
    YD_DO_HELP,
    YD_DO_SCREENSHOT,
    YD_DO_FIGURES,
    YD_DO_SETTINGS,
    YD_DO_NEXT_TIER,
    YD_DO_CULLING,
    YD_DO_RECORD,
    YD_DO_WAYPOINT,
    YD_DO_FULL_SCREEN,
    YD_DO_MAP,
    YD_DO_MINIMAP,
    YD_DO_ZOOM_IN,
    YD_DO_ZOOM_OUT,
    YD_DO_INSTRUMENTS,
    YD_DO_INSPECT,
    YD_DO_TERRAIN_PANEL,
    YD_DO_LOOK_UP,
    YD_DO_LOOK_LEFT,
    YD_DO_LOOK_DOWN,
    YD_DO_LOOK_RIGHT,

    YD_DO_FLY_FORWARD,
    YD_DO_FLY_LEFT,
    YD_DO_FLY_BACK,
    YD_DO_FLY_RIGHT,
    YD_DO_FLY_UP,
    YD_DO_FLY_DOWN,
    YD_DO_FLY_FASTER,
    YD_DO_EARLIER,
    YD_DO_LATER,
    YD_DO_BOOKMARKS,
    YD_DO_GATE,

    YD_DO_WALK_FORWARD,
    YD_DO_WALK_LEFT,
    YD_DO_WALK_BACK,
    YD_DO_WALK_RIGHT,
    YD_DO_JUMP,
    YD_DO_SNEAK,
    YD_DO_SPECIAL,
    YD_DO_DIG,
    YD_DO_PLACE,
    YD_DO_CHAT,
    YD_DO_COMMAND,
    YD_DO_FLY_MODE,
    YD_DO_FAST_MODE,
    YD_DO_NOCLIP_MODE,
    YD_DO_FIRST_SLOT, /* and then the rest of the hotbar */
};
constexpr int YD_ACTION_COUNT = YD_DO_FIRST_SLOT + YD_SLOT_KEYS;

/* Kinds of window, as bits. */
enum { YD_WHILE_FLYING = 1, YD_WHILE_PLAYING = 2 };

typedef struct yd_binding {
    yd_input inputs[YD_INPUTS_PER_ACTION];
} yd_binding;

typedef struct yd_action_entry {
    const char *name;  /* in the settings file */
    const char *label; /* in the settings panel */
    yd_binding usual;
    const char *help; /* null if it shares a line with the action before it */
} yd_action_entry;

extern const yd_action_entry yd_actions[YD_ACTION_COUNT];

/* The kinds of window that have it. */
unsigned yd_action_windows(yd_action action);

/* What the event presses, or lets go. A key that is repeating does neither. */
yd_input yd_input_pressed(const union SDL_Event *event);
yd_input yd_input_released(const union SDL_Event *event);

bool yd_binding_has(const yd_binding *binding, yd_input input);

/* Reads "F2", "F2 or F12" or "none", in any case. */
[[nodiscard]] bool yd_binding_parse(const char *text, yd_binding *binding);

/* The first is what that reads: the names of places on a US keyboard. The second has what is
 * printed on the user's own keys. Release both with free(). */
char *yd_binding_text(const yd_binding *binding);
char *yd_binding_caption(const yd_binding *binding);

/* Lines that say what each key does in that kind of window. Release them with free(). */
char *yd_keys_help(const yd_binding bindings[static YD_ACTION_COUNT], unsigned window);

#endif

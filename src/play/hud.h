/* hud.h: what the server wants shown over the world. Lengths are in pixels. */
#ifndef YD_HUD_H
#define YD_HUD_H

#include "base/memory.h"
#include "base/reader.h"

enum { YD_MAX_HUD_ELEMENTS = 4096 };

/* Those that Yonder draws, as the protocol numbers them. */
typedef enum yd_hud_kind {
    YD_HUD_IMAGE = 0,
    YD_HUD_TEXT = 1,
    YD_HUD_BAR = 2,
    YD_HUD_WAYPOINT = 4,
    YD_HUD_IMAGE_WAYPOINT = 5,
    YD_HUD_HOTBAR = 8,
} yd_hud_kind;

typedef enum yd_hud_flag {
    YD_SHOW_HOTBAR = 1 << 0,
    YD_SHOW_CROSSHAIR = 1 << 2,
    YD_SHOW_MINIMAP = 1 << 5,
    YD_SHOW_RADAR = 1 << 6,
    YD_SHOW_POSITION = 1 << 7,
    YD_SHOW_CHAT = 1 << 8,
} yd_hud_flag;

/* The fields mean different things to each kind: see "HUD" in Luanti's doc/lua_api.md. */
typedef struct yd_hud_element {
    uint32_t id;
    int kind;
    float position[2]; /* as a fraction of the window */
    float scale[2], alignment[2], offset[2], size[2];
    float place[3];            /* in the world */
    char *name, *text, *text2; /* plain text */
    uint32_t number, item, direction;
    int depth;
} yd_hud_element;

/* How far from the player a map may show the surface, and what is under it. 0 forbids that. */
typedef struct yd_map_reach {
    double surface_nodes, radar_nodes;
} yd_map_reach;

typedef struct yd_hud {
    int protocol;
    YD_ARRAY(yd_hud_element) elements; /* in the order of drawing */
    uint32_t flags;
    int hotbar_slots;
    yd_map_reach widest_modes; /* of the minimap */
} yd_hud;

yd_hud yd_hud_create(int protocol);
void yd_hud_destroy(yd_hud *hud);

/* By its flags and the minimap's modes. */
yd_map_reach yd_hud_map_reach(const yd_hud *hud);

/* Each takes the fields of one message, and fails the reader if they are malformed. */
void yd_hud_read_addition(yd_hud *hud, yd_reader *fields);
void yd_hud_read_change(yd_hud *hud, yd_reader *fields);
void yd_hud_read_removal(yd_hud *hud, yd_reader *fields);
void yd_hud_read_flags(yd_hud *hud, yd_reader *fields);
void yd_hud_read_setting(yd_hud *hud, yd_reader *fields);
void yd_hud_read_minimap_modes(yd_hud *hud, yd_reader *fields);

#endif

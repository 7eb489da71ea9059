/* game.h: all that a client knows and does once it has logged in. It has no socket, thread or
 * window: it takes in messages and time, and fills an outbox and a batch for the store.
 * Threads: one at a time, though yd_game_receive touches only `ground` when given a block. */
#ifndef YD_GAME_H
#define YD_GAME_H

#include "luanti/inventory.h"
#include "luanti/items.h"
#include "play/body.h"
#include "play/chat.h"
#include "play/dialog.h"
#include "play/hud.h"
#include "play/icons.h"
#include "play/pointing.h"

typedef struct yd_game_desc {
    const char *player;       /* borrowed; null if it is not known, as in a recording */
    const char *media_folder; /* borrowed; these two are as in yd_media_create */
    bool fetches_media;
    int protocol;
    double report_interval_s; /* between positions */
    bool motionless;          /* only the server moves the player */
    /* Borrowed, or null: where to look at first, or if motionless then always. */
    const double *yaw, *pitch;
} yd_game_desc;

/* What the user wants. */
typedef struct yd_intent {
    unsigned held;    /* of yd_key_bit */
    unsigned tapped;  /* since the last step, though they may have been let go again */
    int slot;         /* of the hotbar */
    double fov;       /* in degrees, from corner to corner: a server sends only what is within it */
    double far_nodes; /* may be INFINITY */
    double block_nodes; /* how far to ask for mapblocks, if not that far; or else 0 */
    double split_nodes; /* as in yd_outlook */
} yd_intent;

typedef struct yd_dug_node {
    yd_node_position place;
    yd_node was;
} yd_dug_node;

typedef struct yd_hands {
    yd_pointed pointed;
    const yd_node_def *pointed_def; /* if that is a node */
    bool digging;
    yd_pointed dug;
    double dug_s, needed_s;
    double dig_pause_s, place_pause_s; /* before a held button acts again */
    int told_slot;
    YD_ARRAY(yd_dug_node) unanswered; /* dug since the server last spoke */
} yd_hands;

typedef struct yd_game {
    yd_game_desc desc;
    yd_intent intent;
    yd_outbox outbox;

    /* Null until they arrive */
    yd_nodes *nodes;
    yd_items *items;
    yd_ground *ground;

    yd_media *media;
    yd_icons icons;
    yd_rules rules;
    yd_body body;
    yd_hands hands;
    yd_objects objects;
    yd_inventory inventory;
    yd_hud hud;
    yd_chat chat;
    yd_dialog dialog;
    int health;

    bool ready;         /* the server has been told that we are */
    bool placed;        /* it has answered with the player's position */
    unsigned keys;      /* in the last step */
    size_t block_count; /* likewise: see yd_ground_block_count */
    bool under_cover;   /* likewise: little daylight reaches the eye */
    double report_due_s;
    yd_bytes last_report;
    yd_cuboids obstacles; /* scratch */
} yd_game;

yd_game *yd_game_create(const yd_game_desc *desc);
void yd_game_destroy(yd_game *game);

/* Fails if the message is malformed or past a limit, and the game must then not go on. */
[[nodiscard]] bool yd_game_receive(yd_game *game, yd_reader message, yd_error *error);

/* True once its definitions and media have all come. */
bool yd_game_is_described(const yd_game *game);

/* To be called about a hundred times a second, with yd_ground_settle after it. */
void yd_game_step(yd_game *game, double seconds);

void yd_game_eye(const yd_game *game, double eye[3]);
void yd_game_gaze(const yd_game *game, double ahead[3]); /* a unit vector */

/* A line of chat, or a command. */
void yd_game_say(yd_game *game, yd_string text);

/* How far the server is asked to send mapblocks. */
double yd_game_block_range(const yd_game *game);

/* How many slots the hotbar has. */
int yd_game_slot_count(const yd_game *game);

/* Appends where the player is and what they are doing, as several messages have it. */
void yd_game_write_report(const yd_game *game, yd_bytes *out);

#endif

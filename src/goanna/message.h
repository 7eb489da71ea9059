/* message.h: the lines of goanna:v1, up to their bodies. One space parts the fields.
 *
 *     farsum? 7 16 X Y Z 8                 farsum PLAYER 7 16 X Y Z 8 BODY
 *     farfine? 1 TOKEN X Y Z               farfine PLAYER 1 TOKEN X Y Z BODY
 *                                          farfine_changed X Y Z
 *     surface? VERSION REVISION STEP X Z   surface PLAYER VERSION REVISION STEP X Z BODY
 *                                          surface_part PLAYER 2 REVISION STEP X Z PART PARTS SLICE
 */
#ifndef YD_GOANNA_MESSAGE_H
#define YD_GOANNA_MESSAGE_H

#include "luanti/place.h"

enum {
    YD_GOANNA_MAX_MESSAGE_BYTES = 65535,
    YD_GOANNA_MAX_BODY_BYTES = 60000, /* of a fine block, a tile or a part */
    YD_GOANNA_AREA_WIDTH = 8,         /* in mapblocks */
    YD_GOANNA_BLOCK_REACH = 1936,     /* of fine blocks, either way from the origin */
    YD_GOANNA_REVISION_DIGITS = 40,
    YD_GOANNA_MAX_PARTS = 128,
};

typedef enum yd_goanna_kind {
    YD_GOANNA_SUMMARY,
    YD_GOANNA_FINE,
    YD_GOANNA_CHANGED,
    YD_GOANNA_SURFACE,
    YD_GOANNA_SURFACE_PART,
} yd_goanna_kind;

typedef struct yd_goanna_tile {
    int version;
    char revision[YD_GOANNA_REVISION_DIGITS];
    int step; /* between samples, in nodes */
    int x, z; /* in tiles */
} yd_goanna_tile;

/* In all but its revision. */
bool yd_goanna_tile_is_sound(const yd_goanna_tile *tile);

/* What a kind does not have is zero. */
typedef struct yd_goanna_message {
    yd_goanna_kind kind;
    yd_block_position block; /* of an area, its lowest */
    uint64_t token;
    yd_string player;
    yd_goanna_tile tile;
    int part, part_count;
    yd_string body;
} yd_goanna_message;

/* False for anything but a sound reply or notice. `message` borrows from `text`. Its body is not
 * looked at, so this costs little for what is meant for another player. */
[[nodiscard]] bool yd_goanna_message_read(yd_string text, yd_goanna_message *message);

/* Appends the request that such a reply would answer. */
void yd_goanna_request_write(const yd_goanna_message *reply, yd_bytes *out);

#endif

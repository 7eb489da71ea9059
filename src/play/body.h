/* body.h: how the player walks, jumps, swims, climbs and flies. That is the client's job: a server
 * only checks that it is not done too fast. */
#ifndef YD_BODY_H
#define YD_BODY_H

#include "play/collision.h"
#include "play/rules.h"

/* As the protocol numbers them. */
typedef enum yd_key_bit {
    YD_KEY_FORWARD = 1 << 0,
    YD_KEY_BACK = 1 << 1,
    YD_KEY_LEFT = 1 << 2,
    YD_KEY_RIGHT = 1 << 3,
    YD_KEY_JUMP = 1 << 4,
    YD_KEY_SPECIAL = 1 << 5,
    YD_KEY_SNEAK = 1 << 6,
    YD_KEY_DIG = 1 << 7,
    YD_KEY_PLACE = 1 << 8,
} yd_key_bit;

typedef struct yd_body {
    yd_mover mover;    /* its position is that of the feet */
    double yaw, pitch; /* in degrees; positive pitch looks up */
    /* What the user has asked for. Each counts only with its privilege. */
    bool wants_to_fly, wants_to_go_fast, wants_noclip;
    bool swimming;
    double eye_lag_nodes; /* the eye follows the feet up a step gently */
} yd_body;

yd_body yd_body_create(void);

/* `obstacles` are as for yd_move. Returns the speed of a landing, as hard as the node makes it. */
double yd_body_step(yd_body *body, unsigned keys, double seconds, const yd_rules *rules,
                    yd_ground *ground, yd_cuboids *obstacles);

/* True if it passes through nodes. */
bool yd_body_is_ghost(const yd_body *body, const yd_rules *rules);

/* Which way the keys point, with 1 for right and for ahead. */
void yd_heading_of_keys(unsigned keys, int *right, int *ahead);

#endif

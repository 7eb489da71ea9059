/* objects.h: the players and entities near the player, who is one of them. */
#ifndef YD_OBJECTS_H
#define YD_OBJECTS_H

#include "base/table.h"
#include "play/collision.h"
#include "play/rules.h"

enum { YD_MAX_LABEL_BYTES = 200 };

typedef struct yd_object {
    uint16_t id;
    uint16_t parent; /* 0 unless it is attached */
    bool is_player, visible, pointable, physical, obstructs;
    bool tag_hidden;
    bool in_sight; /* near, and with no wall between it and the eye */
    bool immortal, resting;
    bool is_simple_gate; /* it is part of how the stock client sees a gate */
    char *name;          /* of a player, or of an entity's kind */
    char *tag;           /* the name over its head, or "" */
    char *look;          /* the item, model or texture that it shows */
    yd_mover mover;
    double acceleration[3];
    double shown[3]; /* follows its position, which the server sets in jumps */
    double yaw;
    double offset[3]; /* from its parent */
    yd_cuboid outline;
    double eye_nodes, fall_damage_factor;
    uint8_t light; /* see yd_light_at */
} yd_object;

/* Release it with yd_objects_destroy. */
typedef struct yd_objects {
    const char *own_name; /* borrowed; with null, the first player is taken for our own */
    yd_object *own;       /* null until it has arrived */
    YD_ARRAY(yd_object *) all;
    yd_table by_id;
    yd_cuboids obstacles; /* scratch */
} yd_objects;

void yd_objects_destroy(yd_objects *objects);

/* Both take the fields of one message, and fail the reader if they are malformed. News of the
 * player's own object may change the rules. */
void yd_objects_read_list(yd_objects *objects, yd_reader *fields, yd_rules *rules);
void yd_objects_read_news(yd_objects *objects, yd_reader *fields, yd_rules *rules);

yd_object *yd_objects_find(const yd_objects *objects, uint16_t id);

/* Carries on their motion. `own_feet` is where the player is, unless they are attached. */
void yd_objects_step(yd_objects *objects, double seconds, const double own_feet[3],
                     yd_ground *ground);

/* Finds how each is lit, and whether it is in sight. */
void yd_objects_look(yd_objects *objects, const double eye[3], yd_ground *ground);

/* What to write over it, or "". Only a name that the game itself shows is seen through walls. */
const char *yd_object_label(const yd_object *object);

/* True of the player's own object, and of what is attached to it. */
bool yd_object_is_own(const yd_objects *objects, const yd_object *object);

/* Appends the boxes of those that the player bumps into. */
void yd_objects_obstacles(const yd_objects *objects, yd_cuboids *obstacles);

#endif

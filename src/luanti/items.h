/* items.h: what a server says of each kind of item, and how long a tool takes to dig.
 * Threads: definitions never change once read, so any number may share them. */
#ifndef YD_ITEMS_H
#define YD_ITEMS_H

#include "base/memory.h"
#include "base/reader.h"

/* Strings point into the bytes that the definitions own. */
typedef struct yd_item_def {
    yd_string name, description, image;
    yd_string placed; /* the node that placing it will leave; empty if nobody can tell */
    yd_string tool;   /* its capabilities; empty if it has none */
    float range;      /* in nodes; negative if it has none of its own */
    bool usable, points_at_liquids;
} yd_item_def;

typedef struct yd_items yd_items;

/* Takes over `plain`, which is ITEMDEF unpacked. Null if it is malformed. */
yd_items *yd_items_read(yd_bytes plain, int protocol);
void yd_items_destroy(yd_items *items);

/* A name with no definition gives one that can do nothing. "" is the hand. */
const yd_item_def *yd_items_get(const yd_items *items, yd_string name);

/* Pairs of strings: an old name, and what it stands for. */
yd_string yd_items_aliases(const yd_items *items);

/* Both give the seconds to dig a node of these groups, or INFINITY if the tool cannot. The second
 * is for the capabilities that one stack may have of its own, which are in JSON. */
double yd_dig_time_s(yd_string tool, yd_reader node_groups);
double yd_dig_time_from_json_s(yd_string tool, yd_reader node_groups);

#endif

/* key.h: where a section is in the pyramid.
 * At level L a cell is 2^L nodes wide, and a section is 32 cells along each axis. */
#ifndef YD_KEY_H
#define YD_KEY_H

#include "base/memory.h"

#include <stdint.h>

enum {
    YD_SECTION_SHIFT = 5,
    YD_SECTION_WIDTH = 1 << YD_SECTION_SHIFT,
    YD_OCTANT_WIDTH = YD_SECTION_WIDTH / 2,
    YD_TOP_LEVEL = 10, /* where the eight sections around the origin hold every node */
    YD_LEVEL_COUNT = YD_TOP_LEVEL + 1,
    YD_OCTANTS = 8,        /* numbered x + 2y + 4z */
    YD_ALL_OCTANTS = 0xFF, /* a bit for each */
};

enum { YD_X, YD_Y, YD_Z };

/* The sides of a box. `side / 2` is the axis, and `side ^ 1` the opposite side. */
typedef enum yd_side { YD_WEST, YD_EAST, YD_DOWN, YD_UP, YD_SOUTH, YD_NORTH } yd_side;
enum { YD_SIDES = 6 };

static inline int yd_side_axis(int side) { return side >> 1; }
static inline int yd_side_sign(int side) { return side & 1 ? 1 : -1; }

typedef struct yd_key {
    int at[3]; /* in sections of this level */
    int level;
} yd_key;

typedef YD_ARRAY(yd_key) yd_keys;

static inline int yd_key_cell_nodes(yd_key key) { return 1 << key.level; }
static inline int yd_key_width_nodes(yd_key key) { return YD_SECTION_WIDTH << key.level; }

/* The section's lowest node along an axis. */
static inline int yd_key_first_node(yd_key key, int axis) {
    return key.at[axis] * yd_key_width_nodes(key);
}

static inline yd_key yd_key_of_node(const int node[3], int level) {
    int shift = YD_SECTION_SHIFT + level;
    return (yd_key){{node[0] >> shift, node[1] >> shift, node[2] >> shift}, level};
}

static inline int yd_octant_half(int octant, int axis) { return octant >> axis & 1; }

static inline yd_key yd_key_child(yd_key key, int octant) {
    for (int axis = 0; axis < 3; axis++) {
        key.at[axis] = 2 * key.at[axis] + yd_octant_half(octant, axis);
    }
    key.level--;
    return key;
}

/* `number` is from 0 to 63: the child's octant times eight, plus the grandchild's. */
static inline yd_key yd_key_grandchild(yd_key key, int number) {
    return yd_key_child(yd_key_child(key, number / YD_OCTANTS), number % YD_OCTANTS);
}

static inline yd_key yd_key_parent(yd_key key) {
    return (yd_key){{key.at[0] >> 1, key.at[1] >> 1, key.at[2] >> 1}, key.level + 1};
}

/* Which of its parent's children it is. */
static inline int yd_key_octant(yd_key key) {
    return (key.at[YD_X] & 1) | (key.at[YD_Y] & 1) << 1 | (key.at[YD_Z] & 1) << 2;
}

static inline yd_key yd_key_root(int octant) {
    return (yd_key){{yd_octant_half(octant, YD_X) - 1, yd_octant_half(octant, YD_Y) - 1,
                     yd_octant_half(octant, YD_Z) - 1},
                    YD_TOP_LEVEL};
}

static inline yd_key yd_key_neighbour(yd_key key, int side) {
    key.at[yd_side_axis(side)] += yd_side_sign(side);
    return key;
}

/* A key as a number that is never 0, and sorts by level, z, x and y:
 *
 *     level + 1 : 4 | z + 32768 : 16 | x + 32768 : 16 | y + 32768 : 16
 */
static inline uint64_t yd_key_pack(yd_key key) {
    return (uint64_t)(key.level + 1) << 48 | (uint64_t)(key.at[YD_Z] + 32768) << 32 |
           (uint64_t)(key.at[YD_X] + 32768) << 16 | (uint64_t)(key.at[YD_Y] + 32768);
}

static inline yd_key yd_key_unpack(uint64_t packed) {
    yd_key key = {.level = (int)(packed >> 48 & 15) - 1};
    key.at[YD_Z] = (int)(packed >> 32 & 0xFFFF) - 32768;
    key.at[YD_X] = (int)(packed >> 16 & 0xFFFF) - 32768;
    key.at[YD_Y] = (int)(packed & 0xFFFF) - 32768;
    return key;
}

#endif

/* place.h: where a node or a mapblock is. */
#ifndef YD_PLACE_H
#define YD_PLACE_H

#include "base/writer.h"

enum {
    YD_BLOCK_WIDTH = 16,
    YD_BLOCK_NODES = 4096, /* node (x, y, z) is number z * 256 + y * 16 + x */
    YD_BLOCK_REACH = 2048, /* a mapblock's coordinates run from minus this, up to it */
};

typedef struct yd_node_position {
    int at[3];
} yd_node_position;

typedef struct yd_block_position {
    int at[3];
} yd_block_position;

static inline bool yd_same_node(yd_node_position a, yd_node_position b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline yd_node_position yd_node_around(const double point[3]) {
    return (yd_node_position){
        {(int)floor(point[0] + 0.5), (int)floor(point[1] + 0.5), (int)floor(point[2] + 0.5)}};
}

static inline yd_node_position yd_node_beside(yd_node_position node, int axis, int step) {
    node.at[axis] += step;
    return node;
}

static inline yd_block_position yd_block_around(yd_node_position node) {
    return (yd_block_position){{node.at[0] >> 4, node.at[1] >> 4, node.at[2] >> 4}};
}

static inline int yd_node_number(yd_node_position node) {
    return (node.at[2] & 15) << 8 | (node.at[1] & 15) << 4 | (node.at[0] & 15);
}

static inline bool yd_block_is_in_world(yd_block_position block) {
    bool within = true;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        within &= block.at[axis] >= -YD_BLOCK_REACH && block.at[axis] < YD_BLOCK_REACH;
    }
    return within;
}

/* Luanti's own key for a mapblock that is in the world: z * 2^24 + y * 2^12 + x. */
constexpr int64_t YD_BLOCK_KEY_BIAS = 0x800'800'800;

static inline int64_t yd_block_key(yd_block_position block) {
    return ((int64_t)block.at[2] * 4096 + block.at[1]) * 4096 + block.at[0];
}

/* Never 0, so it can be a key of a yd_table. */
static inline uint64_t yd_block_table_key(yd_block_position position) {
    return (uint64_t)(yd_block_key(position) + YD_BLOCK_KEY_BIAS) + 1;
}

static inline yd_block_position yd_block_of_key(int64_t key) {
    yd_block_position block;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        block.at[axis] = (int)((key + YD_BLOCK_KEY_BIAS) >> (12 * axis) & 0xFFF) - YD_BLOCK_REACH;
    }
    return block;
}

/* On the wire, either kind is three s16. */
static inline void yd_read_place(yd_reader *reader, int at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = yd_read_s16(reader);
    }
}

static inline void yd_write_place(yd_bytes *out, const int at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        yd_write_s16(out, at[axis]);
    }
}

/* Three f32 in tenths of a node, as most of the protocol has them. Gives nodes. */
static inline void yd_read_tenths(yd_reader *reader, double vector[3]) {
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] = yd_read_f32(reader) / 10.0;
    }
}

typedef struct yd_cuboid {
    double low[3], high[3]; /* in nodes */
} yd_cuboid;

typedef YD_ARRAY(yd_cuboid) yd_cuboids;

static inline yd_cuboid yd_cuboid_moved(yd_cuboid cuboid, const double by[3]) {
    for (int axis = 0; axis < 3; axis++) {
        cuboid.low[axis] += by[axis];
        cuboid.high[axis] += by[axis];
    }
    return cuboid;
}

/* Swaps the ends that are the wrong way round, and brings them within `reach` of the origin. */
static inline yd_cuboid yd_cuboid_mended(yd_cuboid cuboid, double reach) {
    yd_cuboid mended;
    for (int axis = 0; axis < 3; axis++) {
        double a = fmin(fmax(cuboid.low[axis], -reach), reach);
        double b = fmin(fmax(cuboid.high[axis], -reach), reach);
        mended.low[axis] = fmin(a, b);
        mended.high[axis] = fmax(a, b);
    }
    return mended;
}

#endif

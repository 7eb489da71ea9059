/* facing.h: the 24 ways that param2 can turn a node. */
#ifndef YD_FACING_H
#define YD_FACING_H

#include "luanti/nodes.h"

/* In the order of a definition's tiles, and of the walls that a node is mounted on. */
typedef enum yd_way {
    YD_PLUS_Y,
    YD_MINUS_Y,
    YD_PLUS_X,
    YD_MINUS_X,
    YD_PLUS_Z,
    YD_MINUS_Z,
    YD_WAYS,
} yd_way;

static inline int yd_way_back(int way) { return way ^ 1; }
static inline int yd_way_sign(int way) { return way & 1 ? -1 : 1; }

static inline int yd_way_axis(int way) {
    static const int axes[] = {1, 0, 2};
    return axes[way / 2];
}

/* Besides the six walls: on the ceiling and on the floor, after a quarter turn. */
enum { YD_CEILING_TURNED = YD_WAYS, YD_FLOOR_TURNED, YD_MOUNTINGS };

/* What the node is mounted on, or `otherwise` if its param2 means something else. */
int yd_node_mounting(const yd_node_def *def, uint8_t param2, int otherwise);

/* From 0 to 23, whichever kind of param2 says so. */
int yd_node_facedir(const yd_node_def *def, uint8_t param2);

/* A rotation: where each way goes. */
typedef struct yd_facing {
    uint8_t of[YD_WAYS];
} yd_facing;

yd_facing yd_facing_of(int facedir);

/* The rotation that takes +Y to `top` and +X to `right`, which must be at right angles. */
yd_facing yd_facing_toward(int top, int right);

/* The param2 of a node of that kind after a quarter turn from +Z toward +X. */
uint8_t yd_param2_turned(int param2_kind, uint8_t param2);

void yd_face_point(yd_facing facing, float point[3]);
yd_cuboid yd_face_cuboid(yd_facing facing, yd_cuboid cuboid);

#endif

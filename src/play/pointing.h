/* pointing.h: finds the node or the object under the crosshair. */
#ifndef YD_POINTING_H
#define YD_POINTING_H

#include "play/objects.h"

/* As the protocol numbers them. */
typedef enum yd_pointed_kind { YD_AT_NOTHING, YD_AT_NODE, YD_AT_OBJECT } yd_pointed_kind;

typedef struct yd_pointed {
    yd_pointed_kind kind;
    yd_node_position under, above; /* the node, and the one against the face that is pointed at */
    uint16_t object;
    yd_cuboid outline;
} yd_pointed;

typedef struct yd_ray {
    double from[3], way[3]; /* the second has a length of 1 */
    double nodes;
    bool stops_at_liquid;
} yd_ray;

yd_pointed yd_point(const yd_ray *ray, yd_ground *ground, const yd_objects *objects);

/* Appends it as a long string. */
void yd_pointed_write(const yd_pointed *pointed, yd_bytes *out);

#endif

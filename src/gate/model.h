/* model.h: the solid parts of a gate, as flat quads, at each level of detail. No GL. */
#ifndef YD_GATE_MODEL_H
#define YD_GATE_MODEL_H

#include "base/memory.h"
#include "gate/dimensions.h"

#include <cglm/cglm.h>

constexpr int YD_GATE_LEVELS = 4; /* 0 is the finest */

typedef struct yd_ring_vertex {
    vec3 position, normal; /* in the gate's space */
    /* Its radius, which stays the same along each straight side of the ring. Then how far it is,
     * across and outward, in the space of the nearest chevron. */
    vec3 pattern;
    vec2 slide;      /* how it moves as that chevron locks */
    uint8_t part;    /* a YD_PART_ */
    uint8_t chevron; /* the nearest */
} yd_ring_vertex;

/* Four for each quad, anticlockwise as seen from outside. */
typedef YD_ARRAY(yd_ring_vertex) yd_ring_vertices;

/* How many sides the ring has. */
int yd_gate_segments(int level);

/* The coarsest whose outline strays from a circle by no more than this, or else the finest. */
int yd_gate_level(double tolerance_nodes);

/* Each appends its quads. The band stands still, and the glyphs turn upon it. Above level 0 it is
 * part of the shell. */
void yd_ring_add_shell(yd_ring_vertices *vertices, int level);
void yd_ring_add_band(yd_ring_vertices *vertices, int level);
void yd_ring_add_chevrons(yd_ring_vertices *vertices, int level);

#endif

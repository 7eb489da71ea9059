/* horizon.h: the surface of an open gate, and the kawoosh that bursts from it. No GL.
 *
 * Both are discs, on which a point is named by how far `out` it is, from 0 at the centre to 1 at
 * the rim, and by its angle in radians. Whatever varies with the angle has a whole number of waves
 * and dies away at the centre, so neither disc can crack. */
#ifndef YD_GATE_HORIZON_H
#define YD_GATE_HORIZON_H

#include "gate/dimensions.h"
#include "gate/gate.h"

constexpr int YD_HORIZON_BANDS = 10;
constexpr double YD_HORIZON_SWELL = 0.018 * 1.45; /* the farthest that it strays from rest */

typedef struct yd_water_point {
    float position[3]; /* in the gate's space */
    float uv[2];       /* in a pattern that spans the disc from 0 to 1, and is stirred */
} yd_water_point;

/* For a gate that is open. */
yd_water_point yd_horizon_point(const yd_gate *gate, double out, double radians);

/* From 0 to 1 while it lasts. It is 1 if the gate is shut, or this viewer is not to see one. */
double yd_kawoosh_progress(const yd_gate *gate);

static inline bool yd_kawoosh_shows(const yd_gate *gate) { return yd_kawoosh_progress(gate) < 1; }

/* Its height at `out`, as a share of that at the centre. */
double yd_kawoosh_shape(double out);

/* How much of its colour is foam, and not the horizon's. */
double yd_kawoosh_foam(const yd_gate *gate);

/* No point of it has a greater z at this moment. 0 if it does not show. */
double yd_kawoosh_reach(const yd_gate *gate);

/* For a gate whose kawoosh shows. */
yd_water_point yd_kawoosh_point(const yd_gate *gate, double out, double radians);

/* How well the far side shows, from 0 to 1. The water clears once the kawoosh has fallen back. */
double yd_horizon_clearness(const yd_gate *gate);

/* Triangles, anticlockwise from the front, that share their points. */
typedef struct yd_water_mesh {
    YD_ARRAY(yd_water_point) points;
    YD_ARRAY(uint32_t) indices;
} yd_water_mesh;

/* Appends an open gate's horizon, and before that its kawoosh if it shows, at a level of model.h.
 */
void yd_water_mesh_add(yd_water_mesh *mesh, const yd_gate *gate, int level);
void yd_water_mesh_destroy(yd_water_mesh *mesh);

#endif

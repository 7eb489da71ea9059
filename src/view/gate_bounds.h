/* gate_bounds.h: how much room a gate takes, in the world and in a picture. */
#ifndef YD_GATE_BOUNDS_H
#define YD_GATE_BOUNDS_H

#include "gate/gate.h"
#include "view/bounds.h"
#include "view/camera.h"

/* From the gate's own space to a position relative to the eye. */
void yd_gate_from_eye(const yd_gate_site *site, const double local[3], const double eye[3],
                      vec3 position);

/* The same for a box. */
yd_bounds yd_bounds_in_gate(const yd_gate_site *site, const double low[3], const double high[3],
                            const double eye[3]);

/* Around all that is drawn of it at this moment, so the kawoosh too while that lasts. */
yd_bounds yd_bounds_of_gate(const yd_gate *gate, const double eye[3]);

/* The pixels that its horizon may cover, within the part that the camera draws, but counted from
 * the corner of the whole picture. The width is 0 if there are none. */
yd_rectangle yd_horizon_rectangle(const yd_gate_site *site, const yd_camera *camera);

#endif

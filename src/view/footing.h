/* footing.h: finds a place for a gate to stand. It reads a few dozen sections. */
#ifndef YD_FOOTING_H
#define YD_FOOTING_H

#include "gate/gate.h"
#include "region/estate.h"
#include "terrain/terrain.h"
#include "view/camera.h"

/* On the ground or the water that the pose looks at, or else a little way ahead of it, and facing
 * it. Nearby room that is clear and level is preferred. With an estate, the terrain is not used. */
[[nodiscard]] bool yd_find_footing(yd_terrain *terrain, const yd_estate *estate,
                                   const yd_pose *pose, yd_gate_site *site, yd_error *error);

#endif

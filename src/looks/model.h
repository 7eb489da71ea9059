/* model.h: the models of mesh nodes. Threads: any number at once. */
#ifndef YD_MODEL_H
#define YD_MODEL_H

#include "looks/facet.h"

enum { YD_MAX_MODEL_FACES = 1 << 16, YD_MAX_MODEL_MIB = 16 };

/* Appends the faces of an obj, b3d, x, gltf or glb file as Luanti would place them in a node of
 * scale 1 that is not turned. Each one's slot is the number of its tile, and none is two-sided.
 * The name's suffix gives the format. A failure appends nothing. */
[[nodiscard]] bool yd_model_read(yd_string name, yd_string content, yd_facets *model,
                                 yd_error *error);

#endif

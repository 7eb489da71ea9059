/* model.h: the models of mesh nodes. Threads: any number at once. */
#ifndef YD_MODEL_H
#define YD_MODEL_H

#include "looks/facet.h"

/* Appends the faces of an obj, b3d, x, gltf or glb file as Luanti would place them in a node of
 * scale 1 that is not turned. Each one's slot is the number of its tile. */
[[nodiscard]] bool yd_model_read(yd_string name, yd_string content, yd_facets *model,
                                 yd_error *error);

#endif

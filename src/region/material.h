/* material.h: a material asset, which is a glTF document in an LLSD wrapper.
 * Threads: any number at once. */
#ifndef YD_REGION_MATERIAL_H
#define YD_REGION_MATERIAL_H

#include "region/layers.h"

typedef struct yd_layer_material {
    yd_layer layer;              /* without its maps */
    yd_uuid maps[YD_LAYER_MAPS]; /* null where it has none */
} yd_layer_material;

/* With glTF's defaults, it is white, rough and fully metallic. */
yd_layer_material yd_default_layer_material(void);

/* If the file cannot be parsed, this is false and gives the default. */
bool yd_layer_material_parse(yd_string file, yd_layer_material *material);

#endif

/* layers.h: how a region's four layers look, as far as they have loaded.
 * Threads: it never changes once made, so any number may share it. */
#ifndef YD_LAYERS_H
#define YD_LAYERS_H

#include "base/bitmap.h"
#include "region/estate.h"

typedef enum yd_layer_map {
    YD_BASE_COLOUR_MAP, /* which is all that a texture has */
    YD_NORMAL_MAP,
    YD_ORM_MAP, /* occlusion, roughness and metalness, in red, green and blue */
    YD_EMISSIVE_MAP,
    YD_LAYER_MAPS,
} yd_layer_map;

/* For telling the user. */
typedef enum yd_layer_state {
    YD_LAYER_AWAITED,
    YD_LAYER_PARTLY_LOADED,
    YD_LAYER_LOADED,
    YD_LAYER_LACKS_MAPS, /* a material has loaded, but not every map that it names */
    YD_LAYER_MISSING,
} yd_layer_state;

/* A texture is a layer with one map, and factors that change nothing and make it matt. */
typedef struct yd_layer {
    const yd_bitmap *maps[YD_LAYER_MAPS]; /* null is white, or a flat normal; any may be coarse */
    float base_colour[4], emissive[3];    /* factors, in linear light */
    float metalness, roughness;
    enum { YD_LAYER_OPAQUE, YD_LAYER_MASKED, YD_LAYER_BLENDED } alpha_mode;
    float alpha_cutoff;
    float scale[2], rotation, offset[2]; /* as in KHR_texture_transform */
    bool is_stand_in;
    yd_layer_state state;
} yd_layer;

typedef struct yd_layers {
    uint64_t revision;   /* goes up whenever any of this changes */
    bool uses_materials; /* the one decision, for the ground and for maps alike */
    bool is_blank;       /* nothing has loaded, but something still may; do not show the items */
    bool suits_a_map;    /* what a map waits for is partly loaded, or has failed */
    bool is_settled;     /* nothing more will come */
    yd_layer items[YD_LAYERS];
} yd_layers;

void yd_layers_release(const yd_layers *layers); /* accepts null */

#endif

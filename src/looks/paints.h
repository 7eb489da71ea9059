/* paints.h: a tile as the renderer needs it: with its overlay, colour and turn worked in, cut into
 * frames, and put in the atlas. Equal recipes give the same paint.
 * Threads: one at a time may mix. A paint never changes, and lives as long as its mixer. */
#ifndef YD_PAINTS_H
#define YD_PAINTS_H

#include "looks/atlas.h"
#include "looks/texture.h"
#include "luanti/nodes.h"
#include "terrain/look.h"

typedef struct yd_paint_recipe {
    yd_tile_def tile, overlay; /* the second may be empty */
    yd_pixel colour;           /* for whichever of them has none of its own */
    yd_pixel rim;              /* painted along the top, unless it is all zeroes */
    int quarters;              /* anticlockwise */
    yd_alpha_use use;
    bool is_foliage; /* which is lightened if it is dark */
    bool fills_view; /* as the sky does, so it may be larger than a node's */
} yd_paint_recipe;

typedef struct yd_paint {
    yd_paint_recipe recipe; /* whose strings are still the caller's; empty for a plain paint */
    float mean[3];          /* in linear light, of the first frame */
    int width_nodes;        /* how many it spreads over */
    bool has_holes; /* its tile has pixels that are not opaque, whether or not they are shown so */
    bool has_veils; /* and some of those are not quite clear either */
    float frame_s;
    int frame_count;
    uint32_t places[]; /* of each frame */
} yd_paint;

typedef struct yd_mixer yd_mixer;

/* Borrows both. The finder may be all zeroes, if only plain paints are to be mixed. */
yd_mixer *yd_mixer_create(yd_atlas *atlas, yd_finder finder);
void yd_mixer_destroy(yd_mixer *mixer);

/* A broken expression gives a placeholder, and one warning. */
const yd_paint *yd_mix_paint(yd_mixer *mixer, const yd_paint_recipe *recipe);

/* The same with a rim of this colour, in linear light. One that spreads over several nodes has
 * none. */
const yd_paint *yd_mix_rimmed_paint(yd_mixer *mixer, const yd_paint *paint, const float rim[3]);

/* One colour for each node, which differs a little from one to the next. */
const yd_paint *yd_mix_plain_paint(yd_mixer *mixer, yd_look look);

/* The colour that param2 picks from a palette. */
yd_pixel yd_palette_colour(yd_mixer *mixer, yd_string palette, uint8_t param2);

#endif

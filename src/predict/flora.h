/* flora.h: a recipe's nodes and decorations, in the forms that are quickest to use.
 * Threads: it never changes once made, so any number may share it. */
#ifndef YD_FLORA_H
#define YD_FLORA_H

#include "predict/chunks.h"
#include "predict/recipe.h"
#include "predict/sunshine.h"
#include "terrain/names.h"

/* A node with a param2. Those with a param2 of 0 come first, each at its node's id. */
typedef struct yd_stuff {
    yd_node_id node;
    yd_material material;
    yd_class kind;
    yd_medium medium;
    bool takes_dust;
} yd_stuff;

/* A node of a schematic, and where it lies from the column that the schematic is placed on. */
typedef struct yd_dab {
    int8_t x, z;
    uint8_t chance;
    bool forced;
    uint16_t stuff;
} yd_dab;

/* A schematic in one rotation, without the nodes that can change nothing. */
typedef struct yd_stencil {
    YD_ARRAY(yd_dab) dabs;
    uint32_t *slices;    /* the first dab of each, and then their count */
    int low[2], high[2]; /* the bounds of their x and z, inclusive */
} yd_stencil;

/* The leaves of an average tree. Heights are from the ground that it stands on. */
typedef struct yd_crown {
    yd_material material; /* 0 if it has no leaves */
    float area;           /* in columns */
    int bottom, top;
} yd_crown;

enum { YD_ROTATIONS = 4 };

typedef struct yd_species {
    const yd_decoration *decoration;
    bool *grows_on, *grows_by; /* for each node */
    bool *grows_in;            /* for each biome */
    int lift;                  /* from the ground to its lowest node */
    int height;                /* at its tallest */
    uint16_t *stuffs;          /* if it is simple: for each of its nodes, one for each param2 */
    yd_stencil stencils[YD_ROTATIONS];
    yd_crown crown;
} yd_species;

typedef struct yd_flora {
    const yd_recipe *recipe;
    YD_ARRAY(yd_stuff) stuffs;
    YD_ARRAY(yd_species) species; /* those that can be seen from outside, in the order of placing */
    bool *is_water;               /* for each node: a biome puts it in place of water */
    int reach;                    /* the farthest that a node lies from its decoration's column */
    int tallest;                  /* and above its ground */
} yd_flora;

/* Borrows the recipe. */
yd_flora *yd_flora_create(const yd_recipe *recipe, yd_names *names, const yd_class *classes);
void yd_flora_destroy(yd_flora *flora);

/* Whether there is room for it on ground at this height. */
static inline bool yd_species_fits(const yd_flora *flora, const yd_species *species, int ground) {
    int y = ground + species->lift - yd_chunk_start(flora->recipe, ground);
    return y >= -YD_CHUNK_MARGIN &&
           y + species->height <= flora->recipe->chunk_nodes + YD_CHUNK_MARGIN;
}

static inline bool yd_dust_settles(const yd_stuff *under, yd_node_id dust) {
    return dust != YD_NODE_IGNORE && under->takes_dust && under->node != dust;
}

/* How many values of param2 a simple decoration chooses from. */
static inline int yd_param2_choices(const yd_decoration *decoration) {
    int last = decoration->simple.param2_max;
    return last > decoration->simple.param2 ? last - decoration->simple.param2 + 1 : 1;
}

/* The odds that a node or a slice is placed. */
static inline float yd_odds_of(int chance) {
    return chance == YD_ALWAYS ? 1 : (float)(chance > 0 ? chance - 1 : 0) / YD_ALWAYS;
}

#endif

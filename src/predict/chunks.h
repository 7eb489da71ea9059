/* chunks.h: mapchunks, the cubes that the engine generates one at a time. */
#ifndef YD_CHUNKS_H
#define YD_CHUNKS_H

#include "predict/recipe.h"

/* The first node of the mapchunk that holds `node`, along any axis. */
static inline int yd_chunk_start(const yd_recipe *recipe, int node) {
    int into = (node + recipe->chunk_nodes / 32 * 16) % recipe->chunk_nodes;
    return node - (into < 0 ? into + recipe->chunk_nodes : into);
}

#endif

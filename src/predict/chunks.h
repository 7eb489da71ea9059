/* chunks.h: mapchunks, the cubes that the engine generates one at a time. */
#ifndef YD_CHUNKS_H
#define YD_CHUNKS_H

#include "base/numbers.h"
#include "predict/recipe.h"

enum { YD_WORLD_EDGE = 31007 }; /* no node is further than this along any axis */

/* A mapchunk is generated with this much of its neighbours around it. A decoration that would pass
 * that is cut off at the sides, and above or below is not placed at all. */
enum { YD_CHUNK_MARGIN = 16 };

/* Along each axis they are numbered from the one around the origin. */
static inline int yd_chunk_first_node(const yd_recipe *recipe, int chunk) {
    return chunk * recipe->chunk_nodes - recipe->chunk_nodes / 32 * 16;
}

static inline int yd_chunk_of_node(const yd_recipe *recipe, int node) {
    return yd_divide_down(node - yd_chunk_first_node(recipe, 0), recipe->chunk_nodes);
}

/* The first node of the mapchunk that holds `node`, along any axis. */
static inline int yd_chunk_start(const yd_recipe *recipe, int node) {
    return yd_chunk_first_node(recipe, yd_chunk_of_node(recipe, node));
}

/* The first and last node that are generated, along any axis. A mapchunk is, if it lies within the
 * limit with a mapblock to spare. */
static inline void yd_chunk_limits(const yd_recipe *recipe, int *low, int *high) {
    int limit = yd_clamp(recipe->limit_nodes, 0, YD_WORLD_EDGE) / 16 * 16;
    int middle = yd_chunk_start(recipe, 0);
    *low = yd_min(yd_chunk_start(recipe, -limit + 15) + recipe->chunk_nodes, middle);
    *high = yd_max(yd_chunk_start(recipe, limit), middle + recipe->chunk_nodes) - 1;
}

#endif

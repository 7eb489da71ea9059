/* facet.h: one face of a node that has a shape of its own. */
#ifndef YD_FACET_H
#define YD_FACET_H

#include "base/memory.h"
#include "base/reader.h"

/* A node is painted from eight slots. The first six are its tiles, each with its overlay and
 * colour, and the last two are its first two special tiles. */
enum { YD_FIRST_SPECIAL_SLOT = 6, YD_SLOTS = 8 };

typedef struct yd_corner {
    float at[3]; /* in nodes, from the node's centre */
    float uv[2]; /* from the texture's top left corner; it repeats beyond 0 and 1 */
} yd_corner;

/* Corners run clockwise as seen from the front, as in Luanti. A triangle repeats its last. */
typedef struct yd_facet {
    yd_corner corners[4];
    float normal[3]; /* of length 1, or 0 for what is lit alike from all sides, as plants are */
    uint8_t slot;
    bool two_sided;
} yd_facet;

typedef YD_ARRAY(yd_facet) yd_facets;

#endif

/* spot.h: what a column of cells looks like from straight above, before it is lit. */
#ifndef YD_SPOT_H
#define YD_SPOT_H

#include "looks/skins.h"
#include "terrain/tops.h"

/* The heights of the nodes that a map shows, inclusive. */
typedef struct yd_slice {
    int low, high;
} yd_slice;

/* All zeroes is unknown, or else holds nothing within the slice. */
typedef struct yd_spot {
    float colour[3]; /* in linear light */
    float surface;   /* the height that shadows fall on: of the ground, a crown or a liquid */
    float floor;     /* the height whose slope shows, which under a liquid is that of its bed */
    float clarity;   /* how much of that slope shows, from 0 to 1 */
    yd_material top; /* the highest node, plants aside */
} yd_spot;

/* Both leave `top` to the caller. Ground that `is_cut` is solid at the top of the slice. */
yd_spot yd_spot_of_ground(const float colour[3], float height, bool is_cut);
yd_spot yd_spot_of_liquid(const float colour[3], bool is_clear, const float bed[3], float surface,
                          float depth);

/* A look down a column, which gathers what it passes. All zeroes has passed nothing. */
typedef struct yd_sounding {
    float colour[3], height; /* of crowns and ledges, each weighted by what it hides */
    float hidden, leafy;     /* by those, and by the crowns alone, from 0 to 1 */
    yd_material top, liquid, bed;
    int liquid_top, bed_top;
    bool is_cut; /* the bed is solid that the top of the slice cuts through */
} yd_sounding;

/* Takes in the next cell down, whose lowest node is at `bottom`. True if it hides all below. */
bool yd_sounding_pass(yd_sounding *sounding, const yd_cell *cell, int bottom, yd_slice slice,
                      yd_skins *skins);

void yd_sounding_finish(const yd_sounding *sounding, yd_skins *skins, yd_spot *spot);

/* Writes one for each column. The slice must hold them whole. */
void yd_spots_of_tops(const yd_tops *tops, yd_slice slice, yd_skins *skins, yd_spot *spots);

#endif

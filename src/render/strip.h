/* strip.h: casts the rays of one upright strip of a frame at quads, 8 by 4 at a time. No GL.
 * Threads: strips that do not overlap may be drawn at once. */
#ifndef YD_STRIP_H
#define YD_STRIP_H

#include "render/footprints.h"

/* The nearest quad at each pixel, in rows from the bottom. */
typedef struct yd_hits {
    float *depths;        /* 0 where there is none */
    yd_surface *surfaces; /* which are then left as they were */
    int row_pixels;       /* a whole number of tiles */
} yd_hits;

typedef struct yd_strip {
    const yd_frame_block *frame;
    const yd_unit *pool;
    const yd_draws *draws; /* the nearer they are to being front to back, the more are culled */
    bool culling;
    yd_hits hits;   /* with a tile's height of rows to spare */
    yd_span pixels; /* from the bottom to the top, and from the start of a tile */

    /* What was drawn */
    uint32_t *quads_of_draws;
    int rows; /* there are no hits above these */
} yd_strip;

/* The least width of whole tiles that covers this one. */
int yd_in_whole_tiles(int width);

void yd_strip_draw(yd_strip *strip);

#endif

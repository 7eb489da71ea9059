/* tile.h: draws any rectangle of a map, at any scale. Tiles join without a seam.
 * Threads: any number at once, each through a reader of its own. */
#ifndef YD_MAP_TILE_H
#define YD_MAP_TILE_H

#include "base/bitmap.h"
#include "map/spotter.h"

/* The pyramid reaches this far from the origin. A scale may be as much as twice that. */
enum { YD_MAP_REACH = YD_SECTION_WIDTH << YD_TOP_LEVEL };

/* Nodes along x and z, inclusive. */
typedef struct yd_map_area {
    int low[2], high[2];
} yd_map_area;

/* Pixels are counted from the north-western corner of the area. If the scale does not divide it,
 * the last in each direction stand for fewer nodes. */
typedef struct yd_map_frame {
    yd_map_area area;
    int scale; /* nodes along each side of a pixel */
} yd_map_frame;

static inline int yd_map_frame_pixels(const yd_map_frame *frame, int axis) {
    return (frame->area.high[axis] - frame->area.low[axis]) / frame->scale + 1;
}

/* The part of a frame that is those pixels, or as many of them as it has. */
yd_map_frame yd_map_frame_part(const yd_map_frame *frame, int left, int top, int width, int height);

/* The coarsest whose cells are no wider than a pixel. */
int yd_map_level_for(int scale);

/* Sets `*pixels` to rows from the north, to be freed, or to null if all would be transparent.
 * It needs some 200 bytes for each, so draw a large picture in parts. */
[[nodiscard]] bool yd_map_draw_tile(yd_spotter *spotter, yd_terrain_reader *reader,
                                    const yd_map_frame *frame, yd_pixel **pixels, yd_error *error);

#endif

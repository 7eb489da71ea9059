#include "bake/tile.h"

#include "base/numbers.h"

#include <limits.h>
#include <stdlib.h>

yd_bake_place yd_bake_place_of(const yd_bake_layout *layout, int axis, int node) {
    double last = layout->tiles[axis] * YD_TILE_CELLS - 1;
    double at = yd_within(layout->origin[axis] + node / layout->pixel_nodes[axis], 0, last);
    int cell = (int)at;
    return (yd_bake_place){cell / YD_TILE_CELLS, cell % YD_TILE_CELLS, at - cell};
}

static int bend_along(const yd_bake_pixel *pixel, int stride) {
    return abs(pixel[-stride].ground - 2 * pixel->ground + pixel[stride].ground);
}

/* A Catmull-Rom curve strays from its chord by at most an eighth of the second difference at either
 * end. Blending four such rows adds as much again, and a quarter, since the weights' sizes sum to
 * at most 1.25. */
static double overshoot(const yd_bake_pixel *pixel) {
    int beside = yd_max(bend_along(pixel - YD_TILE_WIDTH, 1), bend_along(pixel + YD_TILE_WIDTH, 1));
    int along_x = yd_max(bend_along(pixel, 1), beside);
    return 0.29 * yd_max(along_x, bend_along(pixel, YD_TILE_WIDTH));
}

yd_heights yd_bake_tile_heights(const yd_bake_tile *tile, const int low[2], const int high[2]) {
    yd_heights ground = {INT_MAX, INT_MIN};
    yd_heights water = {INT_MAX, INT_MIN};
    double stray = 0;
    int rough = 0;
    int depth = 0;
    int shore = UINT8_MAX;
    for (int z = low[1] + 1; z <= high[1] + 2; z++) {
        for (int x = low[0] + 1; x <= high[0] + 2; x++) {
            const yd_bake_pixel *pixel = &tile->pixels[z * YD_TILE_WIDTH + x];
            ground.lowest = yd_min(ground.lowest, pixel->ground);
            ground.highest = yd_max(ground.highest, pixel->ground);
            water.lowest = yd_min(water.lowest, pixel->water);
            water.highest = yd_max(water.highest, pixel->water);
            stray = fmax(stray, overshoot(pixel));
            rough = yd_max(rough, pixel->rough);
            depth = yd_max(depth, pixel->depth);
            shore = yd_min(shore, pixel->shore);
        }
    }
    double reach = stray / YD_GROUND_UNITS + (double)rough / YD_ROUGH_UNITS;
    yd_heights heights = {(int)floor((double)ground.lowest / YD_GROUND_UNITS - reach),
                          (int)ceil((double)ground.highest / YD_GROUND_UNITS + reach)};
    if (shore < YD_SHORE_LINE + YD_SHORE_UNITS) {
        heights.lowest = yd_min(heights.lowest, water.lowest - depth / YD_DEPTH_UNITS - 1);
        heights.highest = yd_max(heights.highest, water.highest);
    }
    return heights;
}

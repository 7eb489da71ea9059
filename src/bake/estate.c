/* The tiles of a bake of regions. A pixel is a node and a metre, so nothing is added to the land.
 * Around and between the regions it sinks into a sea, at the lowest of their water levels. */
#include "bake/parts.h"
#include "base/numbers.h"
#include "region/weights.h"

enum { MARGIN_METRES = 96, SEA_DEPTH_METRES = 16 };
static_assert(MARGIN_METRES + 2 <= YD_TILE_CELLS, "the margin is within one tile");

static int sea_y_of(const yd_region *region) { return (int)floorf(region->water_height + 0.5F); }

yd_bake_layout yd_estate_layout(const yd_estate *estate) {
    int size[2];
    yd_estate_size(estate, size);
    yd_bake_layout layout = {
        .tiles = {size[0] / YD_TILE_CELLS + 2, size[1] / YD_TILE_CELLS + 2},
        .origin = {YD_TILE_CELLS, YD_TILE_CELLS},
        .pixel_nodes = {1, 1},
        .node_metres = 1,
        .sea_y = INT16_MAX,
    };
    for (size_t i = 0; i < estate->regions.count; i++) {
        layout.sea_y = yd_min(layout.sea_y, sea_y_of(&estate->regions.items[i]));
    }
    return layout;
}

/* 0 within it. */
static double distance_from(const yd_region *region, int x, int z) {
    double east = x - yd_clamp(x, region->first[0], region->first[0] + region->size[0] - 1);
    double north = z - yd_clamp(z, region->first[1], region->first[1] + region->size[1] - 1);
    return sqrt(east * east + north * north);
}

static uint8_t chief_layer(const yd_region *region, int x, int z, float height) {
    float weights[YD_LAYERS];
    yd_layer_weights(yd_composition_at(region, x, z, height), false, weights);
    int chief = 0;
    for (int layer = 1; layer < YD_LAYERS; layer++) {
        chief = weights[layer] > weights[chief] ? layer : chief;
    }
    return (uint8_t)chief;
}

static yd_bake_pixel sea_floor(int sea_y) {
    return (yd_bake_pixel){(sea_y - SEA_DEPTH_METRES) * YD_GROUND_UNITS, (int16_t)sea_y,
                           .shore = UINT8_MAX};
}

/* Higher water than the sea's is a lake with no bank, whose bed is not cut. */
static yd_bake_pixel settle_near(const yd_region *region, int x, int z, double distance,
                                 int sea_y) {
    double height = yd_mix(yd_region_height(region, x, z), sea_y - SEA_DEPTH_METRES,
                           yd_smoothstep(0, MARGIN_METRES, distance));
    yd_bake_pixel pixel = sea_floor(sea_y);
    pixel.ground = (int32_t)floor(height * YD_GROUND_UNITS);
    pixel.layer = chief_layer(region, x, z, (float)height);
    if (distance == 0 && sea_y_of(region) > sea_y) {
        pixel.water = (int16_t)sea_y_of(region);
        pixel.shore = 0;
    }
    return pixel;
}

void yd_estate_settle(const yd_estate *estate, int sea_y, int tile_x, int tile_z,
                      yd_bake_pixel pixels[YD_TILE_PIXELS]) {
    int west = (tile_x - 1) * YD_TILE_CELLS - 1;
    int south = (tile_z - 1) * YD_TILE_CELLS - 1;
    double *least = YD_NEW(double, YD_TILE_PIXELS);
    for (int i = 0; i < YD_TILE_PIXELS; i++) {
        pixels[i] = sea_floor(sea_y);
        least[i] = MARGIN_METRES;
    }
    for (size_t number = 0; number < estate->regions.count; number++) {
        const yd_region *region = &estate->regions.items[number];
        bool is_near = distance_from(region, west, south) < MARGIN_METRES + 2 * YD_TILE_WIDTH;
        for (int i = 0; is_near && i < YD_TILE_PIXELS; i++) {
            int x = west + i % YD_TILE_WIDTH;
            int z = south + i / YD_TILE_WIDTH;
            double distance = distance_from(region, x, z);
            if (distance < least[i]) {
                least[i] = distance;
                pixels[i] = settle_near(region, x, z, distance, sea_y);
            }
        }
    }
    free(least);
}

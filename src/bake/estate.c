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

/* Along one axis; 0 within it. */
static int gap_to(const yd_region *region, int axis, int at) {
    return at - yd_clamp(at, region->first[axis], region->first[axis] + region->size[axis] - 1);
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

typedef struct nearest {
    const yd_region *region; /* null if there is none within the margin */
    int squared_metres;
} nearest;

static void draw_near(const yd_region *region, int west, int south, nearest found[YD_TILE_PIXELS]) {
    int first = yd_max(region->first[0] - MARGIN_METRES - west, 0);
    int end = yd_min(region->first[0] + region->size[0] + MARGIN_METRES - west, YD_TILE_WIDTH);
    for (int z = 0; z < YD_TILE_WIDTH; z++) {
        int north = gap_to(region, 1, south + z);
        for (int x = first; abs(north) < MARGIN_METRES && x < end; x++) {
            int east = gap_to(region, 0, west + x);
            int squared = east * east + north * north;
            nearest *best = &found[z * YD_TILE_WIDTH + x];
            if (squared < (best->region ? best->squared_metres : MARGIN_METRES * MARGIN_METRES)) {
                *best = (nearest){region, squared};
            }
        }
    }
}

void yd_estate_settle(const yd_estate *estate, int sea_y, int tile_x, int tile_z,
                      yd_bake_pixel pixels[YD_TILE_PIXELS]) {
    int west = (tile_x - 1) * YD_TILE_CELLS - 1;
    int south = (tile_z - 1) * YD_TILE_CELLS - 1;
    nearest *found = YD_NEW(nearest, YD_TILE_PIXELS);
    for (size_t number = 0; number < estate->regions.count; number++) {
        draw_near(&estate->regions.items[number], west, south, found);
    }
    for (int i = 0; i < YD_TILE_PIXELS; i++) {
        pixels[i] = found[i].region ? settle_near(found[i].region, west + i % YD_TILE_WIDTH,
                                                  south + i / YD_TILE_WIDTH,
                                                  sqrt(found[i].squared_metres), sea_y)
                                    : sea_floor(sea_y);
    }
    free(found);
}

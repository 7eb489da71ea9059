/* tile.h: a bake once it is settled: pixels in nodes and in the game's own heat and humidity,
 * so that little is left to work out for each column. docs/bakes.md has their format on disk. */
#ifndef YD_BAKE_TILE_H
#define YD_BAKE_TILE_H

#include <stdint.h>

/* Each is how many of a field's units make one. */
enum {
    YD_GROUND_UNITS = 256, /* node */
    YD_ROUGH_UNITS = 8,    /* node */
    YD_BARE_UNITS = 128,   /* of slope */
    YD_SHORE_UNITS = 32,   /* pixel */
    YD_DEPTH_UNITS = 8,    /* node */
    YD_CLIMATE_UNITS = 2,
};

enum { YD_SHORE_LINE = 128 }; /* the value of `shore` at the water's edge */

typedef struct yd_bake_pixel {
    int32_t ground;
    int16_t water; /* the y of the nearest lake or river */
    uint8_t rough; /* how far noise may move the ground */
    union {
        uint8_t bare;  /* the slope, or more or less where soil holds worse or better */
        uint8_t layer; /* in a bake of regions */
    };
    uint8_t shore; /* the distance from that water's edge; lower within it */
    uint8_t depth; /* of its bed, if that is to be cut */
    uint8_t heat, humidity;
} yd_bake_pixel;

/* A tile repeats a pixel of its neighbours before its own, and two after: all that a cubic needs.
 */
enum { YD_TILE_CELLS = 128, YD_TILE_WIDTH = YD_TILE_CELLS + 3 };
enum { YD_TILE_PIXELS = YD_TILE_WIDTH * YD_TILE_WIDTH };

typedef struct yd_heights {
    int lowest, highest;
} yd_heights;

typedef struct yd_bake_tile {
    yd_bake_pixel pixels[YD_TILE_PIXELS]; /* in rows along x */
    yd_heights heights;                   /* of all its cells */
} yd_bake_tile;

/* Where the tiles lie. Each pair is for x and z. Beyond them, the last pixel goes on for ever. */
typedef struct yd_bake_layout {
    int tiles[2];
    double origin[2]; /* the pixel at node 0 */
    double pixel_nodes[2];
    double node_metres;
    int sea_y;
} yd_bake_layout;

/* Where a coordinate of a node falls: in which tile, in which of its cells, and how far across. */
typedef struct yd_bake_place {
    int tile, cell;
    double part;
} yd_bake_place;

yd_bake_place yd_bake_place_of(const yd_bake_layout *layout, int axis, int node);

/* Encloses the ground and inland water of every column in those cells, which are inclusive. */
yd_heights yd_bake_tile_heights(const yd_bake_tile *tile, const int low[2], const int high[2]);

#endif

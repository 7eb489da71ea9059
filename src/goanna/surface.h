/* surface.h: a tile of predicted ground: 16 × 16 samples, with x varying fastest. Version 2
 * is compressed, and goes on to its end with the boxes of a forest.
 *
 *     sample   s16 ground, s16 water, u8 top, u8 side, u8 water's name
 *     box      u16 x, u16 z, s16 bottom, s16 top, u8 name, u8 param2, u8 size, u8 coverage
 */
#ifndef YD_GOANNA_SURFACE_H
#define YD_GOANNA_SURFACE_H

#include "goanna/body.h"
#include "goanna/message.h"

enum {
    YD_GOANNA_TILE_WIDTH = 16, /* in samples */
    YD_GOANNA_TILE_SAMPLES = YD_GOANNA_TILE_WIDTH * YD_GOANNA_TILE_WIDTH,
    YD_GOANNA_TILE_MAX_NAMES = 254,
    YD_GOANNA_TALLEST_BOX = 128,
    YD_GOANNA_WIDEST_VOXEL = 4, /* a wider box is a slab of canopy */
};

typedef struct yd_goanna_sample {
    int16_t ground_y, water_y; /* of the highest such node */
    uint8_t top, side, water; /* in the palette. With no top it is unknown, and with no water dry */
} yd_goanna_sample;

typedef struct yd_goanna_box {
    uint16_t x, z;       /* in nodes, from the tile's low corner */
    int16_t bottom, top; /* up to, but not including */
    uint8_t name, param2;
    uint8_t size;     /* of its square base, in nodes */
    uint8_t coverage; /* out of 255 */
} yd_goanna_box;

typedef YD_ARRAY(yd_goanna_box) yd_goanna_boxes;

/* All zeroes is ready for use. Release it with free(surface.forest.items). */
typedef struct yd_goanna_surface {
    yd_goanna_sample samples[YD_GOANNA_TILE_SAMPLES];
    yd_goanna_boxes forest;
} yd_goanna_surface;

/* Goanna's client refuses a whole tile for one box that is not. */
bool yd_goanna_box_is_sound(const yd_goanna_box *box, const yd_goanna_tile *tile,
                            size_t name_count);

/* The palette is that of `body`. */
[[nodiscard]] bool yd_goanna_surface_read(yd_goanna_body *body, const yd_goanna_tile *tile,
                                          yd_string text, yd_goanna_surface *surface);
void yd_goanna_surface_write(yd_goanna_body *body, const yd_goanna_tile *tile,
                             const yd_goanna_surface *surface, yd_bytes *out);

#endif

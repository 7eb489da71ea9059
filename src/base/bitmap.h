/* bitmap.h: small pictures with alpha, such as textures and icons. */
#ifndef YD_BITMAP_H
#define YD_BITMAP_H

#include "base/reader.h"

enum { YD_BITMAP_MAX_SIDE = 32768, YD_BITMAP_MAX_PIXELS = 1 << 24 };

/* In sRGB. Alpha is not multiplied in. */
typedef struct yd_pixel {
    uint8_t r, g, b, a;
} yd_pixel;

/* The top row comes first. Release it with free(). */
typedef struct yd_bitmap {
    int width, height;
    yd_pixel pixels[];
} yd_bitmap;

/* All clear. Null if it would be empty, or past either limit. */
yd_bitmap *yd_bitmap_create(int width, int height);

/* From a PNG, JPEG, TGA or BMP file, told apart by content. Null if it is damaged or too large. */
yd_bitmap *yd_bitmap_decode(yd_string file);

static inline size_t yd_bitmap_area(const yd_bitmap *bitmap) {
    return (size_t)bitmap->width * (size_t)bitmap->height;
}

/* What follows gives the same pixels as Luanti, whose arithmetic is on sRGB values.
 * These return a new bitmap, or null where yd_bitmap_create would. */

/* What lies outside `bitmap` is clear. */
yd_bitmap *yd_bitmap_crop(const yd_bitmap *bitmap, int x, int y, int width, int height);

/* Takes the nearest pixel. */
yd_bitmap *yd_bitmap_resize(const yd_bitmap *bitmap, int width, int height);

/* Numbered as for "[transform". Turns are anticlockwise, and follow the flip. */
typedef enum yd_transform {
    YD_UNTURNED,
    YD_TURN_90,
    YD_TURN_180,
    YD_TURN_270,
    YD_FLIP_X,
    YD_FLIP_X_TURN_90,
    YD_FLIP_Y,
    YD_FLIP_Y_TURN_90,
} yd_transform;

yd_bitmap *yd_bitmap_transform(const yd_bitmap *bitmap, yd_transform transform);

/* Makes one pixel from the two that are in the same place. */
typedef yd_pixel yd_blend(yd_pixel base, yd_pixel top);

/* The usual one: `top` covers `base` as far as it is opaque. */
yd_blend yd_blend_over;

/* Blends the two, once the one with fewer pixels has been stretched to the size of the other.
 * With yd_blend_over this is "base^top". */
yd_bitmap *yd_bitmap_stack(const yd_bitmap *base, const yd_bitmap *top, yd_blend *blend);

/* These change the bitmap that they are given. */

/* Blends in `top` at its own size, with its top left corner at x, y. It may overhang. */
void yd_bitmap_draw(yd_bitmap *base, const yd_bitmap *top, int x, int y, yd_blend *blend);

/* Alpha stays as it is. */
void yd_bitmap_multiply(yd_bitmap *bitmap, yd_pixel colour);

#endif

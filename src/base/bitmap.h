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

/* From a PNG, JPEG, TGA or BMP file. Null if that is damaged or too large. */
yd_bitmap *yd_bitmap_decode(yd_string file);

#endif

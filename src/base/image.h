/* image.h: writes pictures and depth images. */
#ifndef YD_IMAGE_H
#define YD_IMAGE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Rows run from the bottom up, as in GL and PFM. */
typedef struct yd_image {
    int width, height;
    uint8_t *rgb; /* sRGB, three bytes a pixel */
    float *depth; /* distance along each pixel's ray in nodes, 0 for sky; may be null */
} yd_image;

yd_image yd_image_create(int width, int height, bool with_depth);
void yd_image_destroy(yd_image *image);

/* Puts `from` into `to`, with its first pixel in the first row at `x`. Each square of `factor`
 * pixels becomes one, averaged in linear light. Depths cannot be averaged, so they need a 1. */
void yd_image_paste(yd_image *to, int x, const yd_image *from, int factor);

[[nodiscard]] bool yd_image_write_png(const yd_image *image, const char *path, yd_error *error);

/* The rest write a picture a band of rows at a time. Adding one is false if the file fails. */

/* Bands go from the top down. `xmp` is metadata, or null. Ending a PNG frees it. */
typedef struct spng_ctx yd_png;
yd_png *yd_png_start(FILE *file, int width, int height, const char *xmp);
[[nodiscard]] bool yd_png_add(yd_png *png, const yd_image *band);
void yd_png_end(yd_png *png);

/* Bands go from the bottom up. */
void yd_pfm_start(FILE *file, int width, int height);
[[nodiscard]] bool yd_pfm_add(FILE *file, const yd_image *band);

#endif

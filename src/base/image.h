/* image.h: writes pictures and depth images. */
#ifndef YD_IMAGE_H
#define YD_IMAGE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Rows run from the bottom up, as in GL and PFM. */
typedef struct yd_image {
    int width, height;
    uint8_t *rgb; /* sRGB, three bytes a pixel */
    float *depth; /* distance along each pixel's ray in nodes, 0 for sky; may be null */
} yd_image;

yd_image yd_image_create(int width, int height, bool with_depth);
void yd_image_destroy(yd_image *image);

[[nodiscard]] bool yd_image_write_png(const yd_image *image, const char *path, yd_error *error);
[[nodiscard]] bool yd_image_write_pfm(const yd_image *image, const char *path, yd_error *error);

#endif

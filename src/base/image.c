#include "base/image.h"

#include "base/files.h"
#include "base/memory.h"

#include <spng.h>

static size_t pixel_count(const yd_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

yd_image yd_image_create(int width, int height, bool with_depth) {
    yd_image image = {.width = width, .height = height};
    image.rgb = YD_NEW(uint8_t, 3 * pixel_count(&image));
    image.depth = with_depth ? YD_NEW(float, pixel_count(&image)) : nullptr;
    return image;
}

void yd_image_destroy(yd_image *image) {
    free(image->rgb);
    free(image->depth);
    *image = (yd_image){};
}

static bool write_png(FILE *file, const void *content) {
    const yd_image *image = content;
    struct spng_ihdr header = {
        .width = (uint32_t)image->width,
        .height = (uint32_t)image->height,
        .bit_depth = 8,
        .color_type = SPNG_COLOR_TYPE_TRUECOLOR,
    };
    spng_ctx *png = yd_must(spng_ctx_new(SPNG_CTX_ENCODER));
    spng_set_png_file(png, file);
    spng_set_ihdr(png, &header);
    /* The defaults take longer to compress a picture than we take to draw it. */
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 1);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB);
    int status = spng_encode_image(png, nullptr, 0, SPNG_FMT_PNG,
                                   SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    size_t row_bytes = 3 * (size_t)image->width;
    for (int row = image->height - 1; row >= 0 && status == 0; row--) {
        status = spng_encode_row(png, image->rgb + (size_t)row * row_bytes, row_bytes);
    }
    spng_ctx_free(png);
    return status == SPNG_EOI;
}

static bool write_pfm(FILE *file, const void *content) {
    const yd_image *image = content;
    size_t count = pixel_count(image);
    fprintf(file, "Pf\n%d %d\n-1.0\n", image->width, image->height); /* negative: little-endian */
    return fwrite(image->depth, sizeof *image->depth, count, file) == count;
}

bool yd_image_write_png(const yd_image *image, const char *path, yd_error *error) {
    return yd_write_file(path, write_png, image, error);
}

bool yd_image_write_pfm(const yd_image *image, const char *path, yd_error *error) {
    return yd_write_file(path, write_pfm, image, error);
}

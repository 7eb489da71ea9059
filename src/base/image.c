#include "base/image.h"

#include "base/colour.h"
#include "base/files.h"
#include "base/memory.h"

#include <assert.h>
#include <spng.h>
#include <string.h>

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

static size_t pixel_at(const yd_image *image, int x, int y) {
    return (size_t)y * (size_t)image->width + (size_t)x;
}

static void average(const yd_image *from, int x, int y, int factor, uint8_t rgb[3]) {
    float sum[3] = {};
    for (int row = y; row < y + factor; row++) {
        const uint8_t *sample = &from->rgb[3 * pixel_at(from, x, row)];
        for (int i = 0; i < 3 * factor; i++) {
            sum[i % 3] += yd_linear_of(sample[i]);
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        rgb[channel] = yd_srgb_of(sum[channel] / (float)(factor * factor));
    }
}

void yd_image_paste(yd_image *to, int x, const yd_image *from, int factor) {
    assert(factor == 1 || !to->depth);
    size_t width = (size_t)(from->width / factor);
    for (int y = 0; y < from->height / factor; y++) {
        size_t first = pixel_at(to, x, y);
        for (size_t i = 0; factor > 1 && i < width; i++) {
            average(from, factor * (int)i, factor * y, factor, &to->rgb[3 * (first + i)]);
        }
        if (factor == 1) {
            memcpy(&to->rgb[3 * first], &from->rgb[3 * pixel_at(from, 0, y)], 3 * width);
        }
        if (to->depth) {
            memcpy(&to->depth[first], &from->depth[pixel_at(from, 0, y)], sizeof(float) * width);
        }
    }
}

/* PNG */

yd_png *yd_png_start(FILE *file, int width, int height, const char *xmp) {
    struct spng_ihdr header = {
        .width = (uint32_t)width,
        .height = (uint32_t)height,
        .bit_depth = 8,
        .color_type = SPNG_COLOR_TYPE_TRUECOLOR,
    };
    spng_ctx *png = yd_must(spng_ctx_new(SPNG_CTX_ENCODER));
    spng_set_png_file(png, file);
    spng_set_ihdr(png, &header);
    if (xmp) {
        static char none[] = "";
        struct spng_text text = {.keyword = "XML:com.adobe.xmp",
                                 .type = SPNG_ITXT,
                                 .length = strlen(xmp),
                                 .text = (char *)xmp,
                                 .language_tag = none,
                                 .translated_keyword = none};
        spng_set_text(png, &text, 1);
    }
    /* The defaults take longer to compress a picture than we take to draw it. */
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 1);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB);
    spng_encode_image(png, nullptr, 0, SPNG_FMT_PNG,
                      SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    return png;
}

bool yd_png_add(yd_png *png, const yd_image *band) {
    int status = 0;
    for (int y = band->height - 1; y >= 0 && status == 0; y--) {
        status =
            spng_encode_row(png, &band->rgb[3 * pixel_at(band, 0, y)], 3 * (size_t)band->width);
    }
    return status == 0 || status == SPNG_EOI;
}

void yd_png_end(yd_png *png) { spng_ctx_free(png); }

static bool write_png(FILE *file, const void *content) {
    const yd_image *image = content;
    yd_png *png = yd_png_start(file, image->width, image->height, nullptr);
    bool ok = yd_png_add(png, image);
    yd_png_end(png);
    return ok;
}

bool yd_image_write_png(const yd_image *image, const char *path, yd_error *error) {
    return yd_write_file(path, write_png, image, error);
}

/* PFM */

void yd_pfm_start(FILE *file, int width, int height) {
    fprintf(file, "Pf\n%d %d\n-1.0\n", width, height); /* negative: little-endian */
}

bool yd_pfm_add(FILE *file, const yd_image *band) {
    return fwrite(band->depth, sizeof *band->depth, pixel_count(band), file) == pixel_count(band);
}

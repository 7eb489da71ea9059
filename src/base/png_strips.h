/* png_strips.h: writes a PNG with transparency, from strips of rows that are compressed apart. So
 * several threads can share the work, and a strip that repeats is compressed once. */
#ifndef YD_PNG_STRIPS_H
#define YD_PNG_STRIPS_H

#include "base/bitmap.h"
#include "base/memory.h"

#include <stdio.h>

typedef struct yd_png_rows {
    void (*fill)(const void *context, int y, yd_pixel *row); /* which starts out transparent */
    const void *context;
    int width, first, count;
} yd_png_rows;

/* All zeroes is empty; release it with free(strip.packed.items). */
typedef struct yd_png_strip {
    yd_bytes packed;
    uint32_t checksum; /* of what was packed */
    size_t plain_bytes;
} yd_png_strip;

/* Replaces what was in the strip. Any number of threads may call it at once. */
void yd_png_pack(const yd_png_rows *rows, yd_png_strip *strip);

typedef struct yd_png_file {
    FILE *file; /* which remembers a failed write */
    uint32_t checksum;
} yd_png_file;

/* Strips go from the top down, and must add up to the height. */
yd_png_file yd_png_begin(FILE *file, int width, int height);
void yd_png_append(yd_png_file *png, const yd_png_strip *strip);
void yd_png_finish(yd_png_file *png);

#endif

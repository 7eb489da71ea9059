/* heightmap_png.c: a grey PNG of any kind, read a line at a time. Its values are heights, not
 * light, so its gamma is left alone. */
#include "bake/heightmap_parts.h"

#include <errno.h>
#include <spng.h>
#include <stdio.h>
#include <string.h>

typedef struct pixel {
    uint16_t red, green, blue, alpha;
} pixel;

static bool refuse(const yd_raster *raster, int status, yd_error *error) {
    bool is_short = status == SPNG_IO_EOF || status == SPNG_EIDAT_TOO_SHORT;
    return yd_fail(error, "%s: this PNG is %s (%s); copy or export it again", raster->path,
                   is_short ? "cut short" : "damaged", spng_strerror(status));
}

/* The columns that a line has: all of them, or those of its pass of the interlacing. */
typedef struct columns {
    int first, stride;
} columns;

static columns columns_of(const struct spng_ihdr *header, int pass) {
    static const columns adam7[] = {{0, 8}, {4, 8}, {0, 4}, {2, 4}, {0, 2}, {1, 2}, {0, 1}};
    return header->interlace_method ? adam7[pass] : (columns){0, 1};
}

static bool take_line(yd_raster *raster, const pixel *line, int row, columns where,
                      yd_error *error) {
    float *levels = yd_heightmap_row(&raster->map, raster->map.height - 1 - row);
    for (int x = where.first; x < raster->map.width; x += where.stride, line++) {
        double rgb[] = {line->red, line->green, line->blue};
        if (line->alpha < YD_RASTER_WHITE * YD_RASTER_LEAST_OPACITY) {
            levels[x] = NAN;
        } else if (!yd_raster_grey(raster, rgb, YD_RASTER_WHITE, &levels[x], error)) {
            return false;
        }
    }
    return true;
}

static bool read_lines(yd_raster *raster, spng_ctx *png, const struct spng_ihdr *header,
                       yd_error *error) {
    pixel *line = YD_NEW(pixel, header->width);
    int status = spng_decode_image(png, nullptr, 0, SPNG_FMT_RGBA16,
                                   SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    bool ok = true;
    while (ok && status == 0) {
        struct spng_row_info next = {};
        spng_get_row_info(png, &next);
        status = spng_decode_scanline(png, line, header->width * sizeof *line);
        if (status == 0 || status == SPNG_EOI) {
            ok = take_line(raster, line, (int)next.row_num, columns_of(header, next.pass), error);
        }
    }
    free(line);
    return ok && (status == SPNG_EOI || refuse(raster, status, error));
}

bool yd_raster_read_png(yd_raster *raster, yd_error *error) {
    FILE *file = fopen(raster->path, "rbe");
    if (!file) {
        return yd_fail(error, "%s: cannot open: %s", raster->path, strerror(errno));
    }
    spng_ctx *png = yd_must(spng_ctx_new(0));
    spng_set_chunk_limits(png, 64 * YD_MIB, 256 * YD_MIB);
    spng_set_png_file(png, file);
    struct spng_ihdr header;
    int status = spng_get_ihdr(png, &header);
    raster->white = YD_RASTER_WHITE;
    bool ok = (status == 0 || refuse(raster, status, error)) &&
              yd_raster_allocate(raster, header.width, header.height, error) &&
              read_lines(raster, png, &header, error);
    if (ok) {
        status = spng_decode_chunks(png); /* for the last checksum */
        ok = status == 0 || refuse(raster, status, error);
    }
    spng_ctx_free(png);
    fclose(file);
    return ok;
}

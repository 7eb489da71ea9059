#include "support/rasters.h"

#include <spng.h>
#include <tiffio.h>

const char *write_bytes(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    save_file(path, data, size);
    return path;
}

/* PNG */

static yd_bytes pack_png_rows(test_png kind, painter *paint) {
    static const int channels_by_type[] = {1, 0, 3, 1, 2, 0, 4};
    int channels = channels_by_type[kind.colour_type];
    size_t row_bytes = (size_t)(RASTER_WIDTH * channels * kind.bits + 7) / 8;
    yd_bytes rows = {};
    for (int y = 0; y < RASTER_HEIGHT; y++) {
        uint8_t *row = memset(yd_bytes_extend(&rows, row_bytes), 0, row_bytes);
        for (int i = 0; i < RASTER_WIDTH * channels; i++) {
            uint16_t value = (uint16_t)paint(i / channels, y, i % channels);
            if (kind.bits == 16) {
                memcpy(&row[2 * i], &value, sizeof value);
            } else {
                row[i * kind.bits / 8] |= (uint8_t)(value << (8 - kind.bits - i * kind.bits % 8));
            }
        }
    }
    return rows;
}

const char *write_png(const char *name, test_png kind, painter *paint) {
    const char *path = scratch_path(name);
    FILE *file = yd_must(fopen(path, "wbe"));
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_file(png, file);
    spng_set_ihdr(png, &(struct spng_ihdr){RASTER_WIDTH, RASTER_HEIGHT, (uint8_t)kind.bits,
                                           (uint8_t)kind.colour_type,
                                           .interlace_method = kind.interlaced});
    spng_set_gama(png, 1); /* which a reader of heights must not heed */
    if (kind.colour_type == SPNG_COLOR_TYPE_INDEXED) {
        struct spng_plte palette = {.n_entries = 256};
        for (int i = 0; i < 256; i++) {
            uint8_t grey = (uint8_t)(255 - i);
            palette.entries[i] = (struct spng_plte_entry){grey, grey, grey, 255};
        }
        spng_set_plte(png, &palette);
    }
    if (kind.clear_level) {
        spng_set_trns(png, &(struct spng_trns){.gray = (uint16_t)kind.clear_level});
    }
    yd_bytes rows = pack_png_rows(kind, paint);
    assert_int_equal(
        spng_encode_image(png, rows.items, rows.count, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
    free(rows.items);
    spng_ctx_free(png);
    fclose(file);
    return path;
}

/* TIFF */

enum { TILE = 16, STRIP_ROWS = 8 };

static void put_sample(const test_tiff *kind, double value, yd_bytes *out) {
    float single = (float)value;
    if (kind->format != SAMPLEFORMAT_IEEEFP) {
        int64_t whole = (int64_t)value;
        yd_bytes_append(out, &whole, (size_t)kind->bits / 8);
    } else {
        yd_bytes_append(out, kind->bits == 32 ? (void *)&single : (void *)&value,
                        (size_t)kind->bits / 8);
    }
}

static void put_block(TIFF *file, const test_tiff *kind, painter *paint, int left, int top,
                      int plane) {
    int width = kind->tiled ? TILE : RASTER_WIDTH;
    int rows = kind->tiled ? TILE : STRIP_ROWS;
    int samples = kind->planar ? 1 : kind->samples;
    yd_bytes block = {};
    for (int y = top; y < top + rows && (kind->tiled || y < RASTER_HEIGHT); y++) {
        for (int i = 0; i < width * samples; i++) {
            put_sample(kind, paint(left + i / samples, y, plane + i % samples), &block);
        }
    }
    uint32_t number = kind->tiled
                          ? TIFFComputeTile(file, (uint32_t)left, (uint32_t)top, 0, (uint16_t)plane)
                          : TIFFComputeStrip(file, (uint32_t)top, (uint16_t)plane);
    auto write = kind->tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    assert_true((kind->is_sparse && number == 0) ||
                write(file, number, block.items, (tmsize_t)block.count) > 0);
    free(block.items);
}

static void set_geo_tags(TIFF *file, const test_tiff *kind) {
    static char name[] = "geo";
    static const TIFFFieldInfo fields[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name},
        {34264, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, name},
        {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name},
        {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name},
    };
    TIFFMergeFieldInfo(file, fields, YD_COUNT(fields));
    if (kind->scale[0] != 0) {
        TIFFSetField(file, 33550, 3, (double[]){kind->scale[0], kind->scale[1], 0});
        TIFFSetField(file, 33922, 6, (double[]){0, 0, 0, 11, kind->north, 0});
    }
    if (kind->matrix) {
        TIFFSetField(file, 34264, 16, kind->matrix);
    }
    uint16_t keys[4][4] = {{1, 1, 0, 3}};
    for (int i = 0; i < 3; i++) {
        memcpy(keys[i + 1], (uint16_t[]){kind->keys[i][0], 0, 1, kind->keys[i][1]}, sizeof *keys);
    }
    if (kind->keys[0][0]) {
        TIFFSetField(file, 34735, 16, keys);
    }
    if (kind->metadata) {
        TIFFSetField(file, 42112, kind->metadata);
    }
    if (kind->no_data) {
        TIFFSetField(file, 42113, kind->no_data);
    }
}

static void set_layout_tags(TIFF *file, const test_tiff *kind) {
    const int tags[][2] = {
        {TIFFTAG_IMAGEWIDTH, RASTER_WIDTH},
        {TIFFTAG_IMAGELENGTH, RASTER_HEIGHT},
        {TIFFTAG_BITSPERSAMPLE, kind->bits},
        {TIFFTAG_SAMPLEFORMAT, kind->format},
        {TIFFTAG_SAMPLESPERPIXEL, kind->samples},
        {TIFFTAG_PHOTOMETRIC, kind->photometric ? kind->photometric : PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_PLANARCONFIG, kind->planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {TIFFTAG_COMPRESSION, kind->compression},
        {TIFFTAG_PREDICTOR, kind->predictor},
        {TIFFTAG_ORIENTATION, kind->orientation},
        {TIFFTAG_TILEWIDTH, kind->tiled * TILE},
        {TIFFTAG_TILELENGTH, kind->tiled * TILE},
        {TIFFTAG_ROWSPERSTRIP, !kind->tiled * STRIP_ROWS},
    };
    for (size_t i = 0; i < YD_COUNT(tags); i++) {
        assert_true(tags[i][1] == 0 || TIFFSetField(file, (uint32_t)tags[i][0], tags[i][1]));
    }
    if (kind->has_alpha) {
        TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    }
    if (kind->photometric == PHOTOMETRIC_PALETTE) {
        uint16_t greys[256];
        for (int i = 0; i < 256; i++) {
            greys[i] = (uint16_t)(257 * (255 - i));
        }
        TIFFSetField(file, TIFFTAG_COLORMAP, greys, greys, greys);
    }
}

const char *write_tiff(const char *name, test_tiff kind, painter *paint) {
    const char *path = scratch_path(name);
    TIFF *file = yd_must(TIFFOpen(path, kind.mode ? kind.mode : "w"));
    kind.samples = kind.samples ? kind.samples : 1;
    set_layout_tags(file, &kind);
    set_geo_tags(file, &kind);
    for (int plane = 0; plane < (kind.planar ? kind.samples : 1); plane++) {
        for (int top = 0; top < RASTER_HEIGHT; top += kind.tiled ? TILE : STRIP_ROWS) {
            for (int left = 0; left < RASTER_WIDTH; left += kind.tiled ? TILE : RASTER_WIDTH) {
                put_block(file, &kind, paint, left, top, plane);
            }
        }
    }
    TIFFClose(file);
    return path;
}

/* heightmap_bare.c: squares of numbers with no header: SRTM tiles, and files of floats. */
#include "bake/heightmap_parts.h"
#include "base/files.h"
#include "region/terrain_file.h"

#include <ctype.h>
#include <errno.h>

typedef struct layout {
    size_t sample_bytes;
    bool is_north_first;
    float (*read_sample)(yd_reader *reader);
} layout;

/* 0 if the file is not a square of samples. */
static uint32_t side_of(uint64_t file_bytes, size_t sample_bytes) {
    uint64_t side = (uint64_t)llround(sqrt((double)file_bytes / (double)sample_bytes));
    return side * side * sample_bytes == file_bytes ? (uint32_t)side : 0;
}

static bool read_square(yd_raster *raster, uint32_t side, layout format, yd_error *error) {
    if (!yd_raster_allocate(raster, side, side, error)) {
        return false;
    }
    FILE *file = fopen(raster->path, "rbe");
    if (!file) {
        return yd_fail(error, "%s: cannot open: %s", raster->path, strerror(errno));
    }
    size_t row_bytes = side * format.sample_bytes;
    uint8_t *bytes = YD_NEW(uint8_t, row_bytes);
    uint32_t row = 0;
    for (; row < side && fread(bytes, row_bytes, 1, file) == 1; row++) {
        yd_reader reader = yd_reader_over(bytes, row_bytes);
        float *values =
            yd_heightmap_row(&raster->map, (int)(format.is_north_first ? side - 1 - row : row));
        for (uint32_t x = 0; x < side; x++) {
            values[x] = format.read_sample(&reader);
        }
    }
    free(bytes);
    fclose(file);
    return row == side || yd_fail(error, "%s: cannot read it to its end", raster->path);
}

/* SRTM */

static float read_whole_metres(yd_reader *reader) { return yd_read_s16(reader); }

/* Whether `text` starts as N47E011 does. */
static bool is_corner(const char *text) {
    static const char *const allowed[] = {"NS", "012345678",  "0123456789", "EW",
                                          "01", "0123456789", "0123456789"};
    for (size_t i = 0; i < YD_COUNT(allowed); i++) {
        if (!text[i] || !strchr(allowed[i], toupper((unsigned char)text[i]))) {
            return false;
        }
    }
    return true;
}

/* A tile is named for its south-western corner, often with more around that. */
static bool find_latitude(const char *path, double *latitude) {
    for (const char *text = basename(path); *text; text++) {
        if (is_corner(text)) {
            int degrees = 10 * (text[1] - '0') + (text[2] - '0');
            *latitude = (toupper((unsigned char)text[0]) == 'S' ? -degrees : degrees) + 0.5;
            return true;
        }
    }
    return false;
}

bool yd_raster_read_hgt(yd_raster *raster, yd_error *error) {
    uint64_t size = yd_file_size(raster->path);
    uint32_t side = side_of(size, 2);
    if (side != 1201 && side != 3601) {
        return yd_fail(error,
                       "%s: an SRTM tile has 2884802 or 25934402 bytes, and this has %llu; unpack "
                       "it if it is packed, or else fetch it again",
                       raster->path, (unsigned long long)size);
    }
    double latitude = 0;
    bool is_placed = find_latitude(raster->path, &latitude);
    yd_raster_place(raster, latitude, 1.0 / (side - 1), 1.0 / (side - 1));
    raster->map.has_latitude = is_placed;
    if (!is_placed) {
        yd_log("%s: only a name such as N47E011.hgt says how wide a tile is, so it is taken to be "
               "square",
               raster->path);
    }
    return read_square(raster, side, (layout){2, true, read_whole_metres}, error);
}

/* Floats */

bool yd_raster_read_r32(yd_raster *raster, yd_error *error) {
    uint64_t size = yd_file_size(raster->path);
    uint32_t side = side_of(size, 4);
    if (side == 0) {
        return yd_fail(error,
                       "%s: %llu bytes is not a square of 32-bit floats; if it is not cut short, "
                       "export it as a square, or as a TIFF",
                       raster->path, (unsigned long long)size);
    }
    if (!read_square(raster, side, (layout){4, false, yd_read_terrain_float}, error)) {
        return false;
    }
    if (!yd_raster_take_fractions(raster)) {
        raster->map.pixel_metres[0] = raster->map.pixel_metres[1] = 1; /* as in a region */
    }
    return true;
}

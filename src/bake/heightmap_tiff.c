/* heightmap_tiff.c: the pixels of a TIFF's first picture. A strip is read as a tile that is as wide
 * as the picture. */
#include "bake/heightmap_libtiff.h"
#include "base/numbers.h"

#include <string.h>

/* Samples */

typedef double sample_reader(const void *samples, size_t index);

#define READER(name, type)                                                                         \
    static double name(const void *samples, size_t index) {                                        \
        return (double)((const type *)samples)[index];                                             \
    }
READER(read_u8, uint8_t)
READER(read_u16, uint16_t)
READER(read_u32, uint32_t)
READER(read_u64, uint64_t)
READER(read_s8, int8_t)
READER(read_s16, int16_t)
READER(read_s32, int32_t)
READER(read_s64, int64_t)
READER(read_f32, float)
READER(read_f64, double)
#undef READER

static double read_f16(const void *samples, size_t index) {
    int bits = ((const uint16_t *)samples)[index];
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return exponent == 31 ? NAN : copysign(size, bits >> 15 ? -1 : 1);
}

/* Null if there is none. */
static sample_reader *reader_for(int format, int bits) {
    static sample_reader *const readers[][4] = {
        [SAMPLEFORMAT_UINT] = {read_u8, read_u16, read_u32, read_u64},
        [SAMPLEFORMAT_INT] = {read_s8, read_s16, read_s32, read_s64},
        [SAMPLEFORMAT_IEEEFP] = {nullptr, read_f16, read_f32, read_f64},
    };
    for (int i = 0; i < 4 && format < (int)YD_COUNT(readers); i++) {
        if (bits == 8 << i) {
            return readers[format][i];
        }
    }
    return nullptr;
}

/* Layout */

enum { MAX_CHANNELS = 4 };

typedef struct picture {
    yd_tiff tiff;
    yd_raster *raster;
    yd_geotiff geo;
    sample_reader *read;
    int format, bits, photometric;
    int samples; /* in a pixel */
    int colours,
        channels;    /* those that matter: one or three, and then with alpha, if it has that */
    bool has_planes; /* each sample of a pixel is in a tile of its own */
    double full;     /* the value of white, and of opaque */
    const uint16_t *palette[3];
    uint32_t tile_width, tile_height;
    size_t tile_bytes;
    void *tiles[MAX_CHANNELS];
} picture;

static bool has_alpha(const picture *image) {
    uint16_t count = 0;
    const uint16_t *kinds = nullptr;
    image->tiff.call->GetField(image->tiff.file, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return image->samples > image->colours && count > 0 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static bool read_colours(picture *image, yd_error *error) {
    const yd_tiff *tiff = &image->tiff;
    image->photometric = yd_tiff_short(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (image->photometric == PHOTOMETRIC_YCBCR &&
        yd_tiff_short(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_JPEG) {
        tiff->call->SetField(tiff->file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        image->photometric = PHOTOMETRIC_RGB;
    }
    if (image->photometric > PHOTOMETRIC_PALETTE) {
        return yd_fail(error, "%s: this TIFF is neither grey nor RGB; export it as grey",
                       tiff->path);
    }
    image->colours = image->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    image->channels = image->colours + has_alpha(image);
    if (image->photometric == PHOTOMETRIC_PALETTE) {
        const uint16_t **map = image->palette;
        bool is_index = image->format == SAMPLEFORMAT_UINT && image->bits <= 16;
        if (!is_index ||
            !tiff->call->GetField(tiff->file, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2])) {
            return yd_tiff_fail(tiff, error);
        }
    }
    return image->samples >= image->colours || yd_tiff_fail(tiff, error);
}

static bool read_samples(picture *image, yd_error *error) {
    const yd_tiff *tiff = &image->tiff;
    image->format = yd_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    image->bits = yd_tiff_short(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    image->samples = yd_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    image->has_planes = yd_tiff_short(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    image->read = reader_for(image->format, image->bits);
    image->full = image->format == SAMPLEFORMAT_IEEEFP ? 1 : ldexp(1, yd_min(image->bits, 16)) - 1;
    return image->read ||
           yd_fail(error,
                   "%s: its samples have %d bits or are complex; export it with whole numbers or "
                   "floats of 8, 16, 32 or 64",
                   tiff->path, image->bits);
}

static bool read_tiling(picture *image, yd_error *error) {
    const yd_tiff *tiff = &image->tiff;
    const yd_heightmap *map = &image->raster->map;
    if (tiff->call->IsTiled(tiff->file)) {
        tiff->call->GetField(tiff->file, TIFFTAG_TILEWIDTH, &image->tile_width);
        tiff->call->GetField(tiff->file, TIFFTAG_TILELENGTH, &image->tile_height);
    } else {
        uint32_t rows = 0;
        tiff->call->GetFieldDefaulted(tiff->file, TIFFTAG_ROWSPERSTRIP, &rows);
        image->tile_width = (uint32_t)map->width;
        image->tile_height = rows < (uint32_t)map->height ? rows : (uint32_t)map->height;
    }
    double pixels = (double)image->tile_width * image->tile_height;
    double bytes = pixels * (image->has_planes ? 1 : image->samples) * image->bits / 8;
    if (pixels == 0 || pixels > fmax(4.0 * (double)yd_heightmap_area(map), 4096 * 4096) ||
        bytes > 2048.0 * YD_MIB) {
        return yd_fail(error,
                       "%s: its strips or tiles of %u by %u pixels are too large; export it "
                       "with smaller ones",
                       tiff->path, image->tile_width, image->tile_height);
    }
    image->tile_bytes = (size_t)bytes;
    return true;
}

static bool read_orientation(picture *image, yd_error *error) {
    int orientation = yd_tiff_short(&image->tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (image->geo.is_on_earth) {
        return true; /* which says it all */
    }
    image->geo.is_south_first = orientation == ORIENTATION_BOTLEFT;
    return orientation == ORIENTATION_TOPLEFT || orientation == ORIENTATION_BOTLEFT ||
           yd_fail(error, "%s: this TIFF is stored turned or mirrored; export it upright",
                   image->tiff.path);
}

/* Pixels */

/* True of the whole numbers that a paint program writes, as against a mapping one. */
static bool is_painted(const picture *image) {
    return image->palette[0] ||
           (!image->geo.is_on_earth && image->format == SAMPLEFORMAT_UINT && image->bits <= 16);
}

static double channel_at(const picture *image, size_t pixel, int channel) {
    return image->has_planes
               ? image->read(image->tiles[channel], pixel)
               : image->read(image->tiles[0], pixel * (size_t)image->samples + (size_t)channel);
}

static bool is_void(const picture *image, size_t pixel, double value) {
    /* The tag is text, so it may have more or fewer digits than the samples. */
    bool is_single = image->format == SAMPLEFORMAT_IEEEFP && image->bits <= 32;
    double void_value = image->geo.void_value;
    if (value == void_value || (is_single && (float)value == (float)void_value)) {
        return true;
    }
    /* GDAL's alpha is often 255 whatever the size of a sample, so only 0 is sure to be clear. */
    double least = is_painted(image) ? image->full * YD_RASTER_LEAST_OPACITY : 0;
    return image->channels > image->colours && channel_at(image, pixel, image->colours) <= least;
}

static bool take_pixel(const picture *image, size_t pixel, float *value, yd_error *error) {
    double first = channel_at(image, pixel, 0);
    double full = image->palette[0] ? YD_RASTER_WHITE : image->full;
    if (is_void(image, pixel, first)) {
        *value = NAN;
        return true;
    }
    float grey;
    if (image->palette[0] || image->colours == 3) {
        double rgb[3];
        for (int i = 0; i < 3; i++) {
            rgb[i] =
                image->palette[0] ? image->palette[i][(size_t)first] : channel_at(image, pixel, i);
        }
        if (!yd_raster_grey(image->raster, rgb, full, &grey, error)) {
            return false;
        }
        first = grey;
    }
    if (is_painted(image)) {
        double level = image->photometric == PHOTOMETRIC_MINISWHITE ? full - first : first;
        *value = (float)(level * (YD_RASTER_WHITE / full));
    } else {
        *value = (float)(first * image->geo.scale + image->geo.offset);
    }
    return true;
}

/* GDAL may leave out a tile that is all void, or all 0 if there is no value for voids. */
static bool load_tile(picture *image, uint32_t number, size_t size, int plane, bool *is_absent) {
    const yd_libtiff *call = image->tiff.call;
    TIFF *file = image->tiff.file;
    int failed = 0;
    if (call->GetStrileByteCountWithErr(file, number, &failed) == 0) {
        *is_absent = !isnan(image->geo.void_value);
        memset(image->tiles[plane], 0, size);
        return !failed;
    }
    auto read = call->IsTiled(file) ? call->ReadEncodedTile : call->ReadEncodedStrip;
    return read(file, number, image->tiles[plane], (tmsize_t)image->tile_bytes) >= (tmsize_t)size &&
           !image->tiff.complaint[0];
}

static bool read_tile(picture *image, uint32_t number, yd_error *error) {
    const yd_heightmap *map = &image->raster->map;
    uint32_t across = ((uint32_t)map->width - 1) / image->tile_width + 1;
    uint32_t down = ((uint32_t)map->height - 1) / image->tile_height + 1;
    int left = (int)(number % across * image->tile_width);
    int top = (int)(number / across * image->tile_height);
    int columns = yd_min((int)image->tile_width, map->width - left);
    int rows = yd_min((int)image->tile_height, map->height - top);
    size_t size = image->tile_bytes / image->tile_height * (size_t)rows;
    bool is_absent = false;
    for (int plane = 0; plane < MAX_CHANNELS && image->tiles[plane]; plane++) {
        if (!load_tile(image, number + (uint32_t)plane * across * down, size, plane, &is_absent)) {
            return yd_tiff_fail(&image->tiff, error);
        }
    }
    for (int y = 0; y < rows; y++) {
        int row = image->geo.is_south_first ? top + y : map->height - 1 - top - y;
        float *values = yd_heightmap_row(map, row) + left;
        for (int x = 0; x < columns; x++) {
            size_t pixel = (size_t)y * image->tile_width + (size_t)x;
            values[x] = NAN;
            if (!is_absent && !take_pixel(image, pixel, &values[x], error)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_pixels(picture *image, yd_error *error) {
    const yd_heightmap *map = &image->raster->map;
    uint32_t count = (((uint32_t)map->width - 1) / image->tile_width + 1) *
                     (((uint32_t)map->height - 1) / image->tile_height + 1);
    for (int plane = 0; plane < (image->has_planes ? image->channels : 1); plane++) {
        image->tiles[plane] = YD_NEW(uint8_t, image->tile_bytes);
    }
    bool ok = true;
    for (uint32_t number = 0; ok && number < count; number++) {
        ok = read_tile(image, number, error);
    }
    for (int plane = 0; plane < MAX_CHANNELS; plane++) {
        free(image->tiles[plane]);
    }
    return ok;
}

static bool read_size(picture *image, yd_error *error) {
    uint32_t width = 0;
    uint32_t height = 0;
    image->tiff.call->GetField(image->tiff.file, TIFFTAG_IMAGEWIDTH, &width);
    image->tiff.call->GetField(image->tiff.file, TIFFTAG_IMAGELENGTH, &height);
    return yd_raster_allocate(image->raster, width, height, error);
}

bool yd_raster_read_tiff(yd_raster *raster, yd_error *error) {
    picture image = {.raster = raster};
    bool ok = yd_tiff_open(&image.tiff, raster->path, error) && read_size(&image, error) &&
              read_samples(&image, error) && read_colours(&image, error) &&
              read_tiling(&image, error) &&
              yd_geotiff_read(&image.tiff, raster, &image.geo, error) &&
              read_orientation(&image, error) && read_pixels(&image, error);
    if (ok && is_painted(&image)) {
        raster->white = YD_RASTER_WHITE;
    } else if (ok && !image.geo.is_on_earth) {
        yd_raster_take_fractions(raster);
    }
    yd_tiff_close(&image.tiff);
    return ok;
}

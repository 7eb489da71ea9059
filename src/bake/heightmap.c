/* heightmap.c: from what a file holds to metres, with defaults for what it does not say. */
#include "bake/heightmap_parts.h"
#include "base/files.h"
#include "base/numbers.h"

#include <errno.h>
#include <sys/stat.h>

enum { MAX_SIDE = 65536, MAX_SQUARE_SIDE = 16384 };
constexpr double MAX_METRES = 100'000;

/* Land that looks right is at least ten times as wide as it is high, and on average no steeper
 * along an axis than the Alps are. */
constexpr double WIDTH_PER_RELIEF = 10;
constexpr double STEEPEST_MEAN_SLOPE = 0.2;
constexpr double MOST_RELIEF_METRES = 4000;

/* For the readers */

bool yd_raster_allocate(yd_raster *raster, uint32_t width, uint32_t height, yd_error *error) {
    if (width < 2 || height < 2) {
        return yd_fail(error, "%s: a heightmap needs at least 2 by 2 pixels, and this has %u by %u",
                       raster->path, width, height);
    }
    if (width > MAX_SIDE || height > MAX_SIDE ||
        (uint64_t)width * height > (uint64_t)MAX_SQUARE_SIDE * MAX_SQUARE_SIDE) {
        return yd_fail(error,
                       "%s: %u by %u pixels is past the limit of %d a side, or as many as %d by "
                       "%d; crop it or scale it down",
                       raster->path, width, height, MAX_SIDE, MAX_SQUARE_SIDE, MAX_SQUARE_SIDE);
    }
    raster->map.width = (int)width;
    raster->map.height = (int)height;
    raster->map.metres = YD_NEW(float, yd_heightmap_area(&raster->map));
    return true;
}

bool yd_raster_grey(const yd_raster *raster, const double rgb[3], double white, float *level,
                    yd_error *error) {
    double tint = white * 4 / 255; /* as lossy compression or a colour profile may leave */
    *level = (float)rgb[1];
    if (fabs(rgb[0] - rgb[1]) > tint || fabs(rgb[2] - rgb[1]) > tint) {
        return yd_fail(error,
                       "%s: this picture is in colour, and a heightmap is grey, from black for low "
                       "to white for high; export the heights as grey, or as a GeoTIFF",
                       raster->path);
    }
    return true;
}

bool yd_raster_take_fractions(yd_raster *raster) {
    for (size_t i = 0; i < yd_heightmap_area(&raster->map); i++) {
        if (raster->map.metres[i] < 0 || raster->map.metres[i] > 1) {
            return false;
        }
    }
    raster->white = 1;
    return true;
}

void yd_raster_place(yd_raster *raster, double latitude, double east_degrees,
                     double north_degrees) {
    constexpr double METRES_PER_DEGREE = 111'195; /* on a sphere of the Earth's mean radius */
    double narrowing = fmax(cos(yd_radians(latitude)), 0.001);
    raster->map.pixel_metres[0] = east_degrees * METRES_PER_DEGREE * narrowing;
    raster->map.pixel_metres[1] = north_degrees * METRES_PER_DEGREE;
    raster->map.has_latitude = true;
    raster->map.latitude = latitude;
}

/* Kinds of file */

static bool is_named(const char *path, const char *const *suffixes) {
    return yd_has_suffix(yd_string_of(path), suffixes);
}

static const char *const PICTURES[] = {"png", "tif", "tiff", "geotiff", nullptr};
static const char *const TILES[] = {"hgt", nullptr};
static const char *const FLOATS[] = {"r32", "f32", nullptr};
/* Known by name only so that they are refused as heightmaps, and not as damaged worlds. */
static const char *const OTHERS[] = {"jpg", "jpeg", "bmp", "webp", "exr", "r16", "asc", nullptr};

bool yd_is_heightmap(const char *path) {
    return is_named(path, PICTURES) || is_named(path, TILES) || is_named(path, FLOATS) ||
           is_named(path, OTHERS);
}

/* The first two bytes, which tell a PNG from a TIFF whatever its name. */
static bool read_signature(const char *path, char signature[static 3], yd_error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return yd_fail(error, "%s: a heightmap must be a plain file", path);
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return yd_fail(error, "%s: cannot open: %s; check the name", path, strerror(errno));
    }
    size_t size = fread(signature, 1, 2, file);
    fclose(file);
    return size > 0 || yd_fail(error, "%s: the file is empty; copy or export it again", path);
}

static bool read_raster(yd_raster *raster, yd_error *error) {
    char signature[3] = {};
    if (!read_signature(raster->path, signature, error)) {
        return false;
    }
    if (is_named(raster->path, TILES)) {
        return yd_raster_read_hgt(raster, error);
    }
    if (is_named(raster->path, FLOATS)) {
        return yd_raster_read_r32(raster, error);
    }
    if (strcmp(signature, "\x89P") == 0) {
        return yd_raster_read_png(raster, error);
    }
    if (strcmp(signature, "II") == 0 || strcmp(signature, "MM") == 0) {
        return yd_raster_read_tiff(raster, error);
    }
    return yd_fail(error, "%s: this is neither a PNG nor a TIFF; export it as one", raster->path);
}

/* Values */

typedef struct span {
    float low, high;
} span;

/* Files of metres often mark voids with one of these, and do not say so. */
static bool is_usual_void(float value) {
    return value == -32768 || value == -32767 || value == -9999 || value == -99999 ||
           fabsf(value) > 1e30F;
}

/* Makes every void a NaN, and measures the rest. If nothing is left, low is above high. */
static span mark_voids(yd_heightmap *map) {
    span known = {INFINITY, -INFINITY};
    for (size_t i = 0; i < yd_heightmap_area(map); i++) {
        float value = map->metres[i] = is_usual_void(map->metres[i]) ? NAN : map->metres[i];
        known.low = value < known.low ? value : known.low;
        known.high = value > known.high ? value : known.high;
    }
    return known;
}

/* Whole numbers that are taken for floats, and floats with their bytes swapped, read as next to
 * nothing. libtiff 4.5 writes the second kind, if it is to be big-endian and have a predictor. */
static bool is_garbled(const yd_heightmap *map) {
    size_t tiny = 0;
    for (size_t i = 0; i < yd_heightmap_area(map); i++) {
        tiny += fpclassify(map->metres[i]) == FP_SUBNORMAL;
    }
    return tiny > yd_heightmap_area(map) / 4;
}

static bool is_all_multiples(const yd_heightmap *map, int step) {
    for (size_t i = 0; i < yd_heightmap_area(map); i++) {
        if (!isnan(map->metres[i]) && (int)map->metres[i] % step != 0) {
            return false;
        }
    }
    return true;
}

/* Many files of 16 bits were made from 8. */
static bool has_eight_bits(const yd_raster *raster) {
    return raster->white == YD_RASTER_WHITE &&
           (is_all_multiples(&raster->map, 257) || is_all_multiples(&raster->map, 256));
}

/* The least size of a pixel, in the units of the values, at which that much relief looks right. */
static double believable_pixel(const yd_heightmap *map, double relief) {
    double climb = 0;
    for (int z = 1; z < map->height; z++) {
        const float *row = yd_heightmap_row(map, z);
        for (int x = 1; x < map->width; x++) {
            climb += fabsf(row[x] - row[x - 1]) + fabsf(row[x] - row[x - map->width]);
        }
    }
    double mean_step = climb / (2.0 * (map->width - 1) * (map->height - 1));
    return fmax(mean_step / STEEPEST_MEAN_SLOPE,
                WIDTH_PER_RELIEF * relief / yd_max(map->width, map->height));
}

static void choose_pixel_size(yd_raster *raster, double chosen_metres, span known) {
    constexpr double PICTURE_METRES = 4096;
    constexpr double MOST_PIXEL_METRES = 16;
    double *size = raster->map.pixel_metres;
    double side = yd_max(raster->map.width, raster->map.height);
    if (size[1] == 0 && raster->white > 0) {
        size[0] = size[1] = yd_within(floor(PICTURE_METRES / side), 1, MOST_PIXEL_METRES);
    } else if (size[1] == 0) {
        size[0] = size[1] = fmax(round(believable_pixel(&raster->map, known.high - known.low)), 1);
    }
    if (chosen_metres > 0) {
        size[0] = chosen_metres * (size[0] / size[1]);
        size[1] = chosen_metres;
    }
}

/* Takes values from `from` to the heights in `to`. */
static void stretch(yd_heightmap *map, span from, const double to[2]) {
    double scale = from.high > from.low ? (to[1] - to[0]) / ((double)from.high - from.low) : 0;
    for (size_t i = 0; i < yd_heightmap_area(map); i++) {
        map->metres[i] = (float)(to[0] + ((double)map->metres[i] - from.low) * scale);
    }
}

static bool check_values(const yd_raster *raster, span known, bool has_range, yd_error *error) {
    if (known.low > known.high) {
        return yd_fail(error, "%s: it has no heights, since every pixel is void or transparent",
                       raster->path);
    }
    if (is_garbled(&raster->map)) {
        return yd_fail(error, "%s: its floats are garbled; export it as little-endian floats",
                       raster->path);
    }
    float extreme = -known.low > known.high ? known.low : known.high;
    return has_range || fabsf(extreme) <= MAX_METRES ||
           yd_fail(error,
                   "%s: it has a height of %g metres, and the limit is %.0f; if its values are not "
                   "metres, give --height-range LOW,HIGH",
                   raster->path, extreme, MAX_METRES);
}

static bool turn_to_metres(yd_raster *raster, const yd_heightmap_desc *desc, yd_error *error) {
    yd_heightmap *map = &raster->map;
    bool has_range = desc->range_metres[0] != 0 || desc->range_metres[1] != 0;
    span known = mark_voids(map);
    if (!check_values(raster, known, has_range, error)) {
        return false;
    }
    if (has_eight_bits(raster)) {
        yd_heightmap_smooth_steps(map, 256);
    }
    yd_heightmap_fill_voids(map, known.low, known.high);
    choose_pixel_size(raster, desc->pixel_metres, known);
    if (has_range) {
        stretch(map, raster->white > 0 ? (span){0, (float)raster->white} : known,
                desc->range_metres);
    } else if (raster->white > 0 && known.high > 0) {
        double metres_per_level = map->pixel_metres[1] / believable_pixel(map, known.high);
        double relief = fmin(known.high * metres_per_level, MOST_RELIEF_METRES);
        stretch(map, (span){0, known.high}, (double[]){0, relief});
    }
    return true;
}

bool yd_heightmap_read(const char *path, const yd_heightmap_desc *desc, yd_heightmap *map,
                       yd_error *error) {
    yd_raster raster = {.path = path};
    bool ok = read_raster(&raster, error) && turn_to_metres(&raster, desc, error);
    if (!ok) {
        yd_heightmap_destroy(&raster.map);
    }
    *map = raster.map;
    return ok;
}

void yd_heightmap_destroy(yd_heightmap *map) {
    free(map->metres);
    *map = (yd_heightmap){};
}

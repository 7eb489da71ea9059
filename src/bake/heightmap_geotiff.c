/* heightmap_geotiff.c: where a TIFF lies and what its units are, by OGC GeoTIFF 1.1 and the two
 * tags that GDAL adds. Nothing is projected anew: the land keeps the file's own grid. */
#include "bake/heightmap_libtiff.h"
#include "base/numbers.h"

#include <string.h>
#include <strings.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEYS = 34735,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NO_DATA = 42113,
};

enum {
    KEY_MODEL = 1024,
    KEY_ANGLE_UNIT = 2054,
    KEY_PROJECTION = 3072,
    KEY_LENGTH_UNIT = 3076,
    KEY_HEIGHT_UNIT = 4099,
};

enum { MODEL_UNKNOWN = 0, MODEL_GEOGRAPHIC = 2 };

/* EPSG's codes. */
enum { FOOT = 9002, SURVEY_FOOT = 9003, KILOMETRE = 9036, RADIAN = 9101, ARC_SECOND = 9104 };

constexpr double FOOT_METRES = 0.3048;

/* 0 if it is absent. After a header, each key is four shorts: its id, 0, 1 and its value. */
static int key_value(const yd_tiff *tiff, int id) {
    size_t count;
    const uint16_t *keys = yd_tiff_values(tiff, TAG_KEYS, TIFF_SHORT, &count);
    for (size_t i = 4; i + 4 <= count; i += 4) {
        if (keys[i] == id && keys[i + 1] == 0) {
            return keys[i + 3];
        }
    }
    return 0;
}

/* To be freed. It is empty if the tag is absent. */
static char *text_of(const yd_tiff *tiff, uint32_t tag) {
    size_t count;
    const char *text = yd_tiff_values(tiff, tag, TIFF_ASCII, &count);
    return yd_must(strndup(text ? text : "", count));
}

/* Places */

/* How the model's X and Y change along a row and down a column, and its Y in the middle. */
typedef struct grid {
    double along[2], down[2];
    double middle_y; /* NaN if it is not known */
} grid;

static bool read_grid(const yd_tiff *tiff, const yd_heightmap *map, grid *found) {
    double column = map->width / 2.0;
    double row = map->height / 2.0;
    size_t count;
    const double *matrix = yd_tiff_values(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE, &count);
    if (count >= 16) {
        double y = matrix[4] * column + matrix[5] * row + matrix[7];
        *found = (grid){{matrix[0], matrix[4]}, {matrix[1], matrix[5]}, y};
        return true;
    }
    const double *scale = yd_tiff_values(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &count);
    if (count < 2) {
        return false;
    }
    const double *tie = yd_tiff_values(tiff, TAG_TIE_POINTS, TIFF_DOUBLE, &count);
    double y = count >= 6 ? tie[4] - (row - tie[1]) * scale[1] : NAN;
    *found = (grid){{scale[0], 0}, {0, -scale[1]}, y};
    return true;
}

static double metres_in(int unit) {
    switch (unit) {
    case FOOT:
        return FOOT_METRES;
    case SURVEY_FOOT:
        return 1200.0 / 3937;
    case KILOMETRE:
        return 1000;
    default:
        return 1;
    }
}

static double degrees_in(int unit) {
    switch (unit) {
    case RADIAN:
        return yd_degrees(1);
    case ARC_SECOND:
        return 1.0 / 3600;
    default:
        return 1;
    }
}

/* In UTM, to within a degree, which is enough for a climate. NaN in any other projection. */
static double utm_latitude(int projection, double northing) {
    static const struct {
        int first, last;
        double equator;
    } zones[] = {
        {32601, 32660, 0},   {32701, 32760, 1e7}, /* WGS 84 */
        {25828, 25838, 0},   {26901, 26923, 0},   /* ETRS89, NAD83 */
        {26701, 26722, 0},   {6330, 6348, 0},     /* NAD27, NAD83 of 2011 */
        {28348, 28358, 1e7}, {7846, 7859, 1e7},   /* Australia */
    };
    for (size_t i = 0; i < YD_COUNT(zones); i++) {
        if (projection >= zones[i].first && projection <= zones[i].last) {
            return (northing - zones[i].equator) / 110'900;
        }
    }
    return NAN;
}

static void place_projected(const yd_tiff *tiff, const double size[2], double middle_y,
                            yd_heightmap *map) {
    constexpr int WEB_MERCATOR = 3857;
    constexpr int WORLD_MERCATOR = 3395;
    constexpr double EQUATOR_RADIUS = 6'378'137;
    int projection = key_value(tiff, KEY_PROJECTION);
    double unit = metres_in(key_value(tiff, KEY_LENGTH_UNIT));
    double latitude = utm_latitude(projection, middle_y * unit);
    if ((projection == WEB_MERCATOR || projection == WORLD_MERCATOR) && !isnan(middle_y)) {
        latitude = yd_degrees(atan(sinh(middle_y / EQUATOR_RADIUS)));
        unit *= cos(yd_radians(latitude)); /* its metres are true only at the equator */
    }
    map->pixel_metres[0] = size[0] * unit;
    map->pixel_metres[1] = size[1] * unit;
    map->has_latitude = fabs(latitude) <= 90;
    map->latitude = map->has_latitude ? latitude : 0;
}

static void place(const yd_tiff *tiff, const grid *found, yd_raster *raster) {
    double size[] = {hypot(found->along[0], found->along[1]),
                     hypot(found->down[0], found->down[1])};
    int model = key_value(tiff, KEY_MODEL);
    double unit = degrees_in(key_value(tiff, KEY_ANGLE_UNIT));
    double latitude = found->middle_y * unit;
    bool is_latitude = fabs(latitude) <= 90;
    /* With no model named, pixels of under a centimetre are surely in degrees. */
    if (model == MODEL_GEOGRAPHIC || (model == MODEL_UNKNOWN && size[1] < 0.01 && is_latitude)) {
        yd_raster_place(raster, is_latitude ? latitude : 0, size[0] * unit, size[1] * unit);
        raster->map.has_latitude = is_latitude;
    } else {
        place_projected(tiff, size, found->middle_y, &raster->map);
    }
}

/* Values */

/* What follows the tag of GDAL's item with that role, such as <Item role="scale">0.1</Item>. */
static const char *item_text(const char *metadata, const char *role) {
    const char *item = strstr(metadata, role);
    const char *end = item ? strchr(item, '>') : nullptr;
    return end ? end + 1 : "";
}

static double number_or(const char *text, double usual) {
    char *end;
    double number = strtod(text, &end);
    return end > text ? number : usual;
}

/* Where nothing names it, heights are in feet if lengths are. */
static double height_unit_metres(const yd_tiff *tiff, const char *name) {
    int unit = key_value(tiff, KEY_HEIGHT_UNIT);
    if (unit) {
        return metres_in(unit);
    }
    if (name[0]) {
        bool is_feet = strncasecmp(name, "f", 1) == 0 || strncasecmp(name, "US", 2) == 0;
        return is_feet ? FOOT_METRES : 1;
    }
    return fmin(metres_in(key_value(tiff, KEY_LENGTH_UNIT)), 1);
}

static void read_values(const yd_tiff *tiff, yd_geotiff *geo) {
    char *no_data = text_of(tiff, TAG_GDAL_NO_DATA);
    char *metadata = text_of(tiff, TAG_GDAL_METADATA);
    double unit = height_unit_metres(tiff, item_text(metadata, "role=\"unittype\""));
    geo->void_value = number_or(no_data, NAN);
    geo->scale = unit * number_or(item_text(metadata, "role=\"scale\""), 1);
    geo->offset = unit * number_or(item_text(metadata, "role=\"offset\""), 0);
    free(no_data);
    free(metadata);
}

static bool is_pixel_size(double metres) { return metres >= 1e-3 && metres <= 1e6; }

bool yd_geotiff_read(const yd_tiff *tiff, yd_raster *raster, yd_geotiff *geo, yd_error *error) {
    grid found = {};
    *geo = (yd_geotiff){.is_on_earth = read_grid(tiff, &raster->map, &found)};
    read_values(tiff, geo);
    if (!geo->is_on_earth) {
        return true;
    }
    /* Whichever way its rows run, the land must not be mirrored. */
    geo->is_south_first = found.along[0] * found.down[1] > found.along[1] * found.down[0];
    place(tiff, &found, raster);
    const double *size = raster->map.pixel_metres;
    return (is_pixel_size(size[0]) && is_pixel_size(size[1])) ||
           yd_fail(error, "%s: it says that a pixel is %g by %g metres; correct its georeferencing",
                   raster->path, size[0], size[1]);
}

#include "bake/column.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "region/estate.h"

constexpr double GRAVEL_SLOPE = 0.58;
constexpr double ROCK_SLOPE = 0.84;
enum { HEIGHT_LIMIT = 30900 };

/* Lehmer's generator, whose products fit a double. */
void yd_grain_fill(yd_grain *grain) {
    uint64_t state = 1;
    for (size_t i = 0; i < YD_COUNT(grain->values); i++) {
        state = state * 48271 % 2147483647;
        grain->values[i] = (uint8_t)(state >> 23);
    }
}

/* Without SSE4, floor() is a call. */
static int round_down(double value) { return (int)value - (value < (int)value); }

static double ease(double t) { return t * t * (3 - 2 * t); }
static double at_most_one(double t) { return t < 1 ? t : 1; }

static double grain_value(const yd_grain *grain, int u, int v) {
    constexpr int MASK = YD_GRAIN_WIDTH - 1;
    return grain->values[(v & MASK) * YD_GRAIN_WIDTH + (u & MASK)];
}

double yd_grain_at(const yd_grain *grain, double u, double v) {
    int i = round_down(u);
    int j = round_down(v);
    double across = ease(u - i);
    double near = yd_mix(grain_value(grain, i, j), grain_value(grain, i + 1, j), across);
    double far = yd_mix(grain_value(grain, i, j + 1), grain_value(grain, i + 1, j + 1), across);
    return yd_mix(near, far, ease(v - j)) * (1.0 / 128) - 1;
}

/* Catmull-Rom, from b to c. It passes through each pixel as a smoothstep does, but keeps its slope
 * there, and so makes no terrace of it. */
static double cubic(double a, double b, double c, double d, double t) {
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

static double smooth_ground(yd_bake_cell cell, double across, double along) {
    double rows[4];
    for (int i = 0; i < 4; i++) {
        const yd_bake_pixel *row = cell.corner + (i - 1) * cell.row;
        rows[i] = cubic(row[-1].ground, row[0].ground, row[1].ground, row[2].ground, across);
    }
    return cubic(rows[0], rows[1], rows[2], rows[3], along) / YD_GROUND_UNITS;
}

/* A field of the pixels at a cell's corners. */
#define BLEND(cell, spot, field)                                                                   \
    yd_mix(yd_mix((cell).corner[0].field, (cell).corner[1].field, (spot)->along_x.part),           \
           yd_mix((cell).corner[(cell).row].field, (cell).corner[(cell).row + 1].field,            \
                  (spot)->along_x.part),                                                           \
           (spot)->along_z.part)

/* Near a lake or river, ground above the bed is cut down if there is a depth to cut to, and ground
 * below it is raised into a bank that holds the water. `shore` is in pixels, and less than 1. */
static double shape_bed(double ground, double level, double depth, double shore) {
    double nearness = ease(at_most_one(1 - shore));
    double within = shore < 0 ? ease(at_most_one(shore * -4)) : 0;
    double bed = level - depth * within;
    return yd_mix(ground, bed, nearness * (ground > bed ? at_most_one(depth) : 1 - within));
}

static yd_cover cover_of(double slope) {
    if (slope > ROCK_SLOPE) {
        return YD_ROCK;
    }
    return slope > GRAVEL_SLOPE ? YD_GRAVEL : YD_SOIL;
}

yd_bake_column yd_bake_column_at(yd_bake_cell cell, const yd_grain *grain, int sea_y,
                                 const yd_bake_spot *spot) {
    /* Some 40, 16 and 6 nodes wide, and each turned its own way so that no grid shows. */
    double x = spot->x;
    double z = spot->z;
    double broad = yd_grain_at(grain, x * 0.022 + z * 0.012, z * 0.022 - x * 0.012);
    double middle = yd_grain_at(grain, x * 0.027 - z * 0.056, z * 0.027 + x * 0.056);
    double fine = yd_grain_at(grain, x * 0.158 + z * 0.047, z * 0.158 - x * 0.047);

    double noise = broad * 0.62 + middle * 0.28 + fine * 0.1;
    double ground = smooth_ground(cell, spot->along_x.part, spot->along_z.part) +
                    noise * BLEND(cell, spot, rough) / YD_ROUGH_UNITS;
    double slope = BLEND(cell, spot, bare) / YD_BARE_UNITS;
    yd_bake_column column = {
        .water = sea_y,
        .layer = cell.corner->layer % YD_LAYERS,
        .cover = cover_of(slope * (1 + middle * 0.16 + fine * 0.12)),
        .heat = round_down(BLEND(cell, spot, heat) / YD_CLIMATE_UNITS + middle + fine),
        .humidity =
            round_down(BLEND(cell, spot, humidity) / YD_CLIMATE_UNITS + broad * 4 - fine * 3),
    };
    double shore = (BLEND(cell, spot, shore) - YD_SHORE_LINE) / YD_SHORE_UNITS;
    if (shore < 1) {
        double level = BLEND(cell, spot, water);
        ground = shape_bed(ground, level, BLEND(cell, spot, depth) / YD_DEPTH_UNITS, shore);
        int water = round_down(level + 0.5);
        column.water = shore < 0 ? yd_max(water, sea_y) : sea_y;
        column.cover = shore < 0.1 && ground < water + 0.5 ? YD_RIVERBED : column.cover;
    }
    column.ground = yd_clamp(round_down(ground + 0.5), -HEIGHT_LIMIT, HEIGHT_LIMIT);
    return column;
}

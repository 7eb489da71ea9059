/* The survey of a Terrain Diffusion bake. */
#include "bake/diffusion.h"
#include "bake/survey.h"
#include "base/numbers.h"

#include <xxhash.h>

constexpr double FLOOR_METRES = -1200; /* where there is no tile */

static double metres_at(const void *context, int x, int z) {
    const yd_diffusion *bake = context;
    const uint8_t *file = yd_diffusion_file(bake, x, z);
    int width = bake->tile_pixels;
    return file ? yd_diffusion_value(bake, file, YD_ELEVATION, x % width, z % width) : FLOOR_METRES;
}

/* The four cells around a pixel, within its own tile. */
typedef struct cells {
    const uint8_t *file;
    int x[4], z[4];
    double weights[4];
} cells;

static cells cells_around(const yd_diffusion *bake, int x, int z) {
    cells around = {.file = yd_diffusion_file(bake, x, z)};
    int last = bake->tile_cells - 1;
    double scale = (double)bake->tile_cells / bake->tile_pixels;
    double u = yd_within(x % bake->tile_pixels * scale - 0.5, 0, last);
    double v = yd_within(z % bake->tile_pixels * scale - 0.5, 0, last);
    double across = u - (int)u;
    double along = v - (int)v;
    for (int i = 0; i < 4; i++) {
        around.x[i] = yd_min((int)u + i % 2, last);
        around.z[i] = yd_min((int)v + i / 2, last);
        around.weights[i] = (i % 2 ? across : 1 - across) * (i / 2 ? along : 1 - along);
    }
    return around;
}

static double blend(const yd_diffusion *bake, const cells *around, yd_plane plane) {
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += around->weights[i] *
               yd_diffusion_value(bake, around->file, plane, around->x[i], around->z[i]);
    }
    return sum / bake->divisors[plane];
}

/* The altitude that the cells' temperatures are of, taken at their middles. */
static double altitude_of(const yd_diffusion *bake, const cells *around) {
    int width = bake->tile_pixels;
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        int x = (2 * around->x[i] + 1) * width / (2 * bake->tile_cells);
        int z = (2 * around->z[i] + 1) * width / (2 * bake->tile_cells);
        sum += around->weights[i] *
               yd_max(yd_diffusion_value(bake, around->file, YD_ELEVATION, x, z), 0);
    }
    return sum;
}

static int stretched(const yd_diffusion *bake, int axis, int pixel) {
    double at = bake->spawn[axis] + (pixel - bake->spawn[axis]) * bake->settings.climate_stretch;
    return (int)(yd_within(at, 0, bake->tiles * bake->tile_pixels - 1) + 0.5);
}

static void find_climate(const yd_diffusion *bake, int x, int z, yd_survey_site *site) {
    cells around = cells_around(bake, stretched(bake, 0, x), stretched(bake, 1, z));
    around = around.file ? around : cells_around(bake, x, z);
    double rise = fmax(site->metres, 0) - altitude_of(bake, &around);
    double deviation = blend(bake, &around, YD_SEASONALITY) / 100;
    site->celsius = blend(bake, &around, YD_TEMPERATURE) - YD_LAPSE_PER_METRE * rise;
    site->summer_celsius = site->celsius + M_SQRT2 * deviation; /* the crest of a sine */
    site->rain_mm = blend(bake, &around, YD_PRECIPITATION);
}

static void find_water(const yd_diffusion *bake, const uint8_t *file, int x, int z,
                       yd_survey_site *site) {
    constexpr double MOST_DOUBLINGS = 24; /* more than the Amazon's */
    int width = bake->tile_pixels;
    int level = yd_diffusion_value(bake, file, YD_WATER_LEVEL, x % width, z % width);
    int distance = yd_diffusion_value(bake, file, YD_WATER_DISTANCE, x % width, z % width);
    if (level == bake->no_water) {
        return;
    }
    cells around = cells_around(bake, x, z);
    double catchment = exp2(fmin(blend(bake, &around, YD_CATCHMENT), MOST_DOUBLINGS)) - 1;
    site->water_metres = level;
    site->water_distance = yd_max(distance, 0) / bake->pixel_metres;
    site->flow = catchment / fmax(bake->least_catchment, 0.01);
}

static yd_survey_site site_at(const void *context, int x, int z) {
    const yd_diffusion *bake = context;
    const uint8_t *file = yd_diffusion_file(bake, x, z);
    double metres = metres_at(bake, x, z);
    yd_survey_site site = {metres, metres, YD_FAR_FROM_WATER, .celsius = 10, .summer_celsius = 18};
    if (file) {
        find_climate(bake, x, z, &site);
        find_water(bake, file, x, z, &site);
    }
    return site;
}

static void destroy(void *context) {
    yd_diffusion_close(context);
    free(context);
}

bool yd_survey_diffusion(const char *folder, const yd_bake_desc *desc, yd_survey *survey,
                         yd_error *error) {
    constexpr double MARGIN_METRES = 4000;
    yd_diffusion *bake = YD_NEW(yd_diffusion, 1);
    *survey = (yd_survey){bake, metres_at, site_at, destroy, .floor_metres = FLOOR_METRES};
    if (!yd_diffusion_open(folder, bake, error)) {
        return false;
    }
    for (int axis = 0; axis < 2; axis++) {
        survey->size[axis] = bake->tiles * bake->tile_pixels;
        survey->origin[axis] = bake->spawn[axis];
        survey->pixel_metres[axis] = bake->pixel_metres;
    }
    survey->node_metres = desc->node_metres > 0
                              ? desc->node_metres
                              : bake->pixel_metres / bake->settings.nodes_per_pixel;
    survey->sea_y = (int)lround(bake->settings.sea_level);
    survey->zero_metres = desc->sea_level_metres - survey->sea_y * survey->node_metres;
    survey->margin_metres = fmin(MARGIN_METRES, survey->size[0] * bake->pixel_metres / 4);
    if (bake->is_in_world) {
        survey->margin_metres = 0;
        yd_log("%s: the terrain_diffusion mod has a roughness and trees of its own, so Yonder's "
               "land is only like what that generates",
               folder);
    }
    survey->detail_metres = bake->settings.detail_metres;
    survey->digest = XXH3_64bits_withSeed(&bake->settings, sizeof bake->settings, bake->digest);
    return true;
}

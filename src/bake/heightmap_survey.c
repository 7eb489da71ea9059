/* The survey of a heightmap, which has no climate, and is given a damp one for its latitude. */
#include "bake/column.h"
#include "bake/survey.h"
#include "bake/waters.h"
#include "base/numbers.h"

#include <xxhash.h>

constexpr double USUAL_LATITUDE = 45;

typedef struct landscape {
    yd_heightmap map;
    yd_lakes lakes;
    yd_grain grain;
    double sea_celsius, summer_warming;
    double weather_pixels[2]; /* the width of a patch of meadow */
} landscape;

static size_t index_of(const landscape *land, int x, int z) {
    return (size_t)z * (size_t)land->map.width + (size_t)x;
}

static double metres_at(const void *context, int x, int z) {
    const landscape *land = context;
    return land->map.metres[index_of(land, x, z)];
}

/* From -1 to 1. Two with a different `shift` have nothing to do with each other. */
static double weather(const landscape *land, int x, int z, double shift) {
    double u = x / land->weather_pixels[0];
    double v = z / land->weather_pixels[1];
    return 0.65 * yd_grain_at(&land->grain, shift + 0.35 * u + 0.2 * v, 0.35 * v - 0.2 * u) +
           0.35 * yd_grain_at(&land->grain, 0.6 * u - 0.8 * v, shift + 0.6 * v + 0.8 * u);
}

/* From 0 on the flat to 1 on a hillside. */
static double steepness(const landscape *land, int x, int z) {
    const yd_heightmap *map = &land->map;
    double east =
        metres_at(land, yd_min(x + 1, map->width - 1), z) - metres_at(land, yd_max(x - 1, 0), z);
    double north =
        metres_at(land, x, yd_min(z + 1, map->height - 1)) - metres_at(land, x, yd_max(z - 1, 0));
    return fmin(fabs(east) / map->pixel_metres[0] + fabs(north) / map->pixel_metres[1], 1);
}

static yd_survey_site site_at(const void *context, int x, int z) {
    const landscape *land = context;
    double metres = metres_at(land, x, z);
    double celsius =
        land->sea_celsius - YD_LAPSE_PER_METRE * fmax(metres, 0) + 1.6 * weather(land, x, z, 0);
    /* Clearings are likelier on the flat, as where people farm. */
    double wooded =
        yd_smoothstep(-0.2, 0, 0.25 * steepness(land, x, z) + 0.7 * weather(land, x, z, 64));
    yd_survey_site site = {
        .metres = metres,
        .water_metres = metres,
        .water_distance = YD_FAR_FROM_WATER,
        .celsius = celsius,
        .summer_celsius = celsius + land->summer_warming,
        .rain_mm = yd_rain_to_quench(celsius) * yd_mix(0.54, 1.2, wooded),
    };
    int lake = land->lakes.numbers ? land->lakes.numbers[index_of(land, x, z)] : 0;
    if (lake) {
        site.water_metres = land->lakes.levels.items[(lake & ~YD_BESIDE_LAKE) - 1];
        site.water_distance = lake & YD_BESIDE_LAKE ? 1 : 0;
    }
    return site;
}

static void destroy(void *context) {
    landscape *land = context;
    yd_heightmap_destroy(&land->map);
    yd_lakes_destroy(&land->lakes);
    free(land);
}

/* Rough fits to the means of each latitude, at sea level. */
static void choose_climate(landscape *land, double node_metres) {
    constexpr double PATCH_NODES = 200;
    double latitude = land->map.has_latitude ? fabs(land->map.latitude) : USUAL_LATITUDE;
    land->sea_celsius = 27 - 0.0066 * latitude * latitude;
    land->summer_warming = 0.175 * latitude;
    for (int axis = 0; axis < 2; axis++) {
        land->weather_pixels[axis] =
            fmax(PATCH_NODES * node_metres / land->map.pixel_metres[axis], 3);
    }
    yd_grain_fill(&land->grain);
}

static void find_range(const yd_heightmap *map, double range[2]) {
    float lowest = map->metres[0];
    float highest = lowest;
    for (size_t i = 0; i < yd_heightmap_area(map); i++) {
        lowest = map->metres[i] < lowest ? map->metres[i] : lowest;
        highest = map->metres[i] > highest ? map->metres[i] : highest;
    }
    range[0] = lowest;
    range[1] = highest;
}

/* From its middle to the farthest side, in metres. */
static double reach_of(const yd_heightmap *map) {
    return fmax(map->width * map->pixel_metres[0], map->height * map->pixel_metres[1]) / 2;
}

/* One metre, or else the next twentieth at which all of it fits the world. */
static double fitting_node_metres(const yd_heightmap *map, double tallest_metres) {
    return fmax(ceil(fmax(reach_of(map), tallest_metres) / YD_WORLD_RADIUS * 20) / 20, 1);
}

bool yd_survey_heightmap(const char *path, const yd_bake_desc *desc, yd_survey *survey,
                         yd_error *error) {
    constexpr double FLOOR_NODES = 24;
    landscape *land = YD_NEW(landscape, 1);
    *survey = (yd_survey){land, metres_at, site_at, destroy, .sea_y = 1, .is_heightmap = true};
    yd_heightmap *map = &land->map;
    if (!yd_heightmap_read(path, &desc->heightmap, map, error)) {
        return false;
    }
    size_t count = yd_heightmap_area(map);
    double sea = desc->sea_level_metres;
    find_range(map, survey->range_metres);
    if (survey->range_metres[1] <= sea) {
        yd_log("%s: all of it is sea, since its highest point is at %g m; try --sea-level or "
               "--height-range",
               path, survey->range_metres[1]);
    }
    double tallest = fmax(survey->range_metres[1] - sea, sea - survey->range_metres[0]);
    double node = desc->node_metres > 0 ? desc->node_metres : fitting_node_metres(map, tallest);
    double finest = fmin(map->pixel_metres[0], map->pixel_metres[1]);
    for (int axis = 0; axis < 2; axis++) {
        survey->size[axis] = axis ? map->height : map->width;
        survey->origin[axis] = floor(survey->size[axis] / 2.0);
        survey->pixel_metres[axis] = map->pixel_metres[axis];
    }
    survey->node_metres = node;
    survey->zero_metres = sea;
    survey->floor_metres = sea - FLOOR_NODES * node;
    survey->margin_metres =
        fmin((tallest + FLOOR_NODES * node) / YD_MARGIN_SLOPE, 2 * reach_of(map));
    survey->detail_metres = fmax(0.66 * (finest - 2 * node), 0); /* none if the map has it all */
    choose_climate(land, node);
    land->lakes = yd_find_lakes(map, sea);
    yd_deepen_waters(map, &land->lakes, sea, node);
    survey->range_metres[0] -= YD_DEEPEST_BED_NODES * node;
    double climate[] = {land->sea_celsius, map->has_latitude};
    survey->digest = XXH3_64bits_withSeed(map->metres, count * sizeof *map->metres,
                                          XXH3_64bits(climate, sizeof climate));
    return true;
}

#include "bake/survey.h"

#include "base/numbers.h"

constexpr double TREE_LINE_CELSIUS = 10; /* of the warmest month: Köppen's rule */
constexpr double ROUGHEST_NODES = 16;
constexpr double SNOW_LINE_CELSIUS = 7.6;

static uint8_t byte_of(double value) { return (uint8_t)(yd_within(value, 0, UINT8_MAX) + 0.5); }

/* The layout, and the margin. There the land is mirrored, and sinks into the sea, so that its
 * valleys become bays. */

static double margin_pixels(const yd_survey *survey, int axis) {
    return fmax(survey->margin_metres / survey->pixel_metres[axis], 4);
}

yd_bake_layout yd_survey_layout(const yd_survey *survey) {
    constexpr double SPARE_NODES = 200;
    yd_bake_layout layout = {.node_metres = survey->node_metres, .sea_y = survey->sea_y};
    for (int axis = 0; axis < 2; axis++) {
        double pixel_nodes = survey->pixel_metres[axis] / survey->node_metres;
        double world = (YD_WORLD_RADIUS + SPARE_NODES) / pixel_nodes;
        double margin = margin_pixels(survey, axis) + 2;
        double origin = survey->origin[axis];
        double first = floor(fmax(-margin, origin - world));
        double last = ceil(fmin(survey->size[axis] + margin, origin + world));
        layout.tiles[axis] = (int)(fmax(last - first, 0) / YD_TILE_CELLS) + 1;
        layout.origin[axis] = origin - first;
        layout.pixel_nodes[axis] = pixel_nodes;
    }
    return layout;
}

/* A row or column of the layout's pixels. */
typedef struct line {
    int at;        /* in the survey */
    double beyond; /* how far across the margin it is */
} line;

static line line_at(const yd_survey *survey, const yd_bake_layout *layout, int axis, int pixel) {
    int at = pixel + (int)lround(survey->origin[axis] - layout->origin[axis]);
    int last = survey->size[axis] - 1;
    int folded = abs(at) % yd_max(2 * last, 1);
    return (line){folded > last ? 2 * last - folded : folded,
                  abs(at - yd_clamp(at, 0, last)) / margin_pixels(survey, axis)};
}

static double sunken_metres(const yd_survey *survey, line x, line z) {
    double beyond = sqrt(x.beyond * x.beyond + z.beyond * z.beyond);
    if (beyond >= 1) {
        return survey->floor_metres;
    }
    double metres = survey->metres_at(survey->context, x.at, z.at);
    double sunk = metres - YD_MARGIN_SLOPE * survey->margin_metres * yd_smoothstep(0, 1, beyond);
    return yd_mix(fmax(sunk, fmin(metres, survey->floor_metres)), survey->floor_metres,
                  yd_smoothstep(0.5, 1, beyond));
}

/* Climate. Games agree on the meaning of heat and humidity, since most follow minetest_game: snow
 * below a heat of 35, conifers to 52, broad leaves to 73; desert below a humidity of 25, grass to
 * 52, and forest above. */

static void settle_climate(const yd_survey_site *site, yd_bake_pixel *pixel) {
    double heat = 38.5 + 1.9 * site->celsius;
    double humidity =
        80 * yd_smoothstep(-0.25, 1.6, site->rain_mm / yd_rain_to_quench(site->celsius));

    /* Above the trees are meadows, then snow, and then ice, which is cold and damp. */
    double summer = site->summer_celsius;
    double treeless = yd_smoothstep(TREE_LINE_CELSIUS + 1, TREE_LINE_CELSIUS - 1, summer);
    double snowy = yd_smoothstep(SNOW_LINE_CELSIUS + 0.6, SNOW_LINE_CELSIUS - 0.6, summer);
    double icy = yd_smoothstep(SNOW_LINE_CELSIUS - 0.7, SNOW_LINE_CELSIUS - 0.8, summer);
    heat = yd_mix(yd_mix(yd_mix(heat, fmin(heat, 47), treeless), 14, snowy), 0, icy);
    humidity = yd_mix(yd_mix(humidity, fmin(humidity, 31), treeless), 68, icy);
    pixel->heat = byte_of(fmin(heat, 100) * YD_CLIMATE_UNITS);
    pixel->humidity = byte_of(humidity * YD_CLIMATE_UNITS);
}

/* In real mountains forests stand on slopes of 45 degrees, and above them frost strips gentle ones,
 * up to the ice. Terrain Diffusion goes by the slope alone. */
static double bareness(const yd_survey *survey, const yd_survey_site *site, double slope) {
    if (!survey->is_heightmap) {
        return slope;
    }
    double summer = site->summer_celsius;
    double exposure = yd_smoothstep(TREE_LINE_CELSIUS + 2, SNOW_LINE_CELSIUS + 0.5, summer);
    double glaciation = yd_smoothstep(SNOW_LINE_CELSIUS, SNOW_LINE_CELSIUS - 1.5, summer);
    return slope * yd_mix(yd_mix(0.56, 1.15, exposure), 0.75, glaciation);
}

/* The rest of a pixel */

static double y_of(const yd_survey *survey, double metres) {
    return yd_within((metres - survey->zero_metres) / survey->node_metres, -YD_WORLD_RADIUS,
                     YD_WORLD_RADIUS);
}

/* Returns the distance from the water's edge, in pixels. A river is wide enough that it does not
 * break up where it runs across the grid. A lake's edge is wherever the ground comes up. */
static double settle_water(const yd_survey *survey, const yd_survey_site *site,
                           yd_bake_pixel *pixel) {
    bool is_river = site->flow >= 1;
    double doublings = is_river ? log2(site->flow) : 0;
    double shore = site->water_distance - (is_river ? 0.65 + 0.06 * doublings : 0.9);
    double depth = is_river ? fmax((2 + 0.5 * doublings) / survey->node_metres, 1.5) : 0;
    pixel->water = (int16_t)floor(y_of(survey, site->water_metres) + 0.5);
    pixel->shore = byte_of(YD_SHORE_LINE + shore * YD_SHORE_UNITS);
    pixel->depth = byte_of(depth * YD_DEPTH_UNITS);
    return shore;
}

static yd_bake_pixel settle_pixel(const yd_survey *survey, const yd_survey_site *site,
                                  double slope) {
    yd_bake_pixel pixel = {.bare = byte_of(bareness(survey, site, slope) * YD_BARE_UNITS)};
    double shore = settle_water(survey, site, &pixel);
    double detail = fmin(0.4 * survey->detail_metres / survey->node_metres, ROUGHEST_NODES);
    double rough = detail * (0.08 + 1.2 * fmin(slope, 1)) * yd_smoothstep(-1, 2, shore);
    pixel.rough = byte_of(rough * YD_ROUGH_UNITS);
    settle_climate(site, &pixel);
    return pixel;
}

static yd_survey_site sunken_site(const yd_survey *survey, line x, line z, double metres) {
    yd_survey_site site = survey->site_at(survey->context, x.at, z.at);
    if (x.beyond > 0 || z.beyond > 0) {
        double sea = survey->zero_metres + survey->sea_y * survey->node_metres;
        double warming = (fmax(site.metres, sea) - fmax(metres, sea)) * YD_LAPSE_PER_METRE;
        site.celsius += warming;
        site.summer_celsius += warming;
        site.water_distance = YD_FAR_FROM_WATER;
        site.metres = metres;
    }
    return site;
}

static int32_t ground_of(const yd_survey *survey, double metres) {
    return (int32_t)lround(y_of(survey, metres) * YD_GROUND_UNITS);
}

/* `metres` is at that pixel, among its neighbours in rows of `width`. */
static yd_bake_pixel settle_among(const yd_survey *survey, line x, line z, const double *metres,
                                  int width) {
    double east = (metres[1] - metres[-1]) / (2 * survey->pixel_metres[0]);
    double north = (metres[width] - metres[-width]) / (2 * survey->pixel_metres[1]);
    yd_survey_site site = sunken_site(survey, x, z, *metres);
    yd_bake_pixel pixel = settle_pixel(survey, &site, sqrt(east * east + north * north));
    pixel.ground = ground_of(survey, *metres);
    return pixel;
}

void yd_survey_settle(const yd_survey *survey, const yd_bake_layout *layout, int tile_x, int tile_z,
                      yd_bake_pixel pixels[YD_TILE_PIXELS]) {
    enum { LINES = YD_TILE_WIDTH + 2 }; /* with one more on each side, for slopes */
    line columns[LINES];
    line rows[LINES];
    for (int i = 0; i < LINES; i++) {
        columns[i] = line_at(survey, layout, 0, tile_x * YD_TILE_CELLS - 2 + i);
        rows[i] = line_at(survey, layout, 1, tile_z * YD_TILE_CELLS - 2 + i);
    }
    double *metres = YD_NEW(double, (size_t)LINES *LINES);
    for (int i = 0; i < LINES * LINES; i++) {
        metres[i] = sunken_metres(survey, columns[i % LINES], rows[i / LINES]);
    }
    for (int i = 0; i < YD_TILE_PIXELS; i++) {
        int x = i % YD_TILE_WIDTH + 1;
        int z = i / YD_TILE_WIDTH + 1;
        pixels[i] = settle_among(survey, columns[x], rows[z], &metres[z * LINES + x], LINES);
    }
    free(metres);
}

void yd_survey_settle_cell(const yd_survey *survey, const yd_bake_layout *layout, int x, int z,
                           yd_bake_pixel *pixels) {
    enum { LINES = YD_CELL_PIXELS_WIDE };
    line columns[LINES];
    line rows[LINES];
    for (int i = 0; i < LINES; i++) {
        columns[i] = line_at(survey, layout, 0, x - 1 + i);
        rows[i] = line_at(survey, layout, 1, z - 1 + i);
    }
    double metres[LINES * LINES];
    for (int i = 0; i < LINES * LINES; i++) {
        metres[i] = sunken_metres(survey, columns[i % LINES], rows[i / LINES]);
        pixels[i] = (yd_bake_pixel){.ground = ground_of(survey, metres[i])};
    }
    for (int corner = 0; corner < 4; corner++) {
        int i = (1 + corner / 2) * LINES + 1 + corner % 2;
        pixels[i] = settle_among(survey, columns[i % LINES], rows[i / LINES], &metres[i], LINES);
    }
}

/* The weights of a bicubic that are negative come to at most 0.29. */
yd_heights yd_survey_heights(const yd_survey *survey) {
    double lowest = y_of(survey, fmin(survey->range_metres[0], survey->floor_metres));
    double highest = y_of(survey, fmax(survey->range_metres[1], survey->floor_metres));
    double reach = 0.29 * (highest - lowest) + 1.28 * ROUGHEST_NODES + 1;
    return (yd_heights){(int)floor(lowest - reach), (int)ceil(highest + reach)};
}

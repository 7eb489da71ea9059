/* survey.h: what a heightmap or a Terrain Diffusion bake says of the land, in the units of the
 * real world, and how that is settled into tiles.
 * Threads: any number may read a survey at once. */
#ifndef YD_BAKE_SURVEY_H
#define YD_BAKE_SURVEY_H

#include "bake/bake.h"
#include "bake/tile.h"

/* One pixel. Its water is the nearest lake or river. */
typedef struct yd_survey_site {
    double metres, water_metres;
    double water_distance; /* in pixels; 0 in it */
    double flow;           /* the catchment, as a multiple of the least that cuts a bed */
    double celsius, summer_celsius, rain_mm; /* of a year */
} yd_survey_site;

constexpr double YD_FAR_FROM_WATER = 1000;
constexpr double YD_MARGIN_SLOPE = 0.4;
constexpr double YD_LAPSE_PER_METRE = 0.0056; /* in degrees, as measured in the Alps */
constexpr double YD_WORLD_RADIUS = 30900;     /* in nodes, to the last whole mapchunk */

/* About what would evaporate in a year, in millimetres. Forest needs a little more. */
static inline double yd_rain_to_quench(double celsius) {
    return 300 + 40 * (celsius > 0 ? celsius : 0);
}

/* Each pair is for x and z. */
typedef struct yd_survey {
    void *context;
    double (*metres_at)(const void *context, int x, int z);
    yd_survey_site (*site_at)(const void *context, int x, int z);
    void (*destroy)(void *context);
    int size[2];
    double origin[2]; /* the pixel at node 0 */
    double pixel_metres[2];
    double node_metres;
    double zero_metres; /* the elevation at y = 0 */
    int sea_y;
    double range_metres[2]; /* a heightmap's lowest and highest */
    double floor_metres;    /* of the sea all around */
    double margin_metres;   /* how far out the land takes to sink to that */
    double detail_metres;   /* the size of the relief that the pixels are too coarse for */
    bool is_heightmap;
    uint64_t digest;
} yd_survey;

/* Whatever the result, destroy the survey afterwards, if it has a context. */
[[nodiscard]] bool yd_survey_heightmap(const char *path, const yd_bake_desc *desc,
                                       yd_survey *survey, yd_error *error);
/* `folder` is the one with the manifest. */
[[nodiscard]] bool yd_survey_diffusion(const char *folder, const yd_bake_desc *desc,
                                       yd_survey *survey, yd_error *error);

/* Tiles for the survey and its margin, as far as they are within the world. */
yd_bake_layout yd_survey_layout(const yd_survey *survey);

void yd_survey_settle(const yd_survey *survey, const yd_bake_layout *layout, int tile_x, int tile_z,
                      yd_bake_pixel pixels[YD_TILE_PIXELS]);

/* Only what the columns of one cell need: the 4 by 4 pixels around it, of which the outer ones have
 * only their ground. `x` and `z` count the layout's cells. */
enum { YD_CELL_PIXELS_WIDE = 4 };
void yd_survey_settle_cell(const yd_survey *survey, const yd_bake_layout *layout, int x, int z,
                           yd_bake_pixel *pixels);

/* Encloses all the ground and lakes of a heightmap. */
yd_heights yd_survey_heights(const yd_survey *survey);

#endif

#include "mesh/sod.h"

#include "base/colour.h"
#include "base/numbers.h"
#include "region/weights.h"

#include <cglm/cglm.h>

constexpr int HORIZON_METRES = 6; /* how far off the ground is taken to hide the sky */

typedef struct cutting {
    const yd_estate *estate;
    const yd_region *region;
    int cell_metres;
} cutting;

float yd_ground_height(const yd_estate *estate, const yd_region *region, int x, int z) {
    int across = x - region->first[0];
    int up = z - region->first[1];
    if (across >= 0 && across < region->size[0] && up >= 0 && up < region->size[1]) {
        return region->heights[(size_t)up * (size_t)region->size[0] + (size_t)across];
    }
    for (int corner = 0; corner < 4; corner++) { /* so that it does not matter who asks */
        const yd_region *owner = yd_estate_region_at(estate, x - (corner & 1), z - (corner >> 1));
        if (owner) {
            return yd_region_height(owner, x, z);
        }
    }
    return yd_region_height(region, x, z);
}

/* Shading */

static float height_at(const cutting *cut, int x, int z) {
    return yd_ground_height(cut->estate, cut->region, x, z);
}

static yd_pixel normal_at(const cutting *cut, int x, int z) {
    int reach = yd_max(cut->cell_metres / 2, 1);
    vec3 normal = {height_at(cut, x - reach, z) - height_at(cut, x + reach, z), 2 * (float)reach,
                   height_at(cut, x, z - reach) - height_at(cut, x, z + reach)};
    glm_vec3_scale_as(normal, 0.5F, normal);
    glm_vec3_adds(normal, 0.5F, normal);
    return (yd_pixel){yd_byte_of(normal[0]), yd_byte_of(normal[1]), yd_byte_of(normal[2]), 0};
}

/* A hollow sees less of the sky than an even slope does. */
static float openness_at(const cutting *cut, int x, int z) {
    float height = height_at(cut, x, z);
    float hidden = 0;
    for (int side = 0; side < 4; side++) {
        int step = side & 1 ? HORIZON_METRES : -HORIZON_METRES;
        float rise =
            (side & 2 ? height_at(cut, x, z + step) : height_at(cut, x + step, z)) - height;
        hidden += rise / hypotf(rise, HORIZON_METRES) / 4;
    }
    return 1 - hidden;
}

static yd_composition composition_around(const cutting *cut, int x, int z) {
    int reach = cut->cell_metres / 4;
    int count = reach > 0 ? 4 : 1;
    yd_composition mean = {};
    for (int i = 0; i < count; i++) {
        int at_x = x + (i & 1 ? reach : -reach);
        int at_z = z + (i & 2 ? reach : -reach);
        yd_composition one = yd_composition_at(cut->region, at_x, at_z, height_at(cut, at_x, at_z));
        mean.value += one.value / (float)count;
        mean.drift += one.drift / (float)count;
    }
    return mean;
}

static yd_pixel blend_at(const cutting *cut, int x, int z) {
    yd_composition composition = composition_around(cut, x, z);
    float depth = cut->region->water_height - height_at(cut, x, z);
    return (yd_pixel){yd_byte_of(composition.value / (YD_LAYERS - 1)),
                      yd_byte_of(composition.drift), yd_byte_of((depth + 1) / YD_SOD_DEPTH_METRES),
                      yd_byte_of(openness_at(cut, x, z))};
}

/* Shape */

/* Each square is two triangles, which meet from its south-west to its north-east. */
static float height_at_stride(const float *heights, int column, int row, int stride) {
    int west = yd_min(column, YD_SOD_CELLS - 1) / stride * stride;
    int south = yd_min(row, YD_SOD_CELLS - 1) / stride * stride;
    float across = (float)(column - west) / (float)stride;
    float up = (float)(row - south) / (float)stride;
    const float *first = &heights[south * YD_SOD_SIDE + west];
    float between = first[across > up ? stride : stride * YD_SOD_SIDE];
    float last = first[stride * YD_SOD_SIDE + stride];
    return *first + fmaxf(across, up) * (between - *first) + fminf(across, up) * (last - between);
}

static float error_of(const float *heights, int stride) {
    float worst = 0;
    for (int i = 0; i < YD_SOD_POINTS; i++) {
        float drawn = height_at_stride(heights, i % YD_SOD_SIDE, i / YD_SOD_SIDE, stride);
        worst = fmaxf(worst, fabsf(drawn - heights[i]));
    }
    return worst;
}

static float steepest_rise(const float *heights) {
    float across = 0;
    float up = 0;
    for (int i = 0; i < YD_SOD_POINTS; i++) {
        across = fmaxf(across, i % YD_SOD_SIDE ? fabsf(heights[i] - heights[i - 1]) : 0);
        up = fmaxf(up, i >= YD_SOD_SIDE ? fabsf(heights[i] - heights[i - YD_SOD_SIDE]) : 0);
    }
    return hypotf(across, up);
}

yd_sod_shape yd_sod_cut(const yd_estate *estate, const yd_sod_place *place, yd_sod_points *points) {
    cutting cut = {estate, place->region, 1 << place->level};
    for (int i = 0; i < YD_SOD_POINTS; i++) {
        int x = place->first[0] + i % YD_SOD_SIDE * cut.cell_metres;
        int z = place->first[1] + i / YD_SOD_SIDE * cut.cell_metres;
        points->heights[i] = height_at(&cut, x, z);
        points->blends[i] = blend_at(&cut, x, z);
        points->normals[i] = normal_at(&cut, x, z);
    }
    yd_sod_shape shape = {.steepest = steepest_rise(points->heights) / (float)cut.cell_metres};
    for (int power = 1; power < YD_SOD_STRIDES; power++) {
        shape.errors[power] = error_of(points->heights, 1 << power);
    }
    return shape;
}

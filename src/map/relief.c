/* Three cues multiply: the slope toward the sun, the shadows of what stands sunward, and how far a
 * spot lies below those around it. Slopes come from smoothed heights as well as from true ones,
 * since a gentle hill of nodes is level but for its steps. */
#include "map/relief.h"

#include "base/numbers.h"
#include "base/simd.h"

enum { BLUR = 2, SHADOW_CELLS = YD_RELIEF_MARGIN - 1 };

constexpr float NOWHERE = -1e9F;    /* the surface of what is unknown */
constexpr float SUN_RISE = 1.3F;    /* cells up, for each along a diagonal */
constexpr float FINE_SLOPE = 0.16F; /* the most that each cue adds or takes */
constexpr float BROAD_SLOPE = 0.62F;
constexpr float HOLLOW = 0.2F;
constexpr float SHADOW[] = {0.42F, 0.38F, 0.27F}; /* which the sky makes a little blue */

/* Planes of numbers, one for each spot. Heights are in cells. */
typedef struct relief {
    int width, count;
    float *surface, *floor, *known;
    float *smooth, *weight; /* the floor blurred, and how much of what went into that is known */
    float *shadow;          /* how far the surface lies under the sun's ray, or 0 */
} relief;

enum { PLANES = 6 };

static void fill_heights(const yd_spots *spots, const relief *planes) {
    float per_cell = ldexpf(1, -spots->level);
    for (int i = 0; i < planes->count; i++) {
        const yd_spot *spot = &spots->items[i];
        planes->surface[i] = spot->top ? spot->surface * per_cell : NOWHERE;
        planes->floor[i] = spot->floor * per_cell;
        planes->known[i] = spot->top != 0;
    }
}

/* Along rows or across them, as `stride` says. Near an edge the result means nothing. */
YD_VECTORISED static void blur(const float *restrict from, float *restrict to, int count,
                               int stride) {
    for (int i = BLUR * stride; i + YD_LANES <= count - BLUR * stride; i += YD_LANES) {
        yd_f32x8 sum = {};
        for (int step = -BLUR; step <= BLUR; step++) {
            sum += (float)(BLUR + 1 - abs(step)) * *(const yd_f32x8 *)&from[i + step * stride];
        }
        *(yd_f32x8 *)&to[i] = sum;
    }
}

static void smooth_floor(const relief *planes) {
    float *scratch = planes->shadow;
    blur(planes->floor, scratch, planes->count, 1);
    blur(scratch, planes->smooth, planes->count, planes->width);
    blur(planes->known, scratch, planes->count, 1);
    blur(scratch, planes->weight, planes->count, planes->width);
    for (int i = 0; i < planes->count; i++) {
        planes->smooth[i] /= planes->weight[i] > 0 ? planes->weight[i] : 1;
    }
}

YD_VECTORISED static void cast_shadows(const relief *planes) {
    int sunward = planes->width - 1;
    int end = planes->count - SHADOW_CELLS * sunward;
    for (int i = 0; i + YD_LANES <= end; i += YD_LANES) {
        yd_f32x8 own = *(const yd_f32x8 *)&planes->surface[i];
        yd_f32x8 deepest = {};
        for (int step = 1; step <= SHADOW_CELLS; step++) {
            yd_f32x8 other = *(const yd_f32x8 *)&planes->surface[i + step * sunward];
            /* What is far counts for less, or the shadow of a cliff would end in an edge. */
            float fade = 1 - (float)(step - 1) / SHADOW_CELLS;
            yd_f32x8 depth = other - own - SUN_RISE * (float)step;
            depth = fade * depth / (YD_MAGNITUDES(depth) + 0.7F);
            deepest = YD_SELECT(depth > deepest, depth, deepest);
        }
        *(yd_f32x8 *)&planes->shadow[i] = deepest;
    }
}

/* From -1 to 1, and a half at `half`. */
static float soften(float value, float half) { return value / (fabsf(value) + half); }

/* How much higher the ground is to the south-east than to the north-west. */
static float tilt(const relief *planes, const float *heights, int at) {
    const int toward_sun[] = {-1, planes->width};
    float rise = 0;
    for (int i = 0; i < 2; i++) {
        int near = at + toward_sun[i];
        int far = at - toward_sun[i];
        rise += heights[planes->known[far] > 0 ? far : at] -
                heights[planes->known[near] > 0 ? near : at];
    }
    return rise / 4;
}

static void light_spot(const relief *planes, int at, yd_spot *spot) {
    float slope = FINE_SLOPE * soften(tilt(planes, planes->floor, at), 0.6F) +
                  BROAD_SLOPE * soften(tilt(planes, planes->smooth, at), 0.55F);
    float hollow = HOLLOW * soften(planes->floor[at] - planes->smooth[at], 1.5F);
    float light = 1 + spot->clarity * (slope + hollow);
    for (int i = 0; i < 3; i++) {
        float lit = light * (1 - SHADOW[i] * planes->shadow[at]);
        /* What is pale has little room to brighten, and snow must not burn out. */
        float colour = spot->colour[i];
        spot->colour[i] = lit > 1 ? colour * lit / (1 + colour * (lit - 1)) : colour * lit;
    }
}

void yd_relief_light(yd_spots *spots) {
    int width = spots->size[0];
    int count = width * spots->size[1];
    float *all = YD_NEW(float, (size_t)count *PLANES);
    relief planes = {.width = width, .count = count};
    float **each[PLANES] = {&planes.surface, &planes.floor,  &planes.known,
                            &planes.smooth,  &planes.weight, &planes.shadow};
    for (int i = 0; i < PLANES; i++) {
        *each[i] = all + i * count;
    }
    fill_heights(spots, &planes);
    smooth_floor(&planes);
    cast_shadows(&planes);
    for (int z = YD_RELIEF_MARGIN; z < spots->size[1] - YD_RELIEF_MARGIN; z++) {
        for (int x = YD_RELIEF_MARGIN; x < width - YD_RELIEF_MARGIN; x++) {
            if (planes.known[z * width + x] > 0) {
                light_spot(&planes, z * width + x, &spots->items[z * width + x]);
            }
        }
    }
    free(all);
}

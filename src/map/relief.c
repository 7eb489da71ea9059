/* Three cues multiply: the slope toward the sun, the shadows of what stands sunward, and how far a
 * spot lies below those around it. Slopes come from smoothed heights as well as from true ones,
 * since a gentle hill of nodes is level but for its steps. */
#include "map/relief.h"

#include "base/numbers.h"
#include "base/simd.h"

enum { BLUR = 2, SHADOW_CELLS = YD_RELIEF_MARGIN - 1 };

constexpr float NOWHERE = -1e9F; /* the surface of what is unknown */
constexpr float SUN_RISE = 1.3F; /* cells up, for each along a diagonal */

/* Land is the flatter for being seen in larger cells, so each level adds this to its height. */
constexpr float EXAGGERATION = 0.3F;

/* The most that each cue adds or takes. */
constexpr float FINE_SLOPE = 0.12F;
constexpr float BROAD_SLOPE = 0.46F;
constexpr float HOLLOW = 0.12F;
constexpr float SHADOW[] = {0.42F, 0.38F, 0.27F}; /* which the sky makes a little blue */

/* Planes of numbers, one for each spot. Heights are in cells. */
typedef struct relief {
    int width, count;
    float *surface, *floor, *known;
    float *smooth; /* the floor, blurred */
    float *slope;  /* what the first and the last cue add */
    float *shadow; /* from 0 to 1 */
} relief;

enum { PLANES = 6 };

#define LANES_AT(plane, index) (*(yd_f32x8 *)&(plane)[index])

/* From -1 to 1, and a half at `half`. */
#define SOFTENED(lanes, half) ((lanes) / (YD_MAGNITUDES(lanes) + (half)))

static void fill_heights(const yd_spots *spots, const relief *planes) {
    float per_node = ldexpf(1 + EXAGGERATION * (float)spots->level, -spots->level);
    for (int i = 0; i < planes->count; i++) {
        const yd_spot *spot = &spots->items[i];
        planes->surface[i] = spot->top ? spot->surface * per_node : NOWHERE;
        planes->floor[i] = spot->floor * per_node;
        planes->known[i] = spot->top ? 1 : 0;
    }
}

/* Along rows or across them, as `stride` says. Near an edge the result means nothing. */
YD_VECTORISED static void blur(const float *from, float *to, int count, int stride) {
    for (int i = BLUR * stride; i + YD_LANES <= count - BLUR * stride; i += YD_LANES) {
        yd_f32x8 near = LANES_AT(from, i - stride) + LANES_AT(from, i + stride);
        yd_f32x8 far = LANES_AT(from, i - BLUR * stride) + LANES_AT(from, i + BLUR * stride);
        LANES_AT(to, i) = 3 * LANES_AT(from, i) + 2 * near + far;
    }
}

/* What is unknown has no say, and gets the floor of what is near, so the world's edge is no cliff.
 */
YD_VECTORISED static void smooth_floor(const relief *planes) {
    float *scratch = planes->shadow; /* these two are filled later */
    float *weights = planes->slope;
    blur(planes->floor, scratch, planes->count, 1);
    blur(scratch, planes->smooth, planes->count, planes->width);
    blur(planes->known, scratch, planes->count, 1);
    blur(scratch, weights, planes->count, planes->width);
    for (int i = 0; i + YD_LANES <= planes->count; i += YD_LANES) {
        yd_f32x8 weight = LANES_AT(weights, i);
        LANES_AT(planes->smooth, i) /= YD_SELECT(weight > 0, weight, weight + 1);
        LANES_AT(planes->floor, i) +=
            (1 - LANES_AT(planes->known, i)) * LANES_AT(planes->smooth, i);
    }
}

/* How much higher a plane is to the south-east than to the north-west, for each cell. */
#define TILT(plane, at, width)                                                                     \
    (0.25F * (LANES_AT(plane, (at) + 1) - LANES_AT(plane, (at) - 1) +                              \
              LANES_AT(plane, (at) - (width)) - LANES_AT(plane, (at) + (width))))

YD_INLINE void find_slopes(const relief *planes, int at) {
    yd_f32x8 fine = TILT(planes->floor, at, planes->width);
    yd_f32x8 broad = TILT(planes->smooth, at, planes->width);
    yd_f32x8 height = LANES_AT(planes->floor, at) - LANES_AT(planes->smooth, at);
    LANES_AT(planes->slope, at) = FINE_SLOPE * SOFTENED(fine, 0.6F) +
                                  BROAD_SLOPE * SOFTENED(broad, 0.55F) +
                                  HOLLOW * SOFTENED(height, 1.5F);
}

YD_INLINE void find_shadows(const relief *planes, int at) {
    int sunward = planes->width - 1;
    yd_f32x8 ray = LANES_AT(planes->surface, at);
    yd_f32x8 darkest = {};
    for (int step = 0; step < SHADOW_CELLS; step++) {
        ray += SUN_RISE;
        yd_f32x8 depth = LANES_AT(planes->surface, at + (step + 1) * sunward) - ray;
        /* What is far counts for less, or the shadow of a cliff would end in an edge. */
        yd_f32x8 dark = (1 - (float)step / SHADOW_CELLS) * SOFTENED(depth, 0.7F);
        darkest = YD_SELECT(dark > darkest, dark, darkest);
    }
    LANES_AT(planes->shadow, at) = darkest;
}

YD_INLINE void light_spot(yd_spot *spot, float slope, float shadow) {
    float shade = 1 + spot->clarity * slope;
    float light = shade * shade; /* so that the eye sees about as much added as taken */
    for (int i = 0; i < 3; i++) {
        float lit = light * (1 - SHADOW[i] * shadow);
        /* What is pale has little room to brighten, and snow must not burn out. */
        float excess = (lit - 1 + fabsf(lit - 1)) / 2;
        spot->colour[i] *= lit / (1 + spot->colour[i] * excess);
    }
}

/* The last lanes run on into the margin, which is wider than they are. */
YD_VECTORISED static void light_row(const relief *planes, int z, yd_spot *spots) {
    int first = z * planes->width + YD_RELIEF_MARGIN;
    int end = (z + 1) * planes->width - YD_RELIEF_MARGIN;
    for (int at = first; at < end; at += YD_LANES) {
        find_slopes(planes, at);
        find_shadows(planes, at);
    }
    for (int at = first; at < end; at++) {
        light_spot(&spots[at], planes->slope[at], planes->shadow[at]);
    }
}

void yd_relief_light(yd_spots *spots) {
    int width = spots->size[0];
    int count = width * spots->size[1];
    float *all = YD_NEW(float, (size_t)count *PLANES);
    relief planes = {.width = width, .count = count};
    float **each[PLANES] = {&planes.surface, &planes.floor, &planes.known,
                            &planes.smooth,  &planes.slope, &planes.shadow};
    for (int i = 0; i < PLANES; i++) {
        *each[i] = all + i * count;
    }
    fill_heights(spots, &planes);
    smooth_floor(&planes);
    for (int z = YD_RELIEF_MARGIN; z < spots->size[1] - YD_RELIEF_MARGIN; z++) {
        light_row(&planes, z, spots->items);
    }
    free(all);
}

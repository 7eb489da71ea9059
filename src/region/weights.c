#include "region/weights.h"

#include "base/numbers.h"

#include <pthread.h>
#include <string.h>

/* Noise */

enum { GRADIENTS = 256 };
static float gradients[GRADIENTS][2];

static void tabulate_gradients() {
    for (int i = 0; i < GRADIENTS; i++) {
        double angle = 2 * M_PI * i / GRADIENTS;
        gradients[i][0] = (float)cos(angle);
        gradients[i][1] = (float)sin(angle);
    }
}

static float smoothstep(float t) { return t * t * (3 - 2 * t); }

static float mix(float from, float to, float share) { return from + share * (to - from); }

/* The plane through a point of the lattice, at that offset from it. */
static float plane_at(int x, int z, float east, float north) {
    const float *gradient =
        gradients[yd_scatter((uint64_t)(uint32_t)x << 32 | (uint32_t)z) % GRADIENTS];
    return gradient[0] * east + gradient[1] * north;
}

float yd_region_noise(float x, float z) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, tabulate_gradients);
    int west = (int)floorf(x);
    int south = (int)floorf(z);
    float u = x - (float)west;
    float v = z - (float)south;
    float eastward = smoothstep(u);
    float near = mix(plane_at(west, south, u, v), plane_at(west + 1, south, u - 1, v), eastward);
    float far = mix(plane_at(west, south + 1, u, v - 1),
                    plane_at(west + 1, south + 1, u - 1, v - 1), eastward);
    return mix(near, far, smoothstep(v));
}

/* Composition. The figures are those of Second Life's viewer. */

constexpr float FINE_CELL_METRES = 4.9215F;
constexpr float DRIFT_CELL_METRES = 155.03F;

static float noise_in_cells(int x, int z, float cell_metres) {
    return yd_region_noise((float)x / cell_metres, (float)z / cell_metres);
}

static float roughness_metres(int x, int z) {
    return 13 * noise_in_cells(x, z, 4.5F * FINE_CELL_METRES) +
           4.5F * noise_in_cells(x, z, FINE_CELL_METRES) +
           2.25F * noise_in_cells(x, z, FINE_CELL_METRES / 2);
}

static float clamp(float value, float low, float high) {
    float raised = value < low ? low : value;
    return raised > high ? high : raised;
}

static float between_corners(const float corners[YD_REGION_CORNERS], float east, float north) {
    return mix(mix(corners[YD_SW], corners[YD_SE], east), mix(corners[YD_NW], corners[YD_NE], east),
               north);
}

yd_composition yd_composition_at(const yd_region *region, int x, int z, float height) {
    float east = clamp((float)(x - region->first[0]) / (float)region->size[0], 0, 1);
    float north = clamp((float)(z - region->first[1]) / (float)region->size[1], 0, 1);
    float rise = height + roughness_metres(x, z) - between_corners(region->start, east, north);
    float range = between_corners(region->range, east, north);
    /* No range is the limit of a short one: a step. A negative range turns the order over. */
    float step = rise > 0 ? YD_LAYERS : 0;
    float value = range != 0 ? YD_LAYERS * rise / range : step;
    float drift = 0.5F + 0.75F * noise_in_cells(x, z, DRIFT_CELL_METRES);
    return (yd_composition){clamp(value, 0, YD_LAYERS - 1), clamp(drift, 0, 1)};
}

/* Weights */

constexpr float FAINTEST_MATERIAL = 0.1F;

/* The viewer's ramp is a picture, which this curve is fitted to: it passes a half between 0.32 and
 * 0.69, and its mean is within 0.04 of the picture's. The bias is Schlick's (1994). */
static float ramp(float u, float drift) {
    float middle = 0.32F + drift * (0.51F - 0.14F * drift);
    float before = u * (1 - middle);
    return 1 - smoothstep(before / (before + (1 - u) * middle));
}

void yd_layer_weights(yd_composition composition, bool uses_materials, float weights[YD_LAYERS]) {
    int lower = yd_min((int)composition.value, YD_LAYERS - 2);
    float share = ramp(composition.value - (float)lower, composition.drift);
    if (uses_materials) {
        share = clamp((share - FAINTEST_MATERIAL) / (1 - 2 * FAINTEST_MATERIAL), 0, 1);
    }
    memset(weights, 0, sizeof(float[YD_LAYERS]));
    weights[lower] = share;
    weights[lower + 1] = 1 - share;
}

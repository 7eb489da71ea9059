/* noise.h: Luanti's fractal value noise, as its doc/lua_api.md describes it.
 * Threads: any number at once. */
#ifndef YD_NOISE_H
#define YD_NOISE_H

#include "predict/columns.h"

enum { YD_NOISE_DEFAULTS = 1, YD_NOISE_EASED = 2, YD_NOISE_ABSOLUTE = 4 };
enum { YD_MAX_OCTAVES = 16 };

typedef struct yd_noise {
    float offset, scale;
    float spread[3]; /* in nodes; each is positive */
    float persistence, lacunarity;
    int32_t seed;
    int octaves; /* from 0 to YD_MAX_OCTAVES */
    unsigned flags;
} yd_noise;

/* The value at one place. `seed` is the low 32 bits of the world's, and is added to its own. */
float yd_noise_at(const yd_noise *noise, int32_t seed, float x, float z);

/* Writes one value for each column. With a step of 1 it is rounded as the engine's own map is. */
void yd_noise_map(const yd_noise *noise, int32_t seed, yd_columns columns, float *values);

/* The same, where each column has a persistence of its own. */
void yd_noise_map_persisting(const yd_noise *noise, int32_t seed, yd_columns columns,
                             const float *persistences, float *values);

/* No value is further than this from the offset. */
float yd_noise_amplitude(const yd_noise *noise);

/* About how much a value changes in `nodes` along x or z: one standard deviation. */
float yd_noise_drift(const yd_noise *noise, float nodes);

#endif

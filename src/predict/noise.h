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

/* Writes one value for each column. */
void yd_noise_map(const yd_noise *noise, int32_t seed, yd_columns columns, float *values);

#endif

/* lattice.h: what Luanti's noises are made of: a random value at each point with whole coordinates,
 * mixed in between. Results are compared bit for bit, so the order of each sum matters. */
#ifndef YD_LATTICE_H
#define YD_LATTICE_H

#include "base/simd.h"
#include "predict/noise.h"

/* A point's key is the sum of its coordinates and the seed, each times one of these. */
constexpr uint32_t YD_KEY_AXES[3] = {1619, 31337, 52591};
constexpr uint32_t YD_KEY_SEED = 1013;

/* These two take numbers or vectors. */
#define YD_MIX(from, to, part) ((from) + ((to) - (from)) * (part))
#define YD_EASE(part) ((part) * (part) * (part) * ((part) * (6.0F * (part) - 15.0F) + 10.0F))

static inline uint32_t yd_octave_key(const yd_noise *noise, int32_t seed, int octave) {
    return YD_KEY_SEED * ((uint32_t)seed + (uint32_t)noise->seed + (uint32_t)octave);
}

/* From -1 to 1: the values at `further` past each of some keys. */
YD_INLINE void yd_lattice_values(const yd_u32x8 *keys, uint32_t further, yd_f32x8 *values) {
    yd_u32x8 n = (*keys + further) & INT32_MAX;
    n ^= n >> 13;
    n = (n * (n * n * 60493 + 19990303) + 1376312589) & INT32_MAX;
    *values = 1.0F - __builtin_convertvector((yd_i32x8)n, yd_f32x8) * 0x1p-30F;
}

/* The same, some part of the way to the next point along x. */
YD_INLINE void yd_lattice_edges(const yd_u32x8 *keys, uint32_t further, const yd_f32x8 *parts,
                                yd_f32x8 *values) {
    yd_f32x8 from;
    yd_f32x8 to;
    yd_lattice_values(keys, further, &from);
    yd_lattice_values(keys, further + YD_KEY_AXES[0], &to);
    *values = YD_MIX(from, to, *parts);
}

#endif

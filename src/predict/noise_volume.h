/* noise_volume.h: Luanti's noise in three dimensions, at eight places at a time.
 * Threads: any number at once, each with shafts of its own. */
#ifndef YD_NOISE_VOLUME_H
#define YD_NOISE_VOLUME_H

#include "base/memory.h"
#include "base/simd.h"
#include "predict/noise.h"

/* `at` is the x, y and z of each place. */
void yd_noise_points(const yd_noise *noise, int32_t seed, const yd_f32x8 at[3], yd_f32x8 *values);

/* The most that a value can differ from the one a node higher. */
float yd_noise_steepest(const yd_noise *noise);

typedef struct yd_knot {
    float y;
    float bias; /* added to the noise */
} yd_knot;

/* A noise as it runs up a column. It bends only where it crosses a plane of some octave's lattice,
 * so a few values, at these knots, give it at every height. */
typedef struct yd_profile {
    yd_noise noise;
    int32_t seed;
    float amplitude;
    YD_ARRAY(yd_knot) knots; /* upward, past both ends of the world */
    uint16_t *knot_under;    /* for each height, from INT16_MIN */
} yd_profile;

/* Knots are no more than `gap` nodes apart, for a bias that is curved. */
yd_profile yd_profile_create(const yd_noise *noise, int32_t seed, int gap);
void yd_profile_destroy(yd_profile *profile);

/* A profile in eight columns. */
typedef struct yd_shafts {
    /* The question. */
    yd_f32x8 x, z;
    int bottom, top;
    yd_f32x8 slopes; /* added to the noise, for each node above `level` */
    int level;
    float threshold; /* above the highest that reaches this, values are not wanted */
    /* The answer, which may have no knots. */
    const yd_knot *knots;
    int count;
    YD_ARRAY(yd_f32x8) values;
} yd_shafts;

void yd_profile_sample(const yd_profile *profile, yd_shafts *shafts);

#endif

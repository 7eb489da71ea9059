#include "predict/noise_volume.h"

#include "base/numbers.h"
#include "predict/lattice.h"

enum { HEIGHTS = UINT16_MAX + 1 };

/* An eased or absolute noise bends everywhere, and is followed this many times in each cell. */
enum { KNOTS_IN_CURVE = 16 };

/* Adds one axis to the keys of some places, and says how far through their cells they are. */
YD_INLINE void locate(const yd_noise *noise, int axis, float frequency, const yd_f32x8 *at,
                      yd_u32x8 *keys, yd_f32x8 *parts) {
    yd_f32x8 positions = *at * (frequency / noise->spread[axis]);
    yd_i32x8 cells = __builtin_convertvector(positions, yd_i32x8) + (positions < 0);
    *keys += (yd_u32x8)cells * YD_KEY_AXES[axis];
    *parts = positions - __builtin_convertvector(cells, yd_f32x8);
    if (noise->flags & YD_NOISE_EASED) {
        *parts = YD_EASE(*parts);
    }
}

/* An octave's values on the level plane that is `plane` cells up. */
YD_INLINE void plane_values(const yd_u32x8 *keys, int plane, const yd_f32x8 parts[3],
                            yd_f32x8 *values) {
    uint32_t further = (uint32_t)plane * YD_KEY_AXES[1];
    yd_f32x8 near;
    yd_f32x8 far;
    yd_lattice_edges(keys, further, &parts[0], &near);
    yd_lattice_edges(keys, further + YD_KEY_AXES[2], &parts[0], &far);
    *values = YD_MIX(near, far, parts[2]);
}

YD_VECTORISED
void yd_noise_points(const yd_noise *noise, int32_t seed, const yd_f32x8 at[3], yd_f32x8 *values) {
    yd_f32x8 sums = {};
    float frequency = 1;
    float gain = 1;
    for (int octave = 0; octave < noise->octaves; octave++) {
        yd_u32x8 keys = (yd_u32x8){} + yd_octave_key(noise, seed, octave);
        yd_f32x8 parts[3];
        locate(noise, 0, frequency, &at[0], &keys, &parts[0]);
        locate(noise, 1, frequency, &at[1], &keys, &parts[1]);
        locate(noise, 2, frequency, &at[2], &keys, &parts[2]);
        yd_f32x8 lower;
        yd_f32x8 upper;
        plane_values(&keys, 0, parts, &lower);
        plane_values(&keys, 1, parts, &upper);
        yd_f32x8 mixed = YD_MIX(lower, upper, parts[1]);
        sums += gain * (noise->flags & YD_NOISE_ABSOLUTE ? YD_MAGNITUDES(mixed) : mixed);
        frequency *= noise->lacunarity;
        gain *= noise->persistence;
    }
    *values = sums * noise->scale + noise->offset;
}

float yd_noise_steepest(const yd_noise *noise) {
    constexpr float STEEPEST_EASING = 1.875F;
    float sum = 0;
    for (int octave = 0; octave < noise->octaves; octave++) {
        sum = sum * fabsf(noise->persistence * noise->lacunarity) + 2;
    }
    if (noise->flags & YD_NOISE_EASED) {
        sum *= STEEPEST_EASING;
    }
    return sum * fabsf(noise->scale) / noise->spread[1];
}

/* Knots are at least a node apart, which bounds their number. */
static double next_knot(const yd_noise *noise, double y, int gap) {
    constexpr double SAME = 1e-6;
    bool is_curved = noise->flags & (YD_NOISE_EASED | YD_NOISE_ABSOLUTE);
    double apart = (double)noise->spread[1] / (is_curved ? KNOTS_IN_CURVE : 1);
    double next = (floor(y / gap) + 1) * gap;
    for (int octave = 0; octave < noise->octaves; octave++) {
        next = fmin(next, (floor(y / apart + SAME) + 1) * apart);
        apart /= noise->lacunarity;
    }
    return fmax(next, floor(y) + 1);
}

yd_profile yd_profile_create(const yd_noise *noise, int32_t seed, int gap) {
    yd_profile profile = {*noise, seed, yd_noise_amplitude(noise),
                          .knot_under = YD_NEW(uint16_t, HEIGHTS)};
    double knot = INT16_MIN;
    for (int y = INT16_MIN; y <= INT16_MAX; y++) {
        while (knot <= y) {
            YD_PUSH(profile.knots, (yd_knot){.y = (float)knot});
            knot = next_knot(noise, knot, gap);
        }
        profile.knot_under[y - INT16_MIN] = (uint16_t)(profile.knots.count - 1);
    }
    YD_PUSH(profile.knots, (yd_knot){.y = (float)knot});
    return profile;
}

void yd_profile_destroy(yd_profile *profile) {
    free(profile->knots.items);
    free(profile->knot_under);
    *profile = (yd_profile){};
}

YD_INLINE void add_octave(const yd_profile *profile, int octave, float frequency, float gain,
                          yd_shafts *shafts) {
    const yd_noise *noise = &profile->noise;
    yd_u32x8 keys = (yd_u32x8){} + yd_octave_key(noise, profile->seed, octave);
    yd_f32x8 parts[3];
    locate(noise, 0, frequency, &shafts->x, &keys, &parts[0]);
    locate(noise, 2, frequency, &shafts->z, &keys, &parts[2]);
    float rate = frequency / noise->spread[1];
    const yd_knot *knots = shafts->knots;
    yd_f32x8 *values = shafts->values.items;
    unsigned flags = noise->flags;
    int plane = (int)floorf(knots[0].y * rate);
    yd_f32x8 lower;
    yd_f32x8 upper;
    plane_values(&keys, plane, parts, &upper);
    for (int i = 0, count = shafts->count; i < count; plane++) {
        lower = upper;
        plane_values(&keys, plane + 1, parts, &upper);
        for (; i < count && knots[i].y * rate <= (float)(plane + 1); i++) {
            float part = knots[i].y * rate - (float)plane;
            yd_f32x8 mixed = YD_MIX(lower, upper, flags & YD_NOISE_EASED ? YD_EASE(part) : part);
            values[i] += gain * (flags & YD_NOISE_ABSOLUTE ? YD_MAGNITUDES(mixed) : mixed);
        }
    }
}

/* Vectors may alias anything, so what a loop that stores them needs is first put in variables. */
YD_INLINE void begin_values(const yd_noise *noise, yd_shafts *shafts) {
    const yd_knot *knots = shafts->knots;
    yd_f32x8 *values = shafts->values.items;
    yd_f32x8 slopes = shafts->slopes;
    float level = (float)shafts->level;
    float offset = noise->offset;
    for (int i = 0, count = shafts->count; i < count; i++) {
        values[i] = slopes * (knots[i].y - level) + (offset + knots[i].bias);
    }
}

/* Keeps one knot above the highest that reaches `least`. */
YD_INLINE void drop_hopeless(yd_shafts *shafts, float least) {
    int hopeful = shafts->count;
    for (; hopeful > 0; hopeful--) {
        yd_i32x8 reaches = shafts->values.items[hopeful - 1] >= least;
        if (yd_any_lane(&reaches)) {
            break;
        }
    }
    shafts->count = hopeful ? yd_min(hopeful + 1, shafts->count) : 0;
}

/* The coarse octaves rule out most heights before the fine ones, which cost more, are reached. */
YD_VECTORISED
void yd_profile_sample(const yd_profile *profile, yd_shafts *shafts) {
    const yd_noise *noise = &profile->noise;
    int first = profile->knot_under[shafts->bottom - INT16_MIN];
    int last = profile->knot_under[shafts->top - INT16_MIN] + 1;
    shafts->knots = &profile->knots.items[first];
    shafts->count = shafts->bottom <= shafts->top ? last - first + 1 : 0;
    YD_RESERVE(shafts->values, (size_t)shafts->count);
    begin_values(noise, shafts);
    float to_come = profile->amplitude;
    float frequency = 1;
    float gain = noise->scale;
    for (int octave = 0; octave < noise->octaves && shafts->count > 0; octave++) {
        add_octave(profile, octave, frequency, gain, shafts);
        to_come -= fabsf(gain);
        drop_hopeless(shafts, shafts->threshold - to_come);
        frequency *= noise->lacunarity;
        gain *= noise->persistence;
    }
}

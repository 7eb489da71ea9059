#include "predict/noise.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "predict/lattice.h"

/* Where the columns fall in one octave's lattice, along one axis. */
typedef struct axis {
    uint32_t keys[YD_MAX_COLUMNS_WIDE];
    float parts[YD_MAX_COLUMNS_WIDE];
} axis;

/* Columns side by side, through all the rows. */
typedef struct strip {
    yd_f32x8 sums[YD_MAX_COLUMNS_WIDE];
    yd_f32x8 gains[YD_MAX_COLUMNS_WIDE];
    yd_f32x8 persistences[YD_MAX_COLUMNS_WIDE];
} strip;

static_assert(YD_MAX_COLUMNS_WIDE % YD_LANES == 0);

static bool is_eased(const yd_noise *noise) {
    return noise->flags & (YD_NOISE_DEFAULTS | YD_NOISE_EASED);
}

/* As in the engine, a negative whole number is at the far end of the cell below it. */
static int cell_of(float position) {
    return fabsf(position) < 0x1p30F ? (int)position - (position < 0) : 0;
}

static float octave_at(const yd_noise *noise, uint32_t key, float x, float z) {
    int cell_x = cell_of(x);
    int cell_z = cell_of(z);
    float part_x = x - (float)cell_x;
    float part_z = z - (float)cell_z;
    if (is_eased(noise)) {
        part_x = YD_EASE(part_x);
        part_z = YD_EASE(part_z);
    }
    yd_u32x8 keys = {0, YD_KEY_AXES[0], YD_KEY_AXES[1], YD_KEY_AXES[0] + YD_KEY_AXES[1]};
    key += YD_KEY_AXES[0] * (uint32_t)cell_x + YD_KEY_AXES[1] * (uint32_t)cell_z;
    yd_f32x8 corners;
    yd_lattice_values(&keys, key, &corners);
    float near = YD_MIX(corners[0], corners[1], part_x);
    float far = YD_MIX(corners[2], corners[3], part_x);
    float value = YD_MIX(near, far, part_z);
    return noise->flags & YD_NOISE_ABSOLUTE ? fabsf(value) : value;
}

float yd_noise_at(const yd_noise *noise, int32_t seed, float x, float z) {
    x /= noise->spread[0];
    z /= noise->spread[1]; /* in two dimensions, the second spread is z's */
    float sum = 0;
    float frequency = 1;
    float gain = 1;
    for (int octave = 0; octave < noise->octaves; octave++) {
        uint32_t key = yd_octave_key(noise, seed, octave);
        sum += gain * octave_at(noise, key, x * frequency, z * frequency);
        frequency *= noise->lacunarity;
        gain *= noise->persistence;
    }
    return noise->offset + sum * noise->scale;
}

/* The engine adds up the steps along a map's side, so its rounding depends on where it began. */
static void lay_axis(const yd_noise *noise, yd_columns columns, int which, float frequency,
                     axis *along) {
    int first = which == 0 ? columns.x : columns.z;
    float spread = noise->spread[which];
    float stride = frequency / spread;
    bool adds_up = columns.step == 1 && stride > 0 && stride <= 1;
    int cell = 0;
    float part = 0;
    for (int i = 0; i < (columns.width + YD_LANES - 1) / YD_LANES * YD_LANES; i++) {
        if (i > 0 && adds_up) {
            part += stride;
        } else {
            float position = (float)(first + i * columns.step) / spread * frequency;
            cell = cell_of(position);
            part = position - (float)cell;
        }
        if (part >= 1) {
            part -= 1;
            cell++;
        }
        along->keys[i] = YD_KEY_AXES[which] * (uint32_t)cell;
        along->parts[i] = is_eased(noise) ? YD_EASE(part) : part;
    }
}

/* Rows in one cell of the lattice share its two edges, which are most of the work. */
YD_INLINE void add_octave(const yd_noise *noise, uint32_t key, const axis axes[2], int x, int rows,
                          strip *columns) {
    yd_u32x8 keys = *(const yd_u32x8 *)&axes[0].keys[x] + key;
    yd_f32x8 parts = *(const yd_f32x8 *)&axes[0].parts[x];
    bool is_absolute = noise->flags & YD_NOISE_ABSOLUTE;
    for (int z = 0; z < rows;) {
        uint32_t cell = axes[1].keys[z];
        yd_f32x8 near;
        yd_f32x8 far;
        yd_lattice_edges(&keys, cell, &parts, &near);
        yd_lattice_edges(&keys, cell + YD_KEY_AXES[1], &parts, &far);
        for (; z < rows && axes[1].keys[z] == cell; z++) {
            yd_f32x8 values = YD_MIX(near, far, axes[1].parts[z]);
            columns->sums[z] += columns->gains[z] * (is_absolute ? YD_MAGNITUDES(values) : values);
            columns->gains[z] *= columns->persistences[z];
        }
    }
}

YD_INLINE void copy_lanes(void *to, const void *from, int count) {
    if (count >= YD_LANES) {
        *(yd_f32x8 *)to = *(const yd_f32x8 *)from;
    } else {
        memcpy(to, from, (size_t)count * sizeof(float));
    }
}

YD_VECTORISED
static void map_strip(const yd_noise *noise, int32_t seed, const axis *axes, int x, int width,
                      const float *persistences, float *values) {
    strip columns;
    for (int z = 0; z < width; z++) {
        columns.sums[z] = (yd_f32x8){};
        columns.gains[z] = (yd_f32x8){} + 1;
        columns.persistences[z] = (yd_f32x8){} + noise->persistence;
        if (persistences) {
            copy_lanes(&columns.persistences[z], &persistences[z * width + x], width - x);
        }
    }
    for (int octave = 0; octave < noise->octaves; octave++, axes += 2) {
        add_octave(noise, yd_octave_key(noise, seed, octave), axes, x, width, &columns);
    }
    for (int z = 0; z < width; z++) {
        yd_f32x8 scaled = columns.sums[z] * noise->scale + noise->offset;
        copy_lanes(&values[z * width + x], &scaled, width - x);
    }
}

void yd_noise_map_persisting(const yd_noise *noise, int32_t seed, yd_columns columns,
                             const float *persistences, float *values) {
    axis *axes = YD_NEW(axis, 2 * (size_t)noise->octaves + 1);
    float frequency = 1;
    for (int i = 0; i < 2 * noise->octaves; i += 2) {
        lay_axis(noise, columns, 0, frequency, &axes[i]);
        lay_axis(noise, columns, 1, frequency, &axes[i + 1]);
        frequency *= noise->lacunarity;
    }
    for (int x = 0; x < columns.width; x += YD_LANES) {
        map_strip(noise, seed, axes, x, columns.width, persistences, values);
    }
    free(axes);
}

void yd_noise_map(const yd_noise *noise, int32_t seed, yd_columns columns, float *values) {
    yd_noise_map_persisting(noise, seed, columns, nullptr, values);
}

float yd_noise_amplitude(const yd_noise *noise) {
    float sum = 0;
    for (int octave = 0; octave < noise->octaves; octave++) {
        sum = sum * fabsf(noise->persistence) + 1;
    }
    return sum * fabsf(noise->scale);
}

float yd_noise_drift(const yd_noise *noise, float nodes) {
    constexpr float VARIANCE_OF_DIFFERENCE = 2.0F / 3; /* of two points of a lattice */
    float cells = nodes / fminf(noise->spread[0], fminf(noise->spread[1], noise->spread[2]));
    float gain = noise->scale;
    float variance = 0;
    for (int octave = 0; octave < noise->octaves; octave++) {
        variance += gain * gain * fminf(cells * cells, 1) * VARIANCE_OF_DIFFERENCE;
        cells *= noise->lacunarity;
        gain *= noise->persistence;
    }
    return sqrtf(variance);
}

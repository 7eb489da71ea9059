#include "region/stand_in.h"

#include "base/numbers.h"
#include "region/estate.h"

#include <pthread.h>

/* Each covers 12 m. Features wider than a metre or two stay faint, or the repeat shows. */
enum { SIDE = 256, AREA = SIDE * SIDE };

/* What a painter says of a point. Each is about 0 on the whole, and well within ±1. */
typedef struct stroke {
    float light;
    float tint;   /* toward the layer's second colour */
    float relief; /* hollows are darkened, and edges lit */
} stroke;

/* For a place that is less than one turn out. */
static uint64_t wrapped(int place, int cells) {
    return (uint64_t)(place + (place < 0 ? cells : 0) - (place >= cells ? cells : 0));
}

/* Random bits for a point of a lattice that has `cells` to a side and wraps. */
static inline uint64_t lot_at(int x, int y, int cells, int seed) {
    return yd_scatter(wrapped(x, cells) << 40 | wrapped(y, cells) << 20 | (uint64_t)seed);
}

/* Each of a lot's four parts gives a number from 0 to 1. */
static float share_of(uint64_t lot, int part) {
    return (float)(uint16_t)(lot >> 16 * part) * 0x1p-16F;
}

static float mix(float a, float b, float t) { return a + (b - a) * t; }

static float fade(float t) { return t * t * (3 - 2 * t); }

static inline float slope_at(int x, int y, float dx, float dy, int cells, int seed) {
    uint64_t lot = lot_at(x, y, cells, seed);
    return (4 * share_of(lot, 0) - 2) * dx + (4 * share_of(lot, 1) - 2) * dy;
}

/* Gradient noise. Here and below, u and v run from 0 to 1 across the picture. */
static float noise(float u, float v, int cells, int seed) {
    float along = u * (float)cells + share_of(yd_scatter((uint64_t)seed), 0);
    float down = v * (float)cells + share_of(yd_scatter((uint64_t)seed), 1);
    int x = (int)along;
    int y = (int)down;
    float dx = along - (float)x;
    float dy = down - (float)y;
    float top = mix(slope_at(x, y, dx, dy, cells, seed),
                    slope_at(x + 1, y, dx - 1, dy, cells, seed), fade(dx));
    float bottom = mix(slope_at(x, y + 1, dx, dy - 1, cells, seed),
                       slope_at(x + 1, y + 1, dx - 1, dy - 1, cells, seed), fade(dx));
    return mix(top, bottom, fade(dy));
}

static float clouds(float u, float v, int cells, int octaves, int seed) {
    float sum = 0;
    float weight = 0.6F;
    for (int i = 0; i < octaves; i++) {
        sum += weight * noise(u, v, cells << i, seed + i);
        weight *= 0.7F;
    }
    return sum;
}

/* The cell of Worley's noise that a point is in. Lengths are in cells. */
typedef struct stone {
    float distance; /* from its middle */
    float margin;   /* 0 at its edge */
    float tilt;     /* the height of a plane through its middle */
    float lot;      /* from 0 to 1, and the same all over it */
} stone;

static stone stone_at(float u, float v, int cells, int seed) {
    float along = u * (float)cells;
    float down = v * (float)cells;
    stone nearest = {.distance = INFINITY};
    float second = INFINITY;
    for (int i = 0; i < 9; i++) {
        int x = (int)floorf(along) + i % 3 - 1;
        int y = (int)floorf(down) + i / 3 - 1;
        uint64_t lot = lot_at(x, y, cells, seed);
        float dx = along - (float)x - share_of(lot, 0);
        float dy = down - (float)y - share_of(lot, 1);
        float distance = sqrtf(dx * dx + dy * dy);
        if (distance >= nearest.distance) {
            second = distance < second ? distance : second;
        } else {
            second = nearest.distance;
            float tilt = dx * (share_of(lot, 2) - 0.5F) + dy * (share_of(lot, 3) - 0.5F);
            nearest = (stone){distance, .tilt = tilt, .lot = share_of(yd_scatter(lot), 0)};
        }
    }
    nearest.margin = second - nearest.distance;
    return nearest;
}

static float rise(float value, float from, float to) {
    return (float)yd_smoothstep(from, to, value);
}

/* Dry earth, strewn with pebbles. */
static stroke paint_dirt(float u, float v) {
    float patches = clouds(u, v, 7, 3, 10);
    stone pebble = stone_at(u, v, 52, 20);
    float radius = 0.55F * pebble.lot * pebble.lot * pebble.lot + 0.2F * patches;
    float cover = rise(radius - pebble.distance, 0, 0.2F);
    float grit = clouds(u, v, 40, 3, 30);
    return (stroke){0.07F * patches + 0.14F * grit + 0.08F * cover, cover - 0.2F * patches,
                    0.13F * cover + 0.06F * grit};
}

/* Tufts, lush in places and dry in others. */
static stroke paint_grass(float u, float v) {
    float dryness = clouds(u, v, 6, 3, 40);
    stone tuft = stone_at(u, v, 60, 50);
    float blades = noise(u, v, 150, 60) + 0.7F * noise(u, v, 97, 61);
    return (stroke){0.1F * dryness + 0.17F * blades + 0.12F * tuft.lot - 0.2F * tuft.distance,
                    0.8F * dryness + 0.5F * tuft.lot + 0.3F * blades, -0.08F * tuft.distance};
}

/* Weathered stone, breaking up into scree. */
static stroke paint_mountain(float u, float v) {
    float stains = clouds(u, v, 5, 3, 70);
    float grain = clouds(u, v, 32, 3, 80);
    stone chip = stone_at(u + 0.008F * grain, v + 0.02F * stains, 27, 90);
    float broken = rise(stains, -0.7F, 0.4F);
    float gap = broken * rise(chip.margin, 0.2F, 0);
    return (stroke){0.13F * grain + 0.17F * broken * (chip.lot - 0.5F) - 0.13F * gap,
                    0.4F * stains + chip.lot,
                    0.1F * grain + 0.25F * broken * chip.tilt - 0.03F * gap};
}

/* Slabs of granite, with cracks that come and go. */
static stroke paint_rock(float u, float v) {
    float stains = clouds(u, v, 6, 3, 100);
    float grain = clouds(u, v, 24, 4, 110);
    stone slab = stone_at(u + 0.025F * stains, v + 0.012F * grain, 9, 120);
    float crack = rise(slab.margin, 0.09F, 0) * rise(stains, -0.5F, 0.4F);
    return (stroke){0.07F * stains + 0.09F * grain + 0.11F * slab.lot - 0.24F * crack,
                    0.6F * slab.lot - 0.4F * stains,
                    0.08F * grain + 0.2F * slab.tilt - 0.04F * crack};
}

static const struct ground {
    stroke (*paint)(float u, float v);
    float mean[3]; /* in sRGB */
    float tint[3]; /* what a tint of 1 adds */
} GROUNDS[YD_LAYERS] = {
    {paint_dirt, {163, 136, 116}, {-5, 1, 5}},
    {paint_grass, {66, 88, 48}, {14, 5, 1}},
    {paint_mountain, {159, 148, 134}, {4, 0, -5}},
    {paint_rock, {134, 136, 135}, {4, 1, -4}},
};

static yd_bitmap *stand_ins[YD_LAYERS];

/* Turns relief into light, and returns the mean of the strokes. */
static stroke emboss(stroke *strokes) {
    double light = 0;
    double tint = 0;
    for (int i = 0; i < AREA; i++) {
        const stroke *above = &strokes[(i + AREA - SIDE) % AREA];
        strokes[i].light += strokes[i].relief - above->relief;
        light += strokes[i].light;
        tint += strokes[i].tint;
    }
    return (stroke){.light = (float)(light / AREA), .tint = (float)(tint / AREA)};
}

static uint8_t channel_of(const struct ground *ground, int channel, float light, float tint) {
    float value = ground->mean[channel] * (1 + light) + ground->tint[channel] * tint;
    return (uint8_t)yd_clamp((int)(value + 0.5F), 0, 255);
}

static yd_bitmap *draw(const struct ground *ground) {
    stroke *strokes = YD_NEW(stroke, AREA);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            strokes[y * SIDE + x] = ground->paint((float)x / SIDE, (float)y / SIDE);
        }
    }
    stroke mean = emboss(strokes);
    yd_bitmap *bitmap = yd_must(yd_bitmap_create(SIDE, SIDE));
    for (int i = 0; i < AREA; i++) {
        float light = strokes[i].light - mean.light;
        float tint = strokes[i].tint - mean.tint;
        bitmap->pixels[i] =
            (yd_pixel){channel_of(ground, 0, light, tint), channel_of(ground, 1, light, tint),
                       channel_of(ground, 2, light, tint), 255};
    }
    free(strokes);
    return bitmap;
}

static void draw_all() {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        stand_ins[layer] = draw(&GROUNDS[layer]);
    }
}

const yd_bitmap *yd_stand_in(int layer) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, draw_all);
    return stand_ins[layer];
}

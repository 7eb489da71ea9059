/* chart.h: a surface tile as the client keeps it, in materials and the world's coordinates.
 *
 * A tile is as wide as a section whose cells are half a step, so its place is the key of that
 * section at y = 0. The steps 4, 8, 16, 64 and 128 are the levels 1, 2, 3, 5 and 6. */
#ifndef YD_GOANNA_CHART_H
#define YD_GOANNA_CHART_H

#include "goanna/cells.h"
#include "goanna/surface.h"
#include "predict/glimpse.h"

enum { YD_GOANNA_OVERVIEW_LEVEL = 6 };

static inline int yd_goanna_step_of(yd_key place) { return 2 << place.level; }

static inline yd_key yd_goanna_place_of(const yd_goanna_tile *tile) {
    return (yd_key){{tile->x, 0, tile->z}, __builtin_ctz((unsigned)tile->step) - 1};
}

/* The tile that a section is drawn from. Up to level 2, its trees have cells of that very size. */
static inline yd_key yd_goanna_place_for(yd_key key) {
    key.at[YD_Y] = 0;
    return key.level <= 2 || key.level == 4 ? yd_key_parent(key) : key;
}

/* An upright run of a tree's cells. */
typedef struct yd_goanna_limb {
    int16_t x, z;
    int16_t bottom, top; /* up to, but not including */
    yd_material material;
    uint8_t size;
    bool is_leafy;
} yd_goanna_limb;

typedef struct yd_goanna_chart {
    yd_glimpse samples[YD_GOANNA_TILE_SAMPLES]; /* each with its slab of canopy */
    size_t limb_count;
    yd_goanna_limb limbs[];
} yd_goanna_chart;

/* To be freed. The translator must have the surface's palette. */
yd_goanna_chart *yd_goanna_chart_create(const yd_goanna_translator *translator, yd_key place,
                                        const yd_goanna_surface *surface);

/* Accepts null. */
size_t yd_goanna_chart_bytes(const yd_goanna_chart *chart);

#endif

/* turf.h: the ground of an estate, as far as it is loaded: a quadtree of sods for each square of
 * 256 metres, and the coats that cover them. It is the part of a scene that is not nodes. No GL.
 * Threads: all calls come from one, and only yd_turf_create and yd_turf_wait wait. */
#ifndef YD_TURF_H
#define YD_TURF_H

#include "base/table.h"
#include "mesh/sod.h"
#include "view/wardrobe.h"

enum {
    YD_LAWN_METRES = YD_SOD_CELLS << YD_SOD_TOP_LEVEL,
    YD_LAWN_BLOCKS = 1 << YD_SOD_TOP_LEVEL, /* along a side; a block is as wide as the finest sod */
    YD_LAWN_SODS = 1 + 4 + 16 + 64,
    YD_MOST_SLOTS = 64 * 496, /* that the least texture which GL promises can hold */
};

/* West, east, south and north. */
enum { YD_SOD_EDGES = 4 };

typedef struct yd_sod {
    yd_sod_place place;
    float lowest, highest; /* of all the file's heights within it */
    uint64_t used_frame;   /* the last in which a view wanted it */
    bool is_loaded;        /* if so, the rest holds */
    uint32_t slot;         /* where the renderer keeps its points */
    yd_sod_shape shape;
    float build_ms;
} yd_sod;

typedef struct yd_lawn {
    yd_sod sods[YD_LAWN_SODS]; /* the children of sod n are 4n + 1 to 4n + 4 */
    struct yd_lawn *beside[YD_SOD_EDGES];
    size_t hanger;
    /* Scratch for a view: how far apart each block's drawn points are, as a power of two. */
    uint8_t spacings[YD_LAWN_BLOCKS][YD_LAWN_BLOCKS];
} yd_lawn;

typedef struct yd_sod_order {
    yd_sod *sod;
    float urgency;
} yd_sod_order;

typedef struct yd_sod_delivery {
    yd_sod *sod;
    yd_sod_shape shape;
    float build_ms;
    yd_sod_points points;
} yd_sod_delivery;

typedef struct yd_turf_desc {
    const yd_estate *estate; /* both borrowed */
    yd_race *race;
    int threads;
    size_t budget_bytes;
    bool plain; /* each layer is one colour, and so is the water */
} yd_turf_desc;

/* Views and the renderer read the fields. */
typedef struct yd_turf {
    yd_turf_desc desc;
    YD_ARRAY(yd_lawn) lawns;
    yd_wardrobe wardrobe;
    float sea_level;   /* beyond the estate: that of its lowest water */
    float foot;        /* where the walls at the estate's edge end */
    size_t most_slots; /* that the budget allows, or else one for each lawn */
    uint64_t frame;

    YD_ARRAY(yd_sod *) slots;
    YD_ARRAY(const yd_sod_delivery *) uploads; /* for the renderer, until the next frame */

    YD_ARRAY(yd_sod_order) orders;
    size_t used_count, next_victim;
    yd_chore chore;
    YD_ARRAY(yd_sod_delivery) batch, arrived; /* the chore's, and the one before */
} yd_turf;

/* Reads every height once. */
yd_turf *yd_turf_create(const yd_turf_desc *desc);
void yd_turf_destroy(yd_turf *turf);

/* These are as a scene's. */
void yd_turf_begin_frame(yd_turf *turf);
void yd_turf_end_frame(yd_turf *turf);
void yd_turf_wait(yd_turf *turf);

/* Keeps the sod for this frame, or orders it. */
void yd_turf_want(yd_turf *turf, yd_sod *sod, float urgency);

size_t yd_turf_bytes(const yd_turf *turf);

#endif

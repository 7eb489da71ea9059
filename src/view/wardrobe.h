/* wardrobe.h: keeps a coat up to date for each set of layers in an estate. No GL.
 * Threads: all calls come from one, and only yd_wardrobe_wait waits. */
#ifndef YD_WARDROBE_H
#define YD_WARDROBE_H

#include "mesh/coat.h"
#include "region/race.h"
#include "view/chore.h"

typedef struct yd_hanger {
    size_t region;   /* the first that has these layers */
    yd_coat *fresh;  /* if not null, the renderer copies it, frees it, and makes this null again */
    uint64_t wanted; /* one more than the revision of the last coat begun */
    size_t bytes;    /* of the last one made */
} yd_hanger;

typedef struct yd_wardrobe {
    YD_ARRAY(yd_hanger) hangers;
    size_t waiting; /* how many are not yet as they will stay */

    yd_race *race;
    int most_side, threads;
    yd_chore chore;
    YD_ARRAY(struct yd_fitting) fittings; /* the chore's */
} yd_wardrobe;

/* The number of the hanger for a region, which is added unless another region has its layers. */
size_t yd_wardrobe_add(yd_wardrobe *wardrobe, const yd_estate *estate, size_t region);

/* After the last region. Borrows the race. Maps get smaller until all would fit the budget, and
 * with none, each is one colour. */
void yd_wardrobe_open(yd_wardrobe *wardrobe, yd_race *race, int threads, size_t budget_bytes);
void yd_wardrobe_destroy(yd_wardrobe *wardrobe);

/* Once a frame. */
void yd_wardrobe_update(yd_wardrobe *wardrobe);

/* Until the race is settled, and the coats that have been begun are made. */
void yd_wardrobe_wait(yd_wardrobe *wardrobe);

#endif

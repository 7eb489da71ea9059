/* pillar.h: all the sections of one level that lie over each other.
 * Threads: a pillar never changes once made, so any number may share it. */
#ifndef YD_PILLAR_H
#define YD_PILLAR_H

#include "terrain/section.h"

typedef struct yd_pillar {
    int first, count;             /* along y. If there are none, all of it is unknown */
    const yd_section *rock, *sky; /* for all below those, and all above */
    const yd_section *sections[];
} yd_pillar;

/* Borrows the rock and the sky. Its maker fills in the sections, and gives up their references. */
yd_pillar *yd_pillar_create(int first, int count, const yd_section *rock, const yd_section *sky);
void yd_pillar_destroy(yd_pillar *pillar);
size_t yd_pillar_bytes(const yd_pillar *pillar);

/* Lives as long as the pillar. */
const yd_section *yd_pillar_section(const yd_pillar *pillar, int y);

#endif

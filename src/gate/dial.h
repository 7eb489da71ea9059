/* dial.h: how the ring and the chevrons move while a gate spells an address. It all follows from
 * the address and the time, so no frame depends on the one before.
 * Angles are in degrees, anticlockwise from the gate's x, as seen from the front. */
#ifndef YD_DIAL_H
#define YD_DIAL_H

#include "gate/dimensions.h"
#include "gate/gate.h"

static_assert(YD_RING_SEGMENTS == YD_GATE_GLYPHS);

/* All zeroes is an idle gate. */
typedef struct yd_dial {
    double ring_degrees;       /* glyph i fills segment i, turned by this */
    double locks[YD_CHEVRONS]; /* each from 0 to 1 */
    uint64_t lit_glyphs;       /* a bit for each that a chevron has begun to lock */
} yd_dial;

yd_dial yd_dial_of(const yd_gate *gate);

/* From 0 to 1 along half a cosine. It stays at its ends outside them. */
double yd_ease(double fraction);

/* Chevron 0 is at the top. */
double yd_chevron_degrees(int chevron);

/* The chevron that locks glyph `step` of an address that has `glyphs`. */
int yd_chevron_of_step(int step, int glyphs);

#endif

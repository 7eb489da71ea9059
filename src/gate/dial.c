#include "gate/dial.h"

#include "base/numbers.h"

#include <assert.h>
#include <string.h>

double yd_ease(double fraction) { return (1 - cos(M_PI * yd_within(fraction, 0, 1))) / 2; }

double yd_chevron_degrees(int chevron) { return 90 + chevron * 360.0 / YD_CHEVRONS; }

/* Down the right, up the left, and the bottom pair only if they are needed. The top is last. */
int yd_chevron_of_step(int step, int glyphs) {
    static const int order[YD_CHEVRONS - 1] = {8, 7, 6, 3, 2, 1, 5, 4};
    assert(step >= 0 && step < glyphs && glyphs <= YD_CHEVRONS);
    return step == glyphs - 1 ? 0 : order[step];
}

/* The first spin goes the short way, and each other against the one before, which was `earlier`. */
static double spin_degrees(double from, double to, double earlier) {
    double shortest = remainder(to - from, 360);
    double way = copysign(1, earlier == 0 ? shortest : -earlier);
    return shortest * way > 0 ? shortest : shortest + 360 * way;
}

yd_dial yd_dial_of(const yd_gate *gate) {
    yd_dial dial = {};
    int glyphs = (int)strnlen(gate->address, YD_GATE_ADDRESS_GLYPHS);
    double spin = 0;
    for (int step = 0; step < glyphs && gate->ticks > step * YD_GATE_GLYPH_TICKS; step++) {
        const char *found = strchr(YD_GATE_ALPHABET, gate->address[step]);
        int glyph = found ? (int)(found - YD_GATE_ALPHABET) : 0;
        int chevron = yd_chevron_of_step(step, glyphs);
        double ticks = gate->ticks - step * YD_GATE_GLYPH_TICKS;
        double target = yd_chevron_degrees(chevron) - (glyph + 0.5) * 360 / YD_GATE_GLYPHS;
        spin = spin_degrees(dial.ring_degrees, target, spin);
        dial.ring_degrees += spin * yd_ease(ticks / YD_GATE_SPIN_TICKS);
        dial.locks[chevron] = yd_ease((ticks - YD_GATE_SPIN_TICKS) / YD_GATE_LOCK_TICKS);
        dial.lit_glyphs |= (uint64_t)(dial.locks[chevron] > 0) << glyph;
    }
    return dial;
}

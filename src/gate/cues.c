#include "gate/cues.h"

#include "base/numbers.h"
#include "gate/gate.h"

constexpr double PERCENT = 100;

static const struct {
    const char *name;
    int gain_percent;
    int first_tick, period_ticks;
    double count;
} cues[YD_CUES] = {
    [YD_ROLL] = {"roll", YD_GATE_ROLL_PERCENT, 0, 1, 1},
    [YD_LOCK] = {"lock", YD_GATE_LOCK_PERCENT, YD_GATE_SPIN_TICKS, YD_GATE_GLYPH_TICKS,
                 YD_GATE_ADDRESS_GLYPHS},
    [YD_OPEN] = {"open", YD_GATE_OPEN_PERCENT, YD_GATE_OPENING_TICK, 1, 1},
    [YD_AMBIENT] = {"ambient", YD_GATE_AMBIENT_PERCENT,
                    YD_GATE_OPENING_TICK + YD_GATE_AMBIENT_DELAY_TICKS, YD_GATE_AMBIENT_TICKS,
                    INFINITY},
    [YD_CLOSE] = {"close", YD_GATE_CLOSE_PERCENT, 0, 1, 0},
};

const char *yd_cue_name(yd_cue cue) { return cues[cue].name; }

double yd_cue_gain(yd_cue cue) { return cues[cue].gain_percent / PERCENT; }

static double count_by(yd_cue cue, double ticks) {
    double begun = floor((ticks - cues[cue].first_tick) / cues[cue].period_ticks) + 1;
    return yd_within(begun, 0, cues[cue].count);
}

bool yd_cue_is_due(yd_cue cue, double after_ticks, double ticks) {
    return count_by(cue, ticks) > count_by(cue, fmax(after_ticks, ticks - YD_GATE_TICKS_A_SECOND));
}

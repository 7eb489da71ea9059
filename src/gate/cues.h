/* cues.h: when a gate sounds, as the mod's server has it. */
#ifndef YD_CUES_H
#define YD_CUES_H

typedef enum yd_cue { YD_ROLL, YD_LOCK, YD_OPEN, YD_AMBIENT, YD_CLOSE } yd_cue;
constexpr int YD_CUES = YD_CLOSE + 1;

/* As in the mod's sounds/yonder_gate_NAME.ogg. */
const char *yd_cue_name(yd_cue cue);
double yd_cue_gain(yd_cue cue);

/* True if it falls after one tick of a connection and no later than another. What is already a
 * second stale does not count, so a skip or a late start is quiet. Closing has no tick. */
bool yd_cue_is_due(yd_cue cue, double after_ticks, double ticks);

#endif

/* dialler.h: connects gates where there is no server to do it, by the mod's timeline.
 * Threads: one at a time. */
#ifndef YD_DIALLER_H
#define YD_DIALLER_H

#include "gate/listing.h"
#include "gate/roster.h"

constexpr double YD_DIALLING_S = (double)YD_GATE_OPENING_TICK / YD_GATE_TICKS_A_SECOND;

typedef struct yd_call {
    yd_station caller, callee;
    double start_s;
    uint64_t connection;
} yd_call;

/* All zeroes has no gates. */
typedef struct yd_dialler {
    double timeout_s; /* from the start of dialling; 0 is never. The caller may change it */
    double now_s;     /* when it was last shown */
    yd_roster roster;
    YD_ARRAY(yd_call) calls;
    YD_ARRAY(yd_call) history; /* the last few that were dialled, the oldest first */
    uint64_t last_connection;
} yd_dialler;

void yd_dialler_destroy(yd_dialler *dialler);

/* A gate that is only a bookmark has an address all the same, for a ring to spell. */
yd_station yd_station_at(const yd_gate_site *site);

/* Replaces the gates. A call goes on if both of its ends still stand. */
void yd_dialler_set_stations(yd_dialler *dialler, const yd_stations *stations);

/* The call that a gate is at either end of, or null. It is good until the next change. */
const yd_call *yd_dialler_call_at(const yd_dialler *dialler, const yd_gate_site *site);

/* Ends whatever call either was in, and connects the two. Dialling may have begun in the past. */
void yd_dialler_dial(yd_dialler *dialler, const yd_station *caller, const yd_station *callee,
                     double start_s);

/* The other end of the gate's call, or with none, of the last that it was in. May be null. */
const yd_gate_site *yd_dialler_partner(const yd_dialler *dialler, const yd_gate_site *site);

/* Skips the rest of the dialling, of a gate that is in a call. */
void yd_dialler_hurry(yd_dialler *dialler, const yd_gate_site *site);

/* From either end. */
void yd_dialler_hang_up(yd_dialler *dialler, const yd_gate_site *site);

/* True if the call can be travelled at that time. */
bool yd_dialler_is_open(const yd_dialler *dialler, const yd_call *call, double at_s);

/* Ends the calls that have timed out, and replaces `gates` with how they all are at `now_s`. */
void yd_dialler_show(yd_dialler *dialler, double now_s, yd_gates *gates);

#endif

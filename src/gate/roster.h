/* roster.h: the gates that one viewer knows of, each with a steady clock. A server fills it, or in
 * a world without one, the viewer does. A clock is set once for each connection, so no later news
 * can make a ring jump or a gate burst open again.
 * Threads: one at a time. */
#ifndef YD_ROSTER_H
#define YD_ROSTER_H

#include "gate/gate.h"

/* All zeroes is empty. */
typedef struct yd_roster {
    YD_ARRAY(struct yd_roster_entry) entries;
    YD_ARRAY(struct yd_roster_entry) departed; /* the last few that went after bursting open */
    size_t kawooshes;                          /* how many have begun */
} yd_roster;

void yd_roster_destroy(yd_roster *roster);

/* Adds the gate, or replaces the one with that base. `connection` is 0 while it is idle, and else
 * differs from one to the next. `ticks` is as of `now_s`, and `kawoosh` is the roster's to set. */
void yd_roster_put(yd_roster *roster, const yd_gate *gate, uint64_t connection, double now_s);

/* A gate that is put back has its clock set afresh, but does not burst open a second time. */
void yd_roster_remove(yd_roster *roster, const int32_t base[3]);
void yd_roster_remove_all(yd_roster *roster);

/* Replaces `gates` with how they all are at `now_s`, on the clock that yd_roster_put was given. */
void yd_roster_show(yd_roster *roster, double now_s, yd_gates *gates);

#endif

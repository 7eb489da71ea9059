/* errands.h: what the user of a free camera does with bookmarks and gates. The error of each is
 * for them to read. A change to the bookmarks moves the places. */
#ifndef YD_ERRANDS_H
#define YD_ERRANDS_H

#include "app/viewer.h"

/* The gate that the dialling keys are for, or null if there is none. */
const yd_place *yd_nearest_gate(const yd_viewer *viewer);

/* The other end of its call, or with none, of the last call that it was in. May be null. */
const yd_place *yd_partner_of(const yd_viewer *viewer, const yd_place *gate);

/* From the eye to its gate, or if it has none, to its own eye. */
double yd_nodes_to(const yd_viewer *viewer, const yd_place *place);

/* Of where the camera is now. With an empty name it is given a number. */
[[nodiscard]] bool yd_add_bookmark(yd_viewer *viewer, const char *name, yd_error *error);
[[nodiscard]] bool yd_rename_bookmark(yd_viewer *viewer, const char *name, const char *new_name,
                                      yd_error *error);

/* Stands a gate ahead of the bookmark, or takes away the one that it has. */
[[nodiscard]] bool yd_toggle_gate(yd_viewer *viewer, const char *name, yd_error *error);

/* These three are for the nearest gate. */
[[nodiscard]] bool yd_dial_place(yd_viewer *viewer, const yd_place *to, yd_error *error);
[[nodiscard]] bool yd_hang_up(yd_viewer *viewer, yd_error *error);

/* Takes it to its next state: dialling its partner, open, and idle. False if it has no partner. */
bool yd_work_gate(yd_viewer *viewer);

#endif

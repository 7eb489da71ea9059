/* claim.h: makes sure that nobody else is running a world. Two servers would overwrite each other's
 * saves, and Luanti takes no lock to prevent it. */
#ifndef YD_CLAIM_H
#define YD_CLAIM_H

#include "luanti/world.h"

/* Returns a file that keeps other Yonders from claiming the world, for as long as this process or a
 * fork of it has that open; or -1. Writes nothing. */
[[nodiscard]] int yd_world_claim(const yd_world *world, yd_error *error);

/* True if a folder such as /proc/123 is that of a Luanti which has the world. */
bool yd_process_runs_world(const char *process, const yd_world *world);

#endif

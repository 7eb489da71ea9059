/* heartbeat.h: keeps the file `following` fresh, from a thread of its own, so that no long piece of
 * work makes the mod think that `serve` has gone. */
#ifndef YD_HEARTBEAT_H
#define YD_HEARTBEAT_H

#include "base/error.h"

typedef struct yd_heartbeat yd_heartbeat;

/* Borrows the path. */
[[nodiscard]] yd_heartbeat *yd_heartbeat_start(const char *path, yd_error *error);

/* Removes the file. */
void yd_heartbeat_stop(yd_heartbeat *heartbeat);

/* Fails once the file could not be written. */
[[nodiscard]] bool yd_heartbeat_check(const yd_heartbeat *heartbeat, yd_error *error);

#endif

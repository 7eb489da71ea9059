/* keeper.h: a thread that writes blocks to a store, so that the network never waits for the disk.
 * Each is committed as soon as those before it are.
 * Threads: all calls come from one. */
#ifndef YD_KEEPER_H
#define YD_KEEPER_H

#include "store/store.h"

typedef struct yd_keeper yd_keeper;

/* For blocks with these definitions. Borrows the store, which nobody else may use meanwhile. */
[[nodiscard]] yd_keeper *yd_keeper_create(yd_store *store, const yd_nodes *nodes, yd_error *error);

/* Takes what is in the batch, and empties it. Waits only if megabytes are already waiting.
 * Fails if any earlier write has. */
[[nodiscard]] bool yd_keeper_add(yd_keeper *keeper, yd_block_batch *batch, yd_error *error);

/* Writes what is left, and destroys the keeper whatever the result. Accepts null. */
[[nodiscard]] bool yd_keeper_finish(yd_keeper *keeper, yd_error *error);

#endif

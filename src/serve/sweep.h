/* sweep.h: one pass over every cluster of a world, a batch at a time. Its census is taken on a
 * thread of its own, so that no step takes long however large the world is.
 * Threads: one at a time. */
#ifndef YD_SWEEP_H
#define YD_SWEEP_H

#include "serve/edition.h"

typedef struct yd_sweep yd_sweep;

/* An edition's first sweep mends the files too, and completes it. Borrows the edition. */
[[nodiscard]] yd_sweep *yd_sweep_start(yd_edition *edition, bool is_first, yd_error *error);
void yd_sweep_destroy(yd_sweep *sweep);

/* True until the census is in. A step would wait for it. */
bool yd_sweep_is_counting(const yd_sweep *sweep);

/* Goes over at most this many more clusters. */
[[nodiscard]] bool yd_sweep_step(yd_sweep *sweep, size_t cluster_count, yd_error *error);

typedef struct yd_sweep_progress {
    size_t done, total; /* in clusters */
    bool is_first, ended;
} yd_sweep_progress;

yd_sweep_progress yd_sweep_how_far(const yd_sweep *sweep);

#endif

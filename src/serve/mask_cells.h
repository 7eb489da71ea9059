/* mask_cells.h: copies the visible cells of a level 0 section, and covers up the rest. Nothing that
 * is hidden reaches the copy, not even as an unused entry of its palette.
 * Threads: a censor serves one thread at a time, so give each worker its own. */
#ifndef YD_MASK_CELLS_H
#define YD_MASK_CELLS_H

#include "serve/mask_digest.h"

typedef struct yd_censor yd_censor;

/* Borrows the digester, for what it knows of names. */
yd_censor *yd_censor_create(yd_digester *digester);
void yd_censor_destroy(yd_censor *censor);

/* A section's eight mapblocks. */
typedef struct yd_section_mask {
    const yd_node_bits *known[YD_OCTANTS], *visible[YD_OCTANTS];
} yd_section_mask;

/* `raw` needs only the blocks of which something is visible. `masked` starts cleared. */
void yd_censor_run(yd_censor *censor, const yd_draft *raw, const yd_section_mask *mask,
                   yd_draft *masked);

#endif

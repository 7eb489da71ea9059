/* detail.h: keeps levels 0 and 1 of the horizon, mapblock by mapblock. One whose nodes have
 * not come is enlarged from its area's section, so going to a finer level never opens a hole.
 * Threads: one at a time. */
#ifndef YD_GOANNA_DETAIL_H
#define YD_GOANNA_DETAIL_H

#include "goanna/cells.h"

typedef struct yd_goanna_detail yd_goanna_detail;

/* Borrows the writer. */
yd_goanna_detail *yd_goanna_detail_create(yd_horizon_writer *writer);
void yd_goanna_detail_destroy(yd_goanna_detail *detail);

/* Puts in the nodes of a mapblock that is available. */
[[nodiscard]] bool yd_goanna_detail_put(yd_goanna_detail *detail, yd_block_position block,
                                        const yd_goanna_translator *translator,
                                        const yd_goanna_fine *fine, yd_error *error);

/* These two take a section of level 0, and have a bit for each of its octants. The first finds the
 * mapblocks that say more than their summary. The second makes some say no more. */
[[nodiscard]] bool yd_goanna_detail_find(yd_goanna_detail *detail, yd_key key, unsigned *octants,
                                         yd_error *error);
[[nodiscard]] bool yd_goanna_detail_drop(yd_goanna_detail *detail, yd_key key, unsigned octants,
                                         yd_error *error);

/* Brings level 1 up to date. It must come before a commit. */
[[nodiscard]] bool yd_goanna_detail_finish(yd_goanna_detail *detail, yd_error *error);

#endif

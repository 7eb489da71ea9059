/* goanna_blocks.h: one mapblock of a level 0 section, as goanna:v1 tells of it.
 * Threads: a teller serves one thread at a time. */
#ifndef YD_GOANNA_BLOCKS_H
#define YD_GOANNA_BLOCKS_H

#include "goanna/summary.h"
#include "terrain/names.h"
#include "terrain/section.h"

typedef struct yd_goanna_teller yd_goanna_teller;

/* Borrows `names` for as long as the teller lives. */
yd_goanna_teller *yd_goanna_teller_create(yd_names *names);
void yd_goanna_teller_destroy(yd_goanna_teller *teller);

/* Turns to the mapblock in that octant, and borrows the section until the next call. Returns a
 * hash, never 0, which mapblocks with the same nodes and light share. */
uint64_t yd_goanna_teller_turn_to(yd_goanna_teller *teller, const yd_section *section, int octant);

/* Appends that mapblock's fine body. */
void yd_goanna_tell_fine(yd_goanna_teller *teller, yd_bytes *out);

/* That mapblock's record. Its names join the palette of the next summary. Once that is full, any
 * further name becomes filler. */
yd_goanna_record yd_goanna_tell_record(yd_goanna_teller *teller);

/* Appends the body of a summary, which has the records told since the last. */
void yd_goanna_tell_summary(yd_goanna_teller *teller, const yd_goanna_summary *summary,
                            yd_bytes *out);

#endif

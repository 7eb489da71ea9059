/* preview.h: fills the forecast with what a goanna:v1 server predicts: its surface tiles, or
 * if it has none, the shells in its summaries. Without a forecast it does nothing.
 * Threads: one at a time. */
#ifndef YD_GOANNA_PREVIEW_H
#define YD_GOANNA_PREVIEW_H

#include "goanna/cells.h"
#include "goanna/grant.h"

typedef struct yd_goanna_preview yd_goanna_preview;

/* Borrows both, and follows the grant as it changes. */
yd_goanna_preview *yd_goanna_preview_create(yd_exchange *exchange, const yd_goanna_grant *grant);
void yd_goanna_preview_destroy(yd_goanna_preview *preview);

/* How far it may ask for tiles, in nodes. 0 is not at all. */
double yd_goanna_preview_range(const yd_goanna_preview *preview);

/* Takes a tile or a part that is meant for this player. */
void yd_goanna_preview_hear(yd_goanna_preview *preview, const yd_goanna_message *message);

/* Takes a summary that has shell records. Gives the caller the section that is now predicted for
 * the area, or null if shells are not in use. */
const yd_section *yd_goanna_preview_take_shell(yd_goanna_preview *preview, yd_key area,
                                               const yd_goanna_summary *summary,
                                               const yd_goanna_palette *palette);

/* Draws some of what has come, asks for more, and adds to `awaited`. */
void yd_goanna_preview_step(yd_goanna_preview *preview);

void yd_goanna_preview_commit(yd_goanna_preview *preview);

#endif

/* near.h: fetches the mapblocks of those areas that are near enough to need them.
 * Threads: one at a time. */
#ifndef YD_GOANNA_NEAR_H
#define YD_GOANNA_NEAR_H

#include "goanna/cells.h"

typedef struct yd_goanna_near yd_goanna_near;

/* A bit for each of an area's mapblocks. */
typedef struct yd_goanna_marks {
    uint8_t bits[YD_GOANNA_RECORDS / 8];
} yd_goanna_marks;

static inline void yd_goanna_mark(yd_goanna_marks *marks, int record, bool is_marked) {
    marks->bits[record / 8] |= (uint8_t)(is_marked << record % 8);
}

static inline bool yd_goanna_is_marked(const yd_goanna_marks *marks, int record) {
    return marks->bits[record / 8] >> record % 8 & 1;
}

/* Borrows both. */
yd_goanna_near *yd_goanna_near_create(yd_exchange *exchange, yd_goanna_translator *translator);
void yd_goanna_near_destroy(yd_goanna_near *near);

/* From now on, fetches those of the area's mapblocks that are worth it by its section in the
 * horizon, and not `inexact`. It may be called again, when that has changed. */
[[nodiscard]] bool yd_goanna_near_enter(yd_goanna_near *near, yd_key area,
                                        const yd_goanna_marks *inexact, yd_error *error);
void yd_goanna_near_leave(yd_goanna_near *near, yd_key area);

/* For any area, once the horizon has its new section in place of `old`. */
[[nodiscard]] bool yd_goanna_near_revise(yd_goanna_near *near, yd_key area, const yd_section *old,
                                         const yd_section *section, yd_error *error);

/* Takes a fine reply that is meant for this player, or a notice of a change. */
[[nodiscard]] bool yd_goanna_near_hear(yd_goanna_near *near, const yd_goanna_message *message,
                                       yd_error *error);

/* Asks for more, and adds to `awaited`. */
void yd_goanna_near_step(yd_goanna_near *near, double range_nodes);

/* Finishes the sections that replies have gone into. It must come before a commit. */
[[nodiscard]] bool yd_goanna_near_finish(yd_goanna_near *near, yd_error *error);

#endif

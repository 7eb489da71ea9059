/* foresight.h: the part of our dialect that fetches predicted families into the forecast. */
#ifndef YD_FORESIGHT_H
#define YD_FORESIGHT_H

#include "base/table.h"
#include "far/records.h"
#include "far/wishes.h"

/* Set the first, and leave the rest zero. With no forecast there, it does nothing. */
typedef struct yd_foresight {
    yd_exchange *exchange;
    uint64_t revision; /* of the forecast */
    yd_table families; /* by their parent's packed key */
    int unanswered;
    yd_wishes wishes;
    bool complained;
} yd_foresight;

void yd_foresight_destroy(yd_foresight *self);

/* Follows each change to the exchange's grant. `revision` is the server's, or 0 for none. */
void yd_foresight_revise(yd_foresight *self, uint64_t revision);

/* Each takes a record. */
void yd_foresight_take(yd_foresight *self, const yd_records *predicted);
void yd_foresight_take_refusal(yd_foresight *self, yd_key parent);
void yd_foresight_take_real(yd_foresight *self, yd_key parent);

/* Gives up on what is unanswered. */
void yd_foresight_start_afresh(yd_foresight *self);

/* Commits what was heard, and appends to `speech` what to ask for. Nothing is asked at or below
 * the parents in the set `real_due`. Fails if the real horizon cannot be read. */
[[nodiscard]] bool yd_foresight_step(yd_foresight *self, const yd_table *real_due, yd_bytes *speech,
                                     yd_error *error);

#endif

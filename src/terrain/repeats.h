/* repeats.h: the few sections that a world has over and over, such as its sky and the border of
 * what is generated. They are most of its sections, and each need be built and encoded only once.
 * Threads: one at a time. */
#ifndef YD_REPEATS_H
#define YD_REPEATS_H

#include "base/reader.h"
#include "terrain/section.h"

enum {
    YD_REPEAT_COUNT = 32,
    YD_REPEAT_MAX_BYTES = 400, /* a section with more in it than this is seldom met again */
};

typedef struct yd_repeat {
    const yd_section *section;
    size_t size;
    uint8_t bytes[YD_REPEAT_MAX_BYTES]; /* as the codec gives them */
} yd_repeat;

/* All zeroes is empty. A likeness is a number that only equal sections share, or else 0. */
typedef struct yd_repeats {
    uint64_t clock;
    uint64_t likenesses[YD_REPEAT_COUNT], last_used[YD_REPEAT_COUNT];
    yd_repeat kept[YD_REPEAT_COUNT];
} yd_repeats;

void yd_repeats_destroy(yd_repeats *repeats);

/* Null if there is none. It is good until the next is offered. */
const yd_repeat *yd_repeats_find(yd_repeats *repeats, uint64_t likeness);

/* If the section is plain enough, keeps it in place of the longest unused. */
void yd_repeats_offer(yd_repeats *repeats, uint64_t likeness, const yd_section *section,
                      yd_string bytes);

#endif

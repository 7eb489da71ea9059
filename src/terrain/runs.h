/* runs.h: a section's plane of indices or of light, as runs of one value. Part of the codec. */
#ifndef YD_RUNS_H
#define YD_RUNS_H

#include "base/reader.h"
#include "base/simd.h"
#include "terrain/section.h"

typedef struct yd_runs {
    int count;
    uint16_t starts[YD_SECTION_CELLS + YD_LIST_SLACK]; /* and after them, where the last ends */
    uint16_t values[YD_SECTION_CELLS];
} yd_runs;

/* A plane has `cells` values: all of a section's, or one row that stands for them all. The element
 * before it must be readable, though it does not matter what it holds. */
void yd_runs_find_u8(const uint8_t *plane, int cells, yd_runs *runs);
void yd_runs_find_u16(const uint16_t *plane, int cells, yd_runs *runs);

void yd_runs_expand_u8(const yd_runs *runs, uint8_t *plane, int cells);
void yd_runs_expand_u16(const yd_runs *runs, uint16_t *plane, int cells);

/* Every value is below `limit`. */
void yd_runs_write(const yd_runs *runs, int limit, yd_bytes *out);

/* Fails the reader unless the runs fill a section, with every value below `limit`. */
void yd_runs_read(yd_reader *reader, int limit, yd_runs *runs);

#endif

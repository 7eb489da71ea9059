/* Runs are stored as:
 *
 *     u16 count, a token for each run      echo : 1 | length - 1 : 7
 *     u16 count, a u16 for each long run   its length - 1, if the token had no room and says 127
 *     u16 count, low bytes, [high bytes]   the values of runs that are no echo; high past 256
 *
 * An echo has the value of the run before last, as most do: air, leaves, air, leaves. */
#include "terrain/runs.h"

#include "base/writer.h"

#include <assert.h>

enum { ECHO = 0x80, LONG_RUN = 0x7F };

/* One of `bytes` and `words` is the plane, and the other is null. */
YD_INLINE uint32_t steps_in_row(const uint8_t *bytes, const uint16_t *words, int cell) {
    return bytes ? yd_differences_u8(&bytes[cell], &bytes[cell - 1])
                 : yd_differences_u16(&words[cell], &words[cell - 1]);
}

YD_INLINE void find(const uint8_t *bytes, const uint16_t *words, int cells, yd_runs *runs) {
    uint16_t *end = runs->starts;
    for (int cell = 0; cell < cells; cell += 2 * YD_SECTION_WIDTH) {
        uint64_t changes = steps_in_row(bytes, words, cell);
        if (cells > YD_SECTION_WIDTH) {
            changes |= (uint64_t)steps_in_row(bytes, words, cell + YD_SECTION_WIDTH) << 32;
        }
        end = yd_list_bits(end, cell, changes | (cell == 0));
    }
    *end = YD_SECTION_CELLS;
    runs->count = (int)(end - runs->starts);
    for (int run = 0; run < runs->count; run++) {
        runs->values[run] = bytes ? bytes[runs->starts[run]] : words[runs->starts[run]];
    }
}

YD_VECTORISED void yd_runs_find_u8(const uint8_t *plane, int cells, yd_runs *runs) {
    assert(plane);
    find(plane, nullptr, cells, runs);
}

YD_VECTORISED void yd_runs_find_u16(const uint16_t *plane, int cells, yd_runs *runs) {
    find(nullptr, plane, cells, runs);
}

/* These two write whole vectors where there is room. The next run overwrites what one spills. */

YD_VECTORISED void yd_runs_expand_u16(const yd_runs *runs, uint16_t *plane, int cells) {
    for (int run = 0; run < runs->count; run++) {
        int cell = runs->starts[run];
        int end = runs->starts[run + 1] < cells ? runs->starts[run + 1] : cells;
        if (end - cell <= 32 && cell + 32 <= cells) {
            yd_u16x16 *halves = (yd_u16x16 *)&plane[cell];
            halves[0] = halves[1] = (yd_u16x16){} + runs->values[run];
            continue;
        }
        for (; cell < end && cell + 16 <= cells; cell += 16) {
            *(yd_u16x16 *)&plane[cell] = (yd_u16x16){} + runs->values[run];
        }
        for (; cell < end; cell++) {
            plane[cell] = runs->values[run];
        }
    }
}

YD_VECTORISED void yd_runs_expand_u8(const yd_runs *runs, uint8_t *plane, int cells) {
    for (int run = 0; run < runs->count; run++) {
        int cell = runs->starts[run];
        int end = runs->starts[run + 1] < cells ? runs->starts[run + 1] : cells;
        if (end - cell <= 32 && cell + 32 <= cells) {
            *(yd_u8x32 *)&plane[cell] = (yd_u8x32){} + (uint8_t)runs->values[run];
        } else {
            memset(&plane[cell], runs->values[run], (size_t)(end - cell));
        }
    }
}

static int value_bytes(int limit) { return limit > 256 ? 2 : 1; }

void yd_runs_write(const yd_runs *runs, int limit, yd_bytes *out) {
    uint16_t long_lengths[YD_SECTION_CELLS / LONG_RUN + 1];
    uint16_t spelled[YD_SECTION_CELLS];
    size_t long_count = 0;
    size_t spelled_count = 0;
    yd_write_u16(out, (size_t)runs->count);
    uint8_t *restrict tokens = yd_bytes_extend(out, (size_t)runs->count);
    int count = runs->count;
    for (int run = 0; run < count; run++) {
        int length = runs->starts[run + 1] - runs->starts[run] - 1;
        uint16_t value = runs->values[run];
        bool echo = run >= 2 && value == runs->values[run - 2];
        if (length >= LONG_RUN) {
            long_lengths[long_count++] = (uint16_t)length;
        }
        tokens[run] = (uint8_t)(echo * ECHO | (length < LONG_RUN ? length : LONG_RUN));
        spelled[spelled_count] = value; /* and kept only if the count moves on */
        spelled_count += !echo;
    }
    yd_write_u16(out, long_count);
    for (size_t i = 0; i < long_count; i++) {
        yd_write_u16(out, long_lengths[i]);
    }
    yd_write_u16(out, spelled_count);
    for (int byte = 0; byte < value_bytes(limit); byte++) {
        uint8_t *restrict plane = yd_bytes_extend(out, spelled_count);
        for (size_t i = 0; i < spelled_count; i++) {
            plane[i] = (uint8_t)(spelled[i] >> (8 * byte));
        }
    }
}

/* The next list of values of `size` bytes each, as a reader of its own. */
static yd_reader read_list(yd_reader *reader, size_t size) {
    size_t bytes = yd_read_u16(reader) * size;
    const uint8_t *list = yd_read_bytes(reader, bytes);
    return yd_reader_over(list, list ? bytes : 0);
}

/* Sets the first `count` values, with zeroes for any that the lists lack. `high` may be null. */
YD_INLINE void join_bytes(yd_reader low, const uint8_t *high, size_t count,
                          uint16_t *restrict values) {
    size_t given = low.left < count ? low.left : count;
    size_t i = 0;
    for (; !high && i + 16 <= given; i += 16) {
        *(yd_u16x16 *)&values[i] =
            __builtin_convertvector(*(const yd_u8x16 *)&low.next[i], yd_u16x16);
    }
    for (; i < given; i++) {
        values[i] = (uint16_t)(low.next[i] | (high ? high[i] << 8 : 0));
    }
    memset(&values[given], 0, (count - given) * sizeof *values);
}

YD_INLINE bool are_below(const uint16_t *values, size_t count, int limit) {
    yd_i32x8 beyond = {};
    size_t i = 0;
    for (; i + 16 <= count; i += 16) {
        beyond |= (yd_i32x8)(*(const yd_u16x16 *)&values[i] >= (uint16_t)limit);
    }
    for (; i < count; i++) {
        beyond |= -(values[i] >= limit);
    }
    return !yd_any_lane(&beyond);
}

YD_VECTORISED void yd_runs_read(yd_reader *reader, int limit, yd_runs *runs) {
    yd_reader tokens = read_list(reader, 1);
    yd_reader long_lengths = read_list(reader, 2);
    yd_reader low = read_list(reader, 1);
    const uint8_t *high = value_bytes(limit) == 2 ? yd_read_bytes(reader, low.left) : nullptr;
    size_t most = tokens.left < YD_SECTION_CELLS ? tokens.left : YD_SECTION_CELLS;
    uint16_t spelled[YD_SECTION_CELLS];
    join_bytes(low, high, most, spelled);

    /* Whether a run is an echo cannot be foreseen, so that decides no branch. */
    size_t cell = 0;
    size_t run = 0;
    size_t used = 0;
    size_t before_last = 0;
    size_t last = 0;
#pragma GCC unroll 2
    for (; run < most && cell < YD_SECTION_CELLS; run++) {
        size_t token = tokens.next[run];
        size_t length = token & LONG_RUN;
        size_t spells = run < 2 ? SIZE_MAX : token / ECHO - 1;
        size_t value = before_last ^ ((before_last ^ spelled[used]) & spells);
        used -= spells;
        before_last = last;
        last = value;
        runs->starts[run] = (uint16_t)cell;
        runs->values[run] = (uint16_t)value;
        cell += 1 + (length == LONG_RUN ? yd_read_u16(&long_lengths) : length);
    }
    runs->count = (int)run;
    runs->starts[run] = YD_SECTION_CELLS;
    reader->failed |= cell != YD_SECTION_CELLS || used > low.left || long_lengths.failed ||
                      !are_below(spelled, used, limit);
}

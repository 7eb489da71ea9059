/* A processor that may not guess past a store, as in many virtual machines, stalls when the address
 * of one hangs on a long sum. So one pass decides what to keep, and the next moves it. */
#include "mesh/strips.h"

#define EIGHT_AT(column, line) (*(const yd_u32x8 *)&(column)[line])

constexpr uint32_t NOWHERE = 1U << 24; /* a place that is next to no other */

/* Each pass handles eight lines a turn, so the last turn may pick some that the table lacks. */
static void trim_picks(yd_strips *strips, size_t lines) {
    strips->picks[lines / YD_LANES] &= (uint8_t)((1 << lines % YD_LANES) - 1);
}

/* Picks the faces that begin a strip. */
YD_INLINE void pick_beginnings(yd_strips *strips, const yd_face_table *faces, int side) {
    uint32_t step = yd_place_step(yd_run_axis(side));
    size_t count = faces->count;
    uint8_t *picks = strips->picks;
    for (size_t i = 1; i <= count; i += YD_LANES) {
        yd_u32x8 change = (EIGHT_AT(faces->places, i) ^ (EIGHT_AT(faces->places, i - 1) + step)) |
                          (EIGHT_AT(faces->looks, i) ^ EIGHT_AT(faces->looks, i - 1)) |
                          (EIGHT_AT(faces->lights, i) ^ EIGHT_AT(faces->lights, i - 1));
        *picks++ = yd_lanes_in_use(&change);
    }
    strips->picks[0] |= 1;
    trim_picks(strips, count);
}

/* A face that begins a strip also tells where the one before ends. */
YD_VECTORISED void yd_strips_join(yd_strips *strips, const yd_sieve *sieve,
                                  const yd_face_table *faces, int side) {
    pick_beginnings(strips, faces, side);
    size_t count = faces->count;
    const uint8_t *picks = strips->picks;
    size_t next = 1;
    for (size_t i = 1; i <= count; i += YD_LANES) {
        uint8_t picked = *picks++;
        yd_u32x8 order = sieve->set_bits[picked];
        yd_reorder(&strips->lasts[next - 1], &faces->places[i - 1], &order);
        yd_reorder(&strips->firsts[next], &faces->places[i], &order);
        yd_reorder(&strips->looks[next], &faces->looks[i], &order);
        yd_reorder(&strips->lights[next], &faces->lights[i], &order);
        next += (size_t)__builtin_popcount(picked);
    }
    strips->count = next - 1;
    strips->lasts[strips->count] = faces->places[count];
}

/* A strip can stack only on the latest that began at the same distance along its row.
 * That distance is read a turn early, so that no store waits for it. */
YD_VECTORISED static void find_bases(yd_strips *strips, int side) {
    const uint8_t *distances = (const uint8_t *)strips->firsts + yd_run_axis(side);
    uint32_t step = yd_place_step(yd_stack_axis(side));
    uint32_t latest[YD_SECTION_WIDTH] = {};
    strips->lasts[0] = NOWHERE;
    size_t count = strips->count;
    size_t next_distance = distances[sizeof(uint32_t)];
#pragma GCC unroll 2
    for (size_t i = 1; i <= count; i++) {
        size_t distance = next_distance;
        next_distance = distances[(i + 1) * sizeof(uint32_t)];
        size_t below = latest[distance];
        latest[distance] = (uint32_t)i;
        uint32_t change = ((strips->lasts[below] + step) ^ strips->lasts[i]) |
                          (strips->looks[below] ^ strips->looks[i]) |
                          (strips->lights[below] ^ strips->lights[i]);
        uint32_t stacks = -(uint32_t)(change == 0); /* GCC would branch on a plain choice */
        strips->bases[i] = (uint32_t)i + ((strips->bases[below] - (uint32_t)i) & stacks);
    }
}

YD_INLINE void pick_bases(yd_strips *strips) {
    size_t count = strips->count;
    uint8_t *picks = strips->picks;
    yd_u32x8 lines = {1, 2, 3, 4, 5, 6, 7, 8};
    for (size_t i = 1; i <= count; i += YD_LANES, lines += YD_LANES) {
        yd_u32x8 stacked = EIGHT_AT(strips->bases, i) ^ lines;
        *picks++ = (uint8_t)~yd_lanes_in_use(&stacked);
    }
    trim_picks(strips, count);
}

/* Each base comes to end where the top of its stack does. */
static void stretch_bases(yd_strips *strips) {
    size_t count = strips->count;
    size_t next_base = strips->bases[1];
#pragma GCC unroll 4
    for (size_t i = 1; i <= count; i++) {
        size_t base = next_base;
        next_base = strips->bases[i + 1];
        strips->lasts[base] = strips->lasts[i];
    }
}

/* What is added to a quad's first two words to take them from its cells to its corners. */
static void find_reach(yd_stacking how, uint32_t words[2]) {
    yd_box box;
    for (int axis = 0; axis < 3; axis++) {
        bool is_flat = axis == yd_side_axis(how.side);
        box.low[axis] = is_flat ? how.depth : 0;
        box.high[axis] = is_flat ? how.depth : 1;
    }
    yd_quad quad = {
        .x = {(uint8_t)(box.low[YD_X] * YD_QUARTERS), (uint8_t)(box.high[YD_X] * YD_QUARTERS)},
        .z = {(uint8_t)(box.low[YD_Z] * YD_QUARTERS), (uint8_t)(box.high[YD_Z] * YD_QUARTERS)},
        .y = {(uint16_t)(box.low[YD_Y] << how.level), (uint16_t)(box.high[YD_Y] << how.level)},
    };
    memcpy(words, &quad, 2 * sizeof *words);
}

/* Returns the end of the quads, past which it needs room for eight more. */
YD_VECTORISED static yd_unit *write_bases(yd_strips *strips, const yd_sieve *sieve, yd_stacking how,
                                          yd_unit *quads) {
    uint32_t reach[2];
    find_reach(how, reach);
    pick_bases(strips);
    size_t count = strips->count;
    const uint8_t *picks = strips->picks;
    for (size_t i = 1; i <= count; i += YD_LANES) {
        uint8_t picked = *picks++;
        yd_u32x8 order = sieve->set_bits[picked];
        yd_u32x8 first;
        yd_u32x8 last;
        yd_u32x8 words[4];
        yd_reorder((uint32_t *)&first, &strips->firsts[i], &order);
        yd_reorder((uint32_t *)&last, &strips->lasts[i], &order);
        words[0] = ((first & 0xFF00FF) | (last & 0xFF00FF) << 8) * YD_QUARTERS + reach[0];
        words[1] = (((first & 0xFF00) >> 8 | (last & 0xFF00) << 8) << how.level) + reach[1];
        yd_reorder((uint32_t *)&words[2], &strips->looks[i], &order);
        yd_reorder((uint32_t *)&words[3], &strips->lights[i], &order);
        yd_interleave(words, (yd_u32x8 *)quads);
        quads += __builtin_popcount(picked);
    }
    return quads;
}

void yd_strips_stack(yd_strips *strips, int side) {
    find_bases(strips, side);
    stretch_bases(strips);
}

void yd_strips_write(yd_strips *strips, const yd_sieve *sieve, yd_stacking how, yd_units *units) {
    YD_RESERVE(*units, units->count + strips->count + YD_LANES);
    yd_unit *end = write_bases(strips, sieve, how, &units->items[units->count]);
    units->count = (size_t)(end - units->items);
}

#include "view/pool.h"

#include <string.h>

static uint32_t end_of(yd_range range) { return range.first + range.count; }

static void insert_gap(yd_pool *pool, size_t at, yd_range range) {
    YD_RESERVE(pool->gaps, pool->gaps.count + 1);
    yd_range *gap = &pool->gaps.items[at];
    memmove(gap + 1, gap, (pool->gaps.count++ - at) * sizeof *gap);
    *gap = range;
}

yd_range yd_pool_take(yd_pool *pool, uint32_t count) {
    for (size_t at = 0; at < pool->gaps.count; at++) {
        yd_range *gap = &pool->gaps.items[at];
        if (gap->count >= count) {
            yd_range taken = {gap->first, count};
            *gap = (yd_range){gap->first + count, gap->count - count};
            if (gap->count == 0) {
                YD_REMOVE(pool->gaps, at);
            }
            return taken;
        }
    }
    pool->top += count;
    return (yd_range){pool->top - count, count};
}

static size_t count_gaps_before(const yd_pool *pool, uint32_t place) {
    size_t low = 0;
    for (size_t high = pool->gaps.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (pool->gaps.items[middle].first < place) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void yd_pool_give_back(yd_pool *pool, yd_range range) {
    if (range.count == 0) {
        return;
    }
    size_t at = count_gaps_before(pool, range.first);
    if (at < pool->gaps.count && pool->gaps.items[at].first == end_of(range)) {
        range.count += pool->gaps.items[at].count;
        YD_REMOVE(pool->gaps, at);
    }
    if (at > 0 && end_of(pool->gaps.items[at - 1]) == range.first) {
        at--;
        range = (yd_range){pool->gaps.items[at].first, pool->gaps.items[at].count + range.count};
        YD_REMOVE(pool->gaps, at);
    }
    if (end_of(range) == pool->top) {
        pool->top = range.first;
    } else {
        insert_gap(pool, at, range);
    }
}

void yd_pool_destroy(yd_pool *pool) {
    free(pool->gaps.items);
    *pool = (yd_pool){};
}

/* pool.h: hands out ranges of the one big quad buffer, lowest first. All zeroes is an empty pool.
 */
#ifndef YD_POOL_H
#define YD_POOL_H

#include "base/memory.h"

typedef struct yd_range {
    uint32_t first, count;
} yd_range;

typedef struct yd_pool {
    uint32_t top;            /* nothing from here up is in use */
    YD_ARRAY(yd_range) gaps; /* below it, in order, with no two touching */
} yd_pool;

yd_range yd_pool_take(yd_pool *pool, uint32_t count);
void yd_pool_give_back(yd_pool *pool, yd_range range);
void yd_pool_destroy(yd_pool *pool);

#endif

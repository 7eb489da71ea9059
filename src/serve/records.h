/* records.h: the keys of what `serve` keeps in its cache, beside a pyramid's own records. */
#ifndef YD_SERVE_RECORDS_H
#define YD_SERVE_RECORDS_H

#include "terrain/cache.h"

/* A hash of the map, the rules and the files, while all three are known to agree. */
constexpr uint64_t YD_SEAL_RECORD = 2;

/* A byte, and then each yd_area of which the pyramid holds nothing. */
constexpr uint64_t YD_AREAS_RECORD = 3;

/* With 56 bits of its hash: a name that the pyramid may hold. */
constexpr uint64_t YD_SHOWN_RECORDS = (uint64_t)3 << 56;

#endif

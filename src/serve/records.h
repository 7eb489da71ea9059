/* records.h: the keys of the single records that `serve` keeps in its cache. */
#ifndef YD_SERVE_RECORDS_H
#define YD_SERVE_RECORDS_H

#include "terrain/cache.h"
#include "terrain/record_kinds.h"

/* While the files are known to agree with the pyramid: a seal, as in edition.c. */
constexpr uint64_t YD_SEAL_RECORD = 2;

/* A byte, and then each yd_area of which the pyramid holds nothing. */
constexpr uint64_t YD_AREAS_RECORD = 3;

#endif

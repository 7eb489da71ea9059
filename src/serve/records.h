/* records.h: the keys of what `serve` keeps in its cache, beside a pyramid's own records. */
#ifndef YD_SERVE_RECORDS_H
#define YD_SERVE_RECORDS_H

#include "terrain/cache.h"

/* While the files are known to agree with the pyramid: a seal, as in edition.c. */
constexpr uint64_t YD_SEAL_RECORD = 2;

/* A byte, and then each yd_area of which the pyramid holds nothing. */
constexpr uint64_t YD_AREAS_RECORD = 3;

/* With 56 bits of its hash: a name that the pyramid may hold. */
constexpr uint64_t YD_SHOWN_RECORDS = (uint64_t)3 << 56;

/* With a cluster's key: its last survey, as in mask_feed.c. */
constexpr uint64_t YD_SURVEY_RECORDS = (uint64_t)4 << 56;

#endif

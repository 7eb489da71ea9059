/* record_kinds.h: every kind of record that a pyramid's cache holds, in one list so that no two
 * share a key. The kind is a key's top byte. Those of kind 0 are sections, and a few single records
 * with keys below any section's. The numbers are on disk, so they never change. */
#ifndef YD_RECORD_KINDS_H
#define YD_RECORD_KINDS_H

#include <stdint.h>

/* Of the single records, 1 is a pyramid's stamp. 2 is a skim's heading, but `serve` never skims,
 * and has 2 and 3 for its own: see serve/records.h. */

/* The last key of a kind is this, added to the first. */
constexpr uint64_t YD_KEY_WITHIN_KIND = ((uint64_t)1 << 56) - 1;

/* With a cluster's packed key: its fingerprints. See terrain/builder.h. */
constexpr uint64_t YD_FINGERPRINTS = (uint64_t)1 << 56;

/* With 56 bits of a name's hash: its class. See sources/classes.c. */
constexpr uint64_t YD_CLASS_RECORDS = (uint64_t)2 << 56;

/* With 56 bits of its hash: a name that the pyramid of `serve` may hold. */
constexpr uint64_t YD_SHOWN_RECORDS = (uint64_t)3 << 56;

/* With a cluster's packed key: its last survey. See serve/mask_feed.c. */
constexpr uint64_t YD_SURVEY_RECORDS = (uint64_t)4 << 56;

/* With a square's packed key: its tops. See terrain/skim.h. */
constexpr uint64_t YD_SKIM_RECORDS = (uint64_t)5 << 56;

/* With a pile's packed key: a u64 fingerprint of the clusters that were looked through, and then a
 * yd_sighting for each, from the top down. */
constexpr uint64_t YD_PILES = (uint64_t)6 << 56;

#endif

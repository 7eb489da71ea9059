/* skim.h: the tops of a feed's columns, kept in a layer beside its pyramid or before there is
 * one. They are all that a map at full size needs, and cost a third as much: the nodes under them
 * are not decoded, and nothing is reduced. A kill loses only recent work. */
#ifndef YD_SKIM_H
#define YD_SKIM_H

#include "terrain/pyramid.h"
#include "terrain/record_kinds.h"
#include "terrain/tops.h"

/* All zeroes is empty; release it with yd_table_clear(&skim.piles). */
typedef struct yd_skim {
    yd_table piles;      /* of clusters, one above another: packed keys whose y is 0 */
    int low[2], high[2]; /* along x and z, as yd_map_measure would find them in the pyramid */
} yd_skim;

/* Brings it up to date, and describes it. Of the feed, it uses `list`, `survey` and `fill`. */
[[nodiscard]] bool yd_skim_update(yd_cache *layer, yd_names *names, const yd_feed *feed,
                                  const yd_pyramid_desc *desc, yd_skim *skim, yd_error *error);

/* False where it is certain to have nothing. A square is a level 0 key whose y is 0. */
bool yd_skim_may_have(const yd_skim *skim, yd_key square);

/* The key of the record that holds a square's tops, if it has any. */
static inline uint64_t yd_skim_record(yd_key square) {
    return YD_SKIM_RECORDS | yd_key_pack(square);
}

#endif

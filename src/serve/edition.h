/* edition.h: a world's masked pyramid and its files, under one set of rules.
 *
 * It starts incomplete, trusting neither. Its owner puts every cluster through it once, checking
 * the files, and then completes it. Changes may come in between, and afterwards. After a failure it
 * can only be closed, and the next edition puts everything right.
 * Threads: one at a time. It starts workers of its own. */
#ifndef YD_EDITION_H
#define YD_EDITION_H

#include "serve/census.h"
#include "serve/mask_feed.h"

typedef struct yd_edition yd_edition;

/* All are borrowed for as long as the edition lives. */
typedef struct yd_edition_desc {
    const yd_site *site;
    const char *cache_path;
    yd_map *map;
    uint64_t map_stamp; /* as it is now */
    const yd_edits *edits;
    const yd_serve_rules *rules;
    yd_block_counts *counts; /* added to when it closes */
    int threads;
} yd_edition_desc;

[[nodiscard]] yd_edition *yd_edition_open(const yd_edition_desc *desc, yd_error *error);
void yd_edition_close(yd_edition *edition);

/* Fills in all that a sweep must go over. If the files are found to be up to date with the map,
 * that is nothing. This one call may run on another thread, beside the rest. */
[[nodiscard]] bool yd_edition_take_census(yd_edition *edition, bool with_files, yd_census *census,
                                          yd_error *error);

/* Masks the clusters afresh, publishes their families, and empties the set. With `checks_files` it
 * goes over the files of those that have not changed, too. */
[[nodiscard]] bool yd_edition_update(yd_edition *edition, yd_table *clusters, bool checks_files,
                                     yd_error *error);

/* Does the same for the levels above those clusters, which cost as much for one as for many. */
[[nodiscard]] bool yd_edition_settle(yd_edition *edition, yd_error *error);

/* Settles, removes the stale files that the census found, and claims the rules. */
[[nodiscard]] bool yd_edition_complete(yd_edition *edition, yd_census *census, yd_error *error);

/* If it is complete, settles it and records that the files are in order, which spares the next
 * edition most of its first sweep. `matches_map` is of the map as it was when this one opened. */
[[nodiscard]] bool yd_edition_seal(yd_edition *edition, bool matches_map, yd_error *error);

/* True if its failure was one of reading the map. */
bool yd_edition_lost_map(const yd_edition *edition);

uint64_t yd_edition_cache_bytes(const yd_edition *edition);

#endif

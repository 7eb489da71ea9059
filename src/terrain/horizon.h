/* horizon.h: the layer that a server's far terrain goes in. Unlike a feed's, it is filled from the
 * top down, and only where someone has looked. It is kept in the store.
 *
 * It never has a hole for want of a finer level: a section counts as having children only once one
 * of them is there, and one that is not there is enlarged from its parent.
 * Threads: any number may read while one writes. */
#ifndef YD_HORIZON_H
#define YD_HORIZON_H

#include "terrain/compose.h"
#include "terrain/provider.h"

typedef struct yd_horizon yd_horizon;

/* Makes the file if need be. With a null path it lives in memory. */
[[nodiscard]] yd_horizon *yd_horizon_open(const char *path, yd_error *error);

/* The same for one that is not the user's data, as in yd_cache_open. */
[[nodiscard]] yd_horizon *yd_horizon_open_cached(const char *path, yd_error *error);
void yd_horizon_close(yd_horizon *horizon);

/* Reading */

/* Gives the caller a new section, as it is to be drawn, or null if nothing there is known. */
[[nodiscard]] bool yd_horizon_read(yd_horizon *horizon, const yd_section_query *query,
                                   const yd_section **section, yd_error *error);

/* Of the sections that have been put. */
bool yd_horizon_has(yd_horizon *horizon, yd_key key);
bool yd_horizon_has_any_child(yd_horizon *horizon, yd_key key);

/* Adds to `*sum` a number that changes with any of them. */
[[nodiscard]] bool yd_horizon_digest(yd_horizon *horizon, uint64_t *sum, yd_error *error);

yd_precedence yd_horizon_precedence(yd_horizon *horizon);
void yd_horizon_set_precedence(yd_horizon *horizon, yd_precedence precedence);

/* Moves into `changes` the sections that would now be read differently. */
[[nodiscard]] bool yd_horizon_take_changes(yd_horizon *horizon, yd_changes *changes,
                                           yd_error *error);

/* Writing */

typedef struct yd_horizon_writer yd_horizon_writer;

yd_horizon_writer *yd_horizon_writer_create(yd_horizon *horizon);
void yd_horizon_writer_destroy(yd_horizon_writer *writer);

yd_horizon *yd_horizon_of_writer(const yd_horizon_writer *writer);

/* The names of the sections that the writer takes and gives. */
yd_names *yd_horizon_writer_names(const yd_horizon_writer *writer);

/* Both give what was put there: as bytes, which are empty if it was nothing, or as a new section.
 */
[[nodiscard]] bool yd_horizon_get_bytes(yd_horizon_writer *writer, yd_key key, yd_bytes *bytes,
                                        yd_error *error);
[[nodiscard]] bool yd_horizon_get(yd_horizon_writer *writer, yd_key key, const yd_section **section,
                                  yd_error *error);

/* A new section, or null if the bytes are not those of one of this level. Once the writer has met
 * some 16,000 names it decodes and puts no more sections. */
const yd_section *yd_horizon_decode(yd_horizon_writer *writer, yd_string bytes, int level);

/* Both replace a section, and do nothing if it was the same. The bytes must decode. No bytes, or
 * null, removes the section and all below it. */
[[nodiscard]] bool yd_horizon_put_bytes(yd_horizon_writer *writer, yd_key key, yd_string bytes,
                                        yd_error *error);
[[nodiscard]] bool yd_horizon_put(yd_horizon_writer *writer, yd_key key, const yd_section *section,
                                  yd_error *error);

[[nodiscard]] bool yd_horizon_remove_below(yd_horizon_writer *writer, yd_key key, yd_error *error);

/* Makes what has been put last, and tells readers of it. Sections above `top_level` are not the
 * server's: those over a change at that level are first made again from their children. */
[[nodiscard]] bool yd_horizon_commit(yd_horizon_writer *writer, int top_level, yd_error *error);

#endif

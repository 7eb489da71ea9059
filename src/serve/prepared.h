/* prepared.h: the file `prepared`, which tells the mod what the others are known to obey.
 * It is always true: a claim is withdrawn before any file could break it, and is made only once
 * every file keeps it. The cache holds the same claims, since files are made from it.
 * Threads: any number may note names at once. The rest is for one thread, while they do not. */
#ifndef YD_PREPARED_H
#define YD_PREPARED_H

#include "serve/rules.h"
#include "serve/site.h"
#include "terrain/cache.h"
#include "terrain/names.h"

typedef struct yd_prepared yd_prepared;

/* Claims what holds of both the old files and those that these rules will make. Borrows all. */
[[nodiscard]] yd_prepared *yd_prepared_open(const yd_site *site, yd_cache *cache, yd_names *names,
                                            const yd_serve_rules *rules, yd_error *error);
void yd_prepared_close(yd_prepared *prepared);

/* True if there are old files, but the cache that they were made from has gone. */
bool yd_prepared_outlived_cache(const yd_prepared *prepared);

/* To be called before a section with this name goes into the cache. */
[[nodiscard]] bool yd_prepared_note(yd_prepared *prepared, uint16_t name, yd_error *error);

/* To be called before files are made from the cache. */
[[nodiscard]] bool yd_prepared_write(yd_prepared *prepared, yd_error *error);

/* Every file now obeys the rules, so this claims them all. */
[[nodiscard]] bool yd_prepared_complete(yd_prepared *prepared, yd_error *error);

#endif

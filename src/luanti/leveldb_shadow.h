/* leveldb_shadow.h: a folder in the cache that LevelDB can open in place of a world's map.db, which
 * it would lock and write to. It shows the map as it was at one moment, whatever a server does to
 * it afterwards, and holds links rather than copies. */
#ifndef YD_LEVELDB_SHADOW_H
#define YD_LEVELDB_SHADOW_H

#include "base/memory.h"
#include "base/unfinished.h"

typedef struct yd_leveldb_shadow {
    yd_unfinished_folder folder;
    YD_ARRAY(int) held; /* open files */
} yd_leveldb_shadow;

/* `cache_folder` is the user's choice, or null. Whatever the result, destroy the shadow afterwards,
 * and only once LevelDB has closed it. */
[[nodiscard]] bool yd_leveldb_shadow_create(yd_leveldb_shadow *shadow, const char *original,
                                            const char *cache_folder, yd_error *error);
void yd_leveldb_shadow_destroy(yd_leveldb_shadow *shadow);

/* Differs after any write to the database in that folder. */
[[nodiscard]] bool yd_leveldb_stamp(const char *folder, uint64_t *stamp, yd_error *error);

#endif

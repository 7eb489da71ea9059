/* layer.h: one source's own sparse pyramid, kept in a cache. A section may be written at any
 * level, with or without children. */
#ifndef YD_LAYER_H
#define YD_LAYER_H

#include "base/table.h"
#include "terrain/cache.h"
#include "terrain/codec.h"

typedef struct yd_changes {
    yd_keys keys;  /* of the sections that were written or removed */
    bool unlisted; /* another process has written to the layer too, so anything may have changed */
    bool stopped_short; /* an update in steps has more to do */
} yd_changes;

/* What one thread needs to read and write layers. */
typedef struct yd_layer_access {
    yd_names *names;
    yd_codec *codec;
    yd_bytes record;
    yd_batch batch; /* sections staged for yd_cache_put */
} yd_layer_access;

yd_layer_access yd_layer_access_create(yd_names *names);
void yd_layer_access_destroy(yd_layer_access *access);

/* Gives the caller a new section, or null if the layer has none there. */
[[nodiscard]] bool yd_layer_read(yd_cache *layer, yd_layer_access *access, yd_key key,
                                 const yd_section **section, yd_error *error);

/* Puts the packed key of each record of a kind that goes by them: see record_kinds.h. */
[[nodiscard]] bool yd_layer_list_kind(yd_cache *layer, uint64_t kind, yd_table *keys,
                                      yd_error *error);

/* Adds the section to the access's batch. Null removes what was there. */
void yd_layer_stage(yd_layer_access *access, yd_key key, const yd_section *section);

#endif

/* builder.h: rebuilds sections of a layer, for pyramid.c.
 * Threads: a builder serves one thread at a time, so give each worker its own. */
#ifndef YD_BUILDER_H
#define YD_BUILDER_H

#include "terrain/pyramid.h"
#include "terrain/record_kinds.h"

typedef struct yd_builder yd_builder;

/* All are borrowed for as long as the builder lives. */
typedef struct yd_builder_desc {
    yd_cache *layer;
    yd_names *names;
    const yd_feed *feed; /* needed only for clusters */
    int worker;          /* its number, for the feed */
    yd_changes *changes; /* if not null, gets the keys of what was written when the builder ends */
    /* Each stored section agrees with those below it. So only the cells that an edit reaches are
     * reduced again, and a section that comes out as it was is not written. */
    bool layer_is_sound;
    bool layer_is_new; /* it has no cluster yet */
} yd_builder_desc;

yd_builder *yd_builder_create(const yd_builder_desc *desc);
void yd_builder_destroy(yd_builder *builder);

/* Brings a cluster up to date with the feed, and says what changed in its own section. */
[[nodiscard]] bool yd_builder_update_cluster(yd_builder *builder, yd_key cluster, yd_stain *changed,
                                             yd_error *error);

/* Makes a section again from its stored children, which have changed within `stale`. */
[[nodiscard]] bool yd_builder_reduce(yd_builder *builder, yd_key key, const yd_stain *stale,
                                     yd_stain *changed, yd_error *error);

/* Those two may hold back what they made, while the layer is busy. This puts it there. */
[[nodiscard]] bool yd_builder_flush(yd_builder *builder, yd_error *error);

#endif

/* store_feed.h: fills a layer from a store. Live blocks come this way too, once they are kept. */
#ifndef YD_STORE_FEED_H
#define YD_STORE_FEED_H

#include "sources/cluster.h"
#include "store/store.h"

/* Brings `layer` up to date with the store, and adds to `counts`. It costs microseconds when
 * nothing has changed, and otherwise reads only the clusters that have. */
[[nodiscard]] bool yd_store_feed_update(yd_store *store, yd_cache *layer, yd_names *names,
                                        const yd_pyramid_desc *desc, yd_block_counts *counts,
                                        yd_error *error);

#endif

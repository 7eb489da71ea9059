/* publisher.h: turns the masked pyramid into the files that the mod ships, and lists in `changes`
 * those that are different.
 * Threads: one at a time. It starts workers of its own. */
#ifndef YD_PUBLISHER_H
#define YD_PUBLISHER_H

#include "serve/site.h"
#include "terrain/key_sets.h"
#include "terrain/layer.h"

typedef struct yd_publisher yd_publisher;

/* All are borrowed for as long as the publisher lives. */
typedef struct yd_publisher_desc {
    const yd_site *site;
    yd_cache *masked;
    yd_names *names;
    bool goanna;
    int threads;
} yd_publisher_desc;

yd_publisher *yd_publisher_create(const yd_publisher_desc *desc);
void yd_publisher_destroy(yd_publisher *publisher);

/* Brings up to date the family of each parent in the set, and empties that. For a cluster it also
 * does Goanna's replies. */
[[nodiscard]] bool yd_publish(yd_publisher *publisher, yd_table *parents, yd_error *error);

/* Starts `changes` afresh, with a new word. */
[[nodiscard]] bool yd_announce_doubt(const yd_site *site, yd_error *error);

#endif

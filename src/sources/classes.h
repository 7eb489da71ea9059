/* classes.h: the class of each node name, which is all that reduction knows of it.
 *
 * A world's cache records the class that it used for each name. So any run whose classes agree with
 * those can share it, whatever its mods, and with --plain too.
 * Threads: any number at once. */
#ifndef YD_CLASSES_H
#define YD_CLASSES_H

#include "looks/assets.h"
#include "terrain/cache.h"
#include "terrain/cell.h"

/* From what a server says of how the node is drawn. `guess` is that from its name. */
yd_class yd_told_class(yd_string name, yd_class guess, int drawtype, bool walkable);

/* From its definition, or if there is none or `assets` is null, from the words in it. */
yd_class yd_class_of(const yd_assets *assets, yd_string name);

/* For one who is writing to the cache: the class that it has for the name, which if it has none
 * becomes that of the assets. */
[[nodiscard]] bool yd_settle_class(yd_cache *cache, const yd_assets *assets, yd_string name,
                                   yd_class *kind, yd_error *error);

/* Sets `agrees` to whether every class in the cache is that of the assets. */
[[nodiscard]] bool yd_compare_classes(yd_cache *cache, const yd_assets *assets, bool *agrees,
                                      yd_error *error);

#endif

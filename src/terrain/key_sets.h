/* key_sets.h: tables that hold packed keys, and no values. */
#ifndef YD_KEY_SETS_H
#define YD_KEY_SETS_H

#include "base/table.h"
#include "terrain/key.h"

static inline void yd_keys_put(yd_table *set, yd_key key) {
    yd_table_put(set, yd_key_pack(key), nullptr);
}

/* Appends them, in no order. The table may have values. */
void yd_keys_list(const yd_table *set, yd_keys *keys);

/* Replaces `keys` with those of the set, in the order of yd_key_pack, and empties the set. */
void yd_keys_take_sorted(yd_table *set, yd_keys *keys);

#endif

#include "terrain/key_sets.h"

#include "base/numbers.h"

static int compare_keys(const void *left, const void *right) {
    uint64_t a = yd_key_pack(*(const yd_key *)left);
    uint64_t b = yd_key_pack(*(const yd_key *)right);
    return YD_COMPARE(a, b);
}

void yd_keys_list(const yd_table *set, yd_keys *keys) {
    YD_RESERVE(*keys, keys->count + set->count);
    for (size_t i = 0; i < set->capacity; i++) {
        if (set->entries[i].key) {
            YD_PUSH(*keys, yd_key_unpack(set->entries[i].key));
        }
    }
}

void yd_keys_take_sorted(yd_table *set, yd_keys *keys) {
    keys->count = 0;
    yd_keys_list(set, keys);
    yd_table_clear(set);
    qsort(keys->items, keys->count, sizeof(yd_key), compare_keys);
}

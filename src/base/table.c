/* Open addressing with linear probing, at most half full. */
#include "base/table.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <assert.h>
#include <xxhash.h>

uint64_t yd_key_of_text(yd_string text) { return XXH3_64bits(text.text, text.length) | 1; }

static size_t home_of(const yd_table *table, uint64_t key) {
    return yd_scatter(key) & (table->capacity - 1);
}

/* Where `key` is, or else the unused entry where it would go. */
static size_t find(const yd_table *table, uint64_t key) {
    size_t at = home_of(table, key);
    while (table->entries[at].key != 0 && table->entries[at].key != key) {
        at = (at + 1) & (table->capacity - 1);
    }
    return at;
}

static void grow(yd_table *table) {
    yd_table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 64;
    table->entries = YD_NEW(yd_table_entry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key != 0) {
            table->entries[find(table, old.entries[i].key)] = old.entries[i];
        }
    }
    free(old.entries);
}

void yd_table_clear(yd_table *table) {
    free(table->entries);
    *table = (yd_table){};
}

void yd_table_free_values(yd_table *table) {
    for (size_t i = 0; i < table->capacity; i++) {
        free(table->entries[i].value);
    }
    yd_table_clear(table);
}

void *yd_table_get(const yd_table *table, uint64_t key) {
    return table->count ? table->entries[find(table, key)].value : nullptr;
}

bool yd_table_has(const yd_table *table, uint64_t key) {
    return table->count && table->entries[find(table, key)].key != 0;
}

void yd_table_put(yd_table *table, uint64_t key, void *value) {
    assert(key != 0);
    if (2 * table->count >= table->capacity) {
        grow(table);
    }
    yd_table_entry *entry = &table->entries[find(table, key)];
    table->count += entry->key == 0;
    *entry = (yd_table_entry){key, value};
}

void *yd_table_value(yd_table *table, uint64_t key, size_t size) {
    void *value = yd_table_get(table, key);
    if (!value) {
        value = yd_must(calloc(1, size));
        yd_table_put(table, key, value);
    }
    return value;
}

void yd_table_remove(yd_table *table, uint64_t key) {
    if (table->count == 0) {
        return;
    }
    size_t gap = find(table, key);
    if (table->entries[gap].key == 0) {
        return;
    }
    /* Entries that probed past the gap move back into it, so no tombstone is needed. */
    size_t mask = table->capacity - 1;
    for (size_t at = (gap + 1) & mask; table->entries[at].key != 0; at = (at + 1) & mask) {
        size_t probes = (at - home_of(table, table->entries[at].key)) & mask;
        if (probes >= ((at - gap) & mask)) {
            table->entries[gap] = table->entries[at];
            gap = at;
        }
    }
    table->entries[gap] = (yd_table_entry){};
    table->count--;
}

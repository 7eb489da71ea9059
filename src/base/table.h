/* table.h: a hash table from non-zero 64-bit keys to pointers. All zeroes is an empty table.
 * Threads: one at a time. */
#ifndef YD_TABLE_H
#define YD_TABLE_H

#include "base/reader.h"

typedef struct yd_table_entry {
    uint64_t key; /* 0 in an unused entry */
    void *value;
} yd_table_entry;

typedef struct yd_table {
    yd_table_entry *entries; /* to visit every key, walk all `capacity` of them */
    size_t count, capacity;
} yd_table;

/* Empties the table and releases its memory, but not that of its values. */
void yd_table_clear(yd_table *table);

/* The same, and calls free() on each value. */
void yd_table_free_values(yd_table *table);

/* A key that stands for some text. Two texts get the same one with a chance of 2^-63. */
uint64_t yd_key_of_text(yd_string text);

void *yd_table_get(const yd_table *table, uint64_t key); /* null if absent */
bool yd_table_has(const yd_table *table, uint64_t key);  /* though its value may be null */
void yd_table_put(yd_table *table, uint64_t key, void *value);
void yd_table_remove(yd_table *table, uint64_t key);

/* The value with that key, which is first made, all zeroes, if there is none. It is for free(). */
#define YD_TABLE_VALUE(table, key, type) ((type *)yd_table_value(table, key, sizeof(type)))
[[gnu::returns_nonnull]] void *yd_table_value(yd_table *table, uint64_t key, size_t size);

#endif

/* memory.h: allocation and growing arrays.
 * Every size that comes from outside is checked against a limit before it gets here, so running
 * out of memory is not an input error: it prints a message and aborts. */
#ifndef YD_MEMORY_H
#define YD_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define YD_COUNT(array) (sizeof(array) / sizeof((array)[0]))
constexpr size_t YD_MIB = 1 << 20;

/* Returns `allocated`, which must not be null: for the constructors of other libraries. */
[[gnu::returns_nonnull]] void *yd_must(void *allocated);

/* Zeroed memory for `count` values of `type`. Release it with free(). */
#define YD_NEW(type, count) ((type *)yd_must(calloc(count, sizeof(type))))

/* A newly allocated string. Release it with free(). */
[[gnu::format(printf, 1, 2)]]
char *yd_format(const char *format, ...);

/* An array that grows. All zeroes is empty; release it with free(array.items). */
#define YD_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items in all. May move them. */
#define YD_RESERVE(array, wanted)                                                                  \
    ((array).items = yd_reserve((array).items, &(array).capacity, wanted, sizeof *(array).items))

#define YD_PUSH(array, ...)                                                                        \
    (YD_RESERVE(array, (array).count + 1), (array).items[(array).count++] = (__VA_ARGS__))

/* The items after it close up, and keep their order. */
#define YD_REMOVE(array, index)                                                                    \
    yd_remove((array).items, &(array).count, index, sizeof *(array).items)

typedef YD_ARRAY(uint8_t) yd_bytes;

void yd_bytes_append(yd_bytes *bytes, const void *data, size_t size);

[[gnu::format(printf, 2, 3)]]
void yd_write_format(yd_bytes *bytes, const char *format, ...);

/* Appends `size` bytes for the caller to fill in, and returns the first. */
uint8_t *yd_bytes_extend(yd_bytes *bytes, size_t size);

[[gnu::returns_nonnull]] void *yd_grow(void *items, size_t *capacity, size_t wanted,
                                       size_t item_size);

void yd_remove(void *items, size_t *count, size_t index, size_t item_size);

static inline void *yd_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    return items && wanted <= *capacity ? items : yd_grow(items, capacity, wanted, item_size);
}

#endif

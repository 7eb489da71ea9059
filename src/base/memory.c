#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *yd_must(void *allocated) {
    if (!allocated) {
        yd_log("out of memory; try a smaller --memory, --size or --threads");
        abort();
    }
    return allocated;
}

char *yd_format(const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return yd_must(length < 0 ? nullptr : text);
}

void *yd_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = *capacity + *capacity / 2 + 16;
    *capacity = wanted > grown ? wanted : grown;
    return yd_must(reallocarray(items, *capacity, item_size));
}

uint8_t *yd_bytes_extend(yd_bytes *bytes, size_t size) {
    YD_RESERVE(*bytes, bytes->count + size);
    bytes->count += size;
    return bytes->items + bytes->count - size;
}

void yd_bytes_append(yd_bytes *bytes, const void *data, size_t size) {
    uint8_t *room = yd_bytes_extend(bytes, size);
    if (size > 0) {
        memcpy(room, data, size);
    }
}

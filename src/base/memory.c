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

[[gnu::format(printf, 1, 0)]]
static char *format_list(const char *format, va_list arguments) {
    char *text = nullptr;
    return yd_must(vasprintf(&text, format, arguments) < 0 ? nullptr : text);
}

char *yd_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void yd_write_format(yd_bytes *bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    yd_bytes_append(bytes, text, strlen(text));
    free(text);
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

void yd_remove(void *items, size_t *count, size_t index, size_t item_size) {
    uint8_t *item = (uint8_t *)items + index * item_size;
    *count -= 1;
    memmove(item, item + item_size, (*count - index) * item_size);
}

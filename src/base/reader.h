/* reader.h: the one way that bytes from outside are read. It checks before it reads, yields
 * zeroes after the first overrun, and remembers the failure. Numbers are big-endian. */
#ifndef YD_READER_H
#define YD_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct yd_reader {
    const uint8_t *next;
    size_t left;
    bool failed;
} yd_reader;

static inline yd_reader yd_reader_over(const void *data, size_t size) {
    return (yd_reader){.next = data, .left = size};
}

/* The next `size` bytes, in place, or NULL if there are not that many. */
static inline const uint8_t *yd_read_bytes(yd_reader *reader, size_t size) {
    if (reader->failed || size > reader->left) {
        reader->failed = true;
        return NULL;
    }
    const uint8_t *bytes = reader->next;
    reader->next += size;
    reader->left -= size;
    return bytes;
}

static inline uint8_t yd_read_u8(yd_reader *reader) {
    const uint8_t *bytes = yd_read_bytes(reader, 1);
    return bytes ? bytes[0] : 0;
}

static inline uint16_t yd_read_u16(yd_reader *reader) {
    const uint8_t *bytes = yd_read_bytes(reader, 2);
    return (uint16_t)(bytes ? bytes[0] << 8 | bytes[1] : 0);
}

/* Text that is borrowed from a buffer, and so has no terminator. */
typedef struct yd_string {
    const char *text;
    size_t length;
} yd_string;

/* A u16 length, then that many bytes. */
static inline yd_string yd_read_string(yd_reader *reader) {
    size_t length = yd_read_u16(reader);
    const char *text = (const char *)yd_read_bytes(reader, length);
    return text ? (yd_string){text, length} : (yd_string){"", 0};
}

#endif

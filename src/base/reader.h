/* reader.h: the one way that bytes from outside are read. It checks before it reads, yields
 * zeroes after the first overrun, and remembers the failure. Numbers are big-endian. */
#ifndef YD_READER_H
#define YD_READER_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct yd_reader {
    const uint8_t *next;
    size_t left;
    bool failed;
} yd_reader;

static inline yd_reader yd_reader_over(const void *data, size_t size) {
    return (yd_reader){.next = data, .left = size};
}

/* The next `size` bytes, in place, or null if there are not that many. */
static inline const uint8_t *yd_read_bytes(yd_reader *reader, size_t size) {
    if (reader->failed || size > reader->left) {
        reader->failed = true;
        return nullptr;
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

static inline int16_t yd_read_s16(yd_reader *reader) { return (int16_t)yd_read_u16(reader); }

static inline uint32_t yd_read_u32(yd_reader *reader) {
    uint32_t high = yd_read_u16(reader);
    return high << 16 | yd_read_u16(reader);
}

static inline uint64_t yd_read_u64(yd_reader *reader) {
    uint64_t high = yd_read_u32(reader);
    return high << 32 | yd_read_u32(reader);
}

/* Mods do send NaN and infinity. The first reads as 0, and nothing as more than a million, so that
 * no arithmetic on these can overflow. */
static inline float yd_read_f32(yd_reader *reader) {
    uint32_t bits = yd_read_u32(reader);
    float value;
    memcpy(&value, &bits, sizeof value);
    return isnan(value) ? 0 : fminf(fmaxf(value, -1e6F), 1e6F);
}

/* Fails the reader if the next byte is any other. */
static inline void yd_expect_u8(yd_reader *reader, uint8_t value) {
    if (yd_read_u8(reader) != value) {
        reader->failed = true;
    }
}

/* Text that is borrowed from a buffer, and so has no terminator. */
typedef struct yd_string {
    const char *text;
    size_t length;
} yd_string;

/* The arguments for "%.*s". */
#define YD_SHOWN(string) (int)(string).length, (string).text

static inline yd_string yd_string_of(const char *text) { return (yd_string){text, strlen(text)}; }

static inline bool yd_strings_equal(yd_string a, yd_string b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

static inline bool yd_string_is(yd_string string, const char *text) {
    return yd_strings_equal(string, yd_string_of(text));
}

static inline yd_reader yd_reader_of(yd_string string) {
    return yd_reader_over(string.text, string.length);
}

static inline yd_string yd_read_text(yd_reader *reader, size_t length) {
    const char *text = (const char *)yd_read_bytes(reader, length);
    return text ? (yd_string){text, length} : (yd_string){"", 0};
}

/* A u16 length, then that many bytes. */
static inline yd_string yd_read_string(yd_reader *reader) {
    return yd_read_text(reader, yd_read_u16(reader));
}

/* A u32 length, then that many bytes. */
static inline yd_string yd_read_long_string(yd_reader *reader) {
    return yd_read_text(reader, yd_read_u32(reader));
}

/* Up to the next `mark`, which is passed over, or else to the end. */
static inline yd_string yd_read_until(yd_reader *reader, char mark) {
    const uint8_t *found = reader->left ? memchr(reader->next, mark, reader->left) : nullptr;
    yd_string text = yd_read_text(reader, found ? (size_t)(found - reader->next) : reader->left);
    yd_read_bytes(reader, found != nullptr);
    return text;
}

/* A loop on this ends, even if the reader has failed. */
static inline bool yd_reader_has_more(const yd_reader *reader) {
    return reader->left > 0 && !reader->failed;
}

#endif

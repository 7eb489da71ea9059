/* writer.h: appends what reader.h reads. Numbers are big-endian, and cut to their width. */
#ifndef YD_WRITER_H
#define YD_WRITER_H

#include "base/memory.h"
#include "base/reader.h"

#include <assert.h>

static inline void yd_write_u8(yd_bytes *out, size_t value) { YD_PUSH(*out, (uint8_t)value); }

static inline void yd_write_u16(yd_bytes *out, size_t value) {
    yd_write_u8(out, value >> 8);
    yd_write_u8(out, value);
}

static inline void yd_write_u32(yd_bytes *out, size_t value) {
    yd_write_u16(out, value >> 16);
    yd_write_u16(out, value);
}

static inline void yd_write_u64(yd_bytes *out, uint64_t value) {
    yd_write_u32(out, value >> 32);
    yd_write_u32(out, value);
}

static inline void yd_write_s16(yd_bytes *out, int value) { yd_write_u16(out, (uint16_t)value); }

static inline void yd_write_s32(yd_bytes *out, int32_t value) {
    yd_write_u32(out, (uint32_t)value);
}

static inline void yd_write_f32(yd_bytes *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    yd_write_u32(out, bits);
}

static inline void yd_write_text(yd_bytes *out, yd_string string) {
    yd_bytes_append(out, string.text, string.length);
}

static inline void yd_write_string(yd_bytes *out, yd_string string) {
    assert(string.length <= UINT16_MAX);
    yd_write_u16(out, string.length);
    yd_write_text(out, string);
}

static inline void yd_write_long_string(yd_bytes *out, yd_string string) {
    yd_write_u32(out, string.length);
    yd_write_text(out, string);
}

/* Good until the bytes next change. */
static inline yd_string yd_string_of_bytes(const yd_bytes *bytes) {
    return (yd_string){bytes->count ? (const char *)bytes->items : "", bytes->count};
}

/* A terminated copy, which ends at the first NUL. Release it with free(). */
static inline char *yd_string_copy(yd_string string) {
    return yd_must(strndup(string.length ? string.text : "", string.length));
}

#endif

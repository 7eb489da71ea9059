/* A changed byte would spoil a packed stream, so the linker sends the targets' calls of
 * base/packing.h here, where a stream may also be plain:
 *
 *     stream   MARK, any number of items, ESCAPE, u16 0
 *     item     a byte other than ESCAPE; or ESCAPE, u16 count, the byte to repeat
 *
 * Runs make a mapblock small enough for changes to fall on its headers. Any other stream goes on
 * to the real function. */
#include "fuzz/fuzz.h"

#include "base/packing.h"

enum { MARK = 0xF5, ESCAPE = 0xF6, SHORTEST_RUN = 12, MOST_BYTES = 1 << 20 };

// NOLINTBEGIN(readability-redundant-parentheses): C requires them
typeof(yd_unpack) real_unpack __asm__("__real_yd_unpack");
typeof(yd_unpack) unpack __asm__("__wrap_yd_unpack");
typeof(yd_unpack_zlib_within) real_unpack_within __asm__("__real_yd_unpack_zlib_within");
typeof(yd_unpack_zlib_within) unpack_within __asm__("__wrap_yd_unpack_zlib_within");
typeof(yd_pack) pack __asm__("__wrap_yd_pack");
typeof(yd_pack_zlib) pack_zlib __asm__("__wrap_yd_pack_zlib");
// NOLINTEND(readability-redundant-parentheses)

static bool is_plain(yd_reader reader) { return yd_read_u8(&reader) == MARK; }

/* It leaves no room to spare, so that the sanitizer sees any read past the end. */
static bool read_plain(yd_reader *reader, yd_bytes *plain) {
    yd_bytes whole = {};
    yd_read_u8(reader);
    for (size_t count = 1; count > 0 && !reader->failed;) {
        yd_write_text(&whole, yd_read_until(reader, (char)ESCAPE));
        count = yd_read_u16(reader);
        if (count > 0) {
            memset(yd_bytes_extend(&whole, count), yd_read_u8(reader), count);
        }
        reader->failed |= whole.count > MOST_BYTES;
    }
    free(plain->items);
    *plain = copy_of(reader->failed ? yd_string_of("") : yd_string_of_bytes(&whole));
    free(whole.items);
    return !reader->failed;
}

bool unpack(yd_packer *packer, yd_packing packing, yd_reader *reader, yd_bytes *plain) {
    return is_plain(*reader) ? read_plain(reader, plain)
                             : real_unpack(packer, packing, reader, plain);
}

bool unpack_within(yd_packer *packer, yd_string packed, size_t limit_bytes, yd_bytes *plain) {
    yd_reader reader = yd_reader_of(packed);
    return is_plain(reader)
               ? read_plain(&reader, plain) && reader.left == 0 && plain->count <= limit_bytes
               : real_unpack_within(packer, packed, limit_bytes, plain);
}

void pack(yd_packer *, yd_string plain, int, yd_bytes *out) {
    yd_write_u8(out, MARK);
    for (size_t at = 0, count; at < plain.length; at += count) {
        const char *run = plain.text + at;
        for (count = 1; at + count < plain.length && count < UINT16_MAX && run[count] == *run;) {
            count++;
        }
        if (count < SHORTEST_RUN && (uint8_t)*run != ESCAPE) {
            yd_bytes_append(out, run, count);
        } else {
            yd_write_u8(out, ESCAPE);
            yd_write_u16(out, count);
            yd_write_u8(out, (uint8_t)*run);
        }
    }
    yd_write_u8(out, ESCAPE);
    yd_write_u16(out, 0);
}

void pack_zlib(yd_packer *packer, yd_string plain, int level, yd_bytes *out) {
    pack(packer, plain, level, out);
}

/* If the stream was all of a long string, so is its replacement. */
static void write_in_place_of(yd_bytes *out, size_t packed_size, const yd_bytes *plain) {
    yd_bytes stream = {};
    pack(nullptr, yd_string_of_bytes(plain), 0, &stream);
    yd_reader before = out->count >= 4 ? yd_reader_over(out->items + out->count - 4, 4)
                                       : (yd_reader){.failed = true};
    if (yd_read_u32(&before) == packed_size) {
        out->count -= 4;
        yd_write_u32(out, stream.count);
    }
    yd_write_text(out, yd_string_of_bytes(&stream));
    free(stream.items);
}

void write_unpacked(yd_bytes *out, yd_string bytes) {
    enum { ZSTD_START = 0x28, ZLIB_START = 0x78 };
    yd_packer packer = {};
    yd_bytes plain = {};
    for (yd_reader rest = yd_reader_of(bytes); yd_reader_has_more(&rest);) {
        yd_reader after = rest;
        uint8_t first = *rest.next;
        if ((first == ZSTD_START || first == ZLIB_START) &&
            real_unpack(&packer, first == ZSTD_START ? YD_ZSTD : YD_ZLIB, &after, &plain)) {
            write_in_place_of(out, rest.left - after.left, &plain);
            rest = after;
        } else {
            yd_write_u8(out, yd_read_u8(&rest));
        }
    }
    yd_packer_destroy(&packer);
    free(plain.items);
}

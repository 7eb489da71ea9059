#include "far/lines.h"

#include <inttypes.h>
#include <xxhash.h>

enum { ESCAPE = 1 };

constexpr uint64_t HASH_BITS = ((uint64_t)1 << 48) - 1;

static const uint8_t escaped[] = {0, ESCAPE, '\n'};
static const uint8_t stand_ins[] = {'0', '1', 'n'};

void yd_line_write(yd_bytes *out, yd_string bytes) {
    YD_RESERVE(*out, out->count + 2 * bytes.length + 1);
    uint8_t *next = out->items + out->count;
    for (size_t i = 0; i < bytes.length; i++) {
        uint8_t byte = (uint8_t)bytes.text[i];
        const uint8_t *found = byte <= '\n' ? memchr(escaped, byte, sizeof escaped) : nullptr;
        if (found) {
            *next++ = ESCAPE;
        }
        *next++ = found ? stand_ins[found - escaped] : byte;
    }
    *next++ = '\n';
    out->count = (size_t)(next - out->items);
}

bool yd_line_read(yd_string line, yd_bytes *bytes) {
    bytes->count = 0;
    yd_reader rest = yd_reader_of(line);
    while (yd_reader_has_more(&rest)) {
        size_t left = rest.left;
        yd_string plain = yd_read_until(&rest, ESCAPE);
        yd_write_text(bytes, plain);
        if (plain.length < left) {
            const uint8_t *found = memchr(stand_ins, yd_read_u8(&rest), sizeof stand_ins);
            if (!found) {
                return false;
            }
            yd_write_u8(bytes, escaped[found - stand_ins]);
        }
    }
    return true;
}

void yd_hash_write(yd_bytes *out, yd_string bytes) {
    if (bytes.length == 0) {
        yd_write_u8(out, '-');
    } else {
        yd_write_format(out, "%012" PRIx64, XXH3_64bits(bytes.text, bytes.length) & HASH_BITS);
    }
}

#include "goanna/body.h"

#include <nettle/base64.h>

void yd_goanna_body_destroy(yd_goanna_body *body) {
    free(body->palette.items);
    free(body->payload.items);
    free(body->packed.items);
    yd_packer_destroy(&body->packer);
    *body = (yd_goanna_body){};
}

bool yd_goanna_is_name(yd_string name) {
    for (size_t i = 0; i < name.length; i++) {
        unsigned char letter = (unsigned char)name.text[i];
        if (letter <= ' ' || letter > '~' || letter == ',' || letter == '|') {
            return false;
        }
    }
    return name.length > 0 && name.length <= YD_GOANNA_MAX_NAME_BYTES;
}

static bool read_palette(yd_string text, size_t max_names, yd_goanna_palette *palette) {
    palette->count = 0;
    for (yd_reader rest = yd_reader_of(text); yd_reader_has_more(&rest);) {
        yd_string name = yd_read_until(&rest, ',');
        if (!yd_goanna_is_name(name) || palette->count == max_names) {
            return false;
        }
        YD_PUSH(*palette, name);
    }
    return true;
}

/* Luanti leaves out the padding, and Nettle insists on it. */
static bool read_base64(yd_string digits, yd_bytes *bytes) {
    size_t missing = -digits.length % BASE64_TEXT_BLOCK_SIZE;
    if (missing > 2) {
        return false;
    }
    YD_RESERVE(*bytes, BASE64_DECODE_LENGTH(digits.length) + BASE64_BINARY_BLOCK_SIZE);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    size_t none = 0;
    return base64_decode_update(&decoder, &bytes->count, bytes->items, digits.length,
                                digits.text) &&
           base64_decode_update(&decoder, &none, bytes->items + bytes->count, missing, "==") &&
           base64_decode_final(&decoder);
}

static void write_base64(const yd_bytes *bytes, yd_bytes *out) {
    size_t padding = (3 - bytes->count % 3) % 3;
    uint8_t *digits = yd_bytes_extend(out, BASE64_ENCODE_RAW_LENGTH(bytes->count));
    base64_encode_raw((char *)digits, bytes->count, bytes->items);
    out->count -= padding;
}

bool yd_goanna_body_read(yd_goanna_body *body, yd_goanna_body_form form, yd_string text) {
    yd_reader rest = yd_reader_of(text);
    if (!read_palette(yd_read_until(&rest, '|'), form.max_names, &body->palette)) {
        return false;
    }
    yd_string digits = yd_read_text(&rest, rest.left);
    if (form.zlib_level == 0) {
        return read_base64(digits, &body->payload) && body->payload.count <= form.max_payload_bytes;
    }
    return read_base64(digits, &body->packed) &&
           yd_unpack_zlib_within(&body->packer, yd_string_of_bytes(&body->packed),
                                 form.max_payload_bytes, &body->payload);
}

void yd_goanna_body_write(yd_goanna_body *body, yd_goanna_body_form form, yd_bytes *out) {
    assert(body->palette.count <= form.max_names && body->payload.count <= form.max_payload_bytes);
    for (size_t i = 0; i < body->palette.count; i++) {
        if (i > 0) {
            yd_write_u8(out, ',');
        }
        yd_write_text(out, body->palette.items[i]);
    }
    yd_write_u8(out, '|');
    if (form.zlib_level == 0) {
        write_base64(&body->payload, out);
        return;
    }
    body->packed.count = 0;
    yd_pack_zlib(&body->packer, yd_string_of_bytes(&body->payload), form.zlib_level, &body->packed);
    write_base64(&body->packed, out);
}

#include "goanna/fine.h"

enum { RUN_BYTES = 6 };

constexpr yd_goanna_body_form FORM = {
    .max_names = YD_BLOCK_NODES,
    .max_payload_bytes = YD_BLOCK_NODES * RUN_BYTES,
    .zlib_level = 1,
};

bool yd_goanna_fine_read(yd_goanna_body *body, yd_string text, yd_goanna_fine *fine) {
    fine->run_count = 0;
    if (yd_string_is(text, "-")) {
        return true;
    }
    if (!yd_goanna_body_read(body, FORM, text)) {
        return false;
    }
    int nodes = 0;
    yd_reader reader = yd_reader_of(yd_string_of_bytes(&body->payload));
    while (yd_reader_has_more(&reader)) {
        yd_goanna_run *run = &fine->runs[fine->run_count++];
        run->count = yd_read_u16(&reader);
        run->name = yd_read_u16(&reader);
        run->param1 = yd_read_u8(&reader);
        run->param2 = yd_read_u8(&reader);
        reader.failed |= run->count == 0 || run->name == 0 || run->name > body->palette.count;
        nodes += run->count;
    }
    return !reader.failed && nodes == YD_BLOCK_NODES;
}

void yd_goanna_fine_write(yd_goanna_body *body, const yd_goanna_fine *fine, yd_bytes *out) {
    body->payload.count = 0;
    for (int i = 0; i < fine->run_count; i++) {
        const yd_goanna_run *run = &fine->runs[i];
        yd_write_u16(&body->payload, run->count);
        yd_write_u16(&body->payload, run->name);
        yd_write_u8(&body->payload, run->param1);
        yd_write_u8(&body->payload, run->param2);
    }
    size_t start = out->count;
    if (fine->run_count > 0) {
        yd_goanna_body_write(body, FORM, out);
    }
    if (fine->run_count == 0 || out->count - start > YD_GOANNA_MAX_BODY_BYTES) {
        out->count = start;
        yd_write_u8(out, '-');
    }
}

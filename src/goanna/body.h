/* body.h: what every reply of goanna:v1 ends in: a palette of node names, and a payload.
 *
 *     NAME,NAME,...|BASE64
 *
 * Threads: a body serves one thread at a time. */
#ifndef YD_GOANNA_BODY_H
#define YD_GOANNA_BODY_H

#include "base/packing.h"
#include "base/writer.h"

enum { YD_GOANNA_MAX_NAME_BYTES = 256 };

/* Payloads number the names from 1. */
typedef YD_ARRAY(yd_string) yd_goanna_palette;

/* Room to read or write one in. All zeroes is ready for use. */
typedef struct yd_goanna_body {
    yd_goanna_palette palette;
    yd_bytes payload;
    yd_bytes packed;
    yd_packer packer;
} yd_goanna_body;

typedef struct yd_goanna_body_form {
    size_t max_names, max_payload_bytes;
    int zlib_level; /* 0 if the payload is not compressed */
} yd_goanna_body_form;

void yd_goanna_body_destroy(yd_goanna_body *body);

/* Replaces the palette, which borrows from `text`, and the payload. */
[[nodiscard]] bool yd_goanna_body_read(yd_goanna_body *body, yd_goanna_body_form form,
                                       yd_string text);

/* Appends the palette and the payload. */
void yd_goanna_body_write(yd_goanna_body *body, yd_goanna_body_form form, yd_bytes *out);

/* True if a palette can hold it. */
bool yd_goanna_is_name(yd_string name);

#endif

#include "support/goanna_lines.h"

#include "base/writer.h"

#include <inttypes.h>

static void write_tile(const char *verb, const yd_goanna_message *message, yd_bytes *out) {
    const yd_goanna_tile *tile = &message->tile;
    yd_write_format(out, "%s %.*s %d %.*s %d %d %d ", verb, YD_SHOWN(message->player),
                    tile->version, YD_GOANNA_REVISION_DIGITS, tile->revision, tile->step, tile->x,
                    tile->z);
}

void write_goanna_line(const yd_goanna_message *message, yd_bytes *out) {
    const int *at = message->block.at;
    switch (message->kind) {
    case YD_GOANNA_CHANGED:
        yd_write_format(out, "farfine_changed %d %d %d", at[0], at[1], at[2]);
        return;
    case YD_GOANNA_SUMMARY:
        yd_write_format(out, "farsum %.*s 7 16 %d %d %d 8 ", YD_SHOWN(message->player), at[0],
                        at[1], at[2]);
        break;
    case YD_GOANNA_FINE:
        yd_write_format(out, "farfine %.*s 1 %" PRIu64 " %d %d %d ", YD_SHOWN(message->player),
                        message->token, at[0], at[1], at[2]);
        break;
    case YD_GOANNA_SURFACE:
        write_tile("surface", message, out);
        break;
    case YD_GOANNA_SURFACE_PART:
        write_tile("surface_part", message, out);
        yd_write_format(out, "%d %d ", message->part, message->part_count);
        break;
    }
    yd_write_text(out, message->body);
}

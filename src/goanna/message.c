#include "goanna/message.h"

#include "far/fields.h"

#include <ctype.h>
#include <inttypes.h>

enum { SUMMARY_VERSION = 7, FINE_VERSION = 1, TILE_REACH = 512 };

static const char *const verbs[] = {
    [YD_GOANNA_SUMMARY] = "farsum",
    [YD_GOANNA_FINE] = "farfine",
    [YD_GOANNA_CHANGED] = "farfine_changed",
    [YD_GOANNA_SURFACE] = "surface",
    [YD_GOANNA_SURFACE_PART] = "surface_part",
};

bool yd_goanna_tile_is_sound(const yd_goanna_tile *tile) {
    int step = tile->step;
    bool has_step = step == 4 || step == 8 || step == 16 || step == 64 || step == 128;
    return has_step && (tile->version == 1 || tile->version == 2) && abs(tile->x) <= TILE_REACH &&
           abs(tile->z) <= TILE_REACH;
}

/* Reading */

static void expect_integer(yd_reader *line, int value) { yd_read_integer(line, value, value); }

static yd_block_position read_block(yd_reader *line, int reach) {
    yd_block_position block;
    for (int axis = 0; axis < 3; axis++) {
        block.at[axis] = yd_read_integer(line, -reach, reach);
    }
    return block;
}

static yd_block_position read_area(yd_reader *line) {
    expect_integer(line, SUMMARY_VERSION);
    expect_integer(line, YD_BLOCK_WIDTH);
    yd_block_position lowest = read_block(line, YD_BLOCK_REACH);
    expect_integer(line, YD_GOANNA_AREA_WIDTH);
    bool aligned = (lowest.at[0] | lowest.at[1] | lowest.at[2]) % YD_GOANNA_AREA_WIDTH == 0;
    line->failed |= !aligned || !yd_block_is_in_world(lowest);
    return lowest;
}

static yd_goanna_tile read_tile(yd_reader *line, int least_version) {
    yd_goanna_tile tile = {.version = yd_read_integer(line, least_version, 2)};
    for (int i = 0; i < YD_GOANNA_REVISION_DIGITS; i++) {
        uint8_t digit = yd_read_u8(line);
        line->failed |= !isxdigit(digit);
        tile.revision[i] = (char)digit;
    }
    yd_expect_u8(line, ' ');
    tile.step = yd_read_integer(line, 4, 128);
    tile.x = yd_read_integer(line, -TILE_REACH, TILE_REACH);
    tile.z = yd_read_integer(line, -TILE_REACH, TILE_REACH);
    line->failed |= !yd_goanna_tile_is_sound(&tile);
    return tile;
}

static void read_subject(yd_reader *line, yd_goanna_message *message) {
    switch (message->kind) {
    case YD_GOANNA_SUMMARY:
        message->block = read_area(line);
        break;
    case YD_GOANNA_FINE:
        expect_integer(line, FINE_VERSION);
        message->token = yd_read_digits(line);
        line->failed |= message->token == 0;
        [[fallthrough]];
    case YD_GOANNA_CHANGED:
        message->block = read_block(line, YD_GOANNA_BLOCK_REACH);
        break;
    case YD_GOANNA_SURFACE:
        message->tile = read_tile(line, 1);
        break;
    case YD_GOANNA_SURFACE_PART:
        message->tile = read_tile(line, 2);
        message->part = yd_read_integer(line, 0, YD_GOANNA_MAX_PARTS);
        message->part_count = yd_read_integer(line, 2, YD_GOANNA_MAX_PARTS);
        line->failed |= message->part >= message->part_count;
        break;
    }
}

bool yd_goanna_message_read(yd_string text, yd_goanna_message *message) {
    yd_reader line = yd_reader_of(text);
    yd_string verb = yd_read_until(&line, ' ');
    size_t kind = 0;
    while (kind < YD_COUNT(verbs) && !yd_string_is(verb, verbs[kind])) {
        kind++;
    }
    if (kind == YD_COUNT(verbs) || text.length > YD_GOANNA_MAX_MESSAGE_BYTES) {
        return false;
    }
    *message = (yd_goanna_message){.kind = (yd_goanna_kind)kind};
    if (kind == YD_GOANNA_CHANGED) {
        read_subject(&line, message);
        return !line.failed && line.left == 0;
    }
    message->player = yd_read_until(&line, ' ');
    read_subject(&line, message);
    message->body = yd_read_text(&line, line.left);
    return !line.failed && message->player.length > 0 && message->body.length > 0 &&
           (kind == YD_GOANNA_SUMMARY || message->body.length <= YD_GOANNA_MAX_BODY_BYTES);
}

/* Writing */

void yd_goanna_request_write(const yd_goanna_message *reply, yd_bytes *out) {
    assert(reply->kind != YD_GOANNA_CHANGED);
    const int *at = reply->block.at;
    const yd_goanna_tile *tile = &reply->tile;
    if (reply->kind == YD_GOANNA_SUMMARY) {
        yd_write_format(out, "farsum? %d %d %d %d %d %d", SUMMARY_VERSION, YD_BLOCK_WIDTH, at[0],
                        at[1], at[2], YD_GOANNA_AREA_WIDTH);
    } else if (reply->kind == YD_GOANNA_FINE) {
        yd_write_format(out, "farfine? %d %" PRIu64 " %d %d %d", FINE_VERSION, reply->token, at[0],
                        at[1], at[2]);
    } else {
        yd_write_format(out, "surface? %d %.*s %d %d %d", tile->version, YD_GOANNA_REVISION_DIGITS,
                        tile->revision, tile->step, tile->x, tile->z);
    }
}

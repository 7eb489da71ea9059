#include "luanti/map_backend.h"

#include <poll.h>

bool yd_map_sweep_goes_on(const yd_map_sweep_desc *desc, yd_error *error) {
    return yd_progress_report(&desc->progress, 0, 1, error);
}

bool yd_socket_has_hung_up(int socket) {
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 0) > 0;
}

/* Several times as fast as snprintf, which showed in a cold index. */
static yd_named_block name_block(yd_block_position position) {
    yd_named_block block = {.position = position};
    int64_t key = yd_block_key(position);
    char text[sizeof block.name];
    char *start = text + sizeof text;
    for (int64_t rest = llabs(key); rest > 0 || start == text + sizeof text; rest /= 10) {
        *--start = (char)('0' + rest % 10);
    }
    if (key < 0) {
        *--start = '-';
    }
    block.length = (size_t)(text + sizeof text - start);
    memcpy(block.name, start, block.length);
    return block;
}

void yd_name_blocks_in_box(yd_block_position first, const int widths[3], yd_named_blocks *blocks) {
    blocks->count = 0;
    for (int z = 0; z < widths[2]; z++) {
        for (int y = 0; y < widths[1]; y++) {
            for (int x = 0; x < widths[0]; x++) {
                yd_block_position position = {{first.at[0] + x, first.at[1] + y, first.at[2] + z}};
                if (yd_block_is_in_world(position)) {
                    YD_PUSH(*blocks, name_block(position));
                }
            }
        }
    }
}

bool yd_block_of_name(yd_string name, yd_block_position *position) {
    enum { MOST_DIGITS = 11 };
    size_t first = name.length > 0 && name.text[0] == '-';
    if (name.length == first || name.length > first + MOST_DIGITS ||
        (name.text[first] == '0' && name.length > 1)) {
        return false;
    }
    int64_t key = 0;
    for (size_t i = first; i < name.length; i++) {
        if (name.text[i] < '0' || name.text[i] > '9') {
            return false;
        }
        key = 10 * key + (name.text[i] - '0');
    }
    key = first ? -key : key;
    *position = yd_block_of_key(key);
    return yd_block_key(*position) == key;
}

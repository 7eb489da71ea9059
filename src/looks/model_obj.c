/* model_obj.c: which tile each face of an obj file takes. In Luanti:
 * - objects ("o") count for nothing, and nor does a material until there has been a group;
 * - after that, every "g" or "usemtl" that faces follow starts the next tile,
 * - except that while no material is in use, a group that is named again gets its tile back. */
#include "looks/model_parts.h"

#include <stdio.h>

typedef struct tiling {
    yd_string group;
    bool has_material;
    bool changed; /* since the last face */
    int tile_count;
    yd_string first_groups[YD_LAST_TILE]; /* the group that began each tile */
} tiling;

static bool is_among(char letter, const char *letters) {
    return letter != '\0' && strchr(letters, letter);
}

/* Skips any of `marks`, and reads up to the next. */
static yd_string read_between(yd_reader *reader, const char *marks) {
    while (reader->left > 0 && is_among((char)*reader->next, marks)) {
        yd_read_u8(reader);
    }
    size_t length = 0;
    while (length < reader->left && !is_among((char)reader->next[length], marks)) {
        length++;
    }
    return yd_read_text(reader, length);
}

static int choose_tile(tiling *tiles) {
    bool may_return = !tiles->has_material || tiles->group.length == 0;
    for (int tile = 0; may_return && tile < tiles->tile_count; tile++) {
        if (yd_strings_equal(tiles->first_groups[tile], tiles->group)) {
            return tile;
        }
    }
    if (tiles->tile_count == YD_LAST_TILE) {
        return YD_LAST_TILE;
    }
    tiles->first_groups[tiles->tile_count] = tiles->group;
    return tiles->tile_count++;
}

static void rewrite_face(tiling *tiles, yd_string corners, yd_bytes *bare) {
    if (tiles->changed) {
        char group[] = {'g', ' ', (char)('0' + choose_tile(tiles)), '\n'};
        yd_bytes_append(bare, group, sizeof group);
        tiles->changed = false;
    }
    YD_PUSH(*bare, 'f');
    yd_bytes_append(bare, corners.text, corners.length);
    YD_PUSH(*bare, '\n');
}

/* Assimp refuses ".5", and a vector with too few or too many numbers. Luanti does not. */
static void rewrite_vector(yd_string keyword, yd_reader *words, int count, yd_bytes *bare) {
    yd_bytes_append(bare, keyword.text, keyword.length);
    for (int i = 0; i < count; i++) {
        yd_string word = read_between(words, " \t");
        char number[64];
        snprintf(number, sizeof number, "%.*s", YD_SHOWN(word));
        int length = snprintf(number, sizeof number, " %.9g", strtod(number, nullptr));
        yd_bytes_append(bare, number, (size_t)length);
    }
    YD_PUSH(*bare, '\n');
}

static void rewrite_line(tiling *tiles, yd_string line, yd_bytes *bare) {
    yd_reader words = yd_reader_of(line);
    yd_string keyword = read_between(&words, " \t");
    if (yd_string_is(keyword, "f")) {
        rewrite_face(tiles, yd_read_until(&words, '#'), bare);
    } else if (yd_string_is(keyword, "v") || yd_string_is(keyword, "vn")) {
        rewrite_vector(keyword, &words, 3, bare);
    } else if (yd_string_is(keyword, "vt")) {
        rewrite_vector(keyword, &words, 2, bare);
    } else if (yd_string_is(keyword, "g")) {
        yd_string name = read_between(&words, " \t");
        tiles->group = name.length ? name : yd_string_of("default");
        tiles->changed = true;
    } else if (yd_string_is(keyword, "usemtl")) {
        tiles->has_material = read_between(&words, " \t").length > 0;
        tiles->changed = true;
    }
}

bool yd_rewrite_obj(yd_string content, yd_bytes *bare, yd_error *error) {
    tiling tiles = {.changed = true};
    yd_reader lines = yd_reader_of(yd_without_bom(content));
    while (yd_reader_has_more(&lines)) {
        rewrite_line(&tiles, read_between(&lines, "\r\n"), bare);
    }
    return tiles.tile_count > 0 || yd_fail(error, "it has no faces");
}

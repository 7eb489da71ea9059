#include "play/icons.h"

#include "looks/texture.h"

enum { MAX_ICONS = 1 << 16, MAX_WANTED = 256, MAX_BYTES = 128 << 20 };

void yd_icons_destroy(yd_icons *icons) {
    for (size_t i = 0; i < icons->wanted.count; i++) {
        free(icons->wanted.items[i]);
    }
    free(icons->wanted.items);
    yd_table_free_values(&icons->by_name);
}

const yd_bitmap *yd_icons_get(yd_icons *icons, yd_string texture) {
    uint64_t key = yd_key_of_text(texture);
    if (!yd_table_has(&icons->by_name, key) && icons->by_name.count < MAX_ICONS &&
        icons->wanted.count < MAX_WANTED) {
        yd_table_put(&icons->by_name, key, nullptr);
        YD_PUSH(icons->wanted, yd_string_copy(texture));
    }
    return yd_table_get(&icons->by_name, key);
}

void yd_icons_forget_misses(yd_icons *icons) {
    yd_table loaded = {};
    for (size_t i = 0; i < icons->by_name.capacity; i++) {
        if (icons->by_name.entries[i].value) {
            yd_table_put(&loaded, icons->by_name.entries[i].key, icons->by_name.entries[i].value);
        }
    }
    yd_table_clear(&icons->by_name);
    icons->by_name = loaded;
    while (icons->wanted.count > 0) {
        free(icons->wanted.items[--icons->wanted.count]);
    }
}

static bool load_file(void *media, yd_string name, yd_bytes *content) {
    return yd_media_load(media, name, content);
}

void yd_icons_load_next(yd_icons *icons, yd_media *media) {
    if (icons->wanted.count == 0 || !yd_media_is_complete(media)) {
        return;
    }
    char *texture = icons->wanted.items[--icons->wanted.count];
    if (icons->bytes < MAX_BYTES) {
        yd_error ignored; /* the HUD has its own stand-ins */
        yd_bitmap *icon =
            yd_texture_make((yd_finder){load_file, media}, yd_string_of(texture), &ignored);
        icons->bytes += icon ? yd_bitmap_area(icon) * sizeof(yd_pixel) : 0;
        yd_table_put(&icons->by_name, yd_key_of_text(yd_string_of(texture)), icon);
    }
    free(texture);
}

#include "serve/edits.h"

#include "base/numbers.h"
#include "base/tree.h"
#include "luanti/mapblock.h"
#include "serve/mask_feed.h"
#include "serve/site_files.h"

typedef struct edit {
    yd_block_position position;
    double until_s;
    yd_bytes stored;
} edit;

static void free_edit(edit *held) {
    if (held) {
        free(held->stored.items);
        free(held);
    }
}

void yd_edits_destroy(yd_edits *edits) {
    for (size_t i = 0; i < edits->blocks.capacity; i++) {
        free_edit(edits->blocks.entries[i].key ? edits->blocks.entries[i].value : nullptr);
    }
    yd_table_clear(&edits->blocks);
}

const yd_bytes *yd_edits_find(const yd_edits *edits, yd_block_position block) {
    const edit *held = yd_block_is_in_world(block)
                           ? yd_table_get(&edits->blocks, yd_block_table_key(block))
                           : nullptr;
    return held ? &held->stored : nullptr;
}

static bool is_sound(const yd_bytes *stored) {
    yd_block_decoder *decoder = yd_block_decoder_create();
    yd_mapblock block;
    bool sound = yd_block_decode(decoder, stored->items, stored->count, &block);
    yd_block_decoder_destroy(decoder);
    return sound;
}

/* One that an earlier run left may be older than what the map has. */
static bool take_file(const char *path, double hold_s, yd_bytes *stored) {
    if (!yd_take_file(path, YD_BLOCK_MAX_BYTES / YD_MIB, hold_s, stored)) {
        return false;
    }
    bool sound = is_sound(stored);
    if (!sound) {
        yd_log("%s: not a mapblock; the edit will show once the server has saved it", path);
    }
    return sound;
}

static void take_new(yd_edits *edits, const char *folder, double hold_s, yd_table *clusters) {
    yd_paths paths = yd_list_folder(folder);
    for (size_t i = 0; i < paths.count; i++) {
        edit *held = YD_NEW(edit, 1);
        const char *name = strrchr(paths.items[i], '/') + 1;
        if (yd_parse_place_name(name, YD_BLOCK_REACH, held->position.at) &&
            take_file(paths.items[i], hold_s, &held->stored)) {
            held->until_s = yd_now_s() + hold_s;
            free_edit(yd_table_get(&edits->blocks, yd_block_table_key(held->position)));
            yd_table_put(&edits->blocks, yd_block_table_key(held->position), held);
            yd_note_clusters_around(held->position, clusters);
        } else {
            free_edit(held);
        }
    }
    yd_paths_destroy(&paths);
}

static bool drop_expired(yd_edits *edits, yd_table *clusters) {
    double now_s = yd_now_s();
    yd_table kept = {};
    for (size_t i = 0; i < edits->blocks.capacity; i++) {
        const yd_table_entry *entry = &edits->blocks.entries[i];
        edit *held = entry->value;
        if (entry->key && now_s < held->until_s) {
            yd_table_put(&kept, entry->key, held);
        } else if (entry->key) {
            yd_note_clusters_around(held->position, clusters);
            free_edit(held);
        }
    }
    bool dropped = kept.count < edits->blocks.count;
    yd_table_clear(&edits->blocks);
    edits->blocks = kept;
    return dropped;
}

bool yd_edits_poll(yd_edits *edits, const char *folder, double hold_s, yd_table *clusters) {
    bool dropped = drop_expired(edits, clusters);
    take_new(edits, folder, hold_s, clusters);
    return dropped;
}

/* Reading the horizon, and keeping track of what a change to it changes. */
#include "terrain/enlarge.h"
#include "terrain/horizon_parts.h"

enum {
    FORMAT_VERSION = 1,
    MAX_ENLARGED = 1 << 16,
};

static bool list_stored(yd_horizon *horizon, yd_error *error) {
    yd_record_keys keys = {};
    bool ok = yd_cache_list(horizon->file, 1, INT64_MAX, &keys, error);
    pthread_mutex_lock(&horizon->mutex);
    for (size_t i = 0; i < keys.count; i++) {
        yd_table_put(&horizon->stored, keys.items[i], nullptr);
    }
    pthread_mutex_unlock(&horizon->mutex);
    free(keys.items);
    return ok;
}

/* Takes over the file, which is null if it could not be opened. */
static yd_horizon *open_in(yd_cache *file, yd_error *error) {
    yd_horizon *horizon = YD_NEW(yd_horizon, 1);
    pthread_mutex_init(&horizon->mutex, nullptr);
    horizon->file = file;
    if (horizon->file) {
        yd_cache_written_elsewhere(horizon->file); /* which counts from here */
    }
    if (!horizon->file || !list_stored(horizon, error)) {
        yd_horizon_close(horizon);
        return nullptr;
    }
    return horizon;
}

yd_horizon *yd_horizon_open(const char *path, yd_error *error) {
    yd_horizon *horizon = open_in(yd_cache_open_precious(path, FORMAT_VERSION, error), error);
    if (!horizon && error->cache_damaged) {
        yd_log("%s", error->message);
        horizon = open_in(yd_cache_open_precious(path, FORMAT_VERSION, error), error);
    }
    return horizon;
}

yd_horizon *yd_horizon_open_cached(const char *path, yd_error *error) {
    return open_in(yd_cache_open(path, error), error);
}

void yd_horizon_close(yd_horizon *horizon) {
    if (horizon) {
        yd_cache_close(horizon->file);
        yd_table_clear(&horizon->stored);
        yd_table_free_values(&horizon->changed);
        yd_table_clear(&horizon->enlarged);
        pthread_mutex_destroy(&horizon->mutex);
        free(horizon);
    }
}

/* Reading */

bool yd_horizon_digest(yd_horizon *horizon, uint64_t *sum, yd_error *error) {
    return yd_cache_digest(horizon->file, 1, INT64_MAX, sum, error);
}

bool yd_horizon_has(yd_horizon *horizon, yd_key key) {
    pthread_mutex_lock(&horizon->mutex);
    bool has = yd_table_has(&horizon->stored, yd_key_pack(key));
    pthread_mutex_unlock(&horizon->mutex);
    return has;
}

bool yd_horizon_load(yd_horizon *horizon, yd_layer_access *access, yd_key key,
                     const yd_section **section, yd_error *error) {
    yd_bytes *record = &access->record;
    record->count = 0;
    bool ok = yd_names_count(access->names) > YD_MAX_NAMES_IN_A_HORIZON ||
              yd_cache_get(horizon->file, yd_key_pack(key), record, error);
    *section = ok && record->count > 0
                   ? yd_codec_decode(access->codec, record->items, record->count, key.level)
                   : nullptr;
    return ok;
}

static void note_enlarged(yd_horizon *horizon, yd_key key) {
    pthread_mutex_lock(&horizon->mutex);
    if (horizon->enlarged.count == MAX_ENLARGED) {
        yd_table_clear(&horizon->enlarged);
        horizon->enlarged_is_incomplete = true;
    }
    yd_keys_put(&horizon->enlarged, key);
    pthread_mutex_unlock(&horizon->mutex);
}

static bool load_or_enlarge(yd_horizon *horizon, const yd_section_query *query, yd_key key,
                            const yd_section **section, yd_error *error) {
    *section = nullptr;
    bool ok = !yd_horizon_has(horizon, key) ||
              yd_horizon_load(horizon, query->access, key, section, error);
    if (!ok || *section || key.level == YD_TOP_LEVEL) {
        return ok;
    }
    if (key.level == query->key.level) {
        note_enlarged(horizon, key); /* first, so that no change to an ancestor can slip by */
    }
    const yd_section *parent = nullptr;
    ok = load_or_enlarge(horizon, query, yd_key_parent(key), &parent, error);
    if (parent) {
        yd_enlarge_toward(parent, key, query->key, query->draft);
        *section = yd_draft_finish_leaf(query->draft);
        yd_section_release(parent);
    }
    return ok;
}

bool yd_horizon_has_any_child(yd_horizon *horizon, yd_key key) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        if (yd_horizon_has(horizon, yd_key_child(key, octant))) {
            return true;
        }
    }
    return false;
}

bool yd_horizon_read(yd_horizon *horizon, const yd_section_query *query, const yd_section **section,
                     yd_error *error) {
    if (!load_or_enlarge(horizon, query, query->key, section, error)) {
        return false;
    }
    if (*section && query->key.level > 0) {
        yd_summary *summary = &((yd_section *)*section)->summary; /* nobody else has it yet */
        if (!query->is_split && !yd_horizon_has_any_child(horizon, query->key)) {
            summary->children = 0;
        } else if (summary->children == 0 && yd_summary_is_drawn(*summary)) {
            summary->children = YD_ALL_OCTANTS;
        }
    }
    return true;
}

/* Precedence */

yd_precedence yd_horizon_precedence(yd_horizon *horizon) {
    pthread_mutex_lock(&horizon->mutex);
    yd_precedence precedence = horizon->precedence;
    pthread_mutex_unlock(&horizon->mutex);
    return precedence;
}

/* Notes the sections from `key` down that the player's move has brought nearer or farther. */
static void note_passed(yd_horizon *horizon, const yd_precedence *next, yd_key key) {
    yd_nearness nearness = yd_nearness_of_section(next, key);
    bool same =
        nearness != YD_PARTLY_NEAR && nearness == yd_nearness_of_section(&horizon->precedence, key);
    if (same || !yd_table_has(&horizon->stored, yd_key_pack(key))) {
        return;
    }
    if (key.level < next->fresh_levels) {
        yd_horizon_note_change(horizon, key, YD_ALL_OCTANTS);
    }
    for (int octant = 0; key.level > 0 && octant < YD_OCTANTS; octant++) {
        note_passed(horizon, next, yd_key_child(key, octant));
    }
}

void yd_horizon_set_precedence(yd_horizon *horizon, yd_precedence precedence) {
    pthread_mutex_lock(&horizon->mutex);
    const yd_precedence *last = &horizon->precedence;
    if (precedence.fresh_levels != last->fresh_levels || precedence.withdrawn != last->withdrawn) {
        horizon->all_changed |= horizon->stored.count > 0;
    } else if (precedence.near_nodes != last->near_nodes ||
               memcmp(precedence.player, last->player, sizeof last->player) != 0) {
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            note_passed(horizon, &precedence, yd_key_root(octant));
        }
    }
    horizon->precedence = precedence;
    pthread_mutex_unlock(&horizon->mutex);
}

/* Changes */

void yd_horizon_note_change(yd_horizon *horizon, yd_key key, uint8_t octants) {
    uint8_t *noted = YD_TABLE_VALUE(&horizon->changed, yd_key_pack(key), uint8_t);
    *noted |= octants;
}

/* A section that is not stored is made from one octant of the nearest above it that is. An edit
 * changes a section at every level, and all the predicted land around lies in their others. */
static bool source_has_changed(const yd_horizon *horizon, yd_key key) {
    for (unsigned octants = YD_ALL_OCTANTS; key.level <= YD_TOP_LEVEL; key = yd_key_parent(key)) {
        const uint8_t *changed = yd_table_get(&horizon->changed, yd_key_pack(key));
        if (changed && *changed & octants) {
            return true;
        }
        if (yd_table_has(&horizon->stored, yd_key_pack(key))) {
            break;
        }
        octants = 1U << yd_key_octant(key);
    }
    return false;
}

static void take_enlarged(yd_horizon *horizon, yd_changes *changes) {
    size_t first = changes->keys.count;
    for (size_t i = 0; i < horizon->enlarged.capacity; i++) {
        uint64_t packed = horizon->enlarged.entries[i].key;
        if (packed && source_has_changed(horizon, yd_key_unpack(packed))) {
            YD_PUSH(changes->keys, yd_key_unpack(packed));
        }
    }
    for (size_t i = first; i < changes->keys.count; i++) {
        yd_table_remove(&horizon->enlarged, yd_key_pack(changes->keys.items[i]));
    }
    horizon->all_changed |= horizon->enlarged_is_incomplete;
    horizon->enlarged_is_incomplete = false;
}

bool yd_horizon_take_changes(yd_horizon *horizon, yd_changes *changes, yd_error *error) {
    bool disturbed = yd_cache_written_elsewhere(horizon->file);
    bool ok = !disturbed || list_stored(horizon, error);
    pthread_mutex_lock(&horizon->mutex);
    if (horizon->changed.count > 0) {
        take_enlarged(horizon, changes);
    }
    yd_keys_list(&horizon->changed, &changes->keys);
    yd_table_free_values(&horizon->changed);
    changes->unlisted |= disturbed || horizon->all_changed;
    horizon->all_changed = false;
    pthread_mutex_unlock(&horizon->mutex);
    return ok;
}

#include "base/writer.h"
#include "terrain/horizon_parts.h"
#include "terrain/reduce.h"

typedef struct change {
    yd_key key;
    uint8_t octants; /* a bit for each whose cells may differ */
} change;

struct yd_horizon_writer {
    yd_horizon *horizon;
    yd_names *names;
    yd_layer_access access;
    yd_reducer *reducer;
    yd_draft *draft;
    YD_ARRAY(change) written; /* since the last commit */
};

yd_horizon_writer *yd_horizon_writer_create(yd_horizon *horizon) {
    yd_horizon_writer *writer = YD_NEW(yd_horizon_writer, 1);
    writer->horizon = horizon;
    writer->names = yd_names_create();
    writer->access = yd_layer_access_create(writer->names);
    writer->reducer = yd_reducer_create();
    writer->draft = yd_draft_create();
    return writer;
}

void yd_horizon_writer_destroy(yd_horizon_writer *writer) {
    if (writer) {
        yd_cache_end_writing(writer->horizon->file);
        yd_reducer_destroy(writer->reducer);
        yd_draft_destroy(writer->draft);
        yd_layer_access_destroy(&writer->access);
        yd_names_destroy(writer->names);
        free(writer->written.items);
        free(writer);
    }
}

yd_horizon *yd_horizon_of_writer(const yd_horizon_writer *writer) { return writer->horizon; }

yd_names *yd_horizon_writer_names(const yd_horizon_writer *writer) { return writer->names; }

bool yd_horizon_get_bytes(yd_horizon_writer *writer, yd_key key, yd_bytes *bytes, yd_error *error) {
    return yd_cache_get(writer->horizon->file, yd_key_pack(key), bytes, error);
}

bool yd_horizon_get(yd_horizon_writer *writer, yd_key key, const yd_section **section,
                    yd_error *error) {
    return yd_horizon_load(writer->horizon, &writer->access, key, section, error);
}

static bool has_too_many_names(const yd_horizon_writer *writer) {
    return yd_names_count(writer->names) > YD_MAX_NAMES_IN_A_VISIT;
}

const yd_section *yd_horizon_decode(yd_horizon_writer *writer, yd_string bytes, int level) {
    const yd_section *section =
        yd_codec_decode(writer->access.codec, (const uint8_t *)bytes.text, bytes.length, level);
    if (has_too_many_names(writer)) {
        yd_section_release(section);
        return nullptr;
    }
    return section;
}

/* Putting */

/* True if that is news. */
static bool mark_stored(yd_horizon *horizon, yd_key key, bool is_stored) {
    pthread_mutex_lock(&horizon->mutex);
    bool was_stored = yd_table_has(&horizon->stored, yd_key_pack(key));
    if (is_stored) {
        yd_keys_put(&horizon->stored, key);
    } else {
        yd_table_remove(&horizon->stored, yd_key_pack(key));
    }
    pthread_mutex_unlock(&horizon->mutex);
    return was_stored != is_stored;
}

bool yd_horizon_remove_below(yd_horizon_writer *writer, yd_key key, yd_error *error) {
    bool ok = true;
    for (int octant = 0; ok && key.level > 0 && octant < YD_OCTANTS; octant++) {
        yd_key child = yd_key_child(key, octant);
        ok = !yd_horizon_has(writer->horizon, child) ||
             yd_horizon_put(writer, child, nullptr, error);
    }
    return ok;
}

static uint8_t octants_that_differ(const yd_section *a, const yd_section *b) {
    if (!a || !b) {
        return YD_ALL_OCTANTS;
    }
    uint8_t octants = 0;
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        if (*yd_section_lights(a, cell) != *yd_section_lights(b, cell) ||
            !yd_cell_equal(yd_section_cell(a, cell), yd_section_cell(b, cell))) {
            int octant = 0;
            for (int axis = 0; axis < 3; axis++) {
                octant |= (2 * yd_cell_coordinate(cell, axis) >= YD_SECTION_WIDTH) << axis;
            }
            octants |= (uint8_t)(1 << octant);
        }
    }
    return octants;
}

static uint8_t compare(yd_horizon_writer *writer, int level, yd_string before, yd_string after) {
    if (before.length == 0 || after.length == 0 || level == 0) {
        return YD_ALL_OCTANTS;
    }
    const yd_section *a = yd_horizon_decode(writer, before, level);
    const yd_section *b = yd_horizon_decode(writer, after, level);
    uint8_t octants = octants_that_differ(a, b);
    yd_section_release(a);
    yd_section_release(b);
    return octants;
}

bool yd_horizon_put_bytes(yd_horizon_writer *writer, yd_key key, yd_string bytes, yd_error *error) {
    yd_bytes *held = &writer->access.record;
    if (!yd_horizon_get_bytes(writer, key, held, error)) {
        return false;
    }
    bool differs = !yd_strings_equal(bytes, yd_string_of_bytes(held));
    if (differs) {
        writer->horizon->bytes += bytes.length;
        if (!yd_cache_put_one(writer->horizon->file, yd_key_pack(key), bytes.text, bytes.length,
                              error)) {
            return false;
        }
    }
    if (mark_stored(writer->horizon, key, bytes.length > 0)) {
        YD_PUSH(writer->written, (change){key, YD_ALL_OCTANTS});
    } else if (differs) {
        uint8_t octants = compare(writer, key.level, yd_string_of_bytes(held), bytes);
        YD_PUSH(writer->written, (change){key, octants});
    } else {
        return true;
    }
    return bytes.length > 0 || yd_horizon_remove_below(writer, key, error);
}

bool yd_horizon_put(yd_horizon_writer *writer, yd_key key, const yd_section *section,
                    yd_error *error) {
    if (has_too_many_names(writer)) {
        return true;
    }
    yd_bytes bytes = {};
    if (section) {
        yd_codec_encode(writer->access.codec, section, &bytes);
    }
    bool ok = yd_horizon_put_bytes(writer, key, yd_string_of_bytes(&bytes), error);
    free(bytes.items);
    return ok;
}

/* Committing */

static bool was_removed(const yd_horizon_writer *writer, yd_key key) {
    for (size_t i = 0; i < writer->written.count; i++) {
        if (yd_key_pack(writer->written.items[i].key) == yd_key_pack(key)) {
            return !yd_horizon_has(writer->horizon, key);
        }
    }
    return false;
}

/* A child that was never fetched is enlarged, so that what came under a wider grant is kept. */
static bool derive(yd_horizon_writer *writer, yd_key key, yd_error *error) {
    const yd_section *children[YD_OCTANTS] = {};
    bool ok = true;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        yd_section_query query = {
            .key = yd_key_child(key, octant), .access = &writer->access, .draft = writer->draft};
        ok = was_removed(writer, query.key) ||
             yd_horizon_read(writer->horizon, &query, &children[octant], error);
    }
    const yd_section *section = ok ? yd_reducer_run(writer->reducer, children, key.level) : nullptr;
    ok = ok && yd_horizon_put(writer, key, section, error);
    yd_section_release(section);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_section_release(children[octant]);
    }
    return ok;
}

static bool derive_parents(yd_horizon_writer *writer, int level, yd_error *error) {
    yd_table done = {};
    bool ok = true;
    for (size_t i = 0; ok && i < writer->written.count; i++) {
        yd_key parent = yd_key_parent(writer->written.items[i].key);
        if (parent.level == level + 1 && !yd_table_has(&done, yd_key_pack(parent))) {
            yd_keys_put(&done, parent);
            ok = derive(writer, parent, error);
        }
    }
    yd_table_clear(&done);
    return ok;
}

/* A parent changes with its children, since whether it has any is part of it. */
static void announce(yd_horizon_writer *writer) {
    yd_horizon *horizon = writer->horizon;
    pthread_mutex_lock(&horizon->mutex);
    for (size_t i = 0; i < writer->written.count; i++) {
        yd_key key = writer->written.items[i].key;
        yd_horizon_note_change(horizon, key, writer->written.items[i].octants);
        if (key.level < YD_TOP_LEVEL) {
            yd_horizon_note_change(horizon, yd_key_parent(key), 0);
        }
    }
    pthread_mutex_unlock(&horizon->mutex);
    writer->written.count = 0;
}

bool yd_horizon_commit(yd_horizon_writer *writer, int top_level, yd_error *error) {
    bool ok = true;
    for (int level = top_level; ok && level < YD_TOP_LEVEL; level++) {
        ok = derive_parents(writer, level, error);
    }
    ok = ok && yd_cache_commit(writer->horizon->file, error);
    announce(writer);
    return ok;
}

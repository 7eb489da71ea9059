/* An area's file is an index, and then bodies. Equal mapblocks share one.
 *
 *     513 × (u32 offset, u16 length)   for each record's mapblock, and last for the summary
 *     bodies                           each a zlib stream of its text
 *
 * A length of 0 is a mapblock that is unavailable. mod/yonder/goanna_files.lua reads this. */
#include "serve/goanna_files.h"

#include "base/files.h"
#include "base/table.h"
#include "serve/goanna_blocks.h"
#include "serve/site.h"
#include "serve/site_files.h"
#include "terrain/pyramid.h"

enum {
    SUMMARY = YD_GOANNA_RECORDS,
    ENTRIES = SUMMARY + 1,
    ENTRY_BYTES = 6,
    MAX_FILE_MIB = 32, /* more than every body at its limit */
    ZLIB_LEVEL = 1,
};

typedef struct entry {
    size_t offset, length;
} entry;

struct yd_goanna_preparer {
    const char *folder;
    yd_cache *masked;
    yd_layer_access access;
    yd_goanna_teller *teller;
    yd_packer packer;
    yd_bytes text, bodies, file, old_file;

    /* Of the area at hand */
    bool has_sections;
    yd_table by_hash; /* of the mapblocks so far: their entries */
    entry entries[ENTRIES];
    yd_goanna_summary summary;
};

yd_goanna_preparer *yd_goanna_preparer_create(const char *folder, yd_cache *masked,
                                              yd_names *names) {
    yd_goanna_preparer *preparer = YD_NEW(yd_goanna_preparer, 1);
    preparer->folder = folder;
    preparer->masked = masked;
    preparer->access = yd_layer_access_create(names);
    preparer->teller = yd_goanna_teller_create(names);
    return preparer;
}

void yd_goanna_preparer_destroy(yd_goanna_preparer *preparer) {
    if (preparer) {
        yd_layer_access_destroy(&preparer->access);
        yd_goanna_teller_destroy(preparer->teller);
        yd_packer_destroy(&preparer->packer);
        yd_table_clear(&preparer->by_hash);
        free(preparer->text.items);
        free(preparer->bodies.items);
        free(preparer->file.items);
        free(preparer->old_file.items);
        free(preparer);
    }
}

/* Making the file */

/* Takes the body that has been written in `text`. */
static entry keep_body(yd_goanna_preparer *preparer) {
    yd_string text = yd_string_of_bytes(&preparer->text);
    preparer->text.count = 0;
    if (yd_string_is(text, "-")) {
        return (entry){};
    }
    size_t start = preparer->bodies.count;
    yd_pack_zlib(&preparer->packer, text, ZLIB_LEVEL, &preparer->bodies);
    return (entry){ENTRIES * ENTRY_BYTES + start, preparer->bodies.count - start};
}

static void add_block(yd_goanna_preparer *preparer, const yd_section *section, int octant,
                      int record) {
    uint64_t hash = yd_goanna_teller_turn_to(preparer->teller, section, octant);
    yd_goanna_record *records = preparer->summary.records;
    const entry *same = yd_table_get(&preparer->by_hash, hash);
    if (same) {
        preparer->entries[record] = *same;
        records[record] = records[same - preparer->entries];
        return;
    }
    yd_goanna_tell_fine(preparer->teller, &preparer->text);
    preparer->entries[record] = keep_body(preparer);
    records[record] = yd_goanna_tell_record(preparer->teller);
    yd_table_put(&preparer->by_hash, hash, &preparer->entries[record]);
}

static bool add_section(yd_goanna_preparer *preparer, yd_key key, yd_error *error) {
    const yd_section *section = nullptr;
    if (!yd_layer_read(preparer->masked, &preparer->access, key, &section, error)) {
        return false;
    }
    for (int octant = 0; section && octant < YD_OCTANTS; octant++) {
        add_block(preparer, section, octant, yd_goanna_record_of(yd_goanna_block_in(key, octant)));
    }
    preparer->has_sections |= section != nullptr;
    yd_section_release(section);
    return true;
}

/* Leaves `file` empty if nothing in the cluster is known. */
static bool make_file(yd_goanna_preparer *preparer, yd_key cluster, yd_error *error) {
    preparer->has_sections = false;
    preparer->bodies.count = preparer->file.count = 0;
    yd_table_clear(&preparer->by_hash);
    memset(preparer->entries, 0, sizeof preparer->entries);
    memset(&preparer->summary, 0, sizeof preparer->summary);
    bool ok = true;
    for (int i = 0; ok && i < YD_CLUSTER_SECTIONS; i++) {
        yd_key key = yd_key_grandchild(cluster, i);
        ok = add_section(preparer, key, error);
    }
    if (preparer->has_sections) {
        yd_goanna_tell_summary(preparer->teller, &preparer->summary, &preparer->text);
        preparer->entries[SUMMARY] = keep_body(preparer);
        for (int i = 0; i < ENTRIES; i++) {
            yd_write_u32(&preparer->file, preparer->entries[i].offset);
            yd_write_u16(&preparer->file, preparer->entries[i].length);
        }
        yd_write_text(&preparer->file, yd_string_of_bytes(&preparer->bodies));
    }
    return ok;
}

/* Replacing the old one */

/* Empty if there is none, or the file is cut short. */
static yd_string body_in(const yd_bytes *file, int record) {
    yd_reader index = yd_reader_of(yd_string_of_bytes(file));
    yd_reader bodies = index;
    yd_read_bytes(&index, (size_t)record * ENTRY_BYTES);
    yd_read_bytes(&bodies, yd_read_u32(&index));
    return yd_read_text(&bodies, yd_read_u16(&index));
}

static void list_changes(const yd_goanna_preparer *preparer, yd_key cluster,
                         yd_goanna_changes *changes) {
    for (int record = 0; record < YD_GOANNA_RECORDS; record++) {
        if (!yd_strings_equal(body_in(&preparer->old_file, record),
                              body_in(&preparer->file, record))) {
            YD_PUSH(*changes, yd_goanna_record_block(cluster, record));
        }
    }
}

bool yd_goanna_prepare(yd_goanna_preparer *preparer, yd_key cluster, yd_goanna_changes *changes,
                       yd_error *error) {
    assert(cluster.level == YD_CLUSTER_LEVEL);
    if (!make_file(preparer, cluster, error)) {
        return false;
    }
    char *path = yd_site_goanna_path(preparer->folder, cluster);
    yd_error ignored; /* what cannot be read is replaced */
    preparer->old_file.count = 0;
    bool same = yd_read_file(path, MAX_FILE_MIB, &preparer->old_file, &ignored) &&
                preparer->file.count > 0 &&
                yd_strings_equal(yd_string_of_bytes(&preparer->old_file),
                                 yd_string_of_bytes(&preparer->file));
    bool changed = false;
    bool ok = same || yd_update_file(path, &preparer->file, &changed, error);
    if (ok && changed && changes) {
        list_changes(preparer, cluster, changes);
    }
    free(path);
    return ok;
}

/* A manifest is a log (LevelDB's doc/log_format.md): blocks of 32 KiB, which hold fragments.
 *
 *     u32 checksum, u16 length (little-endian), u8 kind, bytes
 *
 * Its records are edits (db/version_edit.cc): fields that each begin with a tag. */
#include "luanti/leveldb_manifest.h"

#include "base/memory.h"

enum { BLOCK_BYTES = 32768, HEADER_BYTES = 7 };
enum { FULL = 1, FIRST, MIDDLE, LAST };
enum { LOG_NUMBER = 2, NEXT_FILE = 3, DELETED_FILE = 6, NEW_FILE = 7 };

/* By tag: n is a number, * the one that we want, and s a string. */
static const char *const layouts[] = {nullptr, "s",  "*",     "*",     "n",
                                      "ns",    "n*", "n*nss", nullptr, "n"};

static uint64_t read_number(yd_reader *reader) {
    uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint8_t byte = yd_read_u8(reader);
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    reader->failed = true;
    return 0;
}

static bool apply_field(yd_reader *reader, yd_leveldb_manifest *manifest) {
    uint64_t tag = read_number(reader);
    if (tag >= YD_COUNT(layouts) || !layouts[tag]) {
        return false;
    }
    uint64_t wanted = 0;
    for (const char *kind = layouts[tag]; *kind; kind++) {
        uint64_t number = read_number(reader);
        wanted = *kind == '*' ? number : wanted;
        yd_read_bytes(reader, *kind == 's' ? number : 0);
    }
    if (reader->failed || wanted >= YD_LEVELDB_NUMBER_LIMIT ||
        (tag >= DELETED_FILE && tag <= NEW_FILE && wanted == 0)) {
        return false;
    }
    if (tag == LOG_NUMBER) {
        manifest->first_log = wanted;
    } else if (tag == NEXT_FILE) {
        manifest->next_file = wanted;
    } else if (tag == DELETED_FILE) {
        yd_table_remove(&manifest->tables, wanted);
    } else if (tag == NEW_FILE) {
        yd_table_put(&manifest->tables, wanted, nullptr);
    }
    return true;
}

static bool apply_edit(const yd_bytes *edit, yd_leveldb_manifest *manifest) {
    bool ok = true;
    for (yd_reader reader = yd_reader_over(edit->items, edit->count);
         ok && yd_reader_has_more(&reader);) {
        ok = apply_field(&reader, manifest);
    }
    return ok;
}

static bool apply_edits(yd_string bytes, yd_bytes *edit, yd_leveldb_manifest *manifest) {
    yd_reader reader = yd_reader_of(bytes);
    bool within = false;
    for (size_t at = 0;;) {
        size_t room = BLOCK_BYTES - at % BLOCK_BYTES;
        size_t padding = room < HEADER_BYTES ? room : 0;
        yd_read_bytes(&reader, padding + 4);
        size_t length = yd_read_u8(&reader);
        length |= (size_t)yd_read_u8(&reader) << 8;
        int kind = yd_read_u8(&reader);
        const uint8_t *fragment = yd_read_bytes(&reader, length);
        if (reader.failed || (kind == 0 && length == 0)) {
            return true;
        }
        if (kind < FULL || kind > LAST || within != (kind >= MIDDLE) ||
            HEADER_BYTES + length > (padding ? BLOCK_BYTES : room)) {
            return false;
        }
        at += padding + HEADER_BYTES + length;
        yd_bytes_append(edit, fragment, length);
        within = kind == FIRST || kind == MIDDLE;
        if (!within) {
            if (!apply_edit(edit, manifest)) {
                return false;
            }
            edit->count = 0;
            manifest->size = at;
        }
    }
}

bool yd_leveldb_manifest_parse(yd_string bytes, yd_leveldb_manifest *manifest) {
    *manifest = (yd_leveldb_manifest){};
    yd_bytes edit = {};
    bool ok = apply_edits(bytes, &edit, manifest) && manifest->next_file > 0;
    free(edit.items);
    for (size_t i = 0; i < manifest->tables.capacity; i++) {
        ok &= manifest->tables.entries[i].key < manifest->next_file;
    }
    return ok;
}

/* A store keeps such a file, so every later release must read it:
 *
 *     "Yonder assets 1\n", u64 stamp, long string NODEDEF unpacked, long string aliases,
 *     any number of (string name, long string content), u64 XXH3 of all before it
 */
#include "looks/assets.h"

#include "base/files.h"
#include "base/table.h"
#include "base/writer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static const char HEADER[] = "Yonder assets 1\n";

struct yd_assets {
    yd_string file; /* mapped */
    uint64_t stamp;
    yd_nodes *nodes;
    yd_table aliases, media; /* of places in the file, by a hash of the name that is before each */
    const yd_texture_pack *pack;
    yd_texture_pack *base_pack;
};

/* Saving */

/* Empties `bytes`. */
static void emit(yd_bytes *bytes, XXH3_state_t *checksum, FILE *file) {
    XXH3_64bits_update(checksum, bytes->items, bytes->count);
    fwrite(bytes->items, 1, bytes->count, file);
    bytes->count = 0;
}

static bool write_parts(FILE *file, const void *context) {
    const yd_assets_parts *parts = context;
    XXH3_state_t checksum = {};
    XXH3_64bits_reset(&checksum);
    yd_bytes bytes = {};
    yd_write_text(&bytes, yd_string_of(HEADER));
    yd_write_u64(&bytes, parts->stamp);
    yd_write_long_string(&bytes, yd_nodes_plain(parts->nodes));
    yd_write_long_string(&bytes, parts->aliases);
    emit(&bytes, &checksum, file);
    yd_bytes content = {};
    for (yd_reader names = yd_reader_of(parts->file_names); yd_reader_has_more(&names);) {
        yd_string name = yd_read_string(&names);
        if (parts->finder.load(parts->finder.context, name, &content)) {
            yd_write_string(&bytes, name);
            yd_write_long_string(&bytes, yd_string_of_bytes(&content));
            emit(&bytes, &checksum, file);
        }
    }
    yd_write_u64(&bytes, XXH3_64bits_digest(&checksum));
    emit(&bytes, &checksum, file);
    free(content.items);
    free(bytes.items);
    return true;
}

bool yd_assets_save(const char *path, const yd_assets_parts *parts, yd_error *error) {
    return yd_write_file(path, write_parts, parts, error);
}

/* Opening */

/* Empty if it cannot be. */
static yd_string map_file(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return (yd_string){};
    }
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *start =
        size ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0) : MAP_FAILED;
    close(file);
    return start == MAP_FAILED ? (yd_string){} : (yd_string){start, size};
}

static yd_reader checked_content(yd_string file) {
    yd_reader reader = yd_reader_of(file);
    yd_string content = yd_read_text(&reader, file.length - sizeof(uint64_t));
    bool intact = yd_read_u64(&reader) == XXH3_64bits(content.text, content.length);
    reader = yd_reader_of(content);
    reader.failed = !intact || !yd_string_is(yd_read_text(&reader, strlen(HEADER)), HEADER);
    return reader;
}

static bool index_values(yd_reader reader, yd_string (*read_value)(yd_reader *), yd_table *table) {
    while (yd_reader_has_more(&reader)) {
        uint64_t key = yd_key_of_text(yd_read_string(&reader));
        yd_table_put(table, key, (void *)reader.next);
        read_value(&reader);
    }
    return !reader.failed;
}

/* Has failed if there is no such name. */
static yd_reader value_of(const yd_assets *assets, const yd_table *table, yd_string name) {
    const char *place = yd_table_get(table, yd_key_of_text(name));
    return place ? yd_reader_over(place, (size_t)(assets->file.text + assets->file.length - place))
                 : (yd_reader){.failed = true};
}

static bool read_file(yd_assets *assets) {
    yd_reader reader = checked_content(assets->file);
    assets->stamp = yd_read_u64(&reader);
    yd_bytes definitions = {};
    yd_write_text(&definitions, yd_read_long_string(&reader));
    assets->nodes = yd_nodes_read(definitions);
    yd_reader aliases = yd_reader_of(yd_read_long_string(&reader));
    return assets->nodes && index_values(aliases, yd_read_string, &assets->aliases) &&
           index_values(reader, yd_read_long_string, &assets->media);
}

/* Like Luanti, for one step. */
static bool find_node(const yd_assets *assets, yd_string name, uint16_t *id) {
    if (yd_nodes_find(assets->nodes, name, id)) {
        return true;
    }
    yd_reader alias = value_of(assets, &assets->aliases, name);
    return !alias.failed && yd_nodes_find(assets->nodes, yd_read_string(&alias), id);
}

static void add_packs(yd_assets *assets, const yd_texture_pack *pack) {
    assets->pack = pack;
    const yd_override *override;
    for (size_t i = 0; (override = yd_texture_pack_override(pack, i)); i++) {
        uint16_t id = 0;
        if (find_node(assets, override->node, &id)) {
            yd_override_apply(override, yd_nodes_edit(assets->nodes, id));
        }
    }
    assets->base_pack = yd_base_texture_pack();
}

yd_assets *yd_assets_open(const char *path, const yd_texture_pack *pack) {
    yd_assets *assets = YD_NEW(yd_assets, 1);
    assets->file = map_file(path);
    if (!read_file(assets)) {
        yd_assets_destroy(assets);
        return nullptr;
    }
    add_packs(assets, pack);
    return assets;
}

void yd_assets_destroy(yd_assets *assets) {
    if (!assets) {
        return;
    }
    if (assets->file.text) {
        munmap((void *)assets->file.text, assets->file.length);
    }
    yd_texture_pack_close(assets->base_pack);
    yd_nodes_destroy(assets->nodes);
    yd_table_clear(&assets->aliases);
    yd_table_clear(&assets->media);
    free(assets);
}

/* Using */

uint64_t yd_assets_stamp(const yd_assets *assets) { return assets->stamp; }

uint64_t yd_assets_digest(const yd_assets *assets) {
    uint64_t parts[] = {0, yd_texture_pack_digest(assets->pack),
                        yd_texture_pack_digest(assets->base_pack)};
    memcpy(parts, assets->file.text + assets->file.length - sizeof *parts, sizeof *parts);
    return XXH3_64bits(parts, sizeof parts);
}

const yd_nodes *yd_assets_nodes(const yd_assets *assets) { return assets->nodes; }

const yd_node_def *yd_assets_node(const yd_assets *assets, yd_string name) {
    uint16_t id = 0;
    return find_node(assets, name, &id) ? yd_nodes_get(assets->nodes, id) : nullptr;
}

static bool load(void *context, yd_string name, yd_bytes *content) {
    const yd_assets *assets = context;
    if (yd_texture_pack_load(assets->pack, name, content)) {
        return true;
    }
    yd_reader own = value_of(assets, &assets->media, name);
    if (own.failed) {
        return yd_texture_pack_load(assets->base_pack, name, content);
    }
    content->count = 0;
    yd_write_text(content, yd_read_long_string(&own));
    return true;
}

yd_finder yd_assets_finder(const yd_assets *assets) { return (yd_finder){load, (void *)assets}; }

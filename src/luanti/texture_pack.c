/* The rules are those of Luanti's doc/texture_packs.md. */
#include "luanti/texture_pack.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/table.h"
#include "base/text.h"
#include "luanti/install.h"

#include <strings.h>
#include <xxhash.h>

enum { MAX_PICTURE_MIB = 64 };
enum { SIDES = 0x3C, ALL_FACES = 0x3F };

static const char *const suffixes[] = {"png", "jpg", "tga", "bmp", nullptr}; /* the best first */

typedef struct picture {
    size_t rank; /* by folder, and within that by suffix; the lowest is used */
    char path[];
} picture;

struct yd_texture_pack {
    yd_table pictures; /* by a hash of the name without its suffix */
    size_t folder_count;
    uint64_t digest;
    YD_ARRAY(char *) texts; /* which the overrides point into */
    YD_ARRAY(yd_override) overrides;
};

static uint64_t key_of(yd_string name) {
    name.length -= yd_has_suffix(name, suffixes) ? strlen(".png") : 0;
    return yd_key_of_text(name);
}

/* Overrides */

static uint32_t faces_named(const char *word) {
    static const char *const faces[YD_TILES] = {"top", "bottom", "right", "left", "back", "front"};
    for (int face = 0; face < YD_TILES; face++) {
        if (strcasecmp(word, faces[face]) == 0) {
            return 1U << face;
        }
    }
    if (strcasecmp(word, "all") == 0 || strcmp(word, "*") == 0) {
        return ALL_FACES;
    }
    return strcasecmp(word, "sides") == 0 ? SIDES : 0;
}

/* What follows the prefix, or nothing if the word has another. */
static const char *after(const char *prefix, const char *word) {
    return strncasecmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : "";
}

static bool add_target(yd_override *override, const char *word) {
    double number = 0;
    if (yd_parse_number(after("align_world=", word), &number)) {
        override->world_nodes = (uint8_t)yd_within(number, 0, UINT8_MAX);
        return true;
    }
    uint32_t tiles = faces_named(word) | faces_named(after("overlay_", word)) << YD_TILES;
    if (yd_parse_number(after("special", word), &number) && number >= 1 && number <= YD_TILES) {
        tiles = 1U << (2 * YD_TILES + (int)number - 1);
    }
    override->tiles |= tiles;
    return tiles != 0 || strcasecmp(word, "inventory") == 0 || strcasecmp(word, "wield") == 0;
}

/* False if any of it makes no sense. */
static bool add_override(yd_texture_pack *pack, char *line) {
    char *rest = nullptr;
    const char *node = strtok_r(line, " \t", &rest);
    if (!node || node[0] == '#') {
        return true;
    }
    char *targets = strtok_r(nullptr, " \t", &rest);
    const char *texture = strtok_r(nullptr, " \t", &rest);
    if (!texture) {
        return false;
    }
    yd_override override = {.node = yd_string_of(node), .texture = yd_string_of(texture)};
    bool understood = true;
    while (targets) {
        understood &= add_target(&override, strsep(&targets, ","));
    }
    YD_PUSH(pack->overrides, override);
    return understood;
}

static bool read_overrides(yd_texture_pack *pack, const char *path, yd_error *error) {
    char *rest = yd_text_load(path, error);
    if (!rest) {
        return false;
    }
    YD_PUSH(pack->texts, rest);
    bool warned = false;
    for (int number = 1; rest; number++) {
        if (!add_override(pack, strsep(&rest, "\n")) && !warned) {
            warned = true;
            yd_log("%s:%d: expected a node, its faces and a texture; passing over what is not",
                   path, number);
        }
    }
    return true;
}

const yd_override *yd_texture_pack_override(const yd_texture_pack *pack, size_t number) {
    return pack && number < pack->overrides.count ? &pack->overrides.items[number] : nullptr;
}

void yd_override_apply(const yd_override *override, yd_node_def *def) {
    yd_tile_def *groups[] = {def->tiles, def->overlays, def->special_tiles};
    for (uint32_t left = override->tiles; left;) {
        int bit = yd_take_bit(&left);
        yd_tile_def *tile = &groups[bit / YD_TILES][bit % YD_TILES];
        tile->texture = override->texture;
        tile->world_nodes = override->world_nodes ? override->world_nodes : tile->world_nodes;
    }
}

/* Pictures */

static void add_picture(yd_texture_pack *pack, const char *path) {
    size_t rank = pack->folder_count * YD_COUNT(suffixes);
    for (size_t i = 0; suffixes[i] && strcasecmp(strrchr(path, '.') + 1, suffixes[i]) != 0; i++) {
        rank++;
    }
    uint64_t key = key_of(yd_string_of(basename(path)));
    picture *earlier = yd_table_get(&pack->pictures, key);
    if (!earlier || rank < earlier->rank) {
        size_t size = strlen(path) + 1;
        picture *added = yd_must(malloc(sizeof(picture) + size));
        added->rank = rank;
        memcpy(added->path, path, size);
        yd_table_put(&pack->pictures, key, added);
        free(earlier);
    }
}

static bool add_entry(void *context, const yd_tree_entry *entry, yd_error *error) {
    yd_texture_pack *pack = context;
    const char *name = basename(entry->path);
    const char *put_aside = strstr(entry->relative, "/_"); /* as such a folder is */
    if (put_aside && strchr(put_aside + 1, '/')) {
        return true;
    }
    const int64_t facts[] = {entry->status.st_size, entry->status.st_mtim.tv_sec,
                             entry->status.st_mtim.tv_nsec};
    pack->digest +=
        XXH3_64bits_withSeed(facts, sizeof facts, yd_key_of_text(yd_string_of(entry->relative)));
    if (S_ISDIR(entry->status.st_mode)) {
        pack->folder_count++;
    } else if (yd_has_suffix(yd_string_of(name), suffixes)) {
        add_picture(pack, entry->path);
    } else if (strcasecmp(name, "override.txt") == 0) {
        return read_overrides(pack, entry->path, error);
    }
    return true;
}

/* Frees `folder`, which is null after an error. */
static yd_texture_pack *open_folder(char *folder, yd_error *error) {
    yd_texture_pack *pack = YD_NEW(yd_texture_pack, 1);
    bool ok = folder && yd_walk_tree(folder, &(yd_tree_walk){nullptr, add_entry, pack}, error) &&
              (pack->pictures.count + pack->overrides.count > 0 ||
               yd_fail(error, "%s: not a texture pack: it holds no pictures and no override.txt",
                       folder));
    free(folder);
    if (!ok) {
        yd_texture_pack_close(pack);
        return nullptr;
    }
    return pack;
}

yd_texture_pack *yd_texture_pack_find(const char *name, const char *world_folder, yd_error *error) {
    return open_folder(yd_find_texture_pack(name, world_folder, error), error);
}

yd_texture_pack *yd_base_texture_pack(void) {
    yd_error ignored;
    return open_folder(yd_find_base_textures(), &ignored);
}

void yd_texture_pack_close(yd_texture_pack *pack) {
    if (!pack) {
        return;
    }
    for (size_t i = 0; i < pack->texts.count; i++) {
        free(pack->texts.items[i]);
    }
    free(pack->texts.items);
    free(pack->overrides.items);
    yd_table_free_values(&pack->pictures);
    free(pack);
}

uint64_t yd_texture_pack_digest(const yd_texture_pack *pack) { return pack ? pack->digest : 0; }

bool yd_texture_pack_load(const yd_texture_pack *pack, yd_string name, yd_bytes *content) {
    const picture *found = pack ? yd_table_get(&pack->pictures, key_of(name)) : nullptr;
    if (!found) {
        return false;
    }
    content->count = 0;
    yd_error error;
    bool ok = yd_read_file(found->path, MAX_PICTURE_MIB, content, &error);
    if (!ok) {
        yd_log("%s; going on without it", error.message);
    }
    return ok;
}

/* Which file of the cache holds a source's layer. */
#include "base/files.h"
#include "sources/source_parts.h"

#include <inttypes.h>
#include <xxhash.h>

static char *cache_path(const char *chosen_folder, const char *kind, const char *source_path,
                        yd_error *error) {
    char *folder = yd_cache_folder(chosen_folder, error);
    uint64_t identity = XXH3_64bits(source_path, strlen(source_path));
    char *path =
        folder ? yd_format("%s/%s-%016" PRIx64 ".sqlite", folder, kind, identity) : nullptr;
    free(folder);
    return path;
}

/* Leaves the source with no layer if that cache has other classes. */
static bool try_cache(yd_source *source, const char *path, yd_error *error) {
    bool agrees = false;
    source->layer = yd_cache_open(path, error);
    bool ok = source->layer && yd_compare_classes(source->layer, source->assets, &agrees, error);
    if (!ok || !agrees) {
        yd_cache_close(source->layer);
        source->layer = nullptr;
    }
    return ok;
}

static bool suits_plain(const char *path) {
    yd_source plain = {};
    yd_error ignored;
    bool suits = try_cache(&plain, path, &ignored) && plain.layer;
    yd_cache_close(plain.layer);
    return suits;
}

/* If neither will do, one is made afresh, though never that which --plain can use. */
bool yd_source_choose_cache(yd_source *source, yd_error *error) {
    char *const *paths = source->cache_paths;
    for (size_t i = 0; !source->layer && i < YD_COUNT(source->cache_paths); i++) {
        if (!try_cache(source, paths[i], error)) {
            return false;
        }
    }
    if (!source->layer) {
        const char *path = suits_plain(paths[1]) ? paths[0] : paths[1];
        yd_cache_remove(path);
        source->layer = yd_cache_open(path, error);
    }
    return source->layer != nullptr;
}

bool yd_source_open_world_cache(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    const char *name = yd_map_name(source->map);
    source->cache_paths[0] = cache_path(desc->cache_folder, "world", name, error);
    source->cache_paths[1] = cache_path(desc->cache_folder, "world2", name, error);
    return source->cache_paths[0] && source->cache_paths[1] &&
           yd_source_choose_cache(source, error);
}

/* Another store may have had the same folder before, and a copy has the same identity. */
static char *cache_path_of_store(const char *chosen_folder, const yd_store *store,
                                 yd_error *error) {
    char *both = yd_format("%s %" PRIu64, yd_store_folder(store), yd_store_identity(store));
    char *path = cache_path(chosen_folder, "store", both, error);
    free(both);
    return path;
}

bool yd_source_open_store_cache(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    source->cache_paths[0] = cache_path_of_store(desc->cache_folder, source->store, error);
    source->layer = source->cache_paths[0] ? yd_cache_open(source->cache_paths[0], error) : nullptr;
    return source->layer != nullptr;
}

char *yd_source_cache_of_store(const char *cache_folder, const char *folder) {
    yd_error ignored;
    yd_store *store = yd_store_open(folder, &ignored);
    char *path = store ? cache_path_of_store(cache_folder, store, &ignored) : nullptr;
    yd_store_close(store);
    return path;
}

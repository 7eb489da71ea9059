#include "sources/source.h"

#include "base/files.h"
#include "luanti/map_file.h"
#include "luanti/world.h"
#include "sources/colours.h"
#include "sources/demo_feed.h"

#include <errno.h>
#include <inttypes.h>
#include <xxhash.h>

struct yd_source {
    yd_world world; /* empty for the built-in scene */
    yd_colours *colours;
    yd_names *names;
    yd_cache *layer;
    yd_terrain *terrain;
    yd_block_counts counts;
};

/* By the XDG Base Directory Specification, which says to ignore a relative path. */
static char *default_cache_folder(yd_error *error) {
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (caches && caches[0] == '/') {
        return yd_format("%s/yonder", caches);
    }
    if (home && home[0]) {
        return yd_format("%s/.cache/yonder", home);
    }
    yd_error_set(error, "there is no place for the cache, since HOME is not set; give --cache");
    return NULL;
}

static bool open_cache_in(yd_source *source, const char *folder, yd_error *error) {
    char *absolute = realpath(folder, NULL); /* so that SQLite cannot take it for a URI */
    if (!absolute) {
        return yd_fail(error, "%s: %s", folder, strerror(errno));
    }
    const char *map_path = source->world.map_path;
    uint64_t identity = XXH3_64bits(map_path, strlen(map_path));
    char *path = yd_format("%s/world-%016" PRIx64 ".sqlite", absolute, identity);
    source->layer = yd_cache_open(path, error);
    free(path);
    free(absolute);
    return source->layer != NULL;
}

static bool open_cache(yd_source *source, const char *chosen, yd_error *error) {
    char *folder = chosen ? yd_format("%s", chosen) : default_cache_folder(error);
    bool ok = folder && yd_make_folders(folder, error) && open_cache_in(source, folder, error);
    free(folder);
    return ok;
}

static bool load_colours(yd_source *source, yd_error *error) {
    char *path = yd_format("%s/colors.txt", source->world.folder);
    bool listed = yd_path_exists(path);
    source->colours = listed ? yd_colours_load(path, error) : NULL;
    free(path);
    return !listed || source->colours;
}

static bool open_world(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    yd_map_file file; /* inspected now, so that no cache is made for something that is no map */
    return yd_world_find(desc->path, &source->world, error) &&
           yd_map_file_inspect(source->world.map_path, &file, error) &&
           load_colours(source, error) && open_cache(source, desc->cache_folder, error);
}

yd_source *yd_source_open(const yd_source_desc *desc, yd_error *error) {
    yd_source *source = YD_NEW(yd_source, 1);
    if (desc->path) {
        open_world(source, desc, error);
    } else {
        source->layer = yd_cache_open(NULL, error);
    }
    if (!source->layer) {
        yd_source_close(source);
        return NULL;
    }
    source->names = yd_names_create();
    source->terrain = yd_terrain_create(&(yd_terrain_desc){
        .names = source->names, .layers = {source->layer}, .budget_bytes = desc->budget_bytes});
    return source;
}

void yd_source_close(yd_source *source) {
    if (source) {
        yd_terrain_destroy(source->terrain);
        yd_cache_close(source->layer);
        yd_names_destroy(source->names);
        yd_colours_destroy(source->colours);
        yd_world_destroy(&source->world);
        free(source);
    }
}

bool yd_source_refresh(yd_source *source, const yd_pyramid_desc *desc, yd_error *error) {
    if (!source->world.map_path) {
        return yd_demo_feed_update(source->layer, source->names, desc, error);
    }
    return yd_world_feed_update(source->world.map_path, source->layer, source->names, desc,
                                &source->counts, error);
}

yd_terrain *yd_source_terrain(const yd_source *source) { return source->terrain; }

const yd_names *yd_source_names(const yd_source *source) { return source->names; }

yd_look yd_source_look(const yd_source *source, uint16_t name) {
    return yd_colours_look(source->colours, yd_names_text(source->names, name));
}

yd_block_counts yd_source_block_counts(const yd_source *source) { return source->counts; }

uint64_t yd_source_cache_bytes(const yd_source *source) {
    return yd_cache_bytes_on_disk(source->layer);
}

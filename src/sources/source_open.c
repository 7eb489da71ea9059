/* Tells what kind of source a path names, and opens its parts. */
#include "base/files.h"
#include "sources/regions.h"
#include "sources/source_parts.h"

static bool load_colours(yd_source *source, yd_error *error) {
    char *path = yd_format("%s/colors.txt", source->world.folder);
    bool listed = yd_path_exists(path);
    source->colours = listed ? yd_colours_load(path, error) : nullptr;
    free(path);
    return !listed || source->colours;
}

static bool open_pack(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    if (desc->plain || !desc->texture_pack) {
        return true;
    }
    source->pack = yd_texture_pack_find(desc->texture_pack, source->world.folder, error);
    return source->pack != nullptr;
}

static void find_assets_of_store(yd_source *source) {
    char *path = yd_store_assets_path(source->store);
    source->assets = yd_assets_open(path, source->pack);
    if (!source->assets) {
        yd_log("%s: %s: join its server again; drawing with colours guessed from names",
               yd_store_folder(source->store),
               yd_path_exists(path) ? "the store's copy of the game's look is damaged"
                                    : "the store has no copy of the game's look");
    }
    free(path);
}

/* A world that is predicted need have no map yet, and one that is baked is predicted until it has.
 */
static bool find_world(yd_source *source, const yd_source_desc *desc, bool *is_new,
                       yd_error *error) {
    if (!yd_world_find(desc->path, &source->world, error)) {
        return false;
    }
    source->map = yd_map_open(&source->world, desc->cache_folder, error);
    if (!source->map) {
        return false;
    }
    /* It is looked at now, so that no cache is made for something that is no map. */
    yd_map_presence presence = yd_map_look(source->map, &(uint64_t){}, error);
    if (presence != YD_MAP_ABSENT || source->world.is_only_map || !source->world.settings.text) {
        return presence == YD_MAP_FOUND;
    }
    *is_new = desc->predicts || yd_bake_kind_of(desc->path) != YD_NO_BAKE;
    yd_error cause = *error;
    return *is_new ||
           yd_fail(error, "%s; `view`, `render` and `map` can also --predict it", cause.message);
}

static bool open_world(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    bool is_new = false;
    if (!find_world(source, desc, &is_new, error) || !load_colours(source, error) ||
        !open_pack(source, desc, error)) {
        return false;
    }
    yd_source_ask_about_world(source, desc, desc->predicts || is_new);
    return is_new || yd_source_open_world_cache(source, desc, error);
}

static bool open_plain_world(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    bool is_new = false;
    return find_world(source, desc, &is_new, error) &&
           (!is_new || yd_fail(error, "%s: there is no map yet; play in it first", desc->path)) &&
           load_colours(source, error) && yd_source_open_world_cache(source, desc, error);
}

/* The mapblocks are worth seeing without it. */
static void open_horizon(yd_source *source, yd_horizon *lent) {
    char *path = yd_store_horizon_path(source->store);
    if (!lent && yd_path_exists(path)) {
        yd_error error;
        source->own_horizon = yd_horizon_open(path, &error);
        if (!source->own_horizon) {
            yd_log("%s; going on without the horizon", error.message);
        }
    }
    source->horizon = lent ? lent : source->own_horizon;
    free(path);
}

static bool open_store(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    source->store = yd_store_open(desc->path, error);
    source->forecast = desc->forecast;
    if (!source->store || !open_pack(source, desc, error)) {
        return false;
    }
    open_horizon(source, desc->horizon);
    if (desc->predicts && !desc->forecast) {
        yd_log("%s: a server's prediction is shown only by `join` and by `render` of its address; "
               "going on with what it has sent",
               yd_store_folder(source->store));
    }
    if (!desc->plain) {
        find_assets_of_store(source);
    }
    return yd_source_open_store_cache(source, desc, error);
}

static bool open_estate(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    source->estate = yd_open_regions(desc->path, &desc->bake, error);
    source->race = source->estate ? yd_race_start(source->estate, &desc->race, error) : nullptr;
    return source->race != nullptr;
}

static bool open_any(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    if (yd_path_means_regions(desc->path, &desc->bake, desc->predicts)) {
        return open_estate(source, desc, error);
    }
    if (yd_is_only_predicted(desc->path)) {
        return open_pack(source, desc, error) && yd_source_open_predicted(source, desc, error);
    }
    return yd_is_store(desc->path) ? open_store(source, desc, error)
                                   : open_world(source, desc, error);
}

typedef bool source_opener(yd_source *source, const yd_source_desc *desc, yd_error *error);

static yd_source *open_with(source_opener *opener, const yd_source_desc *desc, yd_error *error) {
    yd_source *source = YD_NEW(yd_source, 1);
    source->names = yd_names_create();
    source->budget_bytes = desc->budget_bytes;
    if (!opener(source, desc, error)) {
        yd_source_close(source);
        return nullptr;
    }
    yd_source_create_terrain(source);
    return source;
}

yd_source *yd_source_open(const yd_source_desc *desc, yd_error *error) {
    return open_with(open_any, desc, error);
}

yd_source *yd_source_open_plain_world(const yd_source_desc *desc, yd_error *error) {
    return open_with(open_plain_world, desc, error);
}

void yd_source_close(yd_source *source) {
    if (source) {
        yd_source_destroy_terrain(source);
        yd_race_stop(source->race);
        yd_estate_close(source->estate);
        yd_table_clear(&source->skim.piles);
        yd_prediction_close(source->prediction);
        yd_horizon_close(source->own_horizon);
        yd_names_destroy(source->names);
        yd_assets_destroy(source->assets);
        yd_texture_pack_close(source->pack);
        yd_colours_destroy(source->colours);
        yd_map_close(source->map);
        yd_world_destroy(&source->world);
        yd_store_close(source->store);
        free(source->cache_paths[0]);
        free(source->cache_paths[1]);
        free(source);
    }
}

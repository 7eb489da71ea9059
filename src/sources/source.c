#include "base/files.h"
#include "sources/regions.h"
#include "sources/source_parts.h"
#include "sources/store_feed.h"
#include "sources/world_feed.h"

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
static bool choose_cache(yd_source *source, yd_error *error) {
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

static bool open_cache_of_world(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    const char *name = yd_map_name(source->map);
    source->cache_paths[0] = cache_path(desc->cache_folder, "world", name, error);
    source->cache_paths[1] = cache_path(desc->cache_folder, "world2", name, error);
    return source->cache_paths[0] && source->cache_paths[1] && choose_cache(source, error);
}

static bool open_world(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    bool is_new = false;
    if (!find_world(source, desc, &is_new, error) || !load_colours(source, error) ||
        !open_pack(source, desc, error)) {
        return false;
    }
    yd_source_ask_about_world(source, desc, desc->predicts || is_new);
    return is_new || open_cache_of_world(source, desc, error);
}

static bool open_plain_world(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    bool is_new = false;
    return find_world(source, desc, &is_new, error) &&
           (!is_new || yd_fail(error, "%s: there is no map yet; play in it first", desc->path)) &&
           load_colours(source, error) && open_cache_of_world(source, desc, error);
}

/* Another store may have had the same folder before, and a copy has the same identity. */
static char *cache_path_of_store(const char *chosen_folder, const yd_store *store,
                                 yd_error *error) {
    char *both = yd_format("%s %" PRIu64, yd_store_folder(store), yd_store_identity(store));
    char *path = cache_path(chosen_folder, "store", both, error);
    free(both);
    return path;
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

bool yd_source_is_store(const yd_source *source) { return source->store != nullptr; }

uint64_t yd_source_store_identity(const yd_source *source) {
    return yd_store_identity(source->store);
}

const yd_world *yd_source_world(const yd_source *source) {
    return source->world.folder ? &source->world : nullptr;
}

static void create_terrain(yd_source *source) {
    yd_terrain_desc desc = {.names = source->names,
                            .layers = {source->layer},
                            .horizon = source->horizon,
                            .provider = yd_forecast_provider(source->forecast),
                            .budget_bytes = source->budget_bytes,
                            .skim = source->shows_skim ? &source->skim : nullptr};
    if (source->prediction) {
        yd_terrain_desc real = desc;
        real.budget_bytes = YD_MIB;
        source->real_terrain = yd_terrain_create(&real);
        desc.provider = yd_predictor_provider(yd_prediction_predictor(source->prediction));
    }
    source->terrain = yd_terrain_create(&desc);
    source->showed_frames = source->store != nullptr; /* which does not say where its gates are */
    yd_terrain_show_frames(source->terrain, source->showed_frames);
}

static void destroy_terrain(yd_source *source) {
    yd_terrain_destroy(source->terrain);
    yd_terrain_destroy(source->real_terrain);
    yd_cache_close(source->layer);
    source->terrain = nullptr;
    source->real_terrain = nullptr;
    source->layer = nullptr;
}

static bool open_estate(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    source->estate = yd_open_regions(desc->path, &desc->bake, error);
    source->race = source->estate ? yd_race_start(source->estate, &desc->race, error) : nullptr;
    return source->race != nullptr;
}

static bool open_any(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    if (yd_names_regions(desc->path, &desc->bake, desc->predicts)) {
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
    create_terrain(source);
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
        destroy_terrain(source);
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

/* `skim` is as in yd_world_feed_update. */
static bool refresh_world(yd_source *source, const yd_pyramid_desc *desc, yd_skim *skim,
                          yd_error *error) {
    yd_converter_desc target = {.names = source->names,
                                .layer = source->layer,
                                .assets = source->assets,
                                .is_sparse = yd_world_is_clients(&source->world)};
    return yd_world_feed_update(source->map, &target, desc, skim, &source->counts, error);
}

/* Another Yonder, with other classes, may have written to the cache since we chose it. */
static bool reconsider_cache(yd_source *source, const yd_pyramid_desc *desc, yd_error *error) {
    bool agrees = false;
    bool ok = yd_compare_classes(source->layer, source->assets, &agrees, error);
    if (!ok || agrees) {
        return ok;
    }
    destroy_terrain(source);
    if (!choose_cache(source, error)) {
        return false;
    }
    create_terrain(source);
    return refresh_world(source, desc, nullptr, error);
}

static bool refresh_store(yd_source *source, const yd_pyramid_desc *desc, yd_error *error) {
    if (desc->changes) {
        bool shows_frames = yd_terrain_shows_frames(source->terrain);
        desc->changes->unlisted |= shows_frames != source->showed_frames;
        source->showed_frames = shows_frames;
        yd_forecast_take_changes(source->forecast, desc->changes);
    }
    return yd_store_feed_update(source->store, source->layer, source->names, desc, &source->counts,
                                error) &&
           (!source->horizon || !desc->changes ||
            yd_horizon_take_changes(source->horizon, desc->changes, error));
}

static void show_skim(yd_source *source, bool shows) {
    source->shows_skim = shows;
    yd_terrain_destroy(source->terrain);
    create_terrain(source);
}

bool yd_source_skim(yd_source *source, const yd_pyramid_desc *desc, const yd_skim **skim,
                    yd_error *error) {
    bool agrees = false;
    *skim = nullptr;
    if (!source->layer || source->store || source->prediction) {
        return true;
    }
    bool ok = refresh_world(source, desc, &source->skim, error) &&
              yd_compare_classes(source->layer, source->assets, &agrees, error);
    if (ok && agrees && source->skim.low[0] <= source->skim.high[0]) {
        show_skim(source, true);
        *skim = &source->skim;
    }
    return ok;
}

bool yd_source_refresh(yd_source *source, const yd_pyramid_desc *desc, yd_error *error) {
    if (source->store) {
        return refresh_store(source, desc, error);
    }
    if (!source->layer) {
        return true;
    }
    bool is_first = !source->refreshed;
    source->refreshed = true;
    if (source->shows_skim) {
        show_skim(source, false);
    }
    return refresh_world(source, desc, nullptr, error) &&
           (!is_first || reconsider_cache(source, desc, error));
}

yd_terrain *yd_source_terrain(const yd_source *source) { return source->terrain; }

yd_terrain *yd_source_real_terrain(const yd_source *source) {
    return source->real_terrain ? source->real_terrain : source->terrain;
}

bool yd_source_is_all_predicted(const yd_source *source) {
    unsigned holds = 0;
    yd_error ignored; /* which the whole terrain will meet too */
    return source->prediction && yd_terrain_holds(source->real_terrain, &holds, &ignored) &&
           !(holds & YD_HOLDS_MATTER);
}

const yd_prediction *yd_source_prediction(const yd_source *source) { return source->prediction; }

const yd_estate *yd_source_estate(const yd_source *source) { return source->estate; }

yd_race *yd_source_race(const yd_source *source) { return source->race; }

yd_names *yd_source_names(const yd_source *source) { return source->names; }

const yd_assets *yd_source_assets(const yd_source *source) { return source->assets; }

uint16_t yd_source_name(yd_source *source, const char *name) {
    return yd_names_intern(source->names, yd_string_of(name));
}

yd_look yd_source_look(const yd_source *source, yd_string name) {
    return yd_colours_look(source->colours, name);
}

static yd_look look_of(const void *source, yd_string name) { return yd_source_look(source, name); }

yd_skins *yd_source_create_skins(const yd_source *source, const yd_assets *assets, bool plain) {
    return yd_skins_create(
        &(yd_skins_desc){source->names, assets, look_of, source, .plain = plain});
}

yd_block_counts yd_source_block_counts(const yd_source *source) { return source->counts; }

uint64_t yd_source_cache_bytes(const yd_source *source) {
    return source->layer ? yd_cache_bytes_on_disk(source->layer) : 0;
}

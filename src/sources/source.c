/* A source that is open: its terrain, and keeping that up to date. */
#include "base/numbers.h"
#include "sources/source_parts.h"
#include "sources/store_feed.h"
#include "sources/world_feed.h"

void yd_source_create_terrain(yd_source *source) {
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

void yd_source_destroy_terrain(yd_source *source) {
    yd_terrain_destroy(source->terrain);
    yd_terrain_destroy(source->real_terrain);
    yd_cache_close(source->layer);
    source->terrain = nullptr;
    source->real_terrain = nullptr;
    source->layer = nullptr;
}

/* Refreshing */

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
    yd_source_destroy_terrain(source);
    if (!yd_source_choose_cache(source, error)) {
        return false;
    }
    yd_source_create_terrain(source);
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
    yd_source_create_terrain(source);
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

/* Its parts */

bool yd_source_is_store(const yd_source *source) { return source->store != nullptr; }

uint64_t yd_source_store_identity(const yd_source *source) {
    return yd_store_identity(source->store);
}

const yd_world *yd_source_world(const yd_source *source) {
    return source->world.folder ? &source->world : nullptr;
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

uint16_t yd_source_name_id(yd_source *source, const char *name) {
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

bool yd_source_digest(const yd_source *source, uint64_t *digest, yd_error *error) {
    uint64_t parts[] = {
        0, /* for the horizon */
        yd_colours_digest(source->colours),
        source->assets ? yd_assets_digest(source->assets) : 0,
        source->prediction ? yd_predictor_revision(yd_prediction_predictor(source->prediction)) : 0,
    };
    bool ok = !source->horizon || yd_horizon_digest(source->horizon, &parts[0], error);
    *digest = 0;
    for (size_t i = 0; i < YD_COUNT(parts); i++) {
        *digest = yd_scatter(*digest + parts[i] + 1);
    }
    return ok;
}

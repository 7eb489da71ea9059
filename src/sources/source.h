/* source.h: opens what the user named, and keeps its layer of the pyramid up to date. */
#ifndef YD_SOURCE_H
#define YD_SOURCE_H

#include "looks/skins.h"
#include "luanti/world.h"
#include "region/race.h"
#include "sources/cluster.h"
#include "sources/prediction.h"
#include "terrain/forecast.h"
#include "terrain/look.h"
#include "terrain/terrain.h"

typedef struct yd_source yd_source;

typedef struct yd_source_desc {
    /* A world, its map.sqlite, a store, "seed:NUMBER", a bake, a heightmap or regions. Null is
     * the built-in scene. */
    const char *path;
    const char *cache_folder;        /* null is $XDG_CACHE_HOME/yonder */
    size_t budget_bytes;             /* for sections in memory */
    bool plain;                      /* no assets are looked for */
    const char *game, *texture_pack; /* each a name or a folder, or null */
    bool tries_again;                /* to start a game that failed a short while ago */
    yd_horizon *horizon;             /* borrowed: the store's, if a session has it open */
    yd_forecast *forecast;           /* borrowed: what that session's server predicts, or null */
    bool predicts;                   /* beyond a world's map; what has no map always does */
    size_t prediction_bytes;         /* for what a predictor remembers */
    yd_bake_desc bake;
    yd_race_desc race; /* where else a region's layers are looked for */
} yd_source_desc;

/* The terrain is whatever was cached, and the first refresh may replace it with another. If the
 * game's assets cannot be had, this tells the user why, and goes on. */
[[nodiscard]] yd_source *yd_source_open(const yd_source_desc *desc, yd_error *error);
void yd_source_close(yd_source *source);

/* The same, for only a world that has a map, with no assets and no prediction. A program that calls
 * only this need not link what those and the other sources do. */
[[nodiscard]] yd_source *yd_source_open_plain_world(const yd_source_desc *desc, yd_error *error);

/* What follows "seed:", or null if the path does not start so. */
const char *yd_seed_in_path(const char *path);

/* True of a store. It comes from a server, so it is lit, and a refresh costs only what changed. */
bool yd_source_is_store(const yd_source *source);

uint64_t yd_source_store_identity(const yd_source *source); /* of one that is */

/* Null unless the source is a world. */
const yd_world *yd_source_world(const yd_source *source);

/* The path of a store's cache, to be freed, or null if the store cannot be opened. */
char *yd_source_cache_of_store(const char *cache_folder, const char *folder);

/* Rebuilds what has changed. One thread at a time, though others may be reading the terrain. */
[[nodiscard]] bool yd_source_refresh(yd_source *source, const yd_pyramid_desc *desc,
                                     yd_error *error);

/* A quicker way than the first refresh, for a map of whole columns at level 0. It replaces the
 * terrain with one that has only a skim, until the next refresh. It sets `*skim` to null instead,
 * unless the source is a world that has land and no prediction. */
[[nodiscard]] bool yd_source_skim(yd_source *source, const yd_pyramid_desc *desc,
                                  const yd_skim **skim, yd_error *error);

/* Changes with all that is drawn but for the terrain's layers: the look, any horizon, and any
 * prediction. It is the same in another run. */
[[nodiscard]] bool yd_source_digest(const yd_source *source, uint64_t *digest, yd_error *error);

/* These live as long as the source. */
yd_terrain *yd_source_terrain(const yd_source *source);
yd_names *yd_source_names(const yd_source *source);
const yd_assets *yd_source_assets(const yd_source *source);         /* null if there are none */
const yd_prediction *yd_source_prediction(const yd_source *source); /* null if there is none */

/* Both are null unless the source is of regions. Its terrain is then empty. */
const yd_estate *yd_source_estate(const yd_source *source);
yd_race *yd_source_race(const yd_source *source);

/* These two are for finding one's way at the start, and do not follow later changes. The first is
 * the terrain without what is predicted. */
yd_terrain *yd_source_real_terrain(const yd_source *source);
bool yd_source_is_all_predicted(const yd_source *source);

/* The id of a name that is drawn though it is not in the terrain, or 0 if there are too many. */
uint16_t yd_source_name_id(yd_source *source, const char *name);

/* Of a node that has no definition. Any thread may ask. */
yd_look yd_source_look(const yd_source *source, yd_string name);

/* Skins for the source's nodes. Borrows the source and any assets. `plain` is as in yd_skins_desc.
 */
yd_skins *yd_source_create_skins(const yd_source *source, const yd_assets *assets, bool plain);

/* Summed over its refreshes. */
yd_block_counts yd_source_block_counts(const yd_source *source);
uint64_t yd_source_cache_bytes(const yd_source *source);

#endif

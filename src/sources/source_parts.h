/* source_parts.h: what source.c and the source_*.c beside it share. */
#ifndef YD_SOURCE_PARTS_H
#define YD_SOURCE_PARTS_H

#include "luanti/map.h"
#include "sources/colours.h"
#include "sources/source.h"
#include "store/store.h"

struct yd_source {
    yd_world world; /* one of these two, or where all is predicted, neither */
    yd_store *store;
    yd_map *map; /* of the world */
    yd_colours *colours;
    yd_texture_pack *pack;
    yd_assets *assets;
    yd_names *names;
    char *cache_paths[2]; /* a world has a second for other classes */
    size_t budget_bytes;
    bool refreshed;
    bool showed_frames; /* as of the last refresh of a store */
    yd_cache *layer;
    yd_skim skim;
    bool shows_skim;
    yd_horizon *horizon, *own_horizon;
    yd_forecast *forecast;
    yd_prediction *prediction;
    yd_estate *estate;
    yd_race *race;
    yd_terrain *terrain;
    yd_terrain *real_terrain; /* null unless there is a prediction */
    yd_block_counts counts;
};

/* source.c */

void yd_source_create_terrain(yd_source *source);
void yd_source_destroy_terrain(yd_source *source); /* and closes the layer */

/* source_cache.c */

/* Each names the cache of a world or store that is open, and opens the layer. */
[[nodiscard]] bool yd_source_open_world_cache(yd_source *source, const yd_source_desc *desc,
                                              yd_error *error);
[[nodiscard]] bool yd_source_open_store_cache(yd_source *source, const yd_source_desc *desc,
                                              yd_error *error);

/* For a world with no layer open: opens whichever of its two caches has the assets' classes. */
[[nodiscard]] bool yd_source_choose_cache(yd_source *source, yd_error *error);

/* source_game.c */

/* True of a path that names no map, but only something to predict from. */
bool yd_is_only_predicted(const char *path);

/* Each finds the game's assets and opens the prediction, as far as they are wanted. The first is
 * for a world that has been found, and tells the user of what it must go on without. */
void yd_source_ask_about_world(yd_source *source, const yd_source_desc *desc, bool predicts);
[[nodiscard]] bool yd_source_open_predicted(yd_source *source, const yd_source_desc *desc,
                                            yd_error *error);

#endif

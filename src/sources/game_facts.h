/* game_facts.h: what is known only once a game's Lua has run: its assets and its recipe. They come
 * from the cache, or else from one run of a scratch server. */
#ifndef YD_GAME_FACTS_H
#define YD_GAME_FACTS_H

#include "looks/assets.h"
#include "luanti/world.h"
#include "predict/recipe.h"

typedef struct yd_game_facts_desc {
    const char *subject;         /* for messages */
    const yd_world *world;       /* all zeroes for a new world of the game, with any seed */
    const char *map_settings;    /* the text of that new world's map_meta.txt, or null */
    const char *game;            /* an id or a folder; null is the world's own, or the default */
    const char *cache_folder;    /* as in yd_source_desc */
    const yd_texture_pack *pack; /* may be null; the assets borrow it */
    bool wants_assets, wants_recipe;
    bool tries_again; /* with mods that failed a short while ago */
} yd_game_facts_desc;

/* Each is the caller's, and is null unless it was wanted. */
typedef struct yd_game_facts {
    yd_assets *assets;
    yd_recipe *recipe;
} yd_game_facts;

/* Gives all that is wanted, or nothing. Tells the user of any mod that is left out. */
[[nodiscard]] bool yd_game_facts_find(const yd_game_facts_desc *desc, yd_game_facts *facts,
                                      yd_error *error);

#endif

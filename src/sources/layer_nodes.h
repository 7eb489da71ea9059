/* layer_nodes.h: which of a game's nodes stand for the four layers, when regions are baked. */
#ifndef YD_LAYER_NODES_H
#define YD_LAYER_NODES_H

#include "bake/bake.h"
#include "region/race.h"
#include "sources/game_facts.h"

typedef struct yd_layer_nodes_desc {
    const char *named;        /* the user's own choice, as "A,B,C,D", or null */
    const char *game;         /* an id or a folder */
    bool game_may_be_missing; /* it is Minetest Game, whose nodes we know without asking */
    const char *cache_folder; /* as in yd_source_desc */
    yd_race_desc race;
} yd_layer_nodes_desc;

/* Unless they are named, they are those of the game's ground that are nearest in colour. An estate
 * goes by its largest region. This may start Luanti, and waits for the layers to load. */
[[nodiscard]] bool yd_layer_nodes_find(const yd_estate *estate, const yd_layer_nodes_desc *desc,
                                       yd_layer_nodes *nodes, yd_error *error);

/* Reads "A,B,C,D". With null for `facts`, any names will do. */
[[nodiscard]] bool yd_layer_nodes_parse(const char *text, const yd_game_facts *facts,
                                        yd_layer_nodes *nodes, yd_error *error);

#endif

/* layer_nodes.h: which of a game's nodes stand for the four layers, when regions are baked. */
#ifndef YD_LAYER_NODES_H
#define YD_LAYER_NODES_H

#include "predict/bake.h"
#include "region/race.h"
#include "sources/game_facts.h"

/* The next two take the facts of the game, which have both assets and a recipe. */

/* From "A,B,C,D". `facts` may be null, and then any names will do. */
[[nodiscard]] bool yd_layer_nodes_parse(const char *text, const yd_game_facts *facts,
                                        yd_layer_nodes *nodes, yd_error *error);

/* Those of its biomes' ground that are nearest in colour, and no two alike unless the layers are.
 * An estate goes by its largest region. This waits for the race. */
[[nodiscard]] bool yd_layer_nodes_choose(const yd_estate *estate, yd_race *race,
                                         const yd_game_facts *facts, yd_layer_nodes *nodes,
                                         yd_error *error);

#endif

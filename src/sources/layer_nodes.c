#include "sources/layer_nodes.h"

#include "bake/world.h"
#include "base/colour.h"
#include "looks/skins.h"
#include "region/swatch.h"
#include "region/uuid.h"
#include "sources/game_facts.h"
#include "sources/guess.h"

/* Naming */

static bool take_name(yd_string name, const yd_game_facts *facts, char *taken, yd_error *error) {
    const yd_node_def *def = facts ? yd_assets_node(facts->assets, name) : nullptr;
    if (facts && !def) {
        return yd_fail(error, "--layer-nodes: the game has no node \"%.*s\"", YD_SHOWN(name));
    }
    if (def && def->drawtype != YD_DRAW_NORMAL) {
        return yd_fail(error, "--layer-nodes: %.*s is not a plain cube", YD_SHOWN(name));
    }
    return yd_layer_node_take(def ? def->name : name, taken) ||
           yd_fail(error, "--layer-nodes: \"%.*s\" is no name of a node", YD_SHOWN(name));
}

bool yd_layer_nodes_parse(const char *text, const yd_game_facts *facts, yd_layer_nodes *nodes,
                          yd_error *error) {
    int count = 0;
    for (text += strspn(text, ", "); *text; text += strspn(text, ", "), count++) {
        yd_string name = {text, strcspn(text, ", ")};
        if (count < YD_LAYERS && !take_name(name, facts, nodes->names[count], error)) {
            return false;
        }
        text += name.length;
    }
    return count == YD_LAYERS ||
           yd_fail(error, "--layer-nodes takes %d names, the lowest layer's first", YD_LAYERS);
}

/* Choosing */

typedef struct candidate {
    const char *name;
    float colour[3];
} candidate;

typedef YD_ARRAY(candidate) candidates;

static yd_look guess_look(const void *, yd_string name) { return yd_guess_look(name); }

static bool is_ground(const yd_recipe *recipe, yd_node_id id) {
    bool is_used = id == recipe->stone || id == recipe->gravel;
    for (size_t i = 0; i < recipe->biomes.count; i++) {
        const yd_biome *biome = &recipe->biomes.items[i];
        bool is_on_earth = biome->low[1] < 1000 && biome->high[1] >= -16; /* and no other realm */
        is_used |= is_on_earth && (id == biome->top || id == biome->filler || id == biome->stone);
    }
    const yd_recipe_node *node = &recipe->nodes.items[id];
    return is_used && node->walkable && node->drawtype == YD_DRAW_NORMAL;
}

static candidates list_candidates(const yd_game_facts *facts) {
    yd_names *names = yd_names_create();
    yd_skins *skins =
        yd_skins_create(&(yd_skins_desc){names, facts->assets, .look_of = guess_look});
    candidates list = {};
    for (size_t id = 0; id < facts->recipe->nodes.count; id++) {
        if (is_ground(facts->recipe, (yd_node_id)id)) {
            candidate next = {.name = facts->recipe->nodes.items[id].name};
            yd_material material =
                yd_material_of(yd_names_intern(names, yd_string_of(next.name)), 0);
            memcpy(next.colour, yd_skins_get(skins, material)->colour, sizeof next.colour);
            YD_PUSH(list, next);
        }
    }
    yd_skins_destroy(skins);
    yd_names_destroy(names);
    return list;
}

/* Lightness, and two axes of hue, in steps of sRGB. How strong a hue is counts for little, since a
 * game is far more vivid than a photograph: its grass would lose to its rock. */
static void find_appearance(const float colour[3], double appearance[3]) {
    constexpr double FAINT = 30;
    constexpr double VIVID = 90;
    double red = yd_srgb_of(colour[0]);
    double green = yd_srgb_of(colour[1]);
    double blue = yd_srgb_of(colour[2]);
    double redness = 1.5 * (red - green);
    double yellowness = (red + green) / 2 - blue;
    double stretch = VIVID / (hypot(redness, yellowness) + FAINT);
    appearance[0] = (red + green + blue) / 3;
    appearance[1] = stretch * redness;
    appearance[2] = stretch * yellowness;
}

static int unlikeness(const float a[3], const float b[3]) {
    double first[3];
    double second[3];
    find_appearance(a, first);
    find_appearance(b, second);
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += (first[i] - second[i]) * (first[i] - second[i]);
    }
    return (int)sum;
}

typedef struct matching {
    const yd_region *region;
    yd_tint wanted[YD_LAYERS];
    const candidate *chosen[YD_LAYERS];
} matching;

static int cost_of(const matching *match, int layer, const candidate *node) {
    enum { SHARING = 1600 }; /* so two greys get two rocks, but two greens share the one grass */
    bool is_taken = false;
    for (int other = 0; other < YD_LAYERS; other++) {
        is_taken |= match->chosen[other] == node &&
                    !yd_uuids_equal(match->region->layers[other], match->region->layers[layer]);
    }
    return unlikeness(match->wanted[layer].parts, node->colour) + (is_taken ? SHARING : 0);
}

static void choose_best_pair(matching *match, const candidates *list) {
    int least = INT32_MAX;
    int best_layer = 0;
    const candidate *best = nullptr;
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        for (size_t i = 0; !match->chosen[layer] && i < list->count; i++) {
            int cost = cost_of(match, layer, &list->items[i]);
            if (cost < least) {
                least = cost;
                best_layer = layer;
                best = &list->items[i];
            }
        }
    }
    if (best) {
        match->chosen[best_layer] = best;
    }
}

/* The default mountain and rock are two greys that sand would match as well. */
static yd_node_id node_meant_by(yd_uuid id, const yd_recipe *recipe) {
    enum { MOUNTAIN = 2, ROCK = 3 };
    if (yd_uuids_equal(id, yd_default_layer_id(MOUNTAIN))) {
        return recipe->gravel;
    }
    return yd_uuids_equal(id, yd_default_layer_id(ROCK)) ? recipe->stone : YD_NODE_AIR;
}

static void choose_by_meaning(matching *match, const yd_recipe *recipe, const candidates *list) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        yd_node_id meant = node_meant_by(match->region->layers[layer], recipe);
        for (size_t i = 0; i < list->count; i++) {
            if (list->items[i].name == recipe->nodes.items[meant].name) {
                match->chosen[layer] = &list->items[i];
            }
        }
    }
}

static matching begin_matching(const yd_estate *estate, yd_race *race) {
    const yd_region *regions = estate->regions.items;
    size_t largest = 0;
    for (size_t i = 0; i < estate->regions.count; i++) {
        int area = regions[i].size[0] * regions[i].size[1];
        largest = area > regions[largest].size[0] * regions[largest].size[1] ? i : largest;
    }
    yd_race_wait(race);
    const yd_layers *layers = yd_race_layers(race, largest);
    matching match = {.region = &regions[largest]};
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        yd_swatch swatch;
        yd_swatch_make(match.region, layers, layer, &swatch);
        match.wanted[layer] = swatch.mean;
    }
    yd_layers_release(layers);
    return match;
}

static bool choose(const yd_estate *estate, const yd_race_desc *desc, const yd_game_facts *facts,
                   yd_layer_nodes *nodes, yd_error *error) {
    yd_race *race = yd_race_start(estate, desc, error);
    if (!race) {
        return false;
    }
    matching match = begin_matching(estate, race);
    yd_race_stop(race);
    candidates list = list_candidates(facts);
    choose_by_meaning(&match, facts->recipe, &list);
    for (int round = 0; round < YD_LAYERS; round++) {
        choose_best_pair(&match, &list);
    }
    bool ok = true;
    for (int layer = 0; ok && layer < YD_LAYERS; layer++) {
        ok = match.chosen[layer] &&
             yd_layer_node_take(yd_string_of(match.chosen[layer]->name), nodes->names[layer]);
    }
    free(list.items);
    return ok ||
           yd_fail(error, "the game's biomes have no ground to choose from; give --layer-nodes");
}

/* Asking the game */

static bool ask_game(const yd_layer_nodes_desc *desc, yd_game_facts *facts, yd_error *error) {
    char *map_settings = yd_bake_map_settings(1, 0);
    yd_game_facts_desc wanted = {
        .subject = desc->game,
        .world = &(yd_world){},
        .map_settings = map_settings,
        .game = desc->game,
        .cache_folder = desc->cache_folder,
        .wants_assets = true,
        .wants_recipe = true,
    };
    bool ok = yd_game_facts_find(&wanted, facts, error);
    free(map_settings);
    return ok;
}

bool yd_layer_nodes_find(const yd_estate *estate, const yd_layer_nodes_desc *desc,
                         yd_layer_nodes *nodes, yd_error *error) {
    static const char usual[] = "default:dirt,default:dirt_with_grass,default:gravel,default:stone";
    yd_game_facts facts;
    yd_error cause;
    if (ask_game(desc, &facts, &cause)) {
        bool ok = desc->named ? yd_layer_nodes_parse(desc->named, &facts, nodes, error)
                              : choose(estate, &desc->race, &facts, nodes, error);
        yd_assets_destroy(facts.assets);
        yd_recipe_destroy(facts.recipe);
        return ok;
    }
    if (!desc->named && !desc->game_may_be_missing) {
        return yd_fail(error, "%s; or else name its nodes with --layer-nodes", cause.message);
    }
    yd_log("%s; going on without a look at its nodes", cause.message);
    return yd_layer_nodes_parse(desc->named ? desc->named : usual, nullptr, nodes, error);
}

/* What a source takes from its game: the assets, and the recipe of its prediction. Nothing is
 * predicted with another game's recipe, but a bake, whose land is its own, can do with ours. */
#include "bake/world.h"
#include "base/files.h"
#include "predict/recipe_built_in.h"
#include "sources/game_facts.h"
#include "sources/source_parts.h"

const char *yd_seed_in_path(const char *path) {
    static const char prefix[] = "seed:";
    return strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : nullptr;
}

bool yd_is_only_predicted(const char *path) {
    return !path || yd_seed_in_path(path) ||
           (yd_bake_kind_of(path) != YD_NO_BAKE && !yd_folder_holds(path, "world.mt"));
}

/* Sets the source's assets. `recipe` is null if none is wanted. */
static bool ask_game(yd_source *source, const yd_source_desc *desc, const char *map_settings,
                     yd_recipe **recipe, yd_error *error) {
    yd_game_facts_desc wanted = {
        .subject = source->world.folder ? source->world.folder : desc->path,
        .world = &source->world,
        .map_settings = map_settings,
        .game = desc->game,
        .cache_folder = desc->cache_folder,
        .pack = source->pack,
        .wants_assets = !desc->plain,
        .wants_recipe = recipe != nullptr,
        .tries_again = desc->tries_again,
    };
    yd_game_facts facts;
    bool ok = yd_game_facts_find(&wanted, &facts, error);
    source->assets = facts.assets;
    if (recipe) {
        *recipe = facts.recipe;
    }
    return ok;
}

/* Takes over the recipe and any bake. */
static bool predict(yd_source *source, const yd_source_desc *desc, yd_recipe *recipe, yd_bake *bake,
                    yd_error *error) {
    yd_prediction_desc wanted = {recipe, bake, source->assets, source->names,
                                 desc->prediction_bytes};
    source->prediction = yd_prediction_open(&wanted, error);
    return source->prediction != nullptr;
}

static bool predict_seed(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    uint64_t seed = 0;
    if (!yd_parse_seed(yd_seed_in_path(desc->path), &seed)) {
        return yd_fail(error, "%s: a seed is a whole number of up to 64 bits", desc->path);
    }
    yd_recipe *recipe = nullptr;
    yd_error cause;
    bool ok = ask_game(source, desc, nullptr, &recipe, &cause);
    if (ok) {
        yd_recipe_set_seed(recipe, seed);
        ok = predict(source, desc, recipe, nullptr, &cause);
    }
    return ok || yd_fail(error, "%s: %s", desc->path, cause.message);
}

static bool predict_bake(yd_source *source, const yd_source_desc *desc, const char *path,
                         yd_error *error) {
    yd_bake *bake = yd_bake_open(path, &desc->bake, error);
    if (!bake) {
        return false;
    }
    yd_recipe *recipe = nullptr;
    yd_error cause;
    char *map_settings = yd_bake_map_settings(yd_bake_facts_of(bake).sea_y, 0);
    bool has_game = ask_game(source, desc, map_settings, &recipe, &cause);
    free(map_settings);
    if (!has_game) {
        if (desc->game) {
            yd_bake_close(bake);
            return yd_fail(error, "%s: %s", path, cause.message);
        }
        yd_log("%s: %s; drawing with Yonder's own biomes and trees", path, cause.message);
        recipe = yd_recipe_for_bakes();
    }
    if (!source->world.folder) {
        yd_recipe_set_seed(recipe, desc->bake.seed);
    }
    return predict(source, desc, recipe, bake, error);
}

bool yd_source_open_predicted(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    if (!desc->path) {
        return predict(source, desc, yd_recipe_of_demo(), nullptr, error);
    }
    return yd_seed_in_path(desc->path) ? predict_seed(source, desc, error)
                                       : predict_bake(source, desc, desc->path, error);
}

static bool predict_world(yd_source *source, const yd_source_desc *desc, yd_error *error) {
    if (yd_bake_kind_of(source->world.folder) != YD_NO_BAKE) {
        return predict_bake(source, desc, source->world.folder, error);
    }
    yd_recipe *recipe = nullptr;
    return ask_game(source, desc, nullptr, &recipe, error) &&
           predict(source, desc, recipe, nullptr, error);
}

void yd_source_ask_about_world(yd_source *source, const yd_source_desc *desc, bool predicts) {
    const char *folder = source->world.folder;
    yd_error error;
    if (predicts && !predict_world(source, desc, &error)) {
        yd_log("%s: %s; drawing only what exists, with no prediction", folder, error.message);
    }
    if (desc->plain || source->assets || source->prediction) {
        return;
    }
    if (!ask_game(source, desc, nullptr, nullptr, &error)) {
        yd_log("%s: %s; drawing with %s", folder, error.message,
               source->colours ? "its colors.txt" : "colours guessed from names");
    }
}

#include "sources/prediction.h"

#include "predict/v7.h"
#include "sources/classes.h"
#include "sources/guess.h"

struct yd_prediction {
    yd_recipe *recipe;
    yd_bake *bake;
    yd_land land;
    yd_class *classes;
    yd_predictor *predictor;
};

static bool find_land(yd_prediction *prediction, yd_error *error) {
    yd_recipe *recipe = prediction->recipe;
    if (prediction->bake) {
        recipe->is_decorated_by_script = false; /* but by our own mapgen */
        prediction->land = yd_bake_land(prediction->bake, recipe);
        return true;
    }
    if (recipe->obstacle) {
        return yd_fail(error, "cannot predict the game %s: %s", recipe->game, recipe->obstacle);
    }
    return yd_v7_create(recipe, &prediction->land, error);
}

static bool check_stone(const yd_recipe *recipe, yd_error *error) {
    return recipe->stone != YD_NODE_IGNORE ||
           yd_fail(error, "cannot predict the game %s: it has no mapgen_stone to make land of",
                   recipe->game);
}

/* Each is the class that the same node has when it is real. */
static yd_class *classes_of(const yd_prediction_desc *desc, bool is_served) {
    yd_class *classes = YD_NEW(yd_class, desc->recipe->nodes.count);
    for (size_t i = 0; i < desc->recipe->nodes.count; i++) {
        const yd_recipe_node *node = &desc->recipe->nodes.items[i];
        yd_string name = yd_string_of(node->name);
        classes[i] = is_served
                         ? yd_told_class(name, yd_guess_class(name), node->drawtype, node->walkable)
                         : yd_class_of(desc->assets, name);
    }
    return classes;
}

static yd_prediction *assemble(const yd_prediction_desc *desc, bool is_served, yd_error *error) {
    yd_prediction *prediction = YD_NEW(yd_prediction, 1);
    prediction->recipe = desc->recipe;
    prediction->bake = desc->bake;
    if (!find_land(prediction, error) || !check_stone(prediction->recipe, error)) {
        yd_prediction_close(prediction);
        return nullptr;
    }
    prediction->classes = classes_of(desc, is_served);
    prediction->predictor = yd_predictor_create(&(yd_predictor_desc){
        .recipe = prediction->recipe,
        .land = &prediction->land,
        .names = desc->names,
        .classes = prediction->classes,
        .budget_bytes = desc->budget_bytes,
    });
    return prediction;
}

yd_prediction *yd_prediction_open(const yd_prediction_desc *desc, yd_error *error) {
    return assemble(desc, false, error);
}

yd_prediction *yd_prediction_open_served(const char *world_folder, yd_names *names,
                                         size_t budget_bytes, yd_error *error) {
    char *path = yd_format("%s/%s", world_folder, YD_SERVED_RECIPE);
    yd_prediction_desc desc = {yd_recipe_load(path, error), .names = names,
                               .budget_bytes = budget_bytes};
    free(path);
    if (!desc.recipe) {
        return nullptr;
    }
    if (yd_bake_kind_of(world_folder) != YD_NO_BAKE) {
        desc.bake = yd_bake_open(world_folder, &(yd_bake_desc){}, error);
        if (!desc.bake) {
            yd_recipe_destroy(desc.recipe);
            return nullptr;
        }
    }
    return assemble(&desc, true, error);
}

void yd_prediction_close(yd_prediction *prediction) {
    if (prediction) {
        yd_predictor_destroy(prediction->predictor);
        if (prediction->land.destroy) {
            prediction->land.destroy(prediction->land.context);
        }
        yd_bake_close(prediction->bake);
        yd_recipe_destroy(prediction->recipe);
        free(prediction->classes);
        free(prediction);
    }
}

yd_predictor *yd_prediction_predictor(const yd_prediction *prediction) {
    return prediction->predictor;
}

const yd_recipe *yd_prediction_recipe(const yd_prediction *prediction) {
    return prediction->recipe;
}

const yd_land *yd_prediction_land(const yd_prediction *prediction) { return &prediction->land; }

const yd_bake *yd_prediction_bake(const yd_prediction *prediction) { return prediction->bake; }

yd_vista yd_prediction_vista(const yd_prediction *prediction) {
    if (!prediction->bake) {
        return yd_vista_from_origin(prediction->predictor);
    }
    yd_bake_facts facts = yd_bake_facts_of(prediction->bake);
    return (yd_vista){{facts.eye[0], facts.eye[1], facts.eye[2]}, facts.yaw, facts.pitch};
}

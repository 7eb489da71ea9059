/* prediction.h: a recipe, a land and a predictor, opened together.
 * Threads: any number may share one, once it is open. */
#ifndef YD_PREDICTION_H
#define YD_PREDICTION_H

#include "bake/bake.h"
#include "looks/assets.h"
#include "predict/predictor.h"
#include "predict/vista.h"

/* Where the mod leaves a running world's recipe, within that world's folder. It is renamed into
 * place, and only when it differs. */
constexpr char YD_SERVED_RECIPE[] = "yonder/recipe.json";

typedef struct yd_prediction yd_prediction;

typedef struct yd_prediction_desc {
    /* The first two are taken over, whatever the result. */
    yd_recipe *recipe;
    yd_bake *bake;           /* with null, the land is that of the recipe's mapgen */
    const yd_assets *assets; /* for classes, as in yd_class_of */
    yd_names *names;         /* borrowed */
    size_t budget_bytes;
} yd_prediction_desc;

/* Fails, naming the cause, for a mapgen or game that cannot be predicted. */
[[nodiscard]] yd_prediction *yd_prediction_open(const yd_prediction_desc *desc, yd_error *error);

/* The same for `serve`, from YD_SERVED_RECIPE and with the classes of yd_told_class. */
[[nodiscard]] yd_prediction *yd_prediction_open_served(const char *world_folder, yd_names *names,
                                                       size_t budget_bytes, yd_error *error);

void yd_prediction_close(yd_prediction *prediction);

/* These live as long as the prediction. */
yd_predictor *yd_prediction_predictor(const yd_prediction *prediction);
const yd_recipe *yd_prediction_recipe(const yd_prediction *prediction);
const yd_land *yd_prediction_land(const yd_prediction *prediction);
const yd_bake *yd_prediction_bake(const yd_prediction *prediction); /* null if it has none */

/* A good first view, from near where a new player would start. */
yd_vista yd_prediction_vista(const yd_prediction *prediction);

#endif

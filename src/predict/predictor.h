/* predictor.h: answers "what would be generated here?" at any level, without generating it.
 * Each answer depends only on the question and the revision.
 * Threads: any number at once. */
#ifndef YD_PREDICTOR_H
#define YD_PREDICTOR_H

#include "predict/glimpse.h"
#include "predict/land.h"
#include "terrain/provider.h"

typedef struct yd_predictor yd_predictor;

typedef struct yd_predictor_desc {
    const yd_recipe *recipe; /* borrowed, as are the land and the names */
    const yd_land *land;
    yd_names *names;
    const yd_class *classes; /* one for each of the recipe's nodes */
    size_t budget_bytes;     /* for what it remembers */
} yd_predictor_desc;

yd_predictor *yd_predictor_create(const yd_predictor_desc *desc);
void yd_predictor_destroy(yd_predictor *predictor);

/* Differs whenever any answer may. */
uint64_t yd_predictor_revision(const yd_predictor *predictor);

/* Gives the caller a reference to a section, or null where there is no land. */
const yd_section *yd_predictor_section(yd_predictor *predictor, yd_key key);

/* The same, as a layer of a terrain. */
yd_provider yd_predictor_provider(yd_predictor *predictor);

/* Writes one for each column. */
void yd_predictor_glimpse(yd_predictor *predictor, yd_columns columns, yd_glimpse *glimpses);

/* Appends each that is in the square of 32 by 32 columns from (32 x, 32 z), once. */
void yd_predictor_trees(yd_predictor *predictor, int x, int z, yd_tree_nodes *nodes);

#endif

/* previews.h: holds what a server has generated of a bake against what is predicted of it. */
#ifndef YD_PREVIEWS_H
#define YD_PREVIEWS_H

#include "luanti/place.h"
#include "predict/predictor.h"

typedef struct test_node_pair {
    int at[3];
    int depth; /* under the ground's highest node */
    yd_string real, predicted;
    int real_param2, predicted_param2;
    int real_light, predicted_light; /* by day */
} test_node_pair;

typedef void pair_visitor(void *context, const test_node_pair *pair);

/* Visits each node of the generated mapblocks in a box of them. The world is one whose server has
 * left its recipe there. */
void visit_pairs(const char *world, yd_block_position first, const int widths[3],
                 pair_visitor *visit, void *context);

#endif

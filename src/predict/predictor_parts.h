/* predictor_parts.h: what the predictor's own files share. */
#ifndef YD_PREDICTOR_PARTS_H
#define YD_PREDICTOR_PARTS_H

#include "base/memo.h"
#include "predict/pillar.h"
#include "predict/predictor.h"
#include "predict/stack.h"
#include "terrain/reduce.h"

#include <pthread.h>

/* What one thread needs to make a pillar. */
typedef struct yd_workbench {
    yd_stack *stack;
    yd_reducer *reducer;
    yd_draft *draft;
    yd_glimpse glimpses[YD_SECTION_ROWS];
} yd_workbench;

struct yd_predictor {
    const yd_land *land;
    yd_flora *flora;
    yd_memo *memo; /* of plots and pillars */
    const yd_section *rock[YD_LEVEL_COUNT], *sky;
    pthread_mutex_t mutex; /* guards the benches */
    YD_ARRAY(yd_workbench *) idle_benches;
};

/* True if there is any in the square whose first column is (x, z). */
static inline bool yd_land_reaches(const yd_land *land, int x, int z, int width) {
    return x <= land->high[0] && x + width > land->low[0] && z <= land->high[1] &&
           z + width > land->low[1];
}

static inline bool yd_land_reaches_section(const yd_land *land, yd_key key) {
    return yd_land_reaches(land, yd_key_first_node(key, YD_X), yd_key_first_node(key, YD_Z),
                           yd_key_width_nodes(key));
}

/* For these, any section of the pillar will do as its key. */
yd_storeys yd_plant_stack(yd_predictor *predictor, yd_stack *stack, yd_key key);
yd_pillar *yd_planted_pillar(yd_predictor *predictor, yd_workbench *bench, yd_key key);
yd_pillar *yd_glimpsed_pillar(yd_predictor *predictor, yd_workbench *bench, yd_key key);

#endif

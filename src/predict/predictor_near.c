/* Pillars in which every tree is placed. */
#include "predict/predictor_parts.h"

#include "base/numbers.h"

enum { PLOT_LEVEL = YD_LEVEL_COUNT }; /* what a plot has in place of one, in the memo */

typedef struct order {
    const yd_predictor *predictor;
    int x, z; /* in mapchunks */
} order;

static void destroy_plot(void *plot) { yd_plot_destroy(plot); }

static bool make_plot(void *context, yd_memento *made) {
    const order *wanted = context;
    yd_plot *plot =
        yd_plot_create(wanted->predictor->flora, wanted->predictor->land, wanted->x, wanted->z);
    *made = (yd_memento){plot, yd_plot_bytes(plot), destroy_plot};
    return true;
}

/* Null where there is no land. */
static const yd_memento *borrow_plot(const yd_predictor *predictor, int x, int z) {
    const yd_recipe *recipe = predictor->flora->recipe;
    if (!yd_land_reaches(predictor->land, yd_chunk_first_node(recipe, x),
                         yd_chunk_first_node(recipe, z), recipe->chunk_nodes)) {
        return nullptr;
    }
    order wanted = {predictor, x, z};
    uint64_t key = yd_key_pack((yd_key){{x, 0, z}, PLOT_LEVEL});
    return yd_memo_borrow(predictor->memo, key, make_plot, &wanted);
}

yd_storeys yd_plant_stack(yd_predictor *predictor, yd_stack *stack, yd_key key) {
    const yd_flora *flora = predictor->flora;
    int first[3];
    int last[3];
    for (int axis = 0; axis < 3; axis++) {
        int node = yd_key_first_node(key, axis);
        first[axis] = yd_chunk_of_node(flora->recipe, node - flora->reach);
        last[axis] = yd_chunk_of_node(flora->recipe, node + YD_SECTION_WIDTH - 1 + flora->reach);
    }
    yd_plots plots = {};
    const yd_memento *loans[YD_COUNT(plots.items)];
    for (int z = first[YD_Z]; z <= last[YD_Z]; z++) {
        for (int x = first[YD_X]; x <= last[YD_X]; x++) {
            const yd_memento *loan = borrow_plot(predictor, x, z);
            if (loan) {
                loans[plots.count] = loan;
                plots.items[plots.count++] = loan->value;
            }
        }
    }
    yd_storeys storeys =
        yd_stack_build(stack, &plots, yd_key_first_node(key, YD_X), yd_key_first_node(key, YD_Z));
    for (int i = 0; i < plots.count; i++) {
        yd_memo_give_back(predictor->memo, loans[i]);
    }
    return storeys;
}

static yd_pillar *pillar_of_nodes(yd_predictor *predictor, yd_stack *stack, yd_key key) {
    yd_storeys storeys = yd_plant_stack(predictor, stack, key);
    yd_pillar *pillar =
        yd_pillar_create(storeys.first, storeys.count, predictor->rock[0], predictor->sky);
    for (int i = 0; i < pillar->count; i++) {
        pillar->sections[i] = yd_stack_section(stack, i);
    }
    return pillar;
}

/* The four finer pillars of one are numbered x + 2z. */
enum { QUARTERS = 4 };

static const yd_section *reduce_storey(yd_reducer *reducer, yd_pillar *const parts[QUARTERS], int y,
                                       int level) {
    const yd_section *children[YD_OCTANTS];
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        int quarter = yd_octant_half(octant, YD_X) + 2 * yd_octant_half(octant, YD_Z);
        children[octant] = yd_pillar_section(parts[quarter], 2 * y + yd_octant_half(octant, YD_Y));
    }
    return yd_reducer_run(reducer, children, level);
}

/* The finer pillars are not remembered. They are large, and most are never drawn. */
yd_pillar *yd_planted_pillar(yd_predictor *predictor, yd_bench *bench, yd_key key) {
    if (key.level == 0) {
        return pillar_of_nodes(predictor, bench->stack, key);
    }
    yd_pillar *parts[QUARTERS];
    int first = INT16_MAX;
    int last = INT16_MIN;
    for (int i = 0; i < QUARTERS; i++) {
        parts[i] = yd_planted_pillar(predictor, bench, yd_key_child(key, (i & 1) | (i & 2) << 1));
        if (parts[i]->count > 0) {
            first = yd_min(first, parts[i]->first >> 1);
            last = yd_max(last, (parts[i]->first + parts[i]->count - 1) >> 1);
        }
    }
    yd_pillar *pillar = yd_pillar_create(first, yd_max(last - first + 1, 0),
                                         predictor->rock[key.level], predictor->sky);
    for (int i = 0; i < pillar->count; i++) {
        pillar->sections[i] = reduce_storey(bench->reducer, parts, first + i, key.level);
    }
    for (int i = 0; i < QUARTERS; i++) {
        yd_pillar_destroy(parts[i]);
    }
    return pillar;
}

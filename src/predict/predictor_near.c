/* Pillars in which every tree is placed. */
#include "predict/predictor_parts.h"

#include "base/numbers.h"
#include "predict/planting.h"

/* What these have in place of a level, in the memo. */
enum { PLOT_LEVEL = YD_LEVEL_COUNT, REPLANTING_LEVEL };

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

static void destroy_plantings(void *plantings) {
    free(((yd_plantings *)plantings)->items);
    free(plantings);
}

static void give_back(const yd_predictor *predictor, const yd_memento *const *loans, int count) {
    for (int i = 0; i < count; i++) {
        if (loans[i]) {
            yd_memo_give_back(predictor->memo, loans[i]);
        }
    }
}

/* A plot's plantings, given the first guesses at those to its west and south. */
static bool replant(void *context, yd_memento *made) {
    const order *wanted = context;
    const yd_predictor *predictor = wanted->predictor;
    const yd_memento *loans[YD_EARLIER_PLOTS + 1] = {
        borrow_plot(predictor, wanted->x - 1, wanted->z),
        borrow_plot(predictor, wanted->x, wanted->z - 1),
        borrow_plot(predictor, wanted->x, wanted->z),
    };
    yd_planting_desc desc = {};
    for (int i = 0; i < YD_EARLIER_PLOTS; i++) {
        desc.earlier[i] = loans[i] ? loans[i]->value : nullptr;
    }
    yd_plantings *plantings = YD_NEW(yd_plantings, 1);
    *plantings = yd_plant(predictor->flora, loans[YD_EARLIER_PLOTS]->value, &desc);
    give_back(predictor, loans, YD_COUNT(loans));
    size_t bytes = sizeof *plantings + plantings->capacity * sizeof(yd_planting);
    *made = (yd_memento){plantings, bytes, destroy_plantings};
    return true;
}

/* Adds a plot, if it has land, with two loans to give back. The second may be null. */
static void add_plot(const yd_predictor *predictor, int x, int z, yd_plots *plots,
                     const yd_memento *loans[2]) {
    loans[0] = borrow_plot(predictor, x, z);
    loans[1] = nullptr;
    if (!loans[0]) {
        return;
    }
    yd_plot plot = *(const yd_plot *)loans[0]->value;
    if (predictor->land->is_overhung) {
        uint64_t key = yd_key_pack((yd_key){{x, 0, z}, REPLANTING_LEVEL});
        loans[1] = yd_memo_borrow(predictor->memo, key, replant, &(order){predictor, x, z});
        plot.plantings = *(const yd_plantings *)loans[1]->value;
    }
    plots->items[plots->count++] = plot;
}

yd_storeys yd_plant_stack(yd_predictor *predictor, yd_stack *stack, yd_key key) {
    const yd_flora *flora = predictor->flora;
    int reach = yd_min(flora->reach, YD_CHUNK_MARGIN);
    int first[3];
    int last[3];
    for (int axis = 0; axis < 3; axis++) {
        int node = yd_key_first_node(key, axis);
        first[axis] = yd_chunk_of_node(flora->recipe, node - reach);
        last[axis] = yd_chunk_of_node(flora->recipe, node + YD_SECTION_WIDTH - 1 + reach);
    }
    yd_plots plots = {};
    const yd_memento *loans[2 * YD_COUNT(plots.items)];
    for (int z = first[YD_Z]; z <= last[YD_Z]; z++) {
        for (int x = first[YD_X]; x <= last[YD_X]; x++) {
            add_plot(predictor, x, z, &plots, &loans[2 * (size_t)plots.count]);
        }
    }
    yd_storeys storeys =
        yd_stack_build(stack, &plots, yd_key_first_node(key, YD_X), yd_key_first_node(key, YD_Z));
    give_back(predictor, loans, 2 * plots.count);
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
yd_pillar *yd_planted_pillar(yd_predictor *predictor, yd_workbench *bench, yd_key key) {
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

/* Up to cells of four nodes, every tree is placed and the nodes are reduced just as real ones are.
 * Coarser cells are made from one glimpse each. Either way the unit of work is a pillar. */
#include "predict/predictor.h"

#include "predict/predictor_parts.h"

#include <xxhash.h>

enum {
    ALGORITHM_VERSION = 2, /* raise this with any change to what is predicted */
    COARSEST_PLANTED_LEVEL = 2,
};

static const yd_section *section_of_one(yd_draft *draft, yd_cell cell, uint8_t light) {
    yd_draft_clear(draft);
    uint16_t index = yd_draft_intern(draft, &cell);
    for (int at = 0; at < YD_SECTION_CELLS; at++) {
        draft->indices[at] = index;
    }
    memset(draft->lights, light, sizeof draft->lights);
    return yd_draft_finish_leaf(draft);
}

yd_predictor *yd_predictor_create(const yd_predictor_desc *desc) {
    yd_predictor *predictor = YD_NEW(yd_predictor, 1);
    predictor->land = desc->land;
    predictor->flora = yd_flora_create(desc->recipe, desc->names, desc->classes);
    predictor->memo = yd_memo_create(desc->budget_bytes);
    pthread_mutex_init(&predictor->mutex, nullptr);
    yd_draft *draft = yd_draft_create();
    predictor->sky = section_of_one(draft, yd_cell_of_node(YD_EMPTY, 0), YD_SUNLIGHT);
    yd_material stone = predictor->flora->stuffs.items[desc->recipe->stone].material;
    for (int level = 0; level < YD_LEVEL_COUNT; level++) {
        yd_cell rock = yd_cell_of_node(YD_SOLID, stone);
        rock.ground_top = (uint16_t)(1 << level);
        predictor->rock[level] = section_of_one(draft, rock, 0);
    }
    yd_draft_destroy(draft);
    return predictor;
}

void yd_predictor_destroy(yd_predictor *predictor) {
    if (!predictor) {
        return;
    }
    for (size_t i = 0; i < predictor->idle_benches.count; i++) {
        yd_workbench *idle = predictor->idle_benches.items[i];
        yd_stack_destroy(idle->stack);
        yd_reducer_destroy(idle->reducer);
        yd_draft_destroy(idle->draft);
        free(idle);
    }
    free((void *)predictor->idle_benches.items);
    yd_memo_destroy(predictor->memo);
    for (int level = 0; level < YD_LEVEL_COUNT; level++) {
        yd_section_release(predictor->rock[level]);
    }
    yd_section_release(predictor->sky);
    yd_flora_destroy(predictor->flora);
    pthread_mutex_destroy(&predictor->mutex);
    free(predictor);
}

uint64_t yd_predictor_revision(const yd_predictor *predictor) {
    const uint64_t parts[] = {ALGORITHM_VERSION, predictor->flora->recipe->digest,
                              predictor->land->digest};
    return XXH3_64bits(parts, sizeof parts);
}

static yd_workbench *take_bench(yd_predictor *predictor) {
    pthread_mutex_lock(&predictor->mutex);
    size_t idle = predictor->idle_benches.count;
    yd_workbench *taken =
        idle ? predictor->idle_benches.items[--predictor->idle_benches.count] : nullptr;
    pthread_mutex_unlock(&predictor->mutex);
    if (!taken) {
        taken = YD_NEW(yd_workbench, 1);
        taken->stack = yd_stack_create(predictor->flora);
        taken->reducer = yd_reducer_create();
        taken->draft = yd_draft_create();
    }
    return taken;
}

static void leave_bench(yd_predictor *predictor, yd_workbench *taken) {
    pthread_mutex_lock(&predictor->mutex);
    YD_PUSH(predictor->idle_benches, taken);
    pthread_mutex_unlock(&predictor->mutex);
}

typedef struct order {
    yd_predictor *predictor;
    yd_key key;
} order;

static void destroy_pillar(void *pillar) { yd_pillar_destroy(pillar); }

static bool make_pillar(void *context, yd_memento *made) {
    const order *wanted = context;
    yd_workbench *bench = take_bench(wanted->predictor);
    yd_pillar *pillar = wanted->key.level <= COARSEST_PLANTED_LEVEL
                            ? yd_planted_pillar(wanted->predictor, bench, wanted->key)
                            : yd_glimpsed_pillar(wanted->predictor, bench, wanted->key);
    leave_bench(wanted->predictor, bench);
    *made = (yd_memento){pillar, yd_pillar_bytes(pillar), destroy_pillar};
    return true;
}

const yd_section *yd_predictor_section(yd_predictor *predictor, yd_key key) {
    if (!yd_land_reaches_section(predictor->land, key)) {
        return nullptr;
    }
    order wanted = {predictor, {{key.at[YD_X], 0, key.at[YD_Z]}, key.level}};
    const yd_memento *loan =
        yd_memo_borrow(predictor->memo, yd_key_pack(wanted.key), make_pillar, &wanted);
    const yd_section *section = yd_section_retain(yd_pillar_section(loan->value, key.at[YD_Y]));
    yd_memo_give_back(predictor->memo, loan);
    return section;
}

static bool provide(void *predictor, const yd_section_query *query, const yd_section **section,
                    yd_error *) {
    *section = yd_predictor_section(predictor, query->key);
    return true;
}

yd_provider yd_predictor_provider(yd_predictor *predictor) {
    return (yd_provider){predictor, provide};
}

void yd_predictor_trees(yd_predictor *predictor, int x, int z, yd_tree_nodes *nodes) {
    yd_workbench *taken = take_bench(predictor);
    yd_plant_stack(predictor, taken->stack, (yd_key){{x, 0, z}, 0});
    yd_stack_trees(taken->stack, nodes);
    leave_bench(predictor, taken);
}

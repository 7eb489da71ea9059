/* Up to cells of four nodes, every tree is placed and the nodes are reduced just as real ones are.
 * Coarser cells are made from one glimpse each. Either way the unit of work is a pillar. */
#include "predict/predictor.h"

#include "base/memo.h"
#include "base/numbers.h"
#include "predict/canopy.h"
#include "predict/overview.h"
#include "predict/pillar.h"
#include "predict/stack.h"
#include "terrain/reduce.h"

#include <pthread.h>
#include <xxhash.h>

enum {
    ALGORITHM_VERSION = 1, /* raise this with any change to what is predicted */
    COARSEST_PLANTED_LEVEL = 2,
    PLOT_LEVEL = YD_LEVEL_COUNT, /* what plots have in place of one, in the memo */
};

/* What one thread needs to make a pillar. */
typedef struct bench {
    yd_stack *stack;
    yd_reducer *reducer;
    yd_draft *draft;
    yd_glimpse glimpses[YD_SECTION_ROWS];
} bench;

struct yd_predictor {
    const yd_land *land;
    yd_flora *flora;
    yd_memo *memo; /* of plots and pillars */
    const yd_section *rock[YD_LEVEL_COUNT], *sky;
    pthread_mutex_t mutex;
    YD_ARRAY(bench *) idle_benches;
};

/* A plot or a pillar to be made. */
typedef struct job {
    yd_predictor *predictor;
    yd_key key;
    bench *bench;
} job;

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
        bench *idle = predictor->idle_benches.items[i];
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

static bench *take_bench(yd_predictor *predictor) {
    pthread_mutex_lock(&predictor->mutex);
    size_t idle = predictor->idle_benches.count;
    bench *taken = idle ? predictor->idle_benches.items[--predictor->idle_benches.count] : nullptr;
    pthread_mutex_unlock(&predictor->mutex);
    if (!taken) {
        taken = YD_NEW(bench, 1);
        taken->stack = yd_stack_create(predictor->flora);
        taken->reducer = yd_reducer_create();
        taken->draft = yd_draft_create();
    }
    return taken;
}

static void leave_bench(yd_predictor *predictor, bench *taken) {
    pthread_mutex_lock(&predictor->mutex);
    YD_PUSH(predictor->idle_benches, taken);
    pthread_mutex_unlock(&predictor->mutex);
}

static bool has_land(const yd_land *land, int x, int z, int width) {
    return x <= land->high[0] && x + width > land->low[0] && z <= land->high[1] &&
           z + width > land->low[1];
}

/* Near: planted */

static void destroy_plot(void *plot) { yd_plot_destroy(plot); }

static bool make_plot(void *context, yd_memento *made) {
    const job *work = context;
    yd_plot *plot = yd_plot_create(work->predictor->flora, work->predictor->land,
                                   work->key.at[YD_X], work->key.at[YD_Z]);
    *made = (yd_memento){plot, yd_plot_bytes(plot), destroy_plot};
    return true;
}

static yd_storeys build_stack(yd_predictor *predictor, yd_stack *stack, int x, int z) {
    const yd_recipe *recipe = predictor->flora->recipe;
    int before = predictor->flora->reach;
    int after = YD_SECTION_WIDTH - 1 + before;
    yd_plots plots = {};
    const yd_memento *loans[YD_COUNT(plots.items)];
    for (int k = yd_chunk_of_node(recipe, z - before); k <= yd_chunk_of_node(recipe, z + after);
         k++) {
        for (int i = yd_chunk_of_node(recipe, x - before); i <= yd_chunk_of_node(recipe, x + after);
             i++) {
            if (has_land(predictor->land, yd_chunk_first_node(recipe, i),
                         yd_chunk_first_node(recipe, k), recipe->chunk_nodes)) {
                job work = {predictor, {{i, 0, k}, PLOT_LEVEL}, nullptr};
                loans[plots.count] =
                    yd_memo_borrow(predictor->memo, yd_key_pack(work.key), make_plot, &work);
                plots.items[plots.count] = loans[plots.count]->value;
                plots.count++;
            }
        }
    }
    yd_storeys storeys = yd_stack_build(stack, &plots, x, z);
    for (int i = 0; i < plots.count; i++) {
        yd_memo_give_back(predictor->memo, loans[i]);
    }
    return storeys;
}

static yd_pillar *start_pillar(const job *work, int first, int last) {
    const yd_predictor *predictor = work->predictor;
    return yd_pillar_create(first, yd_max(last - first + 1, 0), predictor->rock[work->key.level],
                            predictor->sky);
}

static yd_pillar *pillar_of_nodes(const job *work) {
    yd_stack *stack = work->bench->stack;
    yd_storeys storeys = build_stack(work->predictor, stack, yd_key_first_node(work->key, YD_X),
                                     yd_key_first_node(work->key, YD_Z));
    yd_pillar *pillar = start_pillar(work, storeys.first, storeys.first + storeys.count - 1);
    for (int i = 0; i < pillar->count; i++) {
        pillar->sections[i] = yd_stack_section(stack, i);
    }
    return pillar;
}

static yd_pillar *planted_pillar(const job *work) { // NOLINT(misc-no-recursion): two levels deep
    if (work->key.level == 0) {
        return pillar_of_nodes(work);
    }
    yd_pillar *parts[4]; /* numbered x + 2z */
    int first = INT16_MAX;
    int last = INT16_MIN;
    for (int i = 0; i < 4; i++) {
        job finer = {work->predictor, yd_key_child(work->key, (i & 1) | (i & 2) << 1), work->bench};
        parts[i] = planted_pillar(&finer);
        if (parts[i]->count > 0) {
            first = yd_min(first, parts[i]->first >> 1);
            last = yd_max(last, (parts[i]->first + parts[i]->count - 1) >> 1);
        }
    }
    yd_pillar *pillar = start_pillar(work, first, last);
    for (int y = first; y <= last; y++) {
        const yd_section *children[YD_OCTANTS];
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            const yd_pillar *part =
                parts[yd_octant_half(octant, YD_X) + 2 * yd_octant_half(octant, YD_Z)];
            children[octant] = yd_pillar_section(part, 2 * y + yd_octant_half(octant, YD_Y));
        }
        pillar->sections[y - first] =
            yd_reducer_run(work->bench->reducer, children, work->key.level);
    }
    for (int i = 0; i < 4; i++) {
        yd_pillar_destroy(parts[i]);
    }
    return pillar;
}

/* Far: glimpsed */

/* Returns heights outside which there is no surface, of the land or of a crown. */
static yd_patch glimpse(const yd_predictor *predictor, yd_columns columns, yd_glimpse *glimpses) {
    const yd_land *land = predictor->land;
    yd_patch patch = {};
    land->sample(land->context, columns, &patch);
    yd_glimpse_patch(predictor->flora, columns, &patch, glimpses);
    for (int column = 0; column < yd_columns_count(columns); column++) {
        if (!has_land(land, yd_column_x(columns, column), yd_column_z(columns, column), 1)) {
            glimpses[column] = (yd_glimpse){};
        }
    }
    yd_patch heights = {.lowest = patch.lowest,
                        .highest = patch.highest + predictor->flora->tallest + 1};
    yd_patch_destroy(&patch);
    return heights;
}

static yd_summary summary_within(const yd_land *land, yd_key key, int lowest, int highest) {
    yd_summary summary = {.holds = YD_HOLDS_MATTER | YD_HOLDS_SPANS | YD_HOLDS_DARKNESS |
                                   YD_HOLDS_LIGHT | YD_HOLDS_SUNLIGHT};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_key child = yd_key_child(key, octant);
        int width = yd_key_width_nodes(child);
        int bottom = yd_key_first_node(child, YD_Y);
        if (bottom <= highest && bottom + width > lowest &&
            has_land(land, yd_key_first_node(child, YD_X), yd_key_first_node(child, YD_Z), width)) {
            summary.children |= (uint8_t)(1 << octant);
        }
    }
    return summary;
}

static yd_pillar *glimpsed_pillar(const job *work) {
    yd_key key = work->key;
    int size = yd_key_cell_nodes(key);
    yd_columns columns = {yd_key_first_node(key, YD_X) + size / 2,
                          yd_key_first_node(key, YD_Z) + size / 2, size, YD_SECTION_WIDTH};
    yd_patch heights = glimpse(work->predictor, columns, work->bench->glimpses);
    int shift = YD_SECTION_SHIFT + key.level;
    yd_pillar *pillar = start_pillar(work, heights.lowest >> shift, heights.highest >> shift);
    for (int i = 0; i < pillar->count; i++) {
        key.at[YD_Y] = pillar->first + i;
        yd_overview_draw(key, work->bench->glimpses, work->bench->draft);
        pillar->sections[i] =
            yd_draft_finish(work->bench->draft, summary_within(work->predictor->land, key,
                                                               heights.lowest, heights.highest));
    }
    return pillar;
}

/* Answers */

static void destroy_pillar(void *pillar) { yd_pillar_destroy(pillar); }

static bool make_pillar(void *context, yd_memento *made) {
    job *work = context;
    work->bench = take_bench(work->predictor);
    bool is_planted = work->key.level <= COARSEST_PLANTED_LEVEL;
    yd_pillar *pillar = is_planted ? planted_pillar(work) : glimpsed_pillar(work);
    leave_bench(work->predictor, work->bench);
    *made = (yd_memento){pillar, yd_pillar_bytes(pillar), destroy_pillar};
    return true;
}

const yd_section *yd_predictor_section(yd_predictor *predictor, yd_key key) {
    if (!has_land(predictor->land, yd_key_first_node(key, YD_X), yd_key_first_node(key, YD_Z),
                  yd_key_width_nodes(key))) {
        return nullptr;
    }
    job work = {predictor, {{key.at[YD_X], 0, key.at[YD_Z]}, key.level}, nullptr};
    const yd_memento *loan =
        yd_memo_borrow(predictor->memo, yd_key_pack(work.key), make_pillar, &work);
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

void yd_predictor_glimpse(yd_predictor *predictor, yd_columns columns, yd_glimpse *glimpses) {
    glimpse(predictor, columns, glimpses);
}

void yd_predictor_trees(yd_predictor *predictor, int x, int z, yd_tree_nodes *nodes) {
    bench *taken = take_bench(predictor);
    build_stack(predictor, taken->stack, x * YD_SECTION_WIDTH, z * YD_SECTION_WIDTH);
    yd_stack_trees(taken->stack, nodes);
    leave_bench(predictor, taken);
}

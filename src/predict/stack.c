#include "predict/stack.h"

#include "base/numbers.h"
#include "predict/random.h"
#include "terrain/draft.h"

enum { WIDTH = YD_SECTION_WIDTH, COLUMNS = YD_SECTION_ROWS };

/* What one cell is given. */
typedef struct filling {
    uint16_t index; /* in the draft's palette */
    yd_medium medium;
} filling;

/* Where a column, going down, becomes something else. */
typedef struct change {
    uint32_t next; /* in the same layer, or 0 */
    uint16_t column;
    filling below;
} change;

typedef struct column {
    const yd_stratum *first, *last; /* null where there is no land */
    int top;                        /* the layer of its highest node */
} column;

struct yd_stack {
    const yd_flora *flora;
    yd_draft *draft;    /* holds the palette */
    filling *fillings;  /* for each stuff; the index is 0 until it is used */
    uint16_t *stuff_of; /* for each entry of the palette */
    int x, z;           /* of the first column */
    int bottom, layers; /* in nodes */
    column columns[COLUMNS];
    YD_ARRAY(uint16_t) indices; /* these two run as a section's do, through all the layers */
    YD_ARRAY(uint8_t) lights;   /* each cell's medium, until the light falls */
    YD_ARRAY(uint32_t) first_changes;
    YD_ARRAY(change) changes;
    YD_ARRAY(const yd_planting *) plantings;
};

yd_stack *yd_stack_create(const yd_flora *flora) {
    yd_stack *stack = YD_NEW(yd_stack, 1);
    stack->flora = flora;
    stack->draft = yd_draft_create();
    stack->fillings = YD_NEW(filling, flora->stuffs.count);
    stack->stuff_of = YD_NEW(uint16_t, flora->stuffs.count + 1);
    return stack;
}

void yd_stack_destroy(yd_stack *stack) {
    if (stack) {
        yd_draft_destroy(stack->draft);
        free(stack->fillings);
        free(stack->stuff_of);
        free(stack->indices.items);
        free(stack->lights.items);
        free(stack->first_changes.items);
        free(stack->changes.items);
        free((void *)stack->plantings.items);
        free(stack);
    }
}

static void add_to_palette(yd_stack *stack, uint16_t id) {
    const yd_stuff *stuff = &stack->flora->stuffs.items[id];
    yd_cell cell = yd_cell_of_node(stuff->kind, stuff->material);
    uint16_t index = yd_draft_intern(stack->draft, &cell);
    stack->fillings[id] = (filling){index, stuff->medium};
    stack->stuff_of[index] = id;
}

static inline filling filling_of(yd_stack *stack, uint16_t stuff) {
    if (stack->fillings[stuff].index == YD_UNKNOWN_INDEX) {
        add_to_palette(stack, stuff);
    }
    return stack->fillings[stuff];
}

static inline void fill(yd_stack *stack, int layer, int place, filling with) {
    stack->indices.items[layer * COLUMNS + place] = with.index;
    stack->lights.items[layer * COLUMNS + place] = with.medium;
}

/* What is in it */

static void gather_columns(yd_stack *stack, const yd_plot *plot) {
    const yd_columns *from = &plot->columns;
    const yd_patch *patch = &plot->patch;
    int end_x = yd_min(stack->x + WIDTH, from->x + from->width);
    int end_z = yd_min(stack->z + WIDTH, from->z + from->width);
    for (int z = yd_max(stack->z, from->z); z < end_z; z++) {
        for (int x = yd_max(stack->x, from->x); x < end_x; x++) {
            int in_plot = (z - from->z) * from->width + x - from->x;
            stack->columns[(z - stack->z) * WIDTH + x - stack->x] = (column){
                .first = yd_patch_first(patch, in_plot), .last = yd_patch_last(patch, in_plot)};
        }
    }
}

static void gather_plantings(yd_stack *stack, const yd_plot *plot) {
    int reach = stack->flora->reach;
    for (size_t i = 0; i < plot->plantings.count; i++) {
        const yd_planting *planting = &plot->plantings.items[i];
        if ((unsigned)(planting->x - stack->x + reach) < (unsigned)(WIDTH + 2 * reach) &&
            (unsigned)(planting->z - stack->z + reach) < (unsigned)(WIDTH + 2 * reach)) {
            YD_PUSH(stack->plantings, planting);
        }
    }
}

static void measure(yd_stack *stack) {
    int lowest = INT16_MAX;
    int highest = INT16_MIN;
    for (int place = 0; place < COLUMNS; place++) {
        const column *here = &stack->columns[place];
        if (here->first) {
            lowest = yd_min(lowest, here->last->top);
            highest = yd_max(highest, here->first->top);
        }
    }
    for (size_t i = 0; highest >= lowest && i < stack->plantings.count; i++) {
        const yd_planting *planting = stack->plantings.items[i];
        highest = yd_max(highest, planting->y + planting->height - 1);
    }
    int dust = highest + 1;
    stack->bottom = lowest & -WIDTH;
    stack->layers = highest < lowest ? 0 : (dust & -WIDTH) + WIDTH - stack->bottom;
}

/* The land */

static void list_changes(yd_stack *stack) {
    YD_RESERVE(stack->first_changes, (size_t)stack->layers);
    uint32_t *firsts =
        memset(stack->first_changes.items, 0, (size_t)stack->layers * sizeof *firsts);
    stack->changes.count = 0;
    YD_PUSH(stack->changes, (change){});
    for (int place = 0; place < COLUMNS; place++) {
        column *here = &stack->columns[place];
        for (const yd_stratum *part = here->first; part && part <= here->last; part++) {
            uint32_t *first = &firsts[part->top - stack->bottom];
            YD_PUSH(stack->changes,
                    (change){*first, (uint16_t)place, filling_of(stack, part->node)});
            *first = (uint32_t)stack->changes.count - 1;
        }
        here->top = here->first ? here->first->top - stack->bottom : 0;
    }
}

/* Each layer is the one above it, but for a few changes. */
static void lay_land(yd_stack *stack) {
    size_t cells = (size_t)stack->layers * COLUMNS;
    uint16_t *indices = YD_RESERVE(stack->indices, cells);
    uint8_t *lights = YD_RESERVE(stack->lights, cells);
    filling air = filling_of(stack, YD_NODE_AIR);
    for (int place = 0; place < COLUMNS; place++) {
        filling unknown = {YD_UNKNOWN_INDEX, YD_OPAQUE};
        fill(stack, stack->layers - 1, place, stack->columns[place].first ? air : unknown);
    }
    for (int layer = stack->layers - 2; layer >= 0; layer--) {
        size_t at = (size_t)layer * COLUMNS;
        memcpy(&indices[at], &indices[at + COLUMNS], COLUMNS * sizeof *indices);
        memcpy(&lights[at], &lights[at + COLUMNS], COLUMNS);
        for (uint32_t i = stack->first_changes.items[layer]; i; i = stack->changes.items[i].next) {
            fill(stack, layer, stack->changes.items[i].column, stack->changes.items[i].below);
        }
    }
}

/* Decorations */

/* False if there was something in the way. */
static inline bool put(yd_stack *stack, int x, int layer, int z, uint16_t stuff, bool forced) {
    if ((unsigned)x >= WIDTH || (unsigned)z >= WIDTH || layer < 0) {
        return true;
    }
    int place = z * WIDTH + x;
    uint16_t there = stack->indices.items[layer * COLUMNS + place];
    if (forced ? there == YD_UNKNOWN_INDEX : there != stack->fillings[YD_NODE_AIR].index) {
        return false;
    }
    fill(stack, layer, place, filling_of(stack, stuff));
    stack->columns[place].top = yd_max(stack->columns[place].top, layer);
    return true;
}

static void put_simple(yd_stack *stack, const yd_species *species, const yd_planting *planting) {
    bool forced = species->decoration->flags & YD_PLACE_BY_FORCE;
    bool goes_on = true;
    for (int i = 0; goes_on && i < planting->height; i++) {
        goes_on = put(stack, planting->x - stack->x, planting->y + i - stack->bottom,
                      planting->z - stack->z, planting->stuff, forced);
    }
}

static inline bool by_chance(yd_random *random, int chance) {
    return chance == YD_ALWAYS || chance > 1 + (int)yd_random_below(random, YD_ALWAYS);
}

/* The columns of the stack, along x or z, that the mapchunk of a decoration can write to. */
typedef struct scope {
    int first;
    unsigned count;
} scope;

static scope scope_of(const yd_stack *stack, int node, int corner) {
    const yd_recipe *recipe = stack->flora->recipe;
    return (scope){yd_chunk_start(recipe, node) - YD_CHUNK_MARGIN - corner,
                   (unsigned)recipe->chunk_nodes + 2 * YD_CHUNK_MARGIN};
}

static inline bool is_in(scope along, int at) { return (unsigned)(at - along.first) < along.count; }

/* The engine's chances come from the clock. These come from the place, so that a tree is the same
 * in each stack that it reaches. A slice is placed whenever the odds so far add up to another whole
 * one, which keeps each tree within a node of its mean height, and so nearer to the real one. */
static void put_schematic(yd_stack *stack, const yd_species *species, const yd_planting *planting) {
    const yd_stencil *stencil = &species->stencils[planting->rotation];
    int x = planting->x - stack->x;
    int z = planting->z - stack->z;
    if (x + stencil->high[0] < 0 || x + stencil->low[0] >= WIDTH || z + stencil->high[1] < 0 ||
        z + stencil->low[1] >= WIDTH) {
        return;
    }
    uint64_t place = (uint64_t)(uint16_t)planting->x << 32 | (uint64_t)(uint16_t)planting->y << 16 |
                     (uint16_t)planting->z;
    yd_random random = yd_random_from(yd_scatter(place));
    scope along_x = scope_of(stack, planting->x, stack->x);
    scope along_z = scope_of(stack, planting->z, stack->z);
    int layer = planting->y - stack->bottom;
    float owed = (float)yd_random_below(&random, 256) / 256;
    for (int slice = 0; slice < planting->height; slice++) {
        owed += yd_odds_of(species->decoration->schematic.slice_chances[slice]);
        if (owed < 1) {
            continue;
        }
        owed--;
        const yd_dab *end = &stencil->dabs.items[stencil->slices[slice + 1]];
        for (const yd_dab *dab = &stencil->dabs.items[stencil->slices[slice]]; dab < end; dab++) {
            if (by_chance(&random, dab->chance) && is_in(along_x, x + dab->x) &&
                is_in(along_z, z + dab->z)) {
                put(stack, x + dab->x, layer, z + dab->z, dab->stuff, dab->forced);
            }
        }
        layer++;
    }
}

static void decorate(yd_stack *stack) {
    for (size_t i = 0; i < stack->plantings.count; i++) {
        const yd_planting *planting = stack->plantings.items[i];
        const yd_species *species = &stack->flora->species.items[planting->species];
        if (species->stuffs) {
            put_simple(stack, species, planting);
        } else {
            put_schematic(stack, species, planting);
        }
    }
}

static void scatter_dust(yd_stack *stack, int place) {
    const column *here = &stack->columns[place];
    yd_node_id dust = stack->flora->recipe->biomes.items[here->first->biome].dust;
    if (dust == YD_NODE_IGNORE) {
        return;
    }
    const uint16_t *indices = &stack->indices.items[place];
    int layer = here->top;
    while (layer > 0 && indices[(size_t)layer * COLUMNS] == stack->fillings[YD_NODE_AIR].index) {
        layer--;
    }
    uint16_t under = stack->stuff_of[indices[(size_t)layer * COLUMNS]];
    if (yd_dust_settles(&stack->flora->stuffs.items[under], dust)) {
        fill(stack, layer + 1, place, filling_of(stack, dust));
    }
}

yd_storeys yd_stack_build(yd_stack *stack, const yd_plots *plots, int x, int z) {
    stack->x = x;
    stack->z = z;
    stack->plantings.count = 0;
    memset(stack->columns, 0, sizeof stack->columns);
    for (int i = 0; i < plots->count; i++) {
        gather_columns(stack, &plots->items[i]);
        gather_plantings(stack, &plots->items[i]);
    }
    measure(stack);
    if (stack->layers == 0) {
        return (yd_storeys){};
    }
    yd_draft_clear(stack->draft);
    memset(stack->fillings, 0, stack->flora->stuffs.count * sizeof(filling));
    list_changes(stack);
    lay_land(stack);
    decorate(stack);
    for (int place = 0; place < COLUMNS; place++) {
        if (stack->columns[place].first) {
            scatter_dust(stack, place);
        }
    }
    yd_let_light_fall(stack->lights.items, stack->layers);
    return (yd_storeys){stack->bottom / WIDTH, stack->layers / WIDTH};
}

const yd_section *yd_stack_section(yd_stack *stack, int number) {
    yd_draft *draft = stack->draft;
    size_t first = (size_t)number * YD_SECTION_CELLS;
    memcpy(draft->indices, &stack->indices.items[first], sizeof draft->indices);
    memcpy(draft->lights, &stack->lights.items[first], sizeof draft->lights);
    return yd_draft_finish_leaf(draft);
}

void yd_stack_trees(const yd_stack *stack, yd_tree_nodes *nodes) {
    for (int cell = 0; cell < stack->layers * COLUMNS; cell++) {
        uint16_t index = stack->indices.items[cell];
        const yd_stuff *stuff = &stack->flora->stuffs.items[stack->stuff_of[index]];
        if (stuff->kind == YD_LEAVES ||
            (stuff->kind == YD_SOLID &&
             stack->flora->recipe->nodes.items[stuff->node].is_of_tree)) {
            int at[3] = {stack->x + cell % WIDTH, stack->bottom + cell / COLUMNS,
                         stack->z + cell / WIDTH % WIDTH};
            YD_PUSH(*nodes, (yd_tree_node){{at[YD_X], at[YD_Y], at[YD_Z]}, stuff->material});
        }
    }
}

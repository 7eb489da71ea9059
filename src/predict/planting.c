/* Each decoration has a sequence of random numbers of its own in each mapchunk. It goes through the
 * mapchunk square by square, and draws two numbers for each try, and more if the try succeeds. So
 * one column misjudged can move all the rest of that decoration in that mapchunk, and no other. */
#include "predict/planting.h"

#include "base/numbers.h"
#include "predict/random.h"
#include "predict/terrace.h"

/* The releases that changed how numbers are drawn. */
enum { FINE_ODDS_SINCE = 51200, NO_IDLE_DRAW_SINCE = 51300 };

constexpr float COVERS_ALL = 10; /* a density from which each column is tried once, in order */
enum { DECORATION_SALT = 53 };

/* No recipe may take endless time or memory. A square, a try and a node are each one of effort. */
enum { EFFORT_PER_COLUMN = 1024, EFFORT_OF_PLANTING = 16 };

typedef struct sowing {
    yd_terrace *terrace;
    const yd_plot *plot;
    yd_plantings *plantings;
    const yd_species *species;
    const yd_decoration *decoration;
    int engine_version;
    yd_random random;
    int effort_left; /* in this mapchunk */
} sowing;

/* False from when it has run out. */
static bool spend(sowing *sow, int effort) {
    sow->effort_left = yd_max(sow->effort_left - effort, -1);
    return sow->effort_left >= 0;
}

static int draw_between(sowing *sow, int low, int high) {
    if (high <= low && sow->engine_version >= NO_IDLE_DRAW_SINCE) {
        return low;
    }
    return low + (int)yd_random_below(&sow->random, (uint32_t)yd_max(high - low, 0) + 1);
}

static int neighbours_at(const sowing *sow, int x, int y, int z) {
    int count = 0;
    for (int i = 0; i < 9; i++) {
        yd_node_id node = yd_terrace_node(sow->terrace, x + i % 3 - 1, y, z + i / 3 - 1);
        count += i != 4 && sow->species->grows_by[node];
    }
    return count;
}

static bool can_grow(const sowing *sow, int x, int y, int z) {
    const yd_decoration *decoration = sow->decoration;
    if (y < decoration->y_min || y > decoration->y_max ||
        !sow->species->grows_on[yd_terrace_node(sow->terrace, x, y, z)]) {
        return false;
    }
    if (decoration->num_spawn_by <= 0) {
        return true;
    }
    int count = neighbours_at(sow, x, y + 1, z);
    if (decoration->check_offset != 0) {
        count += neighbours_at(sow, x, y + 1 + decoration->check_offset, z);
    }
    return count >= decoration->num_spawn_by;
}

static void choose_simple(sowing *sow, yd_planting *planting) {
    const typeof(sow->decoration->simple) *simple = &sow->decoration->simple;
    int choices = yd_param2_choices(sow->decoration);
    int node = draw_between(sow, 0, (int)simple->nodes.count - 1);
    int height = simple->height_max > 0 ? draw_between(sow, simple->height, simple->height_max)
                                        : simple->height;
    int param2 = simple->param2_max > 0 ? draw_between(sow, 0, choices - 1) : 0;
    planting->stuff = sow->species->stuffs[node * choices + param2];
    planting->height = (uint16_t)height;
}

static void choose_schematic(sowing *sow, yd_planting *planting) {
    int rotation = sow->decoration->rotation;
    rotation = rotation == YD_RANDOM_ROTATION ? draw_between(sow, 0, YD_ROTATIONS - 1) : rotation;
    planting->rotation = (uint16_t)rotation;
    planting->height = (uint16_t)sow->decoration->schematic.size[1];
}

static int effort_of(const yd_species *species) {
    size_t nodes = (size_t)species->height;
    for (int rotation = 0; rotation < YD_ROTATIONS; rotation++) {
        size_t dabs = species->stencils[rotation].dabs.count;
        nodes = dabs > nodes ? dabs : nodes;
    }
    return EFFORT_OF_PLANTING + (int)nodes;
}

static void try_on(sowing *sow, int x, int ground, int z) {
    if (!can_grow(sow, x, ground, z) ||
        !yd_species_fits(sow->terrace->flora, sow->species, ground) ||
        !spend(sow, effort_of(sow->species))) {
        return;
    }
    yd_planting planting = {
        .x = (int16_t)(sow->plot->columns.x + x),
        .y = (int16_t)(ground + sow->species->lift),
        .z = (int16_t)(sow->plot->columns.z + z),
        .species = (uint16_t)(sow->species - sow->terrace->flora->species.items),
    };
    if (sow->decoration->kind == YD_DECORATION_SIMPLE) {
        choose_simple(sow, &planting);
    } else {
        choose_schematic(sow, &planting);
    }
    YD_PUSH(*sow->plantings, planting);
    yd_terrace_mark(sow->terrace, &planting);
}

/* Tries the top of a liquid, or else each floor that is not a cave's. */
static void try_surfaces(sowing *sow, int x, int z) {
    const yd_patch *patch = &sow->plot->patch;
    const yd_recipe_node *nodes = sow->terrace->flora->recipe->nodes.items;
    bool on_floors = sow->decoration->flags & YD_PLACE_ON_FLOORS;
    int column = z * sow->plot->columns.width + x;
    bool is_open = true;
    for (uint32_t at = patch->starts.items[column]; at < patch->starts.items[column + 1]; at++) {
        const yd_stratum *stratum = &patch->strata.items[at];
        const yd_recipe_node *node = &nodes[stratum->node];
        bool is_here = stratum->top >= sow->terrace->bottom && stratum->top <= sow->terrace->top;
        if (is_here && is_open && (on_floors ? node->walkable : node->is_liquid)) {
            try_on(sow, x, stratum->top, z);
        }
        if (is_here && !on_floors && stratum->node != YD_NODE_AIR) {
            return;
        }
        is_open = !node->walkable && !stratum->was_ground;
    }
}

static void try_column(sowing *sow, int x, int z) {
    int column = z * sow->plot->columns.width + x;
    if (!spend(sow, 1) || !sow->species->grows_in[sow->terrace->biomes[column]]) {
        return;
    }
    if (sow->decoration->flags & (YD_PLACE_ON_FLOORS | YD_PLACE_ON_LIQUID)) {
        try_surfaces(sow, x, z);
    } else if (sow->terrace->heights[column] != YD_NO_HEIGHT) {
        try_on(sow, x, sow->terrace->heights[column], z);
    }
}

static int count_tries(sowing *sow, float expected) {
    if (expected >= 1) {
        return (int)expected;
    }
    if (!(expected > 0)) {
        return 0;
    }
    if (sow->engine_version >= FINE_ODDS_SINCE) {
        return (float)yd_random_next(&sow->random) <= expected * (float)UINT32_MAX;
    }
    return (float)yd_random_below(&sow->random, 1000) <= expected * 1000;
}

static void sow_square(sowing *sow, int x, int z, int side) {
    const yd_decoration *decoration = sow->decoration;
    float density = decoration->fill_ratio;
    if (decoration->flags & YD_PLACE_BY_NOISE) {
        int middle_x = sow->plot->columns.x + x + side / 2;
        int middle_z = sow->plot->columns.z + z + side / 2;
        density = yd_noise_at(&decoration->noise, YD_DECORATION_NOISE_SEED, (float)middle_x,
                              (float)middle_z);
    }
    int area = side * side;
    if (density >= COVERS_ALL) {
        for (int i = 0; i < area; i++) {
            try_column(sow, x + i % side, z + i / side);
        }
        return;
    }
    for (int tries = count_tries(sow, (float)area * density); tries > 0; tries--) {
        int try_x = draw_between(sow, x, x + side - 1);
        int try_z = draw_between(sow, z, z + side - 1);
        try_column(sow, try_x, try_z);
    }
}

int yd_planting_side(const yd_recipe *recipe, const yd_decoration *decoration) {
    return recipe->chunk_nodes % decoration->sidelen ? recipe->chunk_nodes : decoration->sidelen;
}

static bool may_grow_here(const yd_terrace *terrace, const yd_decoration *decoration) {
    bool has_biome = decoration->biomes.count == 0;
    for (size_t i = 0; i < decoration->biomes.count; i++) {
        has_biome |= terrace->has_biome[decoration->biomes.items[i]];
    }
    return has_biome && decoration->y_min <= terrace->top && decoration->y_max >= terrace->bottom;
}

static uint32_t seed_of_chunk(const yd_terrace *terrace) {
    const yd_columns *columns = &terrace->plot->columns;
    if (terrace->flora->recipe->is_decorated_by_script) { /* the engine leaves out the seed */
        return 23U * (uint32_t)columns->x + 42123U * (uint32_t)terrace->bottom +
               38134234U * (uint32_t)columns->z;
    }
    uint32_t n = 1619U * (uint32_t)(columns->x - YD_CHUNK_MARGIN) +
                 31337U * (uint32_t)(terrace->bottom - YD_CHUNK_MARGIN) +
                 52591U * (uint32_t)(columns->z - YD_CHUNK_MARGIN) +
                 1013U * (uint32_t)terrace->flora->recipe->seed;
    n ^= n >> 13;
    return n * (n * n * 60493U + 19990303U) + 1376312589U;
}

static void sow_chunk(yd_terrace *terrace, bool only_schematics, yd_plantings *plantings) {
    const yd_plot *plot = terrace->plot;
    const yd_flora *flora = terrace->flora;
    uint32_t seed = seed_of_chunk(terrace) + DECORATION_SALT;
    sowing sow = {terrace, plot, plantings, .engine_version = flora->recipe->engine_version,
                  .effort_left = EFFORT_PER_COLUMN * yd_columns_count(plot->columns)};
    for (size_t i = 0; i < flora->species.count && spend(&sow, 1); i++) {
        const yd_species *species = &flora->species.items[i];
        const yd_decoration *decoration = species->decoration;
        if (!may_grow_here(terrace, decoration) ||
            (only_schematics && decoration->kind != YD_DECORATION_SCHEMATIC)) {
            continue;
        }
        sow.species = species;
        sow.decoration = decoration;
        sow.random = yd_random_from(seed + (uint32_t)decoration->number);
        int side = yd_planting_side(flora->recipe, decoration);
        for (int z = 0; z < plot->columns.width; z += side) {
            for (int x = 0; x < plot->columns.width && spend(&sow, 1); x += side) {
                sow_square(&sow, x, z, side);
            }
        }
    }
}

yd_plantings yd_plant(const yd_flora *flora, const yd_plot *plot, const yd_planting_desc *desc) {
    const yd_recipe *recipe = flora->recipe;
    int lowest = INT16_MAX;
    int highest = INT16_MIN;
    for (size_t i = 0; i < plot->patch.strata.count; i++) {
        lowest = yd_min(lowest, plot->patch.strata.items[i].top);
        highest = yd_max(highest, plot->patch.strata.items[i].top);
    }
    yd_plantings plantings = {};
    yd_terrace terrace = yd_terrace_create(flora, plot);
    int last = yd_chunk_of_node(recipe, highest);
    for (int chunk = yd_chunk_of_node(recipe, lowest); chunk <= last; chunk++) {
        yd_terrace_enter(&terrace, yd_chunk_first_node(recipe, chunk));
        for (int i = 0; i < YD_EARLIER_PLOTS; i++) {
            if (desc->earlier[i]) {
                yd_terrace_overhang(&terrace, desc->earlier[i]);
            }
        }
        sow_chunk(&terrace, desc->only_schematics, &plantings);
    }
    yd_terrace_destroy(&terrace);
    return plantings;
}

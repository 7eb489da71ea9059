#include "predict/terrace.h"

#include "base/numbers.h"

yd_terrace yd_terrace_create(const yd_flora *flora, const yd_plot *plot) {
    size_t columns = (size_t)yd_columns_count(plot->columns);
    yd_terrace terrace = {
        .flora = flora,
        .plot = plot,
        .heights = YD_NEW(int16_t, columns),
        .biomes = YD_NEW(yd_biome_id, columns),
        .has_biome = YD_NEW(bool, flora->recipe->biomes.count),
        .latest = YD_NEW(uint32_t, columns),
    };
    YD_PUSH(terrace.marks, (yd_mark){});
    return terrace;
}

void yd_terrace_destroy(yd_terrace *terrace) {
    free(terrace->heights);
    free(terrace->biomes);
    free(terrace->has_biome);
    free(terrace->latest);
    free(terrace->marks.items);
}

/* The heights are taken before biomes freeze the sea and before caves are cut. */
static bool was_solid(const yd_flora *flora, const yd_stratum *stratum) {
    bool was_sea = flora->is_water[stratum->node] && stratum->top <= flora->recipe->water_level;
    return stratum->was_ground || (flora->recipe->nodes.items[stratum->node].walkable && !was_sea);
}

static void survey_column(yd_terrace *terrace, int column) {
    const yd_patch *patch = &terrace->plot->patch;
    const yd_stratum *stratum = yd_patch_first(patch, column);
    const yd_stratum *last = yd_patch_last(patch, column);
    while (stratum < last && stratum[1].top >= terrace->top) {
        stratum++;
    }
    terrace->heights[column] = YD_NO_HEIGHT;
    terrace->biomes[column] = 0;
    for (; stratum <= last && stratum->top >= terrace->bottom; stratum++) {
        bool is_solid = stratum == last || was_solid(terrace->flora, stratum);
        if (is_solid || stratum->node != YD_NODE_AIR) {
            terrace->biomes[column] = stratum->biome;
            terrace->has_biome[stratum->biome] = true;
        }
        if (is_solid) {
            terrace->heights[column] = (int16_t)yd_min(stratum->top, terrace->top);
            break;
        }
    }
}

void yd_terrace_enter(yd_terrace *terrace, int bottom) {
    terrace->bottom = bottom;
    terrace->top = bottom + terrace->flora->recipe->chunk_nodes - 1;
    memset(terrace->has_biome, false, terrace->flora->recipe->biomes.count);
    int count = yd_columns_count(terrace->plot->columns);
    for (int column = 0; column < count; column++) {
        survey_column(terrace, column);
    }
}

/* 0 if the node has none. It never has two. */
static uint32_t mark_at(const yd_terrace *terrace, int column, int y) {
    uint32_t mark = terrace->latest[column];
    while (mark && terrace->marks.items[mark].y != y) {
        mark = terrace->marks.items[mark].earlier;
    }
    return mark;
}

static void set_mark(yd_terrace *terrace, int column, int y, yd_node_id node) {
    uint32_t mark = mark_at(terrace, column, y);
    if (mark) {
        terrace->marks.items[mark].node = node;
        return;
    }
    YD_PUSH(terrace->marks, (yd_mark){terrace->latest[column], (int16_t)y, node});
    terrace->latest[column] = (uint32_t)terrace->marks.count - 1;
}

static yd_node_id node_in(const yd_terrace *terrace, int column, int y) {
    uint32_t mark = mark_at(terrace, column, y);
    if (mark) {
        return terrace->marks.items[mark].node;
    }
    const yd_patch *patch = &terrace->plot->patch;
    yd_node_id node = YD_NODE_AIR;
    for (uint32_t at = patch->starts.items[column];
         at < patch->starts.items[column + 1] && patch->strata.items[at].top >= y; at++) {
        node = patch->strata.items[at].node;
    }
    return node;
}

yd_node_id yd_terrace_node(const yd_terrace *terrace, int x, int y, int z) {
    int last = terrace->plot->columns.width - 1;
    return node_in(terrace, yd_clamp(z, 0, last) * (last + 1) + yd_clamp(x, 0, last), y);
}

/* The heights are taken with the nodes of earlier mapchunks already in place. */
static void mark_node(yd_terrace *terrace, int x, int y, int z, uint16_t stuff, bool forced,
                      bool is_earlier) {
    const yd_columns *columns = &terrace->plot->columns;
    x -= columns->x;
    z -= columns->z;
    if (x < 0 || x >= columns->width || z < 0 || z >= columns->width) {
        return;
    }
    int column = z * columns->width + x;
    yd_node_id node = terrace->flora->stuffs.items[stuff].node;
    if (is_earlier && y >= terrace->bottom && y <= terrace->top && y >= terrace->heights[column] &&
        terrace->flora->recipe->nodes.items[node].walkable) {
        terrace->heights[column] = (int16_t)y;
        forced = true;
    }
    int above_ground = y - terrace->heights[column];
    if (abs(above_ground) <= 1 && (forced || node_in(terrace, column, y) == YD_NODE_AIR)) {
        set_mark(terrace, column, y, node);
    }
}

/* Chance cannot be foreseen, so a node counts if it is more likely than not. */
static void mark_schematic(yd_terrace *terrace, const yd_planting *planting, bool is_earlier) {
    const yd_species *species = &terrace->flora->species.items[planting->species];
    const yd_stencil *stencil = &species->stencils[planting->rotation];
    int y = planting->y;
    for (int slice = 0; slice < planting->height; slice++) {
        if (2 * species->decoration->schematic.slice_chances[slice] < YD_ALWAYS) {
            continue;
        }
        for (uint32_t i = stencil->slices[slice]; i < stencil->slices[slice + 1]; i++) {
            const yd_dab *dab = &stencil->dabs.items[i];
            if (2 * dab->chance > YD_ALWAYS) {
                mark_node(terrace, planting->x + dab->x, y, planting->z + dab->z, dab->stuff,
                          dab->forced, is_earlier);
            }
        }
        y++;
    }
}

void yd_terrace_mark(yd_terrace *terrace, const yd_planting *planting) {
    const yd_species *species = &terrace->flora->species.items[planting->species];
    if (!species->stuffs) {
        mark_schematic(terrace, planting, false);
        return;
    }
    bool forced = species->decoration->flags & YD_PLACE_BY_FORCE;
    for (int y = planting->y; y < planting->y + planting->height; y++) {
        mark_node(terrace, planting->x, y, planting->z, planting->stuff, forced, false);
    }
}

static bool reaches_in(const yd_terrace *terrace, const yd_planting *planting) {
    const yd_species *species = &terrace->flora->species.items[planting->species];
    if (species->stuffs) {
        return false;
    }
    const yd_stencil *stencil = &species->stencils[planting->rotation];
    const yd_columns *columns = &terrace->plot->columns;
    int x = planting->x - columns->x;
    int z = planting->z - columns->z;
    return x + stencil->high[0] >= 0 && x + stencil->low[0] < columns->width &&
           z + stencil->high[1] >= 0 && z + stencil->low[1] < columns->width &&
           planting->y + planting->height > terrace->bottom && planting->y <= terrace->top;
}

void yd_terrace_overhang(yd_terrace *terrace, const yd_plot *earlier) {
    for (size_t i = 0; i < earlier->plantings.count; i++) {
        if (reaches_in(terrace, &earlier->plantings.items[i])) {
            mark_schematic(terrace, &earlier->plantings.items[i], true);
        }
    }
}

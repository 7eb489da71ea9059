#include "predict/canopy.h"

#include "base/numbers.h"
#include "predict/planting.h"

enum { SIDE_DEPTH = 8 }; /* of the node that a cliff shows */

/* The trees around one column. */
typedef struct stand {
    const yd_stratum *ground;
    float layers;          /* how many crowns lie over a place, on average */
    float weight;          /* of all that have been considered */
    const yd_crown *crown; /* one of them, chosen by weight */
} stand;

static yd_class kind_of(const yd_flora *flora, const yd_stratum *stratum) {
    return flora->stuffs.items[stratum->node].kind;
}

static yd_material material_of(const yd_flora *flora, yd_node_id node) {
    return flora->stuffs.items[node].material;
}

static const yd_stratum *next_solid(const yd_flora *flora, const yd_stratum *from,
                                    const yd_stratum *last) {
    while (from < last && kind_of(flora, from) < YD_CAP) {
        from++;
    }
    return from;
}

/* The highest liquid from `from` down to the solid at `end`, or null. */
static const yd_stratum *liquid_among(const yd_flora *flora, const yd_stratum *from,
                                      const yd_stratum *end) {
    while (from < end && kind_of(flora, from) != YD_LIQUID) {
        from++;
    }
    return from < end ? from : nullptr;
}

/* The first air from `from` down with at least this many nodes above its floor, or null. */
static const yd_stratum *next_gap(const yd_flora *flora, const yd_stratum *from,
                                  const yd_stratum *last, int least) {
    for (const yd_stratum *open = from; open < last; open++) {
        if (kind_of(flora, open) == YD_EMPTY &&
            open->top - next_solid(flora, open, last)->top >= least) {
            return open;
        }
    }
    return nullptr;
}

/* Returns its floor. */
static const yd_stratum *glimpse_gap(const yd_flora *flora, const yd_stratum *open,
                                     const yd_stratum *last, yd_glimpse *seen) {
    const yd_stratum *floor = next_solid(flora, open, last);
    const yd_stratum *liquid = liquid_among(flora, open, floor);
    seen->gap.floor = material_of(flora, floor->node);
    seen->gap.floor_y = floor->top;
    seen->gap.ceiling_y = open->top + 1;
    seen->gap.water = liquid ? material_of(flora, liquid->node) : 0;
    seen->gap.water_y = liquid ? liquid->top : 0;
    return floor;
}

static void find_tallest_gap(const yd_flora *flora, const yd_stratum *ground,
                             const yd_stratum *last, yd_glimpse *seen) {
    for (const yd_stratum *open = next_gap(flora, ground, last, 1); open;) {
        const yd_stratum *floor = glimpse_gap(flora, open, last, seen);
        open = next_gap(flora, floor, last, open->top - floor->top + 1);
    }
}

/* Returns the highest solid. */
static const yd_stratum *glimpse_land(const yd_flora *flora, const yd_stratum *first,
                                      const yd_stratum *last, yd_glimpse *seen) {
    const yd_stratum *ground = next_solid(flora, first, last);
    const yd_stratum *liquid = liquid_among(flora, first, ground);
    const yd_stratum *side = ground;
    while (side < last && side[1].top >= ground->top - SIDE_DEPTH &&
           kind_of(flora, side + 1) >= YD_CAP) {
        side++;
    }
    yd_node_id dust = flora->recipe->biomes.items[ground->biome].dust;
    bool is_dusty = !liquid && yd_dust_settles(&flora->stuffs.items[ground->node], dust);
    *seen = (yd_glimpse){
        .top = material_of(flora, ground->node),
        .side = material_of(flora, side->node),
        .water = liquid ? material_of(flora, liquid->node) : 0,
        .dust = is_dusty ? material_of(flora, dust) : 0,
        .ground_y = ground->top,
        .water_y = liquid ? liquid->top : 0,
    };
    find_tallest_gap(flora, ground, last, seen);
    return ground;
}

/* From 0 up to 1, and always the same for a column and a purpose. */
static float lot_of(yd_columns columns, int column, size_t purpose) {
    uint64_t place = (uint64_t)(uint16_t)yd_column_x(columns, column) << 16 |
                     (uint16_t)yd_column_z(columns, column);
    return (float)(yd_scatter(place << 16 | purpose) >> 40) / (1 << 24);
}

static bool grows_at(const yd_species *species, const yd_stratum *ground) {
    return species->grows_in[ground->biome] && species->grows_on[ground->node] &&
           ground->top >= species->decoration->y_min && ground->top <= species->decoration->y_max;
}

/* Trees for each column. The engine drops the fraction of a square's count, once that reaches 1. */
static float density_from(float value, int side) {
    float area = (float)(side * side);
    float count = fmaxf(value, 0) * area;
    return fminf((count >= 1 ? floorf(count) : count) / area, 1);
}

/* One that must grow by something is counted only if that is the ground it grows on. */
static bool is_countable(const yd_species *species, const yd_stratum *ground) {
    return species->decoration->num_spawn_by <= 0 || species->grows_by[ground->node];
}

static void count_species(const yd_flora *flora, size_t number, yd_columns columns, stand *stands,
                          float *noise) {
    const yd_species *species = &flora->species.items[number];
    const yd_decoration *decoration = species->decoration;
    bool by_noise = decoration->flags & YD_PLACE_BY_NOISE;
    bool has_noise = false;
    int side = yd_planting_side(flora->recipe, decoration);
    for (int column = 0; column < yd_columns_count(columns); column++) {
        stand *here = &stands[column];
        if (!grows_at(species, here->ground) || !is_countable(species, here->ground) ||
            !yd_species_fits(flora, species, here->ground->top)) {
            continue;
        }
        if (by_noise && !has_noise) {
            yd_noise_map(&decoration->noise, YD_DECORATION_NOISE_SEED, columns, noise);
            has_noise = true;
        }
        float density = density_from(by_noise ? noise[column] : decoration->fill_ratio, side);
        float layers = density * species->crown.area;
        float weight = layers * (float)species->crown.top; /* the tall hide the short */
        here->layers += layers;
        here->weight += weight;
        if (lot_of(columns, column, number + 1) * here->weight < weight) {
            here->crown = &species->crown;
        }
    }
}

/* Crowns fall at random, so the share left open is that of Poisson's law. Where that comes to less
 * than one tree, some squares get a whole tree and the rest none. */
static void add_crown(const stand *trees, float lot, int step, yd_glimpse *seen) {
    float covered = 1 - expf(-trees->layers);
    float one_tree = fminf(trees->crown->area / (float)(step * step), 1);
    float least = fmaxf(one_tree, 1.0F / YD_FULL_COVERAGE);
    if (lot * least >= covered) {
        return;
    }
    seen->coverage = (uint8_t)lroundf(YD_FULL_COVERAGE * fmaxf(covered, least));
    seen->crown = trees->crown->material;
    seen->crown_bottom_y = seen->ground_y + trees->crown->bottom;
    seen->crown_top_y = seen->ground_y + trees->crown->top;
}

/* How far the ground climbs from this column to the next, along the steeper axis. A cliff on one
 * side is no slope, so each axis goes by its gentler side. */
static int rise_at(const yd_glimpse *glimpses, yd_columns columns, int column) {
    const int strides[] = {1, columns.width};
    int steepest = 0;
    for (size_t axis = 0; axis < YD_COUNT(strides); axis++) {
        int along = column / strides[axis] % columns.width;
        int gentlest = columns.step;
        for (int way = -1; way <= 1; way += 2) {
            if (along + way >= 0 && along + way < columns.width) {
                int beside = glimpses[column + way * strides[axis]].ground_y;
                gentlest = yd_min(gentlest, abs(beside - glimpses[column].ground_y));
            }
        }
        steepest = yd_max(steepest, gentlest);
    }
    return steepest;
}

void yd_glimpse_patch(const yd_flora *flora, yd_columns columns, const yd_patch *patch,
                      yd_glimpse *glimpses) {
    int count = yd_columns_count(columns);
    stand *stands = YD_NEW(stand, (size_t)count);
    float *noise = YD_NEW(float, (size_t)count);
    for (int column = 0; column < count; column++) {
        stands[column].ground = glimpse_land(flora, yd_patch_first(patch, column),
                                             yd_patch_last(patch, column), &glimpses[column]);
    }
    for (size_t number = 0; number < flora->species.count; number++) {
        if (flora->species.items[number].crown.material) {
            count_species(flora, number, columns, stands, noise);
        }
    }
    for (int column = 0; column < count; column++) {
        yd_glimpse *seen = &glimpses[column];
        if (stands[column].crown) {
            add_crown(&stands[column], lot_of(columns, column, 0), columns.step, seen);
        }
        if (seen->coverage >= YD_DENSE_LEAVES) { /* or a wooded slope shows a stripe of each step */
            seen->crown_top_y += rise_at(glimpses, columns, column) * 3 / 4;
        }
    }
    free(stands);
    free(noise);
}

static void add_ledges(const yd_flora *flora, const yd_stratum *first, const yd_stratum *last,
                       int least, yd_glimpsed_ledge ledge, yd_glimpsed_ledges *ledges) {
    const yd_stratum *open = next_gap(flora, next_solid(flora, first, last), last, least);
    size_t before = ledges->count;
    while (open) {
        const yd_stratum *floor = glimpse_gap(flora, open, last, &ledge.seen);
        YD_PUSH(*ledges, ledge);
        glimpse_land(flora, open, last, &ledge.seen);
        ledge.seen.dust = 0; /* which settles only on the highest */
        open = next_gap(flora, floor, last, least);
    }
    if (ledges->count == before + 1) {
        ledges->count--; /* the column's own glimpse has that gap */
    }
}

void yd_find_ledges(const yd_flora *flora, yd_columns columns, const yd_patch *patch,
                    const yd_glimpse *glimpses, yd_glimpsed_ledges *ledges) {
    for (int column = 0; column < yd_columns_count(columns); column++) {
        if (glimpses[column].gap.floor) {
            add_ledges(flora, yd_patch_first(patch, column), yd_patch_last(patch, column),
                       columns.step, (yd_glimpsed_ledge){column, glimpses[column]}, ledges);
        }
    }
}

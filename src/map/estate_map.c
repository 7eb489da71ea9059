#include "map/estate_map.h"

#include "base/memo.h"
#include "base/numbers.h"
#include "region/swatch.h"
#include "region/weights.h"

#include <xxhash.h>

enum { SAMPLES_WIDE = 4 }; /* at most, in a cell */
enum { PALETTES_MIB = 16 };
enum { SOMETHING = 1 }; /* for the top of a spot, since a region has no nodes */

constexpr float WAITING_GREY = 0.216F; /* 128 in sRGB */
constexpr float WATER[] = {0.016F, 0.125F, 0.24F};

/* Palettes */

typedef struct palette {
    bool is_ready, uses_materials;
    yd_swatch swatches[YD_LAYERS];
} palette;

typedef struct palette_order {
    const yd_region *region;
    const yd_layers *layers;
} palette_order;

static bool make_palette(void *context, yd_memento *made) {
    const palette_order *order = context;
    palette *colours = YD_NEW(palette, 1);
    colours->is_ready = order->layers->suits_a_map;
    colours->uses_materials = order->layers->uses_materials;
    for (int layer = 0; colours->is_ready && layer < YD_LAYERS; layer++) {
        yd_swatch_make(order->region, order->layers, layer, &colours->swatches[layer]);
    }
    *made = (yd_memento){colours, sizeof *colours, free};
    return true;
}

/* One region's spots */

typedef struct survey {
    const yd_region *region;
    const palette *colours;
    yd_slice slice;
} survey;

/* Samples that are farther apart than a metre would beat against the repeats of a texture. */
static yd_tint ground_colour(const survey *job, int x, int z, float height, int step) {
    if (!job->colours->is_ready) {
        return (yd_tint){{WAITING_GREY, WAITING_GREY, WAITING_GREY, 1}};
    }
    float weights[YD_LAYERS];
    yd_layer_weights(yd_composition_at(job->region, x, z, height), job->colours->uses_materials,
                     weights);
    yd_tint sum = {};
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        const yd_swatch *swatch = &job->colours->swatches[layer];
        if (weights[layer] > 0) {
            yd_tint_add(&sum, step == 1 ? yd_swatch_at(swatch, x, z) : swatch->mean,
                        weights[layer]);
        }
    }
    for (int i = 0; i < 3; i++) { /* water shows through a mask's holes */
        sum.parts[i] = (float)yd_within(yd_mix(WATER[i], sum.parts[i], sum.parts[3]), 0, 1);
    }
    return sum;
}

static yd_spot spot_at(const survey *job, int x, int z, int step) {
    float ceiling = (float)job->slice.high + 0.5F;
    float height = yd_region_height(job->region, x, z);
    float water = fminf(job->region->water_height, ceiling);
    if (fmaxf(height, water) < (float)job->slice.low - 0.5F) {
        return (yd_spot){};
    }
    yd_tint ground = ground_colour(job, x, z, height, step);
    yd_spot spot = height < water
                       ? yd_spot_of_liquid(WATER, true, ground.parts, water, water - height)
                       : yd_spot_of_ground(ground.parts, fminf(height, ceiling), height > ceiling);
    spot.top = SOMETHING;
    return spot;
}

static void add_spot(yd_spot *sum, const yd_spot *more, float share) {
    for (int i = 0; i < 3; i++) {
        sum->colour[i] += share * more->colour[i];
    }
    sum->surface += share * more->surface;
    sum->floor += share * more->floor;
    sum->clarity += share * more->clarity;
    sum->top |= more->top;
}

/* A cell may be wider than a region. Then it stands for one of those in it. */
static yd_spot average_cell(const survey *job, const int cell[2], int level) {
    const yd_region *region = job->region;
    int step = yd_max((1 << level) / SAMPLES_WIDE, 1);
    int first[2];
    int end[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = yd_max(cell[axis] << level, region->first[axis]) + step / 2;
        end[axis] = yd_min((cell[axis] + 1) << level, region->first[axis] + region->size[axis]);
    }
    yd_spot sum = {};
    int count = 0;
    for (int z = first[1]; z < end[1]; z += step) {
        for (int x = first[0]; x < end[0]; x += step) {
            yd_spot spot = spot_at(job, x, z, step);
            add_spot(&sum, &spot, 1);
            count += spot.top == SOMETHING;
        }
    }
    yd_spot mean = {};
    add_spot(&mean, &sum, 1 / (float)yd_max(count, 1));
    return mean;
}

static void fill_cells(const survey *job, const yd_map_area *cells, yd_spots *spots) {
    for (int z = cells->low[1]; z <= cells->high[1]; z++) {
        for (int x = cells->low[0]; x <= cells->high[0]; x++) {
            yd_spot spot = average_cell(job, (int[]){x, z}, spots->level);
            if (spot.top && !spots->items) {
                spots->items = YD_NEW(yd_spot, (size_t)spots->size[0] * (size_t)spots->size[1]);
            }
            if (spot.top) {
                spots->items[(z - spots->first[1]) * spots->size[0] + x - spots->first[0]] = spot;
            }
        }
    }
}

/* The spotter */

typedef struct estate_map {
    const yd_estate *estate;
    yd_race *race;
    yd_slice slice;
    yd_memo *palettes;
} estate_map;

static bool find_shared_cells(const yd_region *region, const yd_spots *spots, yd_map_area *cells) {
    for (int axis = 0; axis < 2; axis++) {
        int last = region->first[axis] + region->size[axis] - 1;
        cells->low[axis] = yd_max(region->first[axis] >> spots->level, spots->first[axis]);
        cells->high[axis] =
            yd_min(last >> spots->level, spots->first[axis] + spots->size[axis] - 1);
    }
    return cells->low[0] <= cells->high[0] && cells->low[1] <= cells->high[1];
}

static void read_spots(void *context, yd_spots *spots) {
    const estate_map *map = context;
    size_t count = map->estate->regions.count;
    for (size_t i = 0; i < count; i++) {
        const yd_region *region = &map->estate->regions.items[i];
        yd_map_area cells;
        if (!find_shared_cells(region, spots, &cells)) {
            continue;
        }
        palette_order order = {region, yd_race_layers(map->race, i)};
        uint64_t key = order.layers->revision * count + i + 1;
        const yd_memento *held = yd_memo_borrow(map->palettes, key, make_palette, &order);
        fill_cells(&(survey){region, held->value, map->slice}, &cells, spots);
        yd_memo_give_back(map->palettes, held);
        yd_layers_release(order.layers);
    }
}

static void destroy(void *context) {
    estate_map *map = context;
    yd_memo_destroy(map->palettes);
    free(map);
}

yd_spotter *yd_estate_spotter_create(const yd_estate *estate, yd_race *race, yd_slice slice) {
    estate_map *map = YD_NEW(estate_map, 1);
    *map = (estate_map){estate, race, slice, yd_memo_create(PALETTES_MIB * YD_MIB)};
    return yd_spotter_create_over((yd_spot_feed){map, read_spots, destroy});
}

uint64_t yd_estate_map_revision(const yd_estate *estate, yd_race *race) {
    uint64_t sum = 0;
    for (size_t i = 0; i < estate->regions.count; i++) {
        const yd_layers *layers = yd_race_layers(race, i);
        sum += layers->suits_a_map ? layers->revision + 1 : 0;
        yd_layers_release(layers);
    }
    return sum;
}

static uint64_t hash_region(const yd_region *region, const palette *colours, uint64_t hash) {
    size_t points = (size_t)region->size[0] * (size_t)region->size[1];
    int facts[] = {region->first[0], region->first[1], region->size[0], colours->is_ready,
                   colours->uses_materials};
    hash = XXH3_64bits_withSeed(facts, sizeof facts, hash);
    hash = XXH3_64bits_withSeed(region->heights, points * sizeof *region->heights, hash);
    hash = XXH3_64bits_withSeed(&region->water_height, sizeof region->water_height, hash);
    hash = XXH3_64bits_withSeed(region->start, sizeof region->start, hash);
    hash = XXH3_64bits_withSeed(region->range, sizeof region->range, hash);
    return XXH3_64bits_withSeed(colours->swatches, sizeof colours->swatches, hash);
}

uint64_t yd_estate_map_hash(const yd_estate *estate, yd_race *race) {
    uint64_t hash = 0;
    for (size_t i = 0; i < estate->regions.count; i++) {
        palette_order order = {&estate->regions.items[i], yd_race_layers(race, i)};
        yd_memento colours;
        make_palette(&order, &colours);
        hash = hash_region(order.region, colours.value, hash);
        free(colours.value);
        yd_layers_release(order.layers);
    }
    return hash;
}

yd_map_area yd_estate_map_area(const yd_estate *estate) {
    int size[2];
    yd_estate_size(estate, size);
    return (yd_map_area){{0, 0}, {size[0] - 1, size[1] - 1}};
}

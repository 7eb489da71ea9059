#include "bake/waters.h"

#include "base/numbers.h"

constexpr double LEAST_LAKE_SQUARE_METRES = 200000;
enum { LEAST_LAKE_PIXELS = 24 };
enum { SEEN = YD_BESIDE_LAKE, MOST_LAKES = YD_BESIDE_LAKE - 1 }; /* the mark is beside lake 0 */

typedef YD_ARRAY(uint32_t) pixel_list;

/* Of the nine around and at a pixel. Past an edge it is the pixel on that edge. */
static uint32_t neighbour(const yd_heightmap *map, uint32_t pixel, int which) {
    int x = yd_clamp((int)(pixel % (uint32_t)map->width) + which % 3 - 1, 0, map->width - 1);
    int z = yd_clamp((int)(pixel / (uint32_t)map->width) + which / 3 - 1, 0, map->height - 1);
    return (uint32_t)z * (uint32_t)map->width + (uint32_t)x;
}

static bool is_amid_flat(const yd_heightmap *map, uint32_t pixel) {
    if (map->metres[pixel] != map->metres[pixel - (pixel > 0)]) {
        return false; /* as nearly all are */
    }
    for (int i = 0; i < 9; i++) {
        if (map->metres[neighbour(map, pixel, i)] != map->metres[pixel]) {
            return false;
        }
    }
    return true;
}

/* Lists all that is joined to a pixel at its very height. True if that looks like a lake: it is
 * large and broad, and nearly all its rim is higher. A plain slopes, so half its rim is lower. */
static bool flood(const yd_heightmap *map, uint16_t *numbers, uint32_t first, pixel_list *flat) {
    float level = map->metres[first];
    size_t higher = 0;
    size_t lower = 0;
    size_t inner = 0;
    flat->count = 0;
    YD_PUSH(*flat, first);
    numbers[first] = SEEN;
    for (size_t next = 0; next < flat->count; next++) {
        inner += is_amid_flat(map, flat->items[next]);
        for (int i = 1; i < 9; i += 2) {
            uint32_t other = neighbour(map, flat->items[next], i);
            higher += map->metres[other] > level;
            lower += map->metres[other] < level;
            if (map->metres[other] == level && numbers[other] == 0) {
                numbers[other] = SEEN;
                YD_PUSH(*flat, other);
            }
        }
    }
    double area = (double)flat->count * map->pixel_metres[0] * map->pixel_metres[1];
    return flat->count >= LEAST_LAKE_PIXELS && area >= LEAST_LAKE_SQUARE_METRES &&
           inner * 3 > flat->count && lower * 8 < higher;
}

static void add_lake(const yd_heightmap *map, const pixel_list *flat, yd_lakes *lakes) {
    YD_PUSH(lakes->levels, map->metres[flat->items[0]]);
    for (size_t i = 0; i < flat->count * 9; i++) {
        uint16_t *number = &lakes->numbers[neighbour(map, flat->items[i / 9], (int)(i % 9))];
        if (*number == 0 || *number == SEEN) {
            *number = (uint16_t)(lakes->levels.count | YD_BESIDE_LAKE);
        }
    }
    for (size_t i = 0; i < flat->count; i++) {
        lakes->numbers[flat->items[i]] = (uint16_t)lakes->levels.count;
    }
}

yd_lakes yd_find_lakes(const yd_heightmap *map, double sea_metres) {
    yd_lakes lakes = {};
    if (!map->has_latitude) {
        return lakes;
    }
    size_t count = yd_heightmap_area(map);
    lakes.numbers = YD_NEW(uint16_t, count);
    pixel_list flat = {};
    for (uint32_t i = 0; i < count && lakes.levels.count < MOST_LAKES; i++) {
        if (lakes.numbers[i] == 0 && map->metres[i] > sea_metres && is_amid_flat(map, i) &&
            flood(map, lakes.numbers, i, &flat)) {
            add_lake(map, &flat, &lakes);
        }
    }
    for (size_t i = 0; i < count; i++) {
        lakes.numbers[i] = lakes.numbers[i] == SEEN ? 0 : lakes.numbers[i];
    }
    free(flat.items);
    return lakes;
}

void yd_lakes_destroy(yd_lakes *lakes) {
    free(lakes->numbers);
    free(lakes->levels.items);
    *lakes = (yd_lakes){};
}

/* Borgefors's chamfer distance, in thirds of a pixel. One sweep looks back and the other ahead. */
static void sweep(const yd_heightmap *map, uint8_t *thirds, bool backward) {
    size_t count = yd_heightmap_area(map);
    for (size_t step = 0; step < count; step++) {
        uint32_t pixel = (uint32_t)(backward ? count - 1 - step : step);
        for (int i = 0; thirds[pixel] > 0 && i < 4; i++) {
            int by_way = thirds[neighbour(map, pixel, backward ? 8 - i : i)] + (i % 2 ? 3 : 4);
            thirds[pixel] = (uint8_t)yd_min(thirds[pixel], by_way);
        }
    }
}

void yd_deepen_waters(yd_heightmap *map, const yd_lakes *lakes, double sea_metres,
                      double node_metres) {
    constexpr double BED_SLOPE = 0.12;
    size_t count = yd_heightmap_area(map);
    uint8_t *thirds = YD_NEW(uint8_t, count);
    for (size_t i = 0; i < count; i++) {
        bool in_lake = lakes->numbers && lakes->numbers[i] && lakes->numbers[i] < YD_BESIDE_LAKE;
        thirds[i] = in_lake || map->metres[i] == (float)sea_metres ? UINT8_MAX : 0;
    }
    sweep(map, thirds, false);
    sweep(map, thirds, true);
    double third_metres = fmin(map->pixel_metres[0], map->pixel_metres[1]) / 3;
    for (size_t i = 0; i < count; i++) {
        if (thirds[i] > 0) {
            double depth =
                fmin(thirds[i] * third_metres * BED_SLOPE, YD_DEEPEST_BED_NODES * node_metres);
            map->metres[i] -= (float)depth;
        }
    }
    free(thirds);
}

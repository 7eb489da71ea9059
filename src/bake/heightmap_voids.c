/* heightmap_voids.c: fills voids as a stiff sheet under some tension would span them. So slopes
 * carry on into a void, and a missing summit is a summit again.
 *
 * A copy of half the size is filled first, and gives each void its first value. A fixed number of
 * sweeps then settles those near known ground, so the time is linear in the pixels. */
#include "bake/heightmap_parts.h"
#include "base/numbers.h"

enum { SWEEPS = 24, BLOCK = 4 };

/* Against stiffness, for one pixel. It grows with the square of a pixel's size, so over a wide void
 * tension wins, and slopes do not run away. */
constexpr float FINEST_TENSION = 0.01F;

/* Each step goes this much too far, which does the work of more than twice as many sweeps. */
constexpr float OVERSHOOT = 1.6F;

typedef struct place {
    uint16_t x, z;
} place;

typedef YD_ARRAY(place) place_list;

/* Past an edge, the pixel on that edge. */
static float value_at(const yd_heightmap *map, int x, int z) {
    return yd_heightmap_row(map, yd_clamp(z, 0, map->height - 1))[yd_clamp(x, 0, map->width - 1)];
}

static bool has_voids(const yd_heightmap *map) {
    for (size_t i = 0; i < yd_heightmap_area(map); i++) {
        if (isnan(map->metres[i])) {
            return true;
        }
    }
    return false;
}

/* NaN if all four are. */
static float mean_of_four(const yd_heightmap *map, int x, int z) {
    float sum = 0;
    float known = 0;
    for (int i = 0; i < 4; i++) {
        float value = value_at(map, x + i % 2, z + i / 2);
        if (!isnan(value)) {
            sum += value;
            known++;
        }
    }
    return known > 0 ? sum / known : NAN;
}

static yd_heightmap halve(const yd_heightmap *map) {
    yd_heightmap half = {.width = (map->width + 1) / 2, .height = (map->height + 1) / 2};
    half.metres = YD_NEW(float, yd_heightmap_area(&half));
    for (int z = 0; z < half.height; z++) {
        for (int x = 0; x < half.width; x++) {
            yd_heightmap_row(&half, z)[x] = mean_of_four(map, 2 * x, 2 * z);
        }
    }
    return half;
}

/* Bilinear, at the middle of a pixel of the map that `half` was made from. */
static float enlarged_at(const yd_heightmap *half, int x, int z) {
    int near_x = x / 2;
    int near_z = z / 2;
    int far_x = near_x + (x % 2 ? 1 : -1);
    int far_z = near_z + (z % 2 ? 1 : -1);
    float sides = value_at(half, far_x, near_z) + value_at(half, near_x, far_z);
    return (9 * value_at(half, near_x, near_z) + 3 * sides + value_at(half, far_x, far_z)) / 16;
}

/* The voids within a block or two of known ground. Farther in, the coarser copy is smooth enough.
 */
static place_list list_shallow_voids(const yd_heightmap *map) {
    int across = map->width / BLOCK + 3;
    bool *is_near = YD_NEW(bool, (size_t)across *(size_t)(map->height / BLOCK + 3));
    for (int z = 0; z < map->height; z++) {
        for (int x = 0; x < map->width; x += isnan(value_at(map, x, z)) ? 1 : BLOCK - x % BLOCK) {
            for (int i = 0; i < 9 && !isnan(value_at(map, x, z)); i++) {
                is_near[(z / BLOCK + i / 3) * across + x / BLOCK + i % 3] = true;
            }
        }
    }
    place_list voids = {};
    for (int z = 0; z < map->height; z++) {
        const float *row = yd_heightmap_row(map, z);
        for (int x = 0; x < map->width; x++) {
            if (isnan(row[x]) && is_near[(z / BLOCK + 1) * across + x / BLOCK + 1]) {
                YD_PUSH(voids, (place){(uint16_t)x, (uint16_t)z});
            }
        }
    }
    free(is_near);
    return voids;
}

/* The sum of the four pixels that an offset reaches as it is turned. */
static float ring(const yd_heightmap *map, place at, int dx, int dz) {
    return value_at(map, at.x + dx, at.z + dz) + value_at(map, at.x - dz, at.z + dx) +
           value_at(map, at.x - dx, at.z - dz) + value_at(map, at.x + dz, at.z - dx);
}

/* A Gauss-Seidel step for the Laplacian squared, less `tension` times the Laplacian. */
static float settled_at(const yd_heightmap *map, place at, float tension) {
    float pull =
        (8 + tension) * ring(map, at, 1, 0) - 2 * ring(map, at, 1, 1) - ring(map, at, 2, 0);
    return pull / (20 + 4 * tension);
}

typedef struct limits {
    float low, high;
} limits;

static void settle(yd_heightmap *map, const place_list *voids, float tension, limits within) {
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t i = 0; i < voids->count; i++) {
            place at = voids->items[sweep % 2 ? voids->count - 1 - i : i];
            float *value = &yd_heightmap_row(map, at.z)[at.x];
            *value += OVERSHOOT * (settled_at(map, at, tension) - *value);
            *value = *value < within.low ? within.low : *value;
            *value = *value > within.high ? within.high : *value;
        }
    }
}

static void fill(yd_heightmap *map, float tension, limits within) {
    if (!has_voids(map)) {
        return;
    }
    yd_heightmap half = halve(map);
    fill(&half, fminf(4 * tension, 100), within);
    place_list voids = list_shallow_voids(map);
    for (int z = 0; z < map->height; z++) {
        float *row = yd_heightmap_row(map, z);
        for (int x = 0; x < map->width; x++) {
            row[x] = isnan(row[x]) ? enlarged_at(&half, x, z) : row[x];
        }
    }
    yd_heightmap_destroy(&half);
    settle(map, &voids, tension, within);
    free(voids.items);
}

void yd_heightmap_fill_voids(yd_heightmap *map, float low, float high) {
    fill(map, FINEST_TENSION, (limits){low, high});
}

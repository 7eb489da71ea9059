/* heightmap_steps.c: with only 256 levels, a gentle slope is a flight of terraces. Each becomes a
 * ramp again, from its lower edge to its upper one. A flat that has only one of those is a lake,
 * the sea or a summit, and stays as it is. */
#include "bake/heightmap_parts.h"
#include "base/numbers.h"

/* Lengths of a step along an axis and a diagonal, in a ratio close to the root of two. */
enum { STRAIGHT = 10, DIAGONAL = 14, UNREACHED = UINT16_MAX };

/* How far a pixel is from the edges of its terrace. */
typedef struct edges {
    uint16_t lower, upper;
} edges;

static void learn_from(edges *own, float level, edges other, float other_level, int length) {
    if (other_level == level) {
        own->lower = (uint16_t)yd_min(own->lower, other.lower + length);
        own->upper = (uint16_t)yd_min(own->upper, other.upper + length);
    } else if (other_level < level) {
        own->lower = (uint16_t)yd_min(own->lower, length / 2);
    } else if (other_level > level) {
        own->upper = (uint16_t)yd_min(own->upper, length / 2);
    }
}

/* One pass of a chamfer distance transform, forward or backward as `way` is 1 or -1. */
static void sweep(const yd_heightmap *map, edges *distances, int way) {
    static const int behind[][3] = {
        {1, 0, STRAIGHT}, {-1, 1, DIAGONAL}, {0, 1, STRAIGHT}, {1, 1, DIAGONAL}};
    for (int z = way > 0 ? 0 : map->height - 1; z >= 0 && z < map->height; z += way) {
        for (int x = way > 0 ? 0 : map->width - 1; x >= 0 && x < map->width; x += way) {
            int here = z * map->width + x;
            for (size_t i = 0; i < YD_COUNT(behind); i++) {
                int other_x = x - way * behind[i][0];
                int other_z = z - way * behind[i][1];
                if (other_x >= 0 && other_x < map->width && other_z >= 0 && other_z < map->height) {
                    int other = other_z * map->width + other_x;
                    learn_from(&distances[here], map->metres[here], distances[other],
                               map->metres[other], behind[i][2]);
                }
            }
        }
    }
}

void yd_heightmap_smooth_steps(yd_heightmap *map, float step) {
    size_t count = yd_heightmap_area(map);
    edges *distances = YD_NEW(edges, count);
    for (size_t i = 0; i < count; i++) {
        distances[i] = (edges){UNREACHED, UNREACHED};
    }
    sweep(map, distances, 1);
    sweep(map, distances, -1);
    sweep(map, distances, 1); /* for terraces that wind */
    for (size_t i = 0; i < count; i++) {
        float lower = distances[i].lower;
        float upper = distances[i].upper;
        if (lower < UNREACHED && upper < UNREACHED) {
            map->metres[i] += step * (lower / (lower + upper) - 0.5F);
        }
    }
    free(distances);
}

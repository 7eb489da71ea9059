#include "region/estate.h"

#include "base/numbers.h"

const yd_region *yd_estate_region_at(const yd_estate *estate, int x, int z) {
    for (size_t i = 0; i < estate->regions.count; i++) {
        const yd_region *region = &estate->regions.items[i];
        if (x >= region->first[0] && x < region->first[0] + region->size[0] &&
            z >= region->first[1] && z < region->first[1] + region->size[1]) {
            return region;
        }
    }
    return nullptr;
}

float yd_region_height(const yd_region *region, int x, int z) {
    int column = yd_clamp(x - region->first[0], 0, region->size[0] - 1);
    int row = yd_clamp(z - region->first[1], 0, region->size[1] - 1);
    return region->heights[row * region->size[0] + column];
}

void yd_estate_size(const yd_estate *estate, int size[2]) {
    size[0] = size[1] = 0;
    for (size_t i = 0; i < estate->regions.count; i++) {
        const yd_region *region = &estate->regions.items[i];
        for (int axis = 0; axis < 2; axis++) {
            size[axis] = yd_max(size[axis], region->first[axis] + region->size[axis]);
        }
    }
}

yd_estate_bounds yd_estate_measure(const yd_estate *estate) {
    yd_estate_bounds bounds = {.lowest = INFINITY, .highest = -INFINITY};
    yd_estate_size(estate, bounds.size);
    for (size_t i = 0; i < estate->regions.count; i++) {
        const yd_region *region = &estate->regions.items[i];
        for (int point = 0; point < region->size[0] * region->size[1]; point++) {
            float height = region->heights[point];
            bounds.lowest = height < bounds.lowest ? height : bounds.lowest;
            bounds.highest = height > bounds.highest ? height : bounds.highest;
        }
    }
    return bounds;
}

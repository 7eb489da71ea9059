#include "region/outlook.h"

#include "base/numbers.h"

constexpr double WIDEST_VIEW_METRES = 1024; /* of a larger estate it shows a part */
constexpr double DISTANCE_IN_WIDTHS = 0.7;
constexpr double RISE_IN_WIDTHS = 0.33;
constexpr double CLEARANCE_METRES = 10;

/* The point of any region that is nearest to `point`, since the middle may be in a gap. */
static const yd_region *move_onto_land(const yd_estate *estate, int point[2]) {
    const yd_region *nearest = estate->regions.items;
    int wanted[2] = {point[0], point[1]};
    double least = INFINITY;
    for (size_t i = 0; i < estate->regions.count; i++) {
        const yd_region *region = &estate->regions.items[i];
        int x = yd_clamp(wanted[0], region->first[0], region->first[0] + region->size[0]);
        int z = yd_clamp(wanted[1], region->first[1], region->first[1] + region->size[1]);
        double distance = hypot(x - wanted[0], z - wanted[1]);
        if (distance < least) {
            least = distance;
            nearest = region;
            point[0] = x;
            point[1] = z;
        }
    }
    return nearest;
}

yd_vantage yd_estate_outlook(const yd_estate *estate, double yaw) {
    yd_estate_bounds bounds = yd_estate_measure(estate);
    int target[2] = {bounds.size[0] / 2, bounds.size[1] / 2};
    const yd_region *region = move_onto_land(estate, target);
    double level = fmaxf(yd_region_height(region, target[0], target[1]), region->water_height);
    double width = fmin(yd_max(bounds.size[0], bounds.size[1]), WIDEST_VIEW_METRES);
    double distance = DISTANCE_IN_WIDTHS * width;
    double height = fmax(level + RISE_IN_WIDTHS * width, bounds.highest + CLEARANCE_METRES);
    return (yd_vantage){
        .eye = {target[0] + distance * sin(yd_radians(yaw)), height,
                target[1] - distance * cos(yd_radians(yaw))},
        .pitch = -yd_degrees(atan2(height - level, distance)),
    };
}

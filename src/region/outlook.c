#include "region/outlook.h"

#include "base/numbers.h"

constexpr double WIDEST_VIEW_METRES = 1024; /* of a larger estate it shows a part */
constexpr double NARROWEST_VIEW_METRES = 40;
constexpr double DISTANCE_IN_WIDTHS = 0.7;
constexpr double RISE_IN_WIDTHS = 0.33;
constexpr double CLEARANCE_METRES = 10;
constexpr int SHORE_METRES = 8;
constexpr int STEP_METRES = 4;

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

/* Around the dry land and its shores, or with none, the whole estate. Returns its longer side. */
static int find_middle(const yd_estate *estate, const int size[2], int middle[2]) {
    int low[2] = {size[0], size[1]};
    int high[2] = {0, 0};
    for (size_t i = 0; i < estate->regions.count; i++) {
        const yd_region *region = &estate->regions.items[i];
        int columns = region->size[0] / STEP_METRES;
        for (int point = 0; point < columns * region->size[1] / STEP_METRES; point++) {
            int at[2] = {region->first[0] + point % columns * STEP_METRES,
                         region->first[1] + point / columns * STEP_METRES};
            bool is_dry = yd_region_height(region, at[0], at[1]) > region->water_height;
            for (int axis = 0; is_dry && axis < 2; axis++) {
                low[axis] = yd_clamp(at[axis] - SHORE_METRES, 0, low[axis]);
                high[axis] = yd_clamp(at[axis] + SHORE_METRES, high[axis], size[axis]);
            }
        }
    }
    middle[0] = (low[0] + high[0]) / 2;
    middle[1] = (low[1] + high[1]) / 2;
    return yd_max(abs(high[0] - low[0]), abs(high[1] - low[1]));
}

yd_vantage yd_estate_outlook(const yd_estate *estate, double yaw) {
    yd_estate_bounds bounds = yd_estate_measure(estate);
    int target[2];
    double width = yd_within(find_middle(estate, bounds.size, target), NARROWEST_VIEW_METRES,
                             WIDEST_VIEW_METRES);
    const yd_region *region = move_onto_land(estate, target);
    double level = fmaxf(yd_region_height(region, target[0], target[1]), region->water_height);
    double distance = DISTANCE_IN_WIDTHS * width;
    double height = fmax(level + RISE_IN_WIDTHS * width, bounds.highest + CLEARANCE_METRES);
    yd_heading ahead = yd_heading_of(yaw);
    return (yd_vantage){
        .eye = {target[0] - distance * ahead.x, height, target[1] - distance * ahead.z},
        .pitch = -yd_degrees(atan2(height - level, distance)),
    };
}

#include "view/footing.h"

#include "base/numbers.h"

constexpr int USUAL_NODES = 12; /* ahead, from where the whole ring is in view */
constexpr int FARTHEST_NODES = 160;
constexpr int DEEPEST_NODES = 1024;
constexpr int HIGHEST_STEP_NODES = 8;
constexpr int SEARCH_NODES = 5;
constexpr int APPROACH_NODES = 4; /* that should be clear, in front of the gate */
constexpr int HALF_FRAME = YD_GATE_FRAME_NODES / 2;

/* What is wrong with a site, in nodes that it might be moved to put that right. */
constexpr double BLOCKED_COST = 0.5;
constexpr double OVERHANG_COST = 1.5;

typedef enum filling { OPEN, LEAFY, FIRM } filling;

typedef struct probe {
    yd_terrain_reader *reader;
    const yd_estate *estate;
    yd_error *error;
    bool failed;
} probe;

static filling filling_of_estate(const yd_estate *estate, const int node[3]) {
    const yd_region *region = yd_estate_region_at(estate, node[YD_X], node[YD_Z]);
    return region && node[YD_Y] + 0.5 <= yd_region_height(region, node[YD_X], node[YD_Z]) ? FIRM
                                                                                          : OPEN;
}

static filling filling_at(probe *world, const double point[3]) {
    int node[3];
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = (int)lround(point[axis]);
    }
    if (world->estate) {
        return filling_of_estate(world->estate, node);
    }
    const yd_section *section = nullptr;
    world->failed = world->failed || !yd_terrain_read(world->reader, yd_key_of_node(node, 0),
                                                      &section, world->error);
    if (!section) {
        return OPEN;
    }
    yd_cell cell = *yd_section_cell(section, yd_cell_around(node, 0));
    yd_section_release(section);
    if (cell.ground_top || cell.liquid_top) {
        return FIRM;
    }
    return cell.coverage ? LEAFY : OPEN;
}

static void find_target(probe *world, const yd_pose *pose, double target[3]) {
    yd_basis basis = yd_pose_basis(pose);
    for (int nodes = USUAL_NODES; basis.ahead[YD_Y] < 0 && nodes <= FARTHEST_NODES; nodes++) {
        for (int axis = 0; axis < 3; axis++) {
            target[axis] = pose->eye[axis] + (double)nodes * basis.ahead[axis];
        }
        if (filling_at(world, target) != OPEN) {
            return;
        }
    }
    yd_heading ahead = yd_heading_of(pose->yaw);
    target[YD_X] = pose->eye[YD_X] + USUAL_NODES * ahead.x;
    target[YD_Y] = pose->eye[YD_Y];
    target[YD_Z] = pose->eye[YD_Z] + USUAL_NODES * ahead.z;
}

/* Moves the point up out of the ground, or down on to it. */
static bool settle(probe *world, double point[3]) {
    for (int risen = 0; filling_at(world, point) == FIRM; risen++) {
        if (risen == HIGHEST_STEP_NODES) {
            return false;
        }
        point[YD_Y]++;
    }
    for (int fallen = 0; fallen < DEEPEST_NODES; fallen++) {
        if (filling_at(world, (double[]){point[YD_X], point[YD_Y] - 1, point[YD_Z]}) == FIRM) {
            return true;
        }
        point[YD_Y]--;
    }
    return false;
}

static filling filling_beside(probe *world, const yd_gate_site *site, int x, int y, int z) {
    double point[3];
    yd_gate_to_world(site, (double[]){x, y, z}, point);
    return filling_at(world, point);
}

static double cost_of(probe *world, const yd_gate_site *site) {
    double cost = 0;
    for (int x = -HALF_FRAME; x <= HALF_FRAME; x++) {
        cost += filling_beside(world, site, x, -HALF_FRAME - 1, 0) == FIRM ? 0 : OVERHANG_COST;
        for (int y = -HALF_FRAME; y <= HALF_FRAME; y++) {
            for (int z = 0; z <= APPROACH_NODES; z++) {
                cost += filling_beside(world, site, x, y, z) == OPEN ? 0 : BLOCKED_COST;
            }
        }
    }
    return cost;
}

static bool search(probe *world, const double target[3], int facing, yd_gate_site *best) {
    double least = INFINITY;
    for (int north = -SEARCH_NODES; north <= SEARCH_NODES; north++) {
        for (int east = -SEARCH_NODES; east <= SEARCH_NODES; east++) {
            double foot[3] = {target[YD_X] + east, target[YD_Y], target[YD_Z] + north};
            if (hypot(east, north) >= least || !settle(world, foot)) {
                continue;
            }
            yd_gate_site site = {.facing = facing};
            for (int axis = 0; axis < 3; axis++) {
                site.base[axis] = (int32_t)lround(foot[axis]);
            }
            double cost = hypot(east, north) + cost_of(world, &site);
            if (cost < least) {
                least = cost;
                *best = site;
            }
        }
    }
    return isfinite(least);
}

bool yd_find_footing(yd_terrain *terrain, const yd_estate *estate, const yd_pose *pose,
                     yd_gate_site *site, yd_error *error) {
    probe world = {yd_terrain_reader_create(terrain), estate, .error = error};
    double target[3];
    find_target(&world, pose, target);
    long quarter_turns = lround(remainder(pose->yaw, 360) / 90);
    bool found =
        search(&world, target, (int)(YD_GATE_FACINGS - quarter_turns) % YD_GATE_FACINGS, site);
    yd_terrain_reader_destroy(world.reader);
    return !world.failed &&
           (found || yd_fail(error, "there is no open ground ahead for a gate to stand on"));
}

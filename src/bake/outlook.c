/* Where a player begins in a bake, and where a camera does. */
#include "bake/parts.h"
#include "base/numbers.h"

enum { DIRECTIONS = 16 };

static yd_bake_column column_at(yd_bake_cursor *cursor, double x, double z) {
    const yd_bake_layout *layout = &cursor->bake->layout;
    yd_bake_spot spot = {.x = (int)lround(x), .z = (int)lround(z)};
    spot.along_x = yd_bake_place_of(layout, 0, spot.x);
    spot.along_z = yd_bake_place_of(layout, 1, spot.z);
    return yd_bake_cursor_column(cursor, &spot);
}

static int surface_of(yd_bake_column column) { return yd_max(column.ground, column.water); }

/* How many nodes it is worth going to get away from such a place. */
static double hardship(yd_bake_cursor *cursor, double x, double z) {
    enum { STRIDE = 6, FREEZING = 36, WOODED = 46 };
    yd_bake_column here = column_at(cursor, x, z);
    double cost = (here.cover == YD_SOIL ? 0 : 500) + (here.heat < FREEZING ? 300 : 0);
    cost += here.humidity >= WOODED ? 150 : 0;
    for (int side = 0; side < 4; side++) {
        int away = side % 2 ? STRIDE : -STRIDE;
        yd_bake_column beside =
            column_at(cursor, x + (side / 2 ? 0 : away), z + (side / 2 ? away : 0));
        cost += 40 * yd_clamp(abs(beside.ground - here.ground) - 1, 0, 8);
        cost += beside.water > beside.ground ? 200 : 0;
    }
    return here.water > here.ground ? cost + 2 * YD_WORLD_RADIUS : cost;
}

static double metres_near(const yd_survey *survey, double x, double z) {
    return survey->metres_at(survey->context,
                             (int)yd_within(survey->origin[0] + x, 0, survey->size[0] - 1),
                             (int)yd_within(survey->origin[1] + z, 0, survey->size[1] - 1));
}

/* How far the land around a pixel rises above it, as a root mean square in metres. */
static double grandeur(const yd_survey *survey, double x, double z, const double radii[2]) {
    double foot = metres_near(survey, x, z);
    double sum = 0;
    for (int i = 0; i < 2 * DIRECTIONS; i++) {
        double angle = M_PI * i / DIRECTIONS;
        double part = i % 2 ? 1 : 0.7;
        double rise = metres_near(survey, x + part * radii[0] * cos(angle),
                                  z + part * radii[1] * sin(angle)) -
                      foot;
        sum += rise > 0 ? rise * rise : 0;
    }
    bool is_dry = foot > survey->zero_metres + 4 * survey->node_metres;
    return is_dry ? sqrt(sum / (2 * DIRECTIONS)) : 0;
}

/* A heightmap names no place, so this finds the valley with the grandest mountains around it,
 * within the middle of the map. */
static void find_valley(const yd_bake *bake, double node[2]) {
    enum { STEPS = 20 }; /* to each side */
    const yd_survey *survey = &bake->survey;
    const double *pixel_nodes = bake->layout.pixel_nodes;
    double strides[2];
    double radii[2];
    for (int axis = 0; axis < 2; axis++) {
        double half = fmin(survey->size[axis] / 2.0, YD_WORLD_RADIUS / pixel_nodes[axis]);
        strides[axis] = 0.75 * half / STEPS;
        radii[axis] = fmin(half / 4, 2500 / pixel_nodes[axis]);
    }
    double best = 0;
    for (int j = -STEPS; j <= STEPS; j++) {
        for (int i = -STEPS; i <= STEPS; i++) {
            double worth = grandeur(survey, i * strides[0], j * strides[1], radii) *
                           (1 - 0.1 * hypot(i, j) / STEPS);
            if (worth > best) {
                best = worth;
                node[0] = i * strides[0] * pixel_nodes[0];
                node[1] = j * strides[1] * pixel_nodes[1];
            }
        }
    }
}

/* Along a sunflower's spiral, which thins as it widens, until nowhere farther could be better. */
void yd_bake_choose_spawn(const yd_bake *bake, int spawn[3]) {
    constexpr double GOLDEN_ANGLE = 2.399963;
    yd_bake_cursor cursor = {.bake = bake, .glances = bake->survey.context != nullptr};
    double middle[2] = {};
    if (bake->survey.is_heightmap) {
        find_valley(bake, middle);
    } else if (bake->estate) {
        middle[0] = (bake->facts.low[0] + bake->facts.high[0]) / 2.0;
        middle[1] = (bake->facts.low[1] + bake->facts.high[1]) / 2.0;
    }
    double room = YD_WORLD_RADIUS - 100 - fmax(fabs(middle[0]), fabs(middle[1]));
    double best = INFINITY;
    double distance = 0;
    for (int i = 0; distance < fmin(best, room); i++) {
        double x = round(middle[0] + distance * cos(i * GOLDEN_ANGLE));
        double z = round(middle[1] + distance * sin(i * GOLDEN_ANGLE));
        double cost = distance + hardship(&cursor, x, z);
        if (cost < best) {
            best = cost;
            spawn[0] = (int)x;
            spawn[1] = surface_of(column_at(&cursor, x, z)) + 1;
            spawn[2] = (int)z;
        }
        distance += 1 + distance * 0.004;
    }
    yd_bake_cursor_end(&cursor);
}

typedef struct prospect {
    double worth;   /* much land in sight, and high land most of all */
    double skyline; /* the steepest rise to it */
} prospect;

static prospect look_along(yd_bake_cursor *cursor, const double eye[3], double yaw, double reach) {
    enum { STEPS = 40 };
    prospect seen = {.skyline = -1};
    yd_heading ahead = yd_heading_of(yaw);
    for (int step = 1; step <= STEPS; step++) {
        double distance = reach * step / STEPS;
        yd_bake_column column =
            column_at(cursor, eye[0] + distance * ahead.x, eye[2] + distance * ahead.z);
        double rise = (surface_of(column) - eye[1]) / distance;
        if (rise > seen.skyline) {
            seen.skyline = rise;
            seen.worth += column.ground > column.water ? 1 + 8 * fmax(rise, 0) * step / STEPS : 0.4;
        }
    }
    return seen;
}

/* Well above the trees and half way up the hills around, but not so low that they loom. */
static double eye_height(yd_bake_cursor *cursor, const int spawn[3], double reach) {
    enum { RINGS = 8, CLEARANCE = 50 };
    constexpr double STEEPEST_SKYLINE = 0.4;
    double eye = spawn[1];
    for (int i = 0; i < RINGS * DIRECTIONS; i++) {
        double distance = reach * (i % RINGS + 1) / (4 * RINGS);
        double angle = 2 * M_PI * i / (RINGS * DIRECTIONS);
        int ground =
            column_at(cursor, spawn[0] + distance * cos(angle), spawn[2] + distance * sin(angle))
                .ground;
        eye = fmax(eye, fmax(yd_mix(spawn[1], ground, 0.55), ground - STEEPEST_SKYLINE * distance));
    }
    return eye + CLEARANCE;
}

void yd_bake_choose_view(const yd_bake *bake, yd_bake_facts *facts) {
    const yd_bake_layout *layout = &bake->layout;
    double pixel_nodes = fmin(layout->pixel_nodes[0], layout->pixel_nodes[1]);
    double half_width = yd_min(layout->tiles[0], layout->tiles[1]) * YD_TILE_CELLS / 2.0;
    double reach = fmin(fmin(half_width, 512) * pixel_nodes, 6000);
    yd_bake_cursor cursor = {.bake = bake, .glances = bake->survey.context != nullptr};
    facts->eye[0] = facts->spawn[0];
    facts->eye[1] = eye_height(&cursor, facts->spawn, reach);
    facts->eye[2] = facts->spawn[2];
    prospect prospects[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++) {
        prospects[i] = look_along(&cursor, facts->eye, 360.0 * i / DIRECTIONS, reach);
    }
    double best = -1;
    for (int i = 0; i < DIRECTIONS; i++) {
        double worth = prospects[(i + DIRECTIONS - 1) % DIRECTIONS].worth + prospects[i].worth +
                       prospects[(i + 1) % DIRECTIONS].worth;
        if (worth > best) {
            best = worth;
            facts->yaw = 360.0 * i / DIRECTIONS;
            facts->pitch = yd_within(yd_degrees(atan(prospects[i].skyline)) - 14, -20, 10);
        }
    }
    yd_bake_cursor_end(&cursor);
}

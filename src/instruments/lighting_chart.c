#include "instruments/lighting_chart.h"

#include "base/numbers.h"
#include "instruments/stage.h"

enum { LAST = YD_SECTION_WIDTH - 1, MIDDLE = YD_SECTION_WIDTH / 2, FLOOR = 7 };

/* Says whether there is rock at a node above the floor. */
typedef bool rock_map(int x, int height, int z);

/* Scenes */

static bool open_ground(int, int, int) { return false; }

static bool narrow_pit(int x, int height, int z) {
    return height <= 1 && (x != MIDDLE || z != MIDDLE);
}

static bool wide_pit(int x, int height, int z) {
    return height <= 3 && (abs(x - MIDDLE) > 2 || abs(z - MIDDLE) > 2);
}

/* A roof three nodes up, that reaches out six from a cliff. */
static bool overhang(int x, int height, int) {
    return height <= 6 && (x >= MIDDLE + 6 || (x >= MIDDLE && height > 3));
}

/* A tunnel three nodes square, into a cliff. */
static bool cave(int x, int height, int z) {
    return height <= 8 && x >= MIDDLE && (abs(z - MIDDLE) > 1 || height > 3 || x == LAST);
}

static const struct probe {
    const char *place;
    rock_map *rock;
    double x; /* from the middle */
} probes[] = {
    {"open ground", open_ground, 0},
    {"pit, 1 wide and 1 deep", narrow_pit, 0},
    {"pit, 5 wide and 3 deep: middle", wide_pit, 0},
    {"pit, 5 wide and 3 deep: by the wall", wide_pit, 2.4},
    {"overhang: 3 nodes out", overhang, -3},
    {"overhang: 1 node in", overhang, 0},
    {"overhang: 3 nodes in", overhang, 2},
    {"overhang: at the back", overhang, 5.4},
    {"cave mouth: 2 nodes out", cave, -2},
    {"cave mouth: 1 node in", cave, 0},
    {"cave mouth: 4 nodes in", cave, 3},
    {"cave mouth: 8 nodes in", cave, 7},
    {"cave mouth: 14 nodes in", cave, 13},
};

static bool is_rock(rock_map *rock, int x, int y, int z) {
    return y <= FLOOR || rock(x, y - FLOOR, z);
}

/* Luanti's rule: the sun's light goes straight down, and otherwise loses one level at each step. */
static uint8_t light_from_neighbours(const yd_draft *draft, int cell) {
    int light = 0;
    for (int side = 0; side < YD_SIDES; side++) {
        int beside = yd_cell_coordinate(cell, yd_side_axis(side)) + yd_side_sign(side);
        int step = yd_side_sign(side) * yd_cell_stride(yd_side_axis(side));
        int theirs = beside >= 0 && beside <= LAST ? draft->lights[cell + step] : 0;
        bool sun_above = side == YD_UP && (beside > LAST || theirs == YD_SUNLIGHT);
        light = yd_max(light, sun_above ? YD_SUNLIGHT : theirs - 1);
    }
    return (uint8_t)light;
}

static void build(yd_stage *stage, rock_map *rock, const char *name) {
    yd_draft *draft = stage->draft;
    yd_stage_clear(stage);
    yd_cell solid = yd_cell_of_node(YD_SOLID, yd_stage_material(stage, yd_string_of(name), 0));
    uint16_t index = yd_draft_intern(draft, &solid);
    memset(draft->lights, 0, sizeof draft->lights);
    for (bool changed = true; changed;) {
        changed = false;
        for (int cell = YD_SECTION_CELLS - 1; cell >= 0; cell--) {
            if (is_rock(rock, yd_cell_coordinate(cell, YD_X), yd_cell_coordinate(cell, YD_Y),
                        yd_cell_coordinate(cell, YD_Z))) {
                draft->indices[cell] = index;
            } else if (draft->lights[cell] < YD_SUNLIGHT) {
                uint8_t light = light_from_neighbours(draft, cell);
                changed |= light != draft->lights[cell];
                draft->lights[cell] = light;
            }
        }
    }
}

/* Of a picture that is one pixel. */
static bool read_light(yd_stage *stage, yd_stage_setup setup, double light[3], yd_error *error) {
    setup.camera.width = setup.camera.height = 1;
    setup.camera.fov = 1e-3;
    yd_exact_pixel *pixel = yd_stage_shoot(stage, &setup, error);
    for (int channel = 0; pixel && channel < 3; channel++) {
        light[channel] = pixel->light[channel];
    }
    free(pixel);
    return pixel != nullptr;
}

/* Occlusion */

static bool reaches_sky(rock_map *rock, const double from[3], const double way[3]) {
    constexpr double STEP_NODES = 0.05;
    for (int step = 1;; step++) {
        int node[3];
        for (int axis = 0; axis < 3; axis++) {
            node[axis] = (int)floor(from[axis] + step * STEP_NODES * way[axis] + 0.5);
        }
        if (is_rock(rock, node[YD_X], node[YD_Y], node[YD_Z])) {
            return false;
        }
        if (node[YD_Y] > MIDDLE || step * STEP_NODES > 4 * YD_SECTION_WIDTH) {
            return true;
        }
    }
}

/* Points spread evenly over a disc, and lifted onto the hemisphere, fall by the cosine. */
static double integrate_sky(rock_map *rock, const double from[3]) {
    enum { RAYS = 4096 };
    constexpr double GOLDEN_ANGLE = 2.399963229728653;
    int reached = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        double radius = sqrt((ray + 0.5) / RAYS);
        double way[] = {radius * cos(ray * GOLDEN_ANGLE), sqrt(1 - radius * radius),
                        radius * sin(ray * GOLDEN_ANGLE)};
        reached += reaches_sky(rock, from, way);
    }
    return (double)reached / RAYS;
}

static bool chart_occlusion(yd_stage *stage, yd_lighting_chart *chart, yd_error *error) {
    yd_sky overcast = yd_usual_sky();
    overcast.has_sun = false;
    for (const struct probe *probe = probes; probe < probes + YD_COUNT(probes); probe++) {
        double point[] = {MIDDLE + probe->x, FLOOR + 0.501, MIDDLE};
        yd_stage_setup setup = {
            .camera.pose = {{point[YD_X], point[YD_Y] + 0.3, point[YD_Z]}, 0, -90},
            .sky = &overcast};
        double lights[2][3];
        for (int covered = 0; covered < 2; covered++) {
            build(stage, covered ? probe->rock : open_ground, "stone");
            if (!read_light(stage, setup, lights[covered], error)) {
                return false;
            }
        }
        YD_PUSH(chart->occlusion, (yd_occlusion_reading){probe->place, lights[1][1] / lights[0][1],
                                                         integrate_sky(probe->rock, point)});
    }
    return true;
}

/* Haze */

static bool read_contrast(yd_stage *stage, yd_stage_setup setup, double contrast[3],
                          yd_error *error) {
    double black[3];
    build(stage, cave, "black");
    if (!read_light(stage, setup, black, error)) {
        return false;
    }
    build(stage, cave, "white");
    if (!read_light(stage, setup, contrast, error)) {
        return false;
    }
    for (int channel = 0; channel < 3; channel++) {
        contrast[channel] -= black[channel];
    }
    return true;
}

/* Looks east at the cliff above the cave. */
static bool chart_haze(yd_stage *stage, double far_nodes, yd_lighting_chart *chart,
                       yd_error *error) {
    static const double shares[] = {1 / 128.0, 1 / 32.0, 1 / 16.0, 0.125, 0.25,
                                    0.5,       0.75,     0.9,      0.99};
    for (size_t i = 0; i < YD_COUNT(shares); i++) {
        yd_haze_reading reading = {.distance_nodes = shares[i] * far_nodes};
        yd_stage_setup setup = {
            .camera.pose = {{MIDDLE - 0.5 - reading.distance_nodes, FLOOR + 6, MIDDLE}, -90, 0},
            .clear_air = true};
        double whole[3];
        if (!read_contrast(stage, setup, whole, error)) {
            return false;
        }
        setup.clear_air = false;
        setup.far_nodes = far_nodes;
        if (!read_contrast(stage, setup, reading.left, error)) {
            return false;
        }
        for (int channel = 0; channel < 3; channel++) {
            reading.left[channel] /= whole[channel];
        }
        YD_PUSH(chart->haze, reading);
    }
    return true;
}

bool yd_lighting_chart_measure(double far_nodes, yd_lighting_chart *chart, yd_error *error) {
    *chart = (yd_lighting_chart){};
    yd_stage stage = yd_stage_create(nullptr, 0);
    bool ok = chart_haze(&stage, far_nodes, chart, error) && chart_occlusion(&stage, chart, error);
    yd_stage_destroy(&stage);
    return ok;
}

void yd_lighting_chart_destroy(yd_lighting_chart *chart) {
    free(chart->haze.items);
    free(chart->occlusion.items);
}

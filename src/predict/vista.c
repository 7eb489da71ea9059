#include "predict/vista.h"

#include "base/numbers.h"

enum {
    STEP_NODES = 32,
    REACH_STEPS = 32,
    WIDTH = 2 * REACH_STEPS + 1,
    CLOSE_STEPS = 3,
    CLEARANCE_NODES = 56, /* above all that is close */
    RAYS = 36,
    RAYS_ASIDE = 4, /* of the middle one, that are in view */
};

constexpr double PITCH = -10;

static const yd_glimpse *glimpse_at(const yd_glimpse *around, int east, int north) {
    return &around[(REACH_STEPS + north) * WIDTH + REACH_STEPS + east];
}

static int top_of(const yd_glimpse *glimpse) {
    return glimpse->water ? yd_max(glimpse->water_y, glimpse->ground_y) : glimpse->ground_y;
}

static int height_of_eye(const yd_glimpse *around) {
    int highest = top_of(glimpse_at(around, 0, 0));
    for (int north = -CLOSE_STEPS; north <= CLOSE_STEPS; north++) {
        for (int east = -CLOSE_STEPS; east <= CLOSE_STEPS; east++) {
            highest = yd_max(highest, top_of(glimpse_at(around, east, north)));
        }
    }
    return highest + CLEARANCE_NODES;
}

static double yaw_of(int ray) { return ray * 360.0 / RAYS; }

/* How much of the screen the dry land along a ray takes. Far land counts for more, or a cliff would
 * be the best view of all. */
static double worth_of(const yd_glimpse *around, int eye_y, int ray) {
    yd_heading ahead = yd_heading_of(yaw_of(ray));
    double skyline = -1;
    double worth = 0;
    for (int step = CLOSE_STEPS; step <= REACH_STEPS; step++) {
        const yd_glimpse *there =
            glimpse_at(around, (int)lround(ahead.x * step), (int)lround(ahead.z * step));
        double slope = (double)(top_of(there) - eye_y) / (step * STEP_NODES);
        if (there->top && slope > skyline) {
            worth += there->water ? 0 : step * fmin(slope - skyline, 0.03);
            skyline = slope;
        }
    }
    return worth;
}

yd_vista yd_vista_from_origin(yd_predictor *predictor) {
    yd_columns columns = {-REACH_STEPS * STEP_NODES, -REACH_STEPS * STEP_NODES, STEP_NODES, WIDTH};
    yd_glimpse *around = YD_NEW(yd_glimpse, (size_t)yd_columns_count(columns));
    yd_predictor_glimpse(predictor, columns, around);
    int eye_y = height_of_eye(around);
    yd_vista best = {.eye = {0, eye_y, 0}, .pitch = PITCH};
    double most = 0;
    for (int middle = 0; middle < RAYS; middle++) {
        double worth = 0;
        for (int ray = middle - RAYS_ASIDE; ray <= middle + RAYS_ASIDE; ray++) {
            worth += worth_of(around, eye_y, ray);
        }
        if (worth > most) {
            most = worth;
            best.yaw = yaw_of(middle);
        }
    }
    free(around);
    return best;
}

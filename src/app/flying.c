#include "app/flying.h"

#include "base/numbers.h"

constexpr double HOURS_PER_SECOND = 3;
constexpr double SPEED_PER_NOTCH = 1.25;
constexpr double SLOWEST = 1;
constexpr double FASTEST = 4000;
constexpr double BOOST = 4;

yd_flying yd_flying_create(void) { return (yd_flying){.speed = 40}; }

static void move(const yd_flying *flying, const yd_controls *controls, double elapsed_s,
                 yd_pose *pose) {
    yd_basis basis = yd_pose_basis(pose);
    vec3 way = {0, (float)yd_controls_axis(controls, YD_DO_FLY_UP, YD_DO_FLY_DOWN), 0};
    glm_vec3_muladds(basis.ahead,
                     (float)yd_controls_axis(controls, YD_DO_FLY_FORWARD, YD_DO_FLY_BACK), way);
    glm_vec3_muladds(basis.right,
                     (float)yd_controls_axis(controls, YD_DO_FLY_RIGHT, YD_DO_FLY_LEFT), way);
    glm_vec3_normalize(way);
    double nodes =
        elapsed_s * flying->speed * (yd_controls_held(controls, YD_DO_FLY_FASTER) ? BOOST : 1);
    for (int axis = 0; axis < 3; axis++) {
        pose->eye[axis] =
            yd_within(pose->eye[axis] + nodes * way[axis], -YD_MAX_COORDINATE, YD_MAX_COORDINATE);
    }
}

void yd_fly(yd_flying *flying, yd_controls *controls, const yd_window *window, double elapsed_s,
            yd_pose *pose, double *hours) {
    for (SDL_Event event; yd_window_next_event(window, &event);) {
        if (yd_controls_handle_first(controls, &event, false) ||
            yd_controls_handle_last(controls, &event)) {
            continue;
        }
        if (event.type == SDL_MOUSEWHEEL) {
            flying->speed =
                yd_within(flying->speed * pow(SPEED_PER_NOTCH, event.wheel.y), SLOWEST, FASTEST);
        }
    }
    yd_controls_turn(controls, elapsed_s, &pose->yaw, &pose->pitch);
    move(flying, controls, elapsed_s, pose);
    int later = yd_controls_axis(controls, YD_DO_LATER, YD_DO_EARLIER);
    *hours = fmod(*hours + 24 + later * elapsed_s * HOURS_PER_SECOND, 24);
}

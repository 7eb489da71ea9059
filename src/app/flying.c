#include "app/flying.h"

#include "base/numbers.h"

const char yd_flying_help[] = "W A S D       fly\n"
                              "Space, Shift  up, down\n"
                              "Ctrl          fly faster\n"
                              "Wheel         speed\n"
                              "[ ]           time of day";

constexpr double HOURS_PER_SECOND = 3;
constexpr double SPEED_PER_NOTCH = 1.25;
constexpr double SLOWEST = 1;
constexpr double FASTEST = 4000;
constexpr double BOOST = 4;

yd_flying yd_flying_create(void) { return (yd_flying){.speed = 40}; }

static void move(const yd_flying *flying, double elapsed_s, yd_pose *pose) {
    yd_basis basis = yd_pose_basis(pose);
    vec3 way = {0, (float)yd_keys_held(SDL_SCANCODE_SPACE, SDL_SCANCODE_LSHIFT), 0};
    glm_vec3_muladds(basis.ahead, (float)yd_keys_held(SDL_SCANCODE_W, SDL_SCANCODE_S), way);
    glm_vec3_muladds(basis.right, (float)yd_keys_held(SDL_SCANCODE_D, SDL_SCANCODE_A), way);
    glm_vec3_normalize(way);
    double nodes = elapsed_s * flying->speed * (SDL_GetModState() & KMOD_CTRL ? BOOST : 1);
    for (int axis = 0; axis < 3; axis++) {
        pose->eye[axis] =
            yd_within(pose->eye[axis] + nodes * way[axis], -YD_MAX_COORDINATE, YD_MAX_COORDINATE);
    }
}

void yd_fly(yd_flying *flying, yd_controls *controls, double elapsed_s, yd_pose *pose,
            double *hours) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        yd_controls_handle_always(controls, &event);
        yd_controls_handle_mouse(controls, &event);
        if (event.type == SDL_MOUSEWHEEL) {
            flying->speed =
                yd_within(flying->speed * pow(SPEED_PER_NOTCH, event.wheel.y), SLOWEST, FASTEST);
        }
    }
    yd_controls_turn(controls, elapsed_s, &pose->yaw, &pose->pitch);
    move(flying, elapsed_s, pose);
    int later = yd_keys_held(SDL_SCANCODE_RIGHTBRACKET, SDL_SCANCODE_LEFTBRACKET);
    *hours = fmod(*hours + 24 + later * elapsed_s * HOURS_PER_SECOND, 24);
}

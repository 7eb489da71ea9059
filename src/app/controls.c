#include "app/controls.h"

#include "base/numbers.h"

#include <SDL.h>

const char yd_controls_help[] = "Click         look with the mouse\n"
                                "Esc           let go of the mouse\n"
                                "Arrows        look with the keys\n"
                                "W A S D       fly\n"
                                "Space, Shift  up, down\n"
                                "Ctrl          fly faster\n"
                                "Wheel         speed\n"
                                "[ ]           time of day\n"
                                "F1            this help\n"
                                "F2 or F12     screenshot\n"
                                "F3            position and frame time\n"
                                "Ctrl+Q        quit";

static const double DEGREES_PER_PIXEL = 0.15;
static const double DEGREES_PER_SECOND = 90;
static const double HOURS_PER_SECOND = 3;
static const double SPEED_PER_NOTCH = 1.25;
static const double SLOWEST = 1;
static const double FASTEST = 4000;
static const double BOOST = 4;
static const double LONGEST_STEP_S = 0.25; /* so that a stall does not fling the camera */

yd_controls yd_controls_create(void) { return (yd_controls){.speed = 40}; }

static void turn(yd_pose *pose, double right_degrees, double up_degrees) {
    pose->yaw = remainder(pose->yaw - right_degrees, 360);
    pose->pitch = yd_within(pose->pitch + up_degrees, -90, 90);
}

static void press(yd_controls *controls, SDL_Keysym key) {
    controls->pressed = true;
    controls->help_shown ^= key.sym == SDLK_F1;
    controls->overlay_hidden ^= key.sym == SDLK_F3;
    controls->screenshot |= key.sym == SDLK_F2 || key.sym == SDLK_F12;
    controls->quit |= key.sym == SDLK_q && key.mod & KMOD_CTRL;
    if (key.sym == SDLK_ESCAPE) {
        SDL_SetRelativeMouseMode(SDL_FALSE);
    }
}

static void handle(yd_controls *controls, const SDL_Event *event, yd_pose *pose) {
    if (event->type == SDL_QUIT) {
        controls->quit = true;
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        press(controls, event->key.keysym);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        SDL_SetRelativeMouseMode(SDL_TRUE);
    } else if (event->type == SDL_MOUSEMOTION && SDL_GetRelativeMouseMode()) {
        turn(pose, event->motion.xrel * DEGREES_PER_PIXEL, -event->motion.yrel * DEGREES_PER_PIXEL);
    } else if (event->type == SDL_MOUSEWHEEL) {
        double speed = controls->speed * pow(SPEED_PER_NOTCH, event->wheel.y);
        controls->speed = yd_within(speed, SLOWEST, FASTEST);
        controls->pressed = true;
    }
}

/* 1, -1 or 0. Keys go by their place, so that WASD is the same shape on every layout. */
static int held(SDL_Scancode more, SDL_Scancode less) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return keys[more] - keys[less];
}

static void fly(const yd_controls *controls, double elapsed_s, yd_pose *pose) {
    yd_basis basis = yd_pose_basis(pose);
    vec3 way = {0, (float)held(SDL_SCANCODE_SPACE, SDL_SCANCODE_LSHIFT), 0};
    glm_vec3_muladds(basis.ahead, (float)held(SDL_SCANCODE_W, SDL_SCANCODE_S), way);
    glm_vec3_muladds(basis.right, (float)held(SDL_SCANCODE_D, SDL_SCANCODE_A), way);
    glm_vec3_normalize(way);
    double nodes = elapsed_s * controls->speed * (SDL_GetModState() & KMOD_CTRL ? BOOST : 1);
    for (int axis = 0; axis < 3; axis++) {
        pose->eye[axis] =
            yd_within(pose->eye[axis] + nodes * way[axis], -YD_MAX_COORDINATE, YD_MAX_COORDINATE);
    }
}

void yd_controls_poll(yd_controls *controls, double elapsed_s, yd_pose *pose, double *hours) {
    controls->screenshot = controls->pressed = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        handle(controls, &event, pose);
    }
    elapsed_s = fmin(elapsed_s, LONGEST_STEP_S);
    double degrees = elapsed_s * DEGREES_PER_SECOND;
    turn(pose, degrees * held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT),
         degrees * held(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN));
    fly(controls, elapsed_s, pose);
    int later = held(SDL_SCANCODE_RIGHTBRACKET, SDL_SCANCODE_LEFTBRACKET);
    *hours = fmod(*hours + 24 + later * elapsed_s * HOURS_PER_SECOND, 24);
}

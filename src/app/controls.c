#include "app/controls.h"

#include "base/numbers.h"

const char yd_controls_help[] = "Click         look with the mouse\n"
                                "Esc           let go of the mouse\n"
                                "Arrows        look with the keys\n"
                                "F1            this help\n"
                                "F2 or F12     screenshot\n"
                                "F3            position and frame time\n"
                                "Ctrl+Q        quit";

constexpr double DEGREES_PER_PIXEL = 0.15;
constexpr double DEGREES_PER_SECOND = 90;

bool yd_controls_handle_always(yd_controls *controls, const SDL_Event *event) {
    bool is_key = event->type == SDL_KEYDOWN && !event->key.repeat;
    SDL_Keycode key = is_key ? event->key.keysym.sym : SDLK_UNKNOWN;
    bool quit = event->type == SDL_QUIT || (key == SDLK_q && event->key.keysym.mod & KMOD_CTRL);
    controls->pressed |= is_key || event->type == SDL_MOUSEWHEEL;
    controls->help_shown ^= key == SDLK_F1;
    controls->overlay_hidden ^= key == SDLK_F3;
    controls->screenshot |= key == SDLK_F2 || key == SDLK_F12;
    controls->quit |= quit;
    return quit || (key >= SDLK_F1 && key <= SDLK_F12);
}

bool yd_controls_handle_mouse(yd_controls *controls, const SDL_Event *event) {
    bool taken = SDL_GetRelativeMouseMode();
    if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE) {
        SDL_SetRelativeMouseMode(SDL_FALSE);
    } else if (event->type == SDL_MOUSEBUTTONDOWN && !taken) {
        SDL_SetRelativeMouseMode(SDL_TRUE);
    } else if (event->type == SDL_MOUSEMOTION && taken) {
        controls->turned[0] += event->motion.xrel * DEGREES_PER_PIXEL;
        controls->turned[1] -= event->motion.yrel * DEGREES_PER_PIXEL;
    } else {
        return false;
    }
    return true;
}

int yd_keys_held(SDL_Scancode more, SDL_Scancode less) {
    const Uint8 *keys = SDL_GetKeyboardState(nullptr);
    return keys[more] - keys[less];
}

void yd_controls_turn(yd_controls *controls, double elapsed_s, double *yaw, double *pitch) {
    double degrees = elapsed_s * DEGREES_PER_SECOND;
    double right =
        controls->turned[0] + degrees * yd_keys_held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT);
    double up = controls->turned[1] + degrees * yd_keys_held(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN);
    controls->turned[0] = controls->turned[1] = 0;
    *yaw = remainder(*yaw - right, 360);
    *pitch = yd_within(*pitch + up, -90, 90);
}

#include "window/controls.h"

#include "app/sdl.h"
#include "base/numbers.h"
#include "window/events.h"

constexpr double DEGREES_PER_COUNT = 0.15; /* of the mouse, at a speed of 1 */
constexpr double DEGREES_PER_SECOND = 90;

void yd_controls_destroy(yd_controls *controls) {
    free(controls->panel.typed.items);
    free(controls->asked.items);
}

static bool is_function_key(yd_input input) {
    return (input >= SDL_SCANCODE_F1 && input <= SDL_SCANCODE_F12) ||
           (input >= SDL_SCANCODE_F13 && input <= SDL_SCANCODE_F24);
}

static bool take_command(yd_controls *controls, yd_input input) {
    for (yd_action action = 0; action < YD_DO_LOOK_UP; action++) {
        if (!yd_binding_has(&controls->settings.keys[action], input)) {
            continue;
        }
        /* These act at once, since the next event may be meant for what they open. */
        if (action == YD_DO_SETTINGS) {
            yd_settings_panel_toggle(&controls->panel);
        } else if (action == YD_DO_MAP) {
            yd_map_controls_toggle(&controls->map);
        } else if (controls->map.open && (action == YD_DO_ZOOM_IN || action == YD_DO_ZOOM_OUT)) {
            yd_map_controls_zoom(&controls->map, action == YD_DO_ZOOM_IN ? 1 : -1);
        } else {
            YD_PUSH(controls->asked, action);
        }
        return true;
    }
    return false;
}

bool yd_controls_handle_first(yd_controls *controls, const SDL_Event *event, bool typing) {
    yd_settings_panel *panel = &controls->panel;
    yd_input input = yd_input_pressed(event);
    controls->down[yd_input_released(event)] = false;
    controls->pressed |= input || event->type == SDL_MOUSEWHEEL;
    if (yd_is_quit(event)) {
        controls->quit = true;
        return true;
    }
    if (panel->open && yd_settings_panel_handle(panel, event, &controls->settings)) {
        return true;
    }
    return ((!typing || is_function_key(input)) && take_command(controls, input)) || panel->open ||
           (!typing && yd_map_controls_handle(&controls->map, event));
}

bool yd_controls_handle_last(yd_controls *controls, const SDL_Event *event) {
    bool taken = yd_sdl()->SDL_GetRelativeMouseMode();
    double degrees = DEGREES_PER_COUNT * yd_settings_get(&controls->settings, YD_SET_MOUSE_SPEED);
    if (yd_is_press_of(event, SDLK_ESCAPE)) {
        yd_sdl()->SDL_SetRelativeMouseMode(SDL_FALSE);
    } else if (event->type == SDL_MOUSEBUTTONDOWN && !taken) {
        yd_sdl()->SDL_SetRelativeMouseMode(SDL_TRUE);
    } else if (event->type == SDL_MOUSEMOTION && taken) {
        controls->turned[0] += event->motion.xrel * degrees;
        controls->turned[1] -= event->motion.yrel * degrees;
    } else {
        yd_input input = yd_input_pressed(event);
        controls->down[input] = input != 0;
        return false;
    }
    return true;
}

void yd_controls_lend_mouse(yd_controls *controls, bool form_is_open) {
    bool wanted = form_is_open || controls->panel.open || controls->map.open;
    if (wanted && yd_sdl()->SDL_GetRelativeMouseMode()) {
        controls->mouse_borrowed = true;
        memset(&controls->down[YD_MOUSE], 0, YD_INPUT_COUNT - YD_MOUSE);
        yd_sdl()->SDL_SetRelativeMouseMode(SDL_FALSE);
    } else if (!wanted && controls->mouse_borrowed) {
        controls->mouse_borrowed = false;
        yd_sdl()->SDL_SetRelativeMouseMode(SDL_TRUE);
    }
}

bool yd_controls_held(const yd_controls *controls, yd_action action) {
    const yd_input *inputs = controls->settings.keys[action].inputs;
    return controls->down[inputs[0]] || controls->down[inputs[1]];
}

int yd_controls_axis(const yd_controls *controls, yd_action more, yd_action less) {
    return yd_controls_held(controls, more) - yd_controls_held(controls, less);
}

void yd_controls_turn(yd_controls *controls, double elapsed_s, double *yaw, double *pitch) {
    double degrees = elapsed_s * DEGREES_PER_SECOND;
    double right = degrees * yd_controls_axis(controls, YD_DO_LOOK_RIGHT, YD_DO_LOOK_LEFT);
    double up = degrees * yd_controls_axis(controls, YD_DO_LOOK_UP, YD_DO_LOOK_DOWN);
    *yaw = remainder(*yaw - right - controls->turned[0], 360);
    *pitch = yd_within(*pitch + up + controls->turned[1], -90, 90);
    controls->turned[0] = controls->turned[1] = 0;
}

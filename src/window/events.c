#include "window/events.h"

#include "base/numbers.h"

constexpr int PAGE_ROWS = 10;

bool yd_is_press_of(const SDL_Event *event, SDL_Keycode key) {
    return event->type == SDL_KEYDOWN && event->key.keysym.sym == key;
}

bool yd_is_enter(const SDL_Event *event) {
    return yd_is_press_of(event, SDLK_RETURN) || yd_is_press_of(event, SDLK_KP_ENTER);
}

bool yd_is_click(const SDL_Event *event) {
    return event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT;
}

bool yd_is_quit(const SDL_Event *event) {
    return event->type == SDL_QUIT ||
           (yd_is_press_of(event, SDLK_q) && event->key.keysym.mod & KMOD_CTRL);
}

int yd_rows_moved_by(const SDL_Event *event, int total) {
    if (event->type == SDL_MOUSEWHEEL) {
        return -event->wheel.y;
    }
    SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    return (key == SDLK_DOWN) - (key == SDLK_UP) +
           PAGE_ROWS * ((key == SDLK_PAGEDOWN) - (key == SDLK_PAGEUP)) +
           total * ((key == SDLK_END) - (key == SDLK_HOME));
}

int yd_first_row_shown(int first_row, int focus, int shown, int total) {
    int near_focus = yd_clamp(first_row, focus - shown + 1, focus);
    return yd_clamp(near_focus, 0, yd_max(total - shown, 0));
}

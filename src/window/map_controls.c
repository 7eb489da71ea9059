#include "window/map_controls.h"

#include "app/sdl.h"
#include "map/tile.h"
#include "window/events.h"

constexpr double COARSEST_SCALE = 128;
constexpr double DRAG_POINTS = 4; /* less is a click */
constexpr double KEY_POINTS = 64;

void yd_map_controls_toggle(yd_map_controls *controls) {
    controls->open = !controls->open;
    controls->panned = false;
    controls->pressed = false;
}

void yd_map_controls_zoom(yd_map_controls *controls, int steps) {
    double zoom = ldexp(controls->zoom, -steps);
    if (zoom >= YD_FINEST_SCALE && zoom <= COARSEST_SCALE) {
        controls->lens.scale = ldexp(controls->lens.scale, -steps);
        controls->zoom = zoom;
    }
}

static void pan(yd_map_controls *controls, double east, double north) {
    double *middle = controls->lens.middle;
    middle[0] = yd_within(middle[0] + east, -YD_MAP_REACH, YD_MAP_REACH);
    middle[1] = yd_within(middle[1] + north, -YD_MAP_REACH, YD_MAP_REACH);
    controls->panned = true;
}

/* What is under the pointer stays there. */
static void turn_wheel(yd_map_controls *controls, int notches) {
    double before[2];
    double after[2];
    yd_lens_locate(&controls->lens, controls->pointer, before);
    yd_map_controls_zoom(controls, yd_clamp(notches, -1, 1));
    yd_lens_locate(&controls->lens, controls->pointer, after);
    pan(controls, before[0] - after[0], before[1] - after[1]);
}

static void drag(yd_map_controls *controls) {
    double right = controls->pointer[0] - controls->pressed_at[0];
    double down = controls->pointer[1] - controls->pressed_at[1];
    controls->dragged |= hypot(right, down) > DRAG_POINTS;
    if (controls->dragged) {
        pan(controls, -right * controls->lens.scale, down * controls->lens.scale);
        memcpy(controls->pressed_at, controls->pointer, sizeof controls->pointer);
    }
}

static void click(yd_map_controls *controls, const yd_lens *lens) {
    yd_lens_locate(lens, controls->pointer, controls->target);
    controls->clicked = true;
}

static void press_key(yd_map_controls *controls, SDL_Keycode key) {
    int east = (key == SDLK_RIGHT) - (key == SDLK_LEFT);
    int north = (key == SDLK_UP) - (key == SDLK_DOWN);
    double nodes = KEY_POINTS * controls->lens.scale;
    if (east || north) {
        pan(controls, east * nodes, north * nodes);
    } else if (key == SDLK_HOME) {
        controls->panned = false;
    }
}

static bool ends_click(const SDL_Event *event) {
    return event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT;
}

static void handle_on_map(yd_map_controls *controls, const SDL_Event *event) {
    if (yd_is_press_of(event, SDLK_ESCAPE)) {
        yd_map_controls_toggle(controls);
    } else if (event->type == SDL_KEYDOWN) {
        press_key(controls, event->key.keysym.sym);
    } else if (event->type == SDL_MOUSEWHEEL) {
        turn_wheel(controls, event->wheel.y);
    } else if (yd_is_click(event)) {
        memcpy(controls->pressed_at, controls->pointer, sizeof controls->pointer);
        controls->pressed = true;
        controls->dragged = false;
    } else if (event->type == SDL_MOUSEMOTION && controls->pressed) {
        drag(controls);
    } else if (ends_click(event) && controls->pressed) {
        controls->pressed = false;
        if (!controls->dragged) {
            click(controls, &controls->lens);
        }
    }
}

static bool is_over_minimap(const yd_map_controls *controls) {
    yd_rect place = controls->minimap.place;
    double radius = place.width / 2;
    return !yd_sdl()->SDL_GetRelativeMouseMode() &&
           hypot(controls->pointer[0] - place.x - radius, controls->pointer[1] - place.y - radius) <
               radius;
}

/* At the middle of that point, since its corner may be where four nodes meet. */
static void point_at(yd_map_controls *controls, int x, int y) {
    controls->pointer[0] = x + 0.5;
    controls->pointer[1] = y + 0.5;
}

bool yd_map_controls_handle(yd_map_controls *controls, const SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION) {
        point_at(controls, event->motion.x, event->motion.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        point_at(controls, event->button.x, event->button.y);
    }
    if (controls->open) {
        handle_on_map(controls, event);
        return true;
    }
    bool is_click = yd_is_click(event) && is_over_minimap(controls);
    if (is_click) {
        click(controls, &controls->minimap);
    }
    return is_click;
}

#include "window/window.h"

#include "app/sdl.h"
#include "base/memory.h"
#include "base/numbers.h"

#include <unistd.h>

struct yd_window {
    SDL_Window *window;
    SDL_GLContext context;
    yd_painter *painter;
    bool vsync, full_screen; /* as last asked for */
    float interface_scale;   /* units of the desktop for each point */
    double least_frame_s, frame_due_s;
};

static bool start_video(void) {
    yd_sdl()->SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); /* Ctrl-C must work while we index */
    yd_sdl()->SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    if (yd_sdl()->SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    /* These two would show nobody anything. */
    const char *driver = yd_sdl()->SDL_GetCurrentVideoDriver();
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

bool yd_window_has_display(void) {
    /* Asked first because SDL's search for a display makes Wayland's library complain. */
    bool named = getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("SDL_VIDEODRIVER");
    if (!named) {
        return false;
    }
    yd_error error;
    if (!yd_sdl_load(&error)) {
        yd_log("%s", error.message);
        return false;
    }
    bool found = start_video();
    if (!found) { /* otherwise stay: an X server may restart when its last client leaves */
        yd_sdl()->SDL_Quit();
    }
    return found;
}

static bool open_window(yd_window *window, const char *title, int width, int height) {
    yd_sdl()->SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    yd_sdl()->SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    yd_sdl()->SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    yd_sdl()->SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    yd_sdl()->SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    yd_sdl()->SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    yd_sdl()->SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window->window = yd_sdl()->SDL_CreateWindow(
        title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window->context = window->window ? yd_sdl()->SDL_GL_CreateContext(window->window) : nullptr;
    if (window->context) {
        yd_sdl()->SDL_GL_SetSwapInterval(window->vsync);
    }
    return window->context != nullptr;
}

static bool set_up(yd_window *window, const char *title, int width, int height, yd_error *error) {
    if (!start_video() || !open_window(window, title, width, height)) {
        return yd_fail(error, "cannot open an OpenGL 4.5 window: %s; yonder render needs none",
                       yd_sdl()->SDL_GetError());
    }
    window->painter = yd_painter_create(error);
    return window->painter != nullptr;
}

yd_window *yd_window_create(const char *title, int width, int height, yd_error *error) {
    yd_window *window = YD_NEW(yd_window, 1);
    window->interface_scale = 1;
    if (!set_up(window, title, width, height, error)) {
        yd_window_destroy(window);
        return nullptr;
    }
    return window;
}

void yd_window_destroy(yd_window *window) {
    if (!window) {
        return;
    }
    yd_painter_destroy(window->painter);
    yd_sdl()->SDL_GL_DeleteContext(window->context);
    yd_sdl()->SDL_DestroyWindow(window->window);
    yd_sdl()->SDL_Quit();
    free(window);
}

void yd_window_hide(yd_window *window, bool hidden) {
    (hidden ? yd_sdl()->SDL_HideWindow : yd_sdl()->SDL_ShowWindow)(window->window);
}

void yd_window_size(const yd_window *window, int *width, int *height) {
    yd_sdl()->SDL_GL_GetDrawableSize(window->window, width, height);
    *width = yd_max(*width, 1);
    *height = yd_max(*height, 1);
}

/* Pixels for each point. */
static float density_of(const yd_window *window) {
    int pixels = 0;
    int units = 0;
    yd_sdl()->SDL_GL_GetDrawableSize(window->window, &pixels, nullptr);
    yd_sdl()->SDL_GetWindowSize(window->window, &units, nullptr);
    return window->interface_scale * (float)yd_max(pixels, 1) / (float)yd_max(units, 1);
}

void yd_window_apply(yd_window *window, const yd_settings *settings) {
    bool vsync = yd_settings_get(settings, YD_SET_VSYNC) != 0;
    bool full_screen = yd_settings_get(settings, YD_SET_FULL_SCREEN) != 0;
    double cap = yd_settings_get(settings, YD_SET_FRAME_CAP);
    if (vsync != window->vsync) {
        yd_sdl()->SDL_GL_SetSwapInterval(vsync);
    }
    if (full_screen != window->full_screen) {
        yd_sdl()->SDL_SetWindowFullscreen(window->window,
                                          full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
    window->vsync = vsync;
    window->full_screen = full_screen;
    window->least_frame_s = cap > 0 ? 1 / fmax(cap, 1) : 0;
    window->interface_scale = (float)yd_settings_get(settings, YD_SET_INTERFACE_SCALE);
    yd_painter_set_density(window->painter, density_of(window));
}

yd_rect yd_window_area(const yd_window *window) {
    int width = 0;
    int height = 0;
    yd_sdl()->SDL_GetWindowSize(window->window, &width, &height);
    return (yd_rect){0, 0, (float)width / window->interface_scale,
                     (float)height / window->interface_scale};
}

bool yd_window_next_event(const yd_window *window, SDL_Event *event) {
    if (yd_sdl()->SDL_PeepEvents(event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) <= 0) {
        return false;
    }
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        event->button.x = (Sint32)((float)event->button.x / window->interface_scale);
        event->button.y = (Sint32)((float)event->button.y / window->interface_scale);
    } else if (event->type == SDL_MOUSEMOTION) {
        event->motion.x = (Sint32)((float)event->motion.x / window->interface_scale);
        event->motion.y = (Sint32)((float)event->motion.y / window->interface_scale);
    }
    return true;
}

yd_painter *yd_window_painter(const yd_window *window) { return window->painter; }

/* Each frame is due a fixed time after the last was, so that oversleeping does not add up. */
static void wait_for_frame_cap(yd_window *window) {
    double now_s = yd_now_s();
    window->frame_due_s = fmax(window->frame_due_s + window->least_frame_s, now_s);
    if (window->frame_due_s > now_s) {
        usleep((useconds_t)(1e6 * (window->frame_due_s - now_s)));
    }
}

void yd_window_present(yd_window *window) {
    int width = 0;
    int height = 0;
    yd_window_size(window, &width, &height);
    yd_painter_finish(window->painter, width, height);
    yd_sdl()->SDL_GL_SwapWindow(window->window);
    wait_for_frame_cap(window);
}

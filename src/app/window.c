#include "app/window.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <SDL.h>

struct yd_window {
    SDL_Window *window;
    SDL_GLContext context;
    yd_painter *painter;
};

static bool start_video(void) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); /* Ctrl-C must work while we index */
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver(); /* these two would show nobody anything */
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

bool yd_window_has_display(void) {
    /* Asked first because SDL's search for a display makes Wayland's library complain. */
    bool named = getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("SDL_VIDEODRIVER");
    bool found = named && start_video();
    if (!found) { /* otherwise stay: an X server may restart when its last client leaves */
        SDL_Quit();
    }
    return found;
}

static bool open_window(yd_window *window, const char *title, int width, int height) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                      height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    window->context = window->window ? SDL_GL_CreateContext(window->window) : nullptr;
    if (window->context) {
        SDL_GL_SetSwapInterval(1);
    }
    return window->context != nullptr;
}

static bool set_up(yd_window *window, const char *title, int width, int height, yd_error *error) {
    if (!start_video() || !open_window(window, title, width, height)) {
        return yd_fail(error, "cannot open an OpenGL 4.5 window: %s; yonder render needs none",
                       SDL_GetError());
    }
    window->painter = yd_painter_create(error);
    return window->painter != nullptr;
}

yd_window *yd_window_create(const char *title, int width, int height, yd_error *error) {
    yd_window *window = YD_NEW(yd_window, 1);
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
    SDL_GL_DeleteContext(window->context);
    SDL_DestroyWindow(window->window);
    SDL_Quit();
    free(window);
}

void yd_window_size(const yd_window *window, int *width, int *height) {
    SDL_GL_GetDrawableSize(window->window, width, height);
    *width = yd_max(*width, 1);
    *height = yd_max(*height, 1);
}

yd_painter *yd_window_painter(const yd_window *window) { return window->painter; }

void yd_window_present(yd_window *window) {
    int width = 0;
    int height = 0;
    yd_window_size(window, &width, &height);
    yd_painter_finish(window->painter, width, height);
    SDL_GL_SwapWindow(window->window);
}

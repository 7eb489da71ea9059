#include "app/window.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "render/panel.h"

#include <SDL.h>
#include <SDL_ttf.h>

enum { FONT_POINTS = 14 };

struct yd_window {
    SDL_Window *window;
    SDL_GLContext context;
    TTF_Font *font;
    yd_panel *panel;
    bool has_text;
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
    SDL_Quit();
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
    window->context = window->window ? SDL_GL_CreateContext(window->window) : NULL;
    if (window->context) {
        SDL_GL_SetSwapInterval(1);
    }
    return window->context != NULL;
}

static bool set_up(yd_window *window, const char *title, int width, int height, yd_error *error) {
    if (!start_video() || !open_window(window, title, width, height)) {
        return yd_fail(error, "cannot open an OpenGL 4.5 window: %s; yonder render needs none",
                       SDL_GetError());
    }
    window->font = TTF_Init() == 0 ? TTF_OpenFont(YD_FONT_PATH, FONT_POINTS) : NULL;
    if (!window->font) {
        return yd_fail(error, "%s: cannot load the font; on Debian, install fonts-dejavu-core",
                       YD_FONT_PATH);
    }
    window->panel = yd_panel_create(error);
    return window->panel != NULL;
}

yd_window *yd_window_create(const char *title, int width, int height, yd_error *error) {
    yd_window *window = YD_NEW(yd_window, 1);
    if (!set_up(window, title, width, height, error)) {
        yd_window_destroy(window);
        return NULL;
    }
    return window;
}

void yd_window_destroy(yd_window *window) {
    if (!window) {
        return;
    }
    yd_panel_destroy(window->panel);
    TTF_CloseFont(window->font);
    TTF_Quit();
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

void yd_window_set_text(yd_window *window, const char *text) {
    SDL_Color white = {255, 255, 255, 255};
    SDL_Surface *drawn = TTF_RenderUTF8_Blended_Wrapped(window->font, text, white, 0);
    window->has_text = text[0] != '\0' && drawn;
    if (window->has_text) {
        yd_panel_set_text(window->panel, drawn->pixels, drawn->w, drawn->h, drawn->pitch);
    }
    SDL_FreeSurface(drawn);
}

void yd_window_present(yd_window *window) {
    if (window->has_text) {
        int width = 0;
        int height = 0;
        yd_window_size(window, &width, &height);
        yd_panel_draw(window->panel, height);
    }
    SDL_GL_SwapWindow(window->window);
}

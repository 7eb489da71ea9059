/* sdl.h: SDL and SDL_ttf, which only a window needs. They bring in some fifty other libraries, so
 * linking them would add 8 ms to every command.
 * Threads: any may load them. */
#ifndef YD_SDL_H
#define YD_SDL_H

#include "base/error.h"

#include <SDL.h>
#include <SDL_ttf.h>

#define YD_SDL_CALLS(X)                                                                            \
    X(SDL_CreateWindow)                                                                            \
    X(SDL_DestroyWindow)                                                                           \
    X(SDL_FreeSurface)                                                                             \
    X(SDL_GL_CreateContext)                                                                        \
    X(SDL_GL_DeleteContext)                                                                        \
    X(SDL_GL_GetDrawableSize)                                                                      \
    X(SDL_GL_SetAttribute)                                                                         \
    X(SDL_GL_SetSwapInterval)                                                                      \
    X(SDL_GL_SwapWindow)                                                                           \
    X(SDL_GetClipboardText)                                                                        \
    X(SDL_GetCurrentVideoDriver)                                                                   \
    X(SDL_GetDisplayUsableBounds)                                                                  \
    X(SDL_GetError)                                                                                \
    X(SDL_GetKeyFromScancode)                                                                      \
    X(SDL_GetKeyName)                                                                              \
    X(SDL_GetRelativeMouseMode)                                                                    \
    X(SDL_GetScancodeFromName)                                                                     \
    X(SDL_GetScancodeName)                                                                         \
    X(SDL_GetWindowSize)                                                                           \
    X(SDL_HideWindow)                                                                              \
    X(SDL_Init)                                                                                    \
    X(SDL_PeepEvents)                                                                              \
    X(SDL_PumpEvents)                                                                              \
    X(SDL_Quit)                                                                                    \
    X(SDL_SetHint)                                                                                 \
    X(SDL_SetRelativeMouseMode)                                                                    \
    X(SDL_SetWindowFullscreen)                                                                     \
    X(SDL_ShowWindow)                                                                              \
    X(SDL_WaitEventTimeout)                                                                        \
    X(SDL_free)                                                                                    \
    X(SDL_utf8strlen)

#define YD_TTF_CALLS(X)                                                                            \
    X(TTF_CloseFont)                                                                               \
    X(TTF_FontHeight)                                                                              \
    X(TTF_Init)                                                                                    \
    X(TTF_OpenFont)                                                                                \
    X(TTF_Quit)                                                                                    \
    X(TTF_RenderUTF8_Blended_Wrapped)                                                              \
    X(TTF_SetFontSize)

typedef struct yd_sdl_calls {
#define YD_DECLARE(name) typeof (&(name))(name);
    YD_SDL_CALLS(YD_DECLARE)
    YD_TTF_CALLS(YD_DECLARE)
#undef YD_DECLARE
} yd_sdl_calls;

/* Fails if they are not installed. A command asks this before it reads settings or opens a window.
 */
[[nodiscard]] bool yd_sdl_load(yd_error *error);

/* Loads them if need be, and asserts that they are installed. */
const yd_sdl_calls *yd_sdl(void);

#endif

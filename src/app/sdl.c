#include "app/sdl.h"

#include "base/library.h"

#include <assert.h>

static yd_sdl_calls calls;

#define LIST(name) {#name, (void *)&calls.name},
static const yd_library_call sdl_calls[] = {YD_SDL_CALLS(LIST)};
static const yd_library_call ttf_calls[] = {YD_TTF_CALLS(LIST)};
#undef LIST

static yd_library sdl = {.soname = YD_SDL_SONAME, .calls = sdl_calls, .count = YD_COUNT(sdl_calls)};
static yd_library ttf = {.soname = YD_TTF_SONAME, .calls = ttf_calls, .count = YD_COUNT(ttf_calls)};

bool yd_sdl_load(yd_error *error) {
    yd_error cause;
    return (yd_library_load_once(&sdl, &cause) && yd_library_load_once(&ttf, &cause)) ||
           yd_fail(error, "a window needs SDL 2 and SDL_ttf, so install them (%s)", cause.message);
}

const yd_sdl_calls *yd_sdl(void) {
    yd_error ignored;
    [[maybe_unused]] bool is_loaded = yd_sdl_load(&ignored);
    assert(is_loaded);
    return &calls;
}

#include "sound/libraries.h"

#include "base/library.h"

void yd_sound_hush(void) { setenv("ALSOFT_LOGLEVEL", "0", false); }

typedef void alsa_listener(const char *, int, const char *, int, const char *, ...);

static void ignore(const char *, int, const char *, int, const char *, ...) {}

/* Without a sound card, ALSA writes a dozen lines as OpenAL tries it. */
static void hush_alsa(void) {
    int (*set_listener)(alsa_listener *) = nullptr;
    yd_library_call call = {"snd_lib_error_set_handler", (void *)&set_listener};
    yd_error absent;
    if (yd_library_load("libasound.so.2", &call, 1, &absent)) {
        set_listener(ignore);
    }
}

bool yd_sound_calls_load(yd_sound_calls *calls, yd_error *error) {
#define LIST(name) {#name, (void *)&calls->name},
    const yd_library_call openal[] = {YD_OPENAL_CALLS(LIST)};
    const yd_library_call sndfile[] = {YD_SNDFILE_CALLS(LIST)};
#undef LIST
    hush_alsa();
    yd_error cause;
    return (yd_library_load(YD_OPENAL_SONAME, openal, YD_COUNT(openal), &cause) &&
            yd_library_load(YD_SNDFILE_SONAME, sndfile, YD_COUNT(sndfile), &cause)) ||
           yd_fail(error, "sound needs OpenAL and libsndfile, so install them (%s)", cause.message);
}

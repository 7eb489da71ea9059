/* libraries.h: OpenAL and libsndfile, which are loaded when the first sound is played. */
#ifndef YD_SOUND_LIBRARIES_H
#define YD_SOUND_LIBRARIES_H

#include "base/error.h"
#include "sound/sound.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <sndfile.h>

#define YD_OPENAL_CALLS(X)                                                                         \
    X(alBufferData)                                                                                \
    X(alDeleteBuffers)                                                                             \
    X(alDeleteSources)                                                                             \
    X(alGenBuffers)                                                                                \
    X(alGenSources)                                                                                \
    X(alGetSourcei)                                                                                \
    X(alListenerf)                                                                                 \
    X(alListenerfv)                                                                                \
    X(alSourcePlay)                                                                                \
    X(alSourceQueueBuffers)                                                                        \
    X(alSourceUnqueueBuffers)                                                                      \
    X(alSourcef)                                                                                   \
    X(alSourcefv)                                                                                  \
    X(alSourcei)                                                                                   \
    X(alcCloseDevice)                                                                              \
    X(alcCreateContext)                                                                            \
    X(alcDestroyContext)                                                                           \
    X(alcMakeContextCurrent)                                                                       \
    X(alcOpenDevice)

#define YD_SNDFILE_CALLS(X)                                                                        \
    X(sf_close)                                                                                    \
    X(sf_open_virtual)                                                                             \
    X(sf_readf_float)                                                                              \
    X(sf_seek)

typedef struct yd_sound_calls {
#define YD_DECLARE(name) typeof (&(name))(name);
    YD_OPENAL_CALLS(YD_DECLARE)
    YD_SNDFILE_CALLS(YD_DECLARE)
#undef YD_DECLARE
} yd_sound_calls;

[[nodiscard]] bool yd_sound_calls_load(yd_sound_calls *calls, yd_error *error);

#endif

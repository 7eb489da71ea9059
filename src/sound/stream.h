/* stream.h: one sound on its way through OpenAL.
 * Threads: the one whose context is current. */
#ifndef YD_SOUND_STREAM_H
#define YD_SOUND_STREAM_H

#include "sound/clip.h"
#include "sound/sound.h"

constexpr int YD_STREAM_BUFFERS = 4;

/* All zeroes is closed. */
typedef struct yd_sound_stream {
    const yd_sound_calls *calls;
    yd_clip *clip;
    ALuint source, buffers[YD_STREAM_BUFFERS];
    size_t filled; /* buffers, in all; they are used in turn */
} yd_sound_stream;

/* It stays closed if the file cannot be played. */
void yd_sound_stream_open(yd_sound_stream *stream, const yd_sound_calls *calls,
                          const yd_sound *sound);
void yd_sound_stream_close(yd_sound_stream *stream);

/* Follows the sound's gain and place, and keeps OpenAL supplied. False once it is over. */
bool yd_sound_stream_feed(yd_sound_stream *stream, const yd_sound *sound);

void yd_sound_set_listener(const yd_sound_calls *calls, const yd_listener *listener);

#endif

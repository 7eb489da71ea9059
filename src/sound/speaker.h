/* speaker.h: plays sounds, on a thread of its own that starts with the first. No call waits for a
 * device or a decoder. Without a device, each sound ends at once.
 * Threads: any. A process has one speaker at a time. */
#ifndef YD_SPEAKER_H
#define YD_SPEAKER_H

#include "sound/sound.h"

constexpr int YD_MOST_VOICES = 64;

typedef struct yd_speaker yd_speaker;

/* A sound that is playing. Once that has ended, the calls that take it do nothing. 0 is none. */
typedef uint64_t yd_voice;

yd_speaker *yd_speaker_create(void);
void yd_speaker_destroy(yd_speaker *speaker);

/* Until this is called, the volume is 0. */
void yd_speaker_listen(yd_speaker *speaker, const yd_listener *listener);

/* Gives 0 if all the voices are in use. */
yd_voice yd_speaker_play(yd_speaker *speaker, const yd_sound *sound);

bool yd_speaker_is_playing(yd_speaker *speaker, yd_voice voice);
void yd_speaker_stop(yd_speaker *speaker, yd_voice voice);
void yd_speaker_move(yd_speaker *speaker, yd_voice voice, const double at[3]);

/* Changes its gain by `per_second`, toward that one. It ends if it comes to 0. */
void yd_speaker_fade(yd_speaker *speaker, yd_voice voice, double per_second, double gain);

#endif

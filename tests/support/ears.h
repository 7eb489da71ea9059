/* ears.h: hears what OpenAL Soft plays, through its writer of WAV files. No device is opened. */
#ifndef YD_EARS_H
#define YD_EARS_H

#include "support/testing.h"

constexpr int EAR_RATE = 22050;

/* For this process, before its first sound, and for those that it starts. */
void open_ears(void);

/* How many frames have been played since a speaker last started. */
size_t frames_heard(void);

/* The left and the right, from 0 to 1. */
typedef struct loudness {
    double left, right;
} loudness;

/* Of one pitch, in the last tenth of a second. */
loudness hear_tone(double hertz);

/* The first frame at or after `from` that is not silent, or else frames_heard(). */
size_t first_sound_from(size_t from);

/* Of everything in those frames, as its root mean square. */
loudness hear_between(size_t from, size_t to);

/* How alike the left channel from that frame is to the start of a file: 1 is the same. */
double likeness(size_t from, const char *path);

/* An Ogg Vorbis file of a sine wave, of amplitude TONE_LOUDNESS in each channel. */
constexpr double TONE_LOUDNESS = 0.4;
void write_tone(const char *path, double hertz, double seconds, int channels);

#endif

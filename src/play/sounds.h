/* sounds.h: the sounds that a server plays. Each file is asked for when it is first played, so
 * that joining does not wait for a game's music.
 * Threads: the one that has the game's media. It needs no lock. */
#ifndef YD_SOUNDS_H
#define YD_SOUNDS_H

#include "net/media.h"
#include "play/objects.h"
#include "sound/speaker.h"

constexpr int YD_MOST_SOUNDS = 256;       /* that are playing, or waiting for their files */
constexpr int YD_MOST_SOUND_FILES = 4096; /* in one visit, */
constexpr int YD_MOST_SOUNDS_MIB = 128;   /* and their size */

typedef struct yd_sounds yd_sounds;

/* Unless they are `heard`, no file is asked for and each sound ends at once. */
yd_sounds *yd_sounds_create(bool heard);
void yd_sounds_destroy(yd_sounds *sounds);

/* It lives as long as they do, and is for any thread. */
yd_speaker *yd_sounds_speaker(const yd_sounds *sounds);

/* False if the message is not about sound. One that is malformed is passed over. */
bool yd_sounds_hear(yd_sounds *sounds, yd_reader message, const yd_media *media, double now_s);

/* Starts those whose files are at hand, moves those that are on objects, and tells the server of
 * those that have ended. */
void yd_sounds_step(yd_sounds *sounds, yd_media *media, const yd_objects *objects, double now_s,
                    yd_outbox *outbox);

#endif

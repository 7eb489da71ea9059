/* clip.h: decodes an Ogg Vorbis file a piece at a time, so that its length costs no memory.
 * Threads: each serves one. */
#ifndef YD_CLIP_H
#define YD_CLIP_H

#include "base/reader.h"
#include "sound/libraries.h"

constexpr int YD_CLIP_MOST_CHANNELS = 2;
constexpr int YD_CLIP_PIECE_FRAMES = 8192;

typedef struct yd_clip yd_clip;

typedef struct yd_clip_desc {
    yd_string file; /* borrowed for as long as the clip lives */
    bool loops;
    bool as_mono;   /* since only that can come from a direction */
    double start_s; /* counted from the end, if it is negative */
} yd_clip_desc;

typedef struct yd_clip_piece {
    int frames, channels, rate;
    int16_t samples[YD_CLIP_PIECE_FRAMES * YD_CLIP_MOST_CHANNELS];
} yd_clip_piece;

/* Null unless the file is Vorbis, of one or two channels and at most 192 kHz. */
yd_clip *yd_clip_open(const yd_sound_calls *calls, const yd_clip_desc *desc);
void yd_clip_close(yd_clip *clip);

/* False at the end. */
bool yd_clip_read(yd_clip *clip, yd_clip_piece *piece);

#endif

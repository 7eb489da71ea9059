/* sound.h: one playing of a sound, and who hears it. The axes and the gains are Luanti's. */
#ifndef YD_SOUND_H
#define YD_SOUND_H

#include "base/reader.h"

typedef struct yd_sound {
    yd_string file; /* Ogg Vorbis, borrowed for as long as the speaker lives */
    double gain;
    double pitch; /* 1 is as recorded; it is kept from 1/16 to 8 */
    bool loops;
    double start_s; /* as in yd_clip_desc */
    bool has_place; /* it then has its gain at 3 nodes, and half of that at twice as far */
    double at[3];
} yd_sound;

typedef struct yd_listener {
    double at[3];
    float ahead[3], up[3];
    double volume; /* from 0 to 1 */
} yd_listener;

/* Before there are other threads: keeps OpenAL from writing on the terminal, unless it is asked to.
 */
void yd_sound_hush(void);

#endif

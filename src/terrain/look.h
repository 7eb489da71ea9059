/* look.h: how a node looks without its game. Changing that rebuilds nothing that is cached. */
#ifndef YD_LOOK_H
#define YD_LOOK_H

#include <stdint.h>

typedef enum yd_finish { YD_MATT, YD_FOLIAGE, YD_WATER, YD_GLOWING, YD_EVEN } yd_finish;

typedef struct yd_look {
    uint8_t rgb[3]; /* sRGB */
    uint8_t finish; /* a yd_finish */
} yd_look;

#endif

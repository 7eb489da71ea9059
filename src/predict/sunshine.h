/* sunshine.h: the light of predicted terrain. The engine's spreads sideways too. This only falls,
 * and under cover it stays at about what spreading would bring. */
#ifndef YD_SUNSHINE_H
#define YD_SUNSHINE_H

#include "terrain/section.h"

/* How a node takes the light from above. Each is lit itself, but for the opaque. */
typedef enum yd_medium : uint8_t {
    YD_CLEAR,
    YD_SHADY, /* it takes one from the light, down to that of shade */
    YD_MURKY, /* it takes one from the light, down to darkness */
    YD_OPAQUE,
} yd_medium;

enum { YD_SHADE_LIGHT = 12 };

/* Turns the medium of each cell into its light, in layers of 32 by 32 from the bottom up. */
void yd_let_light_fall(uint8_t *cells, int layers);

#endif

#include "predict/sunshine.h"

#include "base/simd.h"

YD_VECTORISED void yd_let_light_fall(uint8_t *cells, int layers) {
    for (int row = 0; row < YD_SECTION_WIDTH; row++) {
        yd_u8x32 light = (yd_u8x32){} + YD_SUNLIGHT;
        for (int y = layers - 1; y >= 0; y--) {
            yd_u8x32 *here = (yd_u8x32 *)&cells[yd_cell_at(0, y, row)];
            yd_u8x32 opaque = (yd_u8x32)(*here == (uint8_t)YD_OPAQUE);
            yd_u8x32 shaded = (yd_u8x32)((*here != (uint8_t)YD_CLEAR) & (light > YD_SHADE_LIGHT));
            yd_u8x32 dimmed = (yd_u8x32)((*here == (uint8_t)YD_MURKY) & (light > 0));
            light -= (shaded | dimmed) & 1;
            *here = light & ~opaque;
        }
    }
}

/* fine.h: every node of a mapblock, in Luanti's order, as compressed runs:
 *
 *     u16 count, u16 name, u8 param1, u8 param2
 *
 * A body of "-" says that the mapblock is unavailable, which is not air. */
#ifndef YD_GOANNA_FINE_H
#define YD_GOANNA_FINE_H

#include "goanna/body.h"
#include "goanna/message.h"

typedef struct yd_goanna_run {
    uint16_t count;
    uint16_t name; /* in the palette */
    uint8_t param1, param2;
} yd_goanna_run;

typedef struct yd_goanna_fine {
    int run_count; /* 0 if it is unavailable */
    yd_goanna_run runs[YD_BLOCK_NODES];
} yd_goanna_fine;

/* The palette is that of `body`. What is too long for a message is written as unavailable. */
[[nodiscard]] bool yd_goanna_fine_read(yd_goanna_body *body, yd_string text, yd_goanna_fine *fine);
void yd_goanna_fine_write(yd_goanna_body *body, const yd_goanna_fine *fine, yd_bytes *out);

#endif

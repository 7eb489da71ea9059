/* summary.h: an area of 8 × 8 × 8 mapblocks, each as a record of 4 × 4 × 4 cells:
 *
 *     u8 flags
 *     64 × u8      solids
 *     64 × 2 bits  layers up to the highest liquid, of which 0 is all four; low bits first
 *     u8 day light, u8 night light, u8 liquid
 *     64 × 1 bit   whether there is liquid
 */
#ifndef YD_GOANNA_SUMMARY_H
#define YD_GOANNA_SUMMARY_H

#include "goanna/area.h"
#include "goanna/body.h"

enum {
    YD_GOANNA_RECORD_WIDTH = 4, /* in cells */
    YD_GOANNA_RECORD_CELLS = 64,
    YD_GOANNA_CELL_NODES = 4,
    YD_GOANNA_SUMMARY_MAX_NAMES = 254,
    YD_GOANNA_SUMMARY_MAX_PALETTE_BYTES = 2670, /* what a message has left, for any player */
    YD_GOANNA_UNKNOWN_CELL = 255,
};

enum {
    YD_GOANNA_COMPLETE = 0x08,
    YD_GOANNA_HAS_DATA = 0x10, /* without it the mapblock is unknown, which is not air */
    YD_GOANNA_SHELL = 0x20,    /* predicted, and only the skin of the ground is marked solid */
};

typedef struct yd_goanna_record {
    uint8_t flags;
    uint8_t day_light, night_light;              /* the greatest anywhere in the mapblock */
    uint8_t liquid;                              /* in the palette, or 0 */
    uint8_t solids[YD_GOANNA_RECORD_CELLS];      /* likewise, or YD_GOANNA_UNKNOWN_CELL */
    uint8_t liquid_tops[YD_GOANNA_RECORD_CELLS]; /* in nodes; 0 is dry */
} yd_goanna_record;

typedef struct yd_goanna_summary {
    yd_goanna_record records[YD_GOANNA_RECORDS];
} yd_goanna_summary;

static inline int yd_goanna_record_at(int x, int y, int z) { return x + 8 * y + 64 * z; }
static inline int yd_goanna_cell_at(int x, int y, int z) { return x + 4 * y + 16 * z; }

/* The palette is that of `body`. */
[[nodiscard]] bool yd_goanna_summary_read(yd_goanna_body *body, yd_string text,
                                          yd_goanna_summary *summary);
void yd_goanna_summary_write(yd_goanna_body *body, const yd_goanna_summary *summary, yd_bytes *out);

#endif

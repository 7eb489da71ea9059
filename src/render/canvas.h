/* canvas.h: draws flat things over the picture: text, icons and plain rectangles. Lengths are in
 * pixels from the top left corner, and colours are 0xAARRGGBB in sRGB. */
#ifndef YD_CANVAS_H
#define YD_CANVAS_H

#include "base/error.h"

#include <stdint.h>

typedef struct yd_rect {
    float x, y, width, height;
} yd_rect;

/* A picture that the canvas keeps for as long as it is looked for now and then. */
typedef struct yd_sprite {
    int width, height;
    unsigned texture;
    uint64_t used_frame;
} yd_sprite;

typedef struct yd_canvas yd_canvas;

[[nodiscard]] yd_canvas *yd_canvas_create(yd_error *error);
void yd_canvas_destroy(yd_canvas *canvas);

/* Both lend a sprite until the canvas is next drawn, or give null. The second takes RGBA, top row
 * first and `pitch` bytes apart, and gives null if the canvas holds too much already. */
const yd_sprite *yd_canvas_find(yd_canvas *canvas, uint64_t key);
const yd_sprite *yd_canvas_add(yd_canvas *canvas, uint64_t key, const uint8_t *pixels, int width,
                               int height, int pitch);

/* The sprite is stretched over `place`, and multiplied by the colour. Null is plain white. */
void yd_canvas_stamp(yd_canvas *canvas, const yd_sprite *sprite, yd_rect place, uint32_t colour);

/* Between these two, only that part of each stamp shows. Pairs may nest, a few deep. */
void yd_canvas_clip(yd_canvas *canvas, yd_rect part);
void yd_canvas_unclip(yd_canvas *canvas);

/* Draws the stamps, in order, on a window of this size, and forgets them. */
void yd_canvas_draw(yd_canvas *canvas, int width, int height);

#endif

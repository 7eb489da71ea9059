/* canvas.h: draws flat things over the picture: text, icons and plain rectangles. Lengths are in
 * pixels from the top left corner, and colours are 0xAARRGGBB in sRGB. */
#ifndef YD_CANVAS_H
#define YD_CANVAS_H

#include "base/error.h"

#include <stdint.h>

typedef struct yd_rect {
    float x, y, width, height;
} yd_rect;

typedef struct yd_disc {
    float x, y, radius;
} yd_disc;

/* A picture. The canvas keeps those that it adds for as long as they are looked for now and then.
 */
typedef struct yd_sprite {
    int width, height;
    unsigned texture;
    uint64_t used_frame;
} yd_sprite;

/* One that the caller keeps, from RGBA with the top row first. Destroy it only while no stamp of it
 * is waiting to be drawn. All zeroes is a destroyed one. */
yd_sprite yd_sprite_create(const uint8_t *pixels, int width, int height);
void yd_sprite_destroy(yd_sprite *sprite);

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

/* From either of the first two until the third, only that part of each stamp shows. They may nest,
 * a few deep, but a disc within another must lie inside it. */
void yd_canvas_clip(yd_canvas *canvas, yd_rect part);
void yd_canvas_clip_disc(yd_canvas *canvas, yd_disc part);
void yd_canvas_unclip(yd_canvas *canvas);

/* Draws the stamps, in order, on a window of this size, and forgets them. */
void yd_canvas_draw(yd_canvas *canvas, int width, int height);

#endif

/* painter.h: text and icons, on a canvas over the window. Lengths are in points, of which a
 * high-density screen has fewer than it has pixels. */
#ifndef YD_PAINTER_H
#define YD_PAINTER_H

#include "base/bitmap.h"
#include "render/canvas.h"

constexpr uint32_t YD_WHITE = 0xFFFFFFFFU;
constexpr uint32_t YD_SHADE = 0x8C000000U; /* behind text */
constexpr uint32_t YD_PANEL_COLOUR = 0xF022262C;
constexpr uint32_t YD_FIELD_COLOUR = 0xFF101215;
constexpr uint32_t YD_BUTTON_COLOUR = 0xFF46505C;
constexpr uint32_t YD_EDGE_COLOUR = 0xFF6A7684;
constexpr uint32_t YD_FOCUS_COLOUR = 0xFF8CC4FF;
constexpr uint32_t YD_FAINT_COLOUR = 0xFFA4AEBA; /* of text */

typedef struct yd_painter yd_painter;

/* With the window's GL context current. */
[[nodiscard]] yd_painter *yd_painter_create(yd_error *error);
void yd_painter_destroy(yd_painter *painter);

/* How many pixels make a point. It starts as 1. */
void yd_painter_set_density(yd_painter *painter, float density);
float yd_painter_density(const yd_painter *painter);

/* From either of the first two until the third, only that part shows: see yd_canvas_clip. */
void yd_painter_clip(yd_painter *painter, yd_rect part);
void yd_painter_clip_disc(yd_painter *painter, yd_disc part);
void yd_painter_unclip(yd_painter *painter);

/* Draws all that has been painted since the last call, on a window of that many pixels. */
void yd_painter_finish(yd_painter *painter, int width, int height);

/* All zeroes is white text, centred on its place. */
typedef struct yd_text_style {
    uint32_t colour, backing;
    float padding;      /* of the backing */
    float alignment[2]; /* as in Luanti: 1 puts it to the right of its place, or below */
    float wrap_points;
    int scale; /* from 1 to 4 */
    bool monospaced;
} yd_text_style;

/* Where a thing of that size goes, when it is aligned to a place. */
yd_rect yd_aligned(float x, float y, float width, float height, const float alignment[2]);

/* Both return where the text is, which may have several lines. */
yd_rect yd_measure_text(yd_painter *painter, const char *text, float x, float y,
                        const yd_text_style *style);
yd_rect yd_paint_text(yd_painter *painter, const char *text, float x, float y,
                      const yd_text_style *style);

void yd_paint_rect(yd_painter *painter, yd_rect place, uint32_t colour);
void yd_paint_frame(yd_painter *painter, yd_rect place, float thickness, uint32_t colour);
void yd_paint_disc(yd_painter *painter, yd_disc place, uint32_t colour);
void yd_paint_sprite(yd_painter *painter, const yd_sprite *sprite, yd_rect place);

/* The icon must not be freed while anything is still to be painted. */
void yd_paint_icon(yd_painter *painter, const yd_bitmap *icon, yd_rect place);

static inline yd_rect yd_rect_grown(yd_rect rect, float by) {
    return (yd_rect){rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

static inline yd_rect yd_rect_around(yd_disc disc) {
    return yd_rect_grown((yd_rect){disc.x, disc.y, 0, 0}, disc.radius);
}

static inline bool yd_rect_holds(yd_rect rect, float x, float y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

#endif

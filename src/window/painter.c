#include "window/painter.h"

#include "app/sdl.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/table.h"

enum { FONT_POINTS = 14, SCALES = 4, WIDEST_PIXELS = 4096 };
enum { NEW_LINES_PER_FRAME = 64 }; /* the rest wait, however much a server asks for */

static const char *const font_paths[] = {YD_FONT_PATH, YD_MONOSPACED_FONT_PATH};

struct yd_painter {
    yd_canvas *canvas;
    TTF_Font *fonts[YD_COUNT(font_paths)][SCALES];
    float density;
    int new_lines;
};

static bool open_fonts(yd_painter *painter, yd_error *error) {
    for (size_t kind = 0; kind < YD_COUNT(font_paths); kind++) {
        for (int scale = 0; scale < SCALES; scale++) {
            painter->fonts[kind][scale] =
                yd_sdl()->TTF_OpenFont(font_paths[kind], FONT_POINTS * (scale + 1));
            if (!painter->fonts[kind][scale]) {
                return yd_fail(error,
                               "%s: cannot load the font; on Debian, install fonts-dejavu-core",
                               font_paths[kind]);
            }
        }
    }
    return true;
}

yd_painter *yd_painter_create(yd_error *error) {
    yd_painter *painter = YD_NEW(yd_painter, 1);
    painter->density = 1;
    yd_sdl()->TTF_Init();
    painter->canvas = open_fonts(painter, error) ? yd_canvas_create(error) : nullptr;
    if (!painter->canvas) {
        yd_painter_destroy(painter);
        return nullptr;
    }
    return painter;
}

void yd_painter_destroy(yd_painter *painter) {
    if (!painter) {
        return;
    }
    yd_canvas_destroy(painter->canvas);
    for (size_t i = 0; i < YD_COUNT(font_paths) * SCALES; i++) {
        yd_sdl()->TTF_CloseFont(painter->fonts[i / SCALES][i % SCALES]);
    }
    yd_sdl()->TTF_Quit();
    free(painter);
}

void yd_painter_set_density(yd_painter *painter, float density) {
    for (size_t i = 0; density != painter->density && i < YD_COUNT(font_paths) * SCALES; i++) {
        float size = density * FONT_POINTS * (float)(i % SCALES + 1);
        yd_sdl()->TTF_SetFontSize(painter->fonts[i / SCALES][i % SCALES], (int)lroundf(size));
    }
    painter->density = density;
}

float yd_painter_density(const yd_painter *painter) { return painter->density; }

static yd_rect in_pixels(const yd_painter *painter, yd_rect rect) {
    float by = painter->density;
    return (yd_rect){by * rect.x, by * rect.y, by * rect.width, by * rect.height};
}

void yd_painter_clip(yd_painter *painter, yd_rect part) {
    yd_canvas_clip(painter->canvas, in_pixels(painter, part));
}

void yd_painter_clip_disc(yd_painter *painter, yd_disc part) {
    float by = painter->density;
    yd_canvas_clip_disc(painter->canvas, (yd_disc){by * part.x, by * part.y, by * part.radius});
}

void yd_painter_unclip(yd_painter *painter) { yd_canvas_unclip(painter->canvas); }

void yd_painter_finish(yd_painter *painter, int width, int height) {
    yd_canvas_draw(painter->canvas, width, height);
    painter->new_lines = 0;
}

/* Shapes */

yd_rect yd_aligned(float x, float y, float width, float height, const float alignment[2]) {
    return (yd_rect){x + (alignment[0] - 1) * width / 2, y + (alignment[1] - 1) * height / 2, width,
                     height};
}

void yd_paint_rect(yd_painter *painter, yd_rect place, uint32_t colour) {
    yd_canvas_stamp(painter->canvas, nullptr, in_pixels(painter, place), colour);
}

void yd_paint_frame(yd_painter *painter, yd_rect place, float thickness, uint32_t colour) {
    float right = place.x + place.width - thickness;
    float bottom = place.y + place.height - thickness;
    yd_paint_rect(painter, (yd_rect){place.x, place.y, place.width, thickness}, colour);
    yd_paint_rect(painter, (yd_rect){place.x, bottom, place.width, thickness}, colour);
    yd_paint_rect(painter, (yd_rect){place.x, place.y, thickness, place.height}, colour);
    yd_paint_rect(painter, (yd_rect){right, place.y, thickness, place.height}, colour);
}

void yd_paint_disc(yd_painter *painter, yd_disc place, uint32_t colour) {
    yd_painter_clip_disc(painter, place);
    yd_paint_rect(painter, yd_rect_grown(yd_rect_around(place), 2), colour);
    yd_painter_unclip(painter);
}

void yd_paint_sprite(yd_painter *painter, const yd_sprite *sprite, yd_rect place) {
    yd_canvas_stamp(painter->canvas, sprite, in_pixels(painter, place), YD_WHITE);
}

void yd_paint_icon(yd_painter *painter, const yd_bitmap *icon, yd_rect place) {
    uint64_t key = (uintptr_t)icon; /* even, where the keys of text are odd */
    const yd_sprite *sprite = yd_canvas_find(painter->canvas, key);
    if (!sprite) {
        sprite = yd_canvas_add(painter->canvas, key, &icon->pixels->r, icon->width, icon->height,
                               4 * icon->width);
    }
    if (sprite) {
        yd_paint_sprite(painter, sprite, place);
    }
}

/* Text */

static TTF_Font *font_of(const yd_painter *painter, const yd_text_style *style) {
    return painter->fonts[style->monospaced][yd_clamp(style->scale, 1, SCALES) - 1];
}

/* Null if there is nothing to draw, or not yet. */
static const yd_sprite *sprite_of(yd_painter *painter, yd_string line, const yd_text_style *style) {
    TTF_Font *font = font_of(painter, style);
    float wanted = style->wrap_points * painter->density;
    Uint32 wrap = wanted >= 1 ? (Uint32)fminf(wanted, WIDEST_PIXELS) : WIDEST_PIXELS;
    uint64_t shape = (uint64_t)wrap << 32 | (uint64_t)yd_sdl()->TTF_FontHeight(font);
    uint64_t key = (yd_key_of_text(line) ^ yd_scatter((uintptr_t)font ^ yd_scatter(shape))) | 1;
    const yd_sprite *sprite = yd_canvas_find(painter->canvas, key);
    if (sprite || line.length == 0 || painter->new_lines++ >= NEW_LINES_PER_FRAME) {
        return sprite;
    }
    char *text = yd_must(strndup(line.text, line.length));
    SDL_Surface *drawn =
        yd_sdl()->TTF_RenderUTF8_Blended_Wrapped(font, text, (SDL_Color){255, 255, 255, 255}, wrap);
    if (drawn) {
        sprite =
            yd_canvas_add(painter->canvas, key, drawn->pixels, drawn->w, drawn->h, drawn->pitch);
    }
    yd_sdl()->SDL_FreeSurface(drawn);
    free(text);
    return sprite;
}

static float height_of(const yd_painter *painter, const yd_sprite *line,
                       const yd_text_style *style) {
    int pixels = line ? line->height : yd_sdl()->TTF_FontHeight(font_of(painter, style));
    return (float)pixels / painter->density;
}

static float width_of(const yd_painter *painter, const yd_sprite *line) {
    return line ? (float)line->width / painter->density : 0;
}

yd_rect yd_measure_text(yd_painter *painter, const char *text, float x, float y,
                        const yd_text_style *style) {
    float width = 0;
    float height = 0;
    yd_reader lines = yd_reader_of(yd_string_of(text));
    do {
        const yd_sprite *line = sprite_of(painter, yd_read_until(&lines, '\n'), style);
        width = fmaxf(width, width_of(painter, line));
        height += height_of(painter, line, style);
    } while (yd_reader_has_more(&lines));
    return yd_aligned(x, y, width, height, style->alignment);
}

yd_rect yd_paint_text(yd_painter *painter, const char *text, float x, float y,
                      const yd_text_style *style) {
    yd_rect whole = yd_measure_text(painter, text, x, y, style);
    if (style->backing && whole.width > 0) {
        yd_paint_rect(painter, yd_rect_grown(whole, style->padding), style->backing);
    }
    float top = whole.y;
    for (yd_reader lines = yd_reader_of(yd_string_of(text)); yd_reader_has_more(&lines);) {
        const yd_sprite *line = sprite_of(painter, yd_read_until(&lines, '\n'), style);
        if (line) {
            yd_rect place =
                yd_aligned(x, top, width_of(painter, line), height_of(painter, line, style),
                           (float[]){style->alignment[0], 1});
            yd_canvas_stamp(painter->canvas, line, in_pixels(painter, place),
                            style->colour ? style->colour : YD_WHITE);
        }
        top += height_of(painter, line, style);
    }
    return whole;
}

/* texture_layout.c: modifiers that cut pictures up, turn them and put them together. */
#include "base/numbers.h"
#include "looks/texture_parts.h"

#include <nettle/base64.h>
#include <strings.h>

/* [resize:WxH */
bool yd_modify_resize(yd_texture_step *step) {
    int width = yd_read_argument(&step->arguments, 'x');
    int height = yd_read_argument(&step->arguments, ':');
    if (!yd_texture_allow(step->job, width, height)) {
        return false;
    }
    yd_step_replace(step, yd_bitmap_resize(step->image, width, height));
    return true;
}

static void keep_cell(yd_texture_step *step, int columns, int rows, int column, int row) {
    int width = yd_max(step->image->width / columns, 1);
    int height = yd_max(step->image->height / rows, 1);
    yd_step_replace(step, yd_bitmap_crop(step->image, column * width, row * height, width, height));
}

/* [sheet:COLUMNSxROWS:COLUMN,ROW */
bool yd_modify_sheet(yd_texture_step *step) {
    int columns = yd_read_argument(&step->arguments, 'x');
    int rows = yd_read_argument(&step->arguments, ':');
    int column = yd_read_argument(&step->arguments, ',');
    int row = yd_read_argument(&step->arguments, ':');
    if (column < 0 || column >= columns || row < 0 || row >= rows) {
        return yd_fail(step->job->error, "a sheet of %dx%d has no tile %d,%d", columns, rows,
                       column, row);
    }
    keep_cell(step, columns, rows, column, row);
    return true;
}

/* [verticalframe:COUNT:INDEX. A frame that is not there means the last. */
bool yd_modify_verticalframe(yd_texture_step *step) {
    int count = yd_max(yd_read_argument(&step->arguments, ':'), 1);
    int index = yd_read_argument(&step->arguments, ':');
    keep_cell(step, 1, count, 0, index >= 0 && index < count ? index : count - 1);
    return true;
}

/* Returns false at anything that is not a transform's number or name. */
static bool read_transform(yd_reader *arguments, int *transform) {
    static const char *const NAMES[] = {"I", "R90", "R180", "R270", "FX", "5", "FY", "7"};
    for (int i = 0; i < (int)YD_COUNT(NAMES) && arguments->left > 0; i++) {
        size_t length = strlen(NAMES[i]);
        bool named = length <= arguments->left &&
                     strncasecmp((const char *)arguments->next, NAMES[i], length) == 0;
        if (named || *arguments->next == '0' + i) {
            yd_read_bytes(arguments, named ? length : 1);
            *transform = i;
            return true;
        }
    }
    return false;
}

/* [transformSTEPS */
bool yd_modify_transform(yd_texture_step *step) {
    int flip = 0; /* 0 or YD_FLIP_X */
    int turns = 0;
    for (int next; read_transform(&step->arguments, &next);) {
        /* Seen in a mirror, the turns so far go the other way. */
        turns = (next + (next & YD_FLIP_X ? 4 - turns : turns)) % 4;
        flip ^= next & YD_FLIP_X;
    }
    yd_step_replace(step, yd_bitmap_transform(step->image, (yd_transform)(flip + turns)));
    return true;
}

/* [fill:WxH[:X,Y]:COLOUR */
bool yd_modify_fill(yd_texture_step *step) {
    int width = yd_read_argument(&step->arguments, 'x');
    int height = yd_read_argument(&step->arguments, ':');
    bool placed = memchr(step->arguments.next, ',', step->arguments.left);
    int x = placed ? yd_read_argument(&step->arguments, ',') : 0;
    int y = placed ? yd_read_argument(&step->arguments, ':') : 0;
    yd_pixel colour;
    if (!yd_step_read_colour(step, &colour) || !yd_texture_allow(step->job, width, height)) {
        return false;
    }
    yd_bitmap *patch = yd_bitmap_create(width, height);
    for (size_t i = 0; i < yd_bitmap_area(patch); i++) {
        patch->pixels[i] = colour;
    }
    if (!step->image) {
        step->image = patch;
        return true;
    }
    if (x >= 0 && y >= 0) { /* Luanti leaves out a patch that starts outside */
        yd_bitmap_draw(step->image, patch, x, y, yd_blend_over);
    }
    free(patch);
    return true;
}

/* [lowpart:PERCENT:TEXTURE. Nothing is stretched. */
bool yd_modify_lowpart(yd_texture_step *step) {
    int percent = yd_clamp(yd_read_argument(&step->arguments, ':'), 0, 100);
    yd_bitmap *top;
    if (!yd_step_read_image(step, &top)) {
        return false;
    }
    if (!top) {
        return true;
    }
    bool affordable = yd_texture_spend(step->job, yd_bitmap_area(top));
    if (affordable) {
        if (!step->image) {
            step->image = yd_bitmap_create(top->width, top->height);
        }
        int hidden_rows = top->height * (100 - percent) / 100;
        memset(top->pixels, 0, (size_t)(hidden_rows * top->width) * sizeof(yd_pixel));
        yd_bitmap_draw(step->image, top, 0, 0, yd_blend_over);
    }
    free(top);
    return affordable;
}

/* [png:BASE64, with or without its padding */
bool yd_modify_png(yd_texture_step *step) {
    yd_string digits = yd_read_until(&step->arguments, '=');
    size_t size = BASE64_DECODE_LENGTH(digits.length) + 1;
    uint8_t *file = YD_NEW(uint8_t, size);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (!base64_decode_update(&decoder, &size, file, digits.length, digits.text)) {
        size = 0;
    }
    yd_bitmap *top = yd_texture_decode(step->job, yd_string_of("what follows [png"),
                                       (yd_string){(const char *)file, size});
    free(file);
    return top && yd_step_stack(step, top, yd_blend_over);
}

/* [combine:WxH:X,Y[,WIDTH]=TEXTURE:...
 * A piece that has more pixels than its WIDTH enlarges the whole, so that none of them is lost. */

enum { UNIT_SCALE = 1024 };

typedef struct piece {
    int x, y, width;
    yd_bitmap *image;
} piece;

typedef struct collage {
    YD_ARRAY(piece) pieces;
    int64_t scale; /* in parts of UNIT_SCALE */
} collage;

static bool read_pieces(yd_texture_step *step, collage *whole) {
    while (yd_reader_has_more(&step->arguments)) {
        yd_reader place = yd_reader_of(yd_read_until(&step->arguments, '='));
        piece next = {};
        next.x = yd_read_argument(&place, ',');
        next.y = yd_read_argument(&place, ',');
        next.width = yd_read_argument(&place, ',');
        if (!yd_step_read_image(step, &next.image)) {
            return false;
        }
        if (next.image) {
            next.width = next.width > 0 ? next.width : next.image->width;
            whole->scale = yd_max((int)whole->scale, UNIT_SCALE * next.image->width / next.width);
            YD_PUSH(whole->pieces, next);
        }
    }
    return true;
}

static int64_t scaled(const collage *whole, int length) {
    return length * whole->scale / UNIT_SCALE;
}

static int scaled_offset(const collage *whole, int offset) {
    return (int)yd_within((double)scaled(whole, offset), -YD_BITMAP_MAX_SIDE, YD_BITMAP_MAX_SIDE);
}

static bool draw_pieces(yd_texture_job *job, const collage *whole, yd_bitmap *canvas) {
    for (size_t i = 0; i < whole->pieces.count; i++) {
        const piece *next = &whole->pieces.items[i];
        int64_t width = scaled(whole, next->width);
        int64_t height = next->image->height * width / next->image->width;
        if (!yd_texture_allow(job, width, height)) {
            return false;
        }
        yd_bitmap *fitted = yd_bitmap_resize(next->image, (int)width, (int)height);
        yd_bitmap_draw(canvas, fitted, scaled_offset(whole, next->x), scaled_offset(whole, next->y),
                       yd_blend_over);
        free(fitted);
    }
    return true;
}

bool yd_modify_combine(yd_texture_step *step) {
    int width = yd_read_argument(&step->arguments, 'x');
    int height = yd_read_argument(&step->arguments, ':');
    collage whole = {.scale = UNIT_SCALE};
    yd_bitmap *canvas = nullptr;
    bool drawn = read_pieces(step, &whole) &&
                 yd_texture_allow(step->job, scaled(&whole, width), scaled(&whole, height));
    if (drawn) {
        canvas = yd_bitmap_create((int)scaled(&whole, width), (int)scaled(&whole, height));
        drawn = draw_pieces(step->job, &whole, canvas);
    }
    for (size_t i = 0; i < whole.pieces.count; i++) {
        free(whole.pieces.items[i].image);
    }
    free(whole.pieces.items);
    if (!drawn) {
        free(canvas);
        return false;
    }
    return yd_step_stack(step, canvas, yd_blend_over);
}

/* [crack[:TILES]:FRAMES:STAGE cracks each frame of an animation, TILES times across and down. */

/* One of the square stages that run down the strip. Null if it would have no pixels. */
static yd_bitmap *cut_stage(const yd_bitmap *strip, int stage, int width, int height) {
    int side = yd_min(strip->width, strip->height);
    int top = side * yd_min(stage, strip->height / side - 1);
    yd_bitmap *square = yd_bitmap_crop(strip, 0, top, side, side);
    yd_bitmap *fitted = yd_bitmap_resize(square, width, height);
    free(square);
    return fitted;
}

static bool draw_cracks(yd_texture_step *step, yd_blend *blend) {
    int first = yd_read_argument(&step->arguments, ':');
    int second = yd_read_argument(&step->arguments, ':');
    bool tiled = yd_reader_has_more(&step->arguments);
    int tiles = tiled ? first : 1;
    int frames = yd_clamp(tiled ? second : first, 1, step->image->height);
    int stage = tiled ? yd_read_argument(&step->arguments, ':') : second;
    if (stage < 0 || tiles < 1) {
        return true;
    }
    yd_bitmap *strip;
    if (!yd_texture_evaluate(step->job, yd_string_of("crack_anylength.png"), &strip)) {
        return false;
    }
    int frame_height = step->image->height / frames;
    yd_bitmap *crack = cut_stage(strip, stage, step->image->width / tiles, frame_height / tiles);
    for (int row = 0; crack && row < frames * tiles; row++) {
        int y = row / tiles * frame_height + row % tiles * crack->height;
        for (int column = 0; column < tiles; column++) {
            yd_bitmap_draw(step->image, crack, column * crack->width, y, blend);
        }
    }
    free(crack);
    free(strip);
    return true;
}

static yd_pixel blend_over_opaque(yd_pixel base, yd_pixel top) {
    return base.a == 255 ? yd_blend_over(base, top) : base;
}

bool yd_modify_crack(yd_texture_step *step) { return draw_cracks(step, yd_blend_over); }
bool yd_modify_cracko(yd_texture_step *step) { return draw_cracks(step, blend_over_opaque); }

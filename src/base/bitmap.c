#include "base/bitmap.h"

#include "base/memory.h"
#include "base/numbers.h"

yd_bitmap *yd_bitmap_create(int width, int height) {
    if (yd_min(width, height) < 1 || yd_max(width, height) > YD_BITMAP_MAX_SIDE ||
        width * height > YD_BITMAP_MAX_PIXELS) {
        return nullptr;
    }
    size_t area = (size_t)width * (size_t)height;
    yd_bitmap *bitmap = yd_must(calloc(1, sizeof *bitmap + area * sizeof(yd_pixel)));
    bitmap->width = width;
    bitmap->height = height;
    return bitmap;
}

static yd_pixel replace(yd_pixel, yd_pixel top) { return top; }

/* An offset past which two bitmaps cannot meet, so that sums of them do not overflow. */
static int within_reach(int offset) {
    return yd_clamp(offset, -YD_BITMAP_MAX_SIDE, YD_BITMAP_MAX_SIDE);
}

yd_bitmap *yd_bitmap_crop(const yd_bitmap *bitmap, int x, int y, int width, int height) {
    yd_bitmap *part = yd_bitmap_create(width, height);
    if (part) {
        yd_bitmap_draw(part, bitmap, -within_reach(x), -within_reach(y), replace);
    }
    return part;
}

/* For each of `to` pixels, which of `from` it shows. Other than for a whole multiple, Luanti lines
 * up the first and last pixels. It adds up the steps as floats, and the rounding shows. */
static int *nearest_pixels(int from, int to) {
    bool multiple = to % from == 0;
    float step = multiple ? (float)from / (float)to : (float)(from - 1) / (float)yd_max(to - 1, 1);
    float position = multiple ? 0 : 0.5F;
    int *nearest = YD_NEW(int, (size_t)to);
    for (int i = 0; i < to; i++) {
        nearest[i] = yd_clamp((int)position, 0, from - 1);
        position += step;
    }
    return nearest;
}

yd_bitmap *yd_bitmap_resize(const yd_bitmap *bitmap, int width, int height) {
    yd_bitmap *resized = yd_bitmap_create(width, height);
    if (!resized) {
        return nullptr;
    }
    int *columns = nearest_pixels(bitmap->width, width);
    int *rows = nearest_pixels(bitmap->height, height);
    for (int y = 0; y < height; y++) {
        const yd_pixel *row = &bitmap->pixels[(size_t)rows[y] * (size_t)bitmap->width];
        for (int x = 0; x < width; x++) {
            resized->pixels[y * width + x] = row[columns[x]];
        }
    }
    free(columns);
    free(rows);
    return resized;
}

yd_bitmap *yd_bitmap_transform(const yd_bitmap *bitmap, yd_transform transform) {
    /* Each transform mirrors the source along either axis or both, and may then swap the axes. */
    static constexpr bool MIRRORS_X[] = {false, true, true, false, true, false, false, true};
    static constexpr bool MIRRORS_Y[] = {false, false, true, true, false, false, true, true};
    bool swaps = transform % 2 == 1;
    int width = bitmap->width;
    int height = bitmap->height;
    yd_bitmap *turned = yd_must(yd_bitmap_create(swaps ? height : width, swaps ? width : height));
    for (int y = 0; y < height; y++) {
        int row = MIRRORS_Y[transform] ? height - 1 - y : y;
        for (int x = 0; x < width; x++) {
            int column = MIRRORS_X[transform] ? width - 1 - x : x;
            int place = swaps ? x * height + y : y * width + x;
            turned->pixels[place] = bitmap->pixels[row * width + column];
        }
    }
    return turned;
}

static uint8_t mix(int base, int top, int weight) {
    return (uint8_t)((base * (255 - weight) + top * weight) / 255);
}

/* Where both are partly clear this is not Porter and Duff's "over", but mods are drawn for it. */
yd_pixel yd_blend_over(yd_pixel base, yd_pixel top) {
    if (top.a == 0) {
        return base;
    }
    if (top.a == 255 || base.a == 0) {
        return top;
    }
    return (yd_pixel){
        mix(base.r, top.r, top.a),
        mix(base.g, top.g, top.a),
        mix(base.b, top.b, top.a),
        (uint8_t)(base.a + (255 - base.a) * top.a * top.a / (255 * 255)),
    };
}

yd_bitmap *yd_bitmap_stack(const yd_bitmap *base, const yd_bitmap *top, yd_blend *blend) {
    const yd_bitmap *larger = yd_bitmap_area(base) < yd_bitmap_area(top) ? top : base;
    yd_bitmap *stack = yd_must(yd_bitmap_resize(base, larger->width, larger->height));
    yd_bitmap *layer = yd_must(yd_bitmap_resize(top, larger->width, larger->height));
    yd_bitmap_draw(stack, layer, 0, 0, blend);
    free(layer);
    return stack;
}

void yd_bitmap_draw(yd_bitmap *base, const yd_bitmap *top, int x, int y, yd_blend *blend) {
    x = within_reach(x);
    y = within_reach(y);
    int right = yd_min(base->width, x + top->width);
    int bottom = yd_min(base->height, y + top->height);
    for (int row = yd_max(y, 0); row < bottom; row++) {
        for (int column = yd_max(x, 0); column < right; column++) {
            yd_pixel *pixel = &base->pixels[row * base->width + column];
            *pixel = blend(*pixel, top->pixels[(row - y) * top->width + column - x]);
        }
    }
}

void yd_bitmap_multiply(yd_bitmap *bitmap, yd_pixel colour) {
    for (size_t i = 0; i < yd_bitmap_area(bitmap); i++) {
        yd_pixel *pixel = &bitmap->pixels[i];
        pixel->r = (uint8_t)(pixel->r * colour.r / 255);
        pixel->g = (uint8_t)(pixel->g * colour.g / 255);
        pixel->b = (uint8_t)(pixel->b * colour.b / 255);
    }
}

#include "region/texture.h"

#include "base/confine.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "region/jpeg2000.h"

/* Of the stored values, as JPEG 2000's own levels are: the picture may be of normals. */
static yd_pixel mean_of(const yd_bitmap *bitmap, int left, int top, int right, int bottom) {
    uint64_t r = 0;
    uint64_t g = 0;
    uint64_t b = 0;
    uint64_t a = 0;
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            yd_pixel pixel = bitmap->pixels[y * bitmap->width + x];
            r += pixel.r;
            g += pixel.g;
            b += pixel.b;
            a += pixel.a;
        }
    }
    uint64_t count = (uint64_t)yd_max((right - left) * (bottom - top), 1);
    return (yd_pixel){(uint8_t)((r + count / 2) / count), (uint8_t)((g + count / 2) / count),
                      (uint8_t)((b + count / 2) / count), (uint8_t)((a + count / 2) / count)};
}

/* Takes `large`, which may be null. */
static yd_bitmap *shrink(yd_bitmap *large, int max_side) {
    if (!large || yd_max(large->width, large->height) <= max_side) {
        return large;
    }
    int width = yd_min(large->width, max_side);
    int height = yd_min(large->height, max_side);
    yd_bitmap *small = yd_must(yd_bitmap_create(width, height));
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            small->pixels[y * width + x] =
                mean_of(large, x * large->width / width, y * large->height / height,
                        (x + 1) * large->width / width, (y + 1) * large->height / height);
        }
    }
    free(large);
    return small;
}

static int halved(int side, int times) { return (side + (1 << times) - 1) >> times; }

/* The most levels that can be discarded and leave `side` pixels on both sides. */
static int levels_to_spare(const yd_jpeg2000 *picture, int side) {
    int shorter = yd_min(picture->width, picture->height);
    int levels = 0;
    while (levels < picture->levels && halved(shorter, levels + 1) >= side) {
        levels++;
    }
    return levels;
}

/* Any start of a codestream decodes, if only to grey. So, as the viewer does, take it to hold a
 * level once it has a bit for each sample. */
static bool seems_to_hold(const yd_jpeg2000 *picture, int discarded) {
    int area = halved(picture->width, discarded) * halved(picture->height, discarded);
    return picture->codestream.length >= (size_t)(area * picture->components / 8);
}

typedef struct start_of_picture {
    const yd_jpeg2000 *picture;
    int discarded;
    size_t most_pixels;
} start_of_picture;

static size_t bitmap_bytes(size_t pixels) { return sizeof(yd_bitmap) + pixels * sizeof(yd_pixel); }

static bool decode_in_child(const void *context, void *result, yd_error *) {
    const start_of_picture *start = context;
    yd_bitmap *bitmap = yd_jpeg2000_decode(start->picture, start->discarded, true);
    bool fits = bitmap && yd_bitmap_area(bitmap) <= start->most_pixels;
    if (fits) {
        memcpy(result, bitmap, bitmap_bytes(yd_bitmap_area(bitmap)));
    }
    free(bitmap);
    return fits;
}

static yd_bitmap *decode_cut_short(const yd_jpeg2000 *picture, int discarded) {
    enum { MOST_MIB = 2048, MOST_SECONDS = 60 };
    start_of_picture start = {picture, discarded, (size_t)picture->width * (size_t)picture->height};
    yd_confinement confinement = {
        .task = decode_in_child,
        .context = &start,
        .result_bytes = bitmap_bytes(start.most_pixels),
        .memory_bytes = MOST_MIB * YD_MIB,
        .seconds = MOST_SECONDS,
    };
    yd_error ignored;
    yd_bitmap *shared = yd_confine(&confinement, &ignored);
    if (!shared) {
        return nullptr;
    }
    yd_bitmap *bitmap = yd_bitmap_crop(shared, 0, 0, shared->width, shared->height);
    yd_confined_release(&confinement, shared);
    return bitmap;
}

/* At the coarsest level that has `side` pixels, or as near to that as the bytes reach. */
static yd_bitmap *decode_levels(const yd_jpeg2000 *picture, int side) {
    int discarded = levels_to_spare(picture, side);
    yd_bitmap *whole = yd_jpeg2000_decode(picture, discarded, false);
    if (whole || picture->is_tiled) { /* missing tiles would be holes */
        return whole;
    }
    int coarsest = levels_to_spare(picture, yd_min(side, YD_TEXTURE_READY_SIDE));
    while (discarded <= coarsest && !seems_to_hold(picture, discarded)) {
        discarded++;
    }
    return discarded <= coarsest ? decode_cut_short(picture, discarded) : nullptr;
}

static yd_bitmap *decode(yd_string file, int side, int max_side, bool *has_more) {
    *has_more = false;
    if (!yd_is_jpeg2000(file)) {
        return shrink(yd_bitmap_decode(file), max_side);
    }
    yd_jpeg2000 picture;
    if (!yd_jpeg2000_open(file, &picture)) {
        return nullptr;
    }
    *has_more = levels_to_spare(&picture, max_side) < levels_to_spare(&picture, side);
    return shrink(decode_levels(&picture, side), max_side);
}

yd_bitmap *yd_texture_asset_decode_coarse(yd_string file, int max_side, bool *has_more) {
    return decode(file, yd_min(max_side, YD_TEXTURE_READY_SIDE), max_side, has_more);
}

yd_bitmap *yd_texture_asset_decode(yd_string file, int max_side) {
    bool has_more;
    return decode(file, max_side, max_side, &has_more);
}

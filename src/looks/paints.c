#include "looks/paints.h"

#include "base/colour.h"
#include "base/numbers.h"
#include "base/table.h"

enum {
    MAX_FRAMES = 256,
    MAX_NODE_PIXELS = 256,      /* along a side */
    MAX_PAINT_PIXELS = 2 << 20, /* in all of its frames */
    MAX_KEPT_PIXELS = 8 << 20,
    MAX_SHOWN_BYTES = 200,
    PALETTE_COLOURS = 256,
    GRAIN_NODES = 32,
};

constexpr float LIGHT_FOLIAGE = 0.1F; /* in linear light: this needs no lightening */
constexpr float MOST_FOLIAGE_GAIN = 2.5F;
constexpr float RIM_SHARE = 0.19F; /* snow is a quarter of a node, on top of a whole one */

static const yd_pixel white = {255, 255, 255, 255};

struct yd_mixer {
    yd_atlas *atlas;
    yd_finder finder;
    yd_table paints;   /* by a hash of the recipe */
    yd_table pictures; /* by a hash of the expression, since many paints share one */
    size_t kept_pixels;
    yd_table broken; /* likewise */
};

yd_mixer *yd_mixer_create(yd_atlas *atlas, yd_finder finder) {
    yd_mixer *mixer = YD_NEW(yd_mixer, 1);
    mixer->atlas = atlas;
    mixer->finder = finder;
    return mixer;
}

void yd_mixer_destroy(yd_mixer *mixer) {
    if (mixer) {
        yd_table_free_values(&mixer->paints);
        yd_table_free_values(&mixer->pictures);
        yd_table_clear(&mixer->broken);
        free(mixer);
    }
}

/* Pictures */

static yd_bitmap *make_placeholder(void) {
    enum { SIDE = 4 };
    yd_bitmap *picture = yd_must(yd_bitmap_create(SIDE, SIDE));
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool odd = (i / SIDE + i) % 2;
        picture->pixels[i] = odd ? (yd_pixel){200, 40, 180, 255} : (yd_pixel){40, 36, 44, 255};
    }
    return picture;
}

static yd_bitmap *make_picture(yd_mixer *mixer, yd_string expression) {
    uint64_t key = yd_key_of_text(expression);
    if (yd_table_has(&mixer->broken, key)) {
        return make_placeholder();
    }
    yd_error error;
    yd_bitmap *picture = yd_texture_make(mixer->finder, expression, &error);
    if (!picture) {
        yd_table_put(&mixer->broken, key, nullptr);
        yd_log("the texture \"%.*s\" is drawn as a placeholder: %s",
               yd_min((int)expression.length, MAX_SHOWN_BYTES), expression.text, error.message);
    }
    return picture ? picture : make_placeholder();
}

/* Good until the next call. */
static const yd_bitmap *picture_of(yd_mixer *mixer, yd_string expression) {
    yd_bitmap *picture = yd_table_get(&mixer->pictures, yd_key_of_text(expression));
    if (picture) {
        return picture;
    }
    if (mixer->kept_pixels > MAX_KEPT_PIXELS) {
        yd_table_free_values(&mixer->pictures);
        mixer->kept_pixels = 0;
    }
    picture = make_picture(mixer, expression);
    mixer->kept_pixels += yd_bitmap_area(picture);
    yd_table_put(&mixer->pictures, yd_key_of_text(expression), picture);
    return picture;
}

yd_pixel yd_palette_colour(yd_mixer *mixer, yd_string palette, uint8_t param2) {
    const yd_bitmap *picture = picture_of(mixer, palette);
    int count = yd_min((int)yd_bitmap_area(picture), PALETTE_COLOURS);
    int index = param2 / (PALETTE_COLOURS / count);
    return index < count ? picture->pixels[index] : white;
}

/* Frames */

/* One tile's picture, in its colour, and how it is cut up. */
typedef struct film {
    yd_bitmap *picture; /* null if there is no such tile */
    int frame_width, frame_height, frame_count;
    float frame_s;
} film;

/* All but its picture. */
static film cut_into_frames(const yd_bitmap *picture, yd_animation animation) {
    film cut = {.frame_width = picture->width, .frame_height = picture->height};
    if (animation.kind == YD_STRIP && animation.across > 0) {
        double tall = (double)picture->width * animation.down / animation.across;
        cut.frame_height = (int)yd_within(tall, 1, picture->height);
    } else if (animation.kind == YD_SHEET) {
        cut.frame_width = yd_max(picture->width / yd_max(animation.across, 1), 1);
        cut.frame_height = yd_max(picture->height / yd_max(animation.down, 1), 1);
    }
    int count = picture->width / cut.frame_width * (picture->height / cut.frame_height);
    cut.frame_s = animation.seconds / (float)(animation.kind == YD_STRIP ? count : 1);
    cut.frame_count = cut.frame_s > 0 ? yd_min(count, MAX_FRAMES) : 1;
    return cut;
}

static int count_frames(yd_mixer *mixer, const yd_tile_def *tile) {
    return tile->texture.length == 0
               ? 1
               : cut_into_frames(picture_of(mixer, tile->texture), tile->animation).frame_count;
}

/* Frames are sampled down to `side` at once, so that the work on a huge one is bounded. */
static film film_of(yd_mixer *mixer, const yd_tile_def *tile, yd_pixel colour, int side) {
    const yd_bitmap *picture = picture_of(mixer, tile->texture);
    film whole = cut_into_frames(picture, tile->animation);
    film made = whole;
    made.frame_width = yd_min(whole.frame_width, side);
    made.frame_height = yd_min(whole.frame_height, side);
    made.picture =
        yd_must(yd_bitmap_resize(picture, picture->width * made.frame_width / whole.frame_width,
                                 picture->height * made.frame_height / whole.frame_height));
    yd_pixel own = {tile->rgb[0], tile->rgb[1], tile->rgb[2], 255};
    yd_bitmap_multiply(made.picture, tile->has_colour ? own : colour);
    return made;
}

static yd_bitmap *frame_of(const film *cut, int number) {
    int across = cut->picture->width / cut->frame_width;
    number %= cut->frame_count;
    return yd_must(yd_bitmap_crop(cut->picture, number % across * cut->frame_width,
                                  number / across * cut->frame_height, cut->frame_width,
                                  cut->frame_height));
}

static yd_bitmap *compose_frame(const film *tile, const film *overlay, int number, int quarters) {
    yd_bitmap *frame = frame_of(tile, number);
    if (overlay->picture) {
        yd_bitmap *base = frame;
        yd_bitmap *top = frame_of(overlay, number);
        frame = yd_must(yd_bitmap_stack(base, top, yd_blend_over));
        free(base);
        free(top);
    }
    yd_bitmap *turned = yd_must(yd_bitmap_transform(frame, (yd_transform)quarters));
    free(frame);
    return turned;
}

static void paint_rim(yd_bitmap *frame, yd_pixel colour) {
    long rows = colour.a ? lroundf(RIM_SHARE * (float)frame->height) : 0;
    for (long i = 0; i < rows * frame->width; i++) {
        frame->pixels[i] = colour;
    }
}

/* Light passes through leaves. Without it, a forest of dark ones is a black slab from afar. */
static void lighten_foliage(yd_bitmap *frame) {
    float brightness = 0;
    float weight = 0;
    for (size_t i = 0; i < yd_bitmap_area(frame); i++) {
        yd_pixel pixel = frame->pixels[i];
        brightness +=
            (float)pixel.a * yd_linear_of((uint8_t)yd_max(yd_max(pixel.r, pixel.g), pixel.b));
        weight += (float)pixel.a;
    }
    float gain = (float)yd_within(sqrtf(LIGHT_FOLIAGE * weight / brightness), 1, MOST_FOLIAGE_GAIN);
    for (size_t i = 0; i < yd_bitmap_area(frame); i++) {
        yd_pixel *pixel = &frame->pixels[i];
        pixel->r = yd_srgb_of(gain * yd_linear_of(pixel->r));
        pixel->g = yd_srgb_of(gain * yd_linear_of(pixel->g));
        pixel->b = yd_srgb_of(gain * yd_linear_of(pixel->b));
    }
}

static bool has_alpha_within(const yd_bitmap *picture, int least, int most) {
    for (size_t i = 0; i < yd_bitmap_area(picture); i++) {
        if (picture->pixels[i].a >= least && picture->pixels[i].a <= most) {
            return true;
        }
    }
    return false;
}

/* Paints */

static yd_paint *create_paint(int frame_count, int width_nodes) {
    yd_paint *paint = yd_must(calloc(1, sizeof *paint + (size_t)frame_count * sizeof(uint32_t)));
    paint->frame_count = frame_count;
    paint->width_nodes = width_nodes;
    return paint;
}

static int largest_side(yd_mixer *mixer, const yd_paint_recipe *recipe) {
    int frames = yd_max(count_frames(mixer, &recipe->tile), count_frames(mixer, &recipe->overlay));
    int side = yd_atlas_largest_side(mixer->atlas);
    while (frames * side * side > MAX_PAINT_PIXELS ||
           (side > MAX_NODE_PIXELS && !recipe->fills_view)) {
        side /= 2;
    }
    return side;
}

static yd_paint *mix(yd_mixer *mixer, const yd_paint_recipe *recipe) {
    int side = largest_side(mixer, recipe);
    film tile = film_of(mixer, &recipe->tile, recipe->colour, side);
    film overlay = {};
    if (recipe->overlay.texture.length > 0) {
        overlay = film_of(mixer, &recipe->overlay, recipe->colour, side);
    }
    const film *longer = overlay.frame_count > tile.frame_count ? &overlay : &tile;
    yd_paint *paint = create_paint(longer->frame_count, yd_max(recipe->tile.world_nodes, 1));
    paint->recipe = *recipe;
    paint->frame_s = longer->frame_s;
    paint->has_holes = has_alpha_within(tile.picture, 0, UINT8_MAX - 1);
    paint->has_veils = has_alpha_within(tile.picture, 1, UINT8_MAX - 1);
    for (int number = paint->frame_count - 1; number >= 0; number--) {
        yd_bitmap *frame = compose_frame(&tile, &overlay, number, recipe->quarters);
        if (recipe->is_foliage) {
            lighten_foliage(frame);
        }
        paint_rim(frame, recipe->rim);
        paint->places[number] = yd_atlas_add(mixer->atlas, frame, recipe->use, side, paint->mean);
        free(frame);
    }
    free(tile.picture);
    free(overlay.picture);
    return paint;
}

static void write_tile(yd_bytes *out, const yd_tile_def *tile, yd_pixel colour) {
    yd_write_long_string(out, tile->texture);
    yd_bytes_append(out, tile->has_colour ? (const void *)tile->rgb : &colour, 3);
    yd_write_u8(out, tile->animation.kind);
    yd_write_u16(out, tile->animation.across);
    yd_write_u16(out, tile->animation.down);
    yd_write_f32(out, tile->animation.seconds);
    yd_write_u8(out, tile->world_nodes);
}

static uint64_t key_of(const yd_paint_recipe *recipe) {
    yd_bytes bytes = {};
    write_tile(&bytes, &recipe->tile, recipe->colour);
    if (recipe->overlay.texture.length > 0) {
        write_tile(&bytes, &recipe->overlay, recipe->colour);
    }
    yd_bytes_append(&bytes, &recipe->rim, sizeof recipe->rim);
    yd_write_u8(&bytes, (size_t)recipe->quarters);
    yd_write_u8(&bytes, recipe->use);
    yd_write_u8(&bytes, recipe->is_foliage);
    yd_write_u8(&bytes, recipe->fills_view);
    uint64_t key = yd_key_of_text(yd_string_of_bytes(&bytes));
    free(bytes.items);
    return key;
}

const yd_paint *yd_mix_paint(yd_mixer *mixer, const yd_paint_recipe *recipe) {
    uint64_t key = key_of(recipe);
    if (!yd_table_has(&mixer->paints, key)) {
        yd_table_put(&mixer->paints, key, mix(mixer, recipe));
    }
    return yd_table_get(&mixer->paints, key);
}

const yd_paint *yd_mix_rimmed_paint(yd_mixer *mixer, const yd_paint *paint, const float rim[3]) {
    yd_paint_recipe recipe = paint->recipe;
    recipe.rim = (yd_pixel){yd_srgb_of(rim[0]), yd_srgb_of(rim[1]), yd_srgb_of(rim[2]), 255};
    return paint->width_nodes == 1 ? yd_mix_paint(mixer, &recipe) : paint;
}

static yd_paint *mix_plain(yd_mixer *mixer, yd_look look) {
    static const float roughness[] = {[YD_MATT] = 0.16F,
                                      [YD_FOLIAGE] = 0.42F,
                                      [YD_WATER] = 0.04F,
                                      [YD_GLOWING] = 0.16F,
                                      [YD_EVEN] = 0};
    yd_bitmap *grain = yd_must(yd_bitmap_create(GRAIN_NODES, GRAIN_NODES));
    for (size_t i = 0; i < yd_bitmap_area(grain); i++) {
        float chance = (float)(yd_scatter(i + 1) >> 56) / UINT8_MAX - 0.5F;
        float gain = 1 + roughness[look.finish] * chance;
        grain->pixels[i] = (yd_pixel){yd_srgb_of(gain * yd_linear_of(look.rgb[0])),
                                      yd_srgb_of(gain * yd_linear_of(look.rgb[1])),
                                      yd_srgb_of(gain * yd_linear_of(look.rgb[2])), 255};
    }
    yd_paint *paint = create_paint(1, GRAIN_NODES);
    paint->places[0] = yd_atlas_add(mixer->atlas, grain, YD_IGNORE_ALPHA, GRAIN_NODES, paint->mean);
    free(grain);
    return paint;
}

const yd_paint *yd_mix_plain_paint(yd_mixer *mixer, yd_look look) {
    uint64_t key = yd_key_of_text((yd_string){(const char *)&look, sizeof look});
    if (!yd_table_has(&mixer->paints, key)) {
        yd_table_put(&mixer->paints, key, mix_plain(mixer, look));
    }
    return yd_table_get(&mixer->paints, key);
}

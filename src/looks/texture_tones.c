/* texture_tones.c: modifiers that change each pixel where it is. */
#include "base/numbers.h"
#include "looks/texture_parts.h"

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };

/* For each channel, what each of its values becomes. */
typedef struct curves {
    uint8_t of[CHANNELS][256];
} curves;

static curves straight_curves() {
    curves straight;
    for (int value = 0; value < 256; value++) {
        for (int channel = 0; channel < CHANNELS; channel++) {
            straight.of[channel][value] = (uint8_t)value;
        }
    }
    return straight;
}

static void set_colour_curves(curves *tones, int value, int becomes) {
    for (int channel = RED; channel <= BLUE; channel++) {
        tones->of[channel][value] = (uint8_t)yd_clamp(becomes, 0, 255);
    }
}

static bool apply_curves(yd_texture_step *step, const curves *tones) {
    for (size_t i = 0; i < yd_bitmap_area(step->image); i++) {
        yd_pixel *pixel = &step->image->pixels[i];
        *pixel = (yd_pixel){tones->of[RED][pixel->r], tones->of[GREEN][pixel->g],
                            tones->of[BLUE][pixel->b], tones->of[ALPHA][pixel->a]};
    }
    return true;
}

static int read_within(yd_texture_step *step, int low, int high) {
    return yd_clamp(yd_read_argument(&step->arguments, ':'), low, high);
}

bool yd_modify_brighten(yd_texture_step *step) {
    curves tones = straight_curves();
    for (int value = 0; value < 256; value++) {
        set_colour_curves(&tones, value, (255 + value) / 2);
    }
    return apply_curves(step, &tones);
}

bool yd_modify_noalpha(yd_texture_step *step) {
    curves tones = straight_curves();
    memset(tones.of[ALPHA], 255, sizeof tones.of[ALPHA]);
    return apply_curves(step, &tones);
}

/* [opacity:RATIO */
bool yd_modify_opacity(yd_texture_step *step) {
    int ratio = read_within(step, 0, 255);
    curves tones = straight_curves();
    for (int value = 0; value < 256; value++) {
        tones.of[ALPHA][value] = (uint8_t)(value * ratio / 255);
    }
    return apply_curves(step, &tones);
}

/* [invert:LETTERS */
bool yd_modify_invert(yd_texture_step *step) {
    static constexpr char LETTERS[] = "rgba";
    curves tones = straight_curves();
    for (int channel = 0; channel < CHANNELS; channel++) {
        bool named = memchr(step->arguments.next, LETTERS[channel], step->arguments.left);
        for (int value = 0; named && value < 256; value++) {
            tones.of[channel][value] = (uint8_t)(255 - value);
        }
    }
    return apply_curves(step, &tones);
}

/* [contrast:CONTRAST[:BRIGHTNESS]. The curve is a straight line. Brightness flattens it enough that
 * nothing clips, and contrast then tilts it toward level or upright. */
bool yd_modify_contrast(yd_texture_step *step) {
    constexpr float MIDDLE = 127.5F;
    float contrast = (float)read_within(step, -127, 127) / 128;
    float brightness = (float)read_within(step, -127, 127);
    float lift = brightness * MIDDLE / 127;
    float angle = atanf(1 - fabsf(brightness / 127));
    double room = contrast > 0 ? M_PI_2 - angle : angle;
    float slope = tanf((float)(angle + contrast * room));
    float offset = slope <= 1 ? MIDDLE - slope * MIDDLE + lift : MIDDLE - slope * (MIDDLE - lift);

    curves tones = straight_curves();
    for (int value = 0; value < 256; value++) {
        set_colour_curves(&tones, value, (int)(slope * (float)value + (offset + 0.5F)));
    }
    return apply_curves(step, &tones);
}

/* [screen:COLOUR */
bool yd_modify_screen(yd_texture_step *step) {
    yd_pixel colour;
    if (!yd_step_read_colour(step, &colour)) {
        return false;
    }
    const uint8_t light[] = {colour.r, colour.g, colour.b};
    curves tones = straight_curves();
    for (int channel = RED; channel <= BLUE; channel++) {
        for (int value = 0; value < 256; value++) {
            tones.of[channel][value] =
                (uint8_t)(255 - (255 - value) * (255 - light[channel]) / 255);
        }
    }
    return apply_curves(step, &tones);
}

/* [multiply:COLOUR */
bool yd_modify_multiply(yd_texture_step *step) {
    yd_pixel colour;
    if (!yd_step_read_colour(step, &colour)) {
        return false;
    }
    yd_bitmap_multiply(step->image, colour);
    return true;
}

/* [makealpha:R,G,B */
bool yd_modify_makealpha(yd_texture_step *step) {
    int red = yd_read_argument(&step->arguments, ',');
    int green = yd_read_argument(&step->arguments, ',');
    int blue = yd_read_argument(&step->arguments, ',');
    for (size_t i = 0; i < yd_bitmap_area(step->image); i++) {
        yd_pixel *pixel = &step->image->pixels[i];
        if (pixel->r == red && pixel->g == green && pixel->b == blue) {
            pixel->a = 0;
        }
    }
    return true;
}

static uint8_t rounded(float value) { return (uint8_t)yd_clamp((int)(value + 0.5F), 0, 255); }

static uint8_t mix(float from, float to, float share) {
    return rounded(from * (1 - share) + to * share);
}

static bool is_digits(yd_string text) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.text[i] < '0' || text.text[i] > '9') {
            return false;
        }
    }
    return text.length > 0;
}

/* [colorize:COLOUR[:RATIO]. Without a whole number for a ratio, the colour's alpha serves. */
bool yd_modify_colorize(yd_texture_step *step) {
    yd_pixel colour;
    if (!yd_step_read_colour(step, &colour)) {
        return false;
    }
    yd_reader ahead = step->arguments;
    yd_string ratio = yd_read_until(&ahead, ':');
    float share = (float)(is_digits(ratio) ? read_within(step, 0, 255) : colour.a) / 255;
    bool keeps_alpha = yd_string_is(ratio, "alpha") && colour.a == 255;
    for (size_t i = 0; i < yd_bitmap_area(step->image); i++) {
        yd_pixel *pixel = &step->image->pixels[i];
        if (pixel->a > 0) {
            pixel->r = mix(pixel->r, colour.r, share);
            pixel->g = mix(pixel->g, colour.g, share);
            pixel->b = mix(pixel->b, colour.b, share);
            pixel->a = keeps_alpha ? pixel->a : mix(pixel->a, colour.a, share);
        }
    }
    return true;
}

/* Hue, saturation and lightness */

typedef struct hsl {
    float hue;                   /* in degrees */
    float saturation, lightness; /* from 0 to 1 */
} hsl;

static hsl hsl_of(yd_pixel pixel) {
    int high = yd_max(pixel.r, yd_max(pixel.g, pixel.b));
    int low = yd_min(pixel.r, yd_min(pixel.g, pixel.b));
    hsl colour = {.lightness = (float)(high + low) / 510};
    if (high == low) {
        return colour;
    }
    float chroma = (float)(high - low);
    colour.saturation = chroma / (float)(255 - abs(high + low - 255));
    if (high == pixel.r) {
        colour.hue = 60 * (float)(pixel.g - pixel.b) / chroma;
    } else if (high == pixel.g) {
        colour.hue = 120 + 60 * (float)(pixel.b - pixel.r) / chroma;
    } else {
        colour.hue = 240 + 60 * (float)(pixel.r - pixel.g) / chroma;
    }
    return colour;
}

/* A channel is at its fullest within 60 degrees of its own hue, and its least beyond 120. */
static uint8_t channel_of(hsl colour, float own_hue) {
    float turns = (colour.hue - own_hue) / 360 + 2; /* made positive */
    float away = 360 * (0.5F - fabsf(turns - (float)(int)turns - 0.5F));
    float strength = (fabsf(away - 120) - fabsf(away - 60)) / 60; /* from 1 down to -1 */
    float reach = colour.saturation * (0.5F - fabsf(colour.lightness - 0.5F));
    return rounded(255 * (colour.lightness + reach * strength));
}

/* HUE[:SATURATION[:LIGHTNESS]]. To tint is to start from grey, and set the first two outright. */
static bool adjust_hsl(yd_texture_step *step, bool tint) {
    float hue = (float)read_within(step, -180, 360);
    bool by_default = tint && !yd_reader_has_more(&step->arguments);
    float saturation = by_default ? 0.5F : (float)read_within(step, tint ? 0 : -100, 1000) / 100;
    float lighten = (float)read_within(step, -100, 100) / 100;
    for (size_t i = 0; i < yd_bitmap_area(step->image); i++) {
        yd_pixel *pixel = &step->image->pixels[i];
        hsl colour;
        if (tint) {
            float grey = (float)(30 * pixel->r + 59 * pixel->g + 11 * pixel->b) / (100 * 255);
            colour = (hsl){hue, saturation, grey};
        } else {
            colour = hsl_of(*pixel);
            colour.hue += hue;
            colour.saturation *= 1 + saturation;
        }
        colour.saturation = colour.saturation < 1 ? colour.saturation : 1;
        colour.lightness += lighten * (lighten < 0 ? colour.lightness : 1 - colour.lightness);
        pixel->r = channel_of(colour, 0);
        pixel->g = channel_of(colour, 120);
        pixel->b = channel_of(colour, 240);
    }
    return true;
}

bool yd_modify_hsl(yd_texture_step *step) { return adjust_hsl(step, false); }
bool yd_modify_colorizehsl(yd_texture_step *step) { return adjust_hsl(step, true); }

/* Blends with a second picture */

static yd_pixel blend_mask(yd_pixel base, yd_pixel top) {
    return (yd_pixel){base.r & top.r, base.g & top.g, base.b & top.b, base.a & top.a};
}

static uint8_t overlay_channel(uint8_t base, uint8_t top) {
    float under = (float)base / 255;
    float over = (float)top / 255;
    return (uint8_t)(255 * (under < 0.5F ? 2 * under * over : 1 - 2 * (1 - under) * (1 - over)));
}

static yd_pixel blend_overlay(yd_pixel base, yd_pixel top) {
    return (yd_pixel){overlay_channel(base.r, top.r), overlay_channel(base.g, top.g),
                      overlay_channel(base.b, top.b), base.a};
}

static yd_pixel blend_hardlight(yd_pixel under, yd_pixel over) {
    return blend_overlay(over, under);
}

static bool blend_with_argument(yd_texture_step *step, yd_blend *blend) {
    yd_bitmap *top;
    return yd_step_read_image(step, &top) && (!top || yd_step_stack(step, top, blend));
}

bool yd_modify_mask(yd_texture_step *step) { return blend_with_argument(step, blend_mask); }
bool yd_modify_overlay(yd_texture_step *step) { return blend_with_argument(step, blend_overlay); }
bool yd_modify_hardlight(yd_texture_step *step) {
    return blend_with_argument(step, blend_hardlight);
}

/* Judges a picture of Yonder's against the stock client's, exhibit by exhibit.
 *
 *     look-check ON_BLACK.xwd ON_WHITE.xwd YONDER.png YONDER.pfm BOTH.png <EXHIBITS.json
 *
 * The first two are Xvfb's screen with a black sky and a white one, which together tell what is
 * solid. Each exhibit has a `left`, `top`, `width` and `height` in pixels, and may be `at_night`.
 * They are printed again with three faults, from 0 to 1, and whether they look the `same`:
 *
 *     outline   how much of either silhouette is not within a pixel of the other
 *     pattern   how many of the steps in brightness across a face are missing from the other
 *               picture, or run the other way. Unrelated textures give over a half
 *     hue       the mean distance between colours, less their brightness and the light's colour
 *
 * So the two may be lit differently. BOTH.png has the stock client's picture on the left. */
#include "base/bitmap.h"
#include "base/files.h"
#include "base/image.h"
#include "base/numbers.h"
#include "base/writer.h"

#include <jansson.h>
#include <stdio.h>

constexpr double WORST_OUTLINE = 0.05;
constexpr double WORST_PATTERN = 0.15;
constexpr double WORST_HUE = 0.13;

enum { STOCK, YONDER };
enum { NOISE = 2 };            /* newer clients dither */
enum { FEWEST_SAMPLES = 150 }; /* a fault is shared among at least this many */

typedef struct pixel {
    float rgb[2][3];  /* sRGB, up to 255 */
    float soft[2][3]; /* blurred within its face, as the two filter fine textures differently */
    float depth;
    bool covered[2];
    bool solid; /* in both, and no sky shows through it */
    bool inner; /* and the eight around it are on the same face */
} pixel;

typedef struct pair {
    int width, height;
    pixel *pixels;  /* top row first */
    float gains[3]; /* what takes Yonder's light to the colour of the stock client's */
} pair;

typedef struct area {
    int left, top, right, bottom;
} area;

[[noreturn]] static void die(const char *what, const char *cause) {
    fprintf(stderr, "look-check: %s: %s\n", what, cause);
    exit(2);
}

static pixel *pixel_at(const pair *pictures, int x, int y) {
    x = yd_clamp(x, 0, pictures->width - 1);
    y = yd_clamp(y, 0, pictures->height - 1);
    return &pictures->pixels[y * pictures->width + x];
}

/* Reading */

static yd_bytes load(const char *path) {
    yd_bytes file = {};
    yd_error error;
    if (!yd_read_file(path, 256, &file, &error)) {
        die(path, error.message);
    }
    return file;
}

/* XWD and PFM files both end with four bytes for each pixel. */
static const uint8_t *pixels_in(const pair *pictures, const yd_bytes *file, const char *path) {
    size_t size = 4 * (size_t)pictures->width * (size_t)pictures->height;
    if (file->count <= size) {
        die(path, "it is smaller than Yonder's picture");
    }
    return file->items + file->count - size;
}

static pair read_pair(char **paths) {
    yd_bytes files[4] = {load(paths[0]), load(paths[1]), load(paths[2]), load(paths[3])};
    yd_bitmap *ours = yd_bitmap_decode(yd_string_of_bytes(&files[2]));
    if (!ours) {
        die(paths[2], "it is not a picture");
    }
    pair pictures = {ours->width, ours->height, YD_NEW(pixel, yd_bitmap_area(ours)), {}};
    const uint8_t *on_black = pixels_in(&pictures, &files[0], paths[0]);
    const uint8_t *on_white = pixels_in(&pictures, &files[1], paths[1]);
    const uint8_t *depths = pixels_in(&pictures, &files[3], paths[3]);
    for (int i = 0; i < ours->width * ours->height; i++) {
        const uint8_t *bgr = &on_black[4 * i];
        yd_pixel colour = ours->pixels[i];
        pixel *both = &pictures.pixels[i];
        *both = (pixel){.rgb = {{bgr[2], bgr[1], bgr[0]}, {colour.r, colour.g, colour.b}}};
        int from_bottom = (ours->height - 1 - i / ours->width) * ours->width + i % ours->width;
        memcpy(&both->depth, &depths[4 * from_bottom], sizeof both->depth);
        int sky = on_white[4 * i + 1] - bgr[1];
        both->covered[STOCK] = sky < 255 - NOISE;
        both->covered[YONDER] = both->depth > 0;
        both->solid = sky <= NOISE && both->covered[YONDER];
    }
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        free(files[i].items);
    }
    free(ours);
    return pictures;
}

/* Outline */

static bool is_covered_near(const pair *pictures, int side, int x, int y) {
    for (int i = 0; i < 9; i++) {
        if (pixel_at(pictures, x + i % 3 - 1, y + i / 3 - 1)->covered[side]) {
            return true;
        }
    }
    return false;
}

static double outline_fault(const pair *pictures, area within) {
    int covered = 0;
    int astray = 0;
    for (int y = within.top; y < within.bottom; y++) {
        for (int x = within.left; x < within.right; x++) {
            const bool *sides = pixel_at(pictures, x, y)->covered;
            covered += sides[STOCK] || sides[YONDER];
            astray += sides[STOCK] != sides[YONDER] &&
                      !is_covered_near(pictures, sides[STOCK] ? YONDER : STOCK, x, y);
        }
    }
    return (double)astray / yd_max(covered, FEWEST_SAMPLES);
}

/* Pattern */

static float sum_of(const float rgb[3]) { return rgb[0] + rgb[1] + rgb[2]; }

/* True if the three pixels lie on one face, where the light changes little. Across a plane, the
 * inverse of depth changes evenly. */
static bool is_flat(const pixel *a, const pixel *middle, const pixel *b) {
    if (!a->solid || !middle->solid || !b->solid) {
        return false;
    }
    double depth = middle->depth;
    return fabs(depth / a->depth + depth / b->depth - 2) < 3e-6;
}

static void soften(const pair *pictures, int x, int y) {
    pixel *middle = pixel_at(pictures, x, y);
    float count = 1;
    memcpy(middle->soft, middle->rgb, sizeof middle->soft);
    for (int i = 0; middle->solid && i < 4; i++) {
        const pixel *a = pixel_at(pictures, x + i % 3 - 1, y + i / 3 - 1);
        const pixel *b = pixel_at(pictures, x - i % 3 + 1, y - i / 3 + 1);
        if (!is_flat(a, middle, b)) {
            continue;
        }
        count += 2;
        middle->inner = count == 9;
        for (int side = STOCK; side <= YONDER; side++) {
            for (int channel = 0; channel < 3; channel++) {
                float *mean = &middle->soft[side][channel];
                *mean += (a->rgb[side][channel] + b->rgb[side][channel] - 2 * *mean) / count;
            }
        }
    }
}

/* 1 is a step that is plain to see. Dark pixels need more, as they are coarsely rounded. */
static float step_between(const pixel *a, const pixel *b, int side) {
    float from = sum_of(a->soft[side]);
    float to = sum_of(b->soft[side]);
    return (to - from) / (0.06F * (from + to) + 4);
}

static double pattern_fault(const pair *pictures, area within) {
    int steps = 0;
    int missed = 0;
    for (int y = within.top; y < within.bottom; y++) {
        for (int x = within.left; x < within.right; x++) {
            for (int down = 0; down < 2; down++) {
                const pixel *a = pixel_at(pictures, x - !down, y - down);
                const pixel *b = pixel_at(pictures, x + !down, y + down);
                if (!a->inner || !b->inner) {
                    continue;
                }
                float stock = step_between(a, b, STOCK);
                float ours = step_between(a, b, YONDER);
                float larger = fmaxf(fabsf(stock), fabsf(ours));
                steps += larger >= 1;
                missed += larger >= 1 && stock * ours < 0.1F * larger * larger;
            }
        }
    }
    return (double)missed / yd_max(steps, FEWEST_SAMPLES);
}

/* Hue */

static void balance(pair *pictures) {
    double sums[2][3] = {};
    for (int i = 0; i < pictures->width * pictures->height; i++) {
        const pixel *both = &pictures->pixels[i];
        for (int channel = 0; both->solid && channel < 3; channel++) {
            sums[STOCK][channel] += both->rgb[STOCK][channel] / (sum_of(both->rgb[STOCK]) + 1);
            sums[YONDER][channel] += both->rgb[YONDER][channel] / (sum_of(both->rgb[YONDER]) + 1);
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        pictures->gains[channel] =
            (float)((sums[STOCK][channel] + 1) / (sums[YONDER][channel] + 1));
    }
}

static float most_of(const float rgb[3]) { return fmaxf(fmaxf(rgb[0], rgb[1]), rgb[2]); }

/* Yonder's haze is all that shows of a channel that is darker than `haze`. */
static double hue_distance(const pixel *both, const float gains[3], float haze) {
    float dimming = most_of(both->soft[YONDER]) / most_of(both->soft[STOCK]);
    float stock[3];
    float ours[3];
    for (int channel = 0; channel < 3; channel++) {
        stock[channel] = fmaxf(both->soft[STOCK][channel] * dimming, haze);
        ours[channel] = fmaxf(both->soft[YONDER][channel] * gains[channel], haze);
    }
    double distance = 0;
    for (int channel = 0; channel < 3; channel++) {
        distance += fabsf(stock[channel] / sum_of(stock) - ours[channel] / sum_of(ours));
    }
    return distance / 2;
}

static double mean_hue_distance(const pair *pictures, area within, float warmth, float haze) {
    enum { DARKEST = 30 }; /* below this, rounding decides the hue */
    const float gains[3] = {pictures->gains[0] * powf(warmth, 0.25F), pictures->gains[1],
                            pictures->gains[2] / warmth};
    int count = 0;
    double sum = 0;
    for (int y = within.top; y < within.bottom; y++) {
        for (int x = within.left; x < within.right; x++) {
            const pixel *both = pixel_at(pictures, x, y);
            if (both->solid && sum_of(both->soft[STOCK]) >= DARKEST) {
                sum += hue_distance(both, gains, haze);
                count++;
            }
        }
    }
    return sum / yd_max(count, FEWEST_SAMPLES);
}

/* At night some exhibits are in blue moonlight and some in lamplight, so each has its own warmth.
 */
static double hue_fault(const pair *pictures, area within, bool at_night) {
    int steps = at_night ? 3 : 0;
    float haze = at_night ? 4 : 24;
    double least = 1;
    for (int step = -steps; step <= steps; step++) {
        least = fmin(least, mean_hue_distance(pictures, within, powf(1.2F, (float)step), haze));
    }
    return least;
}

/* Verdicts */

static int number_in(const json_t *exhibit, const char *key) {
    return (int)yd_within(json_number_value(json_object_get(exhibit, key)), 0, YD_BITMAP_MAX_SIDE);
}

static void judge(const pair *pictures, json_t *exhibit) {
    area within = {.left = number_in(exhibit, "left"), .top = number_in(exhibit, "top")};
    within.right = yd_min(within.left + number_in(exhibit, "width"), pictures->width);
    within.bottom = yd_min(within.top + number_in(exhibit, "height"), pictures->height);
    double outline = outline_fault(pictures, within);
    double pattern = pattern_fault(pictures, within);
    double hue = hue_fault(pictures, within, json_is_true(json_object_get(exhibit, "at_night")));
    bool same = outline <= WORST_OUTLINE && pattern <= WORST_PATTERN && hue <= WORST_HUE;
    json_object_update_new(exhibit, json_pack("{sf sf sf sb}", "outline", outline, "pattern",
                                              pattern, "hue", hue, "same", same));
}

static void write_side_by_side(const pair *pictures, const char *path) {
    yd_image image = yd_image_create(2 * pictures->width, pictures->height, false);
    uint8_t *next = image.rgb;
    for (int y = image.height - 1; y >= 0; y--) {
        for (int x = 0; x < image.width; x++) {
            const float *rgb = pixel_at(pictures, x % pictures->width, y)->rgb[x / pictures->width];
            for (int channel = 0; channel < 3; channel++) {
                *next++ = (uint8_t)rgb[channel];
            }
        }
    }
    yd_error error;
    if (!yd_image_write_png(&image, path, &error)) {
        die(path, error.message);
    }
    yd_image_destroy(&image);
}

int main(int count, char **arguments) {
    if (count != 6) {
        die("usage", "ON_BLACK.xwd ON_WHITE.xwd YONDER.png YONDER.pfm BOTH.png <EXHIBITS.json");
    }
    json_t *exhibits = json_loadf(stdin, 0, nullptr);
    if (!json_is_array(exhibits)) {
        die("the input", "it is not a JSON list of exhibits");
    }
    pair pictures = read_pair(&arguments[1]);
    for (int i = 0; i < pictures.width * pictures.height; i++) {
        soften(&pictures, i % pictures.width, i / pictures.width);
    }
    balance(&pictures);
    for (size_t i = 0; i < json_array_size(exhibits); i++) {
        judge(&pictures, json_array_get(exhibits, i));
    }
    write_side_by_side(&pictures, arguments[5]);
    json_dumpf(exhibits, stdout, JSON_REAL_PRECISION(4));
    json_decref(exhibits);
    free(pictures.pixels);
    return 0;
}

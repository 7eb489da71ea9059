#include "window/map_marks.h"

#include "base/memory.h"
#include "base/numbers.h"

/* In points, around the eye. */
constexpr float FAN_RADIUS = 36;
constexpr float ARROW_TIP = 9;
constexpr float ARROW_TAIL = 6.5F;
constexpr float ARROW_NOTCH = 3;
constexpr float ARROW_HALF_WIDTH = 6;
constexpr float OUTLINE = 1.5F;

constexpr float FAN_SPREAD = 0.8F; /* to each side, for each point ahead */
constexpr float FAN_OPACITY = 0.7F;
constexpr float AMBER[] = {255, 200, 60}; /* white would be taken for the pointer */
constexpr float BOOKMARK_RADIUS = 3.5F;
constexpr float GATE_RADIUS = 6.5F;
constexpr float GATE_MOUTH_RADIUS = 4.5F;
constexpr uint32_t OUTLINE_COLOUR = 0xFF000000;
constexpr uint32_t BOOKMARK_COLOUR = 0xFFFF5A78;
constexpr uint32_t HORIZON_COLOUR = 0xFF28AAFF;
constexpr float NORTH_RADIUS = 10;
constexpr float SCALE_WORDS_WIDTH = 52;

/* The marker */

/* How far a point is to the left of the line from one corner to the next. */
static float left_of(float x, float y, const float from[2], const float to[2]) {
    float along[] = {to[0] - from[0], to[1] - from[1]};
    return (along[0] * (y - from[1]) - along[1] * (x - from[0])) /
           sqrtf(along[0] * along[0] + along[1] * along[1]);
}

/* Negative outside it. */
static float depth_in_arrow(float aside, float ahead) {
    static const float notch[] = {0, -ARROW_NOTCH};
    static const float wing[] = {ARROW_HALF_WIDTH, -ARROW_TAIL};
    static const float tip[] = {0, ARROW_TIP};
    return fminf(left_of(aside, ahead, notch, wing), left_of(aside, ahead, wing, tip));
}

static float coverage_of(float depth_points, float density) {
    return fminf(fmaxf(depth_points * density + 0.5F, 0), 1);
}

/* Outlined in black, over the fan. */
static yd_pixel marker_pixel(float aside, float ahead, float density) {
    float depth = depth_in_arrow(aside, ahead);
    float arrow = coverage_of(depth, density);
    float outlined = coverage_of(depth + OUTLINE, density);
    float fading = fmaxf(1 - sqrtf(aside * aside + ahead * ahead) / FAN_RADIUS, 0);
    float fan = FAN_OPACITY * fading * coverage_of(FAN_SPREAD * ahead - aside, density);
    float opacity = outlined + (1 - outlined) * fan;
    float lit = opacity > 0 ? (arrow + (1 - outlined) * fan) / opacity : 0;
    return (yd_pixel){(uint8_t)(lit * AMBER[0]), (uint8_t)(lit * AMBER[1]),
                      (uint8_t)(lit * AMBER[2]), (uint8_t)(UINT8_MAX * opacity)};
}

static yd_sprite draw_marker(int side, int yaw, float density) {
    yd_heading heading = yd_heading_of(yaw);
    float to_east = (float)heading.x;
    float to_north = (float)heading.z;
    float middle = (float)(side - 1) / 2;
    yd_pixel *pixels = YD_NEW(yd_pixel, (size_t)side * (size_t)side);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float east = ((float)x - middle) / density;
            float north = (middle - (float)y) / density;
            float aside = fabsf(east * to_north - north * to_east);
            pixels[y * side + x] = marker_pixel(aside, north * to_north + east * to_east, density);
        }
    }
    yd_sprite sprite = yd_sprite_create(&pixels->r, side, side);
    free(pixels);
    return sprite;
}

void yd_paint_marker(yd_marker *marker, yd_painter *painter, const double point[2], double yaw) {
    float density = yd_painter_density(painter);
    int side = 2 * (int)ceilf(FAN_RADIUS * density);
    int degrees = (int)lround(remainder(yaw, 360));
    if (side != marker->sprite.width || degrees != marker->yaw) {
        yd_sprite_destroy(&marker->sprite);
        *marker = (yd_marker){draw_marker(side, degrees, density), degrees};
    }
    yd_disc place = {(float)point[0], (float)point[1], (float)side / density / 2};
    yd_paint_sprite(painter, &marker->sprite, yd_rect_around(place));
}

/* Places */

void yd_paint_bookmark_icon(yd_painter *painter, float x, float y) {
    yd_paint_disc(painter, (yd_disc){x, y, BOOKMARK_RADIUS + OUTLINE}, OUTLINE_COLOUR);
    yd_paint_disc(painter, (yd_disc){x, y, BOOKMARK_RADIUS}, BOOKMARK_COLOUR);
}

void yd_paint_gate_icon(yd_painter *painter, float x, float y, bool is_connected) {
    yd_paint_disc(painter, (yd_disc){x, y, GATE_RADIUS + OUTLINE}, OUTLINE_COLOUR);
    yd_paint_disc(painter, (yd_disc){x, y, GATE_RADIUS}, YD_WHITE);
    yd_paint_disc(painter, (yd_disc){x, y, GATE_MOUTH_RADIUS},
                  is_connected ? HORIZON_COLOUR : YD_UNMAPPED_COLOUR);
}

/* North and the scale */

void yd_paint_north(yd_painter *painter, float x, float y) {
    yd_paint_disc(painter, (yd_disc){x, y, NORTH_RADIUS + 1.5F}, YD_WHITE);
    yd_paint_disc(painter, (yd_disc){x, y, NORTH_RADIUS}, YD_UNMAPPED_COLOUR);
    yd_paint_text(painter, "N", x, y, &(yd_text_style){});
}

/* The most that is 1, 2 or 5 times a power of ten. */
static double round_length(double limit) {
    double power = pow(10, floor(log10(limit)));
    if (limit >= 5 * power) {
        return 5 * power;
    }
    return limit >= 2 * power ? 2 * power : power;
}

void yd_paint_scale(yd_painter *painter, yd_rect place, double nodes_per_point) {
    double nodes = round_length(fmaxf(place.width - SCALE_WORDS_WIDTH, 1) * nodes_per_point);
    float length = roundf((float)(nodes / nodes_per_point));
    char *words = nodes < 1000 ? yd_format("%g m", nodes) : yd_format("%g km", nodes / 1000);
    yd_text_style style = {.colour = YD_FAINT_COLOUR, .alignment = {1, 0}};
    float middle = place.y + place.height / 2;
    float whole = length + 6 + yd_measure_text(painter, words, 0, 0, &style).width;
    float left = place.x + (place.width - whole) / 2;
    yd_paint_rect(painter, (yd_rect){left, middle + 2, length, 2}, YD_FAINT_COLOUR);
    yd_paint_rect(painter, (yd_rect){left, middle - 3, 1, 5}, YD_FAINT_COLOUR);
    yd_paint_rect(painter, (yd_rect){left + length - 1, middle - 3, 1, 5}, YD_FAINT_COLOUR);
    yd_paint_text(painter, words, left + length + 6, middle, &style);
    free(words);
}

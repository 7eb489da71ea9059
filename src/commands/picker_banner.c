/* Ridges of cells, which are smaller and hazier the farther they are. */
#include "base/numbers.h"
#include "commands/picker.h"

enum { RIDGES = 5 };

/* Heights are shares of the picture's, from its top. */
static const struct {
    yd_pixel colour;
    int cell_steps;
    double base, relief, wavelength;
} ridges[RIDGES] = {
    {{150, 134, 170, 255}, 1, 0.80, 0.52, 0.62}, {{104, 106, 152, 255}, 2, 0.86, 0.42, 0.8},
    {{62, 78, 118, 255}, 3, 0.92, 0.32, 0.95},   {{36, 52, 78, 255}, 4, 0.98, 0.24, 1.1},
    {{20, 25, 33, 255}, 6, 1.04, 0.18, 1.3},
};

static yd_pixel mix(yd_pixel from, yd_pixel to, double share) {
    return (yd_pixel){(uint8_t)yd_mix(from.r, to.r, share), (uint8_t)yd_mix(from.g, to.g, share),
                      (uint8_t)yd_mix(from.b, to.b, share), 255};
}

/* From 0 to 1. */
static double noise(double x, uint64_t seed) {
    double ends[2];
    for (uint64_t i = 0; i < 2; i++) {
        ends[i] = (double)(yd_scatter(((uint64_t)x + i) << 8 | seed) >> 11) * 0x1p-53;
    }
    return yd_mix(ends[0], ends[1], yd_smoothstep(0, 1, x - floor(x)));
}

/* The land is lower on the left, under the title. */
static int top_of(const yd_bitmap *picture, int ridge, int x, int step_pixels) {
    int cell = ridges[ridge].cell_steps * step_pixels;
    int left = x - x % cell;
    double along = left / (ridges[ridge].wavelength * picture->height);
    uint64_t seed = 2 * (uint64_t)ridge + 3;
    double rise = 0.72 * noise(along, seed) + 0.28 * noise(2.7 * along, seed + 1);
    rise *= yd_mix(0.4, 1, yd_smoothstep(0.25, 0.65, (double)left / picture->width));
    double top = (ridges[ridge].base - ridges[ridge].relief * rise) * picture->height;
    return cell * (int)lround(top / cell);
}

static yd_pixel sky_at(const yd_bitmap *picture, int x, int y) {
    double down = (double)y / picture->height;
    double across = (x - 0.8 * picture->width) / picture->height;
    double below = down - 0.36;
    if (fmax(fabs(across), fabs(below)) < 0.085) {
        return (yd_pixel){255, 244, 214, 255};
    }
    yd_pixel sky = mix((yd_pixel){22, 38, 74, 255}, (yd_pixel){128, 112, 156, 255}, down);
    double glow = exp(-0.16 * across * across) * yd_smoothstep(-0.25, 0.65, down);
    sky = mix(sky, (yd_pixel){250, 184, 132, 255}, 0.92 * glow);
    return mix(sky, (yd_pixel){255, 226, 176, 255}, 0.7 * exp(-5 * hypot(across, below)));
}

yd_bitmap *yd_picker_banner(int width, int height, int step_pixels) {
    yd_bitmap *picture = yd_bitmap_create(width, height);
    for (int x = 0; picture && x < width; x++) {
        int end = height;
        for (int ridge = RIDGES - 1; ridge >= 0; ridge--) {
            for (int top = yd_max(top_of(picture, ridge, x, step_pixels), 0); end > top; end--) {
                picture->pixels[(end - 1) * width + x] = ridges[ridge].colour;
            }
        }
        for (int y = 0; y < end; y++) {
            picture->pixels[y * width + x] = sky_at(picture, x, y);
        }
    }
    return picture;
}

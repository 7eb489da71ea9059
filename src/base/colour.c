/* The curve is that of IEC 61966-2-1. */
#include "base/colour.h"

#include "base/numbers.h"

#include <pthread.h>

static float linear_by_srgb[UINT8_MAX + 1];
static pthread_once_t tabulated = PTHREAD_ONCE_INIT;

float yd_linear_of_fraction(float srgb) {
    return srgb <= 0.04045F ? srgb / 12.92F : powf((srgb + 0.055F) / 1.055F, 2.4F);
}

static void tabulate(void) {
    for (int srgb = 0; srgb <= UINT8_MAX; srgb++) {
        linear_by_srgb[srgb] = yd_linear_of_fraction((float)srgb / UINT8_MAX);
    }
}

float yd_linear_of(uint8_t srgb) {
    pthread_once(&tabulated, tabulate);
    return linear_by_srgb[srgb];
}

uint8_t yd_srgb_of(float linear) {
    float value = linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
    return (uint8_t)lround(UINT8_MAX * yd_within(value, 0, 1));
}

uint8_t yd_byte_of(float fraction) {
    return (uint8_t)(0.5 + UINT8_MAX * yd_within(fraction, 0, 1));
}

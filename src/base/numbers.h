/* numbers.h: the few bits of arithmetic that C leaves out. */
#ifndef YD_NUMBERS_H
#define YD_NUMBERS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

static inline int yd_min(int a, int b) { return a < b ? a : b; }
static inline int yd_max(int a, int b) { return a > b ? a : b; }
static inline int yd_clamp(int value, int low, int high) {
    return yd_min(yd_max(value, low), high);
}

/* -1, 0 or 1, as qsort wants. It evaluates each argument twice. */
#define YD_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Rounds toward minus infinity. The divisor is positive. */
static inline int yd_divide_down(int value, int divisor) {
    return value / divisor - (value % divisor < 0);
}

static inline double yd_within(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static inline double yd_mix(double a, double b, double t) { return a + (b - a) * t; }

/* From 0 at `from` to 1 at `to`, which may be the lower. */
static inline double yd_smoothstep(double from, double to, double value) {
    double t = yd_within((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline double yd_length(const double v[3]) { return hypot(hypot(v[0], v[1]), v[2]); }
static inline double yd_distance(const double a[3], const double b[3]) {
    return yd_length((double[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

static inline double yd_radians(double degrees) { return degrees * (M_PI / 180); }
static inline double yd_degrees(double radians) { return radians * (180 / M_PI); }

/* A level direction of length 1. To its right is {z, -x}. */
typedef struct yd_heading {
    double x, z;
} yd_heading;

/* As in Luanti, a yaw of 0 faces +Z, and one of 90 faces -X. */
static inline yd_heading yd_heading_of(double yaw_degrees) {
    double yaw = yd_radians(yaw_degrees);
    return (yd_heading){-sin(yaw), cos(yaw)};
}

/* Clears the lowest set bit of `*bits`, which must not be 0, and returns its position. */
static inline int yd_take_bit(uint32_t *bits) {
    int position = __builtin_ctz(*bits);
    *bits &= *bits - 1;
    return position;
}

/* Scatters the bits of `value`: the finaliser of SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t yd_scatter(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

/* Sorts `values` and returns the one `fraction` of the way up, or 0 if there are none. */
double yd_quantile(double *values, size_t count, double fraction);

/* Seconds on a clock that never goes back. */
double yd_now_s(void);

#endif

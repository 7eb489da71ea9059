#include "base/numbers.h"

#include <stdlib.h>
#include <time.h>

static int compare_doubles(const void *left, const void *right) {
    return YD_COMPARE(*(const double *)left, *(const double *)right);
}

double yd_quantile(double *values, size_t count, double fraction) {
    if (count == 0) {
        return 0;
    }
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)lround(fraction * (double)(count - 1))];
}

double yd_now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

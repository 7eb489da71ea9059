/* headless.h: an OpenGL 4.5 context with no window or display, through surfaceless EGL. */
#ifndef YD_HEADLESS_H
#define YD_HEADLESS_H

#include "base/error.h"

typedef struct yd_headless yd_headless;

/* Makes the context current on this thread. */
[[nodiscard]] yd_headless *yd_headless_create(yd_error *error);
void yd_headless_destroy(yd_headless *headless);

#endif

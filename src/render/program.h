/* program.h: links the shaders that the build embeds from shaders/. */
#ifndef YD_PROGRAM_H
#define YD_PROGRAM_H

#include "base/error.h"

#include <epoxy/gl.h>

extern const char yd_terrain_vert[], yd_terrain_frag[], yd_box_vert[];
extern const char yd_canvas_vert[], yd_canvas_frag[];
extern const char yd_screen_vert[], yd_shade_frag[], yd_farthest_frag[];
extern const char yd_recall_comp[], yd_retest_comp[];

/* Either the first two, or the third. */
typedef struct yd_program_desc {
    const char *vertex, *fragment, *compute;
} yd_program_desc;

/* 0 on failure. */
[[nodiscard]] GLuint yd_program_link(const char *label, yd_program_desc sources, yd_error *error);

#endif

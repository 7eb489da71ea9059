/* program.h: links the shaders that the build embeds from shaders/. */
#ifndef YD_PROGRAM_H
#define YD_PROGRAM_H

#include "base/error.h"

#include <epoxy/gl.h>

extern const char yd_terrain_vert[], yd_terrain_frag[];
extern const char yd_screen_vert[], yd_shade_frag[], yd_overlay_frag[];

/* 0 on failure. */
GLuint yd_program_link(const char *label, const char *vertex_source, const char *fragment_source,
                       yd_error *error);

#endif

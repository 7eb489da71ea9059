/* program.h: links the shaders that the build embeds from shaders/. */
#ifndef YD_PROGRAM_H
#define YD_PROGRAM_H

#include "base/error.h"

#include <epoxy/gl.h>

typedef enum yd_program {
    YD_QUAD_PROGRAM,
    YD_KEPT_QUAD_PROGRAM,
    YD_QUAD_SHADOW_PROGRAM,
    YD_FACET_PROGRAM,
    YD_BOX_PROGRAM,
    YD_MOUTH_PROGRAM,
    YD_RING_PROGRAM,
    YD_SMALL_RING_PROGRAM,
    YD_RING_SHADOW_PROGRAM,
    YD_HORIZON_PROGRAM,
    YD_KAWOOSH_PROGRAM,
    YD_COVER_PROGRAM,
    YD_HOLLOW_PROGRAM,
    YD_RECALL_PROGRAM,
    YD_RETEST_PROGRAM,
    YD_GATHER_PROGRAM,
    YD_FARTHEST_PROGRAM,
    YD_SHADE_PROGRAM,
    YD_SKY_PROGRAM,
    YD_SKYBOX_PROGRAM,
    YD_BODY_PROGRAM,
    YD_PANE_PROGRAM,
    YD_WATER_PROGRAM,
    YD_MURK_PROGRAM,
    YD_SOD_PROGRAM,
    YD_HOLED_SOD_PROGRAM,
    YD_SOD_SHADOW_PROGRAM,
    YD_SEA_PROGRAM,
    YD_TEXTURES_PROGRAM,
    YD_MATERIALS_PROGRAM,
    YD_LEVELS_PROGRAM,
    YD_OVERDRAW_PROGRAM,
    YD_CANVAS_PROGRAM,
} yd_program;

/* 0 on failure. */
[[nodiscard]] GLuint yd_program_link(yd_program which, yd_error *error);

/* All that a renderer uses. Each is linked when it is first used, since most pictures need only a
 * few. All zeroes has none yet. */
typedef struct yd_programs {
    GLuint linked[2][YD_CANVAS_PROGRAM]; /* as they are, and clipped */
    bool clipping; /* while this is set, those that include clip.glsl are clipped */
    GLuint no_vertices;
    bool failed; /* to link one, which then draws nothing */
    yd_error error;
} yd_programs;

void yd_programs_use(yd_programs *programs, yd_program program);
void yd_programs_destroy(yd_programs *programs);

/* For programs that make their vertices up. The second is for those of screen.vert. */
void yd_programs_draw(yd_programs *programs, yd_program program, int vertex_count);
void yd_programs_cover(yd_programs *programs, yd_program program);

#endif

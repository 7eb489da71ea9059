/* targets.h: the textures that a frame is drawn into. */
#ifndef YD_TARGETS_H
#define YD_TARGETS_H

#include "base/error.h"

#include <epoxy/gl.h>

typedef struct yd_target {
    GLuint framebuffer, colours, depths;
} yd_target;

/* All zeroes has no size yet. */
typedef struct yd_targets {
    int width, height; /* of what is drawn, in the lower left corner */
    int room[2];       /* of the textures */
    bool has_slack;    /* they may be larger, for a size that changes with every frame */
    bool has_stencil;  /* in the framebuffer of the solids, and no other */
    yd_target solid;   /* surfaces and depths */
    yd_target clear;   /* the same for the nearest clear liquid, once there has been any */
    /* The picture, beside the depths of each of those. A test against them keeps a pass to its own
     * pixels, which saves the rest even where a branch would not. */
    GLuint picture, over_solid, over_clear;
} yd_targets;

[[nodiscard]] bool yd_targets_resize(yd_targets *targets, int width, int height,
                                     GLenum picture_format, yd_error *error);
/* It takes effect with the next of those. */
void yd_targets_want_stencil(yd_targets *targets, bool wanted);
void yd_targets_add_clear(yd_targets *targets);
void yd_targets_destroy(yd_targets *targets);

#endif

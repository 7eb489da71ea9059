/* depth_pyramid.h: the farthest depth in each square of pixels, for squares of 1, 2, 4 and so on.
 *
 * A texel has the depths of two by two squares, so four fetches cover any rectangle. All levels lie
 * in one texture, as drawn in shaders/pyramid.glsl. That is for llvmpipe, which fetches such a
 * texel in less time than one float, and a mipmap's in twice as much. */
#ifndef YD_DEPTH_PYRAMID_H
#define YD_DEPTH_PYRAMID_H

#include "render/program.h"
#include "render/targets.h"

/* All zeroes has no size yet. */
typedef struct yd_depth_pyramid {
    int width, height; /* of its first level, in texels */
    GLuint texture, framebuffer;
} yd_depth_pyramid;

/* Makes it from the depths of the solids, and leaves it bound for pyramid.glsl. */
void yd_depth_pyramid_build(yd_depth_pyramid *pyramid, const yd_targets *targets,
                            yd_programs *programs);

/* Tells the program that is in use where the levels are. */
void yd_depth_pyramid_describe(const yd_depth_pyramid *pyramid);

void yd_depth_pyramid_destroy(yd_depth_pyramid *pyramid);

#endif

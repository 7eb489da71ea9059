#include "render/depth_pyramid.h"

#include "render/shared.h"
#include "render/texture.h"
#include "view/camera.h"

static int texels_for(int pixels, int level) { return ((pixels - 1) >> (level + 1)) + 1; }

/* The width halves evenly down to the last level. */
static void resize(yd_depth_pyramid *pyramid, const int pixels[2]) {
    int width = texels_for(pixels[0], YD_DEPTH_LEVELS - 1) << (YD_DEPTH_LEVELS - 1);
    int height = texels_for(pixels[1], 0);
    if (width == pyramid->width && height == pyramid->height) {
        return;
    }
    yd_depth_pyramid_destroy(pyramid);
    pyramid->width = width;
    pyramid->height = height;
    pyramid->texture = yd_texture_create((yd_texture_desc){
        "depth pyramid", GL_RGBA32F, width, height + texels_for(pixels[1], 1), .levels = 1});
    glCreateFramebuffers(1, &pyramid->framebuffer);
    glNamedFramebufferTexture(pyramid->framebuffer, GL_COLOR_ATTACHMENT0, pyramid->texture, 0);
}

static yd_rectangle place_of(const yd_depth_pyramid *pyramid, const yd_targets *targets,
                             int level) {
    return (yd_rectangle){
        .x = level > 0 ? pyramid->width - (pyramid->width >> (level - 1)) : 0,
        .y = level > 0 ? pyramid->height : 0,
        .width = texels_for(targets->width, level),
        .height = texels_for(targets->height, level),
    };
}

static void draw_level(yd_programs *programs, yd_program program, yd_rectangle from,
                       yd_rectangle to) {
    yd_programs_use(programs, program);
    glViewport(to.x, to.y, to.width, to.height);
    glUniform4i(YD_LOCATION_FINER_LEVEL, from.x - 2 * to.x, from.y - 2 * to.y,
                from.x + from.width - 1, from.y + from.height - 1);
    yd_programs_cover(programs, program);
    glTextureBarrier();
}

void yd_depth_pyramid_build(yd_depth_pyramid *pyramid, const yd_targets *targets,
                            yd_programs *programs) {
    resize(pyramid, targets->room);
    glBindFramebuffer(GL_FRAMEBUFFER, pyramid->framebuffer);
    glBindTextureUnit(YD_UNIT_DEPTHS, targets->solid.depths);
    yd_rectangle pixels = {0, 0, targets->width, targets->height};
    draw_level(programs, YD_GATHER_PROGRAM, pixels, place_of(pyramid, targets, 0));
    glBindTextureUnit(YD_UNIT_DEPTHS, pyramid->texture);
    for (int level = 1; level < YD_DEPTH_LEVELS; level++) {
        draw_level(programs, YD_FARTHEST_PROGRAM, place_of(pyramid, targets, level - 1),
                   place_of(pyramid, targets, level));
    }
}

void yd_depth_pyramid_describe(const yd_depth_pyramid *pyramid) {
    glUniform2i(YD_LOCATION_PYRAMID, pyramid->width, pyramid->height);
}

void yd_depth_pyramid_destroy(yd_depth_pyramid *pyramid) {
    glDeleteFramebuffers(1, &pyramid->framebuffer);
    glDeleteTextures(1, &pyramid->texture);
    *pyramid = (yd_depth_pyramid){};
}

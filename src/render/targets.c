#include "render/targets.h"

#include "base/numbers.h"
#include "render/texture.h"

enum { SLACK_PIXELS = 64 };

static GLuint create_framebuffer(GLuint colours, GLuint depths) {
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, colours, 0);
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depths, 0);
    return framebuffer;
}

static yd_target create_target(int width, int height, bool with_stencil) {
    GLenum format = with_stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    yd_target target = {
        .colours =
            yd_texture_create((yd_texture_desc){"surfaces", GL_RG32UI, width, height, .levels = 1}),
        .depths =
            yd_texture_create((yd_texture_desc){"depths", format, width, height, .levels = 1}),
    };
    target.framebuffer = create_framebuffer(target.colours, target.depths);
    if (with_stencil) {
        glNamedFramebufferTexture(target.framebuffer, GL_STENCIL_ATTACHMENT, target.depths, 0);
    }
    return target;
}

static void destroy_target(const yd_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->colours);
    glDeleteTextures(1, &target->depths);
}

static bool suits(const yd_targets *targets, int room, int pixels) {
    return room >= pixels && room <= pixels + (targets->has_slack ? 2 * SLACK_PIXELS : 0);
}

bool yd_targets_resize(yd_targets *targets, int width, int height, GLenum picture_format,
                       yd_error *error) {
    if (suits(targets, targets->room[0], width) && suits(targets, targets->room[1], height)) {
        targets->width = width;
        targets->height = height;
        return true;
    }
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (width > limit || height > limit) {
        return yd_fail(error, "this graphics driver draws at most %dx%d; give a smaller --size",
                       limit, limit);
    }
    int slack = targets->has_slack ? SLACK_PIXELS : 0;
    bool with_stencil = targets->has_stencil;
    yd_targets_destroy(targets);
    *targets = (yd_targets){width,
                            height,
                            {yd_min(width + slack, limit), yd_min(height + slack, limit)},
                            .has_slack = slack > 0,
                            .has_stencil = with_stencil};
    const int *room = targets->room;
    targets->solid = create_target(room[0], room[1], with_stencil);
    targets->picture = yd_texture_create(
        (yd_texture_desc){"picture", picture_format, room[0], room[1], .levels = 1});
    targets->over_solid = create_framebuffer(targets->picture, targets->solid.depths);
    return true;
}

void yd_targets_want_stencil(yd_targets *targets, bool wanted) {
    if (wanted != targets->has_stencil) {
        yd_targets_destroy(targets);
        targets->has_stencil = wanted;
    }
}

void yd_targets_add_clear(yd_targets *targets) {
    if (!targets->over_clear) {
        targets->clear = create_target(targets->room[0], targets->room[1], false);
        targets->over_clear = create_framebuffer(targets->picture, targets->clear.depths);
    }
}

void yd_targets_destroy(yd_targets *targets) {
    glDeleteFramebuffers(1, &targets->over_solid);
    glDeleteFramebuffers(1, &targets->over_clear);
    glDeleteTextures(1, &targets->picture);
    destroy_target(&targets->solid);
    destroy_target(&targets->clear);
    *targets = (yd_targets){};
}

#include "render/shadow_maps.h"

#include "base/numbers.h"
#include "render/texture.h"

enum { LEAST_TEXELS = 1024, MOST_TEXELS = 4096, SPARE_LAYER = YD_CASCADES };

yd_shadow_maps yd_shadow_maps_create(void) {
    yd_shadow_maps maps = {.list = yd_draw_list_create()};
    glCreateFramebuffers(1, &maps.framebuffer);
    glCreateBuffers(1, &maps.uniforms);
    return maps;
}

void yd_shadow_maps_destroy(yd_shadow_maps *maps) {
    yd_draw_list_destroy(&maps->list);
    glDeleteFramebuffers(1, &maps->framebuffer);
    glDeleteBuffers(1, &maps->uniforms);
    glDeleteTextures(1, &maps->maps);
}

int yd_shadow_texels(yd_shadow_quality quality, const yd_camera *camera) {
    int texels = LEAST_TEXELS;
    while (texels < camera->height * 0.8) {
        texels *= 2;
    }
    texels *= quality == YD_FINE_SHADOWS ? 2 : 1;
    return quality == YD_NO_SHADOWS ? 0 : yd_min(texels, MOST_TEXELS);
}

static void resize(yd_shadow_maps *maps, int texels) {
    glDeleteTextures(1, &maps->maps);
    maps->texels = texels;
    maps->maps =
        yd_texture_create((yd_texture_desc){"shadows", GL_DEPTH_COMPONENT16, texels, texels,
                                            .layers = YD_CASCADES + 1, .smooth = true});
    glTextureParameteri(maps->maps, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTextureParameteri(maps->maps, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
}

static void aim(const yd_shadow_maps *maps, const yd_cascade *cascade, int layer) {
    yd_frame_block frame = {.shape_nodes = 1};
    yd_cascade_matrix(cascade, cascade->centre, frame.to_clip);
    for (int column = 0; column < 4; column++) { /* from the unit ball to a depth from 0 to 1 */
        frame.to_clip[column][2] = (frame.to_clip[column][2] + frame.to_clip[column][3]) / 2;
    }
    glNamedBufferData(maps->uniforms, sizeof frame, &frame, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, YD_BINDING_FRAME, maps->uniforms);
    glNamedFramebufferTextureLayer(maps->framebuffer, GL_DEPTH_ATTACHMENT, maps->maps, 0, layer);
    glBindFramebuffer(GL_FRAMEBUFFER, maps->framebuffer);
    glViewport(0, 0, maps->texels, maps->texels);
}

static void draw_casters(yd_shadow_maps *maps, const yd_draws *draws, const yd_quad_buffer *pool,
                         yd_programs *programs, yd_program program) {
    if (draws->count > 0) {
        yd_programs_use(programs, program);
        yd_draw_list_load(&maps->list, draws);
        yd_draw_list_draw(&maps->list, pool);
    }
}

void yd_shadow_maps_draw(yd_shadow_maps *maps, const yd_shadows *plan, const yd_quad_buffer *pool,
                         yd_sod_store *sods, yd_ring_pass *rings, yd_programs *programs) {
    static const float farthest = 0;
    if (maps->texels != yd_max(plan->texels, 1)) {
        resize(maps, yd_max(plan->texels, 1));
    }
    glEnable(GL_DEPTH_CLAMP); /* what is between the ball and the sun is flattened onto it */
    for (int i = 0; i < plan->step_count; i++) {
        const yd_shadow_step *step = &plan->steps[i];
        bool in_one_go = step->first && step->last;
        aim(maps, &step->cascade, in_one_go ? step->number : SPARE_LAYER);
        if (step->first) {
            glClearBufferfv(GL_DEPTH, 0, &farthest);
        }
        draw_casters(maps, &step->quads, pool, programs, YD_QUAD_SHADOW_PROGRAM);
        draw_casters(maps, &step->facets, pool, programs, YD_FACET_PROGRAM);
        yd_ring_pass_draw(rings, &step->gates, programs, YD_RING_SHADOW_PROGRAM);
        if (step->sods.count > 0) {
            yd_programs_use(programs, YD_SOD_SHADOW_PROGRAM);
            yd_sod_store_draw(sods, &step->sods, step->cascade.centre);
        }
        if (step->last && !in_one_go) {
            glCopyImageSubData(maps->maps, GL_TEXTURE_2D_ARRAY, 0, 0, 0, SPARE_LAYER, maps->maps,
                               GL_TEXTURE_2D_ARRAY, 0, 0, 0, step->number, maps->texels,
                               maps->texels, 1);
        }
    }
    glDisable(GL_DEPTH_CLAMP);
    glBindTextureUnit(YD_UNIT_SHADOWS, maps->maps);
}

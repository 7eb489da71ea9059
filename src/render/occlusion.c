#include "render/occlusion.h"

#include "render/shared.h"

enum { MAX_GROUPS_ACROSS = 65535 }; /* the least that GL allows along one axis of a dispatch */

struct yd_occlusion {
    yd_programs *programs;
    GLuint command_buffers[YD_PHASES];
    GLuint framebuffer;
    yd_quad_buffer kept;
};

yd_occlusion *yd_occlusion_create(yd_programs *programs) {
    yd_occlusion *occlusion = YD_NEW(yd_occlusion, 1);
    occlusion->programs = programs;
    glCreateBuffers(YD_PHASES, occlusion->command_buffers);
    glCreateFramebuffers(1, &occlusion->framebuffer);
    return occlusion;
}

void yd_occlusion_destroy(yd_occlusion *occlusion) {
    if (occlusion) {
        glDeleteBuffers(YD_PHASES, occlusion->command_buffers);
        glDeleteFramebuffers(1, &occlusion->framebuffer);
        yd_quad_buffer_destroy(&occlusion->kept);
        free(occlusion);
    }
}

void yd_occlusion_prepare(yd_occlusion *occlusion, yd_draw_list *list, size_t quad_count) {
    yd_quad_buffer_reserve(&occlusion->kept, quad_count);
    for (int phase = 0; phase < YD_PHASES; phase++) {
        yd_draw_list_write_commands(list, occlusion->command_buffers[phase], true);
    }
}

static void show_levels(GLuint depths, int first, int last) {
    glTextureParameteri(depths, GL_TEXTURE_BASE_LEVEL, first);
    glTextureParameteri(depths, GL_TEXTURE_MAX_LEVEL, last);
}

void yd_occlusion_reduce_depths(const yd_occlusion *occlusion, GLuint depths, int width,
                                int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, occlusion->framebuffer);
    glBindTextureUnit(YD_UNIT_DEPTHS, depths);
    glDepthFunc(GL_ALWAYS);
    for (int level = 1; level < YD_DEPTH_LEVELS; level++) {
        show_levels(depths, level - 1, level - 1); /* the level being drawn must not be readable */
        glNamedFramebufferTexture(occlusion->framebuffer, GL_DEPTH_ATTACHMENT, depths, level);
        glViewport(0, 0, ((width - 1) >> level) + 1, ((height - 1) >> level) + 1);
        yd_programs_cover(occlusion->programs, YD_FARTHEST_PROGRAM);
    }
    show_levels(depths, 0, YD_DEPTH_LEVELS - 1);
}

void yd_occlusion_cull(const yd_occlusion *occlusion, yd_phase phase, const yd_draw_list *list,
                       const yd_quad_buffer *pool) {
    GLuint groups = (GLuint)list->draws.count;
    GLuint rows = groups / MAX_GROUPS_ACROSS + 1;
    yd_programs_use(occlusion->programs,
                    phase == YD_RECALL ? YD_RECALL_PROGRAM : YD_RETEST_PROGRAM);
    glBindTextureUnit(YD_UNIT_QUADS, pool->texture);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_DRAWS, list->draw_buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_COMMANDS,
                     occlusion->command_buffers[phase]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_KEPT, occlusion->kept.buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_POOL, pool->buffer);
    glDispatchCompute((groups + rows - 1) / rows, rows, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
}

void yd_occlusion_draw(const yd_occlusion *occlusion, yd_phase phase, const yd_draw_list *list) {
    enum { LISTED_PER_DRAWN = 5 };
    yd_draw_list_run(list, occlusion->command_buffers[phase], &occlusion->kept, LISTED_PER_DRAWN);
}

static bool same_section(const yd_draw *a, const yd_draw *b) {
    return a->origin[0] == b->origin[0] && a->origin[1] == b->origin[1] &&
           a->origin[2] == b->origin[2];
}

yd_draw_counts yd_occlusion_count(const yd_occlusion *occlusion, const yd_draw_list *list) {
    size_t count = list->draws.count;
    yd_draw_command *commands = YD_NEW(yd_draw_command, YD_PHASES * count + 1);
    for (size_t phase = 0; phase < YD_PHASES; phase++) {
        glGetNamedBufferSubData(occlusion->command_buffers[phase], 0,
                                (GLsizeiptr)(count * sizeof *commands), commands + phase * count);
    }
    yd_draw_counts counts = {};
    size_t quads_before_section = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t phase = 0; phase < YD_PHASES; phase++) {
            counts.quads += commands[phase * count + i].index_count / YD_QUAD_INDICES;
            counts.draws += commands[phase * count + i].index_count > 0;
        }
        if (i + 1 == count || !same_section(&list->draws.items[i], &list->draws.items[i + 1])) {
            counts.sections_occluded += counts.quads == quads_before_section;
            quads_before_section = counts.quads;
        }
    }
    free(commands);
    return counts;
}

#include "render/occlusion.h"

#include "render/depth_pyramid.h"
#include "render/shared.h"
#include "render/texture.h"

#include <limits.h>

enum { MAX_GROUPS_ACROSS = 65535 }; /* the least that GL allows along one axis of a dispatch */

struct yd_occlusion {
    yd_programs *programs;
    GLuint command_buffers[YD_PHASES];
    yd_depth_pyramid pyramid;
    yd_table_texture kept; /* see kept.glsl */
    size_t kept_room;
    GLuint marks; /* see sieve.glsl */
    size_t marked_units;
};

yd_occlusion *yd_occlusion_create(yd_programs *programs) {
    yd_occlusion *occlusion = YD_NEW(yd_occlusion, 1);
    occlusion->programs = programs;
    glCreateBuffers(YD_PHASES, occlusion->command_buffers);
    return occlusion;
}

void yd_occlusion_destroy(yd_occlusion *occlusion) {
    if (occlusion) {
        glDeleteBuffers(YD_PHASES, occlusion->command_buffers);
        yd_depth_pyramid_destroy(&occlusion->pyramid);
        glDeleteBuffers(1, &occlusion->marks);
        yd_table_texture_destroy(&occlusion->kept);
        free(occlusion);
    }
}

void yd_occlusion_prepare(yd_occlusion *occlusion, yd_draw_list *list) {
    if (list->quad_count > occlusion->kept_room) {
        occlusion->kept_room = list->quad_count + list->quad_count / 2;
        yd_table_texture_fill(&occlusion->kept, GL_R32I, nullptr,
                              occlusion->kept_room * sizeof(GLint));
    }
    for (int phase = 0; phase < YD_PHASES; phase++) {
        yd_draw_list_write_commands(list, occlusion->command_buffers[phase], true);
    }
}

void yd_occlusion_reduce_depths(yd_occlusion *occlusion, const yd_targets *targets) {
    yd_depth_pyramid_build(&occlusion->pyramid, targets, occlusion->programs);
}

/* Marks are only guesses, so those of a mesh that has gone may stay for the next. */
static void reserve_marks(yd_occlusion *occlusion, size_t units) {
    if (units > occlusion->marked_units) {
        size_t bytes = (units + YD_MARKED_BLOCK) / CHAR_BIT;
        glDeleteBuffers(1, &occlusion->marks);
        glCreateBuffers(1, &occlusion->marks);
        glNamedBufferStorage(occlusion->marks, (GLsizeiptr)bytes, nullptr, 0);
        glClearNamedBufferData(occlusion->marks, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                               nullptr);
        occlusion->marked_units = units;
    }
}

void yd_occlusion_cull(yd_occlusion *occlusion, yd_phase phase, const yd_draw_list *list,
                       const yd_quad_buffer *pool) {
    GLuint groups = (GLuint)(list->draws.count - 1) / YD_DRAWS_PER_GROUP + 1;
    GLuint rows = groups / MAX_GROUPS_ACROSS + 1;
    reserve_marks(occlusion, pool->capacity);
    GLuint commands = occlusion->command_buffers[phase];
    if (phase == YD_RECALL) {
        yd_programs_use(occlusion->programs, YD_RECALL_PROGRAM);
    } else {
        yd_programs_use(occlusion->programs, YD_RETEST_PROGRAM);
        yd_depth_pyramid_describe(&occlusion->pyramid);
    }
    glBindTextureUnit(YD_UNIT_QUADS, pool->texture);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_DRAWS, list->draw_buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_COMMANDS, commands);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_KEPT, occlusion->kept.buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_MARKS, occlusion->marks);
    glDispatchCompute((groups + rows - 1) / rows, rows, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
}

void yd_occlusion_draw(const yd_occlusion *occlusion, yd_phase phase, yd_draw_list *list,
                       const yd_quad_buffer *pool) {
    yd_programs_use(occlusion->programs, YD_KEPT_QUAD_PROGRAM);
    glBindTextureUnit(YD_UNIT_KEPT, occlusion->kept.texture);
    yd_draw_list_run(list, occlusion->command_buffers[phase], pool);
}

void yd_occlusion_count(const yd_occlusion *occlusion, size_t count, size_t *quads_of_draws) {
    yd_draw_command *commands = YD_NEW(yd_draw_command, count);
    for (size_t phase = 0; phase < YD_PHASES; phase++) {
        glGetNamedBufferSubData(occlusion->command_buffers[phase], 0,
                                (GLsizeiptr)(count * sizeof *commands), commands);
        for (size_t i = 0; i < count; i++) {
            quads_of_draws[i] += yd_draw_command_quads(&commands[i]);
        }
    }
    free(commands);
}

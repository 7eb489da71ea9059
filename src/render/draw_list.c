#include "render/draw_list.h"

#include "render/driver.h"
#include "render/shared.h"

enum {
    MAX_DRAW_QUADS = 4096, /* one team culls a draw, and 16-bit indices number its corners */
    /* llvmpipe sets triangles up on this thread, and its other threads fill them only after a
     * flush. Flushing this often keeps both at work. A GPU would only be kept waiting. */
    QUADS_PER_FLUSH = 5000,
};

static_assert(sizeof(yd_draw) == 48 && offsetof(yd_draw, cell_nodes) == 12 &&
                  offsetof(yd_draw, bounds) == 24,
              "as in sieve.glsl");

static GLuint create_indices(void) {
    static const uint16_t corners[YD_QUAD_INDICES] = {0, 1, 2, 2, 1, 3};
    uint16_t indices[YD_QUAD_INDICES * MAX_DRAW_QUADS];
    for (size_t i = 0; i < YD_COUNT(indices); i++) {
        indices[i] =
            (uint16_t)(i / YD_QUAD_INDICES * YD_CORNER_NUMBERS + corners[i % YD_QUAD_INDICES]);
    }
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, sizeof indices, indices, 0);
    return buffer;
}

yd_draw_list yd_draw_list_create(void) {
    yd_draw_list list = {
        .indices = create_indices(),
        .in_batches = yd_current_driver().is_software,
    };
    glCreateBuffers(1, &list.draw_buffer);
    glCreateBuffers(1, &list.command_buffer);
    glCreateVertexArrays(1, &list.vertex_array);
    GLuint array = list.vertex_array;
    glVertexArrayElementBuffer(array, list.indices);
    glVertexArrayVertexBuffer(array, 0, list.draw_buffer, 0, sizeof(yd_draw));
    glVertexArrayBindingDivisor(array, 0, 1);
    glVertexArrayAttribFormat(array, YD_LOCATION_PLACEMENT, 4, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribBinding(array, YD_LOCATION_PLACEMENT, 0);
    glEnableVertexArrayAttrib(array, YD_LOCATION_PLACEMENT);
    return list;
}

void yd_draw_list_destroy(yd_draw_list *list) {
    glDeleteVertexArrays(1, &list->vertex_array);
    glDeleteBuffers(1, &list->draw_buffer);
    glDeleteBuffers(1, &list->command_buffer);
    glDeleteBuffers(1, &list->indices);
    free(list->draws.items);
    free(list->commands.items);
    *list = (yd_draw_list){};
}

void yd_draw_list_set(yd_draw_list *list, const yd_draws *draws) {
    list->draws.count = list->quad_count = 0;
    for (size_t i = 0; i < draws->count; i++) {
        yd_draw part = draws->items[i];
        list->quad_count += part.quads.count;
        for (uint32_t left = part.quads.count; left > 0; left -= part.quads.count) {
            part.quads.count = left < MAX_DRAW_QUADS ? left : MAX_DRAW_QUADS;
            YD_PUSH(list->draws, part);
            part.quads.first += part.quads.count;
        }
    }
    glNamedBufferData(list->draw_buffer, (GLsizeiptr)(list->draws.count * sizeof(yd_draw)),
                      list->draws.items, GL_STREAM_DRAW);
}

size_t yd_draw_command_quads(const yd_draw_command *command) {
    return command->index_count / YD_QUAD_INDICES;
}

void yd_draw_list_write_commands(yd_draw_list *list, GLuint buffer, bool to_be_filled) {
    list->commands.count = 0;
    uint32_t quads_before = 0;
    for (size_t i = 0; i < list->draws.count; i++) {
        yd_range all = list->draws.items[i].quads;
        yd_range drawn = to_be_filled ? (yd_range){quads_before, 0} : all;
        GLint first_corner = (GLint)(drawn.first * YD_CORNER_NUMBERS);
        YD_PUSH(list->commands,
                (yd_draw_command){drawn.count * YD_QUAD_INDICES, 1, 0, first_corner, (GLuint)i});
        quads_before += all.count;
    }
    glNamedBufferData(buffer, (GLsizeiptr)(list->commands.count * sizeof(yd_draw_command)),
                      list->commands.items, to_be_filled ? GL_DYNAMIC_COPY : GL_STREAM_DRAW);
}

/* Starts the batch that has just been given, and waits for the one before. Unchecked, llvmpipe
 * sets up a whole frame ahead of its filling, and keeps 50 MiB more for it ever after. */
static GLsync flush_after(GLsync earlier) {
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (earlier) {
        glClientWaitSync(earlier, 0, UINT64_MAX);
        glDeleteSync(earlier);
    }
    return fence;
}

static void run_command(const yd_draw_command *command) {
    glDrawElementsInstancedBaseVertexBaseInstance(GL_TRIANGLES, (GLsizei)command->index_count,
                                                  GL_UNSIGNED_SHORT, nullptr, 1,
                                                  command->base_vertex, command->base_instance);
}

/* A software driver's buffers cost nothing to read, so this goes by what culling has left. */
static void run_in_batches(yd_draw_list *list, GLuint buffer) {
    yd_draw_command *commands = list->commands.items;
    glGetNamedBufferSubData(buffer, 0, (GLsizeiptr)(list->commands.count * sizeof *commands),
                            commands);
    GLsync earlier = nullptr;
    size_t unflushed = 0;
    for (size_t i = 0; i < list->commands.count; i++) {
        size_t quads = yd_draw_command_quads(&commands[i]);
        if (quads == 0) {
            continue;
        }
        run_command(&commands[i]);
        unflushed += quads;
        if (unflushed >= QUADS_PER_FLUSH) {
            earlier = flush_after(earlier);
            unflushed = 0;
        }
    }
    glDeleteSync(earlier);
    glFlush();
}

void yd_draw_list_run(yd_draw_list *list, GLuint buffer, const yd_quad_buffer *quads) {
    glBindVertexArray(list->vertex_array);
    glBindTextureUnit(YD_UNIT_QUADS, quads->texture);
    if (list->in_batches) {
        run_in_batches(list, buffer);
    } else {
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr,
                                    (GLsizei)list->draws.count, 0);
    }
}

void yd_draw_list_load(yd_draw_list *list, const yd_draws *draws) {
    yd_draw_list_set(list, draws);
    yd_draw_list_write_commands(list, list->command_buffer, false);
}

void yd_draw_list_draw(yd_draw_list *list, const yd_quad_buffer *pool) {
    yd_draw_list_run(list, list->command_buffer, pool);
}

static bool same_section(const yd_draw *a, const yd_draw *b) {
    return a->origin[0] == b->origin[0] && a->origin[1] == b->origin[1] &&
           a->origin[2] == b->origin[2];
}

yd_draw_counts yd_draw_list_count(const yd_draw_list *list, const size_t *quads_of_draws) {
    const yd_draw *draws = list->draws.items;
    yd_draw_counts counts = {};
    size_t quads_before_section = 0;
    for (size_t i = 0; i < list->draws.count; i++) {
        counts.quads += quads_of_draws[i];
        counts.draws += quads_of_draws[i] > 0;
        if (i + 1 == list->draws.count || !same_section(&draws[i], &draws[i + 1])) {
            counts.sections_occluded += counts.quads == quads_before_section;
            quads_before_section = counts.quads;
        }
    }
    return counts;
}

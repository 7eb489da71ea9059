#include "render/quad_buffer.h"

#include "render/shared.h"

#include <epoxy/gl.h>

enum {
    CORNERS = 4,
    INDICES = 6,
    QUADS_PER_COMMAND = (1 << 16) / CORNERS, /* what 16-bit indices reach */
    FIRST_CAPACITY = 1 << 19,
};

/* The layout is GL's: DrawElementsIndirectCommand. */
typedef struct command {
    GLuint index_count, instance_count, first_index;
    GLint base_vertex;
    GLuint base_instance; /* picks the draw's placement */
} command;

struct yd_quad_buffer {
    GLuint quads, quad_texture; /* a texture, since llvmpipe reads one far faster than an SSBO */
    size_t capacity;
    GLuint indices, placements, command_buffer, vertex_array;
    YD_ARRAY(command) commands;
};

static void create_indices(yd_quad_buffer *buffer) {
    static const uint16_t two_triangles[INDICES] = {0, 1, 2, 2, 1, 3};
    size_t count = (size_t)QUADS_PER_COMMAND * INDICES;
    uint16_t *indices = YD_NEW(uint16_t, count);
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint16_t)(i / INDICES * CORNERS + two_triangles[i % INDICES]);
    }
    glCreateBuffers(1, &buffer->indices);
    glNamedBufferStorage(buffer->indices, (GLsizeiptr)(count * sizeof *indices), indices, 0);
    free(indices);
}

static void grow(yd_quad_buffer *buffer, size_t capacity) {
    GLuint grown = 0;
    glCreateBuffers(1, &grown);
    glObjectLabel(GL_BUFFER, grown, -1, "quads");
    glNamedBufferStorage(grown, (GLsizeiptr)(capacity * sizeof(yd_quad)), NULL,
                         GL_DYNAMIC_STORAGE_BIT);
    if (buffer->quads) {
        glCopyNamedBufferSubData(buffer->quads, grown, 0, 0,
                                 (GLsizeiptr)(buffer->capacity * sizeof(yd_quad)));
        glDeleteBuffers(1, &buffer->quads);
    }
    buffer->quads = grown;
    buffer->capacity = capacity;
    glTextureBuffer(buffer->quad_texture, GL_RGB32UI, grown);
}

yd_quad_buffer *yd_quad_buffer_create(void) {
    yd_quad_buffer *buffer = YD_NEW(yd_quad_buffer, 1);
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &buffer->quad_texture);
    glCreateBuffers(1, &buffer->placements);
    glCreateBuffers(1, &buffer->command_buffer);
    grow(buffer, FIRST_CAPACITY);
    create_indices(buffer);

    _Static_assert(offsetof(yd_draw, cell_nodes) == 12, "a draw starts with its placement");
    glCreateVertexArrays(1, &buffer->vertex_array);
    GLuint array = buffer->vertex_array;
    glVertexArrayElementBuffer(array, buffer->indices);
    glVertexArrayVertexBuffer(array, 0, buffer->placements, 0, sizeof(yd_draw));
    glVertexArrayBindingDivisor(array, 0, 1);
    glVertexArrayAttribFormat(array, YD_LOCATION_PLACEMENT, 4, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribBinding(array, YD_LOCATION_PLACEMENT, 0);
    glEnableVertexArrayAttrib(array, YD_LOCATION_PLACEMENT);
    return buffer;
}

void yd_quad_buffer_destroy(yd_quad_buffer *buffer) {
    if (buffer) {
        GLuint all[] = {buffer->quads, buffer->indices, buffer->placements, buffer->command_buffer};
        glDeleteVertexArrays(1, &buffer->vertex_array);
        glDeleteTextures(1, &buffer->quad_texture);
        glDeleteBuffers(YD_COUNT(all), all);
        free(buffer->commands.items);
        free(buffer);
    }
}

size_t yd_quad_buffer_max_bytes(void) {
    GLint texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    size_t numbered = INT32_MAX / CORNERS; /* a corner's number is a signed int */
    return ((size_t)texels < numbered ? (size_t)texels : numbered) * sizeof(yd_quad);
}

void yd_quad_buffer_upload(yd_quad_buffer *buffer, const yd_scene *scene) {
    for (size_t i = 0; i < scene->uploads.count; i++) {
        const yd_upload *upload = &scene->uploads.items[i];
        size_t end = (size_t)upload->range.first + upload->range.count;
        if (end > buffer->capacity) {
            grow(buffer, end + end / 2);
        }
        glNamedBufferSubData(buffer->quads, (GLintptr)(upload->range.first * sizeof(yd_quad)),
                             (GLsizeiptr)(upload->range.count * sizeof(yd_quad)), upload->quads);
    }
}

void yd_quad_buffer_set_draws(yd_quad_buffer *buffer, const yd_view *view) {
    buffer->commands.count = 0;
    for (size_t i = 0; i < view->draws.count; i++) {
        yd_range left = view->draws.items[i].quads;
        while (left.count > 0) {
            uint32_t count = left.count < QUADS_PER_COMMAND ? left.count : QUADS_PER_COMMAND;
            YD_PUSH(buffer->commands,
                    (command){count * INDICES, 1, 0, (GLint)(left.first * CORNERS), (GLuint)i});
            left = (yd_range){left.first + count, left.count - count};
        }
    }
    glNamedBufferData(buffer->placements, (GLsizeiptr)(view->draws.count * sizeof(yd_draw)),
                      view->draws.items, GL_STREAM_DRAW);
    glNamedBufferData(buffer->command_buffer,
                      (GLsizeiptr)(buffer->commands.count * sizeof(command)),
                      buffer->commands.items, GL_STREAM_DRAW);
}

void yd_quad_buffer_draw(const yd_quad_buffer *buffer) {
    if (buffer->commands.count == 0) {
        return;
    }
    glBindVertexArray(buffer->vertex_array);
    glBindTextureUnit(YD_UNIT_QUADS, buffer->quad_texture);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer->command_buffer);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, NULL,
                                (GLsizei)buffer->commands.count, 0);
}

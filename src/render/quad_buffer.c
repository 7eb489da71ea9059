#include "render/quad_buffer.h"

#include "base/memory.h"
#include "render/driver.h"

enum { SPARE_UNITS = 1 << 16 };
constexpr GLbitfield LASTING_READ = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;

size_t yd_quad_buffer_max_quads(void) {
    GLint texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    size_t numbered = 1 << 28; /* as many as a draw can number the corners of */
    return (size_t)texels < numbered ? (size_t)texels : numbered;
}

void yd_quad_buffer_reserve(yd_quad_buffer *quads, size_t count) {
    if (quads->buffer && count <= quads->capacity) {
        return;
    }
    size_t capacity = count + SPARE_UNITS + (quads->buffer ? count / 2 : 0);
    size_t most = yd_quad_buffer_max_quads();
    capacity = capacity < most ? capacity : most;
    GLuint grown = 0;
    glCreateBuffers(1, &grown);
    glObjectLabel(GL_BUFFER, grown, -1, "quads");
    GLsizeiptr size = (GLsizeiptr)(capacity * sizeof(yd_unit));
    GLbitfield access = yd_current_driver().is_software ? LASTING_READ : 0;
    glNamedBufferStorage(grown, size, nullptr, GL_DYNAMIC_STORAGE_BIT | access);
    if (quads->buffer) {
        glCopyNamedBufferSubData(quads->buffer, grown, 0, 0,
                                 (GLsizeiptr)(quads->capacity * sizeof(yd_unit)));
    }
    yd_quad_buffer_destroy(quads);
    *quads = (yd_quad_buffer){.buffer = grown, .capacity = capacity};
    quads->units = access ? yd_must(glMapNamedBufferRange(grown, 0, size, access)) : nullptr;
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &quads->texture);
    glTextureBuffer(quads->texture, GL_RGBA32UI, grown);
}

void yd_quad_buffer_destroy(yd_quad_buffer *quads) {
    glDeleteTextures(1, &quads->texture);
    glDeleteBuffers(1, &quads->buffer);
    *quads = (yd_quad_buffer){};
}

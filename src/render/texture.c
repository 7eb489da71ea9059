#include "render/texture.h"

GLuint yd_texture_create(yd_texture_desc desc) {
    GLuint texture = 0;
    int levels = desc.levels ? desc.levels : 1;
    if (desc.layers) {
        glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
        glTextureStorage3D(texture, levels, desc.format, desc.width, desc.height, desc.layers);
    } else if (desc.height) {
        glCreateTextures(GL_TEXTURE_2D, 1, &texture);
        glTextureStorage2D(texture, levels, desc.format, desc.width, desc.height);
    } else {
        glCreateTextures(GL_TEXTURE_1D, 1, &texture);
        glTextureStorage1D(texture, levels, desc.format, desc.width);
    }
    glObjectLabel(GL_TEXTURE, texture, -1, desc.label);
    GLint filter = desc.smooth ? GL_LINEAR : GL_NEAREST;
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                        levels > 1 ? GL_NEAREST_MIPMAP_NEAREST : filter);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
    return texture;
}

void yd_table_texture_fill(yd_table_texture *table, GLenum format, const void *data, size_t size) {
    if (!table->buffer) {
        glCreateBuffers(1, &table->buffer);
        glCreateTextures(GL_TEXTURE_BUFFER, 1, &table->texture);
    }
    /* An odd size is never a power of two. When that changes, llvmpipe compiles every shader that
     * reads the table again, which holds a frame up for a quarter of a second. */
    glNamedBufferData(table->buffer, (GLsizeiptr)(size | 1), nullptr,
                      data ? GL_STREAM_DRAW : GL_DYNAMIC_COPY);
    if (data) {
        glNamedBufferSubData(table->buffer, 0, (GLsizeiptr)size, data);
    }
    glTextureBuffer(table->texture, format, table->buffer);
}

void yd_table_texture_destroy(yd_table_texture *table) {
    glDeleteTextures(1, &table->texture);
    glDeleteBuffers(1, &table->buffer);
    *table = (yd_table_texture){};
}

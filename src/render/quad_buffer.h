/* quad_buffer.h: a GL buffer of the units of meshes, which shaders read as a texture: llvmpipe does
 * that far faster than it reads a storage buffer. All zeroes is an empty one. */
#ifndef YD_QUAD_BUFFER_H
#define YD_QUAD_BUFFER_H

#include "mesh/quad.h"

#include <epoxy/gl.h>

typedef struct yd_quad_buffer {
    GLuint buffer, texture;
    size_t capacity;
    const yd_unit *units; /* with a software driver, the buffer itself; otherwise null */
} yd_quad_buffer;

/* The most that the driver can hold in one. */
size_t yd_quad_buffer_max_quads(void);

/* Makes room for `count` quads in all, and keeps those that are there. */
void yd_quad_buffer_reserve(yd_quad_buffer *quads, size_t count);

void yd_quad_buffer_destroy(yd_quad_buffer *quads);

#endif

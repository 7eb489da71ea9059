/* texture.h: the few kinds of GL texture that the passes make. */
#ifndef YD_GL_TEXTURE_H
#define YD_GL_TEXTURE_H

#include <epoxy/gl.h>

/* All zeroes, but for the size and the format, is a plain one. */
typedef struct yd_texture_desc {
    const char *label;
    GLenum format;
    int width;
    int height;  /* 0 makes it one-dimensional */
    int layers;  /* any makes it an array */
    int levels;  /* 0 is one */
    bool smooth; /* it is blended between texels */
} yd_texture_desc;

GLuint yd_texture_create(yd_texture_desc desc);

/* A buffer that is filled afresh each time, and read as a texture. All zeroes is an empty one. */
typedef struct yd_table_texture {
    GLuint buffer, texture;
} yd_table_texture;

/* With no data, it is for a shader to fill. */
void yd_table_texture_fill(yd_table_texture *table, GLenum format, const void *data, size_t size);
void yd_table_texture_destroy(yd_table_texture *table);

#endif

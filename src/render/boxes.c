#include "render/boxes.h"

#include "render/program.h"

#include <stddef.h>

enum { BOX_VERTICES = 36 };

struct yd_box_pass {
    GLuint program, buffer, vertex_array;
    GLsizei count;
};

yd_box_pass *yd_box_pass_create(yd_error *error) {
    GLuint program = yd_program_link(
        "boxes", (yd_program_desc){.vertex = yd_box_vert, .fragment = yd_terrain_frag}, error);
    if (!program) {
        return nullptr;
    }
    yd_box_pass *pass = YD_NEW(yd_box_pass, 1);
    pass->program = program;
    glCreateBuffers(1, &pass->buffer);
    glCreateVertexArrays(1, &pass->vertex_array);
    GLuint array = pass->vertex_array;
    glVertexArrayVertexBuffer(array, 0, pass->buffer, 0, sizeof(yd_drawn_box));
    glVertexArrayBindingDivisor(array, 0, 1);
    glVertexArrayAttribFormat(array, 0, 3, GL_FLOAT, GL_FALSE, offsetof(yd_drawn_box, low));
    glVertexArrayAttribFormat(array, 1, 3, GL_FLOAT, GL_FALSE, offsetof(yd_drawn_box, high));
    glVertexArrayAttribIFormat(array, 2, 1, GL_UNSIGNED_INT, offsetof(yd_drawn_box, name));
    for (GLuint attribute = 0; attribute < 3; attribute++) {
        glVertexArrayAttribBinding(array, attribute, 0);
        glEnableVertexArrayAttrib(array, attribute);
    }
    return pass;
}

void yd_box_pass_destroy(yd_box_pass *pass) {
    if (pass) {
        glDeleteProgram(pass->program);
        glDeleteBuffers(1, &pass->buffer);
        glDeleteVertexArrays(1, &pass->vertex_array);
        free(pass);
    }
}

void yd_box_pass_set(yd_box_pass *pass, const yd_drawn_boxes *boxes) {
    pass->count = (GLsizei)boxes->count;
    glNamedBufferData(pass->buffer, (GLsizeiptr)(boxes->count * sizeof(yd_drawn_box)), boxes->items,
                      GL_STREAM_DRAW);
}

void yd_box_pass_draw(const yd_box_pass *pass) {
    glUseProgram(pass->program);
    glBindVertexArray(pass->vertex_array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, BOX_VERTICES, pass->count);
}

#include "render/box_pass.h"

#include <stddef.h>

enum { BOX_VERTICES = 36 };

struct yd_box_pass {
    GLuint buffer, vertex_array;
    yd_drawn_boxes painted; /* with rows of paints in place of names */
};

yd_box_pass *yd_box_pass_create(void) {
    yd_box_pass *pass = YD_NEW(yd_box_pass, 1);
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
        free(pass->painted.items);
        glDeleteBuffers(1, &pass->buffer);
        glDeleteVertexArrays(1, &pass->vertex_array);
        free(pass);
    }
}

void yd_box_pass_set(yd_box_pass *pass, const yd_drawn_boxes *boxes, yd_skins *skins) {
    yd_drawn_boxes *painted = &pass->painted;
    painted->count = 0;
    for (size_t i = 0; boxes && i < boxes->count; i++) {
        yd_drawn_box box = boxes->items[i];
        box.name = yd_skins_get(skins, yd_material_of(box.name, 0))->cube_row;
        YD_PUSH(*painted, box);
    }
    glNamedBufferData(pass->buffer, (GLsizeiptr)(painted->count * sizeof(yd_drawn_box)),
                      painted->items, GL_STREAM_DRAW);
}

void yd_box_pass_draw(const yd_box_pass *pass, yd_programs *programs) {
    if (pass->painted.count > 0) {
        yd_programs_use(programs, YD_BOX_PROGRAM);
        glBindVertexArray(pass->vertex_array);
        glDrawArraysInstanced(GL_TRIANGLES, 0, BOX_VERTICES, (GLsizei)pass->painted.count);
    }
}

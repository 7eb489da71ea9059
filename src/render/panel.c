#include "render/panel.h"

#include "base/memory.h"
#include "render/program.h"
#include "render/shared.h"

enum { MARGIN = 10, PADDING = 8 };

struct yd_panel {
    GLuint program, no_vertices, texture;
    int width, height;
};

yd_panel *yd_panel_create(yd_error *error) {
    GLuint program = yd_program_link(
        "overlay", (yd_program_desc){.vertex = yd_screen_vert, .fragment = yd_overlay_frag}, error);
    if (!program) {
        return NULL;
    }
    yd_panel *panel = YD_NEW(yd_panel, 1);
    panel->program = program;
    glCreateVertexArrays(1, &panel->no_vertices);
    return panel;
}

void yd_panel_destroy(yd_panel *panel) {
    if (panel) {
        glDeleteProgram(panel->program);
        glDeleteVertexArrays(1, &panel->no_vertices);
        glDeleteTextures(1, &panel->texture);
        free(panel);
    }
}

void yd_panel_set_text(yd_panel *panel, const uint8_t *pixels, int width, int height, int pitch) {
    panel->width = width;
    panel->height = height;
    glDeleteTextures(1, &panel->texture);
    glCreateTextures(GL_TEXTURE_2D, 1, &panel->texture);
    glTextureStorage2D(panel->texture, 1, GL_RGBA8, width, height);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, pitch / 4);
    glTextureSubImage2D(panel->texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void yd_panel_draw(const yd_panel *panel, int window_height) {
    if (!panel->texture) {
        return;
    }
    int top = window_height - MARGIN;
    int height = panel->height + 2 * PADDING;
    glViewport(MARGIN, top - height, panel->width + 2 * PADDING, height);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(panel->program);
    glUniform2i(YD_LOCATION_PLACEMENT, MARGIN + PADDING, top - PADDING);
    glBindTextureUnit(YD_UNIT_OVERLAY, panel->texture);
    glBindVertexArray(panel->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
}

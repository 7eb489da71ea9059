#include "render/ring_pass.h"

#include "base/bitmap.h"
#include "base/numbers.h"
#include "gate/dial.h"
#include "gate/model.h"
#include "luanti/guests.h"
#include "render/draw_list.h"
#include "render/driver.h"
#include "render/shared.h"
#include "render/texture.h"

enum { OF_VERTEX, OF_GATE };
enum { GLYPH_LEVELS = 6 };
enum { GATES_PER_FLUSH = 12 }; /* so that llvmpipe fills some while it sets up the next */

static const char GLYPHS_PATH[] = "yonder_gate/textures/yonder_gate_glyphs.png";

typedef struct instance {
    vec3 middle;
    float turn;  /* of the glyphs, in segments */
    vec2 front;  /* x and z */
    float shine; /* of the horizon */
    uint8_t day[YD_GATE_PROBES], night[YD_GATE_PROBES];
    uint32_t lit_glyphs[2];
    float locks[YD_CHEVRONS];
} instance;

struct yd_ring_pass {
    GLuint vertices, indices, instance_buffer, vertex_array, glyphs;
    size_t first_quad[YD_GATE_LEVELS + 1]; /* each level ends where the next begins */
    size_t longest_run;                    /* of gates in one draw */
    YD_ARRAY(instance) instances;
};

/* In the order of their locations in ring.vert. */
static const struct {
    GLuint source;
    GLint size;
    GLenum type;
    GLuint offset;
} attributes[] = {
    {OF_VERTEX, 3, GL_FLOAT, offsetof(yd_ring_vertex, position)},
    {OF_VERTEX, 3, GL_FLOAT, offsetof(yd_ring_vertex, normal)},
    {OF_VERTEX, 3, GL_FLOAT, offsetof(yd_ring_vertex, pattern)},
    {OF_VERTEX, 2, GL_FLOAT, offsetof(yd_ring_vertex, slide)},
    {OF_VERTEX, 2, GL_UNSIGNED_BYTE, offsetof(yd_ring_vertex, part)},
    {OF_GATE, 4, GL_FLOAT, offsetof(instance, middle)},
    {OF_GATE, 3, GL_FLOAT, offsetof(instance, front)},
    {OF_GATE, 4, GL_UNSIGNED_BYTE, offsetof(instance, day)},
    {OF_GATE, 4, GL_UNSIGNED_BYTE, offsetof(instance, night)},
    {OF_GATE, 2, GL_UNSIGNED_INT, offsetof(instance, lit_glyphs)},
    {OF_GATE, 3, GL_FLOAT, offsetof(instance, locks[0])},
    {OF_GATE, 3, GL_FLOAT, offsetof(instance, locks[3])},
    {OF_GATE, 3, GL_FLOAT, offsetof(instance, locks[6])},
};

yd_ring_pass *yd_ring_pass_create(void) { return YD_NEW(yd_ring_pass, 1); }

void yd_ring_pass_destroy(yd_ring_pass *pass) {
    if (pass) {
        glDeleteBuffers(3, (GLuint[]){pass->vertices, pass->indices, pass->instance_buffer});
        glDeleteVertexArrays(1, &pass->vertex_array);
        glDeleteTextures(1, &pass->glyphs);
        free(pass->instances.items);
        free(pass);
    }
}

static size_t quads_at(const yd_ring_pass *pass, int level) {
    return pass->first_quad[level + 1] - pass->first_quad[level];
}

/* Setting up */

/* They are the mod's own, which is built in. */
static GLuint create_glyphs(void) {
    yd_bitmap *strip = yd_must(yd_bitmap_decode(yd_modpack_file(GLYPHS_PATH)));
    GLuint glyphs = yd_texture_create((yd_texture_desc){
        "glyphs", GL_RGBA8, strip->width, strip->height, .levels = GLYPH_LEVELS, .smooth = true});
    glTextureSubImage2D(glyphs, 0, 0, 0, strip->width, strip->height, GL_RGBA, GL_UNSIGNED_BYTE,
                        strip->pixels);
    glGenerateTextureMipmap(glyphs);
    glTextureParameteri(glyphs, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTextureParameteri(glyphs, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    free(strip);
    return glyphs;
}

static GLuint create_buffer(const void *data, size_t size) {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

/* Each level starts at its own vertex, so the finest one's indices serve for all. */
static void upload_models(yd_ring_pass *pass) {
    static const uint16_t corners[YD_QUAD_INDICES] = {0, 1, 2, 0, 2, 3};
    yd_ring_vertices vertices = {};
    for (int level = 0; level < YD_GATE_LEVELS; level++) {
        yd_ring_add_chevrons(&vertices, level);
        yd_ring_add_shell(&vertices, level);
        yd_ring_add_band(&vertices, level);
        pass->first_quad[level + 1] = vertices.count / 4;
    }
    YD_ARRAY(uint16_t) indices = {};
    for (size_t i = 0; i < quads_at(pass, 0) * YD_QUAD_INDICES; i++) {
        YD_PUSH(indices, (uint16_t)(i / YD_QUAD_INDICES * 4 + corners[i % YD_QUAD_INDICES]));
    }
    pass->vertices = create_buffer(vertices.items, vertices.count * sizeof *vertices.items);
    pass->indices = create_buffer(indices.items, indices.count * sizeof *indices.items);
    free(vertices.items);
    free(indices.items);
}

static void set_up(yd_ring_pass *pass) {
    pass->longest_run = yd_current_driver().is_software ? GATES_PER_FLUSH : SIZE_MAX;
    pass->glyphs = create_glyphs();
    upload_models(pass);
    glCreateBuffers(1, &pass->instance_buffer);
    glCreateVertexArrays(1, &pass->vertex_array);
    GLuint array = pass->vertex_array;
    glVertexArrayElementBuffer(array, pass->indices);
    glVertexArrayVertexBuffer(array, OF_VERTEX, pass->vertices, 0, sizeof(yd_ring_vertex));
    glVertexArrayVertexBuffer(array, OF_GATE, pass->instance_buffer, 0, sizeof(instance));
    glVertexArrayBindingDivisor(array, OF_GATE, 1);
    for (GLuint i = 0; i < YD_COUNT(attributes); i++) {
        if (attributes[i].type == GL_FLOAT) {
            glVertexArrayAttribFormat(array, i, attributes[i].size, GL_FLOAT, GL_FALSE,
                                      attributes[i].offset);
        } else {
            glVertexArrayAttribIFormat(array, i, attributes[i].size, attributes[i].type,
                                       attributes[i].offset);
        }
        glVertexArrayAttribBinding(array, i, attributes[i].source);
        glEnableVertexArrayAttrib(array, i);
    }
}

/* Drawing */

static instance instance_of(const yd_gate_draw *draw) {
    yd_dial dial = yd_dial_of(&draw->gate);
    double right[3];
    double front[3];
    yd_gate_axes(&draw->gate.site, right, front);
    instance made = {
        .turn = (float)(remainder(dial.ring_degrees, 360) * YD_RING_SEGMENTS / 360),
        .front = {(float)front[YD_X], (float)front[YD_Z]},
        .shine = yd_gate_is_open(&draw->gate),
        .lit_glyphs = {(uint32_t)dial.lit_glyphs, (uint32_t)(dial.lit_glyphs >> 32)},
    };
    memcpy(made.middle, draw->middle, sizeof made.middle);
    for (int i = 0; i < YD_GATE_PROBES; i++) {
        made.day[i] = (uint8_t)yd_light_by_day(draw->lights[i]);
        made.night[i] = (uint8_t)yd_light_by_night(draw->lights[i]);
    }
    for (int i = 0; i < YD_CHEVRONS; i++) {
        made.locks[i] = (float)dial.locks[i];
    }
    return made;
}

static void upload_instances(yd_ring_pass *pass, const yd_gate_draws *draws) {
    pass->instances.count = 0;
    for (size_t i = 0; i < draws->count; i++) {
        YD_PUSH(pass->instances, instance_of(&draws->items[i]));
    }
    glNamedBufferData(pass->instance_buffer, (GLsizeiptr)(draws->count * sizeof(instance)),
                      pass->instances.items, GL_STREAM_DRAW);
}

static void draw_run(const yd_ring_pass *pass, int level, size_t first, size_t count) {
    glDrawElementsInstancedBaseVertexBaseInstance(
        GL_TRIANGLES, (GLsizei)(quads_at(pass, level) * YD_QUAD_INDICES), GL_UNSIGNED_SHORT,
        nullptr, (GLsizei)count, (GLint)(4 * pass->first_quad[level]), (GLuint)first);
}

void yd_ring_pass_draw(yd_ring_pass *pass, const yd_gate_draws *draws, yd_programs *programs,
                       yd_program program) {
    if (draws->count == 0) {
        return;
    }
    if (!pass->vertex_array) {
        set_up(pass);
    }
    upload_instances(pass, draws);
    glBindTextureUnit(YD_UNIT_GATE, pass->glyphs);
    glBindVertexArray(pass->vertex_array);
    for (size_t first = 0, end = 1; first < draws->count; end++) {
        bool is_full = end - first == pass->longest_run;
        if (end == draws->count || is_full ||
            draws->items[end].level != draws->items[first].level) {
            int level = draws->items[first].level;
            bool is_small = program == YD_RING_PROGRAM && level != 0;
            yd_programs_use(programs, is_small ? YD_SMALL_RING_PROGRAM : program);
            draw_run(pass, level, first, end - first);
            if (is_full) {
                glFlush();
            }
            first = end;
        }
    }
}

size_t yd_ring_pass_quads(const yd_ring_pass *pass, const yd_gate_draws *draws) {
    size_t quads = 0;
    for (size_t i = 0; i < draws->count; i++) {
        quads += quads_at(pass, draws->items[i].level);
    }
    return quads;
}

#include "render/sod_store.h"

#include "base/numbers.h"
#include "region/weights.h"
#include "render/shared.h"

static_assert(YD_SHADER_SOD_CELLS == YD_SOD_CELLS && YD_SHADER_SOD_DEPTH == YD_SOD_DEPTH_METRES &&
                  YD_SHADER_TEXTURE_METRES == YD_TEXTURE_REPEAT_METRES &&
                  YD_SHADER_MATERIAL_METRES == YD_MATERIAL_REPEAT_METRES,
              "the shaders know these");

/* An index:   bits 0-5 column, 6-11 row, 12-14 wall (0, or its edge and 1), 15 at the wall's foot,
 *             and from 16 the number of the record, which is added as the base vertex.
 * A surface:  bits 0-14 slot, 15-16 level, 17-19 wall, 20-29 hanger;
 *             bits 0-10 and 11-21 its block along x and z, 22-26 and 27-31 the lawn in its region.
 */
enum { ROW_SHIFT = 6, WALL_SHIFT = 12, AT_FOOT = 1 << 15, RECORD_SHIFT = 16 };

typedef struct yd_sod_record {
    uint32_t surface[2];
    int32_t first[2];
    uint32_t seams[YD_SOD_EDGES];
} yd_sod_record;

typedef YD_ARRAY(GLuint) indices;

static const struct {
    GLenum stored, format, type;
    size_t offset;
} kinds[YD_SOD_TEXTURES] = {
    {GL_R32F, GL_RED, GL_FLOAT, offsetof(yd_sod_points, heights)},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, offsetof(yd_sod_points, blends)},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, offsetof(yd_sod_points, normals)},
};

/* Indices */

/* The corners go anticlockwise. */
static void add_quad(indices *all, const int corners[4]) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < YD_COUNT(order); i++) {
        YD_PUSH(*all, (GLuint)corners[order[i]]);
    }
}

static void add_grid(indices *all, int stride) {
    int up = stride << ROW_SHIFT;
    for (int row = 0; row < YD_SOD_CELLS; row += stride) {
        for (int column = 0; column < YD_SOD_CELLS; column += stride) {
            int first = row << ROW_SHIFT | column;
            add_quad(all, (int[]){first, first + stride, first + stride + up, first + up});
        }
    }
}

/* From left to right, as it is seen from outside. */
static void add_wall(indices *all, int edge) {
    enum { NORTH = YD_SOD_CELLS << ROW_SHIFT, EAST = YD_SOD_CELLS, UP = 1 << ROW_SHIFT };
    static const int starts[YD_SOD_EDGES] = {NORTH, EAST, 0, NORTH + EAST};
    static const int steps[YD_SOD_EDGES] = {-UP, UP, 1, -1};
    for (int i = 0; i < YD_SOD_CELLS; i++) {
        int left = ((edge + 1) << WALL_SHIFT) + starts[edge] + i * steps[edge];
        int right = left + steps[edge];
        add_quad(all, (int[]){left | AT_FOOT, right | AT_FOOT, right, left});
    }
}

yd_sod_store yd_sod_store_create(void) {
    yd_sod_store store = {};
    indices all = {};
    for (int part = 0; part < YD_SOD_STRIDES + YD_SOD_EDGES; part++) {
        uint32_t first = (uint32_t)all.count;
        if (part < YD_SOD_STRIDES) {
            add_grid(&all, 1 << part);
        } else {
            add_wall(&all, part - YD_SOD_STRIDES);
        }
        store.parts[part] = (yd_range){first, (uint32_t)all.count - first};
    }
    glCreateBuffers(1, &store.indices);
    glNamedBufferStorage(store.indices, (GLsizeiptr)(all.count * sizeof(GLuint)), all.items, 0);
    glCreateVertexArrays(1, &store.vertex_array);
    glVertexArrayElementBuffer(store.vertex_array, store.indices);
    free(all.items);
    return store;
}

void yd_sod_store_destroy(yd_sod_store *store) {
    glDeleteTextures(YD_SOD_TEXTURES, store->textures);
    glDeleteBuffers(1, &store->indices);
    glDeleteVertexArrays(1, &store->vertex_array);
    yd_table_texture_destroy(&store->table);
    free(store->records.items);
    free(store->counts.items);
    free(store->starts.items);
    free(store->bases.items);
}

/* Points */

static int rows_for(size_t slots) {
    return (int)((slots + YD_SLOTS_PER_ROW - 1) / YD_SLOTS_PER_ROW);
}

static void grow(yd_sod_store *store, int rows) {
    enum { WIDTH = YD_SLOTS_PER_ROW * YD_SOD_SIDE };
    for (int i = 0; i < YD_SOD_TEXTURES; i++) {
        GLuint larger =
            yd_texture_create((yd_texture_desc){"sods", kinds[i].stored, WIDTH, rows * YD_SOD_SIDE,
                                                .smooth = kinds[i].type != GL_FLOAT});
        if (store->rows > 0) {
            glCopyImageSubData(store->textures[i], GL_TEXTURE_2D, 0, 0, 0, 0, larger, GL_TEXTURE_2D,
                               0, 0, 0, 0, WIDTH, store->rows * YD_SOD_SIDE, 1);
        }
        glDeleteTextures(1, &store->textures[i]);
        store->textures[i] = larger;
    }
    store->rows = rows;
}

void yd_sod_store_update(yd_sod_store *store, const yd_turf *turf) {
    int needed = rows_for(turf->slots.count);
    if (needed > store->rows) {
        grow(store, yd_min(2 * needed, rows_for(turf->most_slots)));
    }
    store->foot = turf->foot;
    for (size_t i = 0; i < turf->uploads.count; i++) {
        const yd_sod_delivery *delivery = turf->uploads.items[i];
        int slot = (int)delivery->sod->slot;
        for (int kind = 0; kind < YD_SOD_TEXTURES; kind++) {
            glTextureSubImage2D(store->textures[kind], 0, slot % YD_SLOTS_PER_ROW * YD_SOD_SIDE,
                                slot / YD_SLOTS_PER_ROW * YD_SOD_SIDE, YD_SOD_SIDE, YD_SOD_SIDE,
                                kinds[kind].format, kinds[kind].type,
                                (const char *)&delivery->points + kinds[kind].offset);
        }
    }
}

void yd_sod_store_bind(const yd_sod_store *store) {
    glBindTextures(YD_UNIT_SODS, YD_SOD_TEXTURES, store->textures);
}

/* Drawing */

static yd_sod_record record_of(const yd_sod_draw *draw) {
    const yd_sod_place *place = &draw->sod->place;
    yd_sod_record record = {.surface[0] = draw->slot | (uint32_t)place->level << 15 |
                                          (uint32_t)draw->lawn->hanger << YD_SURFACE_HANGER_SHIFT};
    for (int axis = 0; axis < 2; axis++) {
        int lawn = (place->first[axis] - place->region->first[axis]) / YD_LAWN_METRES;
        record.first[axis] = place->first[axis];
        record.surface[1] |= (uint32_t)(place->first[axis] / YD_SOD_CELLS) << 11 * axis |
                             (uint32_t)lawn << (22 + 5 * axis);
    }
    memcpy(record.seams, draw->seams, sizeof record.seams);
    return record;
}

static void add_part(yd_sod_store *store, int part) {
    const yd_range *range = &store->parts[part];
    YD_PUSH(store->counts, (GLsizei)range->count);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how GL takes an offset */
    YD_PUSH(store->starts, (const void *)(range->first * sizeof(GLuint)));
    YD_PUSH(store->bases, (GLint)store->records.count << RECORD_SHIFT);
}

void yd_sod_store_draw(yd_sod_store *store, const yd_sod_draws *draws, const double origin[3]) {
    store->records.count = store->counts.count = store->starts.count = store->bases.count = 0;
    for (size_t i = 0; i < draws->count; i++) {
        const yd_sod_draw *draw = &draws->items[i];
        if (!draw->walls_alone) {
            add_part(store, draw->stride_power);
        }
        for (uint32_t left = draw->walls; left;) {
            add_part(store, YD_SOD_STRIDES + yd_take_bit(&left));
        }
        YD_PUSH(store->records, record_of(draw));
    }
    yd_table_texture_fill(&store->table, GL_RGBA32UI, store->records.items,
                          store->records.count * sizeof(yd_sod_record));
    glBindTextureUnit(YD_UNIT_SOD_RECORDS, store->table.texture);
    yd_sod_store_bind(store);
    vec4 whole = {[3] = store->foot};
    vec3 rest;
    for (int axis = 0; axis < 3; axis++) {
        whole[axis] = (float)round(origin[axis]);
        rest[axis] = (float)(origin[axis] - whole[axis]);
    }
    glUniform4fv(YD_LOCATION_WHOLE_ORIGIN, 1, whole);
    glUniform3fv(YD_LOCATION_REST_OF_ORIGIN, 1, rest);
    glBindVertexArray(store->vertex_array);
    glMultiDrawElementsBaseVertex(GL_TRIANGLES, store->counts.items, GL_UNSIGNED_INT,
                                  store->starts.items, (GLsizei)store->counts.count,
                                  store->bases.items);
}

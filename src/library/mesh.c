/* Unpacks the quads of mesh/quad.h. They are evenly lit, since no view asks for smooth light. */
#include "library/parts.h"

static_assert(+YONDER_MINUS_X == YD_WEST && +YONDER_PLUS_Z == YD_NORTH, "the same order");
static_assert(+YONDER_DARKNESS == YD_DARKNESS_ROW);

enum { TRANSLUCENT_ALPHA = 160 };

yonder_mesh_info yonder_mesh_describe(const yonder_mesh *mesh) {
    if (!mesh) {
        return (yonder_mesh_info){};
    }
    yonder_mesh_info info = {.level = mesh->key.level, .quad_count = mesh->quad_count};
    for (int axis = 0; axis < 3; axis++) {
        info.origin[axis] = yd_key_first_node(mesh->key, axis) - 0.5;
    }
    return info;
}

static inline yonder_quad unpack(const yd_quad *quad, float cell_nodes) {
    float quarter = cell_nodes / YD_QUARTERS;
    return (yonder_quad){
        .low = {quarter * (float)quad->x[0], quad->y[0], quarter * (float)quad->z[0]},
        .high = {quarter * (float)quad->x[1], quad->y[1], quarter * (float)quad->z[1]},
        .material = quad->surface.row,
        .side = quad->surface.side % YD_CUT,
        .light = quad->surface.lights[0],
        .is_seam = quad->surface.side & YD_CUT,
    };
}

size_t yonder_mesh_quads(const yonder_mesh *mesh, yonder_quad *quads, size_t room_quads) {
    if (!mesh || !quads || room_quads < mesh->quad_count) {
        return 0;
    }
    for (size_t i = 0; i < mesh->quad_count; i++) {
        quads[i] = unpack(&mesh->quads[i], (float)yd_key_cell_nodes(mesh->key));
    }
    return mesh->quad_count;
}

static void write_corners(const yonder_quad *quad, const yonder_material *material, float overlap,
                          yonder_vertex corners[static 4]) {
    int axis = yd_side_axis(quad->side);
    int first = (axis + (yd_side_sign(quad->side) > 0 ? 1 : 2)) % 3;
    int second = 3 - axis - first;
    for (int i = 0; i < 4; i++) {
        corners[i] = (yonder_vertex){
            .colour = {(uint8_t)(material->colour >> 16), (uint8_t)(material->colour >> 8),
                       (uint8_t)material->colour,
                       material->translucent ? TRANSLUCENT_ALPHA : UINT8_MAX},
            .material = quad->material,
            .side = quad->side,
            .light = quad->light,
            .is_seam = quad->is_seam,
        };
        float *at = corners[i].position;
        at[axis] = quad->low[axis];
        at[first] = i == 1 || i == 2 ? quad->high[first] + overlap : quad->low[first] - overlap;
        at[second] = i >= 2 ? quad->high[second] + overlap : quad->low[second] - overlap;
    }
}

size_t yonder_mesh_triangles(const yonder_mesh *mesh, const yonder_triangles *triangles) {
    static const uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    if (!mesh || !triangles || !triangles->vertices || triangles->room_quads < mesh->quad_count) {
        return 0;
    }
    float cell_nodes = (float)yd_key_cell_nodes(mesh->key);
    yonder_material material = {};
    for (uint32_t i = 0; i < mesh->quad_count; i++) {
        yonder_quad quad = unpack(&mesh->quads[i], cell_nodes);
        if (i == 0 || quad.material != mesh->quads[i - 1].surface.row) {
            yonder_world_material(mesh->world, quad.material, &material);
        }
        write_corners(&quad, &material, triangles->overlap_cells * cell_nodes,
                      &triangles->vertices[4 * i]);
        for (size_t j = 0; triangles->indices && j < YD_COUNT(corners); j++) {
            triangles->indices[YD_COUNT(corners) * i + j] = 4 * i + corners[j];
        }
    }
    return mesh->quad_count;
}

#include "looks/drawtypes_parts.h"

#include "base/numbers.h"

#include <cglm/util.h>
#include <cglm/vec3.h>

unsigned yd_hidden_ways(const yd_drawing *drawing) {
    unsigned hidden = 0;
#pragma GCC unroll 6
    for (int way = 0; way < YD_WAYS; way++) {
        hidden |= (unsigned)yd_hides_faces(yd_neighbour(drawing, way).def) << way;
    }
    return hidden;
}

float yd_degrees_turned(const yd_drawing *drawing) {
    switch (drawing->def->param2_kind) {
    case YD_PARAM2_DEGROTATE:
        return (float)(drawing->param2 % 240) * 1.5F;
    case YD_PARAM2_COLOUR_DEGROTATE:
        return (float)((drawing->param2 & 31) % 24) * 15;
    default:
        return 0;
    }
}

/* Facets */

static const yd_tile_def *tile_in(const yd_node_def *def, int slot) {
    return slot < YD_FIRST_SPECIAL_SLOT ? &def->tiles[slot]
                                        : &def->special_tiles[slot - YD_FIRST_SPECIAL_SLOT];
}

yd_facet yd_facet_of_slot(const yd_drawing *drawing, int slot) {
    return (yd_facet){.corners = {{.uv = {0, 0}}, {.uv = {1, 0}}, {.uv = {1, 1}}, {.uv = {0, 1}}},
                      .slot = (uint8_t)slot,
                      .two_sided = !tile_in(drawing->def, slot)->one_sided};
}

static void turn_point(float point[3], int from, int to, float cosine, float sine) {
    float along = point[from];
    point[from] = along * cosine - point[to] * sine;
    point[to] = along * sine + point[to] * cosine;
}

void yd_facet_turn(yd_facet *facet, int from, int to, float degrees) {
    float cosine = cosf(glm_rad(degrees));
    float sine = sinf(glm_rad(degrees));
    for (int corner = 0; corner < 4; corner++) {
        turn_point(facet->corners[corner].at, from, to, cosine, sine);
    }
    turn_point(facet->normal, from, to, cosine, sine);
}

void yd_facet_face(yd_facet *facet, yd_facing facing) {
    for (int corner = 0; corner < 4; corner++) {
        yd_face_point(facing, facet->corners[corner].at);
    }
    yd_face_point(facing, facet->normal);
}

void yd_facet_move(yd_facet *facet, int axis, float nodes) {
    for (int corner = 0; corner < 4; corner++) {
        facet->corners[corner].at[axis] += nodes;
    }
}

/* Points to the front, and is twice as long as the area. */
[[gnu::always_inline]] static inline void cross_diagonals(yd_facet *facet, vec3 product) {
    vec3 first;
    vec3 second;
    glm_vec3_sub(facet->corners[2].at, facet->corners[0].at, first);
    glm_vec3_sub(facet->corners[3].at, facet->corners[1].at, second);
    glm_vec3_cross(first, second, product);
}

void yd_facet_find_normal(yd_facet *facet) {
    cross_diagonals(facet, facet->normal);
    glm_vec3_normalize(facet->normal);
}

void yd_facet_add(const yd_drawing *drawing, const yd_facet *facet) {
    constexpr float LEAST_AREA = 1e-8F;
    YD_RESERVE(*drawing->facets, drawing->facets->count + 1);
    yd_facet *kept = &drawing->facets->items[drawing->facets->count];
    glm_vec3_copy((float *)facet->normal, kept->normal);
    kept->slot = facet->slot;
    kept->two_sided = facet->two_sided;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const yd_corner *corner = &facet->corners[i];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            kept->corners[i].at[axis] =
                glm_clamp(corner->at[axis], -YD_DRAWN_REACH_NODES, YD_DRAWN_REACH_NODES);
        }
        kept->corners[i].uv[U] = glm_clamp(corner->uv[U], -YD_DRAWN_REACH_UV, YD_DRAWN_REACH_UV);
        kept->corners[i].uv[V] = glm_clamp(corner->uv[V], -YD_DRAWN_REACH_UV, YD_DRAWN_REACH_UV);
    }
    vec3 area;
    cross_diagonals(kept, area);
    drawing->facets->count += glm_vec3_norm2(area) > LEAST_AREA * LEAST_AREA;
}

/* Sides of boxes */

/* The ways in which u and v grow on each side of a node that is not turned. */
static const int grain[YD_WAYS][2] = {
    [YD_PLUS_Y] = {YD_PLUS_X, YD_MINUS_Z},  [YD_MINUS_Y] = {YD_PLUS_X, YD_PLUS_Z},
    [YD_PLUS_X] = {YD_PLUS_Z, YD_MINUS_Y},  [YD_MINUS_X] = {YD_MINUS_Z, YD_MINUS_Y},
    [YD_PLUS_Z] = {YD_MINUS_X, YD_MINUS_Y}, [YD_MINUS_Z] = {YD_PLUS_X, YD_MINUS_Y},
};

static yd_box_tiles tiles_when_facing(int facedir) {
    yd_facing facing = yd_facing_of(facedir);
    yd_box_tiles tiles = {};
    for (int tile = 0; tile < YD_TILES; tile++) {
        int way = facing.of[tile];
        const int rightward[] = {grain[way][U], yd_way_back(grain[way][V]),
                                 yd_way_back(grain[way][U]), grain[way][V]};
        for (int quarters = 0; quarters < 4; quarters++) {
            if (rightward[quarters] == facing.of[grain[tile][U]]) {
                tiles.toward[way] = (yd_turned_tile){tile, quarters};
            }
        }
    }
    return tiles;
}

yd_turned_tile yd_tile_toward(const yd_node_def *def, uint8_t param2, int direction) {
    int facedir = yd_node_facedir(def, param2);
    return facedir ? tiles_when_facing(facedir).toward[direction] : (yd_turned_tile){direction, 0};
}

yd_box_tiles yd_tiles_of_cube(const yd_drawing *drawing) {
    static const yd_box_tiles upright = {{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}};
    int facedir = yd_node_facedir(drawing->def, drawing->param2);
    return facedir ? tiles_when_facing(facedir) : upright;
}

static float end_of(const yd_cuboid *box, int way) {
    return (float)(yd_way_sign(way) > 0 ? box->high : box->low)[yd_way_axis(way)];
}

[[gnu::always_inline]] static inline void place_side(const yd_cuboid *box, int way,
                                                     yd_facet *side) {
    side->normal[yd_way_axis(way)] = (float)yd_way_sign(way);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        yd_corner *corner = &side->corners[i];
        corner->at[yd_way_axis(way)] = end_of(box, way);
#pragma GCC unroll 2
        for (int along = U; along <= V; along++) {
            int growing = grain[way][along];
            bool is_last = along == U ? i == 1 || i == 2 : i >= 2;
            float at = end_of(box, is_last ? growing : yd_way_back(growing));
            corner->at[yd_way_axis(growing)] = at;
            corner->uv[along] = 0.5F + (float)yd_way_sign(growing) * at;
        }
    }
}

/* Each way gets its own copy of the code, in which the axes are known. */
yd_facet yd_box_side(const yd_drawing *drawing, const yd_cuboid *box, int way, int slot) {
    yd_facet side = yd_facet_of_slot(drawing, slot);
#pragma GCC unroll 6
    for (int known = 0; known < YD_WAYS; known++) {
        if (known == way) {
            place_side(box, known, &side);
        }
    }
    return side;
}

static void spread_over_world(const yd_drawing *drawing, yd_facet *side, int way, int nodes) {
    for (int along = U; along <= V; along++) {
        int growing = grain[way][along];
        int place = yd_place_in_block(drawing, yd_way_axis(growing)) % nodes;
        int before = yd_way_sign(growing) > 0 ? place : nodes - 1 - place;
        for (int corner = 0; corner < 4; corner++) {
            float *uv = side->corners[corner].uv;
            uv[along] = (uv[along] + (float)before) / (float)nodes;
        }
    }
}

void yd_side_orient(const yd_drawing *drawing, yd_facet *side, int way, int quarters) {
    int world_nodes = side->slot < YD_TILES ? drawing->def->tiles[side->slot].world_nodes : 0;
    if (world_nodes > 0) {
        spread_over_world(drawing, side, way, world_nodes);
        return;
    }
    for (int quarter = 0; quarter < quarters; quarter++) {
        for (int corner = 0; corner < 4; corner++) {
            float *uv = side->corners[corner].uv;
            float u = uv[U];
            uv[U] = 1 - uv[V];
            uv[V] = u;
        }
    }
}

void yd_side_add(const yd_drawing *drawing, yd_facet *side, int way, int quarters) {
    yd_side_orient(drawing, side, way, quarters);
    for (int corner = 0; corner < 4; corner++) {
        glm_vec3_scale(side->corners[corner].at, drawing->scale, side->corners[corner].at);
    }
    yd_facet_add(drawing, side);
}

void yd_box_add(const yd_drawing *drawing, const yd_cuboid *box, const yd_box_tiles *tiles,
                unsigned hidden) {
    bool reaches_neighbours = drawing->scale == 1;
    uint32_t shown = ~(reaches_neighbours ? hidden : 0) & ((1U << YD_WAYS) - 1);
    while (shown) {
        int way = yd_take_bit(&shown);
        yd_facet side = yd_box_side(drawing, box, way, tiles->toward[way].tile);
        yd_side_add(drawing, &side, way, tiles->toward[way].quarters);
    }
}

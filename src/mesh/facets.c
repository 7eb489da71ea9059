#include "mesh/facets.h"

#include "base/numbers.h"

#include <cglm/cglm.h>

enum { QUARTER_STEPS = 4, NORMAL_STEPS = 7, MOST_HEIGHT = 4095 };

constexpr float WITHIN_NODE = 0.501F;

/* A node that is being drawn. */
typedef struct site {
    const yd_skin *skin;
    int at[3];
    yd_corner_lights corners;
} site;

void yd_facet_lists_destroy(yd_facet_lists *lists) {
    for (int group = 0; group < YD_FACET_GROUPS; group++) {
        free(lists->groups[group].items);
    }
    free(lists->panes.items);
    free(lists->palette.items);
    free(lists->of_node.items);
}

/* Vertices, with a lane for each of a facet's corners */

typedef float floats __attribute__((vector_size(16)));
typedef int32_t integers __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16)));

/* What is not a number becomes `low`. */
YD_INLINE floats clamped(floats values, float low, float high) {
    for (int lane = 0; lane < 4; lane++) {
        values[lane] = glm_clamp(values[lane], low, high);
    }
    return values;
}

YD_INLINE integers steps_of(floats values, float steps, int most) {
    return __builtin_convertvector(clamped(values * steps + 0.5F, 0, (float)most), integers);
}

/* As lroundf() does. */
YD_INLINE integers rounded(floats values) {
    integers whole = __builtin_convertvector(values, integers);
    floats rest = values - __builtin_convertvector(whole, floats);
    return whole - (rest >= 0.5F) + (rest <= -0.5F);
}

/* Blended between the node's corners. */
YD_INLINE integers pack_lights(const site *node, const floats at[3]) {
    floats shares[3][2];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        shares[axis][1] = clamped(at[axis] + 0.5F, 0, 1);
        shares[axis][0] = 1 - shares[axis][1];
    }
    floats day = {};
    floats night = {};
    floats shade = {};
#pragma GCC unroll 8
    for (int i = 0; i < YD_OCTANTS; i++) {
        floats share = shares[YD_X][i & 1] * shares[YD_Y][i >> 1 & 1] * shares[YD_Z][i >> 2];
        day += share * node->corners.day[i];
        night += share * node->corners.night[i];
        shade += share * node->corners.shade[i];
    }
    return steps_of(day, QUARTER_STEPS, 63) | steps_of(night, QUARTER_STEPS, 63) << 6 |
           steps_of(shade, QUARTER_STEPS, 15) << 12;
}

YD_INLINE integers pack_traits(const site *node, const yd_facet *facet, const floats at[3],
                               float sign) {
    floats normal = {facet->normal[0], facet->normal[1], facet->normal[2]};
    integers traits = pack_lights(node, at) | facet->slot << 28;
    if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) {
        float floor = node->skin->keeps_cube ? 0.5F : -0.5F;
        return traits | steps_of(at[YD_Y] - floor, YD_HEIGHT_STEPS, MOST_HEIGHT) << 16 | INT32_MIN;
    }
    integers steps = steps_of(sign * normal + 1, NORMAL_STEPS, 2 * NORMAL_STEPS);
    return traits | (steps[0] | steps[1] << 4 | steps[2] << 8) << 16;
}

YD_VECTORISED static void add_vertices(yd_vertices *group, const site *node, const yd_facet *facet,
                                       bool back) {
    /* As two triangles, 0 1 2 and 2 1 3, which are anticlockwise. */
    const yd_corner *corners = facet->corners;
    const yd_corner *from[4] = {&corners[1], &corners[back ? 2 : 0], &corners[back ? 0 : 2],
                                &corners[3]};
    floats at[3];
    integers places[3];
    integers uv[2];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        at[axis] =
            (floats){from[0]->at[axis], from[1]->at[axis], from[2]->at[axis], from[3]->at[axis]};
        float centre = (float)(node->at[axis] + YD_VERTEX_MARGIN) + 0.5F;
        places[axis] = steps_of(centre + at[axis], YD_VERTEX_STEPS, UINT16_MAX);
    }
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) { /* a model's may be far out, where the texture repeats */
        floats near = (floats){from[0]->uv[i], from[1]->uv[i], from[2]->uv[i], from[3]->uv[i]} -
                      truncf(corners[0].uv[i]);
        uv[i] = rounded(clamped(near * (float)YD_UV_STEPS, INT16_MIN, INT16_MAX));
    }
    words columns[4] = {(words)places[YD_X] | (words)places[YD_Y] << 16,
                        (words)places[YD_Z] | (uint32_t)node->skin->facet_row << 16,
                        ((words)uv[0] & UINT16_MAX) | (words)uv[1] << 16,
                        (words)pack_traits(node, facet, at, back ? -1 : 1)};
    YD_RESERVE(*group, group->count + 4);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        words vertex = {columns[0][i], columns[1][i], columns[2][i], columns[3][i]};
        memcpy(&group->items[group->count + (size_t)i], &vertex, sizeof vertex);
    }
    group->count += 4;
}

/* Facets */

/* By its corners and not its normal, which in a model may be anything. */
static int group_by_side(const yd_facet *facet) {
    const yd_corner *corners = facet->corners;
    for (int axis = 0; axis < 3; axis++) {
        float plane = corners[0].at[axis];
        if (corners[1].at[axis] != plane || corners[2].at[axis] != plane ||
            corners[3].at[axis] != plane || fabsf(plane) > WITHIN_NODE) {
            continue;
        }
        int u = (axis + 1) % 3;
        int v = (axis + 2) % 3;
        float turn = (corners[1].at[u] - corners[0].at[u]) * (corners[2].at[v] - corners[0].at[v]) -
                     (corners[1].at[v] - corners[0].at[v]) * (corners[2].at[u] - corners[0].at[u]);
        return turn == 0 ? YD_SLANTED_FACETS : 2 * axis + (turn > 0);
    }
    return YD_SLANTED_FACETS;
}

static void add_pane(yd_facet_lists *lists, const site *node, const yd_facet *facet, bool back) {
    add_vertices(&lists->groups[YD_PANES], node, facet, back);
    yd_pane pane = {};
    for (int axis = 0; axis < 3; axis++) {
        pane.node[axis] = (uint8_t)node->at[axis];
        pane.centre[axis] = (float)node->at[axis] + 0.5F;
        for (int i = 0; i < 4; i++) {
            pane.centre[axis] += facet->corners[i].at[axis] / 4;
        }
    }
    YD_PUSH(lists->panes, pane);
}

static void enclose(yd_facet_lists *lists, const site *node, const yd_facet *facet) {
    yd_box *bounds = &lists->bounds;
    for (int axis = 0; axis < 3; axis++) {
        float reach = 0;
        for (int i = 0; i < 4; i++) {
            reach = glm_max(reach, fabsf(facet->corners[i].at[axis]));
        }
        int beyond = reach > WITHIN_NODE ? (int)ceilf(reach) : 0;
        bounds->low[axis] = yd_min(bounds->low[axis], node->at[axis] - beyond);
        bounds->high[axis] = yd_max(bounds->high[axis], node->at[axis] + 1 + beyond);
    }
}

static void add_facet(yd_facet_lists *lists, const site *node, const yd_facet *facet) {
    lists->count++;
    enclose(lists, node, facet);
    if (node->skin->clear) {
        add_vertices(&lists->groups[YD_CLEAR_FACETS], node, facet, false);
    } else if (node->skin->blended_slots >> facet->slot & 1) {
        add_pane(lists, node, facet, false);
        if (facet->two_sided) {
            add_pane(lists, node, facet, true);
        }
    } else {
        int group = facet->two_sided ? YD_TWO_SIDED_FACETS : group_by_side(facet);
        add_vertices(&lists->groups[group], node, facet, false);
    }
}

/* Nodes */

static bool is_in_the_dark(const yd_grid *grid, int at) {
    uint8_t lights = 0;
#pragma GCC unroll 27
    for (int i = 0; i < YD_AROUND; i++) {
        lights |= yd_grid_light(grid, at + yd_grid_at(i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1) -
                                          yd_grid_at(0, 0, 0));
    }
    return lights == 0;
}

static yd_placed_node placed(const yd_skin *skin) {
    return skin ? (yd_placed_node){skin->def, skin->param2} : (yd_placed_node){};
}

YD_INLINE void gather(const yd_facet_lists *lists, const yd_grid *grid, const int at[3],
                      bool inside, yd_surroundings *near) {
    const yd_section *own = grid->input->around[YD_MIDDLE];
    const uint16_t *indices = own->indices;
    int middle = yd_cell_at(at[YD_X], at[YD_Y], at[YD_Z]);
    int mask = inside ? -1 : own->cell_mask;
#pragma GCC unroll 27
    for (int i = 0; i < YD_AROUND; i++) {
        int x = i / 9 - 1;
        int y = i / 3 % 3 - 1;
        int z = i % 3 - 1;
        bool is_own = inside || (unsigned)((at[YD_X] + x) | (at[YD_Y] + y) | (at[YD_Z] + z)) <
                                    YD_SECTION_WIDTH;
        near->around[x + 1][y + 1][z + 1] =
            is_own ? lists->palette.items[indices[(middle + yd_cell_at(x, y, z)) & mask]]
                   : placed(yd_grid_skin_beyond(grid, at[YD_X] + x, at[YD_Y] + y, at[YD_Z] + z));
    }
}

/* Whether all the nodes around it are stored in its own section. */
static bool is_inside(const yd_section *own, const int at[3]) {
    return yd_min(at[YD_X], yd_min(at[YD_Y], at[YD_Z])) > 0 &&
           yd_max(at[YD_X], yd_max(at[YD_Y], at[YD_Z])) < YD_SECTION_WIDTH - 1 &&
           !yd_section_is_uniform(own);
}

static void light_site(site *node, const yd_grid *grid, int at, unsigned kind) {
    if (kind & YD_MESH_SMOOTH || node->skin->casts_ambient_shade) {
        yd_grid_light_corners(grid, at, &node->corners);
        return;
    }
    uint8_t light = yd_grid_light(grid, at);
    int night = yd_max(yd_light_by_night(light), node->skin->glow);
    node->corners = (yd_corner_lights){.day = (yd_f32x8){} + (float)yd_light_by_day(light),
                                       .night = (yd_f32x8){} + (float)night};
}

/* Others have a few dozen at most. */
static bool has_unbounded_faces(const yd_node_def *def) {
    return def->drawtype == YD_DRAW_MESH || def->drawtype == YD_DRAW_NODEBOX;
}

static void add_node(yd_facet_lists *lists, const yd_grid *grid, const yd_mesh_input *input,
                     site node) {
    int at = yd_grid_at(node.at[YD_X], node.at[YD_Y], node.at[YD_Z]);
    if (yd_seals_darkness(input) && yd_grid_light(grid, at) == 0 && is_in_the_dark(grid, at)) {
        return;
    }
    yd_surroundings near;
    near.nodes = yd_skins_nodes(input->skins);
    near.model = node.skin->model;
    if (is_inside(input->around[YD_MIDDLE], node.at)) {
        gather(lists, grid, node.at, true, &near);
    } else {
        gather(lists, grid, node.at, false, &near);
    }
    for (int axis = 0; axis < 3; axis++) {
        near.position.at[axis] = yd_key_first_node(input->key, axis) + node.at[axis];
    }
    yd_node_def cube;
    if (lists->count >= YD_MAX_SECTION_FACETS && has_unbounded_faces(node.skin->def)) {
        cube = *node.skin->def;
        cube.drawtype = YD_DRAW_NORMAL;
        near.around[1][1][1].def = &cube;
    }
    lists->of_node.count = 0;
    yd_draw_node(&near, &lists->of_node);
    if (lists->of_node.count > 0) {
        light_site(&node, grid, at, input->kind);
    }
    for (size_t i = 0; i < lists->of_node.count; i++) {
        add_facet(lists, &node, &lists->of_node.items[i]);
    }
}

void yd_facet_lists_fill(yd_facet_lists *lists, yd_grid *grid, const yd_mesh_input *input) {
    for (int group = 0; group < YD_FACET_GROUPS; group++) {
        lists->groups[group].count = 0;
    }
    lists->count = lists->panes.count = 0;
    lists->bounds = (yd_box){.low = {YD_SECTION_WIDTH, YD_SECTION_WIDTH, YD_SECTION_WIDTH}};
    if (!(input->kind & YD_MESH_SHAPED)) {
        return;
    }
    lists->palette.count = 0;
    for (int index = 0; index < input->around[YD_MIDDLE]->palette_size; index++) {
        YD_PUSH(lists->palette, placed(grid->palette_skins[index]));
    }
    for (int y = YD_SECTION_WIDTH - 1; y >= 0; y--) { /* most eyes are above, so front to back */
        for (int z = 0; z < YD_SECTION_WIDTH; z++) {
            for (uint32_t shaped = grid->shaped[y][z]; shaped;) {
                int x = yd_take_bit(&shaped);
                uint16_t index = *yd_section_indices(input->around[YD_MIDDLE], yd_cell_at(x, y, z));
                const yd_skin *skin = grid->palette_skins[index];
                yd_grid_fill_rim(grid, 1U << y);
                add_node(lists, grid, input, (site){.skin = skin, .at = {x, y, z}});
            }
        }
    }
}

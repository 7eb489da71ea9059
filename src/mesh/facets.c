#include "mesh/facets.h"

#include "base/numbers.h"
#include "looks/drawtypes.h"

#include <cglm/cglm.h>

enum { QUARTER_STEPS = 4, NORMAL_STEPS = 7, MOST_HEIGHT = 4095 };

constexpr float WITHIN_NODE = 0.501F;

/* A node that is being drawn. */
typedef struct site {
    const yd_skin *skin;
    int at[3];
    yd_corner_light corners[YD_OCTANTS];
} site;

void yd_facet_lists_destroy(yd_facet_lists *lists) {
    for (int group = 0; group < YD_FACET_GROUPS; group++) {
        free(lists->groups[group].items);
    }
    free(lists->panes.items);
    free(lists->of_node.items);
}

/* Vertices */

static uint32_t steps_of(float value, float steps, int most) {
    return (uint32_t)glm_clamp(value * steps + 0.5F, 0, (float)most);
}

/* Blended between the node's corners. */
static uint32_t pack_light(const site *node, const float at[3]) {
    float shares[3][2];
    for (int axis = 0; axis < 3; axis++) {
        shares[axis][1] = glm_clamp(at[axis] + 0.5F, 0, 1);
        shares[axis][0] = 1 - shares[axis][1];
    }
    yd_corner_light sum = {};
    for (int i = 0; i < YD_OCTANTS; i++) {
        float share = shares[YD_X][i & 1] * shares[YD_Y][i >> 1 & 1] * shares[YD_Z][i >> 2];
        sum.day += share * node->corners[i].day;
        sum.night += share * node->corners[i].night;
        sum.shade += share * node->corners[i].shade;
    }
    return steps_of(sum.day, QUARTER_STEPS, 63) | steps_of(sum.night, QUARTER_STEPS, 63) << 6 |
           steps_of(sum.shade, QUARTER_STEPS, 15) << 12;
}

static uint32_t pack_normal(const float normal[3], float sign) {
    uint32_t packed = 0;
    for (int axis = 0; axis < 3; axis++) {
        packed |= steps_of(sign * normal[axis] + 1, NORMAL_STEPS, 2 * NORMAL_STEPS) << 4 * axis;
    }
    return packed;
}

static yd_vertex pack_vertex(const site *node, const yd_facet *facet, int corner, float sign) {
    const yd_corner *from = &facet->corners[corner];
    yd_vertex vertex = {.row = node->skin->facet_row};
    for (int axis = 0; axis < 3; axis++) {
        float position = (float)(node->at[axis] + YD_VERTEX_MARGIN) + 0.5F + from->at[axis];
        vertex.at[axis] = (uint16_t)steps_of(position, YD_VERTEX_STEPS, UINT16_MAX);
    }
    for (int i = 0; i < 2; i++) { /* a model's may be far out, where the texture repeats */
        float uv = from->uv[i] - truncf(facet->corners[0].uv[i]);
        vertex.uv[i] = (int16_t)lroundf(glm_clamp(uv * YD_UV_STEPS, INT16_MIN, INT16_MAX));
    }
    bool upright = facet->normal[0] == 0 && facet->normal[1] == 0 && facet->normal[2] == 0;
    float floor = node->skin->keeps_cube ? 0.5F : -0.5F;
    uint32_t normal = upright ? steps_of(from->at[YD_Y] - floor, YD_HEIGHT_STEPS, MOST_HEIGHT)
                              : pack_normal(facet->normal, sign);
    vertex.traits = pack_light(node, from->at) | normal << 16 | (uint32_t)facet->slot << 28 |
                    (uint32_t)upright << 31;
    return vertex;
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

static void add_vertices(yd_vertices *group, const site *node, const yd_facet *facet, bool back) {
    /* As two triangles, 0 1 2 and 2 1 3, which are anticlockwise. */
    static const int orders[2][4] = {{1, 0, 2, 3}, {1, 2, 0, 3}};
    for (int i = 0; i < 4; i++) {
        YD_PUSH(*group, pack_vertex(node, facet, orders[back][i], back ? -1 : 1));
    }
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

/* Returns the brightest light among them. */
static int gather(const yd_grid *grid, const site *node, yd_surroundings *near) {
    int lights = 0;
    for (int i = 0; i < YD_AROUND; i++) {
        int x = i / 9;
        int y = i / 3 % 3;
        int z = i % 3;
        int at = yd_grid_at(node->at[YD_X] + x - 1, node->at[YD_Y] + y - 1, node->at[YD_Z] + z - 1);
        const yd_skin *skin = grid->skins[at];
        near->around[x][y][z] =
            skin ? (yd_placed_node){skin->def, skin->param2} : (yd_placed_node){};
        lights = yd_max(lights, grid->lights[at]);
    }
    return lights;
}

static void light_site(site *node, const yd_grid *grid, int at, unsigned kind) {
    if (kind & YD_MESH_SMOOTH || node->skin->casts_ambient_shade) {
        yd_grid_light_corners(grid, at, node->corners);
        return;
    }
    int night = yd_max(yd_light_by_night(grid->lights[at]), node->skin->glow);
    for (int i = 0; i < YD_OCTANTS; i++) {
        node->corners[i] =
            (yd_corner_light){(float)yd_light_by_day(grid->lights[at]), (float)night, 0};
    }
}

/* Others have a few dozen at most. */
static bool has_unbounded_faces(const yd_node_def *def) {
    return def->drawtype == YD_DRAW_MESH || def->drawtype == YD_DRAW_NODEBOX;
}

static void add_node(yd_facet_lists *lists, const yd_grid *grid, const yd_mesh_input *input,
                     site node) {
    yd_surroundings near = {.nodes = yd_skins_nodes(input->skins), .model = node.skin->model};
    if (gather(grid, &node, &near) == 0 && yd_seals_darkness(input)) {
        return;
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
        light_site(&node, grid, yd_grid_at(node.at[YD_X], node.at[YD_Y], node.at[YD_Z]),
                   input->kind);
    }
    for (size_t i = 0; i < lists->of_node.count; i++) {
        add_facet(lists, &node, &lists->of_node.items[i]);
    }
}

void yd_facet_lists_fill(yd_facet_lists *lists, const yd_grid *grid, const yd_mesh_input *input) {
    for (int group = 0; group < YD_FACET_GROUPS; group++) {
        lists->groups[group].count = 0;
    }
    lists->count = lists->panes.count = 0;
    lists->bounds = (yd_box){.low = {YD_SECTION_WIDTH, YD_SECTION_WIDTH, YD_SECTION_WIDTH}};
    if (!(input->kind & YD_MESH_SHAPED)) {
        return;
    }
    for (int y = YD_SECTION_WIDTH - 1; y >= 0; y--) { /* most eyes are above, so front to back */
        for (int z = 0; z < YD_SECTION_WIDTH; z++) {
            for (uint32_t shaped = yd_grid_shaped_in_row(grid, y, z); shaped;) {
                int x = yd_take_bit(&shaped);
                const yd_skin *skin = grid->skins[yd_grid_at(x, y, z)];
                add_node(lists, grid, input, (site){.skin = skin, .at = {x, y, z}});
            }
        }
    }
}

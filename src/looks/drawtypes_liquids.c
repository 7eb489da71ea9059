/* Liquids, still and flowing. */
#include "looks/drawtypes_parts.h"

#include "base/numbers.h"
#include "luanti/node_boxes.h"

enum { SURFACE_SLOT = YD_FIRST_SPECIAL_SLOT, SIDE_SLOT };
enum { LEVELS = 8 };

constexpr float FILM_HEIGHT = -0.48F; /* where a stream ends */

/* Still */

static bool is_same_liquid(const yd_node_def *def, const yd_node_def *other) {
    if (!other ||
        (other->drawtype != YD_DRAW_LIQUID && other->drawtype != YD_DRAW_FLOWING_LIQUID)) {
        return false;
    }
    return other == def || (yd_strings_equal(other->source_name, def->source_name) &&
                            yd_strings_equal(other->flowing_name, def->flowing_name));
}

/* True of what has a face of its own there, which the back of the liquid's would fight with. */
static bool fills_its_node(const yd_node_def *def) {
    switch (def ? def->drawtype : YD_DRAW_AIRLIKE) {
    case YD_DRAW_LIQUID:
    case YD_DRAW_GLASSLIKE:
    case YD_DRAW_ALLFACES:
    case YD_DRAW_ALLFACES_OPTIONAL:
    case YD_DRAW_FRAMED_GLASS:
    case YD_DRAW_FRAMED_GLASS_OPTIONAL:
        return true;
    default:
        return false;
    }
}

void yd_draw_still_liquid(const yd_drawing *drawing) {
    yd_box_tiles tiles = yd_tiles_of_cube(drawing);
    for (int way = 0; way < YD_WAYS; way++) {
        const yd_node_def *other = yd_neighbour(drawing, way).def;
        if (yd_cube_side_is_hidden(other, way) || is_same_liquid(drawing->def, other)) {
            continue;
        }
        yd_facet side = yd_box_side(drawing, &YD_WHOLE_NODE, way, tiles.toward[way].tile);
        yd_side_orient(drawing, &side, way, tiles.toward[way].quarters);
        side.two_sided &= !fills_its_node(other);
        yd_facet_add(drawing, &side);
    }
}

/* Flowing */

typedef struct stream {
    const yd_drawing *drawing;
    const yd_node_def *source, *flowing;
    float heights[2][2]; /* of the surface at each corner, by x and z */
} stream;

static const yd_node_def *named(const yd_nodes *nodes, yd_string name,
                                const yd_node_def *fallback) {
    uint16_t id;
    return yd_nodes_find(nodes, name, &id) ? yd_nodes_get(nodes, id) : fallback;
}

static bool is_wet(const stream *flow, yd_placed_node node) {
    return node.def && (node.def == flow->source || node.def == flow->flowing);
}

/* A liquid of short range uses only the highest levels, and spreads them over the whole node. */
static float height_of_level(const stream *flow, uint8_t param2) {
    int range = yd_clamp(flow->flowing->liquid_range, 1, LEVELS);
    int level = yd_max(param2 % LEVELS - (LEVELS - range), 0);
    return ((float)level + 0.5F) / (float)range - 0.5F;
}

/* From the four columns that meet there. */
static float corner_height(const stream *flow, int x, int z) {
    float sum = 0;
    int flows = 0;
    int airs = 0;
    for (int column = 0; column < 4; column++) {
        const yd_placed_node(*slice)[3] = flow->drawing->node->around[x + column % 2];
        yd_placed_node node = slice[1][z + column / 2];
        yd_placed_node above = slice[2][z + column / 2];
        if (!node.def) {
            continue;
        }
        if (node.def == flow->source || is_wet(flow, above)) {
            return 0.5F;
        }
        if (node.def == flow->flowing) {
            sum += height_of_level(flow, node.param2);
            flows++;
        }
        airs += yd_is_air(flow->drawing, node.def);
    }
    return airs >= 2 ? FILM_HEIGHT : sum / (float)yd_max(flows, 1);
}

static float height_at(const stream *flow, const yd_corner *corner) {
    return flow->heights[corner->at[X] > 0][corner->at[Z] > 0];
}

/* Beside more of the liquid, a side shows only where a fall comes down past its surface. */
static void add_side(const stream *flow, int way) {
    const yd_drawing *drawing = flow->drawing;
    int over_neighbour[3] = {0, 1, 0};
    over_neighbour[yd_way_axis(way)] = yd_way_sign(way);
    bool falling = is_wet(flow, yd_neighbour(drawing, YD_PLUS_Y));
    bool wet = is_wet(flow, yd_neighbour(drawing, way));
    if (yd_hides_faces(yd_neighbour(drawing, way).def) ||
        (wet && (!falling || is_wet(flow, yd_neighbour_at(drawing, over_neighbour))))) {
        return;
    }
    yd_facet side = yd_box_side(drawing, &YD_WHOLE_NODE, way, SIDE_SLOT);
    for (int i = 0; i < 4; i++) {
        yd_corner *corner = &side.corners[i];
        bool upper = corner->at[Y] > 0;
        corner->uv[U] = 1 - corner->uv[U];
        if (upper && !falling) {
            corner->at[Y] = height_at(flow, corner);
            corner->uv[V] = 0.5F - corner->at[Y];
        } else if (!upper && wet) {
            corner->at[Y] = height_at(flow, corner);
        }
    }
    yd_facet_add(drawing, &side);
}

/* Its texture's v runs downhill, and is tied to the world so that it joins up along a stream. */
static void add_surface(const stream *flow) {
    const float (*heights)[2] = flow->heights;
    double down_x = (heights[0][0] + heights[0][1]) - (heights[1][0] + heights[1][1]);
    double down_z = (heights[0][0] + heights[1][0]) - (heights[0][1] + heights[1][1]);
    double steepness = hypot(down_x, down_z);
    down_x = steepness > 0 ? down_x / steepness : 1;
    down_z = steepness > 0 ? down_z / steepness : 0;
    const double axes[2][2] = {[U] = {-down_z, down_x}, [V] = {down_x, down_z}};

    const int *place = flow->drawing->node->position.at;
    yd_facet top = yd_box_side(flow->drawing, &YD_WHOLE_NODE, YD_PLUS_Y, SURFACE_SLOT);
    for (int i = 0; i < 4; i++) {
        yd_corner *corner = &top.corners[i];
        corner->at[Y] = height_at(flow, corner);
        for (int along = U; along <= V; along++) {
            const double *axis = axes[along];
            double centre = axis[0] * place[X] + axis[1] * place[Z];
            double offset = axis[0] * corner->at[X] + axis[1] * corner->at[Z];
            corner->uv[along] = (float)(centre - floor(centre) + 0.5 + offset);
        }
    }
    yd_facet_find_normal(&top);
    yd_facet_add(flow->drawing, &top);
}

void yd_draw_flowing_liquid(const yd_drawing *drawing) {
    const yd_nodes *nodes = drawing->node->nodes;
    stream flow = {.drawing = drawing,
                   .source = named(nodes, drawing->def->source_name, nullptr),
                   .flowing = named(nodes, drawing->def->flowing_name, drawing->def)};
    for (int corner = 0; corner < 4; corner++) {
        flow.heights[corner / 2][corner % 2] = corner_height(&flow, corner / 2, corner % 2);
    }
    for (int way = YD_PLUS_X; way < YD_WAYS; way++) {
        add_side(&flow, way);
    }
    if (!is_wet(&flow, yd_neighbour(drawing, YD_PLUS_Y))) {
        add_surface(&flow);
    }
    yd_placed_node below = yd_neighbour(drawing, YD_MINUS_Y);
    if (!is_wet(&flow, below) && !yd_hides_faces(below.def)) {
        yd_facet bottom = yd_box_side(drawing, &YD_WHOLE_NODE, YD_MINUS_Y, SURFACE_SLOT);
        yd_facet_add(drawing, &bottom);
    }
}

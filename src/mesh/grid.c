#include "mesh/grid.h"

#include "base/numbers.h"

enum { LAST = YD_SECTION_WIDTH - 1, MOST_SHADE = 3 };

/* Filling */

/* The grid's nodes from x = `first` to `last`. Most are the same as the one before. */
static void fill_row(yd_grid *grid, const yd_mesh_input *input, const yd_section *section,
                     int first, int last, int y, int z) {
    const yd_cell *last_cell = nullptr;
    const yd_skin *skin = nullptr;
    for (int x = first; x <= last; x++) {
        int at = yd_cell_at(x & LAST, y & LAST, z & LAST);
        const yd_cell *cell = section ? yd_section_cell(section, at) : nullptr;
        if (cell != last_cell) {
            last_cell = cell;
            skin = yd_cell_known(cell) ? yd_skins_get(input->skins, yd_material_of_node(cell))
                                       : nullptr;
        }
        uint8_t light = skin ? *yd_section_lights(section, at) : 0;
        grid->skins[yd_grid_at(x, y, z)] = skin;
        grid->lights[yd_grid_at(x, y, z)] = input->unlit ? light | YD_SUNLIGHT : light;
    }
}

void yd_grid_fill(yd_grid *grid, const yd_mesh_input *input) {
    enum { BEYOND = YD_SECTION_WIDTH };
    for (int y = -1; y <= BEYOND; y++) {
        for (int z = -1; z <= BEYOND; z++) {
            const yd_section *const *middle =
                &input->around[yd_around_at(0, y >> YD_SECTION_SHIFT, z >> YD_SECTION_SHIFT)];
            fill_row(grid, input, middle[-1], -1, -1, y, z);
            fill_row(grid, input, middle[0], 0, LAST, y, z);
            fill_row(grid, input, middle[1], BEYOND, BEYOND, y, z);
        }
    }
}

/* Corners */

typedef struct tally {
    int open, closed, day, night, glow;
    bool in_sun;
} tally;

static bool is_closed(const yd_grid *grid, int node) {
    return grid->skins[node] && grid->skins[node]->casts_ambient_shade;
}

static void count_node(tally *corner, const yd_grid *grid, int node) {
    const yd_skin *skin = grid->skins[node];
    if (!skin) {
        return;
    }
    corner->glow = yd_max(corner->glow, skin->glow);
    if (skin->casts_ambient_shade) {
        corner->closed++;
        return;
    }
    corner->open++;
    corner->day += yd_light_by_day(grid->lights[node]);
    corner->night += yd_light_by_night(grid->lights[node]);
    corner->in_sun |= yd_light_by_day(grid->lights[node]) == YD_SUNLIGHT;
}

static yd_corner_light light_of(const tally *corner) {
    float open = (float)yd_max(corner->open, 1);
    return (yd_corner_light){
        .day = corner->in_sun ? YD_SUNLIGHT : (float)corner->day / open,
        .night = fmaxf((float)corner->night / open, (float)corner->glow),
    };
}

/* The four nodes in front of a face that touch one of its corners. No light passes between two that
 * are closed and meet at an edge. */
static tally count_in_front(const yd_grid *grid, int front, int along, int across) {
    tally corner = {};
    count_node(&corner, grid, front);
    count_node(&corner, grid, front + along);
    count_node(&corner, grid, front + across);
    if (is_closed(grid, front + along) && is_closed(grid, front + across)) {
        corner.closed++;
    } else {
        count_node(&corner, grid, front + along + across);
    }
    return corner;
}

void yd_grid_light_face(const yd_grid *grid, int cell, int glow, bool shaded, yd_surface *surface) {
    int at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = yd_cell_coordinate(cell, axis);
    }
    int side = surface->side;
    int run = yd_run_axis(side);
    int stack = yd_stack_axis(side);
    int front = yd_grid_at(at[YD_X], at[YD_Y], at[YD_Z]) +
                yd_side_sign(side) * yd_grid_stride(yd_side_axis(side));
    for (int parity = 0; grid->skins[front] && parity < 4; parity++) {
        int along = (parity ^ at[run]) & 1 ? 1 : -1;
        int across = (parity >> 1 ^ at[stack]) & 1 ? 1 : -1;
        tally corner = count_in_front(grid, front, along * yd_grid_stride(run),
                                      across * yd_grid_stride(stack));
        corner.glow = yd_max(corner.glow, glow);
        yd_corner_light light = light_of(&corner);
        surface->lights[parity] =
            (uint8_t)((int)(light.day + 0.5F) | (int)(light.night + 0.5F) << 4);
        int shade = shaded && corner.glow == 0 ? yd_min(corner.closed, MOST_SHADE) : 0;
        surface->shade |= (uint8_t)(shade << 2 * parity);
    }
}

void yd_grid_light_corners(const yd_grid *grid, int node, yd_corner_light corners[YD_OCTANTS]) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        int lowest = node +
                     yd_grid_at(yd_octant_half(octant, YD_X) - 1, yd_octant_half(octant, YD_Y) - 1,
                                yd_octant_half(octant, YD_Z) - 1) -
                     yd_grid_at(0, 0, 0);
        tally corner = {};
        for (int i = 0; i < YD_OCTANTS; i++) {
            count_node(&corner, grid,
                       lowest + yd_grid_at(i & 1, i >> 1 & 1, i >> 2) - yd_grid_at(0, 0, 0));
        }
        corners[octant] = light_of(&corner);
        /* Flat ground closes four of the eight, and shades nothing. */
        corners[octant].shade = corner.glow ? 0 : (float)yd_clamp(corner.closed - 4, 0, MOST_SHADE);
    }
}

#include "mesh/grid.h"

#include "base/numbers.h"
#include "base/simd.h"

enum { LAST = YD_SECTION_WIDTH - 1, MOST_SHADE = 3 };

/* A nature is one of these, or neither if the node is unknown, plus its glow. Those of the
 * section's own nodes also say whether they have a shape in this mesh. */
enum { GLOW = 15, OPEN = 16, CLOSED = 32, SHAPED_BIT = 7 };

/* Filling */

static const yd_skin *skin_of(const yd_mesh_input *input, const yd_cell *cell) {
    return yd_cell_known(cell) ? yd_skins_get(input->skins, yd_material_of_node(cell)) : nullptr;
}

/* A plant with no definition has a cube's skin, but is not drawn. */
static uint8_t nature_of(const yd_cell *cell, const yd_skin *skin) {
    if (!skin) {
        return 0;
    }
    bool is_closed = skin->casts_ambient_shade && (skin->def || yd_cell_has_matter(cell));
    return (uint8_t)((is_closed ? CLOSED : OPEN) | (skin->glow & GLOW));
}

/* Remembers the last cell of a neighbour, since the next is usually the same. */
typedef struct rim_memo {
    const yd_cell *cell;
    const yd_skin *skin;
    uint8_t nature;
} rim_memo;

/* The grid's nodes from x = `first` to `last`. */
YD_INLINE void fill_rim(yd_grid *grid, const yd_mesh_input *input, const yd_section *section,
                        int first, int last, int y, int z, rim_memo *memo) {
    for (int x = first; x <= last; x++) {
        int at = yd_cell_at(x & LAST, y & LAST, z & LAST);
        const yd_cell *cell = section ? yd_section_cell(section, at) : nullptr;
        if (cell != memo->cell) {
            const yd_skin *skin = cell ? skin_of(input, cell) : nullptr;
            *memo = (rim_memo){cell, skin, nature_of(cell, skin)};
        }
        uint8_t light = memo->skin ? *yd_section_lights(section, at) : 0;
        if (input->kind & YD_MESH_SHAPED) {
            grid->skins[yd_grid_at(x, y, z)] = memo->skin;
        }
        grid->natures[yd_grid_at(x, y, z)] = memo->nature;
        grid->lights[yd_grid_at(x, y, z)] = input->unlit ? light | YD_SUNLIGHT : light;
    }
}

YD_VECTORISED static void fill_own_row(yd_grid *grid, const yd_mesh_input *input, int y, int z) {
    const yd_section *section = input->around[YD_MIDDLE];
    const uint16_t *indices = yd_section_indices(section, yd_cell_at(0, y, z));
    int node = yd_grid_at(0, y, z);
    yd_u8x32 natures;
    if (section->palette_size <= (int)sizeof natures) {
        yd_look_up_row((const yd_u8x32 *)grid->palette_natures, indices, &natures);
    } else {
        for (int x = 0; x <= LAST; x++) {
            natures[x] = grid->palette_natures[indices[x]];
        }
    }
    yd_u8x32 lights = *(const yd_u8x32 *)yd_section_lights(section, yd_cell_at(0, y, z));
    uint8_t sun = input->unlit ? YD_SUNLIGHT : 0;
    *(yd_u8x32 *)&grid->natures[node] = natures;
    *(yd_u8x32 *)&grid->lights[node] = (lights & (yd_u8x32)(natures != 0)) | sun;
    if (input->kind & YD_MESH_SHAPED) {
#pragma GCC unroll 8
        for (int x = 0; x <= LAST; x++) {
            grid->skins[node + x] = grid->palette_skins[indices[x]];
        }
    }
}

void yd_grid_fill(yd_grid *grid, const yd_mesh_input *input) {
    enum { BEYOND = YD_SECTION_WIDTH };
    const yd_section *own = input->around[YD_MIDDLE];
    for (int index = 0; index < own->palette_size; index++) {
        const yd_cell *cell = &own->palette[index];
        const yd_skin *skin = grid->palette_skins[index] = skin_of(input, cell);
        bool shaped = skin && yd_is_shaped(skin, input->kind);
        grid->palette_natures[index] = (uint8_t)(nature_of(cell, skin) | shaped << SHAPED_BIT);
    }
    rim_memo memos[3] = {};
    for (int y = -1; y <= BEYOND; y++) {
        for (int z = -1; z <= BEYOND; z++) {
            int number = yd_around_at(0, y >> YD_SECTION_SHIFT, z >> YD_SECTION_SHIFT);
            const yd_section *const *middle = &input->around[number];
            fill_rim(grid, input, middle[-1], -1, -1, y, z, &memos[0]);
            fill_rim(grid, input, middle[1], BEYOND, BEYOND, y, z, &memos[1]);
            if (number == YD_MIDDLE) {
                fill_own_row(grid, input, y, z);
            } else {
                fill_rim(grid, input, middle[0], 0, LAST, y, z, &memos[2]);
            }
        }
    }
}

uint32_t yd_grid_shaped_in_row(const yd_grid *grid, int y, int z) {
    return yd_bits_of_row((const yd_u8x32 *)&grid->natures[yd_grid_at(0, y, z)], SHAPED_BIT);
}

/* Corners */

/* The nodes around a corner are counted by adding these up, a byte for each sum:
 *
 *     day | night | open | closed | in the sun
 */
enum { DAY_AT = 0, NIGHT_AT = 8, OPEN_AT = 16, CLOSED_AT = 24, SUN_AT = 32 };

typedef struct tally {
    uint64_t sums;
    int glow;
} tally;

YD_INLINE int sum_of(tally corner, int at) { return (uint8_t)(corner.sums >> at); }

YD_INLINE tally tally_of(const yd_grid *grid, int node) {
    uint64_t nature = grid->natures[node];
    uint64_t day = (uint64_t)yd_light_by_day(grid->lights[node]);
    uint64_t night = (uint64_t)yd_light_by_night(grid->lights[node]);
    uint64_t if_open =
        day << DAY_AT | night << NIGHT_AT | 1 << OPEN_AT | (uint64_t)(day == YD_SUNLIGHT) << SUN_AT;
    return (tally){(if_open & -(nature / OPEN & 1)) | (nature / CLOSED & 1) << CLOSED_AT,
                   (int)(nature & GLOW)};
}

YD_INLINE tally together(tally a, tally b) {
    return (tally){a.sums + b.sums, yd_max(a.glow, b.glow)};
}

static yd_corner_light light_of(tally corner) {
    float open = (float)yd_max(sum_of(corner, OPEN_AT), 1);
    return (yd_corner_light){
        .day = sum_of(corner, SUN_AT) ? YD_SUNLIGHT : (float)sum_of(corner, DAY_AT) / open,
        .night = fmaxf((float)sum_of(corner, NIGHT_AT) / open, (float)corner.glow),
    };
}

/* The same to the nearest step, for at most four nodes. */
YD_INLINE uint8_t rounded_light_of(tally corner) {
    static const int shares_of_256[] = {0, 256, 128, 85, 64};
    int share = shares_of_256[sum_of(corner, OPEN_AT)];
    int day = (sum_of(corner, DAY_AT) * share + 128) >> 8;
    int night = (sum_of(corner, NIGHT_AT) * share + 128) >> 8;
    int sun = -(sum_of(corner, SUN_AT) != 0) & YD_SUNLIGHT;
    return (uint8_t)(day | sun | yd_max(night, corner.glow) << 4);
}

/* The four nodes in front of a face that touch one of its corners. No light passes between two that
 * are closed and meet at an edge, so the one behind them then counts as closed too. */
YD_INLINE tally count_in_front(tally front, tally along, tally across, tally diagonal) {
    tally beside = together(along, across);
    int passes = -(sum_of(beside, CLOSED_AT) != 2);
    uint64_t seen = (uint64_t)passes;
    tally behind = {(diagonal.sums & seen) | (1 << CLOSED_AT & ~seen), diagonal.glow & passes};
    return together(together(front, beside), behind);
}

YD_VECTORISED void yd_grid_light_face(const yd_grid *grid, int cell, int glow, bool shaded,
                                      yd_surface *surface) {
    int at[3] = {yd_cell_coordinate(cell, YD_X), yd_cell_coordinate(cell, YD_Y),
                 yd_cell_coordinate(cell, YD_Z)};
    int side = surface->side;
    int run = yd_run_axis(side);
    int stack = yd_stack_axis(side);
    int node = yd_grid_at(at[YD_X], at[YD_Y], at[YD_Z]) +
               yd_side_sign(side) * yd_grid_stride(yd_side_axis(side));
    if (grid->natures[node] == 0) {
        return;
    }
    /* Toward the corner that is even along each axis. */
    int along = (2 * (at[run] & 1) - 1) * yd_grid_stride(run);
    int across = (2 * (at[stack] & 1) - 1) * yd_grid_stride(stack);
    tally front = together(tally_of(grid, node), (tally){.glow = glow});
    tally alongs[2] = {tally_of(grid, node + along), tally_of(grid, node - along)};
    tally acrosses[2] = {tally_of(grid, node + across), tally_of(grid, node - across)};
    yd_surface lit = *surface;
#pragma GCC unroll 4
    for (int parity = 0; parity < 4; parity++) {
        int diagonal = node + (parity & 1 ? -along : along) + (parity & 2 ? -across : across);
        tally corner = count_in_front(front, alongs[parity & 1], acrosses[parity >> 1],
                                      tally_of(grid, diagonal));
        lit.lights[parity] = rounded_light_of(corner);
        int shade = shaded && corner.glow == 0 ? yd_min(sum_of(corner, CLOSED_AT), MOST_SHADE) : 0;
        lit.shade |= (uint8_t)(shade << 2 * parity);
    }
    *surface = lit;
}

void yd_grid_light_corners(const yd_grid *grid, int node, yd_corner_light corners[YD_OCTANTS]) {
    tally pairs[3][3][2]; /* by y and z, then by which side of the node along x */
    for (int row = 0; row < 9; row++) {
        int middle = node + yd_grid_at(0, row / 3 - 1, row % 3 - 1) - yd_grid_at(0, 0, 0);
        tally shared = tally_of(grid, middle);
        pairs[row / 3][row % 3][0] = together(shared, tally_of(grid, middle - 1));
        pairs[row / 3][row % 3][1] = together(shared, tally_of(grid, middle + 1));
    }
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        int x = yd_octant_half(octant, YD_X);
        int y = yd_octant_half(octant, YD_Y);
        int z = yd_octant_half(octant, YD_Z);
        tally corner = together(together(pairs[y][z][x], pairs[y][z + 1][x]),
                                together(pairs[y + 1][z][x], pairs[y + 1][z + 1][x]));
        corners[octant] = light_of(corner);
        /* Flat ground closes four of the eight, and shades nothing. */
        corners[octant].shade =
            corner.glow ? 0 : (float)yd_clamp(sum_of(corner, CLOSED_AT) - 4, 0, MOST_SHADE);
    }
}

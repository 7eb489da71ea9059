#include "mesh/grid.h"

#include "base/numbers.h"
#include "mesh/lookup.h"

enum { LAST = YD_SECTION_WIDTH - 1, MOST_SHADE = 3 };

/* A nature is one of these, or neither if the node is unknown, plus its glow. Those of the
 * section's own nodes also say whether they have a shape in this mesh. */
enum { GLOW = 15, OPEN = 16, CLOSED = 32, SHAPED_BIT = 7 };

enum { NATURE_AT = 8 }; /* in a node of the grid */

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

YD_VECTORISED static void fill_own_layer(yd_grid *grid, int y) {
    const yd_section *section = grid->input->around[YD_MIDDLE];
    int first = yd_cell_at(0, y, 0);
    size_t stride = (size_t)(YD_SECTION_WIDTH & section->cell_mask);
    yd_u8x32 natures[YD_SECTION_WIDTH];
    yd_look_up_plane(&(yd_lookup){grid->palette_natures, section->palette_size,
                                  yd_section_indices(section, first), stride},
                     natures);
    yd_bits_of_plane(natures, SHAPED_BIT, grid->shaped[y]);
    uint8_t sun = grid->input->unlit ? YD_SUNLIGHT : 0;
    for (int z = 0; z <= LAST; z++) {
        yd_u8x32 lights = *(const yd_u8x32 *)&yd_section_lights(section, first)[(size_t)z * stride];
        lights = (lights & (yd_u8x32)(natures[z] != 0)) | sun;
        uint16_t *restrict nodes = &grid->nodes[yd_grid_at(0, y, z)];
        for (int x = 0; x <= LAST; x++) {
            nodes[x] = (uint16_t)(lights[x] | natures[z][x] << NATURE_AT);
        }
    }
}

void yd_grid_fill(yd_grid *grid, const yd_mesh_input *input) {
    const yd_section *own = input->around[YD_MIDDLE];
    grid->input = input;
    grid->rimmed = 0;
    for (int index = 0; index < own->palette_size; index++) {
        const yd_cell *cell = &own->palette[index];
        const yd_skin *skin = grid->palette_skins[index] = skin_of(input, cell);
        bool shaped = skin && yd_is_shaped(skin, input->kind);
        grid->palette_natures[index] = (uint8_t)(nature_of(cell, skin) | shaped << SHAPED_BIT);
    }
    for (int y = 0; y <= LAST; y++) {
        fill_own_layer(grid, y);
    }
}

/* Each runs from -1 to 32. */
static const yd_section *section_at(const yd_grid *grid, int x, int y, int z) {
    return grid->input
        ->around[yd_around_at(x >> YD_SECTION_SHIFT, y >> YD_SECTION_SHIFT, z >> YD_SECTION_SHIFT)];
}

const yd_skin *yd_grid_skin_beyond(const yd_grid *grid, int x, int y, int z) {
    const yd_section *section = section_at(grid, x, y, z);
    int cell = yd_cell_around((int[]){x, y, z}, 0);
    return section ? skin_of(grid->input, yd_section_cell(section, cell)) : nullptr;
}

/* The natures of the neighbours' cells that were met lately, by their addresses. */
enum { RIM_MEMOS = 128 };

typedef struct rim_memos {
    const yd_cell *cells[RIM_MEMOS];
    uint8_t natures[RIM_MEMOS];
} rim_memos;

/* `count` nodes of one neighbour, from that place along an axis. */
YD_INLINE void fill_line(yd_grid *grid, const int from[3], int axis, int count, rim_memos *memos) {
    const yd_section *section = section_at(grid, from[YD_X], from[YD_Y], from[YD_Z]);
    uint16_t *node = &grid->nodes[yd_grid_at(from[YD_X], from[YD_Y], from[YD_Z])];
    int at = yd_cell_around(from, 0);
    uint8_t sun = grid->input->unlit ? YD_SUNLIGHT : 0;
    for (int i = 0; i < count; i++, at += yd_cell_stride(axis), node += yd_grid_stride(axis)) {
        if (!section) {
            *node = sun;
            continue;
        }
        const yd_cell *cell = yd_section_cell(section, at);
        size_t slot = (uintptr_t)cell / alignof(yd_cell) % RIM_MEMOS;
        if (memos->cells[slot] != cell) {
            memos->cells[slot] = cell;
            memos->natures[slot] = nature_of(cell, skin_of(grid->input, cell));
        }
        uint8_t nature = memos->natures[slot];
        uint8_t light = *yd_section_lights(section, at);
        *node = (uint16_t)((nature ? light : 0) | sun | nature << NATURE_AT);
    }
}

static void fill_rim_layer(yd_grid *grid, int y, rim_memos *memos) {
    enum { BEYOND = YD_SECTION_WIDTH };
    for (int x = -1; x <= BEYOND; x += BEYOND + 1) {
        fill_line(grid, (int[]){x, y, -1}, YD_Z, 1, memos);
        fill_line(grid, (int[]){x, y, 0}, YD_Z, YD_SECTION_WIDTH, memos);
        fill_line(grid, (int[]){x, y, BEYOND}, YD_Z, 1, memos);
    }
    for (int z = -1; z <= BEYOND; z += y < 0 || y == BEYOND ? 1 : BEYOND + 1) {
        fill_line(grid, (int[]){0, y, z}, YD_X, YD_SECTION_WIDTH, memos);
    }
}

void yd_grid_fill_rim(yd_grid *grid, uint32_t layers) {
    uint64_t wanted = (layers | (uint64_t)layers << 1 | (uint64_t)layers << 2) & ~grid->rimmed;
    if (wanted == 0) {
        return;
    }
    grid->rimmed |= wanted;
    rim_memos memos = {};
    for (; wanted; wanted &= wanted - 1) {
        fill_rim_layer(grid, __builtin_ctzll(wanted) - 1, &memos);
    }
}

/* The corners of faces, sixteen faces at a time */

enum { BATCH = 16 };

/* The nodes around a corner are counted by adding up these. */
typedef struct tallies {
    yd_u16x16 day, night, open, closed;
    yd_u16x16 sun, glow; /* but of these the greatest is taken */
} tallies;

YD_INLINE void keep_greater(yd_u16x16 *kept, const yd_u16x16 *other) {
    for (int lane = 0; lane < BATCH; lane++) {
        (*kept)[lane] = (*kept)[lane] > (*other)[lane] ? (*kept)[lane] : (*other)[lane];
    }
}

YD_INLINE void add_nodes(tallies *sums, const yd_u16x16 *nodes) {
    yd_u16x16 natures = *nodes >> NATURE_AT;
    yd_u16x16 open = (yd_u16x16)((natures & OPEN) != 0);
    yd_u16x16 day = *nodes & YD_SUNLIGHT & open;
    yd_u16x16 glow = natures & GLOW;
    sums->day += day;
    sums->night += *nodes >> 4 & YD_SUNLIGHT & open;
    sums->open -= open;
    sums->closed += natures / CLOSED & 1;
    sums->sun |= (yd_u16x16)(day == YD_SUNLIGHT);
    keep_greater(&sums->glow, &glow);
}

/* Of the nodes in front of faces: the nearest, those beside it toward the even and the odd corner
 * along the run and then along the stack, and those at the four corners. */
typedef struct patches {
    yd_u16x16 front, along[2], across[2], diagonal[4];
    yd_u16x16 finishes;
} patches;

/* No light passes between two nodes that are closed and meet at an edge, so the one behind them
 * then counts as closed too. Light is the mean to the nearest step. */
YD_INLINE void light_corner(const patches *patch, int parity, yd_u16x16 *light, yd_u16x16 *shade) {
    yd_u16x16 along = patch->along[parity & 1];
    yd_u16x16 across = patch->across[parity >> 1];
    yd_u16x16 barred = (yd_u16x16)((along & across & CLOSED << NATURE_AT) != 0);
    yd_u16x16 behind = (patch->diagonal[parity] & ~barred) | (barred & CLOSED << NATURE_AT);
    tallies sums = {.glow = patch->finishes & GLOW};
    add_nodes(&sums, &patch->front);
    add_nodes(&sums, &along);
    add_nodes(&sums, &across);
    add_nodes(&sums, &behind);
    yd_u16x16 share = ((yd_u16x16)(sums.open == 1) & 256) | ((yd_u16x16)(sums.open == 2) & 128) |
                      ((yd_u16x16)(sums.open == 3) & 85) | ((yd_u16x16)(sums.open == 4) & 64);
    yd_u16x16 night = (sums.night * share + 128) >> 8;
    keep_greater(&night, &sums.glow);
    *light = (sums.day * share + 128) >> 8 | (sums.sun & YD_SUNLIGHT) | night << 4;
    yd_u16x16 shaded = (yd_u16x16)(((patch->finishes & YD_UNSHADED) | sums.glow) == 0);
    *shade |= ((sums.closed + (yd_u16x16)(sums.closed > MOST_SHADE)) & shaded) << 2 * parity;
}

YD_INLINE void fetch_patch(const yd_grid *grid, int cell, int side, patches *patch, size_t lane) {
    int at[3] = {yd_cell_coordinate(cell, YD_X), yd_cell_coordinate(cell, YD_Y),
                 yd_cell_coordinate(cell, YD_Z)};
    int run = yd_run_axis(side);
    int stack = yd_stack_axis(side);
    const uint16_t *node = &grid->nodes[yd_grid_at(at[YD_X], at[YD_Y], at[YD_Z]) +
                                        yd_side_sign(side) * yd_grid_stride(yd_side_axis(side))];
    /* Toward the corner that is even along each axis. */
    ptrdiff_t along = (ptrdiff_t)(2 * (at[run] & 1) - 1) * yd_grid_stride(run);
    ptrdiff_t across = (ptrdiff_t)(2 * (at[stack] & 1) - 1) * yd_grid_stride(stack);
    ((uint16_t *)&patch->front)[lane] = *node;
#pragma GCC unroll 4
    for (int parity = 0; parity < 4; parity++) {
        ptrdiff_t run_step = parity & 1 ? -along : along;
        ptrdiff_t stack_step = parity & 2 ? -across : across;
        ((uint16_t *)&patch->along[parity & 1])[lane] = node[run_step];
        ((uint16_t *)&patch->across[parity >> 1])[lane] = node[stack_step];
        ((uint16_t *)&patch->diagonal[parity])[lane] = node[run_step + stack_step];
    }
}

YD_INLINE void light_batch(const yd_grid *grid, const yd_grid_faces *faces, size_t first,
                           int side) {
    size_t count = faces->count - first < BATCH ? faces->count - first : BATCH;
    alignas(sizeof(yd_u16x16)) patches patch = {};
    for (size_t i = 0; i < count; i++) {
        fetch_patch(grid, (int)faces->cells[first + i], side, &patch, i);
        patch.finishes[i] = faces->finishes[first + i];
    }
    yd_u16x16 lights[4];
    yd_u16x16 shade = {};
#pragma GCC unroll 4
    for (int parity = 0; parity < 4; parity++) {
        light_corner(&patch, parity, &lights[parity], &shade);
    }
    yd_u16x16 low = lights[0] | lights[1] << 8;
    yd_u16x16 high = lights[2] | lights[3] << 8;
    for (size_t i = 0; i < count; i++) {
        if (patch.front[i] >> NATURE_AT != 0) {
            faces->looks[first + i] |= (uint32_t)shade[i] << 16;
            faces->lights[first + i] = low[i] | (uint32_t)high[i] << 16;
        }
    }
}

YD_VECTORISED void yd_grid_light_faces(yd_grid *grid, const yd_grid_faces *faces) {
    uint32_t layers = 0;
    for (size_t i = 0; i < faces->count; i++) {
        layers |= 1U << yd_cell_coordinate((int)faces->cells[i], YD_Y);
    }
    yd_grid_fill_rim(grid, layers);
    for (size_t first = 0; first < faces->count; first += BATCH) {
        YD_FOR_THIS_SIDE(faces->side, known, light_batch(grid, faces, first, known));
    }
}

/* The corners of a node, all eight at once */

/* A corner has the nodes of two neighbouring lanes. */
#define WESTERN(lanes)                                                                             \
    __builtin_convertvector(__builtin_shufflevector(lanes, lanes, 0, 1, 4, 5, 8, 9, 12, 13),       \
                            yd_i32x8)
#define EASTERN(lanes)                                                                             \
    __builtin_convertvector(__builtin_shufflevector(lanes, lanes, 1, 2, 5, 6, 9, 10, 13, 14),      \
                            yd_i32x8)
#define BOTH(lanes) (WESTERN(lanes) + EASTERN(lanes))
#define FLOATS(lanes) __builtin_convertvector(lanes, yd_f32x8)

YD_VECTORISED void yd_grid_light_corners(const yd_grid *grid, int node, yd_corner_lights *corners) {
    /* Four nodes of each of the nine rows, the last of which is not used. */
    typedef uint16_t four __attribute__((vector_size(8), aligned(1), may_alias));
    four rows[3][3];
#pragma GCC unroll 9
    for (int row = 0; row < 9; row++) {
        int first = node + yd_grid_at(-1, row / 3 - 1, row % 3 - 1) - yd_grid_at(0, 0, 0);
        rows[row / 3][row % 3] = *(const four *)&grid->nodes[first];
    }
    /* A lane for each of those four, in each of the quarters y + 2z around the node. */
    tallies sums = {};
#pragma GCC unroll 4
    for (int step = 0; step < 4; step++) {
        int y = step & 1;
        int z = step >> 1;
        auto near = __builtin_shufflevector(rows[y][z], rows[y + 1][z], 0, 1, 2, 3, 4, 5, 6, 7);
        auto far =
            __builtin_shufflevector(rows[y][z + 1], rows[y + 1][z + 1], 0, 1, 2, 3, 4, 5, 6, 7);
        yd_u16x16 nodes = __builtin_shufflevector(near, far, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
                                                  12, 13, 14, 15);
        add_nodes(&sums, &nodes);
    }
    yd_i32x8 glow =
        YD_SELECT(WESTERN(sums.glow) > EASTERN(sums.glow), WESTERN(sums.glow), EASTERN(sums.glow));
    yd_f32x8 open = FLOATS(BOTH(sums.open) - (BOTH(sums.open) == 0));
    yd_f32x8 night = FLOATS(BOTH(sums.night)) / open;
    yd_f32x8 sunlight = (yd_f32x8){} + (float)YD_SUNLIGHT;
    corners->day = YD_SELECT(BOTH(sums.sun) != 0, sunlight, FLOATS(BOTH(sums.day)) / open);
    corners->night = YD_SELECT(night > FLOATS(glow), night, FLOATS(glow));
    /* Flat ground closes four of the eight, and shades nothing. */
    yd_i32x8 shade = BOTH(sums.closed) - 4;
    corners->shade = FLOATS((shade + (shade > MOST_SHADE)) & (shade > 0) & (glow == 0));
}

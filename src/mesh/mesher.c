/* Bit masks, a row of 32 cells to a word, pick out the few cells that may have a face on a side.
 * Only those are looked at: each of their boxes is clipped by the boxes in front of it, and what
 * is left goes to the merger. */
#include "mesh/mesher.h"

#include "base/numbers.h"
#include "base/simd.h"
#include "mesh/merge.h"
#include "mesh/shape.h"

enum { WIDTH = YD_SECTION_WIDTH, LAST = WIDTH - 1, MAX_PALETTE = 1 << 16 };

/* Bit x of each is set if that cell of the row has the trait. */
typedef struct row_masks {
    uint32_t unknown, matter, full, flooded, narrow, layered;
} row_masks;

/* A cell, as the mesher sees it. */
typedef struct occupant {
    const yd_shape *shape;
    uint8_t light;
} occupant;

typedef struct sheet_memo {
    uint16_t row, sheet, row_under;
} sheet_memo;

struct yd_mesher {
    yd_mesh_input input;
    yd_shape shapes[MAX_PALETTE][2]; /* by palette index, then by whether the cell is sealed */
    uint8_t traits[MAX_PALETTE];     /* when it is not */
    row_masks rows[YD_SECTION_ROWS];
    uint32_t candidates[WIDTH][WIDTH]; /* by plane and stack; bits run along the run axis */
    yd_merger mergers[YD_GROUP_KINDS];
    sheet_memo last_sheet;
    yd_grid grid; /* for the kinds that need diagonals */
    yd_facet_lists facets;
    YD_ARRAY(yd_unit) units;
};

yd_mesher *yd_mesher_create(void) { return YD_NEW(yd_mesher, 1); }

void yd_mesher_destroy(yd_mesher *mesher) {
    if (mesher) {
        for (int kind = 0; kind < YD_GROUP_KINDS; kind++) {
            free(mesher->mergers[kind].merged.items);
        }
        yd_facet_lists_destroy(&mesher->facets);
        free(mesher->units.items);
        free(mesher);
    }
}

/* Cells */

static yd_shape shape_for(const yd_mesh_input *input, const yd_cell *cell, bool dark) {
    yd_shape shape = yd_shape_of(cell, input);
    bool open = !(shape.traits & (YD_SHAPE_FULL | YD_SHAPE_UNKNOWN));
    return dark && open && yd_seals_darkness(input) ? yd_shape_sealed(cell, input) : shape;
}

static uint8_t light_for(const yd_mesh_input *input, const yd_shape *shape, uint8_t stored) {
    bool assumed = input->unlit || shape->traits & YD_SHAPE_UNKNOWN;
    return assumed ? stored | YD_SUNLIGHT : stored;
}

YD_INLINE occupant occupant_of(const yd_mesher *mesher, int cell) {
    const yd_section *section = mesher->input.around[YD_MIDDLE];
    uint8_t light = *yd_section_lights(section, cell);
    const yd_shape *shape = &mesher->shapes[*yd_section_indices(section, cell)][light == 0];
    return (occupant){shape, light_for(&mesher->input, shape, light)};
}

/* Remembers the last shape made for a neighbour's cell, since the next is usually the same. */
typedef struct shape_memo {
    const yd_cell *cell;
    bool dark;
    yd_shape shape;
} shape_memo;

YD_INLINE occupant occupant_beyond(const yd_mesher *mesher, int side, int cell, shape_memo *memo) {
    static const yd_cell unknown = {};
    const yd_section *section = mesher->input.around[yd_around_beside(side)];
    int across = cell - yd_side_sign(side) * LAST * yd_cell_stride(yd_side_axis(side));
    const yd_cell *beyond = section ? yd_section_cell(section, across) : &unknown;
    uint8_t light = section ? *yd_section_lights(section, across) : 0;
    if (memo->cell != beyond || memo->dark != (light == 0)) {
        *memo = (shape_memo){beyond, light == 0, shape_for(&mesher->input, beyond, light == 0)};
    }
    return (occupant){&memo->shape, light_for(&mesher->input, &memo->shape, light)};
}

static void prepare_shapes(yd_mesher *mesher) {
    mesher->last_sheet = (sheet_memo){};
    const yd_section *section = mesher->input.around[YD_MIDDLE];
    for (int index = 0; index < section->palette_size; index++) {
        mesher->shapes[index][0] = shape_for(&mesher->input, &section->palette[index], false);
        mesher->shapes[index][1] = shape_for(&mesher->input, &section->palette[index], true);
        mesher->traits[index] = mesher->shapes[index][0].traits;
    }
}

/* Masks */

YD_INLINE uint32_t cells_with(const uint8_t traits[WIDTH], uint8_t trait) {
    static const uint8_t none[WIDTH] = {};
    yd_u8x32 masked = *(const yd_u8x32 *)traits & trait;
    return yd_differences_u8((const uint8_t *)&masked, none);
}

YD_INLINE void seal_row(row_masks *row, const uint8_t *lights) {
    uint32_t sealed = ~cells_with(lights, 0xFF) & ~row->unknown;
    row->matter |= sealed;
    row->full |= sealed;
    row->flooded &= ~sealed;
    row->narrow &= ~sealed;
    row->layered &= ~sealed;
}

YD_VECTORISED static void build_masks(yd_mesher *mesher) {
    const yd_section *section = mesher->input.around[YD_MIDDLE];
    const uint16_t *last_indices = nullptr;
    row_masks masks = {};
    for (int row = 0; row < YD_SECTION_ROWS; row++) {
        const uint16_t *indices = yd_section_indices(section, row * WIDTH);
        if (!last_indices || yd_differences_u16(indices, last_indices)) {
            uint8_t traits[WIDTH];
            for (int x = 0; x < WIDTH; x++) {
                traits[x] = mesher->traits[indices[x]];
            }
            masks = (row_masks){
                cells_with(traits, YD_SHAPE_UNKNOWN), cells_with(traits, YD_SHAPE_MATTER),
                cells_with(traits, YD_SHAPE_FULL),    cells_with(traits, YD_SHAPE_FLOODED),
                cells_with(traits, YD_SHAPE_NARROW),  cells_with(traits, YD_SHAPE_LAYERED),
            };
            last_indices = indices;
        }
        mesher->rows[row] = masks;
        if (yd_seals_darkness(&mesher->input)) {
            seal_row(&mesher->rows[row], yd_section_lights(section, row * WIDTH));
        }
    }
}

/* The masks of the cells in front of a row. Those beyond the border count as open, so that every
 * cell on the border is looked at, for the sake of the cuts. */
YD_INLINE row_masks masks_in_front(const yd_mesher *mesher, int side, int y, int z) {
    int sign = yd_side_sign(side);
    y += yd_side_axis(side) == YD_Y ? sign : 0;
    z += yd_side_axis(side) == YD_Z ? sign : 0;
    if (y < 0 || y > LAST || z < 0 || z > LAST) {
        return (row_masks){};
    }
    row_masks front = mesher->rows[yd_row_at(y, z)];
    if (side == YD_WEST) {
        return (row_masks){
            .unknown = front.unknown << 1, .full = front.full << 1, .flooded = front.flooded << 1};
    }
    if (side == YD_EAST) {
        return (row_masks){
            .unknown = front.unknown >> 1, .full = front.full >> 1, .flooded = front.flooded >> 1};
    }
    return front;
}

YD_INLINE void find_candidates(yd_mesher *mesher, int side) {
    int axis = yd_side_axis(side);
    memset(mesher->candidates, 0, sizeof mesher->candidates);
    for (int y = 0; y < WIDTH; y++) {
        for (int z = 0; z < WIDTH; z++) {
            const row_masks *own = &mesher->rows[yd_row_at(y, z)];
            row_masks front = masks_in_front(mesher, side, y, z);
            uint32_t hidden = front.full | (front.flooded & own->flooded);
            hidden |= side == YD_UP ? 0 : front.unknown;
            uint32_t cells = (own->matter & ~hidden) | (axis == YD_Y ? own->layered : own->narrow);
            if (axis == YD_Y) {
                mesher->candidates[y][z] = cells;
            } else if (axis == YD_Z) {
                mesher->candidates[z][y] = cells;
            }
            while (axis == YD_X && cells) {
                mesher->candidates[yd_take_bit(&cells)][y] |= 1U << z;
            }
        }
    }
}

/* Faces */

/* Where a cell is, along a side's three axes and in the units of a quad. */
typedef struct placement {
    int plane, start, bottom;
    int depth, height; /* the cell's size along the side's axis and along the stack */
} placement;

YD_INLINE void emit(yd_merger *merger, const placement *at, int side, const yd_part *part,
                    int bottom, int top, yd_surface surface) {
    int axis = yd_side_axis(side);
    yd_face face = {
        .plane = (uint16_t)(at->plane + (side & 1 ? part->high[axis] : part->low[axis])),
        .start = (uint16_t)(at->start + part->low[yd_run_axis(side)]),
        .end = (uint16_t)(at->start + part->high[yd_run_axis(side)]),
        .bottom = (uint16_t)(at->bottom + bottom),
        .top = (uint16_t)(at->bottom + top),
        .surface = surface,
    };
    yd_merger_add(merger, &face, at->start);
}

/* Emits the face of `part`, less what the parts of `cover` hide: those that begin at `plane` and
 * are at least as wide. They are in order along the stack, or else only one can begin there. */
YD_INLINE void emit_clipped(yd_merger *merger, const placement *at, int side, const yd_part *part,
                            const yd_shape *cover, int plane, yd_surface surface) {
    int axis = yd_side_axis(side);
    int run = yd_run_axis(side);
    int stack = yd_stack_axis(side);
    int bottom = part->low[stack];
    int top = part->high[stack];
    for (int i = 0; i < cover->part_count; i++) {
        const yd_part *other = &cover->parts[i];
        bool hides = (side & 1 ? other->low[axis] : other->high[axis]) == plane &&
                     other->low[run] <= part->low[run] && other->high[run] >= part->high[run] &&
                     (part->clear || !other->clear);
        if (axis == YD_Y) { /* a top is kept whole, since a piece of one merges with nothing */
            hides = hides && other->low[stack] <= bottom && other->high[stack] >= top;
        }
        if (hides && other->high[stack] > bottom && other->low[stack] < top) {
            if (other->low[stack] > bottom) {
                emit(merger, at, side, part, bottom, other->low[stack], surface);
            }
            bottom = other->high[stack];
        }
    }
    if (bottom < top) {
        emit(merger, at, side, part, bottom, top, surface);
    }
}

YD_INLINE void emit_cut(yd_mesher *mesher, const placement *at, int side, const yd_part *part,
                        uint8_t light) {
    int stack = yd_stack_axis(side);
    yd_merger *merger = &mesher->mergers[light ? YD_LIT_CUT : YD_DARK_CUT];
    emit(merger, at, side, part, part->low[stack], part->high[stack],
         yd_evenly_lit(light ? yd_row_of(part, side) : YD_DARKNESS_ROW, side | YD_CUT, light));
}

/* Sheets, such as snow */

static const yd_shape *shape_toward(const yd_mesher *mesher, int side, int cell, shape_memo *memo) {
    int next = cell + yd_side_sign(side) * YD_SECTION_ROWS;
    bool within = next >= 0 && next < YD_SECTION_ROWS * WIDTH;
    return (within ? occupant_of(mesher, next) : occupant_beyond(mesher, side, cell, memo)).shape;
}

/* The row of the sheet that lies on a part, or 0. At level 0 that is a node of its own. */
YD_INLINE uint16_t sheet_on(const yd_mesher *mesher, const yd_part *part, int cell) {
    if (part->has_sheet || mesher->input.key.level > 0) {
        return part->has_sheet ? part->top_row : 0;
    }
    shape_memo memo = {};
    const yd_shape *above = shape_toward(mesher, YD_UP, cell, &memo);
    return above->part_count > 0 && above->parts[0].high[YD_Y] == 0 ? above->parts[0].row : 0;
}

static uint16_t row_under_sheet(yd_mesher *mesher, uint16_t row, uint16_t sheet, int cell) {
    if (row == sheet) { /* it is nothing but the sheet, so it shows what it lies on */
        shape_memo memo = {};
        const yd_shape *below = shape_toward(mesher, YD_DOWN, cell, &memo);
        row = below->part_count > 0 ? below->parts[below->part_count - 1].row : YD_DARKNESS_ROW;
        row = row == YD_DARKNESS_ROW ? sheet : row;
    }
    sheet_memo *last = &mesher->last_sheet;
    if (last->row != row || last->sheet != sheet) {
        *last = (sheet_memo){row, sheet, yd_skins_row_under_sheet(mesher->input.skins, row, sheet)};
    }
    return last->row_under;
}

/* The faces of a cell */

/* A face within its own cell. */
YD_INLINE void emit_inner(yd_merger *merger, const placement *at, int side, const yd_part *part,
                          occupant own) {
    int plane = side & 1 ? part->high[yd_side_axis(side)] : part->low[yd_side_axis(side)];
    uint8_t light = yd_light_on(part, part->high[YD_Y], own.shape, own.light);
    static const yd_shape nothing = {}; /* or a sheet, which has no height, would hide itself */
    emit_clipped(merger, at, side, part, own.shape->part_count > 1 ? own.shape : &nothing, plane,
                 yd_evenly_lit(yd_row_of(part, side), side, light));
}

/* A face against the next cell. */
YD_INLINE void emit_outer(yd_mesher *mesher, const placement *at, int side, const yd_part *part,
                          int cell, occupant front) {
    int height = side == YD_UP ? 0 : part->high[YD_Y] + (side == YD_DOWN ? INT16_MAX : 0);
    uint8_t light = yd_light_on(part, height, front.shape, front.light);
    yd_surface surface = yd_evenly_lit(yd_row_of(part, side), side, light);
    if (mesher->input.kind & YD_MESH_SMOOTH && !(front.shape->traits & YD_SHAPE_FULL)) {
        yd_grid_light_face(&mesher->grid, cell, part->glow, !part->see_through, &surface);
    }
    emit_clipped(&mesher->mergers[part->see_through ? YD_CLEAR : YD_SURFACE], at, side, part,
                 front.shape, side & 1 ? 0 : at->depth, surface);
}

YD_INLINE void emit_cell(yd_mesher *mesher, const placement *at, int side, int cell, occupant front,
                         bool on_border) {
    int axis = yd_side_axis(side);
    occupant own = occupant_of(mesher, cell);
    /* Walls and a floor around the known world would be false. Tops are drawn, since a server
     * never sends the empty blocks above them, but not the top of mere darkness. */
    bool faces_nothing = front.shape->traits & YD_SHAPE_UNKNOWN &&
                         (side != YD_UP || own.shape->parts[0].row == YD_DARKNESS_ROW);
    for (int i = 0; i < own.shape->part_count; i++) {
        const yd_part *part = &own.shape->parts[i];
        uint16_t sheet = axis == YD_Y || part->clear ? 0 : sheet_on(mesher, part, cell);
        yd_part rimmed;
        if (sheet && part->high[YD_Y] > 0) {
            rimmed = *part;
            rimmed.row = row_under_sheet(mesher, part->row, sheet, cell);
            part = &rimmed;
        }
        if (side & 1 ? part->high[axis] != at->depth : part->low[axis] != 0) {
            emit_inner(&mesher->mergers[part->see_through ? YD_CLEAR : YD_SURFACE], at, side, part,
                       own);
        } else if (!faces_nothing) {
            emit_outer(mesher, at, side, part, cell, front);
            if (on_border && front.shape->traits & YD_SHAPE_HIDES && !part->see_through) {
                emit_cut(mesher, at, side, part, front.light);
            }
        }
    }
}

YD_INLINE void emit_plane(yd_mesher *mesher, int side, int plane) {
    int axis = yd_side_axis(side);
    int cell_nodes = yd_key_cell_nodes(mesher->input.key);
    placement at = {
        .depth = axis == YD_Y ? cell_nodes : YD_QUARTERS,
        .height = axis == YD_Y ? YD_QUARTERS : cell_nodes,
    };
    at.plane = plane * at.depth;
    bool on_border = plane == (side & 1 ? LAST : 0);
    int step = yd_side_sign(side) * yd_cell_stride(axis);
    shape_memo memo = {};
    for (int stack = 0; stack < WIDTH; stack++) {
        uint32_t cells = mesher->candidates[plane][stack];
        if (cells == 0) {
            continue;
        }
        at.bottom = stack * at.height;
        int row_start = plane * yd_cell_stride(axis) + stack * yd_cell_stride(yd_stack_axis(side));
        while (cells) {
            int along = yd_take_bit(&cells);
            int cell = row_start + along * yd_cell_stride(yd_run_axis(side));
            at.start = along * YD_QUARTERS;
            occupant front = on_border ? occupant_beyond(mesher, side, cell, &memo)
                                       : occupant_of(mesher, cell + step);
            emit_cell(mesher, &at, side, cell, front, on_border);
        }
        for (int kind = 0; kind < YD_GROUP_KINDS; kind++) {
            yd_merger_end_row(&mesher->mergers[kind]);
        }
    }
}

/* Planes go from the side's own end, which is front to back for anyone who can see them. */
YD_INLINE void emit_side(yd_mesher *mesher, int side) {
    find_candidates(mesher, side);
    for (int i = 0; i < WIDTH; i++) {
        emit_plane(mesher, side, side & 1 ? LAST - i : i);
    }
}

/* The mesh */

static void measure_surface(yd_mesh *mesh, const yd_unit *units, size_t count, int level) {
    for (size_t i = 0; i < count; i++) {
        yd_box box = yd_quad_box(&units[i].quad);
        yd_box *bounds = &mesh->surface_bounds;
        if (mesh->surface_quads++ == 0) {
            *bounds = box;
        }
        for (int axis = 0; axis < 3; axis++) {
            bounds->low[axis] = yd_min(bounds->low[axis], box.low[axis]);
            bounds->high[axis] = yd_max(bounds->high[axis], box.high[axis]);
        }
        bool off_grid = (box.low[YD_Y] | box.high[YD_Y]) & ((1 << level) - 1);
        mesh->partial_quads += off_grid && yd_side_axis(units[i].quad.surface.side) != YD_Y;
    }
}

static yd_unit *add_units(yd_mesher *mesher, size_t count) {
    YD_RESERVE(mesher->units, mesher->units.count + count);
    mesher->units.count += count;
    return &mesher->units.items[mesher->units.count - count];
}

static void collect_side(yd_mesher *mesher, int side, yd_mesh *mesh) {
    for (int kind = 0; kind < YD_GROUP_KINDS; kind++) {
        yd_merger *merger = &mesher->mergers[kind];
        bool shown = kind == YD_SURFACE || kind == YD_CLEAR;
        size_t count = merger->merged.count;
        mesh->faces += shown ? (uint32_t)merger->face_count : 0;
        yd_unit *units = add_units(mesher, count);
        yd_merger_take(merger, side, units);
        measure_surface(mesh, units, shown ? count : 0, mesher->input.key.level);
        mesh->first[yd_group_of(side, kind) + 1] = (uint32_t)mesher->units.count;
    }
}

static void collect_facets(yd_mesher *mesher, yd_mesh *mesh) {
    size_t padding = -mesher->units.count % YD_FACET_UNITS;
    memset(add_units(mesher, padding), 0, padding * sizeof(yd_unit));
    mesh->facet_bounds = mesher->facets.bounds;
    mesh->first_facet[0] = (uint32_t)(mesher->units.count / YD_FACET_UNITS);
    for (int group = 0; group < YD_FACET_GROUPS; group++) {
        const yd_vertices *vertices = &mesher->facets.groups[group];
        if (vertices->count > 0) {
            memcpy(add_units(mesher, vertices->count), vertices->items,
                   vertices->count * sizeof(yd_unit));
        }
        mesh->first_facet[group + 1] = (uint32_t)(mesher->units.count / YD_FACET_UNITS);
    }
}

const yd_unit *yd_mesher_run(yd_mesher *mesher, const yd_mesh_input *input, yd_mesh *mesh) {
    *mesh = (yd_mesh){};
    mesher->input = *input;
    mesher->units.count = 0;
    if (input->kind & YD_MESH_NEEDS_DIAGONALS) {
        yd_grid_fill(&mesher->grid, input);
    }
    prepare_shapes(mesher);
    build_masks(mesher);
    /* Unrolled so that each side gets its own code, with its axes as constants. */
#pragma GCC unroll 6
    for (int side = 0; side < YD_SIDES; side++) {
        emit_side(mesher, side);
        collect_side(mesher, side, mesh);
    }
    yd_facet_lists_fill(&mesher->facets, &mesher->grid, input);
    collect_facets(mesher, mesh);
    return mesher->units.items;
}

const yd_pane *yd_mesher_panes(const yd_mesher *mesher) { return mesher->facets.panes.items; }

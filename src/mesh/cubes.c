/* Each pass writes an item whether or not it is wanted, and only then decides whether to count it.
 * And none stores to an address that the item just before decides, since a processor that may not
 * guess past a store, as in many virtual machines, then takes twice as long. */
#include "mesh/cubes.h"

enum { WIDTH = YD_SECTION_WIDTH, LAST = WIDTH - 1 };

YD_INLINE uint64_t bits_of(const yd_surface *surface) {
    uint64_t bits;
    memcpy(&bits, surface, sizeof bits);
    return bits;
}

/* How far a coordinate is shifted in a cell's number. */
static int shift_of(int axis) { return __builtin_ctz((unsigned)yd_cell_stride(axis)); }

void yd_cuber_prepare(yd_cuber *cuber, const yd_occupants *cells) {
    int entries = cells->input.key.level == 0 ? cells->input.around[YD_MIDDLE]->palette_size : 0;
    for (int i = 0; i < 2 * entries; i++) {
        const yd_part *part = cells->shapes[i / 2][i % 2].parts;
        cuber->looks[0][i] = part->row | (uint32_t)part->glow << 20;
        cuber->looks[1][i] = part->top_row | (uint32_t)part->glow << 20;
    }
}

/* Cells */

/* Lists the bits by their own numbers, and then turns those into the cells'. */
YD_VECTORISED static size_t list_cells(const yd_cell_set *set, uint32_t planes, int side,
                                       uint16_t *cells) {
    enum { PAIR = 2 * WIDTH };
    uint16_t *end = cells;
    while (planes) {
        int plane = yd_take_plane(&planes, side);
        uint64_t pairs_of_rows[WIDTH / 2];
        memcpy(pairs_of_rows, set->planes[plane], sizeof pairs_of_rows);
        uint32_t used = 0;
#pragma GCC unroll 16
        for (int pair = 0; pair < WIDTH / 2; pair++) {
            used |= (uint32_t)(pairs_of_rows[pair] != 0) << pair;
        }
        while (used) {
            int pair = yd_take_bit(&used);
            end = yd_list_bits(end, plane * YD_SECTION_ROWS + pair * PAIR, pairs_of_rows[pair]);
        }
    }
    int run_shift = shift_of(yd_run_axis(side));
    int stack_shift = shift_of(yd_stack_axis(side));
    int plane_shift = shift_of(yd_side_axis(side));
    for (yd_u16x16 *next = (yd_u16x16 *)cells; (uint16_t *)next < end; next++) {
        *next = (*next & LAST) << run_shift | (*next >> YD_SECTION_SHIFT & LAST) << stack_shift |
                *next >> 2 * YD_SECTION_SHIFT << plane_shift;
    }
    return (size_t)(end - cells);
}

/* Surfaces */

/* Where the light on some faces comes from. */
typedef struct lighting {
    const yd_section *section;
    int step; /* from a face's own cell */
} lighting;

/* Of a section that has every cell stored, if `masks` is false. */
YD_INLINE void paint(yd_cuber *cuber, const yd_whole_faces *faces, lighting from, size_t first,
                     size_t end, bool masks, bool seals) {
    const yd_mesh_input *input = &faces->cells->input;
    const uint16_t *indices = input->around[YD_MIDDLE]->indices;
    const uint8_t *own_lights = input->around[YD_MIDDLE]->lights;
    const uint8_t *lights = from.section->lights;
    size_t own_mask = masks ? (size_t)input->around[YD_MIDDLE]->cell_mask : SIZE_MAX;
    size_t mask = masks ? (size_t)from.section->cell_mask : SIZE_MAX;
    const uint32_t *looks = cuber->looks[faces->side == YD_UP];
    bool is_cut = faces->kind == YD_LIT_CUT_FACES;
    yd_surface blank =
        yd_evenly_lit(0, faces->side | (is_cut ? YD_CUT : 0), input->unlit ? YD_SUNLIGHT : 0);
    uint64_t common = bits_of(&blank);
    for (size_t i = first; i < end; i++) {
        size_t cell = cuber->cells[i];
        uint32_t look = looks[2 * (size_t)indices[cell & own_mask] +
                              (seals && own_lights[cell & own_mask] == 0)];
        uint32_t light = lights[(cell + (size_t)from.step) & mask];
        uint32_t glowing = masks && is_cut ? 0 : (light & YD_SUNLIGHT) | look >> 16;
        uint64_t bits =
            common | (uint16_t)look | (glowing > light ? glowing : light) * 0x01010101'00000000U;
        memcpy(&cuber->surfaces[i], &bits, sizeof bits);
    }
}

static void paint_any(yd_cuber *cuber, const yd_whole_faces *faces, lighting from, size_t first,
                      size_t end) {
    const yd_mesh_input *input = &faces->cells->input;
    if (from.section != input->around[YD_MIDDLE] || yd_section_is_uniform(from.section) ||
        faces->kind == YD_LIT_CUT_FACES) {
        paint(cuber, faces, from, first, end, true, true);
    } else if (yd_seals_darkness(input)) {
        paint(cuber, faces, from, first, end, false, true);
    } else {
        paint(cuber, faces, from, first, end, false, false);
    }
}

/* Only the faces that are under something low are looked at more closely. */
static void add_rims(yd_cuber *cuber, const yd_whole_faces *faces, size_t count) {
    const yd_plane *low_above = &faces->layers->with[YD_IS_LAYERED][2];
    for (size_t i = 0; i < count; i++) {
        unsigned cell = cuber->cells[i];
        if (low_above[cell / YD_SECTION_ROWS][cell / WIDTH % WIDTH] >> cell % WIDTH & 1) {
            const yd_part *part = yd_occupant_of(faces->cells, (int)cell).shape->parts;
            cuber->surfaces[i].row = yd_row_of_sides(faces->cells, part, (int)cell);
        }
    }
}

static void smooth(yd_cuber *cuber, const yd_whole_faces *faces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const yd_part *part = yd_occupant_of(faces->cells, cuber->cells[i]).shape->parts;
        yd_grid_light_face(&faces->cells->grid, cuber->cells[i], part->glow, !part->see_through,
                           &cuber->surfaces[i]);
    }
}

/* Fills in the cells and surfaces, and returns how many there are. */
static size_t list_faces(yd_cuber *cuber, const yd_whole_faces *faces) {
    const yd_mesh_input *input = &faces->cells->input;
    int side = faces->side;
    bool is_sheet = faces->kind == YD_SHEET_FACES; /* which is within its cell */
    uint32_t border = is_sheet ? 0 : faces->set->used & 1U << yd_border_plane(side);
    size_t on_border = list_cells(faces->set, border, side, cuber->cells);
    size_t count = on_border + list_cells(faces->set, faces->set->used & ~border, side,
                                          &cuber->cells[on_border]);
    if (on_border > 0) {
        lighting beyond = {input->around[yd_around_beside(side)], yd_step_across(side)};
        paint_any(cuber, faces, beyond, 0, on_border);
    }
    int step = is_sheet ? 0 : yd_side_sign(side) * yd_cell_stride(yd_side_axis(side));
    paint_any(cuber, faces, (lighting){input->around[YD_MIDDLE], step}, on_border, count);
    if (yd_side_axis(side) != YD_Y && faces->layers->present >> YD_IS_LAYERED & 1) {
        add_rims(cuber, faces, count);
    }
    if (input->kind & YD_MESH_SMOOTH && !is_sheet && faces->kind != YD_LIT_CUT_FACES) {
        smooth(cuber, faces, count);
    }
    return count;
}

/* Merging */

/* Returns the number of runs. */
YD_VECTORISED static size_t join_faces(yd_cuber *cuber, size_t faces, int side) {
    unsigned step = 1U << shift_of(yd_run_axis(side));
    unsigned along = LAST * step;
    yd_face_run *next = &cuber->runs[1];
    unsigned previous = UINT16_MAX;
    uint64_t previous_bits = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < faces; i++) {
        unsigned cell = cuber->cells[i];
        uint64_t bits = bits_of(&cuber->surfaces[i]);
        next[-1].last = (uint16_t)previous;
        next->surface = bits;
        next->first = (uint16_t)cell;
        next += ((cell ^ (previous + step)) | ((cell & along) == 0) | (bits ^ previous_bits)) != 0;
        previous = cell;
        previous_bits = bits;
    }
    next[-1].last = (uint16_t)previous;
    return (size_t)(next - &cuber->runs[1]);
}

/* Dark cuts all look the same, so their runs come straight from the bits. */
static size_t find_dark_runs(yd_cuber *cuber, const yd_cell_set *set, int side) {
    yd_surface darkness = yd_evenly_lit(YD_DARKNESS_ROW, side | YD_CUT, 0);
    int plane = yd_border_plane(side);
    int run_shift = shift_of(yd_run_axis(side));
    int row = plane << shift_of(yd_side_axis(side));
    int row_step = yd_cell_stride(yd_stack_axis(side));
    size_t count = 0;
    for (int stack = 0; stack < WIDTH; stack++, row += row_step) {
        uint32_t cells = set->planes[plane][stack];
        uint32_t firsts = cells & ~(cells << 1);
        uint32_t lasts = cells & ~(cells >> 1);
        while (firsts) {
            cuber->runs[++count] = (yd_face_run){
                bits_of(&darkness), (uint16_t)(row | yd_take_bit(&firsts) << run_shift),
                (uint16_t)(row | yd_take_bit(&lasts) << run_shift), 0};
        }
    }
    return count;
}

/* Finds the runs that match the one under them, and returns how many do not. */
YD_VECTORISED static size_t stack_runs(yd_face_run *runs, size_t count, int side) {
    int run_shift = shift_of(yd_run_axis(side));
    unsigned step = 1U << shift_of(yd_stack_axis(side));
    uint16_t latest[WIDTH] = {}; /* of the runs that start at each place along a row */
    size_t stacked = 0;
    runs[0].last = UINT16_MAX;
    unsigned next_first = runs[1].first;
    for (size_t i = 1; i <= count; i++) {
        unsigned first = next_first;
        next_first = runs[i + 1].first;
        size_t below = latest[first >> run_shift & LAST];
        latest[first >> run_shift & LAST] = (uint16_t)i;
        bool stacks = (((runs[below].last + step) ^ runs[i].last) | ((first & LAST * step) == 0) |
                       (runs[below].surface ^ runs[i].surface)) == 0;
        runs[i].below = (uint16_t)(below * stacks);
        stacked += stacks;
    }
    return count - stacked;
}

/* Quads */

/* What is added to a quad's first two words to take them from its cells to its corners. */
static uint64_t reach_of(const yd_whole_faces *faces) {
    int depth = faces->side & 1 && faces->kind != YD_SHEET_FACES;
    yd_box box;
    for (int axis = 0; axis < 3; axis++) {
        bool is_flat = axis == yd_side_axis(faces->side);
        box.low[axis] = is_flat ? depth : 0;
        box.high[axis] = is_flat ? depth : 1;
    }
    int level = faces->cells->input.key.level;
    yd_quad quad = {
        .x = {(uint8_t)(box.low[YD_X] * YD_QUARTERS), (uint8_t)(box.high[YD_X] * YD_QUARTERS)},
        .z = {(uint8_t)(box.low[YD_Z] * YD_QUARTERS), (uint8_t)(box.high[YD_Z] * YD_QUARTERS)},
        .y = {(uint16_t)(box.low[YD_Y] << level), (uint16_t)(box.high[YD_Y] << level)},
    };
    uint64_t words;
    memcpy(&words, &quad, sizeof words);
    return words;
}

/* From the top down, so that each run has been stretched by those above when its turn comes. */
YD_VECTORISED static void write_quads(yd_face_run *runs, size_t count, const yd_whole_faces *faces,
                                      yd_unit *end) {
    uint64_t reach = reach_of(faces);
    int y_shift = 32 + faces->cells->input.key.level;
    size_t next_below = runs[count].below;
    for (size_t i = count; i > 0; i--) {
        size_t below = next_below;
        next_below = runs[i - 1].below;
        uint32_t first = runs[i].first;
        uint32_t last = runs[i].last;
        runs[below].last = (uint16_t)last;
        uint32_t xz = ((first | first << 11) & 0x1F001F) | ((last | last << 11) & 0x1F001F) << 8;
        uint64_t y = (first | last << 16) >> 10 & 0x1F001F;
        uint64_t words[2] = {(y << y_shift) + xz * YD_QUARTERS + reach, runs[i].surface};
        memcpy(&end[-1], words, sizeof words);
        end -= below == 0;
    }
}

uint32_t yd_cuber_run(yd_cuber *cuber, const yd_whole_faces *faces, yd_units *units) {
    bool is_dark = faces->kind == YD_DARK_CUT_FACES;
    size_t listed = is_dark ? 0 : list_faces(cuber, faces);
    size_t runs = is_dark ? find_dark_runs(cuber, faces->set, faces->side)
                          : join_faces(cuber, listed, faces->side);
    units->count += stack_runs(cuber->runs, runs, faces->side);
    YD_RESERVE(*units, units->count);
    write_quads(cuber->runs, runs, faces, &units->items[units->count]);
    return (uint32_t)listed;
}

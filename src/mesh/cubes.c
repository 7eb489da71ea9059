#include "mesh/cubes.h"

enum { WIDTH = YD_SECTION_WIDTH, LAST = WIDTH - 1 };

/* How far a coordinate is shifted in a cell's number. */
static int shift_of(int axis) { return __builtin_ctz((unsigned)yd_cell_stride(axis)); }

void yd_cuber_prepare(yd_cuber *cuber, const yd_occupants *cells) {
    int entries = cells->input.key.level == 0 ? cells->input.around[YD_MIDDLE]->palette_size : 0;
    for (int index = 0; index < entries; index++) {
        for (int dark = 0; dark < 2; dark++) {
            const yd_part *part = cells->shapes[index][dark].parts;
            cuber->looks[0][index][dark] = part->row | (uint32_t)part->glow << 16;
            cuber->looks[1][index][dark] = part->top_row | (uint32_t)part->glow << 16;
        }
    }
}

/* Cells */

enum { HALF = WIDTH / 2, HALVES = 2 * WIDTH /* in a plane */ };

/* Few halves of rows have any cell, so those are listed first, by the number of their first bit.
 * Returns how many there are. */
YD_INLINE size_t list_halves(yd_cuber *cuber, const yd_cell_set *set, uint32_t planes, int side) {
    static const uint16_t empty[WIDTH] = {};
    uint32_t *end = cuber->halves;
    while (planes) {
        int plane = yd_take_plane(&planes, side);
        const uint16_t *halves = (const uint16_t *)set->planes[plane];
        uint64_t used = yd_differences_u16(halves, empty) |
                        (uint64_t)yd_differences_u16(&halves[WIDTH], empty) << WIDTH;
        yd_u32x8 first = (yd_u32x8){} + (uint32_t)plane * HALVES;
#pragma GCC unroll 8
        for (int i = 0; i < HALVES; i += YD_LANES, first += YD_LANES) {
            end = yd_sieve_bits(&cuber->sieve, end, &first, (uint8_t)(used >> i));
        }
    }
    return (size_t)(end - cuber->halves);
}

/* Appends a line for each cell in those planes: first as its bit's number, and then as its own. */
YD_VECTORISED static void list_cells(yd_cuber *cuber, const yd_cell_set *set, uint32_t planes,
                                     int side) {
    size_t count = list_halves(cuber, set, planes, side);
    size_t line = 1 + cuber->faces.count;
    uint32_t *end = &cuber->cells[line];
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes = (const uint8_t *)set + 2 * (size_t)cuber->halves[i];
        uint8_t low = bytes[0];
        uint8_t high = bytes[1];
        yd_u32x8 first = ((yd_u32x8){} + cuber->halves[i]) * HALF;
        end = yd_sieve_bits(&cuber->sieve, end, &first, low);
        first += YD_LANES;
        end = yd_sieve_bits(&cuber->sieve, end, &first, high);
    }
    cuber->faces.count = (size_t)(end - &cuber->cells[1]);
    int run_shift = shift_of(yd_run_axis(side));
    int stack_shift = shift_of(yd_stack_axis(side));
    int plane_shift = shift_of(yd_side_axis(side));
    for (; &cuber->cells[line] < end; line += YD_LANES) {
        yd_u32x8 bit = *(yd_u32x8 *)&cuber->cells[line];
        yd_u32x8 cell = (bit & LAST) << run_shift | (bit / WIDTH & LAST) << stack_shift |
                        bit / YD_SECTION_ROWS << plane_shift;
        *(yd_u32x8 *)&cuber->cells[line] = cell;
        *(yd_u32x8 *)&cuber->faces.places[line] = YD_PLACE_OF(cell);
    }
}

/* Surfaces */

/* Where the light on some faces comes from. */
typedef struct lighting {
    const yd_section *section;
    int step; /* from a face's own cell */
} lighting;

/* Of a section that has every cell stored, if `masks` is false. */
YD_INLINE void fetch(yd_cuber *cuber, const yd_whole_faces *faces, lighting from, size_t first,
                     bool masks, bool seals) {
    const yd_section *own = faces->cells->input.around[YD_MIDDLE];
    const uint16_t *indices = own->indices;
    const uint8_t *own_lights = own->lights;
    const uint8_t *lights = from.section->lights;
    size_t own_mask = masks ? (size_t)own->cell_mask : SIZE_MAX;
    size_t mask = masks ? (size_t)from.section->cell_mask : SIZE_MAX;
    auto looks = cuber->looks[faces->side == YD_UP];
    size_t count = cuber->faces.count;
#pragma GCC unroll 4
    for (size_t i = first; i <= count; i++) {
        size_t cell = cuber->cells[i];
        bool dark = seals && own_lights[cell & own_mask] == 0;
        cuber->faces.looks[i] = looks[indices[cell & own_mask]][dark];
        cuber->faces.lights[i] = lights[(cell + (size_t)from.step) & mask];
    }
}

/* Appends the faces in those planes, each with its cell's look and the light as it is stored. */
static void add_faces(yd_cuber *cuber, const yd_whole_faces *faces, uint32_t planes,
                      lighting from) {
    const yd_mesh_input *input = &faces->cells->input;
    size_t first = 1 + cuber->faces.count;
    list_cells(cuber, faces->set, planes, faces->side);
    if (from.section != input->around[YD_MIDDLE] || yd_section_is_uniform(from.section)) {
        fetch(cuber, faces, from, first, true, true);
    } else if (yd_seals_darkness(input)) {
        fetch(cuber, faces, from, first, false, true);
    } else {
        fetch(cuber, faces, from, first, false, false);
    }
}

/* Turns what was fetched into surfaces. */
YD_VECTORISED static void paint(yd_face_table *table, const yd_whole_faces *faces) {
    bool is_cut = faces->kind == YD_LIT_CUT_FACES;
    uint32_t side = (uint32_t)(faces->side | (is_cut ? YD_CUT : 0));
    uint32_t sun = faces->cells->input.unlit ? YD_SUNLIGHT : 0;
    uint32_t glows = is_cut ? 0 : ~0U;
    size_t count = table->count;
    for (size_t i = 1; i <= count; i += YD_LANES) {
        yd_u32x8 *look = (yd_u32x8 *)&table->looks[i];
        yd_u32x8 *light = (yd_u32x8 *)&table->lights[i];
        yd_u32x8 glowing = ((*light & YD_SUNLIGHT) | *look >> 16 << 4) & glows;
        yd_u32x8 brighter = YD_SELECT((yd_i32x8)glowing > (yd_i32x8)*light, glowing, *light);
        *light = (brighter | sun) * 0x01010101;
        *look = (*look & UINT16_MAX) | side << 24;
    }
}

/* Only the faces that are under something low are looked at more closely. */
YD_VECTORISED static void add_rims(yd_cuber *cuber, const yd_whole_faces *faces) {
    const uint32_t *low_above = faces->layers->with[YD_IS_LAYERED][2];
    size_t count = cuber->faces.count;
    for (size_t first = 1; first <= count; first += UINT32_WIDTH) {
        uint32_t under = 0;
        for (size_t i = count - first < UINT32_WIDTH ? count + 1 : first + UINT32_WIDTH;
             i-- > first;) {
            uint32_t cell = cuber->cells[i];
            under = under << 1 | (low_above[cell / WIDTH] >> cell % WIDTH & 1);
        }
        while (under) {
            size_t line = first + (size_t)yd_take_bit(&under);
            int cell = (int)cuber->cells[line];
            const yd_part *part = yd_occupant_of(faces->cells, cell).shape->parts;
            uint32_t *look = &cuber->faces.looks[line];
            *look = (*look & ~(uint32_t)UINT16_MAX) | yd_row_of_sides(faces->cells, part, cell);
        }
    }
}

static void smooth(yd_cuber *cuber, const yd_whole_faces *faces) {
    yd_face_table *table = &cuber->faces;
    for (size_t i = 0; i < table->count; i++) {
        yd_occupant own = yd_occupant_of(faces->cells, (int)cuber->cells[1 + i]);
        cuber->finishes[i] = yd_finish_of(own.shape->parts);
    }
    yd_grid_light_faces(&faces->cells->grid,
                        &(yd_grid_faces){faces->side, table->count, &cuber->cells[1],
                                         cuber->finishes, &table->looks[1], &table->lights[1]});
}

static void fill_table(yd_cuber *cuber, const yd_whole_faces *faces) {
    const yd_mesh_input *input = &faces->cells->input;
    int side = faces->side;
    bool is_sheet = faces->kind == YD_SHEET_FACES; /* which is within its cell */
    uint32_t border = is_sheet ? 0 : faces->set->used & 1U << yd_border_plane(side);
    uint32_t within = faces->set->used & ~border;
    if (border) {
        lighting beyond = {input->around[yd_around_beside(side)], yd_step_across(side)};
        add_faces(cuber, faces, border, beyond);
    }
    if (within) {
        int step = is_sheet ? 0 : yd_side_sign(side) * yd_cell_stride(yd_side_axis(side));
        add_faces(cuber, faces, within, (lighting){input->around[YD_MIDDLE], step});
    }
    paint(&cuber->faces, faces);
    if (yd_side_axis(side) != YD_Y && faces->layers->present >> YD_IS_LAYERED & 1) {
        add_rims(cuber, faces);
    }
    if (input->kind & YD_MESH_SMOOTH && !is_sheet && faces->kind != YD_LIT_CUT_FACES) {
        smooth(cuber, faces);
    }
}

/* Dark cuts all look the same, so their strips come straight from the bits. Most rows are the same
 * as the one before, and only make its strips taller. */
YD_VECTORISED static void find_dark_strips(yd_strips *strips, const yd_cell_set *set, int side) {
    int plane = yd_border_plane(side);
    const uint32_t *rows = set->planes[plane];
    uint32_t run_step = yd_place_step(yd_run_axis(side));
    uint32_t row_step = yd_place_step(yd_stack_axis(side));
    uint32_t corner = (uint32_t)plane * yd_place_step(yd_side_axis(side));
    uint32_t changes = 1;
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row += YD_LANES) {
        int first = yd_max(row, 1);
        yd_u32x8 change = *(const yd_u32x8 *)&rows[first] ^ *(const yd_u32x8 *)&rows[first - 1];
        changes |= (uint32_t)yd_lanes_in_use(&change) << first;
    }
    uint32_t latest[WIDTH]; /* the strip that began last at each distance along a row */
    uint32_t below = 0;
    size_t count = 0;
    while (changes) {
        int row = yd_take_bit(&changes);
        uint32_t bottom = corner + (uint32_t)row * row_step;
        uint32_t top = corner + (uint32_t)(changes ? __builtin_ctz(changes) - 1 : LAST) * row_step;
        uint32_t firsts = rows[row] & ~(rows[row] << 1);
        uint32_t lasts = rows[row] & ~(rows[row] >> 1);
        while (firsts) {
            int start = yd_take_bit(&firsts);
            uint32_t reach = (uint32_t)yd_take_bit(&lasts) * run_step;
            if (!(below >> start & 1) ||
                strips->lasts[latest[start]] + row_step != bottom + reach) {
                latest[start] = (uint32_t)++count;
                strips->firsts[count] = bottom + (uint32_t)start * run_step;
                strips->looks[count] = YD_DARKNESS_ROW | (uint32_t)(side | YD_CUT) << 24;
                strips->lights[count] = 0;
                strips->bases[count] = (uint32_t)count;
            }
            strips->lasts[latest[start]] = top + reach;
        }
        below = rows[row] & ~(rows[row] << 1);
    }
    strips->count = count;
}

uint32_t yd_cuber_run(yd_cuber *cuber, const yd_whole_faces *faces, yd_units *units) {
    cuber->faces.count = 0;
    if (faces->kind == YD_DARK_CUT_FACES) {
        find_dark_strips(&cuber->strips, faces->set, faces->side);
    } else {
        fill_table(cuber, faces);
        yd_strips_join(&cuber->strips, &cuber->sieve, &cuber->faces, faces->side);
        yd_strips_stack(&cuber->strips, faces->side);
    }
    yd_stacking how = {.side = faces->side,
                       .level = faces->cells->input.key.level,
                       .depth = faces->side & 1 && faces->kind != YD_SHEET_FACES};
    yd_strips_write(&cuber->strips, &cuber->sieve, how, units);
    return (uint32_t)cuber->faces.count;
}

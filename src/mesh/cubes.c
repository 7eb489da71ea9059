#include "mesh/cubes.h"

enum { WIDTH = YD_SECTION_WIDTH, PLANE_PLACES = YD_SECTION_ROWS };

YD_INLINE int along_of(unsigned place) { return (int)(place % WIDTH); }
YD_INLINE int stack_of(unsigned place) { return (int)(place / WIDTH % WIDTH); }
YD_INLINE int plane_of(unsigned place) { return (int)(place / PLANE_PLACES); }

YD_INLINE int cell_of(unsigned place, int side) {
    if (yd_side_axis(side) == YD_Y) {
        return (int)place;
    }
    if (yd_side_axis(side) == YD_X) {
        return (int)(place % PLANE_PLACES) * WIDTH + plane_of(place);
    }
    return yd_cell_at(along_of(place), stack_of(place), plane_of(place));
}

/* As one number, so that comparing two takes no branch. */
YD_INLINE uint64_t bits_of(const yd_surface *surface) {
    uint64_t bits;
    memcpy(&bits, surface, sizeof bits);
    return bits;
}

/* Places */

YD_INLINE uint16_t *list_plane(const yd_cell_set *set, int plane, uint16_t *places) {
    for (int stack = 0; stack < WIDTH; stack += 2) {
        uint64_t two_rows;
        memcpy(&two_rows, &set->planes[plane][stack], sizeof two_rows);
        places = yd_list_bits(places, plane * PLANE_PLACES + stack * WIDTH, two_rows);
    }
    return places;
}

/* Surfaces */

/* Where the light on some faces comes from. */
typedef struct lighting {
    const yd_section *section;
    int step; /* from a face's own cell */
} lighting;

YD_INLINE void paint(yd_cuber *cuber, const yd_whole_faces *faces, int side, lighting from,
                     size_t first, size_t end) {
    const yd_occupants *cells = faces->cells;
    const yd_section own = {.cell_mask = cells->input.around[YD_MIDDLE]->cell_mask,
                            .indices = cells->input.around[YD_MIDDLE]->indices,
                            .lights = cells->input.around[YD_MIDDLE]->lights};
    const uint8_t *lights = from.section->lights;
    int mask = from.section->cell_mask;
    bool is_cut = faces->kind == YD_LIT_CUT_FACES;
    unsigned sun = cells->input.unlit ? YD_SUNLIGHT : 0;
    unsigned glow_steps = is_cut ? 0 : 1 << 4;
    yd_surface blank = {.side = (uint8_t)(side | (is_cut ? YD_CUT : 0))};
    for (size_t i = first; i < end; i++) {
        int cell = cell_of(cuber->places[i], side);
        bool dark = *yd_section_lights(&own, cell) == 0;
        const yd_part *part = cells->shapes[*yd_section_indices(&own, cell)][dark].parts;
        unsigned light = lights[(cell + from.step) & mask] | sun;
        unsigned glowing = (light & YD_SUNLIGHT) + part->glow * glow_steps;
        uint64_t corners = (glowing > light ? glowing : light) * 0x01010101U;
        uint64_t bits = bits_of(&blank) | yd_row_of(part, side) | corners << 32;
        memcpy(&cuber->surfaces[i], &bits, sizeof bits);
    }
}

/* Only the faces that are under something low are looked at more closely. */
YD_INLINE void add_rims(yd_cuber *cuber, const yd_whole_faces *faces, int side, size_t count) {
    const yd_plane *low_above = &faces->layers->with[YD_IS_LAYERED][2];
    for (size_t i = 0; i < count; i++) {
        unsigned cell = (unsigned)cell_of(cuber->places[i], side);
        if (low_above[plane_of(cell)][stack_of(cell)] >> along_of(cell) & 1) {
            const yd_part *part = yd_occupant_of(faces->cells, (int)cell).shape->parts;
            cuber->surfaces[i].row = yd_row_of_sides(faces->cells, part, (int)cell);
        }
    }
}

YD_INLINE void smooth(yd_cuber *cuber, const yd_whole_faces *faces, int side, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int cell = cell_of(cuber->places[i], side);
        const yd_part *part = yd_occupant_of(faces->cells, cell).shape->parts;
        yd_grid_light_face(&faces->cells->grid, cell, part->glow, !part->see_through,
                           &cuber->surfaces[i]);
    }
}

/* Fills in the places and surfaces, and returns how many there are. */
YD_INLINE size_t list_faces(yd_cuber *cuber, const yd_whole_faces *faces, int side) {
    const yd_mesh_input *input = &faces->cells->input;
    bool is_sheet = faces->kind == YD_SHEET_FACES; /* which is within its cell */
    size_t count = 0;
    size_t on_border = 0;
    for (uint32_t planes = faces->set->used; planes;) {
        int plane = yd_take_plane(&planes, side);
        count = (size_t)(list_plane(faces->set, plane, &cuber->places[count]) - cuber->places);
        on_border = plane == yd_border_plane(side) && !is_sheet ? count : on_border;
    }
    if (on_border > 0) {
        lighting beyond = {input->around[yd_around_beside(side)], yd_step_across(side)};
        paint(cuber, faces, side, beyond, 0, on_border);
    }
    int step = is_sheet ? 0 : yd_side_sign(side) * yd_cell_stride(yd_side_axis(side));
    paint(cuber, faces, side, (lighting){input->around[YD_MIDDLE], step}, on_border, count);
    if (yd_side_axis(side) != YD_Y && faces->layers->present >> YD_IS_LAYERED & 1) {
        add_rims(cuber, faces, side, count);
    }
    if (input->kind & YD_MESH_SMOOTH && !is_sheet && faces->kind != YD_LIT_CUT_FACES) {
        smooth(cuber, faces, side, count);
    }
    return count;
}

/* Merging. Patches are numbered from 1. Each step writes a new one whether or not it is wanted, and
 * only then decides whether to count it. */

YD_INLINE size_t join_runs(yd_cuber *cuber, size_t faces) {
    yd_patch *patches = cuber->patches;
    size_t count = 0;
    unsigned next_place = 0;
    uint64_t last_bits = 0;
    for (size_t i = 0; i < faces; i++) {
        uint16_t place = cuber->places[i];
        uint64_t bits = bits_of(&cuber->surfaces[i]);
        patches[count + 1].surface = cuber->surfaces[i];
        patches[count + 1].first = place;
        count += ((place ^ next_place) | (bits ^ last_bits) | (along_of(place) == 0)) != 0;
        patches[count].last = place;
        next_place = place + 1U;
        last_bits = bits;
    }
    return count;
}

/* Dark cuts all look the same, so their runs come straight from the bits. */
YD_INLINE size_t find_dark_runs(yd_cuber *cuber, const yd_cell_set *set, int side) {
    int plane = yd_border_plane(side);
    size_t count = 0;
    for (int stack = 0; stack < WIDTH; stack++) {
        uint32_t cells = set->planes[plane][stack];
        uint32_t firsts = cells & ~(cells << 1);
        uint32_t lasts = cells & ~(cells >> 1);
        int row = plane * PLANE_PLACES + stack * WIDTH;
        while (firsts) {
            cuber->patches[++count] = (yd_patch){yd_evenly_lit(YD_DARKNESS_ROW, side | YD_CUT, 0),
                                                 (uint16_t)(row + yd_take_bit(&firsts)),
                                                 (uint16_t)(row + yd_take_bit(&lasts))};
        }
    }
    return count;
}

/* A run that matches the patch under it makes that taller. Patch 0 matches nothing. */
YD_INLINE size_t stack_runs(yd_cuber *cuber, size_t runs) {
    yd_patch *patches = cuber->patches;
    uint16_t latest[WIDTH] = {}; /* of the patches that start at each place along the run */
    size_t count = 0;
    patches[0].last = UINT16_MAX;
    for (size_t i = 1; i <= runs; i++) {
        yd_patch run = patches[i];
        size_t below = latest[along_of(run.first)];
        bool is_new = (((patches[below].last + (unsigned)WIDTH) ^ run.last) |
                       (bits_of(&patches[below].surface) ^ bits_of(&run.surface)) |
                       (stack_of(run.first) == 0)) != 0;
        patches[count + 1] = run;
        count += is_new;
        size_t target = below + ((count - below) & -(size_t)is_new);
        patches[target].last = run.last;
        latest[along_of(run.first)] = (uint16_t)target;
    }
    return count;
}

/* Quads */

YD_INLINE void write_quads(const yd_patch *restrict patches, size_t count, int side, int level,
                           int depth, yd_unit *restrict units) {
    for (size_t i = 0; i < count; i++) {
        const yd_patch *patch = &patches[i];
        yd_box box;
        box.low[yd_side_axis(side)] = box.high[yd_side_axis(side)] = plane_of(patch->first) + depth;
        box.low[yd_run_axis(side)] = along_of(patch->first);
        box.high[yd_run_axis(side)] = along_of(patch->last) + 1;
        box.low[yd_stack_axis(side)] = stack_of(patch->first);
        box.high[yd_stack_axis(side)] = stack_of(patch->last) + 1;
        units[i].quad = (yd_quad){
            .x = {(uint8_t)(box.low[YD_X] * YD_QUARTERS), (uint8_t)(box.high[YD_X] * YD_QUARTERS)},
            .z = {(uint8_t)(box.low[YD_Z] * YD_QUARTERS), (uint8_t)(box.high[YD_Z] * YD_QUARTERS)},
            .y = {(uint16_t)(box.low[YD_Y] << level), (uint16_t)(box.high[YD_Y] << level)},
            .surface = patch->surface,
        };
    }
}

YD_INLINE uint32_t run_side(yd_cuber *cuber, const yd_whole_faces *faces, int side,
                            yd_units *units) {
    bool is_dark = faces->kind == YD_DARK_CUT_FACES;
    size_t listed = is_dark ? 0 : list_faces(cuber, faces, side);
    size_t runs = is_dark ? find_dark_runs(cuber, faces->set, side) : join_runs(cuber, listed);
    size_t count = stack_runs(cuber, runs);
    int depth = side & 1 && faces->kind != YD_SHEET_FACES;
    YD_RESERVE(*units, units->count + count);
    write_quads(&cuber->patches[1], count, side, faces->cells->input.key.level, depth,
                &units->items[units->count]);
    units->count += count;
    return (uint32_t)listed;
}

YD_VECTORISED uint32_t yd_cuber_run(yd_cuber *cuber, const yd_whole_faces *faces, yd_units *units) {
    YD_FOR_THIS_SIDE(faces->side, side, return faces->set->used ? run_side(cuber, faces, side, units) : 0);
    return 0;
}

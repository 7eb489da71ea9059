#include "mesh/masks.h"

enum { WIDTH = YD_SECTION_WIDTH, NOT_YET = 0xFF };
enum { OWN_TRAITS = YD_IS_HIDING };

static uint8_t traits_of(const yd_shape *shape, int level) {
    static const uint8_t flags[YD_TRAITS] = {
        [YD_IS_UNKNOWN] = YD_SHAPE_UNKNOWN, [YD_IS_FULL] = YD_SHAPE_FULL,
        [YD_IS_FLOODED] = YD_SHAPE_FLOODED, [YD_IS_LAYERED] = YD_SHAPE_LAYERED,
        [YD_IS_NARROW] = YD_SHAPE_NARROW,   [YD_IS_HIDING] = YD_SHAPE_HIDES,
    };
    const yd_part *part = &shape->parts[0];
    bool plain = level == 0 && !(shape->traits & YD_SHAPE_NARROW) &&
                 (shape->traits & YD_SHAPE_FLOODED ? part->see_through : !part->clear) &&
                 !(shape->traits & YD_SHAPE_FULL && part->has_sheet);
    unsigned traits = (unsigned)(shape->part_count > 0 && !plain) << YD_IS_ODD;
#pragma GCC unroll 8
    for (int trait = 0; trait < YD_TRAITS; trait++) {
        traits |= (unsigned)((shape->traits & flags[trait]) != 0) << trait;
    }
    return (uint8_t)traits;
}

/* One plane */

/* The cells of a plane, in rows. */
typedef struct plane_source {
    const yd_mesh_input *input;
    const yd_section *section;
    uint8_t *traits; /* by palette index; NOT_YET until one is needed */
    const uint16_t *indices;
    const uint8_t *lights;
    size_t stride; /* from one row to the next */
} plane_source;

static void learn_traits(const plane_source *source, uint16_t index) {
    yd_shape shape = yd_shape_of(&source->section->palette[index], source->input);
    source->traits[index] = traits_of(&shape, source->input->key.level);
}

YD_INLINE bool has_few_entries(const plane_source *source) {
    return source->section->palette_size <= (int)sizeof(yd_u8x32);
}

YD_INLINE void look_up_row(const plane_source *source, const uint16_t *indices, yd_u8x32 *row) {
    if (has_few_entries(source)) {
        yd_look_up_row((const yd_u8x32 *)source->traits, indices, row);
        return;
    }
    const uint8_t *traits = source->traits;
#pragma GCC unroll 32
    for (int x = 0; x < WIDTH; x++) {
        ((uint8_t *)row)[x] = traits[indices[x]];
    }
}

/* Returns all the traits that it found. */
YD_INLINE uint8_t look_up_plane(const plane_source *source, yd_u8x32 rows[restrict WIDTH]) {
    const uint8_t *restrict traits = source->traits;
    const uint16_t *indices = source->indices;
    size_t stride = source->stride;
    yd_u8x32 all = {};
    if (has_few_entries(source)) {
        yd_u8x32 table = *(const yd_u8x32 *)traits;
#pragma GCC unroll 4
        for (int row = 0; row < WIDTH; row++, indices += stride) {
            yd_look_up_row(&table, indices, &rows[row]);
            all |= rows[row];
        }
        return yd_union_of_lanes(&all);
    }
    for (int row = 0; row < WIDTH; row++, indices += stride) {
        if (row > 0 && !yd_differences_u16(indices, indices - stride)) {
            rows[row] = rows[row - 1];
        } else {
            look_up_row(source, indices, &rows[row]);
        }
    }
    for (int row = 0; row < WIDTH; row++) {
        all |= rows[row];
    }
    return yd_union_of_lanes(&all);
}

/* A neighbour's border has few of the entries in its palette, so only those are shaped. */
YD_INLINE void learn_plane(const plane_source *source) {
    for (size_t row = 0; row < WIDTH; row++) {
        const uint16_t *indices = &source->indices[row * source->stride];
        yd_u8x32 traits;
        look_up_row(source, indices, &traits);
        for (uint32_t missing = yd_bits_of_row(&traits, YD_IS_DARK); missing;) { /* or NOT_YET */
            uint16_t index = indices[yd_take_bit(&missing)];
            if (source->traits[index] == NOT_YET) {
                learn_traits(source, index);
            }
        }
    }
}

/* Returns all the traits that are there then. */
YD_INLINE uint8_t darken_plane(const plane_source *source, yd_u8x32 rows[restrict WIDTH]) {
    const yd_mesh_input *input = source->input;
    uint8_t sealed =
        (uint8_t)(1 << YD_IS_FULL | 1 << YD_IS_HIDING | (input->key.level > 0) << YD_IS_ODD);
    uint8_t seals = yd_seals_darkness(input) ? 0xFF : 0;
    uint8_t darkness = input->unlit ? 0 : 1 << YD_IS_DARK;
    const uint8_t *lights = source->lights;
    size_t stride = source->stride;
    yd_u8x32 all = {};
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row++, lights += stride) {
        yd_u8x32 dark = (yd_u8x32)(*(const yd_u8x32 *)lights == 0);
        yd_u8x32 open = (yd_u8x32)((rows[row] & (1 << YD_IS_UNKNOWN | 1 << YD_IS_FULL)) == 0);
        yd_u8x32 replaced = dark & open & seals;
        rows[row] = (rows[row] & ~replaced) | (replaced & sealed) | (dark & darkness);
        all |= rows[row];
    }
    return yd_union_of_lanes(&all);
}

YD_INLINE uint8_t traits_in_common(const yd_u8x32 rows[WIDTH]) {
    yd_u8x32 common = rows[0];
#pragma GCC unroll 32
    for (int row = 1; row < WIDTH; row++) {
        common &= rows[row];
    }
    common = ~common;
    return (uint8_t)~yd_union_of_lanes(&common);
}

YD_VECTORISED static void classify_plane(const plane_source *source, int plane, yd_masks *masks) {
    bool is_own = plane > 0 && plane <= WIDTH;
    yd_u8x32 rows[WIDTH];
    unsigned present = look_up_plane(source, rows);
    if (present == NOT_YET) {
        learn_plane(source);
        present = look_up_plane(source, rows);
    }
    unsigned common = traits_in_common(rows);
    bool is_closed = common & (1 << YD_IS_FULL | 1 << YD_IS_UNKNOWN);
    if (!is_own || (yd_seals_darkness(source->input) && !is_closed)) {
        present = darken_plane(source, rows);
        common = traits_in_common(rows);
    }
    for (int trait = 0; trait < (is_own ? OWN_TRAITS : YD_TRAITS); trait++) {
        uint32_t *words = masks->with[trait][plane];
        if (!((present & ~common) >> trait & 1)) {
#pragma GCC unroll 4
            for (int row = 0; row < WIDTH; row += YD_LANES) {
                *(yd_u32x8 *)&words[row] = (yd_u32x8){} - (common >> trait & 1);
            }
            continue;
        }
#pragma GCC unroll 4
        for (int row = 0; row < WIDTH; row++) {
            words[row] = yd_bits_of_row(&rows[row], trait);
        }
    }
    masks->present |= present;
}

/* The section's own cells */

static void classify_own(yd_section_masks *masks, const yd_occupants *cells) {
    const yd_section *section = cells->input.around[YD_MIDDLE];
    for (int index = 0; index < section->palette_size; index++) {
        masks->traits[index] = traits_of(cells->shapes[index], cells->input.key.level);
    }
    masks->along[YD_Y].present = 0;
    for (int y = 0; y < WIDTH; y++) {
        int first = yd_cell_at(0, y, 0);
        plane_source layer = {&cells->input,
                              section,
                              masks->traits,
                              yd_section_indices(section, first),
                              yd_section_lights(section, first),
                              (size_t)(WIDTH & section->cell_mask)};
        classify_plane(&layer, y + 1, &masks->along[YD_Y]);
    }
}

/* Swaps the planes with the bits of their words, for a whole plane at a time, by swapping ever
 * smaller blocks across the diagonal (Warren, Hacker's Delight, section 7-3). */
YD_INLINE void transpose_bits(yd_plane planes[WIDTH]) {
    uint32_t low_halves = 0xFFFF;
#pragma GCC unroll 5
    for (int span = WIDTH / 2; span > 0; span /= 2) {
        for (int plane = 0; plane < WIDTH; plane = (plane + span + 1) & ~span) {
            uint32_t *restrict first = planes[plane];
            uint32_t *restrict second = planes[plane + span];
#pragma GCC unroll 4
            for (int i = 0; i < WIDTH; i += YD_LANES) {
                yd_u32x8 *a = (yd_u32x8 *)&first[i];
                yd_u32x8 *b = (yd_u32x8 *)&second[i];
                yd_u32x8 swapped = (*a >> span ^ *b) & low_halves;
                *a ^= swapped << span;
                *b ^= swapped;
            }
        }
        low_halves ^= low_halves << span / 2;
    }
}

YD_VECTORISED static void turn_trait(yd_section_masks *masks, int trait) {
    yd_plane *restrict by_x = &masks->along[YD_X].with[trait][1];
    yd_plane *restrict by_y = &masks->along[YD_Y].with[trait][1];
    yd_plane *restrict by_z = &masks->along[YD_Z].with[trait][1];
    for (int z = 0; z < WIDTH; z++) {
#pragma GCC unroll 32
        for (int y = 0; y < WIDTH; y++) {
            by_z[z][y] = by_y[y][z];
        }
    }
    memcpy(by_x, by_z, WIDTH * sizeof *by_x);
    transpose_bits(by_x);
}

static void turn_masks(yd_section_masks *masks) {
    yd_masks *along = masks->along;
    for (int trait = 0; trait < OWN_TRAITS; trait++) {
        if (along[YD_Y].present >> trait & 1) {
            turn_trait(masks, trait);
        } else if (masks->turned >> trait & 1) {
            memset(&along[YD_X].with[trait][1], 0, WIDTH * sizeof(yd_plane));
            memset(&along[YD_Z].with[trait][1], 0, WIDTH * sizeof(yd_plane));
        }
    }
    masks->turned = along[YD_Y].present;
    for (int axis = 0; axis < 3; axis++) {
        along[axis].within = along[axis].present = masks->turned;
    }
}

/* Its neighbours' */

/* Beside x a row's cells are far apart in memory, so only the rows that touch a part are fetched.
 */
static void gather_rows(const yd_masks *masks, int side, const yd_section *section,
                        uint16_t *restrict indices, uint8_t *restrict lights) {
    int own = 1 + yd_border_plane(side);
    size_t stride = (size_t)(WIDTH & section->cell_mask);
    for (size_t y = 0; y < WIDTH; y++) {
        int first = yd_cell_at(yd_border_plane(side ^ 1), (int)y, 0);
        const uint16_t *its_indices = yd_section_indices(section, first);
        const uint8_t *its_lights = yd_section_lights(section, first);
        if (masks->with[YD_IS_FULL][own][y] | masks->with[YD_IS_FLOODED][own][y] |
            masks->with[YD_IS_LAYERED][own][y]) {
#pragma GCC unroll 8
            for (size_t z = 0; z < WIDTH; z++) {
                indices[y * WIDTH + z] = its_indices[z * stride];
                lights[y * WIDTH + z] = its_lights[z * stride];
            }
        }
    }
}

static void classify_beyond(yd_section_masks *all, const yd_mesh_input *input, int side) {
    const yd_section *section = input->around[yd_around_beside(side)];
    int axis = yd_side_axis(side);
    int plane = 1 + yd_border_plane(side) + yd_side_sign(side);
    yd_masks *masks = &all->along[axis];
    if (!section) {
        for (int trait = 0; trait < YD_TRAITS; trait++) {
            memset(masks->with[trait][plane], trait == YD_IS_UNKNOWN ? 0xFF : 0, sizeof(yd_plane));
        }
        masks->present |= 1 << YD_IS_UNKNOWN;
        return;
    }
    memset(all->traits, NOT_YET, (size_t)section->palette_size);
    int first = yd_border_plane(side ^ 1) * yd_cell_stride(axis);
    plane_source source = {input,
                           section,
                           all->traits,
                           yd_section_indices(section, first),
                           yd_section_lights(section, first),
                           (size_t)(yd_cell_stride(yd_stack_axis(side)) & section->cell_mask)};
    if (axis != YD_X) {
        classify_plane(&source, plane, masks);
        return;
    }
    uint16_t indices[YD_SECTION_ROWS] = {};
    uint8_t lights[YD_SECTION_ROWS] = {};
    gather_rows(masks, side, section, indices, lights);
    classify_plane(&(plane_source){input, section, all->traits, indices, lights, WIDTH}, plane,
                   masks);
}

void yd_section_masks_build(yd_section_masks *masks, const yd_occupants *cells) {
    classify_own(masks, cells);
    turn_masks(masks);
    for (int side = 0; side < YD_SIDES; side++) {
        classify_beyond(masks, &cells->input, side);
    }
}

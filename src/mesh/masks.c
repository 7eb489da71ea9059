#include "mesh/masks.h"

#include "mesh/lookup.h"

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
    uint8_t *traits; /* by palette index */
    const uint16_t *indices;
    const uint8_t *lights;
    size_t stride; /* from one row to the next */
} plane_source;

static void learn_traits(const plane_source *source, uint16_t index) {
    yd_shape shape = yd_shape_of(&source->section->palette[index], source->input);
    source->traits[index] = traits_of(&shape, source->input->key.level);
}

/* A bit for each index in the plane, all of which are below 32. */
YD_INLINE uint32_t indices_in(const plane_source *source) {
    const uint16_t *indices = source->indices;
    yd_u32x8 found = {};
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row++, indices += source->stride) {
        yd_u32x8 first = (yd_u32x8)((const yd_u16x16 *)indices)[0];
        yd_u32x8 second = (yd_u32x8)((const yd_u16x16 *)indices)[1];
        found |= 1 << (first & UINT16_MAX) | 1 << (first >> 16);
        found |= 1 << (second & UINT16_MAX) | 1 << (second >> 16);
    }
    uint32_t all = 0;
    for (int lane = 0; lane < YD_LANES; lane++) {
        all |= found[lane];
    }
    return all;
}

/* A neighbour's border has few of the entries in its palette, so only those are shaped. */
YD_VECTORISED static void learn_plane(const plane_source *source) {
    if (source->section->palette_size <= UINT32_WIDTH) {
        for (uint32_t used = indices_in(source); used;) {
            learn_traits(source, (uint16_t)yd_take_bit(&used));
        }
        return;
    }
    memset(source->traits, NOT_YET, (size_t)source->section->palette_size);
    const uint16_t *indices = source->indices;
    for (int row = 0; row < WIDTH; row++, indices += source->stride) {
        uint32_t fresh = row == 0 ? UINT32_MAX : yd_differences_u16(indices, indices - source->stride);
        while (fresh) {
            uint16_t index = indices[yd_take_bit(&fresh)];
            if (source->traits[index] == NOT_YET) {
                learn_traits(source, index);
            }
        }
    }
}

YD_INLINE void darken_plane(const plane_source *source, yd_u8x32 rows[restrict WIDTH]) {
    const yd_mesh_input *input = source->input;
    uint8_t sealed =
        (uint8_t)(1 << YD_IS_FULL | 1 << YD_IS_HIDING | (input->key.level > 0) << YD_IS_ODD);
    uint8_t seals = yd_seals_darkness(input) ? 0xFF : 0;
    uint8_t darkness = input->unlit ? 0 : 1 << YD_IS_DARK;
    const uint8_t *lights = source->lights;
    size_t stride = source->stride;
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row++, lights += stride) {
        yd_u8x32 dark = (yd_u8x32)(*(const yd_u8x32 *)lights == 0);
        yd_u8x32 open = (yd_u8x32)((rows[row] & (1 << YD_IS_UNKNOWN | 1 << YD_IS_FULL)) == 0);
        yd_u8x32 replaced = dark & open & seals;
        rows[row] = (rows[row] & ~replaced) | (replaced & sealed) | (dark & darkness);
    }
}

/* The traits that some cells of a plane have, and those that all have. */
typedef struct census {
    unsigned some, all;
} census;

YD_INLINE census census_of(const yd_u8x32 rows[WIDTH]) {
    yd_u8x32 some = rows[0];
    yd_u8x32 all = rows[0];
#pragma GCC unroll 32
    for (int row = 1; row < WIDTH; row++) {
        some |= rows[row];
        all &= rows[row];
    }
    yd_u8x32 lacking = ~all;
    return (census){yd_union_of_lanes(&some), (uint8_t)~yd_union_of_lanes(&lacking)};
}

YD_VECTORISED static void classify_plane(const plane_source *source, int plane, yd_masks *masks) {
    bool is_own = plane > 0 && plane <= WIDTH;
    alignas(sizeof(yd_u8x32)) yd_u8x32 rows[WIDTH];
    yd_look_up_plane(&(yd_lookup){source->traits, source->section->palette_size, source->indices,
                                  source->stride},
                     rows);
    census found = census_of(rows);
    bool is_closed = found.all & (1 << YD_IS_FULL | 1 << YD_IS_UNKNOWN);
    if (!is_own || (yd_seals_darkness(source->input) && !is_closed)) {
        darken_plane(source, rows);
        found = census_of(rows);
    }
    unsigned present = found.some, common = found.all;
#pragma GCC unroll 8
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
YD_VECTORISED static void gather_rows(const yd_masks *masks, int side, const yd_section *section,
                        uint16_t *restrict indices, uint8_t *restrict lights) {
    int own = 1 + yd_border_plane(side);
    size_t stride = (size_t)(WIDTH & section->cell_mask);
    for (size_t y = 0; y < WIDTH; y++) {
        int first = yd_cell_at(yd_border_plane(side ^ 1), (int)y, 0);
        const uint16_t *its_indices = yd_section_indices(section, first);
        const uint8_t *its_lights = yd_section_lights(section, first);
        if (masks->with[YD_IS_FULL][own][y] | masks->with[YD_IS_FLOODED][own][y] |
            masks->with[YD_IS_LAYERED][own][y]) {
#pragma GCC unroll 32
            for (size_t z = 0; z < WIDTH; z++) {
                indices[y * WIDTH + z] = its_indices[z * stride];
                lights[y * WIDTH + z] = its_lights[z * stride];
            }
        } else {
            memset(&indices[y * WIDTH], 0, WIDTH * sizeof *indices);
            memset(&lights[y * WIDTH], 0, WIDTH * sizeof *lights);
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
    int first = yd_border_plane(side ^ 1) * yd_cell_stride(axis);
    plane_source source = {input,
                           section,
                           all->traits,
                           yd_section_indices(section, first),
                           yd_section_lights(section, first),
                           (size_t)(yd_cell_stride(yd_stack_axis(side)) & section->cell_mask)};
    uint16_t indices[YD_SECTION_ROWS];
    uint8_t lights[YD_SECTION_ROWS];
    if (axis == YD_X) {
        gather_rows(masks, side, section, indices, lights);
        source = (plane_source){input, section, all->traits, indices, lights, WIDTH};
    }
    learn_plane(&source);
    classify_plane(&source, plane, masks);
}

void yd_section_masks_build(yd_section_masks *masks, const yd_occupants *cells) {
    classify_own(masks, cells);
    turn_masks(masks);
    for (int side = 0; side < YD_SIDES; side++) {
        classify_beyond(masks, &cells->input, side);
    }
}

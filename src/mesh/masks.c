#include "mesh/masks.h"

#include "mesh/traits.h"

enum { WIDTH = YD_SECTION_WIDTH };

/* The section's own cells */

static void classify_own(yd_section_masks *masks, const yd_occupants *cells) {
    const yd_section *section = cells->input.around[YD_MIDDLE];
    bool alike = true;
    memset(masks->memos, 0, sizeof masks->memos);
    for (int index = 0; index < section->palette_size; index++) {
        masks->traits[index] = yd_traits_of(cells->shapes[index], cells->input.key.level);
        yd_remember_traits(masks->memos, &section->palette[index], masks->traits[index]);
        alike &= masks->traits[index] == masks->traits[0];
    }
    masks->along[YD_Y].present = 0;
    for (int y = 0; y < WIDTH; y++) {
        int first = yd_cell_at(0, y, 0);
        yd_plane_source layer = {&cells->input,
                                 section,
                                 masks->traits,
                                 alike ? nullptr : yd_section_indices(section, first),
                                 yd_section_lights(section, first),
                                 (size_t)(WIDTH & section->cell_mask),
                                 masks->memos};
        yd_classify_plane(&layer, y + 1, &masks->along[YD_Y]);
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
    for (int trait = 0; trait < YD_OWN_TRAITS; trait++) {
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

static bool is_all_known(const yd_section *section) {
    for (int index = 0; index < section->palette_size; index++) {
        if (!yd_cell_known(&section->palette[index])) {
            return false;
        }
    }
    return true;
}

/* Returns whether any has light. */
YD_INLINE bool gather_lights(const uint8_t *from, uint8_t *restrict row) {
    uint8_t any = 0;
#pragma GCC unroll 32
    for (size_t z = 0; z < WIDTH; z++) {
        row[z] = from[z * WIDTH];
        any |= from[z * WIDTH];
    }
    return any != 0;
}

YD_INLINE void gather_indices(const uint16_t *from, uint16_t *restrict row) {
#pragma GCC unroll 32
    for (size_t z = 0; z < WIDTH; z++) {
        row[z] = from[z * WIDTH];
    }
}

/* Beside x each cell of a row is in a cache line of its own, so cells are fetched only if they
 * touch a part. Nor does it matter which known cells are in a row that darkness seals. */
YD_VECTORISED static void gather_rows(const yd_plane_source *source, const yd_masks *masks,
                                      int side, uint16_t indices[restrict YD_SECTION_ROWS],
                                      uint8_t lights[restrict YD_SECTION_ROWS]) {
    int own = 1 + yd_border_plane(side);
    bool seals = yd_seals_darkness(source->input) && is_all_known(source->section);
    for (size_t y = 0; y < WIDTH; y++, indices += WIDTH, lights += WIDTH) {
        uint32_t touched = masks->with[YD_IS_FULL][own][y] | masks->with[YD_IS_FLOODED][own][y] |
                           masks->with[YD_IS_LAYERED][own][y];
        size_t first = y * YD_SECTION_ROWS;
        if (__builtin_popcount(touched) > WIDTH / 2) {
            if ((gather_lights(&source->lights[first], lights) || !seals) && source->indices) {
                gather_indices(&source->indices[first], indices);
            }
            continue;
        }
        while (touched) {
            size_t z = (size_t)yd_take_bit(&touched);
            lights[z] = source->lights[first + z * WIDTH];
            indices[z] = source->indices ? source->indices[first + z * WIDTH] : 0;
        }
    }
}

static void classify_border(const yd_plane_source *source, int plane, yd_masks *masks) {
    if (source->indices) {
        yd_learn_plane(source);
    }
    yd_classify_plane(source, plane, masks);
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
    bool is_uniform = yd_section_is_uniform(section);
    int first = is_uniform ? 0 : yd_border_plane(side ^ 1) * yd_cell_stride(axis);
    yd_plane_source source = {input,
                              section,
                              all->traits,
                              yd_section_indices(section, first),
                              yd_section_lights(section, first),
                              (size_t)(yd_cell_stride(yd_stack_axis(side)) & section->cell_mask),
                              all->memos};
    source.indices = yd_learn_if_alike(&source) ? nullptr : source.indices;
    if (axis != YD_X || is_uniform) {
        classify_border(&source, plane, masks);
        return;
    }
    uint16_t indices[YD_SECTION_ROWS] = {};
    uint8_t lights[YD_SECTION_ROWS] = {};
    gather_rows(&source, masks, side, indices, lights);
    source.indices = source.indices ? indices : nullptr;
    source.lights = lights;
    source.stride = WIDTH;
    classify_border(&source, plane, masks);
}

void yd_section_masks_build(yd_section_masks *masks, const yd_occupants *cells) {
    classify_own(masks, cells);
    turn_masks(masks);
    for (int side = 0; side < YD_SIDES; side++) {
        classify_beyond(masks, &cells->input, side);
    }
}

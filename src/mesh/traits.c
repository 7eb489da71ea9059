#include "mesh/traits.h"

#include "mesh/lookup.h"

enum { WIDTH = YD_SECTION_WIDTH, NOT_YET = 0xFF };

uint8_t yd_traits_of(const yd_shape *shape, int level) {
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

static void learn_traits(const yd_plane_source *source, uint16_t index) {
    yd_shape shape = yd_shape_of(&source->section->palette[index], source->input);
    source->traits[index] = yd_traits_of(&shape, source->input->key.level);
}

/* A bit for each index in the plane, all of which are below 32. */
YD_INLINE uint32_t indices_in(const yd_plane_source *source) {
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

YD_VECTORISED void yd_learn_plane(const yd_plane_source *source) {
    if (source->section->palette_size <= UINT32_WIDTH) {
        for (uint32_t used = indices_in(source); used;) {
            learn_traits(source, (uint16_t)yd_take_bit(&used));
        }
        return;
    }
    memset(source->traits, NOT_YET, (size_t)source->section->palette_size);
    const uint16_t *indices = source->indices;
    for (int row = 0; row < WIDTH; row++, indices += source->stride) {
        uint32_t fresh =
            row == 0 ? UINT32_MAX : yd_differences_u16(indices, indices - source->stride);
        while (fresh) {
            uint16_t index = indices[yd_take_bit(&fresh)];
            if (source->traits[index] == NOT_YET) {
                learn_traits(source, index);
            }
        }
    }
}

YD_INLINE void darken_plane(const yd_plane_source *source, yd_u8x32 rows[restrict WIDTH]) {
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

YD_VECTORISED void yd_classify_plane(const yd_plane_source *source, int plane, yd_masks *masks) {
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
#pragma GCC unroll 8
    for (int trait = 0; trait < (is_own ? YD_OWN_TRAITS : YD_TRAITS); trait++) {
        uint32_t *words = masks->with[trait][plane];
        if (!((found.some & ~found.all) >> trait & 1)) {
#pragma GCC unroll 4
            for (int row = 0; row < WIDTH; row += YD_LANES) {
                *(yd_u32x8 *)&words[row] = (yd_u32x8){} - (found.all >> trait & 1);
            }
            continue;
        }
#pragma GCC unroll 4
        for (int row = 0; row < WIDTH; row++) {
            words[row] = yd_bits_of_row(&rows[row], trait);
        }
    }
    masks->present |= found.some;
}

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

static yd_trait_memo *memo_for(yd_trait_memo memos[YD_TRAIT_MEMOS], const yd_cell *cell) {
    uint32_t materials = cell->ground ^ cell->liquid ^ cell->span;
    return &memos[(materials * 0x9E3779B1U >> 24) % YD_TRAIT_MEMOS];
}

void yd_remember_traits(yd_trait_memo memos[YD_TRAIT_MEMOS], const yd_cell *cell, uint8_t traits) {
    *memo_for(memos, cell) = (yd_trait_memo){cell, traits};
}

static void learn_traits(const yd_plane_source *source, uint16_t index) {
    const yd_cell *cell = &source->section->palette[index];
    yd_trait_memo *memo = memo_for(source->memos, cell);
    if (!memo->cell || !yd_cell_equal(memo->cell, cell)) {
        yd_shape shape = yd_shape_of(cell, source->input);
        *memo = (yd_trait_memo){cell, yd_traits_of(&shape, source->input->key.level)};
    }
    source->traits[index] = memo->traits;
}

bool yd_learn_if_alike(const yd_plane_source *source) {
    const yd_section *section = source->section;
    for (int index = 1; index < section->palette_size; index++) { /* which is quicker to see */
        if (yd_cell_has_matter(&section->palette[index]) != yd_cell_has_matter(section->palette)) {
            return false;
        }
    }
    for (int index = 0; index < section->palette_size; index++) {
        learn_traits(source, (uint16_t)index);
        if (source->traits[index] != source->traits[0]) {
            return false;
        }
    }
    return true;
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

#define EIGHT_ROWS(trait) (*(yd_u32x8 *)&masks->with[trait][plane][row])

/* Gives open cells with no light the traits of a solid box. Returns the traits that cells now have,
 * given `some` that they had. */
YD_INLINE unsigned seal_plane(const yd_plane dark, int level, int plane, unsigned some,
                              yd_masks *masks) {
    bool is_own = plane > 0 && plane <= WIDTH;
    yd_u32x8 sealed[WIDTH / YD_LANES];
    yd_i32x8 any = {};
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row += YD_LANES) {
        sealed[row / YD_LANES] =
            *(const yd_u32x8 *)&dark[row] & ~(EIGHT_ROWS(YD_IS_UNKNOWN) | EIGHT_ROWS(YD_IS_FULL));
        any |= sealed[row / YD_LANES] != 0;
    }
    if (!yd_any_lane(&any)) {
        return some;
    }
    unsigned gained =
        1U << YD_IS_FULL | (unsigned)!is_own << YD_IS_HIDING | (unsigned)(level > 0) << YD_IS_ODD;
    unsigned changed = (gained | some) & ((1U << (is_own ? YD_OWN_TRAITS : YD_IS_DARK)) - 1);
    for (uint32_t traits = changed; traits;) {
        int trait = yd_take_bit(&traits);
        uint32_t fill = -(gained >> trait & 1);
        any = (yd_i32x8){};
#pragma GCC unroll 4
        for (int row = 0; row < WIDTH; row += YD_LANES) {
            yd_u32x8 cells = sealed[row / YD_LANES];
            EIGHT_ROWS(trait) = (EIGHT_ROWS(trait) & ~cells) | (cells & fill);
            any |= EIGHT_ROWS(trait) != 0;
        }
        some = (some & ~(1U << trait)) | (unsigned)yd_any_lane(&any) << trait;
    }
    return some;
}

YD_VECTORISED void yd_classify_plane(const yd_plane_source *source, int plane, yd_masks *masks) {
    const yd_mesh_input *input = source->input;
    bool is_own = plane > 0 && plane <= WIDTH;
    alignas(sizeof(yd_u8x32)) yd_u8x32 rows[WIDTH];
    census found = {source->traits[0], source->traits[0]};
    if (source->indices) {
        yd_look_up_plane(&(yd_lookup){source->traits, source->section->palette_size,
                                      source->indices, source->stride},
                         rows);
        found = census_of(rows);
    }
    bool seals = yd_seals_darkness(input) && !(found.all & (1 << YD_IS_FULL | 1 << YD_IS_UNKNOWN));
#pragma GCC unroll 8
    for (int trait = 0; trait < (is_own ? YD_OWN_TRAITS : YD_TRAITS); trait++) {
        if ((found.some & ~found.all) >> trait & 1) {
            yd_bits_of_plane(rows, trait, masks->with[trait][plane]);
            continue;
        }
#pragma GCC unroll 4
        for (int row = 0; row < WIDTH; row += YD_LANES) {
            EIGHT_ROWS(trait) = (yd_u32x8){} - (found.all >> trait & 1);
        }
    }
    uint32_t *dark = masks->with[YD_IS_DARK][plane];
    if (seals || (!is_own && !input->unlit)) {
        yd_zeroes_of_plane(source->lights, source->stride, dark);
    }
    masks->present |=
        seals ? seal_plane(dark, input->key.level, plane, found.some, masks) : found.some;
}

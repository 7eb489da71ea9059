#include "terrain/draft.h"

#include "base/numbers.h"
#include "base/simd.h"

#include <assert.h>
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 512 };

static void use_slots(yd_draft *draft, size_t count) {
    draft->slot_count = count;
    memset(draft->slots, 0, count * sizeof *draft->slots);
}

yd_draft *yd_draft_create(void) {
    yd_draft *draft = YD_NEW(yd_draft, 1);
    draft->palette_size = 1;
    draft->slot_count = FIRST_SLOT_COUNT;
    return draft;
}

void yd_draft_destroy(yd_draft *draft) { free(draft); }

void yd_draft_clear(yd_draft *draft) {
    draft->palette_size = 1;
    use_slots(draft, FIRST_SLOT_COUNT);
    memset(draft->indices, 0, sizeof draft->indices);
    memset(draft->lights, 0, sizeof draft->lights);
}

/* The slot that has the cell's index, or else the free one where it would go. */
static uint16_t *find_slot(yd_draft *draft, const yd_cell *cell) {
    size_t mask = draft->slot_count - 1;
    size_t slot = XXH3_64bits(cell, sizeof *cell) & mask;
    while (draft->slots[slot] != 0 && !yd_cell_equal(&draft->palette[draft->slots[slot]], cell)) {
        slot = (slot + 1) & mask;
    }
    return &draft->slots[slot];
}

uint16_t yd_draft_intern(yd_draft *draft, const yd_cell *cell) {
    if (!yd_cell_known(cell)) {
        return YD_UNKNOWN_INDEX;
    }
    uint16_t *slot = find_slot(draft, cell);
    if (*slot != 0) {
        return *slot;
    }
    assert(draft->palette_size < YD_DRAFT_MAX_PALETTE);
    uint16_t index = *slot = (uint16_t)draft->palette_size++;
    draft->palette[index] = *cell;
    if ((size_t)index * 2 >= draft->slot_count) {
        use_slots(draft, 4 * draft->slot_count);
        for (uint16_t moved = 1; moved <= index; moved++) {
            *find_slot(draft, &draft->palette[moved]) = moved;
        }
    }
    return index;
}

YD_INLINE void renumber_row(const uint16_t *numbers, const uint16_t *indices,
                            uint16_t *restrict out) {
    if (yd_differences_u16(indices, indices - 1) <= 1) {
        ((yd_u16x16 *)out)[0] = ((yd_u16x16 *)out)[1] = (yd_u16x16){} + numbers[indices[0]];
        return;
    }
#pragma GCC unroll 32
    for (int x = 0; x < YD_SECTION_WIDTH; x++) {
        out[x] = numbers[indices[x]];
    }
}

YD_VECTORISED void yd_draft_keep_only(yd_draft *draft, const yd_stain *kept,
                                      const yd_section *rest) {
    uint16_t *interned = YD_NEW(uint16_t, (size_t)rest->palette_size);
    for (int index = 0; index < rest->palette_size; index++) {
        interned[index] = yd_draft_intern(draft, &rest->palette[index]);
    }
    for (int row = 0; row < YD_SECTION_ROWS; row++) {
        int first = row * YD_SECTION_WIDTH;
        const uint16_t *indices = yd_section_indices(rest, first);
        const uint8_t *lights = yd_section_lights(rest, first);
        uint32_t replaced = ~yd_stain_row(kept, row / YD_SECTION_WIDTH, row % YD_SECTION_WIDTH);
        if (replaced == UINT32_MAX) {
            renumber_row(interned, indices, &draft->indices[first]);
            memcpy(&draft->lights[first], lights, YD_SECTION_WIDTH);
            continue;
        }
        while (replaced) {
            int x = yd_take_bit(&replaced);
            draft->indices[first + x] = interned[indices[x]];
            draft->lights[first + x] = lights[x];
        }
    }
    free(interned);
}

/* A plane holds one value if it equals itself moved along by one. */
static bool is_uniform(const yd_draft *draft) {
    return memcmp(draft->indices, draft->indices + 1,
                  sizeof draft->indices - sizeof *draft->indices) == 0 &&
           memcmp(draft->lights, draft->lights + 1, sizeof draft->lights - 1) == 0;
}

static yd_section *copy_of(const yd_draft *draft) {
    if (draft->palette_size == 1) {
        return nullptr;
    }
    yd_section *section = yd_section_create(draft->palette_size, is_uniform(draft));
    size_t cells = (size_t)section->cell_mask + 1;
    memcpy(section->palette, draft->palette, (size_t)draft->palette_size * sizeof(yd_cell));
    memcpy(section->indices, draft->indices, cells * sizeof *section->indices);
    memcpy(section->lights, draft->lights, cells);
    return section;
}

YD_VECTORISED static uint8_t light_held(const yd_section *section) {
    static const uint16_t unknown[YD_SECTION_WIDTH] = {YD_UNKNOWN_INDEX};
    static const uint8_t none[YD_SECTION_WIDTH] = {};
    uint32_t dark = 0;
    uint32_t lit = 0;
    uint32_t sunlit = 0;
    for (int cell = 0; cell <= section->cell_mask; cell += YD_SECTION_WIDTH) {
        uint32_t known = yd_differences_u16(&section->indices[cell], unknown);
        uint32_t some_light = yd_differences_u8(&section->lights[cell], none);
        yd_u8x32 short_of_sun = ~*(const yd_u8x32 *)&section->lights[cell] & YD_SUNLIGHT;
        dark |= known & ~some_light;
        lit |= known & some_light;
        sunlit |= known & ~yd_differences_u8((const uint8_t *)&short_of_sun, none);
    }
    return (uint8_t)((dark ? YD_HOLDS_DARKNESS : 0) | (lit ? YD_HOLDS_LIGHT : 0) |
                     (sunlit ? YD_HOLDS_SUNLIGHT : 0));
}

const yd_section *yd_draft_finish_leaf(const yd_draft *draft) {
    yd_section *section = copy_of(draft);
    if (!section) {
        return nullptr;
    }
    section->summary.holds = light_held(section);
    for (int index = 1; index < section->palette_size; index++) {
        const yd_cell *cell = &section->palette[index];
        section->summary.holds |= yd_cell_has_matter(cell) ? YD_HOLDS_MATTER : 0;
        section->summary.holds |= cell->span ? YD_HOLDS_SPANS : 0;
    }
    return section;
}

const yd_section *yd_draft_finish(const yd_draft *draft, yd_summary summary) {
    yd_section *section = copy_of(draft);
    if (section) {
        section->summary = summary;
    }
    return section;
}

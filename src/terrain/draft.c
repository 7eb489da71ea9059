#include "terrain/draft.h"

#include "base/simd.h"

#include <assert.h>
#include <xxhash.h>

yd_draft *yd_draft_create(void) {
    yd_draft *draft = YD_NEW(yd_draft, 1);
    draft->palette_size = 1;
    return draft;
}

void yd_draft_destroy(yd_draft *draft) { free(draft); }

void yd_draft_clear(yd_draft *draft) {
    for (int index = 1; index < draft->palette_size; index++) {
        draft->slots[draft->slot_of[index]] = 0;
    }
    draft->palette_size = 1;
    memset(draft->indices, 0, sizeof draft->indices);
    memset(draft->lights, 0, sizeof draft->lights);
}

uint16_t yd_draft_intern(yd_draft *draft, const yd_cell *cell) {
    if (!yd_cell_known(cell)) {
        return YD_UNKNOWN_INDEX;
    }
    size_t slot = XXH3_64bits(cell, sizeof *cell) % YD_COUNT(draft->slots);
    for (; draft->slots[slot] != 0; slot = (slot + 1) % YD_COUNT(draft->slots)) {
        if (yd_cell_equal(&draft->palette[draft->slots[slot]], cell)) {
            return draft->slots[slot];
        }
    }
    assert(draft->palette_size < YD_DRAFT_MAX_PALETTE);
    uint16_t index = (uint16_t)draft->palette_size++;
    draft->palette[index] = *cell;
    draft->slot_of[index] = (uint32_t)slot;
    draft->slots[slot] = index;
    return index;
}

YD_VECTORISED static uint8_t light_held(const yd_draft *draft) {
    yd_u16x16 held = {0};
    for (int cell = 0; cell < YD_SECTION_CELLS; cell += 16) {
        yd_u16x16 known = (yd_u16x16)(*(const yd_u16x16 *)&draft->indices[cell] != 0);
        yd_u16x16 light = __builtin_convertvector(*(const yd_u8x16 *)&draft->lights[cell], yd_u16x16);
        yd_u16x16 dark = (yd_u16x16)(light == 0);
        yd_u16x16 sunlit = (yd_u16x16)((light & 15) == YD_SUNLIGHT);
        held |= known & ((dark & YD_HOLDS_DARKNESS) | (~dark & YD_HOLDS_LIGHT) |
                         (sunlit & YD_HOLDS_SUNLIGHT));
    }
    uint8_t holds = 0;
    for (int lane = 0; lane < 16; lane++) {
        holds |= (uint8_t)held[lane];
    }
    return holds;
}

uint8_t yd_draft_holds(const yd_draft *draft) {
    uint8_t holds = light_held(draft);
    for (int index = 1; index < draft->palette_size; index++) {
        if (yd_cell_has_matter(&draft->palette[index])) {
            return holds | YD_HOLDS_MATTER;
        }
    }
    return holds;
}

/* A plane holds one value if it equals itself moved along by one. */
static bool is_uniform(const yd_draft *draft) {
    return memcmp(draft->indices, draft->indices + 1,
                  sizeof draft->indices - sizeof *draft->indices) == 0 &&
           memcmp(draft->lights, draft->lights + 1, sizeof draft->lights - 1) == 0;
}

const yd_section *yd_draft_finish(const yd_draft *draft, yd_summary summary) {
    bool uniform = is_uniform(draft);
    if (uniform && draft->indices[0] == YD_UNKNOWN_INDEX) {
        return NULL;
    }
    yd_section *section = yd_section_create(draft->palette_size, uniform);
    size_t cells = (size_t)section->cell_mask + 1;
    section->summary = summary;
    memcpy(section->palette, draft->palette, (size_t)draft->palette_size * sizeof(yd_cell));
    memcpy(section->indices, draft->indices, cells * sizeof *section->indices);
    memcpy(section->lights, draft->lights, cells);
    return section;
}

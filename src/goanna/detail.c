#include "goanna/detail.h"

#include "base/numbers.h"
#include "terrain/enlarge.h"
#include "terrain/key_sets.h"
#include "terrain/reduce.h"

enum { ALL_OCTANTS = 0xFF, NOT_YET = 0xFFFF };

struct yd_goanna_detail {
    yd_horizon_writer *writer;
    yd_draft *draft;
    yd_reducer *reducer;
    yd_table stale; /* the sections of level 1 that must be made again */
    uint16_t draft_indices[YD_DRAFT_MAX_PALETTE + 1]; /* by index in a section that is copied */
};

yd_goanna_detail *yd_goanna_detail_create(yd_horizon_writer *writer) {
    yd_goanna_detail *detail = YD_NEW(yd_goanna_detail, 1);
    detail->writer = writer;
    detail->draft = yd_draft_create();
    detail->reducer = yd_reducer_create();
    return detail;
}

void yd_goanna_detail_destroy(yd_goanna_detail *detail) {
    if (detail) {
        yd_draft_destroy(detail->draft);
        yd_reducer_destroy(detail->reducer);
        yd_table_clear(&detail->stale);
        free(detail);
    }
}

static int cell_in(int octant, int node) {
    return yd_octant_first_cell(octant) + yd_cell_at(node & 15, node >> 8, node >> 4 & 15);
}

/* Only cells that are copied join the palette, so the result does not depend on what was there. */
static void copy_octants(yd_goanna_detail *detail, const yd_section *section, unsigned octants) {
    if (!section) {
        return;
    }
    yd_draft *draft = detail->draft;
    memset(detail->draft_indices, 0xFF, (size_t)section->palette_size * sizeof(uint16_t));
    while (octants) {
        int octant = yd_take_bit(&octants);
        for (int node = 0; node < YD_BLOCK_NODES; node++) {
            int at = cell_in(octant, node);
            uint16_t *index = &detail->draft_indices[*yd_section_indices(section, at)];
            if (*index == NOT_YET) {
                *index = yd_draft_intern(draft, yd_section_cell(section, at));
            }
            draft->indices[at] = *index;
            draft->lights[at] = *yd_section_lights(section, at);
        }
    }
}

static const yd_section *enlarge(yd_goanna_detail *detail, const yd_section *parent, yd_key key) {
    if (!parent) {
        return nullptr;
    }
    yd_enlarge(parent, key.level + 1, yd_key_octant(key), detail->draft);
    return yd_draft_finish_leaf(detail->draft);
}

/* What the area's section alone says of a finer one. */
static bool get_coarse(yd_goanna_detail *detail, yd_key key, const yd_section **section,
                       yd_error *error) {
    if (key.level == YD_GOANNA_AREA_LEVEL) {
        return yd_horizon_get(detail->writer, key, section, error);
    }
    const yd_section *parent = nullptr;
    bool ok = get_coarse(detail, yd_key_parent(key), &parent, error);
    *section = enlarge(detail, parent, key);
    yd_section_release(parent);
    return ok;
}

static bool put_draft(yd_goanna_detail *detail, yd_key key, yd_error *error) {
    const yd_section *section = yd_draft_finish_leaf(detail->draft);
    bool ok = yd_horizon_put(detail->writer, key, section, error);
    yd_section_release(section);
    yd_keys_put(&detail->stale, yd_key_parent(key));
    return ok;
}

bool yd_goanna_detail_put(yd_goanna_detail *detail, yd_block_position block,
                          const yd_goanna_translator *translator, const yd_goanna_fine *fine,
                          yd_error *error) {
    yd_key key = yd_goanna_key_of(block, 0);
    int octant = yd_goanna_octant_of(block);
    const yd_section *held = nullptr;
    if (!yd_horizon_get(detail->writer, key, &held, error) ||
        (!held && !get_coarse(detail, key, &held, error))) {
        return false;
    }
    yd_draft_clear(detail->draft);
    copy_octants(detail, held, ALL_OCTANTS & ~(1U << octant));
    yd_section_release(held);
    yd_goanna_translate_fine(translator, fine, octant, detail->draft);
    return put_draft(detail, key, error);
}

static bool octant_differs(const yd_section *a, const yd_section *b, int octant) {
    for (int node = 0; node < YD_BLOCK_NODES; node++) {
        int at = cell_in(octant, node);
        if (*yd_section_lights(a, at) != *yd_section_lights(b, at) ||
            !yd_cell_equal(yd_section_cell(a, at), yd_section_cell(b, at))) {
            return true;
        }
    }
    return false;
}

bool yd_goanna_detail_find(yd_goanna_detail *detail, yd_key key, unsigned *octants,
                           yd_error *error) {
    const yd_section *held = nullptr;
    const yd_section *coarse = nullptr;
    bool ok = yd_horizon_get(detail->writer, key, &held, error) &&
              (!held || get_coarse(detail, key, &coarse, error));
    *octants = 0;
    for (int octant = 0; coarse && octant < YD_OCTANTS; octant++) {
        *octants |= (unsigned)octant_differs(held, coarse, octant) << octant;
    }
    yd_section_release(held);
    yd_section_release(coarse);
    return ok;
}

/* Its parent may be there without it, and then has a copy of the old summary. */
static bool doubt_parent(yd_goanna_detail *detail, yd_key key, yd_error *error) {
    const yd_section *parent = nullptr;
    bool ok = yd_horizon_get(detail->writer, yd_key_parent(key), &parent, error);
    if (parent) {
        yd_keys_put(&detail->stale, yd_key_parent(key));
    }
    yd_section_release(parent);
    return ok;
}

bool yd_goanna_detail_drop(yd_goanna_detail *detail, yd_key key, unsigned octants,
                           yd_error *error) {
    const yd_section *held = nullptr;
    if (!yd_horizon_get(detail->writer, key, &held, error)) {
        return false;
    }
    if (!held) {
        return doubt_parent(detail, key, error);
    }
    const yd_section *coarse = nullptr;
    bool ok = get_coarse(detail, key, &coarse, error);
    yd_draft_clear(detail->draft);
    copy_octants(detail, held, ALL_OCTANTS & ~octants);
    copy_octants(detail, coarse, octants);
    yd_section_release(held);
    yd_section_release(coarse);
    return ok && put_draft(detail, key, error);
}

static bool remake(yd_goanna_detail *detail, yd_key key, yd_error *error) {
    const yd_section *coarse = nullptr;
    const yd_section *children[YD_OCTANTS] = {};
    bool ok = get_coarse(detail, key, &coarse, error);
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        yd_key child = yd_key_child(key, octant);
        ok = yd_horizon_get(detail->writer, child, &children[octant], error);
        if (!children[octant]) {
            children[octant] = enlarge(detail, coarse, child);
        }
    }
    const yd_section *section = yd_reducer_run(detail->reducer, children, key.level);
    ok = ok && yd_horizon_put(detail->writer, key, section, error);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_section_release(children[octant]);
    }
    yd_section_release(section);
    yd_section_release(coarse);
    return ok;
}

bool yd_goanna_detail_finish(yd_goanna_detail *detail, yd_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < detail->stale.capacity; i++) {
        uint64_t packed = detail->stale.entries[i].key;
        ok = packed == 0 || remake(detail, yd_key_unpack(packed), error);
    }
    yd_table_clear(&detail->stale);
    return ok;
}

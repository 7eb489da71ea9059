#include "support/sections.h"

#include "base/numbers.h"
#include "sources/guess.h"
#include "terrain/draft.h"
#include "terrain/reduce.h"

static uint64_t jumble_seed;

static yd_string text_of(int node) {
    return (yd_string){test_node_names[node], strlen(test_node_names[node])};
}

yd_names *create_test_names(void) {
    yd_names *names = yd_names_create();
    for (int node = 0; node < TEST_NODES; node++) {
        assert_int_equal(yd_names_intern(names, text_of(node)), name_of((test_node)node));
    }
    return names;
}

static const yd_section *finest_section_of(landscape *land, yd_key key) {
    yd_cell cells[TEST_NODES] = {};
    for (int node = 0; node < IGNORE; node++) {
        yd_material material = yd_material_of(name_of((test_node)node), 0);
        cells[node] = yd_cell_of_node(yd_guess_class(text_of(node)), material);
    }
    yd_draft *draft = yd_draft_create();
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = yd_key_first_node(key, axis) + yd_cell_coordinate(cell, axis);
        }
        test_node node = land(at[0], at[1], at[2], &draft->lights[cell]);
        draft->indices[cell] = yd_draft_intern(draft, &cells[node]);
    }
    const yd_section *section = yd_draft_finish_leaf(draft);
    yd_draft_destroy(draft);
    return section;
}

const yd_section *section_of(landscape *land, yd_key key) {
    if (key.level == 0) {
        return finest_section_of(land, key);
    }
    const yd_section *children[YD_OCTANTS];
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        children[octant] = section_of(land, yd_key_child(key, octant));
    }
    yd_reducer *reducer = yd_reducer_create();
    const yd_section *section = yd_reducer_run(reducer, children, key.level);
    yd_reducer_destroy(reducer);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_section_release(children[octant]);
    }
    return section;
}

void reshuffle_jumble(uint64_t seed) { jumble_seed = yd_scatter(seed); }

static uint64_t roll(int x, int y, int z, uint64_t salt) {
    return yd_scatter(jumble_seed + salt + ((uint64_t)x << 40) + ((uint64_t)y << 20) + (uint64_t)z);
}

test_node jumble(int x, int y, int z, uint8_t *light) {
    static const uint8_t lights[] = {0, 0x0F, 0x0F, 0x5E};
    uint64_t noise = roll(x, y, z, 0);
    uint64_t box =
        noise % 50 == 0 ? noise >> 8 : roll((x + 999) / 7, (y + 999) / 5, (z + 999) / 9, 1);
    test_node node = box % 5 < 2 ? AIR : (test_node)((box >> 8) % TEST_NODES);
    *light = node == IGNORE ? 0 : lights[(box >> 32) % 4];
    return node;
}

void assert_same_cells(const yd_section *a, const yd_section *b) {
    if (!a || !b) {
        assert_ptr_equal(a, b);
        return;
    }
    assert_memory_equal(&a->summary, &b->summary, sizeof a->summary);
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        if (!yd_cell_equal(yd_section_cell(a, cell), yd_section_cell(b, cell)) ||
            *yd_section_lights(a, cell) != *yd_section_lights(b, cell)) {
            fail_msg("cell %d differs", cell);
        }
    }
}

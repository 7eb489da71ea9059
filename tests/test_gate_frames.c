/* What takes the place of a gate's frame when a ring is drawn instead. */
#include "support/testing.h"
#include "terrain/draft.h"
#include "terrain/frames.h"

static uint16_t intern(yd_draft *draft, yd_names *names, yd_class kind, const char *name) {
    yd_material material = yd_material_of(yd_names_intern(names, yd_string_of(name)), 0);
    yd_cell cell = yd_cell_of_node(kind, material);
    return yd_draft_intern(draft, &cell);
}

TEST(a_frame_gives_way_to_the_water_that_it_stands_in) {
    enum { SHORE_Z = 16 };
    const int wet[] = {yd_cell_at(5, 5, 5), yd_cell_at(0, 5, 0), yd_cell_at(9, 0, 9)};
    const int dry[] = {yd_cell_at(5, 5, SHORE_Z), yd_cell_at(31, 5, 31), yd_cell_at(9, 0, 20)};
    yd_names *names = yd_names_create();
    yd_draft *draft = yd_draft_create();
    uint16_t air = intern(draft, names, YD_EMPTY, "air");
    uint16_t water = intern(draft, names, YD_LIQUID, "default:water_source");
    uint16_t sand = intern(draft, names, YD_SOLID, "default:sand");
    uint16_t frame = intern(draft, names, YD_PLANT, "yonder_gate:ring_fitted");
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        uint16_t above_ground = yd_cell_coordinate(cell, YD_Z) < SHORE_Z ? water : air;
        draft->indices[cell] = yd_cell_coordinate(cell, YD_Y) == 0 ? sand : above_ground;
    }
    for (size_t i = 0; i < YD_COUNT(wet); i++) {
        draft->indices[wet[i]] = draft->indices[dry[i]] = frame;
    }
    const yd_section *stored = yd_draft_finish_leaf(draft);
    const yd_section *hidden = yd_resolve_frames(stored, names, false);
    const yd_section *shown = yd_resolve_frames(stored, names, true);
    for (size_t i = 0; i < YD_COUNT(wet); i++) {
        assert_int_equal(yd_section_cell(hidden, wet[i])->liquid_top, 1);
        assert_false(yd_cell_has_matter(yd_section_cell(hidden, dry[i])));
        assert_int_equal(yd_section_cell(shown, wet[i])->ground_top, 1);
    }
    yd_section_release(shown);
    yd_section_release(hidden);
    yd_section_release(stored);
    yd_draft_destroy(draft);
    yd_names_destroy(names);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_gives_way_to_the_water_that_it_stands_in),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

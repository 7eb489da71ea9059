/* The mesher's slow twin looks at every side of every part of every cell, one node of height at a
 * time, with no masks and no merging. Both results are cut into unit squares and compared. */
#include "base/numbers.h"
#include "base/table.h"
#include "mesh/grid.h"
#include "mesh/lookup.h"
#include "mesh/mesher.h"
#include "mesh/shape.h"
#include "sources/guess.h"
#include "support/sections.h"
#include "terrain/draft.h"

enum { WIDTH = YD_SECTION_WIDTH };

static yd_skins *skins; /* with guessed colours, and water that can be seen into */

/* Sums that are equal for equal sets of unit squares, in whatever order and pieces they come. */
typedef struct coverage {
    uint64_t area[YD_GROUPS], hash[YD_GROUPS];
} coverage;

static void cover(coverage *sums, int side, int kind, yd_box box, yd_surface shown) {
    box.high[yd_side_axis(side)]++;
    uint64_t surface = yd_key_of_text((yd_string){(const char *)&shown, sizeof shown});
    for (int x = box.low[YD_X]; x < box.high[YD_X]; x++) {
        for (int y = box.low[YD_Y]; y < box.high[YD_Y]; y++) {
            for (int z = box.low[YD_Z]; z < box.high[YD_Z]; z++) {
                sums->area[yd_group_of(side, kind)]++;
                sums->hash[yd_group_of(side, kind)] +=
                    yd_scatter(surface + (uint64_t)(y << 16 | x << 8 | z));
            }
        }
    }
}

typedef struct seen_cell {
    yd_shape shape;
    uint8_t light;
    bool known, beyond, closed;
    int at[3], corner[3];
} seen_cell;

/* `at` may be one cell outside the section, along any axes. */
static seen_cell look_at(const yd_mesh_input *input, const int at[3]) {
    seen_cell seen = {.light = YD_SUNLIGHT};
    int number = yd_around_at(at[0] >> 5, at[1] >> 5, at[2] >> 5);
    const yd_section *section = input->around[number];
    seen.beyond = number != YD_MIDDLE;
    for (int axis = 0; axis < 3; axis++) {
        seen.at[axis] = at[axis];
        seen.corner[axis] = at[axis] * (axis == YD_Y ? yd_key_cell_nodes(input->key) : YD_QUARTERS);
    }
    int index = yd_cell_at(at[0] & (WIDTH - 1), at[1] & (WIDTH - 1), at[2] & (WIDTH - 1));
    seen.known = section && yd_cell_known(yd_section_cell(section, index));
    if (seen.known) {
        const yd_cell *cell = yd_section_cell(section, index);
        seen.light = *yd_section_lights(section, index) | (input->unlit ? YD_SUNLIGHT : 0);
        seen.shape = yd_shape_of(cell, input);
        seen.closed = cell->ground_top > 0;
        if (seen.light == 0 && yd_seals_darkness(input) && !(seen.shape.traits & YD_SHAPE_FULL)) {
            seen.shape = yd_shape_sealed(cell, input);
        }
    }
    return seen;
}

/* Goes by the corners' own places, where the mesher steps from the face. */
static void smooth_slowly(const yd_mesh_input *input, const seen_cell *front, bool shaded,
                          yd_surface *surface) {
    int run = yd_run_axis(surface->side);
    int stack = yd_stack_axis(surface->side);
    for (int corner = 0; corner < 4; corner++) {
        seen_cell four[4];
        for (int i = 0; i < 4; i++) {
            int at[3] = {front->at[0], front->at[1], front->at[2]};
            at[run] += i & 1 ? 2 * (corner & 1) - 1 : 0;
            at[stack] += i & 2 ? (corner & 2) - 1 : 0;
            four[i] = look_at(input, at);
        }
        if (four[1].closed && four[2].closed) {
            four[3] = four[1];
        }
        double day = 0;
        double night = 0;
        int open = 0;
        int closed = 0;
        bool in_sun = false;
        for (const seen_cell *next = four; next < four + 4; next++) {
            bool counts = next->known && !next->closed;
            closed += next->closed;
            open += counts;
            day += counts * yd_light_by_day(next->light);
            night += counts * yd_light_by_night(next->light);
            in_sun |= counts && yd_light_by_day(next->light) == YD_SUNLIGHT;
        }
        int parity = ((front->at[run] + corner) & 1) | ((front->at[stack] + corner / 2) & 1) << 1;
        surface->lights[parity] =
            (uint8_t)((in_sun ? YD_SUNLIGHT : lround(day / open)) | lround(night / open) << 4);
        surface->shade |= (uint8_t)(shaded * closed << 2 * parity);
    }
}

static yd_box box_of(const seen_cell *cell, const yd_part *part) {
    yd_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = cell->corner[axis] + part->low[axis];
        box.high[axis] = cell->corner[axis] + part->high[axis];
    }
    return box;
}

/* True if one part of `cell` holds all of the thin slab in front of the face. */
static bool hides(const seen_cell *cell, yd_box face, int side, bool face_is_clear) {
    face.low[yd_side_axis(side)] -= yd_side_sign(side) < 0;
    face.high[yd_side_axis(side)] += yd_side_sign(side) > 0;
    for (int i = 0; i < cell->shape.part_count; i++) {
        yd_box box = box_of(cell, &cell->shape.parts[i]);
        bool holds = face_is_clear || !cell->shape.parts[i].clear;
        for (int axis = 0; axis < 3; axis++) {
            holds &= box.low[axis] <= face.low[axis] && face.high[axis] <= box.high[axis];
        }
        if (holds) {
            return true;
        }
    }
    return false;
}

static void cover_face_slowly(coverage *sums, const yd_mesh_input *input, const seen_cell *own,
                              const yd_part *part, int side, const seen_cell *next) {
    int axis = yd_side_axis(side);
    yd_box face = box_of(own, part);
    face.low[axis] = face.high[axis] = yd_side_sign(side) > 0 ? face.high[axis] : face.low[axis];
    bool on_edge = face.low[axis] == yd_max(own->corner[axis], next->corner[axis]);
    const seen_cell *front = on_edge ? next : own;
    if (!front->known && (side != YD_UP || part->row == YD_DARKNESS_ROW)) {
        return;
    }
    if (front->beyond && front->shape.traits & YD_SHAPE_HIDES && !part->see_through) {
        cover(sums, side, front->light ? YD_LIT_CUT : YD_DARK_CUT, face,
              yd_evenly_lit(front->light ? yd_row_of(part, side) : YD_DARKNESS_ROW, side | YD_CUT,
                            front->light));
    }
    int height = face.high[YD_Y] - front->corner[YD_Y] + (side == YD_DOWN && on_edge);
    height = side == YD_DOWN && !on_edge ? part->high[YD_Y] : height;
    yd_surface surface = yd_evenly_lit(yd_row_of(part, side), side,
                                       yd_light_on(part, height, &front->shape, front->light));
    if (input->kind & YD_MESH_SMOOTH && front->known && !(front->shape.traits & YD_SHAPE_FULL)) {
        smooth_slowly(input, front, !part->see_through, &surface);
    }
    for (int y = face.low[YD_Y]; y < yd_max(face.high[YD_Y], face.low[YD_Y] + 1); y++) {
        yd_box strip = face;
        strip.low[YD_Y] = y;
        strip.high[YD_Y] = axis == YD_Y ? y : y + 1;
        if (!hides(front, strip, side, part->clear)) {
            cover(sums, side, part->see_through ? YD_CLEAR : YD_SURFACE, strip, surface);
        }
    }
}

static coverage mesh_slowly(const yd_mesh_input *input) {
    coverage sums = {};
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        int at[3] = {yd_cell_coordinate(cell, 0), yd_cell_coordinate(cell, 1),
                     yd_cell_coordinate(cell, 2)};
        seen_cell own = look_at(input, at);
        for (int side = 0; side < YD_SIDES; side++) {
            int beside[3] = {at[0], at[1], at[2]};
            beside[yd_side_axis(side)] += yd_side_sign(side);
            seen_cell next = look_at(input, beside);
            for (int i = 0; i < own.shape.part_count; i++) {
                cover_face_slowly(&sums, input, &own, &own.shape.parts[i], side, &next);
            }
        }
    }
    return sums;
}

static coverage mesh_quickly(const yd_mesh_input *input, yd_mesh *mesh) {
    coverage sums = {};
    yd_mesher *mesher = yd_mesher_create();
    const yd_unit *units = yd_mesher_run(mesher, input, mesh);
    for (int group = 0; group < YD_GROUPS; group++) {
        for (uint32_t i = mesh->first[group]; i < mesh->first[group + 1]; i++) {
            const yd_quad *quad = &units[i].quad;
            cover(&sums, group / YD_GROUP_KINDS, group % YD_GROUP_KINDS, yd_quad_box(quad),
                  quad->surface);
        }
    }
    yd_mesher_destroy(mesher);
    return sums;
}

static yd_mesh_input input_of(landscape *land, yd_key key) {
    yd_mesh_input input = {.key = key, .skins = skins};
    for (int i = 0; i < YD_AROUND; i++) {
        if (key.level == 0 || !yd_around_is_diagonal(i)) {
            input.around[i] = section_of(land, yd_key_around(key, i));
        }
    }
    return input;
}

static void release_input(const yd_mesh_input *input) {
    for (int i = 0; i < YD_AROUND; i++) {
        yd_section_release(input->around[i]);
    }
}

TEST(planes_are_looked_up_in_palettes_of_any_size) {
    enum { MOST_ENTRIES = 300 };
    uint8_t table[MOST_ENTRIES];
    seed_chance(1);
    for (int entries = 1; entries <= MOST_ENTRIES; entries++) {
        uint16_t indices[YD_SECTION_ROWS];
        for (int i = 0; i < MOST_ENTRIES; i++) {
            table[i] = (uint8_t)chance(UINT8_MAX + 1);
        }
        for (int i = 0; i < YD_SECTION_ROWS; i++) {
            indices[i] = (uint16_t)chance(entries);
        }
        yd_u8x32 rows[YD_SECTION_WIDTH];
        yd_look_up_plane(&(yd_lookup){table, entries, indices, YD_SECTION_WIDTH}, rows);
        int wrong = 0;
        for (int i = 0; i < YD_SECTION_ROWS; i++) {
            wrong += rows[i / YD_SECTION_WIDTH][i % YD_SECTION_WIDTH] != table[indices[i]];
        }
        assert_int_equal(wrong, 0);
    }
}

TEST(the_mesher_agrees_with_its_twin) {
    for (int trial = 0; trial < 6; trial++) {
        reshuffle_jumble((uint64_t)trial);
        yd_key key = {{trial, -(trial == 2), 0}, trial / 2};
        yd_mesh_input input = input_of(trial % 2 ? rolling_hills : jumble, key);
        for (int mode = 0; mode < (key.level == 0 ? 4 : 3); mode++) {
            input.kind = mode == 1 ? YD_MESH_INTERIOR : 0;
            input.kind |= mode == 3 ? YD_MESH_SMOOTH : 0;
            input.unlit = mode == 2;
            yd_mesh mesh;
            coverage quick = mesh_quickly(&input, &mesh);
            coverage slow = mesh_slowly(&input);
            assert_true(mesh.surface_quads > 20 && mesh.surface_quads < mesh.faces);
            assert_int_equal(mesh.partial_quads > 0, key.level > 0);
            assert_memory_equal(&quick, &slow, sizeof slow);
        }
        release_input(&input);
    }
}

/* A plain, with a dark tunnel under it that daylight reaches at one end. Nothing is known outside
 * the one section. */
static test_node tunnel(int x, int y, int z, uint8_t *light) {
    bool in_tunnel = y == 5 && z == 9 && x >= 4 && x < 24;
    *light = y > 20 || (in_tunnel && x < 6) ? YD_SUNLIGHT : 0;
    if ((x | y | z) & -WIDTH) {
        return IGNORE;
    }
    return y > 20 || in_tunnel ? AIR : STONE;
}

static uint32_t surface_quads_on(const yd_mesh *mesh, int side) {
    return mesh->first[yd_group_of(side, YD_LIT_CUT)] - mesh->first[yd_group_of(side, YD_SURFACE)];
}

TEST(caves_are_left_out_and_closed_and_the_world_has_no_walls) {
    yd_mesh_input input = input_of(tunnel, (yd_key){});
    yd_mesh mesh;
    mesh_quickly(&input, &mesh);
    assert_int_equal(mesh.faces, WIDTH * WIDTH + 2 * 4 + 2);
    assert_int_equal(mesh.first[YD_GROUPS], 1 + 6);
    assert_int_equal(surface_quads_on(&mesh, YD_WEST), 1); /* what closes the tunnel */

    input.kind = YD_MESH_INTERIOR;
    mesh_quickly(&input, &mesh);
    assert_int_equal(mesh.faces, WIDTH * WIDTH + 20 * 4 + 2);
    assert_int_equal(mesh.first[YD_GROUPS], 1 + 2 * 4 + 2);
    release_input(&input);
}

TEST(plants_that_are_not_drawn_cast_no_shade) {
    yd_cell plant = yd_cell_of_node(YD_PLANT, yd_material_of(name_of(GRASS), 0));
    yd_draft *draft = yd_draft_create();
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        draft->indices[cell] = yd_draft_intern(draft, &plant);
        draft->lights[cell] = YD_SUNLIGHT;
    }
    yd_mesh_input input = {.skins = skins, .around[YD_MIDDLE] = yd_draft_finish_leaf(draft)};
    yd_grid *grid = YD_NEW(yd_grid, 1);
    yd_corner_lights corners;
    yd_grid_fill(grid, &input);
    yd_grid_light_corners(grid, yd_grid_at(8, 8, 8), &corners);
    assert_close(corners.day[0], YD_SUNLIGHT, 1e-5);
    free(grid);
    release_input(&input);
    yd_draft_destroy(draft);
}

static yd_look guess(const void *, yd_string name) { return yd_guess_look(name); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planes_are_looked_up_in_palettes_of_any_size),
        cmocka_unit_test(the_mesher_agrees_with_its_twin),
        cmocka_unit_test(caves_are_left_out_and_closed_and_the_world_has_no_walls),
        cmocka_unit_test(plants_that_are_not_drawn_cast_no_shade),
    };
    yd_names *names = create_test_names();
    skins = yd_skins_create(&(yd_skins_desc){.names = names, .look_of = guess});
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    yd_skins_destroy(skins);
    yd_names_destroy(names);
    return failures;
}

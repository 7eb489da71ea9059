/* The mesher's slow twin looks at every side of every part of every cell, one node of height at a
 * time, with no masks and no merging. Both results are cut into unit squares and compared. */
#include "base/numbers.h"
#include "mesh/mesher.h"
#include "mesh/shape.h"
#include "support/sections.h"

enum { WIDTH = YD_SECTION_WIDTH };

/* Sums that are equal for equal sets of unit squares, in whatever order and pieces they come. */
typedef struct coverage {
    uint64_t area[YD_GROUPS], hash[YD_GROUPS];
} coverage;

static void cover(coverage *sums, int side, int kind, yd_box box, uint16_t name, uint8_t light) {
    box.high[yd_side_axis(side)]++;
    uint64_t surface = (uint64_t)name << 48 | (uint64_t)light << 40;
    for (int x = box.low[YD_X]; x < box.high[YD_X]; x++) {
        for (int y = box.low[YD_Y]; y < box.high[YD_Y]; y++) {
            for (int z = box.low[YD_Z]; z < box.high[YD_Z]; z++) {
                sums->area[yd_group_of(side, kind)]++;
                sums->hash[yd_group_of(side, kind)] +=
                    yd_scatter(surface | (uint64_t)(y << 16 | x << 8 | z));
            }
        }
    }
}

typedef struct seen_cell {
    yd_shape shape;
    uint8_t light;
    bool known, beyond;
    int corner[3];
} seen_cell;

/* `at` may be one cell outside the section. */
static seen_cell look_at(const yd_mesh_input *input, const int at[3]) {
    seen_cell seen = {.light = YD_SUNLIGHT};
    const yd_section *section = input->section;
    for (int axis = 0; axis < 3; axis++) {
        seen.corner[axis] = at[axis] * (axis == YD_Y ? 1 << input->level : YD_QUARTERS);
        if (at[axis] < 0 || at[axis] >= WIDTH) {
            section = input->neighbours[2 * axis + (at[axis] > 0)];
            seen.beyond = true;
        }
    }
    int index = yd_cell_at(at[0] & (WIDTH - 1), at[1] & (WIDTH - 1), at[2] & (WIDTH - 1));
    seen.known = section && yd_cell_known(yd_section_cell(section, index));
    if (seen.known) {
        const yd_cell *cell = yd_section_cell(section, index);
        seen.light = *yd_section_lights(section, index) | (input->unlit ? YD_SUNLIGHT : 0);
        seen.shape = yd_shape_of(cell, input->level, input->interior);
        if (seen.light == 0 && !input->interior && !(seen.shape.traits & YD_SHAPE_FULL)) {
            seen.shape = yd_shape_sealed(cell, input->level);
        }
    }
    return seen;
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

static void cover_face_slowly(coverage *sums, const seen_cell *own, const yd_part *part, int side,
                              const seen_cell *next) {
    int axis = yd_side_axis(side);
    yd_box face = box_of(own, part);
    face.low[axis] = face.high[axis] = yd_side_sign(side) > 0 ? face.high[axis] : face.low[axis];
    bool on_edge = face.low[axis] == yd_max(own->corner[axis], next->corner[axis]);
    const seen_cell *front = on_edge ? next : own;
    if (!front->known && (side != YD_UP || part->name == 0)) {
        return;
    }
    if (front->beyond && front->shape.part_count > 0) {
        cover(sums, side, front->light ? YD_LIT_CUT : YD_DARK_CUT, face,
              front->light ? part->name : 0, front->light);
    }
    for (int y = face.low[YD_Y]; y < yd_max(face.high[YD_Y], face.low[YD_Y] + 1); y++) {
        yd_box strip = face;
        strip.low[YD_Y] = y;
        strip.high[YD_Y] = axis == YD_Y ? y : y + 1;
        if (!hides(front, strip, side, part->clear)) {
            cover(sums, side, YD_SURFACE, strip, part->name, front->light);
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
                cover_face_slowly(&sums, &own, &own.shape.parts[i], side, &next);
            }
        }
    }
    return sums;
}

static coverage mesh_quickly(const yd_mesh_input *input, yd_mesh *mesh) {
    coverage sums = {};
    yd_mesher *mesher = yd_mesher_create();
    const yd_quad *quads = yd_mesher_run(mesher, input, mesh);
    for (int group = 0; group < YD_GROUPS; group++) {
        for (uint32_t i = mesh->first[group]; i < mesh->first[group + 1]; i++) {
            assert_int_equal(quads[i].side, group / YD_GROUP_KINDS);
            cover(&sums, quads[i].side, group % YD_GROUP_KINDS, yd_quad_box(&quads[i]),
                  quads[i].name, quads[i].light);
        }
    }
    yd_mesher_destroy(mesher);
    return sums;
}

static yd_mesh_input input_of(landscape *land, yd_key key) {
    yd_mesh_input input = {.level = key.level, .section = section_of(land, key)};
    for (int side = 0; side < YD_SIDES; side++) {
        input.neighbours[side] = section_of(land, yd_key_neighbour(key, side));
    }
    return input;
}

static void release_input(const yd_mesh_input *input) {
    yd_section_release(input->section);
    for (int side = 0; side < YD_SIDES; side++) {
        yd_section_release(input->neighbours[side]);
    }
}

TEST(the_mesher_agrees_with_its_twin) {
    for (int trial = 0; trial < 6; trial++) {
        reshuffle_jumble((uint64_t)trial);
        yd_key key = {{trial, -(trial == 2), 0}, trial / 2};
        yd_mesh_input input = input_of(trial % 2 ? rolling_hills : jumble, key);
        for (int mode = 0; mode < 3; mode++) {
            input.interior = mode == 1;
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
    assert_int_equal(yd_mesh_quad_count(&mesh), 1 + 6);
    assert_int_equal(surface_quads_on(&mesh, YD_WEST), 1); /* what closes the tunnel */

    input.interior = true;
    mesh_quickly(&input, &mesh);
    assert_int_equal(mesh.faces, WIDTH * WIDTH + 20 * 4 + 2);
    assert_int_equal(yd_mesh_quad_count(&mesh), 1 + 2 * 4 + 2);
    release_input(&input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mesher_agrees_with_its_twin),
        cmocka_unit_test(caves_are_left_out_and_closed_and_the_world_has_no_walls),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

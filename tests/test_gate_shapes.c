/* A gate's geometry and timeline against their published numbers.
 * Those are written out here, and not taken from the headers. */
#include "base/numbers.h"
#include "gate/dial.h"
#include "gate/horizon.h"
#include "gate/model.h"
#include "support/testing.h"

constexpr double CLOSE = 1e-5;

static yd_gate gate_at(double ticks) {
    return (yd_gate){.address = "AK+0Q9A", .ticks = ticks, .kawoosh = true};
}

/* The model */

typedef void builder(yd_ring_vertices *vertices, int level);

typedef struct extent {
    size_t quads;
    float inner, outer, rear, front;
} extent;

static extent extent_of(builder *build) {
    yd_ring_vertices vertices = {};
    build(&vertices, 0);
    extent found = {vertices.count / 4, INFINITY, 0, INFINITY, -INFINITY};
    for (size_t i = 0; i < vertices.count; i++) {
        const float *point = vertices.items[i].position;
        found.inner = fminf(found.inner, hypotf(point[0], point[1]));
        found.outer = fmaxf(found.outer, hypotf(point[0], point[1]));
        found.rear = fminf(found.rear, point[2]);
        found.front = fmaxf(found.front, point[2]);
    }
    free(vertices.items);
    return found;
}

static void assert_extent(extent found, extent expected) {
    assert_int_equal(found.quads, expected.quads);
    assert_close(found.inner, expected.inner, CLOSE);
    assert_close(found.outer, expected.outer, CLOSE);
    assert_close(found.rear, expected.rear, CLOSE);
    assert_close(found.front, expected.front, CLOSE);
}

static int count_points(const yd_ring_vertices *vertices, double radius, double z) {
    int count = 0;
    for (size_t i = 0; i < vertices->count; i++) {
        const float *point = vertices->items[i].position;
        count += fabs(hypotf(point[0], point[1]) - radius) + fabs(point[2] - z) < CLOSE;
    }
    return count;
}

TEST(the_shell_and_the_band_have_their_dimensions) {
    assert_extent(extent_of(yd_ring_add_shell), (extent){304, 2.75F, 3.5F, -0.15F, 0.15F});
    assert_extent(extent_of(yd_ring_add_band),
                  (extent){38, 2.8921875F, 3.2078125F, 0.134375F, 0.134375F});
    yd_ring_vertices shell = {};
    yd_ring_add_shell(&shell, 0);
    const double edges[][2] = {{3.2, 0.15}, {2.9, 0.15}, {2.75, 0.0875}, {2.75, -0.0875}};
    for (size_t i = 0; i < YD_COUNT(edges); i++) {
        assert_int_equal(count_points(&shell, edges[i][0], edges[i][1]), 4 * 38);
    }
    free(shell.items);
}

TEST(nine_chevrons_have_their_dimensions_and_slide_toward_the_centre) {
    yd_ring_vertices vertices = {};
    yd_ring_add_chevrons(&vertices, 0);
    assert_int_equal(count_points(&vertices, hypot(3.5625, 0.25), 0.2125), 9 * 2 * 3);
    assert_int_equal(count_points(&vertices, hypot(3.2 - 1.0 / 18, 0.125), 0.2125), 9 * 2 * 3);
    assert_int_equal(count_points(&vertices, hypot(3.5625, 0.25 - 1.0 / 12), 0.2125 + 1.0 / 256),
                     9 * 2);
    for (size_t i = 0; i < vertices.count; i++) {
        const yd_ring_vertex *vertex = &vertices.items[i];
        double degrees = 90 + 40 * vertex->chevron;
        double stands = yd_degrees(atan2f(vertex->position[1], vertex->position[0]));
        assert_true(fabs(remainder(stands - degrees, 360)) < 4.1);
        assert_close(vertex->slide[0], -cos(yd_radians(degrees)) / 8, CLOSE);
        assert_close(vertex->slide[1], -sin(yd_radians(degrees)) / 8, CLOSE);
    }
    free(vertices.items);
}

static yd_ring_vertices whole_model(int level) {
    yd_ring_vertices vertices = {};
    yd_ring_add_shell(&vertices, level);
    yd_ring_add_band(&vertices, level);
    yd_ring_add_chevrons(&vertices, level);
    return vertices;
}

TEST(every_normal_is_square_to_its_quad_on_the_side_that_it_is_wound_for) {
    for (int level = 0; level < YD_GATE_LEVELS; level++) {
        yd_ring_vertices model = whole_model(level);
        for (size_t i = 0; i < model.count; i++) {
            yd_ring_vertex *quad = &model.items[i / 4 * 4];
            vec3 edges[2];
            vec3 normal;
            glm_vec3_sub(quad[(i + 1) % 4].position, quad[i % 4].position, edges[0]);
            glm_vec3_sub(quad[(i + 3) % 4].position, quad[i % 4].position, edges[1]);
            glm_vec3_crossn(edges[0], edges[1], normal);
            assert_true(glm_vec3_distance(normal, model.items[i].normal) < 1e-3F);
        }
        free(model.items);
    }
}

/* By the divergence theorem, the volume comes out right only if every face looks outward. */
TEST(the_shell_is_closed_and_faces_outward) {
    for (int level = 0; level < YD_GATE_LEVELS; level++) {
        yd_ring_vertices ring = {};
        yd_ring_add_shell(&ring, level);
        yd_ring_add_band(&ring, level);
        double volume = 0;
        for (yd_ring_vertex *quad = ring.items; quad < ring.items + ring.count; quad += 4) {
            for (int half = 1; half <= 2; half++) {
                vec3 across;
                glm_vec3_cross(quad[half].position, quad[half + 1].position, across);
                volume += glm_vec3_dot(quad[0].position, across) / 6;
            }
        }
        /* A cross-section's area times its mean radius, less the bevels and the sunk track. The
         * band's hidden edges count too. */
        double moment = 0.75 * 0.3 * 3.125;
        double cut = 0.15 * 0.0625 * 2.8 + 0.3 / 64 * 3.05 - 0.134375 / 64 * 3.05 / 3;
        int sides = yd_gate_segments(level);
        assert_close(volume, (moment - (level ? 0 : cut)) * sides * sin(2 * M_PI / sides), 1e-3);
        free(ring.items);
    }
}

/* Dialling */

TEST(chevrons_lock_down_the_right_and_up_the_left_with_the_top_last) {
    const int orders[3][9] = {
        {8, 7, 6, 3, 2, 1, 0}, {8, 7, 6, 3, 2, 1, 5, 0}, {8, 7, 6, 3, 2, 1, 5, 4, 0}};
    for (int glyphs = 7; glyphs <= 9; glyphs++) {
        for (int step = 0; step < glyphs; step++) {
            assert_int_equal(yd_chevron_of_step(step, glyphs), orders[glyphs - 7][step]);
        }
    }
}

static yd_dial dial_at(yd_gate gate, double ticks) {
    gate.ticks = ticks;
    return yd_dial_of(&gate);
}

TEST(each_glyph_spins_for_55_ticks_and_locks_for_10) {
    yd_gate gate = gate_at(0);
    for (int step = 0; step < 7; step++) {
        int chevron = yd_chevron_of_step(step, 7);
        double start = 65 * step;
        double from = dial_at(gate, start).ring_degrees;
        double spin = dial_at(gate, start + 55).ring_degrees - from;
        assert_close(dial_at(gate, start + 55.0 / 3).ring_degrees, from + spin / 4, 1e-3);
        assert_close(dial_at(gate, start + 65).ring_degrees, from + spin, 1e-3);
        assert_true(dial_at(gate, start + 55).locks[chevron] == 0);
        assert_close(dial_at(gate, start + 55 + 10.0 / 3).locks[chevron], 0.25, CLOSE);
        assert_true(dial_at(gate, start + 65).locks[chevron] == 1);
    }
    yd_dial open = dial_at(gate, 455);
    yd_dial later = dial_at(gate, 1e9);
    yd_dial idle = dial_at((yd_gate){}, 300);
    assert_true(open.locks[4] == 0 && open.locks[5] == 0);
    assert_int_equal(open.lit_glyphs, 1 | 1 << 10 | 1 << 16 | 3ULL << 34 | 1ULL << 37);
    assert_memory_equal(&open, &later, sizeof open);
    assert_memory_equal(&idle, &(yd_dial){}, sizeof idle);
}

TEST(each_glyph_arrives_under_its_chevron_and_spins_alternate) {
    seed_chance(1);
    for (int trial = 0; trial < 500; trial++) {
        yd_gate gate = {};
        double earlier = 0;
        int glyphs[7];
        for (int step = 0; step < 7; step++) {
            glyphs[step] = chance(trial % 2 ? 38 : 2);
            gate.address[step] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890-+"[glyphs[step]];
        }
        for (int step = 0; step < 7; step++) {
            double degrees = dial_at(gate, 65 * step + 55).ring_degrees;
            double spin = degrees - dial_at(gate, 65 * step).ring_degrees;
            double stands = degrees + (glyphs[step] + 0.5) * 360 / 38;
            assert_true(fabs(remainder(stands - 90 - 40 * yd_chevron_of_step(step, 7), 360)) <
                        1e-9);
            assert_true(step == 0 ? fabs(spin) <= 180 : spin * earlier < 0 && fabs(spin) <= 360);
            earlier = spin;
        }
    }
}

/* Water */

TEST(the_horizon_ripples_by_its_formulas) {
    yd_gate gate = gate_at(500);
    yd_water_point point = yd_horizon_point(&gate, 0.3, 1);
    double r = 0.3 * 2.86875;
    assert_close(point.position[0], r * cos(1), CLOSE);
    assert_close(point.position[1], r * sin(1), CLOSE);
    assert_close(point.position[2], 0.01 + 0.01503 * (sin(58.1) + 0.45 * cos(35.7)), CLOSE);
    assert_close(point.uv[0],
                 0.5 + 0.15 * cos(1) + 0.012 * cos(1) * sin(65 - 4.2 * r) +
                     0.006 * sin(3) * sin(102 + 2 * r),
                 CLOSE);
    assert_close(point.uv[1],
                 0.5 + 0.15 * sin(1) + 0.012 * sin(1) * cos(60 - 3.8 * r) +
                     0.006 * cos(2) * cos(79 + 2.4 * r),
                 CLOSE);
}

TEST(the_kawoosh_has_its_check_values_and_lasts_18_ticks) {
    const double shapes[] = {1, 0.607, 0.351, 0.156, 0};
    for (int i = 0; i <= 4; i++) {
        assert_close(yd_kawoosh_shape(i / 4.0), shapes[i], 5e-4);
    }
    yd_gate gate = gate_at(455 + 0.14 * 18);
    assert_close(yd_kawoosh_point(&gate, 0, 0).position[2], 0.01 + 3.25 / 2, CLOSE);
    assert_close(yd_kawoosh_point(&gate, 1, 0).position[0], 2.86875 * 0.59, CLOSE);
    gate = gate_at(455 + 5.04);
    assert_close(yd_kawoosh_point(&gate, 0, 0).position[2], 3.26, CLOSE);
    assert_close(yd_kawoosh_point(&gate, 1, 0).position[0], 2.86875, CLOSE);
    gate = gate_at(455 + 0.64 * 18);
    assert_close(yd_kawoosh_point(&gate, 0, 0).position[2], 0.01 + 3.25 * pow(0.5, 0.45), CLOSE);
    assert_close(yd_kawoosh_foam(&gate), pow(0.36, 0.7), CLOSE);
    for (int ticks = 0; ticks < 1200; ticks++) {
        gate = gate_at(ticks);
        assert_int_equal(yd_kawoosh_shows(&gate), ticks >= 455 && ticks < 473);
        gate.kawoosh = false;
        assert_false(yd_kawoosh_shows(&gate));
    }
}

static void assert_same_point(yd_water_point a, yd_water_point b) {
    assert_true(glm_vec3_distance(a.position, b.position) < CLOSE);
    assert_true(glm_vec2_distance(a.uv, b.uv) < CLOSE);
}

TEST(both_discs_meet_themselves_at_the_centre_and_the_seam) {
    seed_chance(2);
    for (int trial = 0; trial < 200; trial++) {
        yd_gate gate = gate_at(chance_between(455, 472.9));
        double out = chance_between(0, 1);
        double angle = chance_between(0, 2 * M_PI);
        assert_same_point(yd_horizon_point(&gate, 0, angle), yd_horizon_point(&gate, 0, 0));
        assert_same_point(yd_kawoosh_point(&gate, 0, angle), yd_kawoosh_point(&gate, 0, 0));
        assert_same_point(yd_horizon_point(&gate, out, 2 * M_PI), yd_horizon_point(&gate, out, 0));
        assert_same_point(yd_kawoosh_point(&gate, out, 2 * M_PI), yd_kawoosh_point(&gate, out, 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shell_and_the_band_have_their_dimensions),
        cmocka_unit_test(nine_chevrons_have_their_dimensions_and_slide_toward_the_centre),
        cmocka_unit_test(every_normal_is_square_to_its_quad_on_the_side_that_it_is_wound_for),
        cmocka_unit_test(the_shell_is_closed_and_faces_outward),
        cmocka_unit_test(chevrons_lock_down_the_right_and_up_the_left_with_the_top_last),
        cmocka_unit_test(each_glyph_spins_for_55_ticks_and_locks_for_10),
        cmocka_unit_test(each_glyph_arrives_under_its_chevron_and_spins_alternate),
        cmocka_unit_test(the_horizon_ripples_by_its_formulas),
        cmocka_unit_test(the_kawoosh_has_its_check_values_and_lasts_18_ticks),
        cmocka_unit_test(both_discs_meet_themselves_at_the_centre_and_the_seam),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Our noise against the real engine's, and its quick forms against its plain ones. */
#include "predict/noise_volume.h"
#include "support/servers.h"

#include <math.h>

enum { SEED = 7, WIDTH = 80, PLACES = 96 };

static test_server server;

static const struct {
    yd_noise noise;
    const char *flags;
} kinds[] = {
    {{4, 70, {600, 600, 600}, 0.6F, 2, 82341, 5, YD_NOISE_DEFAULTS}, "defaults"},
    {{0, 1.5F, {8, 8, 8}, 1, 2, -13, 2, YD_NOISE_DEFAULTS}, "defaults"},
    {{-0.6F, 1, {250, 350, 90}, 0.63F, 1.618F, 5333, 5, 0}, "noeased"},
    {{0.02F, -0.048F, {61, 130, 77}, 0.75F, 2.5F, 2, 3, YD_NOISE_EASED | YD_NOISE_ABSOLUTE},
     "eased, absvalue"},
};

/* Has the engine run some Lua, which is given the noise as `params` and calls `say` on each value.
 * They come back in enough digits to be exact. */
static void ask_engine(size_t kind, const char *lua, float *values, int count) {
    const yd_noise *noise = &kinds[kind].noise;
    const char *answer = order(
        &server,
        "local params = {offset = %.9g, scale = %.9g, spread = vector.new(%g, %g, %g), seed = %d, "
        "octaves = %d, persistence = %.9g, lacunarity = %.9g, flags = '%s'} local said = {} "
        "local function say(value) table.insert(said, ('%%.9g'):format(value)) end "
        "%s return table.concat(said, ' ')",
        noise->offset, noise->scale, noise->spread[0], noise->spread[1], noise->spread[2],
        noise->seed, noise->octaves, noise->persistence, noise->lacunarity, kinds[kind].flags, lua);
    for (int i = 0; i < count; i++) {
        char *rest = nullptr;
        values[i] = strtof(answer, &rest);
        if (rest == answer) {
            fail_with(answer);
        }
        answer = rest;
    }
}

/* Places all over the world, as the Lua below numbers them. Many are on a lattice's lines. */
static float place(int number, int stride) {
    return ((float)number - PLACES / 2.0F) * (float)stride;
}

TEST(a_value_is_the_engines_to_the_bit) {
    for (size_t kind = 0; kind < YD_COUNT(kinds); kind++) {
        float theirs[PLACES];
        ask_engine(kind,
                   "local noise = minetest.get_perlin(params) "
                   "for i = -48, 47 do say(noise:get_2d({x = 600 * i, y = -7 * i})) end",
                   theirs, PLACES);
        for (int i = 0; i < PLACES; i++) {
            float ours = yd_noise_at(&kinds[kind].noise, SEED, place(i, 600), place(i, -7));
            assert_memory_equal(&ours, &theirs[i], sizeof ours);
        }
    }
}

TEST(a_mapchunks_map_is_the_engines_to_the_bit) {
    for (size_t kind = 0; kind < YD_COUNT(kinds); kind++) {
        float theirs[2 * WIDTH];
        ask_engine(kind,
                   "local noise = minetest.get_perlin_map(params, vector.new(80, 80, 1)) "
                   "local map = noise:get_2d_map({x = -29952, y = 1168}) "
                   "for i = 1, 80 do say(map[i][i]) say(map[i][81 - i]) end",
                   theirs, 2 * WIDTH);
        static float ours[WIDTH][WIDTH];
        yd_noise_map(&kinds[kind].noise, SEED, (yd_columns){-29952, 1168, 1, WIDTH}, (float *)ours);
        for (size_t i = 0; i < WIDTH; i++) {
            assert_memory_equal(&ours[i][i], &theirs[2 * i], sizeof(float));
            assert_memory_equal(&ours[i][WIDTH - 1 - i], &theirs[2 * i + 1], sizeof(float));
        }
    }
}

static void assert_near(const yd_noise *noise, float a, float b, float share) {
    assert_close(a, b, share * yd_noise_amplitude(noise));
}

static float point_at(const yd_noise *noise, float x, float y, float z) {
    yd_f32x8 values;
    yd_noise_points(noise, SEED, (yd_f32x8[]){{x}, {y}, {z}}, &values);
    return values[0];
}

TEST(a_value_in_three_dimensions_is_the_engines_but_for_rounding) {
    for (size_t kind = 0; kind < YD_COUNT(kinds); kind++) {
        float theirs[PLACES];
        ask_engine(kind,
                   "local noise = minetest.get_perlin(params) "
                   "for i = -48, 47 do say(noise:get_3d(vector.new(31 * i, 8 * i, -50 * i))) end",
                   theirs, PLACES);
        const yd_noise *noise = &kinds[kind].noise;
        for (int i = 0; i < PLACES; i++) {
            float ours = point_at(noise, place(i, 31), place(i, 8), place(i, -50));
            assert_near(noise, ours, theirs[i], 1e-4F);
        }
    }
}

TEST(a_map_holds_the_value_at_each_column) {
    seed_chance(1);
    for (size_t round = 0; round < 24; round++) {
        yd_noise noise = kinds[round % YD_COUNT(kinds)].noise;
        yd_columns columns = {chance(4000) - 2000, chance(4000) - 2000, 1 << chance(11),
                              1 + chance(35)};
        size_t count = (size_t)yd_columns_count(columns);
        float *persistences = YD_NEW(float, count);
        float *values = YD_NEW(float, count);
        for (size_t i = 0; i < count; i++) {
            persistences[i] = (float)chance(100) / 100;
        }
        yd_noise_map_persisting(&noise, SEED, columns, persistences, values);
        for (int i = 0; i < yd_columns_count(columns); i++) {
            noise.persistence = persistences[i];
            float plain = yd_noise_at(&noise, SEED, (float)yd_column_x(columns, i),
                                      (float)yd_column_z(columns, i));
            assert_near(&noise, values[i], plain, 1e-4F);
            assert_true(fabsf(plain - noise.offset) <= yd_noise_amplitude(&noise));
        }
        free(persistences);
        free(values);
    }
}

TEST(a_profile_is_straight_between_its_knots) {
    const yd_noise *noise = &kinds[2].noise;
    yd_profile profile = yd_profile_create(noise, SEED, INT16_MAX);
    yd_shafts shafts = {.x = {-900}, .z = {33}, .bottom = -400, .top = 700, .threshold = -INFINITY};
    yd_profile_sample(&profile, &shafts);
    assert_in_range(shafts.count, 40, 60);
    int knot = 0;
    for (int y = shafts.bottom; y <= shafts.top; y++) {
        while (shafts.knots[knot + 1].y < (float)y) {
            knot++;
        }
        const yd_knot *ends = &shafts.knots[knot];
        float part = ((float)y - ends[0].y) / (ends[1].y - ends[0].y);
        float between =
            shafts.values.items[knot][0] * (1 - part) + shafts.values.items[knot + 1][0] * part;
        float plain = point_at(noise, -900, (float)y, 33);
        assert_near(noise, between, plain, 1e-5F);
        assert_true(fabsf(plain - point_at(noise, -900, (float)y + 1, 33)) <=
                    yd_noise_steepest(noise));
    }
    free(shafts.values.items);
    yd_profile_destroy(&profile);
}

static int start(void **) {
    server = start_server("noise", (const char *[]){"fixed_map_seed=7", nullptr});
    return 0;
}

static int stop(void **) {
    stop_server(&server);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_is_the_engines_to_the_bit),
        cmocka_unit_test(a_mapchunks_map_is_the_engines_to_the_bit),
        cmocka_unit_test(a_value_in_three_dimensions_is_the_engines_but_for_rounding),
        cmocka_unit_test(a_map_holds_the_value_at_each_column),
        cmocka_unit_test(a_profile_is_straight_between_its_knots),
    };
    return cmocka_run_group_tests(tests, start, stop);
}

/* A player flies over a wood that a real server predicts and then generates, and looks down.
 * tests/mods/grove leaves nothing to chance, so what is real must take over without a trace. */
#include "support/probe.h"
#include "support/studio.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"
#include "render/headless.h"
#include "serve/service.h"
#include "store/export.h"

#include <pthread.h>
#include <unistd.h>

enum { PLAYER_Y = 50, LANE_Z = 32, FAR_NODES = 115, SPLIT_NODES = 32, PIXELS = WIDTH * HEIGHT };

static const double PITCH = -89;
static const int GENERATED[3] = {-60, -3, LANE_Z};
static const int UNGENERATED[3] = {100, -3, -50};

static yd_error error;
static test_server server;
static yd_service *service;
static pthread_t service_thread;
static atomic_bool stop_service;
static yd_session *session;
static yd_headless *context;
static studio set;
static yd_terrain_reader *reader;
static yd_layer_access layer_access;
static yd_draft *draft;

/* Reading. Materials cannot be compared, since the forecast is read with names of its own. */

static const yd_section *composed_at(yd_key key) {
    const yd_section *section = nullptr;
    assert_ok(yd_terrain_read(reader, key, &section, &error), error);
    return section;
}

static const yd_section *predicted_at(yd_key key) {
    yd_provider provider = yd_forecast_provider(yd_session_forecast(session));
    yd_section_query query = {key, false, &layer_access, draft};
    const yd_section *section = nullptr;
    assert_ok(provider.read(provider.context, &query, &section, &error), error);
    return section;
}

static const yd_section *real_at(yd_key key) {
    yd_section_query query = {key, false, &layer_access, draft};
    const yd_section *section = nullptr;
    assert_ok(yd_horizon_read(yd_session_horizon(session), &query, &section, &error), error);
    return section;
}

static yd_cell cell_in(const yd_section *(*layer)(yd_key), const int node[3], int level) {
    const yd_section *section = layer(yd_key_of_node(node, level));
    int cell = yd_cell_around(node, level);
    yd_cell found = section ? *yd_section_cell(section, cell) : (yd_cell){};
    yd_section_release(section);
    return found;
}

static bool is_exact(const yd_cell *cell) {
    return (cell->flags & (YD_CELL_KNOWN | YD_CELL_ROUGH)) == YD_CELL_KNOWN;
}

static bool knows(const yd_section *(*layer)(yd_key), const int node[3], int level) {
    yd_cell cell = cell_in(layer, node, level);
    return is_exact(&cell);
}

static yd_far_state far_state(void) {
    yd_session_state state;
    yd_session_lock(session, &state);
    yd_session_unlock(session);
    assert_false(state.over);
    return state.far;
}

/* Judging */

/* Only a crown may be missing: its tree may stand in land that is not generated yet. */
static void judge_section(yd_key key) {
    const yd_section *composed = composed_at(key);
    const yd_section *predicted = predicted_at(key);
    assert_true(composed || !predicted);
    int cells = predicted ? (predicted->cell_mask | composed->cell_mask) + 1 : 0;
    for (int cell = 0; cell < cells; cell++) {
        const yd_cell *due = yd_section_cell(predicted, cell);
        const yd_cell *shown = yd_section_cell(composed, cell);
        bool is_land = key.at[YD_Y] < 0 && due->ground_top > 0;
        bool is_gap = !yd_cell_known(shown) || (is_land && shown->ground_top == 0);
        bool is_blur = !is_exact(shown) && yd_cell_has_matter(shown);
        if (is_exact(due) && (is_gap || is_blur || yd_cell_top(shown) > yd_cell_top(due))) {
            fail_msg("cell %d of level %d at %d,%d,%d reaches %d, and was predicted to reach %d",
                     cell, key.level, key.at[YD_X], key.at[YD_Y], key.at[YD_Z], yd_cell_top(shown),
                     yd_cell_top(due));
        }
    }
    yd_section_release(predicted);
    yd_section_release(composed);
}

static int count_differing(const yd_image *a, const yd_image *b) {
    int count = 0;
    for (int i = 0; i < PIXELS; i++) {
        count += fabsf(a->depth[i] - b->depth[i]) > 0.5F;
    }
    return count;
}

static void judge_picture(const yd_image *before) {
    yd_image now = draw(&set, (yd_frame_desc){.hours = 12});
    for (int i = 0; i < PIXELS; i++) {
        assert_true(now.depth[i] > 0);
    }
    assert_in_range(before ? count_differing(&now, before) : 0, 0, PIXELS / 100);
    yd_image_destroy(&now);
}

/* Frames */

typedef struct scrutiny {
    bool is_on;
    const yd_image *before; /* which every picture must match; may be null */
} scrutiny;

static int levels_judged;

/* Takes in what has come, as a window does. True if there was nothing, and the view is complete. */
static bool take_frame(scrutiny judge) {
    yd_table changed = {};
    bool has_changed = follow_source(&set, &changed);
    bool is_still = step(&set) && !has_changed;
    for (size_t i = 0; judge.is_on && i < set.view.choices.count; i++) {
        yd_key key = set.view.choices.items[i].tile->key;
        if (yd_table_has(&changed, yd_key_pack(key))) {
            judge_section(key);
            levels_judged |= 1 << key.level;
        }
    }
    if (judge.is_on && !is_still) {
        judge_picture(judge.before);
    }
    yd_table_clear(&changed);
    usleep(is_still ? 30000 : 0);
    return is_still;
}

/* Takes frames until the condition holds, and nothing more is on its way. */
#define AWAIT(judge, condition)                                                                    \
    for (double since_s = yd_now_s();                                                              \
         !take_frame(judge) || !(condition) || far_state().awaited > 0 || !take_frame(judge);) {   \
        keep_waiting(since_s, #condition);                                                         \
    }

static const scrutiny LENIENT = {};
static const scrutiny STRICT = {true, nullptr};

static bool is_in_full_detail(void) {
    const yd_outlook outlook = {.eye = {set.view.settings.camera.pose.eye[YD_X], PLAYER_Y,
                                        set.view.settings.camera.pose.eye[YD_Z]}};
    for (size_t i = 0; i < set.view.choices.count; i++) {
        const yd_tile *tile = set.view.choices.items[i].tile;
        bool has_surface = !(~tile->summary.holds & (YD_HOLDS_MATTER | YD_HOLDS_SUNLIGHT));
        float split_nodes = yd_view_split_distance(&set.view, tile->key);
        if (set.view.choices.items[i].in_view && has_surface && tile->key.level > 0 &&
            yd_outlook_distance(&outlook, tile->key) < split_nodes - 1) {
            return false;
        }
    }
    return set.view.quad_count > 0;
}

static void fly_to(int x, int z, scrutiny judge) {
    order(&server, "player():set_pos(vector.new(%d, %d, %d))", x, PLAYER_Y, z);
    set.view.settings.camera.pose = (yd_pose){{x, PLAYER_Y, z}, 0, -90};
    AWAIT(judge, is_in_full_detail());
}

static void generate(const int node[3]) {
    order(&server, "local at = vector.new(%d, 0, %d) minetest.emerge_area(at, at)", node[YD_X],
          node[YD_Z]);
}

static float depth_below(void) {
    yd_image picture = draw(&set, (yd_frame_desc){.hours = 12});
    float depth = picture.depth[MIDDLE];
    yd_image_destroy(&picture);
    return depth;
}

/* Tests */

TEST(land_that_is_generated_takes_over_with_no_gap_or_double) {
    fly_to(GENERATED[YD_X], LANE_Z, LENIENT);
    AWAIT(LENIENT, knows(real_at, GENERATED, 0));
    static const int stops[] = {-10, 56};
    for (size_t i = 0; i < YD_COUNT(stops); i++) {
        const int below[3] = {stops[i], -3, LANE_Z};
        fly_to(stops[i], LANE_Z, STRICT);
        assert_false(knows(real_at, below, 0));
        assert_true(knows(composed_at, below, 0));
        yd_image before = draw(&set, (yd_frame_desc){.hours = 12});
        generate(below);
        AWAIT(((scrutiny){true, &before}), knows(real_at, below, 0));
        yd_image_destroy(&before);
    }
    assert_int_equal(levels_judged & 3, 3);
}

/* In the layer of crowns, between those corners, at levels 0 to 2. */
static bool has_crowns(const yd_section *(*layer)(yd_key), const int low[3], const int high[3]) {
    for (int level = 0; level <= 2; level++) {
        for (int z = low[YD_Z]; z <= high[YD_Z]; z += 5) {
            for (int x = low[YD_X]; x <= high[YD_X]; x += 5) {
                if (cell_in(layer, (int[]){x, 5, z}, level).coverage > 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* `when` is the Lua function that is given the felling to do. */
static void fell(const int low[3], const int high[3], const char *when) {
    order(&server,
          "local low, high = vector.new(%d, 0, %d), vector.new(%d, 15, %d)\n"
          "%s(function() for _, at in ipairs(minetest.find_nodes_in_area(low, high,\n"
          "    {'group:tree', 'group:leaves'})) do minetest.remove_node(at) end end)",
          low[YD_X], low[YD_Z], high[YD_X], high[YD_Z], when);
}

TEST(a_felled_tree_leaves_no_ghost) {
    const char *found = order(&server, "local at = vector.new(72, 1, 24)\n"
                                       "minetest.load_area(at:subtract(16), at:add(16))\n"
                                       "at = minetest.find_node_near(at, 16, 'grove:trunk')\n"
                                       "return at.x .. ' ' .. at.z");
    char *rest = nullptr;
    const int crown[3] = {(int)strtol(found, &rest, 10) + 1, 5, (int)strtol(rest, nullptr, 10)};
    const int low[3] = {crown[YD_X] - 6, 0, crown[YD_Z] - 6};
    const int high[3] = {crown[YD_X] + 6, 0, crown[YD_Z] + 6};
    fly_to(crown[YD_X], crown[YD_Z], STRICT);
    assert_true(has_crowns(predicted_at, crown, crown) && depth_below() < PLAYER_Y - 4);
    fell(low, high, "pcall");
    AWAIT(STRICT, !has_crowns(composed_at, crown, crown));
    assert_true(depth_below() > PLAYER_Y);
}

/* Neither the engine nor the mod sends the finer levels of a cube of air. */
TEST(nor_does_a_clearing_that_is_all_air) {
    static const int low[3] = {64, 0, 64};
    static const int high[3] = {127, 0, 127};
    assert_true(knows(predicted_at, low, 0) && has_crowns(composed_at, low, high));
    fell(low, high, "minetest.register_on_generated");
    generate(low);
    AWAIT(STRICT, knows(real_at, low, 1));
    AWAIT(STRICT, !has_crowns(composed_at, low, high));
    assert_false(yd_horizon_has(yd_session_horizon(session), yd_key_of_node(low, 0)));
}

static void expect_only_what_is_real(const char *path) {
    yd_source_desc desc = {path, scratch_path("other cache"), YD_MIB, .plain = true};
    yd_source *source = yd_source_open(&desc, &error);
    assert_ok(source && yd_source_refresh(source, &(yd_pyramid_desc){.threads = 1}, &error), error);
    yd_terrain_reader *usual = reader;
    reader = yd_terrain_reader_create(yd_source_terrain(source));
    for (int level = 0; level <= YD_BLOCK_LEVEL; level++) {
        assert_true(cell_in(composed_at, GENERATED, level).flags & YD_CELL_KNOWN);
        assert_int_equal(cell_in(composed_at, UNGENERATED, level).flags, 0);
    }
    yd_terrain_reader_destroy(reader);
    reader = usual;
    yd_source_close(source);
}

TEST(the_store_and_its_export_hold_nothing_predicted) {
    assert_true(knows(composed_at, UNGENERATED, 1));
    expect_only_what_is_real(yd_session_store_folder(session));
    yd_store *store = yd_store_open(yd_session_store_folder(session), &error);
    yd_export_desc desc = {.folder = scratch_path("export")};
    assert_ok(store && yd_store_export(store, &desc, &(yd_export_result){}, &error), error);
    yd_store_close(store);
    expect_only_what_is_real(desc.folder);
}

/* The text after `key` starts with `before`, which becomes `after`, of the same length. */
static void alter_recipe(const char *key, const char *before, const char *after) {
    const char *path = scratch_path("world/yonder/recipe.json");
    char *text = yd_text_load(path, &error);
    assert_ok(text, error);
    memcpy(strstr(strstr(text, key), before), after, strlen(before));
    assert_ok(yd_write_bytes_to_file(path, text, strlen(text), &error), error);
    free(text);
}

static bool shows_only_what_is_real(void) {
    return cell_in(composed_at, UNGENERATED, 2).flags == 0 && knows(composed_at, GENERATED, 2);
}

TEST(a_new_revision_replaces_the_prediction_and_keeps_what_is_real) {
    yd_image before = draw(&set, (yd_frame_desc){.hours = 12});
    yd_cell real = cell_in(composed_at, GENERATED, 1);
    order(&server, "minetest.settings:set('yonder_hidden_areas', '(90,-20,-60) (110,20,-40)')");
    alter_recipe("\"seed\"", "\"1234\"", "\"4321\"");
    static const int beside[3] = {80, -3, -50};
    AWAIT(LENIENT, cell_in(composed_at, UNGENERATED, 1).flags == 0 &&
                       knows(composed_at, beside, 1) && is_in_full_detail());
    yd_image after = draw(&set, (yd_frame_desc){.hours = 12});
    assert_true(count_differing(&after, &before) > PIXELS / 10);
    assert_close(after.depth[MIDDLE], before.depth[MIDDLE], 0.01);
    yd_cell kept = cell_in(composed_at, GENERATED, 1);
    assert_true(real.ground && yd_cell_equal(&kept, &real));
    yd_image_destroy(&after);
    yd_image_destroy(&before);
}

static const char *report(void) {
    return order(&server, "return select(2, minetest.registered_chatcommands.yonder.func('', ''))");
}

TEST(nothing_is_predicted_of_another_mapgen_or_when_it_is_off) {
    static const int beside[3] = {80, -3, -50};
    order(&server, "minetest.settings:set('yonder_predict', 'false')");
    AWAIT(LENIENT, cell_in(composed_at, beside, 1).flags == 0 && shows_only_what_is_real());
    assert_mentions(report(), "Nothing is predicted: yonder_predict is false");

    alter_recipe("\"mapgen\"", "v7", "v6");
    order(&server, "minetest.settings:set('yonder_predict', 'true')");
    AWAIT(LENIENT, strstr(report(), "v6"));
    assert_int_equal(cell_in(composed_at, beside, 1).flags, 0);
}

/* Setting up */

static void *follow(void *) {
    yd_error failure;
    assert_ok(yd_service_follow(service, &stop_service, &failure), failure);
    return nullptr;
}

static void start_serving(void) {
    assert_ok(yd_make_folders(scratch_path("world/worldmods"), &error), error);
    assert_int_equal(symlink(YD_PROJECT "/tests/mods/grove", scratch_path("world/worldmods/grove")),
                     0);
    server = start_server_with_mod(
        "world", (const char *[]){"mg_name=v7", "fixed_map_seed=1234", "yonder_far_distance=1024",
                                  "static_spawnpoint=-60,50,32", "max_block_generate_distance=0",
                                  "max_block_send_distance=5", "active_block_range=0",
                                  "server_map_save_interval=0.3", nullptr});
    generate(GENERATED);
    yd_service_desc desc = {.world = server.folder,
                            .cache_folder = scratch_path("cache"),
                            .threads = 2,
                            .awaits_map = true};
    service = yd_service_create(&desc, &error);
    assert_ok(service, error);
    assert_int_equal(pthread_create(&service_thread, nullptr, follow, nullptr), 0);
    for (double since_s = yd_now_s(); !strstr(report(), "is predicted, in revision");) {
        keep_waiting(since_s, report());
    }
}

static void start_playing(void) {
    yd_session_desc desc = {
        .plain = true,
        .motionless = true,
        .pitch = &PITCH,
        .predicts = true,
        .intent = {.fov = 140, .far_nodes = FAR_NODES + 5, .split_nodes = SPLIT_NODES},
    };
    session = open_session(&server, nullptr, desc);
    await_answer(&server, "return player() ~= nil", "true");
    yd_source_desc source = {yd_session_store_folder(session),
                             scratch_path("cache"),
                             256 * YD_MIB,
                             .plain = true,
                             .horizon = yd_session_horizon(session),
                             .forecast = yd_session_forecast(session)};
    set = open_studio_on(yd_source_open(&source, &error), 64 * YD_MIB);
    yd_view_settings *settings = &set.view.settings;
    settings->camera.fov = 80;
    settings->far_nodes = FAR_NODES;
    settings->detail_pixels = yd_camera_focal_pixels(&settings->camera) / SPLIT_NODES;
}

static int start(void **) {
    setenv("XDG_DATA_HOME", scratch_path("data"), true);
    context = yd_headless_create(&error);
    assert_ok(context, error);
    start_serving();
    start_playing();
    reader = yd_terrain_reader_create(yd_source_terrain(set.source));
    layer_access = yd_layer_access_create(yd_names_create());
    draft = yd_draft_create();
    return 0;
}

static int stop(void **) {
    yd_draft_destroy(draft);
    yd_names_destroy(layer_access.names);
    yd_layer_access_destroy(&layer_access);
    yd_terrain_reader_destroy(reader);
    close_studio(&set);
    yd_session_close(session);
    stop_service = true;
    pthread_join(service_thread, nullptr);
    yd_service_destroy(service);
    stop_server(&server);
    yd_headless_destroy(context);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(land_that_is_generated_takes_over_with_no_gap_or_double),
        cmocka_unit_test(a_felled_tree_leaves_no_ghost),
        cmocka_unit_test(nor_does_a_clearing_that_is_all_air),
        cmocka_unit_test(the_store_and_its_export_hold_nothing_predicted),
        cmocka_unit_test(a_new_revision_replaces_the_prediction_and_keeps_what_is_real),
        cmocka_unit_test(nothing_is_predicted_of_another_mapgen_or_when_it_is_off),
    };
    return cmocka_run_group_tests(tests, start, stop);
}

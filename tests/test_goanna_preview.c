/* The client's end of surface tiles, in simulated time, against a server that the test plays. */
#include "base/numbers.h"
#include "far/goanna_client.h"
#include "sources/guess.h"
#include "support/testing.h"
#include "support/triangles.h"

#define GRANT                                                                                      \
    "far_provider_distance=%d\nfar_rendering=true\nfar_rendering_distance=256\n"                   \
    "surface_revision=" TRIANGLES_REVISION "\nsurface_tiles=%d"

enum { MAX_ASKED = 8, NOTHING = -99999 };

typedef void tile_maker(const yd_goanna_tile *tile, yd_goanna_surface *surface);

static yd_error error;
static yd_horizon *horizon;
static yd_exchange exchange;
static void *client;
static yd_layer_access reading;
static yd_draft *draft;
static yd_goanna_surface surface;

/* Since the last call of `step`, and since joining. */
static yd_goanna_tile asked[MAX_ASKED];
static int asked_count;
static YD_ARRAY(yd_goanna_tile) history;

static yd_class guess(void *, yd_string name) { return yd_guess_class(name); }

static void hear(yd_string text) { assert_ok(yd_goanna_dialect.hear(client, text, &error), error); }

static void take_request(yd_string text) {
    yd_reader rest = yd_reader_of(text);
    if (!yd_string_is(yd_read_until(&rest, '?'), "surface")) {
        return;
    }
    char *reply = yd_format("surface ada%.*s -", (int)rest.left, rest.next);
    yd_goanna_message request;
    assert_true(yd_goanna_message_read(yd_string_of(reply), &request));
    assert_in_range(asked_count, 0, MAX_ASKED - 1);
    asked[asked_count++] = request.tile;
    YD_PUSH(history, request.tile);
    free(reply);
}

static int step(double seconds) {
    exchange.now_s += seconds;
    assert_ok(yd_goanna_dialect.step(client, &error), error);
    asked_count = 0;
    for (size_t i = 0; i < exchange.outgoing.count; i++) {
        take_request(yd_string_of_bytes(&exchange.outgoing.items[i]));
        free(exchange.outgoing.items[i].items);
    }
    exchange.outgoing.count = 0;
    return asked_count;
}

/* With a count of 0 it is sent whole. */
static void send_part(yd_goanna_tile tile, yd_string slice, int part, int count) {
    yd_goanna_message message = {count ? YD_GOANNA_SURFACE_PART : YD_GOANNA_SURFACE,
                                 .player = yd_string_of("ada"),
                                 .tile = tile,
                                 .part = part,
                                 .part_count = count,
                                 .body = slice};
    yd_bytes text = {};
    yd_goanna_message_write(&message, &text);
    hear(yd_string_of_bytes(&text));
    free(text.items);
}

/* Good until the next call. */
static yd_string body_of(yd_goanna_tile tile, tile_maker *make) {
    static yd_bytes body;
    body.count = 0;
    make(&tile, &surface);
    triangles_write(&tile, &surface, &body);
    return yd_string_of_bytes(&body);
}

static void send_tile(yd_goanna_tile tile, tile_maker *make) {
    send_part(tile, body_of(tile, make), 0, 0);
}

/* Answers until nothing is awaited. */
static void serve(tile_maker *make) {
    for (int steps = 0; step(0.001) > 0 || exchange.awaited > 0; steps++) {
        assert_in_range(steps, 0, 500);
        for (int i = 0; i < asked_count; i++) {
            send_tile(asked[i], make);
        }
    }
}

static void leave(void) {
    if (client) {
        yd_goanna_dialect.destroy(client);
        yd_horizon_writer_destroy(exchange.writer);
        yd_horizon_close(horizon);
        yd_forecast_destroy(exchange.forecast);
        free(exchange.outgoing.items);
    }
}

static void grant(int provider_nodes, int version) {
    char *text = yd_format(GRANT, provider_nodes, version);
    hear(yd_string_of(text));
    free(text);
}

static void join(int x, int z, double far_nodes, double split_nodes) {
    leave();
    horizon = yd_horizon_open(nullptr, &error);
    assert_ok(horizon, error);
    exchange = (yd_exchange){
        .player = "ada",
        .writer = yd_horizon_writer_create(horizon),
        .forecast = yd_forecast_create(nullptr),
        .outlook = {{x, 20, z}, {0, 0, 1}, 90, far_nodes, .split_nodes = split_nodes},
        .now_s = 1000,
        .class_of = guess,
    };
    client = yd_goanna_dialect.create(&exchange);
    history.count = 0;
    grant(4096, 2);
}

/* Looking */

static const yd_section *read_section(yd_key key) {
    yd_provider provider = yd_forecast_provider(exchange.forecast);
    const yd_section *section = nullptr;
    yd_section_query query = {key, false, &reading, draft};
    assert_ok(provider.read(provider.context, &query, &section, &error), error);
    return section;
}

typedef struct sight {
    yd_cell cell;
    int light;
} sight;

static sight look_at(int x, int y, int z, int level) {
    const yd_section *section = read_section(yd_key_of_node((int[]){x, y, z}, level));
    int at = yd_cell_at(x >> level & 31, y >> level & 31, z >> level & 31);
    sight seen = {};
    if (section) {
        seen = (sight){*yd_section_cell(section, at), *yd_section_lights(section, at)};
    }
    yd_section_release(section);
    return seen;
}

static const char *name_of(yd_material material) {
    return material ? yd_names_text(reading.names, yd_material_name(material)).text : "none";
}

static const char *node_at(int x, int y, int z) {
    yd_cell cell = look_at(x, y, z, 0).cell;
    return yd_cell_known(&cell) ? name_of(yd_material_of_node(&cell)) : "unknown";
}

/* The highest ground that a view would come to on its way down to that level, as the view goes only
 * to the children that a section names. */
static int ground_within(yd_key key, int x, int z, int level) {
    const yd_section *section = read_section(key);
    int found = NOTHING;
    unsigned children = section ? section->summary.children : 0;
    if (children && key.level > level) {
        int shift = key.level + 4;
        int lower = (x >> shift & 1) | (z >> shift & 1) << 2;
        for (int octant = lower | 2; octant >= lower && found == NOTHING; octant -= 2) {
            found = children >> octant & 1 ? ground_within(yd_key_child(key, octant), x, z, level)
                                           : NOTHING;
        }
    } else {
        for (int y = 0; section && y < YD_SECTION_WIDTH; y++) {
            int at = yd_cell_at(x >> key.level & 31, y, z >> key.level & 31);
            int top = yd_section_cell(section, at)->ground_top;
            found = top ? yd_key_first_node(key, YD_Y) + (y << key.level) + top - 1 : found;
        }
    }
    yd_section_release(section);
    return found;
}

static int ground_at(int x, int z, int level) {
    int found = ground_within(yd_key_of_node((int[]){x, 0, z}, YD_TOP_LEVEL), x, z, level);
    yd_key below = yd_key_of_node((int[]){x, -1, z}, YD_TOP_LEVEL);
    return found == NOTHING ? ground_within(below, x, z, level) : found;
}

/* The captures */

static void replay(int x, int z, const char *const *names) {
    public_path("goanna-v1/README.md");
    join(x, z, 1, 124);
    exchange.player = nullptr;
    for (; *names; names++) {
        char *name = yd_format("goanna-v1/%s.msg", *names);
        yd_bytes message = load_file(public_path(name));
        hear(yd_string_of_bytes(&message));
        free(message.items);
        free(name);
    }
    serve(nullptr);
}

TEST(captured_trees_become_nodes) {
    replay(48, -16, (const char *[]){"surface-v2-trees", nullptr});
    for (int i = 0; i < 64; i += 5) {
        int x = 34 + i % 8 * 4;
        int z = -30 + i / 8 * 4;
        assert_int_equal(ground_at(x, z, 0), triangles_height(x, z));
    }
    assert_string_equal(node_at(52, 17, -8), "default:dirt");
    assert_string_equal(node_at(52, 19, -8), "default:tree");
    assert_string_equal(node_at(52, 22, -8), "default:tree");
    assert_string_equal(node_at(53, 22, -8), "none");
    assert_string_equal(node_at(52, 27, -8), "none");
    sight crown = look_at(52, 26, -8, 0);
    assert_string_equal(name_of(crown.cell.span), "default:leaves");
    assert_true(yd_material_param2(crown.cell.span) == 3 && crown.cell.flags & YD_CELL_LEAFY);
    assert_true(crown.light == YD_SUNLIGHT && look_at(52, 23, -8, 0).light == 13);
}

TEST(captured_cells_of_four_nodes_have_thin_trunks_water_and_an_edge) {
    replay(832, -192, (const char *[]){"surface-v2-step16", nullptr});
    yd_cell trunk = look_at(768 + 68, 6, -256 + 8, 2).cell;
    assert_string_equal(name_of(trunk.span), "default:tree");
    assert_true(trunk.span_top == 4 && trunk.footprint[0] == yd_extent(1, 2));
    yd_cell crown = look_at(768 + 68, 12, -256 + 8, 2).cell;
    assert_true(crown.span_top == 2 && crown.coverage == 255 && yd_cell_span_is_wide(&crown));
    yd_cell sea = look_at(776, 1, -104, 2).cell;
    assert_string_equal(name_of(sea.liquid), "default:water_source");
    assert_true(sea.ground_top == 0 && sea.liquid_top == 2);
    assert_string_equal(name_of(look_at(776, -27, -104, 2).cell.ground), "default:sand");
    assert_true(look_at(768 + 13 * 16, 20, -240, 3).cell.flags & YD_CELL_KNOWN);
    assert_int_equal(look_at(768 + 14 * 16, 20, -240, 3).cell.flags, 0);
}

TEST(a_captured_slab_floats) {
    replay(-2000, 40, (const char *[]){"surface-v2-canopy", nullptr});
    for (int column = 0; column < 4; column++) {
        int x = -2048 + 64 * (column % 2);
        int z = 64 * (column / 2);
        yd_cell cell = look_at(x, 0, z, 6).cell;
        assert_string_equal(name_of(cell.span), "default:leaves");
        assert_true(cell.span_bottom == cell.ground_top + 5 &&
                    cell.span_top == cell.ground_top + 9);
        assert_int_equal(cell.coverage, 249);
    }
}

TEST(captured_parts_keep_every_opening) {
    replay(130, -190,
           (const char *[]){"surface-part-2", "surface-part-0", "surface-part-2", "surface-part-1",
                            nullptr});
    for (int k = 0; k < 6; k++) {
        const yd_section *section = read_section((yd_key){{4, 2 + k / 2, -6}, 0});
        for (int i = 0; i < YD_SECTION_CELLS / 2; i++) {
            int at = k % 2 * YD_SECTION_CELLS / 2 + i;
            int x = 128 + yd_cell_coordinate(at, YD_X);
            int z = -192 + yd_cell_coordinate(at, YD_Z);
            int r = ((31 * x * x + 17 * z * z + 7 * x * z * (k + 1) + 101 * k) % 251 + 251) % 251;
            int above_bottom = i / YD_SECTION_ROWS - r % 8;
            yd_material span = yd_section_cell(section, at)->span;
            assert_int_equal(span ? yd_material_param2(span) : -1,
                             above_bottom >= 0 && above_bottom <= r / 32 ? r : -1);
        }
        yd_section_release(section);
    }
}

/* Asking */

static double distance_to(const yd_goanna_tile *tile) {
    double width = 16.0 * tile->step;
    double x = exchange.outlook.eye[YD_X] + 0.5;
    double z = exchange.outlook.eye[YD_Z] + 0.5;
    return hypot(yd_within(x, tile->x * width, (tile->x + 1) * width) - x,
                 yd_within(z, tile->z * width, (tile->z + 1) * width) - z);
}

static int count_of(int tile_step) {
    int count = 0;
    for (size_t i = 0; i < history.count; i++) {
        count += history.items[i].step == tile_step;
    }
    return count;
}

static void nothing_known(const yd_goanna_tile *, yd_goanna_surface *made) {
    memset(made->samples, 0, sizeof made->samples);
    made->forest.count = 0;
}

TEST(the_overview_comes_first_and_then_near_to_far) {
    join(100, 300, INFINITY, 1e6);
    grant(3000, 1);
    assert_true(exchange.grant.far_nodes == 3000);
    serve(nothing_known);
    for (size_t i = 1; i < history.count; i++) {
        const yd_goanna_tile *last = &history.items[i - 1];
        const yd_goanna_tile *tile = &history.items[i];
        int fall = yd_max(last->step, 16) - yd_max(tile->step, 16);
        assert_true(fall > 0 || (fall == 0 && distance_to(last) < distance_to(tile) + 1e-6));
        assert_true(tile->version == 1 && distance_to(tile) <= fmin(128 * tile->step, 3000));
    }
    for (int tile_step = 4; tile_step <= 16; tile_step *= 2) {
        assert_in_range(count_of(tile_step), 201, 240); /* a circle of eight tiles' radius */
    }
}

TEST(only_what_the_view_needs_is_asked_for) {
    join(100, 300, 700, 20);
    exchange.outlook.eye[YD_Y] = 300;
    serve(triangles_fill);
    assert_true(count_of(128) == 4 && count_of(16) > 0 && count_of(8) == 0 && count_of(4) == 0);

    join(100, 300, 700, 20);
    yd_forecast_destroy(exchange.forecast);
    exchange.forecast = nullptr;
    grant(4096, 2);
    serve(triangles_fill);
    assert_true(history.count == 0 && exchange.grant.far_nodes == 256);
}

/* Drawing */

static int plane_height(int x, int z) { return 200 + (x - 2 * z) / 4; }

/* Some of its finest samples are unknown, and those of step 64 are 3 nodes too high. */
static void plane(const yd_goanna_tile *tile, yd_goanna_surface *made) {
    made->forest.count = 0;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        int x = (16 * tile->x + i % 16) * tile->step + tile->step / 2;
        int z = (16 * tile->z + i / 16) * tile->step + tile->step / 2;
        int height = plane_height(x, z) + 3 * (tile->step == 64);
        made->samples[i] = (yd_goanna_sample){(int16_t)height, INT16_MIN, TRI_GRASS, TRI_DIRT, 0};
        if (tile->step < 16 && i % 7 < 3) {
            made->samples[i] = (yd_goanna_sample){};
        }
    }
}

TEST(a_plane_has_no_hole_or_wall_where_steps_meet) {
    join(0, 0, 600, 12);
    exchange.outlook.eye[YD_Y] = 200;
    serve(plane);
    assert_true(count_of(4) > 0);
    seed_chance(1);
    for (int level = 0; level <= 4; level++) {
        for (int i = 0; i < 16; i++) {
            int size = 1 << level;
            int x = (chance(36) - 18) * size + size / 2;
            int z = (chance(36) - 18) * size + size / 2;
            int excess = ground_at(x, z, level) - plane_height(x, z) - 3 * (level == 4);
            assert_in_range(excess + 1, 0, level == 3 ? 4 : 2); /* reduction takes the highest */
        }
    }
}

/* A flat, with a needle that only the finest samples find, and a hill that only step 64 finds. */
static void surprises(const yd_goanna_tile *tile, yd_goanna_surface *made) {
    made->forest.count = 0;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        made->samples[i] = (yd_goanna_sample){10, INT16_MIN, TRI_GRASS, TRI_DIRT, 0};
    }
    if (tile->x == 0 && tile->z == 0) {
        made->samples[0].ground_y = tile->step == 64 ? 400 : 10;
        made->samples[17].ground_y = tile->step == 4 ? 700 : 10;
    }
}

TEST(finer_samples_raise_peaks_and_take_away_false_ones) {
    join(16, 16, 1, 124);
    serve(surprises);
    assert_int_equal(ground_at(6, 6, 0), 700);
    assert_int_equal(ground_at(8, 6, 0), 355);
    assert_true(ground_at(30, 30, 4) > 200);
    for (int level = 0; level < 4; level++) {
        assert_int_equal(ground_at(30, 30, level), 10);
    }
}

/* A bed at -6 under the sea where x < 16, and a bank at 6 from there on. */
static void shore(const yd_goanna_tile *tile, yd_goanna_surface *made) {
    made->forest.count = 0;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        made->samples[i] = (yd_goanna_sample){6, INT16_MIN, TRI_GRASS, TRI_DIRT, 0};
        if ((16 * tile->x + i % 16) * tile->step < 16) {
            made->samples[i] = (yd_goanna_sample){-6, 4, TRI_SAND, TRI_SANDSTONE, TRI_WATER};
        }
    }
}

TEST(water_reaches_the_slope_of_its_shore) {
    join(16, 16, 1, 124);
    serve(shore);
    for (int x = 13; x < 20; x++) {
        int ground_y = yd_clamp(3 * (x - 16), -6, 6);
        bool is_wet = ground_y < 4;
        assert_string_equal(node_at(x, ground_y, 9),
                            is_wet ? "default:sand" : "default:dirt_with_grass");
        assert_string_equal(node_at(x, ground_y + 1, 9), is_wet ? "default:water_source" : "none");
    }
    assert_string_equal(node_at(13, -7, 9), "default:sandstone");
    assert_true(look_at(13, 4, 9, 0).light == 14 && look_at(13, 0, 9, 0).light == 10);
}

/* A bad network, and a bad server */

/* Leaves the one tile that is wanted in `asked`. */
static yd_goanna_tile ask_for_one(void) {
    join(500, 500, 1, 0);
    assert_int_equal(step(0), 1);
    return asked[0];
}

static bool is_shown(void) {
    step(0.5);
    return ground_at(500, 500, 6) != NOTHING;
}

static void send_slice(yd_goanna_tile tile, int part, int count) {
    yd_string body = body_of(tile, triangles_fill);
    size_t first = body.length * (size_t)part / (size_t)count;
    size_t end = body.length * (size_t)(part + 1) / (size_t)count;
    send_part(tile, (yd_string){body.text + first, end - first}, part, count);
}

static void send_third(yd_goanna_tile tile, int part) { send_slice(tile, part, 3); }

TEST(lost_and_spoiled_parts_are_asked_for_again) {
    yd_goanna_tile tile = ask_for_one();
    send_third(tile, 2);
    send_third(tile, 0);
    assert_true(step(29) == 0 && exchange.awaited == 1);
    assert_int_equal(step(2), 1);
    send_third(tile, 1); /* the other two have been thrown away */
    send_part(tile, yd_string_of("another"), 1, 3);
    send_third(tile, 0);
    send_third(tile, 2);
    send_third(tile, 2);
    assert_false(is_shown());
    send_third(tile, 1);
    assert_true(is_shown());
}

TEST(what_was_not_asked_for_is_discarded) {
    yd_goanna_tile tile = ask_for_one();
    yd_goanna_tile other = tile;
    other.revision[0] = '0';
    send_tile(other, triangles_fill);
    other = tile;
    other.version = 1;
    send_tile(other, triangles_fill);
    other = tile;
    other.x = -1;
    send_tile(other, triangles_fill);
    assert_false(is_shown());
    send_tile(tile, triangles_fill);
    assert_true(is_shown());
    exchange.outlook.eye[YD_X] = -500;
    assert_true(step(0) == 1 && asked[0].x == -1);
}

TEST(assemblies_are_bounded) {
    static char slice[YD_GOANNA_MAX_BODY_BYTES + 1];
    memset(slice, 'A', sizeof slice);
    join(0, 0, 1, 0);
    assert_int_equal(step(0), 4);
    send_third(asked[3], 0);
    send_part(asked[3], (yd_string){slice, sizeof slice}, 0, 3); /* too long to count at all */
    send_third(asked[3], 1);
    send_third(asked[3], 2);
    for (int i = 0; i < 3 * 94; i++) { /* of which 16 MiB has room for 279 */
        send_slice(asked[i % 3], i / 3, 95);
    }
    for (int i = 0; i < 3; i++) {
        send_slice(asked[i], 94, 95);
    }
    assert_int_equal(step(31), 1);
}

TEST(silence_and_nonsense_end_the_waiting) {
    ask_for_one();
    assert_true(step(31) == 1 && step(31) == 1 && exchange.awaited == 1);
    assert_true(step(31) == 0 && exchange.awaited == 0);
    assert_true(step(300) == 1 && exchange.awaited == 0);
    send_tile(asked[0], triangles_fill);
    assert_true(is_shown());

    send_part(ask_for_one(), yd_string_of("default:dirt|AAAA"), 0, 0);
    assert_true(!is_shown() && exchange.awaited == 0 && step(31) == 0);
}

TEST(a_new_revision_drops_the_prediction) {
    yd_goanna_tile tile = ask_for_one();
    send_tile(tile, triangles_fill);
    assert_true(is_shown());
    grant(4096, 2);
    assert_true(is_shown() && history.count == 1);
    hear(yd_string_of("surface_revision=0123456789012345678901234567890123456789"));
    assert_true(!is_shown() && asked_count == 1 && asked[0].revision[0] == '0');
    send_tile(asked[0], triangles_fill);
    assert_true(is_shown());
    hear(yd_string_of("surface_tiles=3"));
    assert_true(!is_shown() && asked_count == 0 && exchange.grant.far_nodes == 256);
}

int main(void) {
    reading = yd_layer_access_create(yd_names_create());
    draft = yd_draft_create();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(captured_trees_become_nodes),
        cmocka_unit_test(captured_cells_of_four_nodes_have_thin_trunks_water_and_an_edge),
        cmocka_unit_test(a_captured_slab_floats),
        cmocka_unit_test(captured_parts_keep_every_opening),
        cmocka_unit_test(the_overview_comes_first_and_then_near_to_far),
        cmocka_unit_test(only_what_the_view_needs_is_asked_for),
        cmocka_unit_test(a_plane_has_no_hole_or_wall_where_steps_meet),
        cmocka_unit_test(finer_samples_raise_peaks_and_take_away_false_ones),
        cmocka_unit_test(water_reaches_the_slope_of_its_shore),
        cmocka_unit_test(lost_and_spoiled_parts_are_asked_for_again),
        cmocka_unit_test(what_was_not_asked_for_is_discarded),
        cmocka_unit_test(assemblies_are_bounded),
        cmocka_unit_test(silence_and_nonsense_end_the_waiting),
        cmocka_unit_test(a_new_revision_drops_the_prediction),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

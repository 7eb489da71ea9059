/* What land is predicted from: recipes, bakes and heightmaps; and the requests that ask for it. */
#include "fuzz/fuzz.h"

#include "base/tree.h"
#include "predict/recipe_built_in.h"
#include "serve/request_queue.h"
#include "sources/game_facts.h"
#include "sources/prediction.h"
#include "support/bakes.h"
#include "support/rasters.h"

/* What opens is trusted from then on, so a little of it is predicted. Takes over both. */
static void predict(yd_recipe *recipe, yd_bake *bake) {
    yd_names *names = yd_names_create();
    yd_prediction_desc desc = {recipe, bake, .names = names, .budget_bytes = 16 * YD_MIB};
    yd_prediction *prediction = yd_prediction_open(&desc, &ignored);
    if (prediction) {
        yd_glimpse glimpses[4];
        yd_predictor_glimpse(yd_prediction_predictor(prediction), (yd_columns){-9, -9, 16, 2},
                             glimpses);
    }
    yd_prediction_close(prediction);
    yd_names_destroy(names);
}

static void sow_recipes(void) {
    static const char MAP_SETTINGS[] =
        "mg_name = v7\nseed = 3\nmgv7_cave_width = 0.09\nmgv7_mount_zero_level = 1\n"
        "mgv7_spflags = mountains, ridges\nmgv7_np_terrain_base = 4, 70, (600, 600, 600), 82341, "
        "5, 0.6, 2\n[end_of_params]\n";
    const char *folder = scratch_path("world");
    yd_world world;
    assert_ok(yd_write_text_into(folder, "world.mt", "gameid = yard\n", &ignored) &&
                  yd_write_text_into(folder, "map_meta.txt", MAP_SETTINGS, &ignored) &&
                  yd_link_into(scratch_path("world/worldmods"), "thicket",
                               YD_PROJECT "/tests/mods/thicket", &ignored) &&
                  yd_world_find_playable(folder, &world, &ignored),
              ignored);
    yd_game_facts_desc desc = {.subject = "thicket",
                               .world = &world,
                               .game = YD_PROJECT "/tests/game",
                               .cache_folder = scratch_path("cache"),
                               .wants_recipe = true};
    yd_game_facts facts;
    assert_ok(yd_game_facts_find(&desc, &facts, &ignored), ignored);
    yd_paths cached = yd_list_folder(scratch_path("cache/games"));
    seed_bytes(load_file(cached.items[0]));
    yd_paths_destroy(&cached);
    yd_recipe_destroy(facts.recipe);
    yd_world_destroy(&world);
}

static void parse_recipe(yd_string input) {
    yd_recipe *recipe = yd_recipe_parse(input, "recipe", &ignored);
    if (recipe) {
        predict(recipe, nullptr);
    }
}

static void open_and_predict(const char *path) {
    yd_bake *bake = yd_bake_open(path, &(yd_bake_desc){}, &ignored);
    if (bake) {
        predict(yd_recipe_for_bakes(), bake);
    }
}

static void sow_diffusion(void) {
    const char *valley = write_valley("valley");
    add_text(VALLEY_MANIFEST);
    add_bytes(load_file(path_within(valley, "minetest.conf")));
    seed_bytes(load_file(path_within(valley, "terrain_diffusion/tiles/t_0_4.bin")));
}

static void parse_diffusion(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    as_file("valley/terrain_diffusion/manifest.json", next_part(&parts));
    as_file("valley/minetest.conf", next_part(&parts));
    as_file("valley/terrain_diffusion/tiles/t_0_4.bin", next_part(&parts));
    open_and_predict(path_within(scratch_folder(), "valley"));
}

static void sow_bakes(void) {
    static const char *const folders[] = {YD_PROJECT "/tests/recordings/format-1/yonder_bake",
                                          YD_PROJECT "/tests/recordings/format-2/yonder_bake"};
    for (size_t i = 0; i < YD_COUNT(folders); i++) {
        yd_bytes tile = load_file(path_within(folders[i], "tiles/0_0.bin"));
        add_bytes(load_file(path_within(folders[i], "manifest.json")));
        add_packed(yd_string_of_bytes(&tile));
        end_seed();
        free(tile.items);
    }
}

static void parse_bake(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    as_file("baked/yonder_bake/manifest.json", next_part(&parts));
    yd_string tile = next_part(&parts);
    as_file("baked/yonder_bake/tiles/0_0.bin", tile);
    as_file("baked/yonder_bake/tiles/1_0.bin", tile);
    open_and_predict(path_within(scratch_folder(), "baked"));
}

static const char *const HEIGHTMAP_NAMES[] = {"land.tif", "land.r32", "N47E011.hgt"};

static double slope(int x, int y, int channel) { return x + 2 * y + channel; }

static void seed_heightmap(char name, const char *path) {
    add_part((yd_string){&name, 1});
    seed_bytes(load_file(path));
}

static void sow_heightmaps(void) {
    enum { GREY = 0, PALETTE = 3, RGBA = 6, SIGNED = 2, FLOAT = 3, GEOGRAPHIC = 2 };
    static const double matrix[16] = {30, [3] = 1000, [5] = -30, [7] = 2000, [15] = 1};
    static const test_png pngs[] = {
        {GREY, 16, .clear_level = 3}, {PALETTE, 8, .interlaced = true}, {RGBA, .bits = 8}};
    static const test_tiff tiffs[] = {
        {.bits = 8, .samples = 2, .planar = true, .has_alpha = true, .matrix = matrix},
        {.format = SIGNED, .bits = 16, .tiled = true, .is_sparse = true, .no_data = "7"},
        {.format = FLOAT,
         .bits = 32,
         .scale = {0.001, 0.001},
         .north = 47,
         .keys = {{1024, GEOGRAPHIC}},
         .metadata = "<Item role=\"scale\">2</Item><Item role=\"offset\">1</Item>"},
    };
    for (size_t i = 0; i < YD_COUNT(pngs); i++) {
        seed_heightmap(0, write_png("seed.png", pngs[i], slope));
        seed_heightmap(0, write_tiff("seed.tif", tiffs[i], slope));
    }
    seed_heightmap(1, write_bytes("seed", (float[9]){1, NAN, 3}, 9 * sizeof(float)));
    seed_heightmap(2, write_bytes("seed", (uint8_t[18]){0x80, 0, 1}, 18));
}

static void parse_heightmap(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    yd_reader choice = yd_reader_of(next_part(&parts));
    const char *name = HEIGHTMAP_NAMES[yd_read_u8(&choice) % YD_COUNT(HEIGHTMAP_NAMES)];
    open_and_predict(as_file(name, with_png_checksums(next_part(&parts))));
}

static void sow_requests(void) {
    for_literals("test_replies.c", "family_", seed_text);
    seed_text("tile_2_128_0_0\n");
}

/* Its land is small and bare, since trees take seconds. */
static yd_reply_kit reply_kit(void) {
    static yd_prediction *volatile prediction; /* or it would seem to leak */
    static yd_serve_rules rules;
    rules = yd_serve_rules_default();
    const char *path = write_bytes("flat.r32", (float[4]){5, 5, 5, 5}, 4 * sizeof(float));
    yd_prediction_desc desc = {yd_recipe_for_bakes(),
                               yd_bake_open(path, &(yd_bake_desc){}, &ignored),
                               .names = yd_names_create(), .budget_bytes = 16 * YD_MIB};
    desc.recipe->decorations.count = 0;
    prediction = yd_prediction_open(&desc, &ignored);
    return (yd_reply_kit){yd_prediction_predictor(prediction), desc.names, &rules,
                          yd_codec_create(desc.names), yd_draft_create()};
}

static void parse_requests(yd_string input) {
    static yd_reply_kit kit;
    kit = kit.predictor ? kit : reply_kit();
    yd_request_list list;
    yd_request_list_take(as_file("asker", input), &list);
    yd_bytes reply = {};
    if (list.count > 0) {
        yd_reply_make(&kit, &list.requests[0], &reply);
    }
    free(reply.items);
}

const fuzz_parser fuzz_parsers[] = {
    {"recipe", sow_recipes, parse_recipe},
    {"diffusion", sow_diffusion, parse_diffusion},
    {"bake", sow_bakes, parse_bake},
    {"heightmap", sow_heightmaps, parse_heightmap},
    {"requests", sow_requests, parse_requests},
    {},
};

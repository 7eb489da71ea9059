/* The assets of a real server: live, in its store and from a recording; and with a texture pack. */
#include "support/maps.h"
#include "support/servers.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/writer.h"
#include "sources/source.h"

#include <unistd.h>
#include <xxhash.h>

static test_server server;
static yd_session *session;
static yd_error error;

static void put_file(const char *folder, const char *name, const char *text) {
    assert_ok(yd_make_folders(scratch_path(folder), &error), error);
    char *path = yd_format("%s/%s", folder, name);
    scratch_file(path, text);
    free(path);
}

/* Null stands for no such file. */
static void assert_finds(const yd_assets *assets, const char *name, const char *expected) {
    yd_finder finder = yd_assets_finder(assets);
    yd_bytes content = {};
    assert_int_equal(finder.load(finder.context, yd_string_of(name), &content), !!expected);
    assert_true(!expected || yd_string_is(yd_string_of_bytes(&content), expected));
    free(content.items);
}

static const yd_node_def *node_of(const yd_assets *assets, const char *name) {
    return yd_must((void *)yd_assets_node(assets, yd_string_of(name)));
}

static void assert_whole(const yd_assets *assets) {
    assert_non_null(assets);
    assert_ptr_equal(node_of(assets, "old:rock"), node_of(assets, "yard:stone"));
    assert_null(yd_assets_node(assets, yd_string_of("old:nothing")));
    assert_finds(assets, "extra.obj", "a model");
    assert_finds(assets, "extra.jpg", "a photograph");
    assert_finds(assets, "extra.ogg", nullptr);
}

static yd_session *visit(yd_session_desc desc) {
    desc.address = server.address;
    desc.password = "secret";
    desc.may_register = true;
    desc.cache_folder = desc.cache_folder ? desc.cache_folder : scratch_path("cache");
    bool name_is_new = false;
    yd_session *opened = yd_session_open(&desc, &name_is_new, &error);
    assert_ok(opened, error);
    bool placed = false;
    for (double since_s = yd_now_s(); !placed; keep_waiting(since_s, "a place")) {
        const yd_game *game = yd_session_lock(opened, nullptr);
        placed = game->ready && game->placed;
        yd_session_unlock(opened);
    }
    return opened;
}

static yd_source *open_store(const char *pack) {
    yd_source_desc desc = {yd_session_store_folder(session), scratch_path("another cache"), YD_MIB,
                           .texture_pack = pack};
    yd_source *source = yd_source_open(&desc, &error);
    assert_ok(source, error);
    return source;
}

TEST(a_server_gives_its_assets_and_its_store_keeps_them) {
    assert_whole(yd_session_assets(session));
    yd_source *source = open_store(nullptr);
    assert_whole(yd_source_assets(source));
    yd_source_close(source);
}

static yd_sky sky_after(const char *lua) {
    static int count;
    /* The message that is awaited comes last. */
    order(&server, "local p = player() %s p:set_clouds({height = %d})", lua, ++count);
    yd_sky sky = {};
    for (double since_s = yd_now_s(); sky.cloud_height != (float)count;) {
        keep_waiting(since_s, lua);
        sky = yd_session_lock(session, nullptr)->rules.sky;
        yd_session_unlock(session);
    }
    return sky;
}

TEST(the_usual_sky_is_luantis) {
    yd_sky sky = sky_after("p:set_sky({clouds = false}) p:set_sky({clouds = true})"
                           "p:set_sun({}) p:set_moon({}) p:set_stars({})");
    yd_sky usual = yd_usual_sky();
    usual.cloud_height = sky.cloud_height;
    assert_memory_equal(&sky, &usual, sizeof sky);
}

TEST(a_game_has_its_own_sky) {
    yd_sky sky = sky_after("p:set_sky({sky_color = {dawn_horizon = '#010203'}, clouds = false})"
                           "p:set_sun({texture = 'a.png^b.png', scale = 2})"
                           "p:set_moon({visible = false, texture = ('x'):rep(600), scale = 3})"
                           "p:set_stars({count = 7, star_color = '#0a0b0c'})"
                           "p:set_clouds({density = 0.5, speed = {x = 4, z = 5}})");
    assert_int_equal(sky.horizon[YD_DAWN], 0xFF010203);
    assert_string_equal(sky.textures[YD_SUN_PICTURE], "a.png^b.png");
    assert_string_equal(sky.textures[YD_MOON_PICTURE], "");
    assert_true(sky.has_sun && !sky.has_moon && !sky.has_clouds);
    assert_true(sky.sun_scale == 2 && sky.moon_scale == 3 && sky.cloud_density == 0.5F);
    assert_true(sky.star_count == 7 && sky.star_colour == 0xFF0A0B0C);
    assert_true(sky.cloud_speed[0] == 4 && sky.cloud_speed[1] == 5);

    sky = sky_after("p:set_sky({type = 'skybox', textures = {'1', '2', '3', '4', '5', '6'}})");
    assert_int_equal(sky.kind, YD_SKYBOX);
    assert_string_equal(sky.textures[5], "6");
    sky = sky_after("p:set_sky({type = 'plain', base_color = '#112233'})");
    assert_true(sky.kind == YD_PLAIN_SKY && sky.base_colour == 0xFF112233 && !sky.textures[5][0]);
}

TEST(a_texture_pack_comes_first) {
    put_file("luanti/textures/Pack/deep/er", "yard_tile.tga", "the pack's tile");
    put_file("luanti/textures/Pack/_unused", "yard_tile.png", "put aside");
    put_file("luanti/textures/Pack/deep", "extra.png", "farther down");
    put_file("luanti/textures/Pack", "extra.tga", "a lesser format");
    put_file("luanti/textures/Pack", "extra.JPG", "the pack's photograph");
    put_file(
        "luanti/textures/Pack", "override.txt",
        "\xEF\xBB\xBF# A comment\r\n\r\nold:rock  top,Sides,align_world=4\tnew.png^[fill:1,2\r\n"
        "yard:water overlay_front,special2,wield wet.png\r\nyard:sand\r\nno:node * x.png");
    setenv("LUANTI_USER_PATH", scratch_path("luanti"), 1);
    yd_source *source = open_store("pack");
    const yd_assets *assets = yd_source_assets(source);
    assert_finds(assets, "yard_tile.png", "the pack's tile");
    assert_finds(assets, "extra.jpg", "the pack's photograph");
    assert_finds(assets, "extra.obj", "a model");
    const yd_tile_def *tiles = node_of(assets, "yard:stone")->tiles;
    for (int face = 0; face < YD_TILES; face++) {
        const char *expected = face == 1 ? "yard_tile.png" : "new.png^[fill:1,2";
        assert_true(yd_string_is(tiles[face].texture, expected));
        assert_int_equal(tiles[face].world_nodes, face == 1 ? 0 : 4);
    }
    const yd_node_def *water = node_of(assets, "yard:water");
    assert_true(yd_string_is(water->overlays[5].texture, "wet.png") &&
                yd_string_is(water->special_tiles[1].texture, "wet.png"));
    yd_source_close(source);
}

TEST(a_recording_has_assets_if_the_cache_has_its_media) {
    assert_ok(yd_session_leave(session, &error), error);
    yd_session_desc desc = {.replay_path = scratch_path("visit.rec"), .store_name = "replayed"};
    desc.cache_folder = scratch_path("empty cache");
    yd_session *replay = visit(desc);
    assert_null(yd_session_assets(replay));
    yd_session_close(replay);

    put_file("pack", "extra.png", "the pack's");
    desc.cache_folder = nullptr;
    desc.texture_pack = scratch_path("pack");
    replay = visit(desc);
    assert_finds(yd_session_assets(replay), "extra.obj", "a model");
    assert_finds(yd_session_assets(replay), "extra.jpg", "the pack's");
    yd_session_close(replay);
}

/* With its checksum put right, or nothing would get past that. */
static bool opens(yd_string content) {
    yd_bytes file = {};
    yd_write_text(&file, content);
    yd_write_u64(&file, XXH3_64bits(content.text, content.length));
    static const char *path;
    path = path ? path : scratch_path("altered");
    unlink(path);
    assert_ok(yd_write_bytes_to_file(path, file.items, file.count, &error), error);
    free(file.items);
    yd_assets *assets = yd_assets_open(path, nullptr);
    if (assets) {
        yd_finder finder = yd_assets_finder(assets);
        yd_bytes loaded = {};
        finder.load(finder.context, yd_string_of("extra.obj"), &loaded);
        yd_assets_node(assets, yd_string_of("old:rock"));
        free(loaded.items);
    }
    yd_assets_destroy(assets);
    return assets != nullptr;
}

TEST(a_damaged_file_is_survived_and_its_store_still_opens) {
    char *path = yd_format("%s/game.assets", yd_session_store_folder(session));
    yd_bytes file = load_file(path);
    yd_string content = {(const char *)file.items, file.count - sizeof(uint64_t)};
    assert_true(opens(content));
    size_t opened = 0;
    for (size_t size = 0; size < content.length; size++) {
        opened += opens((yd_string){content.text, size});
    }
    assert_in_range(opened, 1, 3); /* those that end between two files */
    seed_chance(1);
    for (int round = 0; round < 200; round++) {
        uint8_t *byte = &file.items[chance((int)content.length)];
        *byte = (uint8_t)~*byte;
        opened += opens(content);
        *byte = (uint8_t)~*byte;
    }
    assert_in_range(opened, 20, 200);

    assert_ok(yd_write_bytes_to_file(path, file.items, 7, &error), error);
    yd_source *source = open_store(nullptr);
    assert_null(yd_source_assets(source));
    yd_source_close(source);
    free(file.items);
    free(path);
}

TEST(two_that_start_together_each_get_their_own_classes) {
    test_map map = create_map(scratch_path("hills"), false);
    put_landscape(&map, rolling_hills, (int[]){0, -2, 0}, (int[]){1, 4, 1});
    sqlite3_close(map.db);
    char *lua =
        yd_format("minetest.register_node(':%s', {drawtype = 'airlike'})", test_node_names[STONE]);
    put_file("hills/worldmods/clear", "init.lua", lua);
    free(lua);
    yd_source *sources[2];
    for (int i = 0; i < 2; i++) {
        yd_source_desc desc = {scratch_path("hills"), scratch_path("cache"), YD_MIB,
                               .plain = i == 1, .game = YD_PROJECT "/tests/game"};
        sources[i] = yd_source_open(&desc, &error);
        assert_ok(sources[i], error);
    }
    for (int i = 0; i < 2; i++) {
        assert_ok(yd_source_refresh(sources[i], &(yd_pyramid_desc){.threads = 1}, &error), error);
        assert_int_equal(yd_source_block_counts(sources[i]).read, 6);
        yd_source_close(sources[i]);
    }
}

static int arrive(void **) {
    setenv("XDG_DATA_HOME", scratch_path("data"), 1);
    put_file("world/worldmods/extra", "init.lua",
             "minetest.register_alias('old:rock', 'yard:stone')"
             "minetest.register_alias('old:nothing', 'yard:nothing')");
    put_file("world/worldmods/extra/models", "extra.obj", "a model");
    put_file("world/worldmods/extra/textures", "extra.jpg", "a photograph");
    put_file("world/worldmods/extra/sounds", "extra.ogg", "a sound");
    server = start_server("world", (const char *[]){nullptr});
    session = visit((yd_session_desc){.record_path = scratch_path("visit.rec")});
    return 0;
}

static int depart(void **) {
    yd_session_close(session);
    stop_server(&server);
    return 0;
}

/* They share one visit, and must run in this order. */
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_gives_its_assets_and_its_store_keeps_them),
        cmocka_unit_test(the_usual_sky_is_luantis),
        cmocka_unit_test(a_game_has_its_own_sky),
        cmocka_unit_test(a_texture_pack_comes_first),
        cmocka_unit_test(a_recording_has_assets_if_the_cache_has_its_media),
        cmocka_unit_test(a_damaged_file_is_survived_and_its_store_still_opens),
        cmocka_unit_test(two_that_start_together_each_get_their_own_classes),
    };
    return cmocka_run_group_tests(tests, arrive, depart);
}

/* What a client can learn through a real server, the mod and `serve`. It asks for everything, and
 * decodes all that it is sent. tests/mods/vault has the scene. */
#include "support/probe.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"
#include "serve/service.h"
#include "terrain/codec.h"

#include <pthread.h>
#include <unistd.h>

enum { FAR = 65536, MAX_WANTS = 128 };

static const int ON_CLIFF[3] = {136, 10, 20};
static const int IN_ROOM[3] = {147, 23, 18}; /* air, beside the lamp */
constexpr char ROOF[] = "{x = 149, y = 28, z = 21}";

static test_server server;
static probe *client;
static yd_service *service;
static pthread_t service_thread;
static atomic_bool stop_service;

/* All that a client has been shown. */
typedef struct haul {
    yd_names *names;
    size_t families; /* of which anything is known */
    yd_material on_cliff, in_room;
    uint8_t light_in_room;
} haul;

/* The node's cell in that section, or -1. */
static int find_cell(yd_key key, const int node[3]) {
    if (yd_key_pack(key) != yd_key_pack(yd_key_of_node(node, 0))) {
        return -1;
    }
    return yd_cell_around(node, 0);
}

static void take_section(haul *seen, yd_codec *codec, yd_key key, const yd_bytes *bytes) {
    const yd_section *section = yd_codec_decode(codec, bytes->items, bytes->count, key.level);
    assert_non_null(section);
    int cell = find_cell(key, ON_CLIFF);
    if (cell >= 0) {
        seen->on_cliff = yd_material_of_node(yd_section_cell(section, cell));
    }
    cell = find_cell(key, IN_ROOM);
    if (cell >= 0) {
        seen->in_room = yd_material_of_node(yd_section_cell(section, cell));
        seen->light_in_room = *yd_section_lights(section, cell);
    }
    yd_section_release(section);
}

static void take_family(haul *seen, yd_codec *codec, yd_keys *wanted) {
    const yd_records *records = &client->records;
    bool any = false;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_key child = yd_key_child(records->parent, octant);
        if (records->children[octant].count > 0) {
            any = true;
            take_section(seen, codec, child, &records->children[octant]);
        }
        if (records->children[octant].count > 0 && child.level > 0) {
            YD_PUSH(*wanted, child);
        }
    }
    seen->families += any;
}

static haul take_everything(void) {
    haul seen = {.names = yd_names_create()};
    yd_codec *codec = yd_codec_create(seen.names);
    yd_keys wanted = {};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        YD_PUSH(wanted, yd_key_root(octant));
    }
    for (size_t asked = 0, answered = 0; answered < wanted.count;) {
        for (; asked < wanted.count && asked - answered < MAX_WANTS; asked++) {
            yd_key key = wanted.items[asked];
            probe_say(client, "want %d %d %d %d\n", key.level, key.at[YD_X], key.at[YD_Y],
                      key.at[YD_Z]);
        }
        yd_record_kind kind = probe_await(client);
        assert_int_not_equal(kind, YD_REFUSED_RECORD);
        if (kind == YD_FAMILY_RECORD) {
            take_family(&seen, codec, &wanted);
            answered++;
        }
    }
    free(wanted.items);
    yd_codec_destroy(codec);
    return seen;
}

/* Decoding meets every name in a section's bytes, whether or not a cell uses it. */
static bool has_name(const haul *seen, const char *name) {
    for (int id = 1; id <= yd_names_count(seen->names); id++) {
        if (yd_string_is(yd_names_text(seen->names, (uint16_t)id), name)) {
            return true;
        }
    }
    return false;
}

static void expect_secrets_kept(const haul *seen) {
    static const char *const secrets[] = {"vault:buried",  "vault:on_cliff", "vault:behind_door",
                                          "vault:in_cave", "vault:in_area",  "vault:named",
                                          "vault:grouped"};
    for (size_t i = 0; i < YD_COUNT(secrets); i++) {
        if (has_name(seen, secrets[i])) {
            fail_msg("the client was sent %s", secrets[i]);
        }
    }
    assert_true(has_name(seen, "vault:open"));
    assert_true(has_name(seen, "vault:entry"));

    /* Filler on a cliff would mark the place as well as the ore itself. */
    assert_string_equal(yd_names_text(seen->names, yd_material_name(seen->on_cliff)).text,
                        "yard:stone");
}

static void expect_room_unseen(const haul *seen) {
    assert_false(has_name(seen, "vault:in_room"));
    assert_false(has_name(seen, "vault:lamp"));
    assert_int_equal(seen->in_room, YD_FILLER);
    assert_int_equal(seen->light_in_room, 0);
}

static bool count_file(void *count, const yd_tree_entry *entry, yd_error *) {
    *(size_t *)count += S_ISREG(entry->status.st_mode);
    return true;
}

TEST(nothing_hidden_is_sent_at_any_level) {
    haul seen = take_everything();
    expect_secrets_kept(&seen);
    expect_room_unseen(&seen);

    size_t files = 0;
    yd_error error;
    yd_tree_walk walk = {.visit = count_file, .context = &files};
    assert_ok(yd_walk_tree(scratch_path("world/yonder/horizon"), &walk, &error), error);
    assert_int_equal(seen.families, files);
    yd_names_destroy(seen.names);
}

/* `changes` is written after the families of all levels. But one edit can be told of twice, so the
 * first news may be of the edit before. */
static haul take_everything_once_the_room_changes(bool to_open) {
    uint64_t room = yd_key_pack(yd_key_of_node(IN_ROOM, 1));
    do {
        probe_await_kind(client, YD_CHANGED_RECORD);
    } while (yd_key_pack(client->records.parent) != room);
    haul seen = take_everything();
    for (double end_s = yd_now_s() + 20;
         has_name(&seen, "vault:in_room") != to_open && yd_now_s() < end_s;) {
        yd_names_destroy(seen.names);
        seen = take_everything();
    }
    return seen;
}

/* This server never saves, so the news can only have come by the mod's `edits`. */
TEST(a_room_shows_only_while_it_is_open_to_the_sky) {
    order(&server, "minetest.load_area(%s) minetest.node_dig(%s, {name = 'yard:stone'})", ROOF,
          ROOF);
    haul opened = take_everything_once_the_room_changes(true);
    expect_secrets_kept(&opened);
    assert_true(has_name(&opened, "vault:in_room"));
    assert_int_equal(opened.in_room, 0);
    assert_int_not_equal(yd_light_by_night(opened.light_in_room), 0);
    yd_names_destroy(opened.names);

    order(&server,
          "local at = {type = 'node', under = %s, above = %s}\n"
          "minetest.item_place_node(ItemStack('yard:stone'), player('spy'), at)",
          ROOF, ROOF);
    haul sealed = take_everything_once_the_room_changes(false);
    expect_secrets_kept(&sealed);
    expect_room_unseen(&sealed);
    yd_names_destroy(sealed.names);
}

static void *follow(void *) {
    yd_error error;
    assert_ok(yd_service_follow(service, &stop_service, &error), error);
    return nullptr;
}

static void build_scene(void) {
    yd_error error;
    assert_ok(yd_make_folders(scratch_path("world/worldmods"), &error), error);
    assert_int_equal(symlink(YD_PROJECT "/tests/mods/vault", scratch_path("world/worldmods/vault")),
                     0);
    server = start_server("world", (const char *[]){"vault_build=true", nullptr});
    await_answer(&server, "return minetest.settings:get('vault_built')", "true");
    stop_server(&server);
}

static int start(void **) {
    build_scene();
    server = start_server_with_mod(
        "world", (const char *[]){"server_map_save_interval=3000", "yonder_far_distance=65536",
                                  "yonder_hidden_areas=(138,29,42) (149,40,53)",
                                  "yonder_hidden_nodes=vault:named, group:private", nullptr});
    yd_error error;
    yd_service_desc desc = {
        .world = server.folder, .cache_folder = scratch_path("cache"), .threads = 1};
    service = yd_service_create(&desc, &error);
    assert_ok(service && yd_service_run_once(service, &error), error);
    assert_int_equal(pthread_create(&service_thread, nullptr, follow, nullptr), 0);

    client = probe_join(&server, "spy");
    probe_say(client, "hello\n");
    while (client->records.far_nodes != FAR || !client->records.followed) {
        probe_await_kind(client, YD_GRANT_RECORD);
    }
    return 0;
}

static int stop(void **) {
    probe_leave(client);
    stop_service = true;
    pthread_join(service_thread, nullptr);
    yd_service_destroy(service);
    stop_server(&server);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_hidden_is_sent_at_any_level),
        cmocka_unit_test(a_room_shows_only_while_it_is_open_to_the_sky),
    };
    return cmocka_run_group_tests(tests, start, stop);
}

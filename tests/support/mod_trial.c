#include "support/mod_trial.h"

#include "base/files.h"
#include "far/lines.h"

test_server trial;

/* Files */

const char *trial_path(const char *name) {
    static char path[512];
    snprintf(path, sizeof path, "%s/yonder/%s", trial.folder, name);
    return path;
}

void put_file(const char *name, yd_string bytes) {
    yd_error error;
    char *folder = yd_format("%s", trial_path(name));
    *strrchr(folder, '/') = '\0';
    assert_ok(yd_make_folders(folder, &error), error);
    save_file(trial_path(name), bytes.text, bytes.length);
    free(folder);
}

void put_text(const char *name, const char *text) { put_file(name, yd_string_of(text)); }

static yd_bytes make_child(int octant, int size) {
    yd_bytes child = {};
    seed_chance((uint64_t)octant + 1);
    for (int i = 0; octant != UNKNOWN_CHILD && i < size; i++) {
        yd_write_u8(&child, (size_t)chance(256));
    }
    return child;
}

yd_bytes make_family(int child_size) {
    yd_bytes file = {};
    yd_bytes lines = {};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_bytes child = make_child(octant, child_size);
        yd_hash_write(&file, yd_string_of_bytes(&child));
        yd_write_u8(&file, octant + 1 < YD_OCTANTS ? ' ' : '\n');
        yd_line_write(&lines, yd_string_of_bytes(&child));
        free(child.items);
    }
    yd_write_text(&file, yd_string_of_bytes(&lines));
    free(lines.items);
    return file;
}

void put_family(const char *name, int child_size) {
    yd_bytes file = make_family(child_size);
    put_file(name, yd_string_of_bytes(&file));
    free(file.items);
}

/* Clients */

void await_grant(probe *client, int far_nodes) {
    do {
        probe_await_kind(client, YD_GRANT_RECORD);
    } while (client->records.far_nodes != far_nodes);
}

probe *greet(const char *player) {
    probe *client = probe_join(&trial, player);
    probe_say(client, "hello\n");
    await_grant(client, TRIAL_FAR);
    return client;
}

yd_record_kind await_reply(probe *client) {
    yd_record_kind kind = YD_NO_RECORD;
    while (kind != YD_FAMILY_RECORD && kind != YD_REFUSED_RECORD) {
        kind = probe_await(client);
    }
    return kind;
}

yd_record_kind ask(probe *client, const char *want) {
    probe_say(client, "want %s\n", want);
    return await_reply(client);
}

void ask_many_times(probe *client, const char *want, int times) {
    yd_bytes text = {};
    for (int i = 0; i < times; i++) {
        yd_write_format(&text, "want %s\n", want);
    }
    probe_say_on(client, client->channel, yd_string_of_bytes(&text));
    free(text.items);
}

void expect_children(const probe *client, int child_size, unsigned kept) {
    assert_int_equal(client->records.kept, kept);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_bytes expected = make_child(octant, kept >> octant & 1 ? 0 : child_size);
        assert_true(yd_strings_equal(yd_string_of_bytes(&client->records.children[octant]),
                                     yd_string_of_bytes(&expected)));
        free(expected.items);
    }
}

void catch_up(probe *client) {
    probe_chat(client, "/privs");
    probe_await_chat(client, "Privileges of");
}

/* The server */

void start_trial(bool with_channels) {
    const char *channels = with_channels ? nullptr : "enable_mod_channels=false";
    trial = start_server_with_mod("world", (const char *[]){"name=boss", "yonder_far_distance=1024",
                                                            "max_block_generate_distance=0",
                                                            "chat_message_limit_per_10sec=0",
                                                            channels, nullptr});
    put_family("horizon/1/0_0/0_0_0", SMALL_CHILD);
    put_family("horizon/2/-1_-1/-1_0_-1", LARGE_CHILD);
}

int stop_trial(void **) {
    stop_server(&trial);
    return 0;
}

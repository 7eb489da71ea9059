/* The clients of bench/crowd. Each fetches a server's whole horizon over and over, coarse first,
 * and chats meanwhile.
 *
 *     crowd WORLD PORT CLIENTS SECONDS
 *
 * Prints what they saw, as JSON. */
#include "support/probe.h"

#include "base/numbers.h"
#include "base/tree.h"

#include <pthread.h>

enum { MAX_CLIENTS = 64, MAX_WANTS = 128, COARSEST_GRANTED = 7 };

constexpr double CHAT_EVERY_S = 0.25;

typedef YD_ARRAY(double) durations;

typedef struct member {
    pthread_t thread;
    char name[40];
    size_t bytes, answered;
    double first_pass_s;
    durations chats_s;
} member;

static test_server server = {.address.host = "127.0.0.1"};
static yd_keys families;
static double seconds;
static pthread_barrier_t all_joined;

static bool note_family(void *, const yd_tree_entry *entry, yd_error *) {
    if (S_ISREG(entry->status.st_mode)) {
        yd_key key = {.level = (int)strtol(&entry->relative[1], nullptr, 10)};
        char *rest = strrchr(entry->path, '/');
        for (int axis = 0; axis < 3; axis++) {
            key.at[axis] = (int)strtol(&rest[1], &rest, 10);
        }
        if (key.level <= COARSEST_GRANTED) {
            YD_PUSH(families, key);
        }
    }
    return true;
}

/* They are listed from the finest up. */
static void ask(probe *client, size_t first, size_t end) {
    yd_bytes text = {};
    for (size_t i = first; i < end; i++) {
        yd_key key = families.items[families.count - 1 - i % families.count];
        yd_write_format(&text, "want %d %d %d %d\n", key.level, key.at[YD_X], key.at[YD_Y],
                        key.at[YD_Z]);
    }
    probe_say_on(client, client->channel, yd_string_of_bytes(&text));
    free(text.items);
}

static void take_replies(member *self, probe *client) {
    for (yd_record_kind kind = YD_NO_RECORD; (kind = probe_read(client)) != YD_NO_RECORD;) {
        assert_int_not_equal(kind, YD_REFUSED_RECORD);
        self->answered += kind == YD_FAMILY_RECORD;
    }
    self->bytes += client->stream.count;
    probe_forget(client);
}

static void time_chat(member *self, probe *client) {
    double said_s = yd_now_s();
    probe_chat(client, "/privs");
    probe_await_chat(client, "Privileges of");
    YD_PUSH(self->chats_s, yd_now_s() - said_s);
}

static void *take_part(void *context) {
    member *self = context;
    probe *client = probe_join(&server, self->name);
    probe_say(client, "hello\n");
    while (client->records.far_nodes == 0) {
        probe_await_kind(client, YD_GRANT_RECORD);
    }
    pthread_barrier_wait(&all_joined);
    double start_s = yd_now_s();
    for (size_t asked = 0; yd_now_s() < start_s + seconds;) {
        if (asked - self->answered <= MAX_WANTS / 2) {
            ask(client, asked, self->answered + MAX_WANTS);
            asked = self->answered + MAX_WANTS;
        }
        if (yd_now_s() > start_s + CHAT_EVERY_S * (double)(self->chats_s.count + 1)) {
            time_chat(self, client);
        }
        probe_listen(client, 0.01);
        take_replies(self, client);
        if (self->first_pass_s == 0 && self->answered >= families.count) {
            self->first_pass_s = yd_now_s() - start_s;
        }
    }
    probe_leave(client);
    return nullptr;
}

static void print_member(const member *self) {
    printf("{\"families\": %zu, \"answered\": %zu, \"bytes\": %zu, \"first_pass_s\": %f, ",
           families.count, self->answered, self->bytes, self->first_pass_s);
    printf("\"chats_s\": [");
    for (size_t i = 0; i < self->chats_s.count; i++) {
        printf("%s%f", i > 0 ? ", " : "", self->chats_s.items[i]);
    }
    puts("]}");
}

int main(int count, char **arguments) {
    static member members[MAX_CLIENTS];
    long clients = count == 5 ? strtol(arguments[3], nullptr, 10) : 0;
    if (clients < 1 || clients > MAX_CLIENTS) {
        fputs("usage: crowd WORLD PORT CLIENTS SECONDS\n", stderr);
        return 2;
    }
    server.address.port = (int)strtol(arguments[2], nullptr, 10);
    seconds = strtod(arguments[4], nullptr);
    yd_error error;
    char *horizon = yd_format("%s/yonder/horizon", arguments[1]);
    assert_ok(yd_walk_tree(horizon, &(yd_tree_walk){.visit = note_family}, &error), error);
    assert_true(families.count > 0);
    free(horizon);

    pthread_barrier_init(&all_joined, nullptr, (unsigned)clients);
    for (int i = 0; i < clients; i++) {
        snprintf(members[i].name, sizeof members[i].name, "client%dof%ld", i + 1, clients);
        assert_int_equal(pthread_create(&members[i].thread, nullptr, take_part, &members[i]), 0);
    }
    for (int i = 0; i < clients; i++) {
        pthread_join(members[i].thread, nullptr);
        print_member(&members[i]);
        free(members[i].chats_s.items);
    }
    return 0;
}

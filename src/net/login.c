/*     we                          the server
 *     hello (until answered)  ->
 *                             <-  hello: the protocol, and how this name logs in
 *     public key              ->      or, for a name that it does not know: new account
 *                             <-  challenge: the salt, and its own key
 *     proof                   ->
 *                             <-  welcome, or denial
 *     language                ->
 */
#include "net/login.h"

#include "base/numbers.h"
#include "base/table.h"
#include "net/srp.h"

#include <errno.h>
#include <sys/random.h>

enum { BLOCK_VERSION = 29 };
enum { BY_LEGACY_PASSWORD = 1, BY_SRP = 2, BY_NEW_ACCOUNT = 4 };

/* A server ignores a hello that comes before its next step. */
constexpr double FIRST_PATIENCE_S = 0.01;
constexpr double MOST_PATIENCE_S = 0.3;
constexpr double LOGIN_S = 30;

typedef struct login {
    yd_link *link;
    yd_srp_user user;
    uint8_t new_salt[YD_SRP_SALT_BYTES];
    yd_welcome *welcome;
    yd_outbox outbox;
    double until_s;
} login;

static void say_hello(login *state) {
    yd_bytes *hello = yd_say(&state->outbox, YD_SAY_HELLO);
    yd_write_u8(hello, BLOCK_VERSION);
    yd_write_u16(hello, 0);
    yd_write_u16(hello, YD_OLDEST_PROTOCOL);
    yd_write_u16(hello, YD_NEWEST_PROTOCOL);
    yd_write_string(hello, yd_string_of(state->user.name));
}

/* Sends what is in the outbox, and waits for the answer. */
static bool await(login *state, int opcode, yd_reader *fields, yd_error *error) {
    double patience_s = FIRST_PATIENCE_S;
    while (yd_now_s() < state->until_s) {
        if (opcode == YD_GOT_HELLO) {
            say_hello(state);
        }
        yd_link_send(state->link, &state->outbox);
        yd_arrival arrival = yd_link_receive(state->link, yd_now_s() + patience_s, fields, error);
        patience_s = fmin(2 * patience_s, MOST_PATIENCE_S);
        if (arrival == YD_LINK_FAILED) {
            return false;
        }
        if (arrival == YD_REPLAY_ENDED) {
            return yd_fail(error, "the recording ends before the login does");
        }
        if (arrival == YD_MESSAGE_ARRIVED && yd_read_u16(fields) == opcode) {
            return true;
        }
    }
    return yd_fail(error, "the server did not finish the login in %.0f seconds", LOGIN_S);
}

static bool check_whole(const yd_reader *fields, yd_error *error) {
    return !fields->failed || yd_fail(error, "the server sent a malformed message during login");
}

static bool greet(login *state, uint32_t *methods, yd_error *error) {
    yd_reader fields;
    if (!await(state, YD_GOT_HELLO, &fields, error)) {
        return false;
    }
    int block_version = yd_read_u8(&fields);
    yd_read_u16(&fields);
    int protocol = state->welcome->protocol = yd_read_u16(&fields);
    *methods = yd_read_u32(&fields);
    /* A server never checks its choice against our oldest. */
    bool supported = protocol >= YD_OLDEST_PROTOCOL && protocol <= YD_NEWEST_PROTOCOL &&
                     block_version == BLOCK_VERSION;
    return check_whole(&fields, error) &&
           (supported ||
            yd_fail(error,
                    "unsupported version: the server speaks protocol %d, and Yonder %d to %d, "
                    "which is Luanti 5.6 and later",
                    protocol, YD_OLDEST_PROTOCOL, YD_NEWEST_PROTOCOL));
}

static void say_new_account(login *state) {
    yd_string salt = {(const char *)state->new_salt, sizeof state->new_salt};
    yd_bytes *message = yd_say(&state->outbox, YD_SAY_NEW_ACCOUNT);
    yd_write_string(message, salt);
    yd_srp_write_verifier(&state->user, salt, message);
    yd_write_u8(message, state->user.password[0] == '\0');
    state->welcome->account = yd_key_of_text(salt);
}

static bool say_proof(login *state, bool legacy, yd_error *error) {
    yd_bytes *key = yd_say(&state->outbox, YD_SAY_PUBLIC_KEY);
    yd_srp_write_public_key(&state->user, key);
    yd_write_u8(key, !legacy);
    yd_reader fields;
    if (!await(state, YD_GOT_CHALLENGE, &fields, error)) {
        return false;
    }
    yd_string salt = yd_read_string(&fields);
    yd_string server_key = yd_read_string(&fields);
    state->welcome->account =
        legacy ? 0 : yd_key_of_text(salt); /* those are salted anew each time */

    yd_srp_user user = state->user;
    char *hashed = legacy ? yd_srp_legacy_password(user.name, user.password) : nullptr;
    user.password = legacy ? hashed : user.password;
    bool safe = yd_srp_write_proof(&user, salt, server_key, yd_say(&state->outbox, YD_SAY_PROOF));
    free(hashed);
    return check_whole(&fields, error) &&
           (safe || yd_fail(error, "the server's key is unsafe, so the password was not used"));
}

static bool authenticate(login *state, uint32_t methods, yd_error *error) {
    if (yd_link_is_replay(state->link)) {
        return true;
    }
    if (methods & (BY_SRP | BY_LEGACY_PASSWORD)) {
        return say_proof(state, !(methods & BY_SRP), error);
    }
    if (methods & BY_NEW_ACCOUNT) {
        say_new_account(state);
        return true;
    }
    return yd_fail(error, "the server offers no way of logging in that Yonder knows");
}

static bool enter(login *state, yd_error *error) {
    yd_reader fields;
    if (!await(state, YD_GOT_WELCOME, &fields, error)) {
        return false;
    }
    yd_read_bytes(&fields, 3 * sizeof(float));
    state->welcome->seed = yd_read_u64(&fields);
    state->welcome->position_interval_s = (float)yd_within(yd_read_f32(&fields), 0.05, 1);
    yd_write_string(yd_say(&state->outbox, YD_SAY_LANGUAGE), yd_string_of(""));
    yd_link_send(state->link, &state->outbox);
    return check_whole(&fields, error);
}

static bool draw_lots(login *state, yd_error *error) {
    return (getentropy(state->user.secret, sizeof state->user.secret) == 0 &&
            getentropy(state->new_salt, sizeof state->new_salt) == 0) ||
           yd_fail(error, "cannot get random numbers: %s", strerror(errno));
}

yd_login_result yd_log_in(yd_link *link, const yd_credentials *credentials, yd_welcome *welcome,
                          yd_error *error) {
    *welcome = (yd_welcome){};
    login state = {
        .link = link,
        .user = {credentials->player, credentials->password, {0}},
        .welcome = welcome,
        .until_s = yd_now_s() + LOGIN_S,
    };
    uint32_t methods = 0;
    if (!draw_lots(&state, error) || !greet(&state, &methods, error)) {
        return yd_link_found_name_busy(link) ? YD_NAME_IS_BUSY : YD_LOGIN_FAILED;
    }
    bool is_new = methods & BY_NEW_ACCOUNT && !(methods & (BY_SRP | BY_LEGACY_PASSWORD));
    if (is_new && !credentials->may_register && !yd_link_is_replay(link)) {
        yd_error_set(error, "the server does not know the name %s; check it, or give --register",
                     credentials->player);
        return YD_NAME_IS_NEW;
    }
    bool ok = authenticate(&state, methods, error) && enter(&state, error);
    yd_outbox_destroy(&state.outbox);
    return ok ? YD_LOGGED_IN : YD_LOGIN_FAILED;
}

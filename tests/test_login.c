/* Logging in to a real server. */
#include "support/servers.h"

#include "net/login.h"

static test_server server;

static yd_login_result try_login(const char *player, const char *password, bool may_register,
                                 yd_error *error) {
    yd_link *link = yd_link_connect(&server.address, error);
    assert_ok(link, *error);
    yd_welcome welcome;
    yd_login_result result =
        yd_log_in(link, &(yd_credentials){player, password, may_register}, &welcome, error);
    yd_link_close(link);
    return result;
}

static void expect_login(const char *player, const char *password, bool may_register) {
    yd_error error;
    assert_ok(try_login(player, password, may_register, &error) == YD_LOGGED_IN, error);
}

static void expect_refusal(const char *player, const char *password, const char *cause) {
    yd_error error;
    assert_int_equal(try_login(player, password, true, &error), YD_LOGIN_FAILED);
    assert_mentions(error.message, cause);
}

TEST(a_new_name_is_registered_only_on_request) {
    yd_error error;
    assert_int_equal(try_login("Newcomer", "pässword", false, &error), YD_NAME_IS_NEW);
    assert_string_equal(order(&server, "return minetest.player_exists('Newcomer')"), "false");
    expect_login("Newcomer", "pässword", true);
    expect_login("Newcomer", "pässword", false);
    expect_refusal("Newcomer", "password", "wrong password");
}

TEST(a_legacy_account_works) {
    order(&server,
          "minetest.set_player_password('Elder', minetest.get_password_hash('Elder', 'old'))");
    expect_login("Elder", "old", false);
    expect_refusal("Elder", "new", "wrong password");
}

/* Numbers with a leading zero byte must not be padded, which fails one or two logins in a hundred.
 */
TEST(five_hundred_logins_in_a_row) {
    expect_login("Regular", "secret", true);
    for (int i = 0; i < 500; i++) {
        expect_login("Regular", "secret", false);
    }
}

static int start(void **) {
    server = start_server("world", (const char *[]){"max_users=1000", nullptr});
    return 0;
}

static int stop(void **) {
    stop_server(&server);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_name_is_registered_only_on_request),
        cmocka_unit_test(a_legacy_account_works),
        cmocka_unit_test(five_hundred_logins_in_a_row),
    };
    return cmocka_run_group_tests(tests, start, stop);
}

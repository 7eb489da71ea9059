#include "support/servers.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 16 };

void keep_waiting(double since_s, const char *for_what) {
    if (yd_now_s() > since_s + 60) {
        fail_msg("gave up waiting for %s", for_what);
    }
    usleep(5000);
}

pid_t spawn(const char *const *arguments, const char *output_path) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        int output = open(output_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        if (output >= 0 && dup2(output, STDOUT_FILENO) >= 0) {
            execvp(arguments[0], (char *const *)arguments);
        }
        _exit(1);
    }
    return child;
}

void end_process(pid_t *process) {
    if (*process > 0) {
        kill(*process, SIGTERM);
        waitpid(*process, nullptr, 0);
    }
    *process = 0;
}

static void read_address(test_server *server, const char *port_path) {
    for (double since_s = yd_now_s(); yd_file_size(port_path) == 0;) {
        keep_waiting(since_s, port_path);
    }
    yd_error error;
    char *port = yd_text_load(port_path, &error);
    assert_ok(port, error);
    char *address = yd_format("luanti://tester@127.0.0.1:%ld", strtol(port, nullptr, 10));
    assert_ok(yd_address_parse(address, &server->address, &error), error);
    free(address);
    free(port);
}

test_server start_server(const char *name, const char *const *settings) {
    test_server server = {.folder = scratch_path(name)};
    const char *arguments[MAX_ARGUMENTS] = {YD_PROJECT "/tools/test-server", server.folder};
    for (int i = 0; settings[i]; i++) {
        arguments[2 + i] = settings[i];
    }
    server.process = spawn(arguments, "/dev/null");
    char *port_path = yd_format("%s/port", server.folder);
    read_address(&server, port_path);
    free(port_path);
    assert_string_equal(order(&server, "return 'running'"), "running");
    return server;
}

void put_relay_before(test_server *server) {
    char port[16];
    snprintf(port, sizeof port, "%d", server->address.port);
    const char *port_path = scratch_path("relay-port");
    server->relay = spawn((const char *[]){YD_RELAY, port, nullptr}, port_path);
    read_address(server, port_path);
}

void stop_server(test_server *server) {
    end_process(&server->process);
    end_process(&server->relay);
}

const char *order(const test_server *server, const char *format, ...) {
    static char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *order_path = yd_format("%s/order", server->folder);
    char *answer_path = yd_format("%s/answer", server->folder);
    yd_error error;
    save_file(order_path, text, strlen(text));
    for (double since_s = yd_now_s(); !yd_path_exists(answer_path);) {
        keep_waiting(since_s, text);
    }
    char *answer = yd_text_load(answer_path, &error);
    assert_ok(answer, error);
    snprintf(text, sizeof text, "%s", answer);
    unlink(answer_path);
    free(answer);
    free(answer_path);
    free(order_path);
    return text;
}

void await_answer(const test_server *server, const char *lua, const char *expected) {
    const char *answer = nullptr;
    for (double since_s = yd_now_s(); strcmp(answer = order(server, "%s", lua), expected) != 0;) {
        keep_waiting(since_s, answer);
    }
}

yd_session *open_session(const test_server *server, const char *player, yd_session_desc desc) {
    desc.address = server->address;
    if (player) {
        snprintf(desc.address.player, sizeof desc.address.player, "%s", player);
    }
    desc.password = "secret";
    desc.may_register = true;
    desc.cache_folder = scratch_path("cache");
    yd_error error;
    yd_session *session = yd_session_open(&desc, &(bool){}, &error);
    assert_ok(session, error);
    return session;
}

/* The command writes to files in memory and not to pipes, so it never waits for us. */
#include "app/launch.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define NEWS_VARIABLE "YONDER_LAUNCHER_FD"

enum { LONGEST_LINE_BYTES = 4096 };

/* Between fork and exec, where another thread may have held any lock. */
[[noreturn]] static void become_command(const yd_launch *launch, const char *const *arguments,
                                        char *const *environment) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing >= 0) {
        dup2(nothing, STDIN_FILENO); /* or it would ask its questions on a terminal */
    }
    dup2(launch->messages, STDERR_FILENO);
    fcntl(launch->news_file, F_SETFD, 0);
    execve("/proc/self/exe", (char *const *)arguments, environment);
    _exit(EXIT_FAILURE);
}

static void close_files(yd_launch *launch) {
    close(launch->messages);
    close(launch->news_file);
}

bool yd_launch_start(yd_launch *launch, const char *const *arguments, const char *password,
                     yd_error *error) {
    *launch = (yd_launch){.messages = memfd_create("messages", MFD_CLOEXEC),
                          .news_file = memfd_create("news", MFD_CLOEXEC)};
    char *news = yd_format(NEWS_VARIABLE "=%d", launch->news_file);
    char *secret = yd_format("YONDER_PASSWORD=%s", password ? password : "");
    YD_ARRAY(char *) environment = {};
    YD_PUSH(environment, news); /* the first of a name is the one that counts */
    YD_PUSH(environment, secret);
    for (char **variable = environ; *variable; variable++) {
        YD_PUSH(environment, *variable);
    }
    YD_PUSH(environment, nullptr);
    pid_t process = launch->messages >= 0 && launch->news_file >= 0 ? fork() : -1;
    if (process == 0) {
        become_command(launch, arguments, environment.items);
    }
    if (process < 0) {
        yd_error_set(error, "cannot start a process: %s", strerror(errno));
        close_files(launch);
    }
    launch->process = process > 0 ? process : 0;
    explicit_bzero(secret, strlen(secret));
    free(secret);
    free(news);
    free(environment.items);
    return process > 0;
}

/* False if there is not a whole one yet. */
static bool read_line(yd_launch *launch) {
    static const char prefix[] = "yonder: ";
    char line[LONGEST_LINE_BYTES + 1] = "";
    ssize_t size = pread(launch->messages, line, LONGEST_LINE_BYTES, launch->messages_read);
    char *end = size > 0 ? memchr(line, '\n', (size_t)size) : nullptr;
    if (!end && size < LONGEST_LINE_BYTES) {
        return false;
    }
    size_t length = end ? (size_t)(end - line) : LONGEST_LINE_BYTES;
    line[length] = '\0';
    launch->messages_read += (off_t)length + (end != nullptr);
    fprintf(stderr, "%s\n", line);
    if (strncmp(line, prefix, strlen(prefix)) == 0) {
        snprintf(launch->message, sizeof launch->message, "%.*s", (int)sizeof launch->message - 1,
                 line + strlen(prefix));
    }
    return true;
}

bool yd_launch_poll(yd_launch *launch) {
    int status = 0;
    bool ended = waitpid(launch->process, &status, WNOHANG) != 0;
    while (read_line(launch)) {
    }
    uint8_t news[8] = {};
    for (ssize_t i = pread(launch->news_file, news, sizeof news, 0); i > 0; i--) {
        launch->news |= news[i - 1];
    }
    if (ended && WIFSIGNALED(status)) {
        snprintf(launch->message, sizeof launch->message, "it was ended by a signal: %s",
                 strsignal(WTERMSIG(status)));
    }
    if (ended) {
        launch->failed = status != 0 && !launch->cancelled;
        launch->process = 0;
        close_files(launch);
    }
    return !ended;
}

void yd_launch_cancel(yd_launch *launch) {
    if (launch->process > 0) {
        kill(launch->process, SIGTERM);
        launch->cancelled = true;
    }
}

void yd_tell_launcher(yd_launch_news news) {
    const char *text = getenv(NEWS_VARIABLE);
    double file = 0;
    if (text && yd_parse_number(text, &file) && file > STDERR_FILENO && file < 1e6) {
        dprintf((int)file, "%c", (char)news);
    }
}

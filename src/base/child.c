/* Nothing of ours runs after SIGKILL, so a warden does the tidying: a process in a session of its
 * own, which holds one end of a pipe and acts when the other closes.
 *
 *     we ── lifeline ──▶ warden ──▶ the program, and what it starts
 */
#include "base/child.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"
#include "base/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_INTERVAL_MS = 10, MAX_FILE_MIB = 256 };

struct yd_child {
    pid_t warden; /* 0 once it has ended */
    int status;   /* the warden's, from then on */
    int lifeline, log;
    yd_bytes output;
};

/* The program's process */

static bool become_program(const yd_child_desc *desc, yd_error *error) {
    if (!yd_make_folders(desc->folder, error) || !desc->furnish(desc->context, error)) {
        return false;
    }
    for (const char *const *change = desc->environment; *change; change++) {
        putenv((char *)*change); /* which removes a name that has no value */
    }
    if (desc->grace_s == 0) { /* this bounds its output too */
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){MAX_FILE_MIB * YD_MIB, MAX_FILE_MIB * YD_MIB});
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){});
    if (chdir(desc->folder) == 0) {
        execv(desc->arguments[0], (char *const *)desc->arguments);
    }
    return yd_fail(error, "%s: cannot run: %s", desc->arguments[0], strerror(errno));
}

[[noreturn]] static void run_program(const yd_child_desc *desc) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, desc->grace_s > 0 ? SIGTERM : SIGKILL);
    signal(SIGTERM, SIG_DFL);
    sigset_t blocked;
    sigemptyset(&blocked);
    if (desc->is_wrapper) { /* ignoring it would not last: flatpak sets a handler of its own */
        sigaddset(&blocked, SIGTERM);
    }
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
    yd_error error;
    if (!become_program(desc, &error)) {
        dprintf(STDERR_FILENO, "%s\n", error.message);
    }
    _exit(EXIT_FAILURE);
}

/* The warden's */

/* It is not reaped here, so that its id stays ours to kill. */
static bool has_exited(pid_t program) {
    siginfo_t found = {};
    return waitid(P_PID, (id_t)program, &found, WEXITED | WNOHANG | WNOWAIT) != 0 || found.si_pid;
}

static void ask_to_stop(pid_t program, double grace_s) {
    kill(-program, SIGTERM);
    for (double until_s = yd_now_s() + grace_s; !has_exited(program) && yd_now_s() < until_s;) {
        usleep(1000 * LOOK_INTERVAL_MS);
    }
}

[[noreturn]] static void run_warden(const yd_child_desc *desc, int lifeline, int log) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing >= 0) {
        dup2(nothing, STDIN_FILENO);
    }
    yd_remove_tree(desc->folder);
    pid_t program = fork();
    if (program == 0) {
        run_program(desc);
    }
    int status = -1;
    if (program > 0) {
        setpgid(program, program);
        while (!has_exited(program) &&
               poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, LOOK_INTERVAL_MS) == 0) {
        }
        if (desc->grace_s > 0) {
            ask_to_stop(program, desc->grace_s);
        }
        kill(-program, SIGKILL);
        waitpid(program, &status, 0);
    }
    if (desc->tidy) {
        desc->tidy(desc->context);
    }
    yd_remove_tree(desc->folder);
    _exit(status == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Ours */

yd_child *yd_child_start(const yd_child_desc *desc, yd_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        yd_error_set(error, "cannot start %s: %s", desc->arguments[0], strerror(errno));
        return nullptr;
    }
    yd_child *child = YD_NEW(yd_child, 1);
    child->lifeline = ends[1];
    child->log = memfd_create("output", MFD_CLOEXEC);
    child->warden = child->log >= 0 ? fork() : -1;
    if (child->warden == 0) {
        close(child->lifeline);
        run_warden(desc, ends[0], child->log);
    }
    if (child->warden < 0) {
        yd_error_set(error, "cannot start %s: %s", desc->arguments[0], strerror(errno));
        yd_child_destroy(child);
        child = nullptr;
    }
    close(ends[0]);
    return child;
}

bool yd_child_stop(yd_child *child) {
    if (child->lifeline >= 0) {
        close(child->lifeline);
        child->lifeline = -1;
    }
    while (child->warden > 0 && waitpid(child->warden, &child->status, 0) < 0 && errno == EINTR) {
    }
    child->warden = 0;
    return child->status == 0;
}

void yd_child_destroy(yd_child *child) {
    if (!child) {
        return;
    }
    yd_child_stop(child);
    if (child->log >= 0) {
        close(child->log);
    }
    free(child->output.items);
    free(child);
}

bool yd_child_has_ended(yd_child *child) {
    if (child->warden > 0 && waitpid(child->warden, &child->status, WNOHANG) != 0) {
        child->warden = 0;
    }
    return child->warden == 0;
}

yd_string yd_child_output(yd_child *child) {
    char piece[4096];
    ssize_t size;
    while ((size = pread(child->log, piece, sizeof piece, (off_t)child->output.count)) > 0) {
        yd_bytes_append(&child->output, piece, (size_t)size);
    }
    return yd_string_of_bytes(&child->output);
}

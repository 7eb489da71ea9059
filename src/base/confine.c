#include "base/confine.h"

#include "base/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* On a busy machine a second of processor time can take many. */
enum { WAITED_PER_SECOND = 15 };

/* How the child tells the parent what became of its task. */
typedef struct mailbox {
    bool finished, succeeded;
    yd_error error;
} mailbox;

static size_t address_space_bytes() {
    char pages[32] = "";
    FILE *status = fopen("/proc/self/statm", "re");
    if (status) {
        pages[fread(pages, 1, sizeof pages - 1, status)] = '\0';
        fclose(status);
    }
    return strtoul(pages, nullptr, 10) * (size_t)getpagesize();
}

#define SET_LIMIT(resource, value) setrlimit(resource, &(struct rlimit){value, value})

[[noreturn]] static void be_child(const yd_confinement *confinement, void *result, mailbox *box) {
    /* None of the parent's handlers may run here. A fault that is blocked just ends the process. */
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGALRM);
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
    signal(SIGALRM, SIG_DFL);
    signal(SIGABRT, SIG_DFL);
    alarm(confinement->seconds * WAITED_PER_SECOND);

    closefrom(0);
    size_t inherited = address_space_bytes();
    if (inherited > 0) {
        SET_LIMIT(RLIMIT_AS, inherited + confinement->memory_bytes);
    }
    SET_LIMIT(RLIMIT_CPU, confinement->seconds);
    SET_LIMIT(RLIMIT_NOFILE, 0);
    prctl(PR_SET_DUMPABLE, 0); /* no core file, and no crash reporter */

    box->succeeded = confinement->task(confinement->context, result, &box->error);
    box->finished = true;
    _exit(0);
}

static bool run_child(const yd_confinement *confinement, void *result, mailbox *box,
                      yd_error *error) {
    pid_t child = fork();
    if (child < 0) {
        return yd_fail(error, "cannot start a process: %s", strerror(errno));
    }
    if (child == 0) {
        be_child(confinement, result, box);
    }
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    if (!box->finished) {
        return yd_fail(error, "it is damaged, or takes too much time or memory");
    }
    return box->succeeded ||
           yd_fail(error, "%.*s", (int)sizeof box->error.message - 1, box->error.message);
}

static void *share(size_t bytes) {
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return yd_must(memory == MAP_FAILED ? nullptr : memory);
}

void *yd_confine(const yd_confinement *confinement, yd_error *error) {
    void *result = share(confinement->result_bytes);
    mailbox *box = share(sizeof *box);
    if (!run_child(confinement, result, box, error)) {
        yd_confined_release(confinement, result);
        result = nullptr;
    }
    munmap(box, sizeof *box);
    return result;
}

void yd_confined_release(const yd_confinement *confinement, void *result) {
    munmap(result, confinement->result_bytes);
}

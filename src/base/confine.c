#include "base/confine.h"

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

/* The only memory that the two processes share. */
typedef struct mailbox {
    size_t bytes;
    bool finished, succeeded;
    yd_error error;
    alignas(max_align_t) char result[];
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

static void set_limit(int resource, rlim_t value) {
    setrlimit(resource, &(struct rlimit){value, value});
}

[[noreturn]] static void be_child(const yd_confinement *confinement, mailbox *box) {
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
        set_limit(RLIMIT_AS, inherited + confinement->memory_bytes);
    }
    set_limit(RLIMIT_CPU, confinement->seconds);
    set_limit(RLIMIT_NOFILE, 0);
    prctl(PR_SET_DUMPABLE, 0); /* no core file, and no crash reporter */

    box->succeeded = confinement->task(confinement->context, box->result, &box->error);
    box->finished = true;
    _exit(0);
}

static bool run_child(const yd_confinement *confinement, mailbox *box, yd_error *error) {
    pid_t child = fork();
    if (child < 0) {
        return yd_fail(error, "cannot start a process: %s", strerror(errno));
    }
    if (child == 0) {
        be_child(confinement, box);
    }
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    if (!box->finished) {
        return yd_fail(error, "it is damaged, or takes too much time or memory");
    }
    return box->succeeded ||
           yd_fail(error, "%.*s", (int)sizeof box->error.message - 1, box->error.message);
}

const void *yd_confine(const yd_confinement *confinement, yd_error *error) {
    size_t bytes = sizeof(mailbox) + confinement->result_bytes;
    mailbox *box = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (box == MAP_FAILED) {
        yd_error_set(error, "cannot share memory: %s", strerror(errno));
        return nullptr;
    }
    bool succeeded = run_child(confinement, box, error);
    box->bytes = bytes; /* only now, when the child can no longer write over it */
    if (!succeeded) {
        yd_confined_release(box->result);
        return nullptr;
    }
    return box->result;
}

void yd_confined_release(const void *result) {
    if (result) {
        mailbox *box = (mailbox *)((char *)result - offsetof(mailbox, result));
        munmap(box, box->bytes);
    }
}

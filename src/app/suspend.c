#include "app/suspend.h"

#include "luanti/map.h"

#include <pthread.h>
#include <signal.h>

static sigset_t stop_signal(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTSTP);
    return signals;
}

static void *wait_for_stops(void *unused) {
    sigset_t signals = stop_signal();
    for (int received = 0; sigwait(&signals, &received) == 0;) {
        yd_maps_pause();
        raise(SIGTSTP);
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr); /* the process stops here */
        pthread_sigmask(SIG_BLOCK, &signals, nullptr);
        yd_maps_resume();
    }
    return unused;
}

void yd_suspend_only_between_reads(void) {
    sigset_t signals = stop_signal();
    pthread_sigmask(SIG_BLOCK, &signals, nullptr); /* for this thread, and all that it starts */
    pthread_t thread;
    if (pthread_create(&thread, nullptr, wait_for_stops, nullptr) == 0) {
        pthread_detach(thread);
    }
}

#include "app/progress_bar.h"

#include "base/numbers.h"

#include <stdio.h>
#include <unistd.h>

static const char FILLED[] = "########################################";
constexpr double BAR_INTERVAL_S = 0.1;
constexpr double LINE_INTERVAL_S = 5;

static void postpone(yd_progress_bar *bar) {
    bar->next_s = yd_now_s() + (bar->on_terminal ? BAR_INTERVAL_S : LINE_INTERVAL_S);
}

yd_progress_bar yd_progress_bar_start(const char *label) {
    yd_progress_bar bar = {.label = label, .on_terminal = isatty(STDERR_FILENO)};
    postpone(&bar);
    return bar;
}

bool yd_progress_bar_report(void *listener, size_t done, size_t total) {
    yd_progress_bar *bar = listener;
    if (yd_now_s() < bar->next_s) {
        return true;
    }
    postpone(bar);
    int percent = (int)(100 * done / total);
    if (bar->on_terminal) {
        int width = (int)sizeof FILLED - 1;
        fprintf(stderr, "\r%s [%-*.*s] %3d%%", bar->label, width, width * percent / 100, FILLED,
                percent);
        bar->showing = true;
    } else {
        yd_log("%s: %d%%", bar->label, percent);
    }
    return true;
}

void yd_progress_bar_end(yd_progress_bar *bar) {
    if (bar->showing) {
        fputs("\r\033[K", stderr);
        bar->showing = false;
    }
}

/* progress_bar.h: progress on standard error: a bar on a terminal, and otherwise a line now and
 * then. Work that ends quickly shows nothing. */
#ifndef YD_PROGRESS_BAR_H
#define YD_PROGRESS_BAR_H

#include "base/jobs.h"

typedef struct yd_progress_bar {
    const char *label;
    bool on_terminal, showing;
    double next_s;
} yd_progress_bar;

yd_progress_bar yd_progress_bar_start(const char *label);

/* Fits yd_progress.report. Always true. */
bool yd_progress_bar_report(void *listener, size_t done, size_t total);

/* Wipes the bar from the terminal. */
void yd_progress_bar_end(yd_progress_bar *bar);

#endif

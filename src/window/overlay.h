/* overlay.h: the text in a window's corner: figures, the latest notice, instruments and help. */
#ifndef YD_OVERLAY_H
#define YD_OVERLAY_H

#include "app/viewer.h"
#include "window/painter.h"

/* All zeroes is how it starts; release it with free(overlay.text). */
typedef struct yd_overlay {
    bool help_shown, figures_hidden, instruments_shown;
    yd_pass_times passes; /* the viewer's, when the text was last made */
    char *text;
    double due_s, notice_ends_s;
    char notice[sizeof(yd_error)];
} yd_overlay;

/* What it tells of. */
typedef struct yd_overlay_facts {
    const yd_viewer *viewer;
    const yd_settings *settings;
    double speed;          /* of a free camera */
    bool position_hidden;  /* by a server */
    const char *recording; /* the file that a path is going into, or null */
    bool changed;          /* so the text should not wait for its turn */
} yd_overlay_facts;

/* Shows it for a few seconds, and logs it. */
[[gnu::format(printf, 2, 3)]]
void yd_overlay_notify(yd_overlay *overlay, const char *format, ...);

void yd_overlay_paint(yd_overlay *overlay, yd_painter *painter, const yd_overlay_facts *facts);

#endif

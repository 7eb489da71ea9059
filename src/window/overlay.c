#include "window/overlay.h"

#include "app/inspecting.h"
#include "base/numbers.h"
#include "window/instrument_panel.h"

#include <stdarg.h>

constexpr double INTERVAL_S = 0.25;
constexpr double NOTICE_S = 5;
constexpr float MARGIN = 18;
constexpr float LEGEND_GAP = 2;

void yd_overlay_notify(yd_overlay *overlay, const char *format, ...) {
    va_list arguments;
    va_start(arguments);
    vsnprintf(overlay->notice, sizeof overlay->notice, format, arguments);
    va_end(arguments);
    yd_log("%s", overlay->notice);
    overlay->notice_ends_s = yd_now_s() + NOTICE_S;
    overlay->due_s = 0;
}

/* In the form of the options that would come back to this place. */
static char *describe_place(const yd_overlay_facts *facts) {
    const yd_pose *pose = &facts->viewer->view.settings.camera.pose;
    int minutes = (int)(facts->viewer->hours * 60 + 1e-6);
    if (facts->position_hidden) {
        return yd_format("the server hides your position");
    }
    return yd_format("eye %.1f,%.1f,%.1f  yaw %.0f  pitch %.0f  time %02d:%02d", pose->eye[0],
                     pose->eye[1], pose->eye[2], pose->yaw, pose->pitch, minutes / 60,
                     minutes % 60);
}

static char *describe_news(const yd_overlay *overlay, const yd_overlay_facts *facts) {
    if (yd_now_s() < overlay->notice_ends_s) {
        return yd_format("%s", overlay->notice);
    }
    char *key =
        yd_binding_caption(&facts->settings->keys[facts->recording ? YD_DO_RECORD : YD_DO_HELP]);
    char *text = facts->recording ? yd_format("recording %s; %s stops", facts->recording, key)
                                  : yd_format("%s for help", key);
    free(key);
    return text;
}

static char *describe(const yd_overlay *overlay, const yd_overlay_facts *facts) {
    const yd_viewer *viewer = facts->viewer;
    char *place = describe_place(facts);
    char *pace = viewer->session
                     ? yd_format("%.1f MiB received", (double)viewer->visit.bytes_received / YD_MIB)
                     : yd_format("%.0f nodes/s", facts->speed);
    char *news = describe_news(overlay, facts);
    char *text = yd_format("%s\n%.1f ms  %zu quads  %s%s\n%s", place, viewer->last_frame_ms,
                           yd_renderer_counts(viewer->renderer).quads, pace,
                           yd_viewer_is_loading(viewer) ? "  loading" : "", news);
    free(place);
    free(pace);
    free(news);
    return text;
}

/* Takes the paragraph. */
static void append(yd_overlay *overlay, char *paragraph) {
    char *before = overlay->text;
    overlay->text = yd_format("%s%s%s", before, before[0] ? "\n\n" : "", paragraph);
    free(before);
    free(paragraph);
}

static void update(yd_overlay *overlay, const yd_overlay_facts *facts) {
    overlay->due_s = yd_now_s() + INTERVAL_S;
    free(overlay->text);
    overlay->text = overlay->figures_hidden ? yd_format("%s", "") : describe(overlay, facts);
    if (overlay->instruments_shown) {
        append(overlay, yd_describe_instruments(facts->viewer, &overlay->passes));
    }
    overlay->passes = facts->viewer->passes;
    if (overlay->help_shown) {
        append(overlay, yd_keys_help(facts->settings->keys,
                                     facts->viewer->session ? YD_WHILE_PLAYING : YD_WHILE_FLYING));
    }
}

static void paint_legend(yd_painter *painter, const yd_viewer *viewer, float top) {
    constexpr uint32_t BLACK = 0xFF000000;
    yd_text_style style = {.padding = 4, .alignment = {1, 1}, .monospaced = true};
    float left = MARGIN - style.padding;
    for (int i = 0; i < YD_INSPECTION_COLOURS; i++) {
        char *meaning = yd_inspection_meaning(viewer, i);
        if (meaning) {
            style.colour = i == 0 ? YD_WHITE : BLACK;
            style.backing = yd_inspection_colours[i];
            left += yd_paint_text(painter, meaning, left, top, &style).width + 2 * style.padding;
        }
        free(meaning);
    }
}

void yd_overlay_paint(yd_overlay *overlay, yd_painter *painter, const yd_overlay_facts *facts) {
    yd_text_style style = {
        .backing = YD_SHADE, .padding = 8, .alignment = {1, 1}, .monospaced = true};
    if (facts->changed || yd_now_s() >= overlay->due_s) {
        update(overlay, facts);
    }
    yd_rect text = yd_paint_text(painter, overlay->text, MARGIN, MARGIN, &style);
    if (!overlay->figures_hidden) {
        paint_legend(painter, facts->viewer, text.y + text.height + 2 * style.padding + LEGEND_GAP);
    }
}

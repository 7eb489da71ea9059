#include "window/places_panel.h"

#include "base/numbers.h"
#include "base/writer.h"
#include "window/errands.h"
#include "window/events.h"
#include "window/map_marks.h"

constexpr int MOST_ROWS = 10;
constexpr float WIDTH = 520;
constexpr float PADDING = 12;
constexpr float TITLE_HEIGHT = 30;
constexpr float HINT_HEIGHT = 60;
constexpr float ICON_WIDTH = 28;
constexpr float NOTE_WIDTH = 150;
constexpr float HINT_MARGIN = 24;
constexpr double HINT_NODES = 64;

/* The panel */

static char *describe_distance(double nodes) {
    return nodes < 1000 ? yd_format("%.0f m", nodes) : yd_format("%.1f km", nodes / 1000);
}

static void paint_row(yd_painter *painter, const yd_viewer *viewer, const yd_place *place,
                      bool is_nearest, yd_rect row) {
    const yd_bookmark *mark = &place->mark;
    float middle = row.y + row.height / 2;
    bool is_busy = mark->has_gate && yd_dialler_call_at(&viewer->places.dialler, &mark->gate);
    if (mark->has_gate) {
        yd_paint_gate_icon(painter, row.x + ICON_WIDTH / 2, middle, is_busy);
    } else {
        yd_paint_bookmark_icon(painter, row.x + ICON_WIDTH / 2, middle);
    }
    yd_rect name = {row.x + ICON_WIDTH, row.y, row.width - ICON_WIDTH - NOTE_WIDTH, row.height};
    yd_paint_typed_line(painter, mark->name, name, false);

    char *distance = describe_distance(yd_nodes_to(viewer, place));
    char *note = yd_format("%s%s", is_nearest ? "nearest, " : "", distance);
    yd_paint_text(painter, note, row.x + row.width - PADDING / 2, middle,
                  &(yd_text_style){.colour = YD_FAINT_COLOUR, .alignment = {-1, 0}});
    free(note);
    free(distance);
}

static void paint_rows(const yd_places_panel *panel, yd_painter *painter, const yd_viewer *viewer,
                       int count) {
    const yd_place *nearest = yd_nearest_gate(viewer);
    yd_rect row = panel->rows;
    row.height = YD_PLACE_ROW_HEIGHT;
    yd_paint_rect(painter, panel->rows, YD_FIELD_COLOUR);
    if (viewer->places.all.count == 0) {
        yd_paint_text(painter, "There are none yet.", row.x + row.width / 2, row.y + row.height / 2,
                      &(yd_text_style){.colour = YD_FAINT_COLOUR});
        return;
    }
    for (int i = panel->first_row; i < panel->first_row + count; i++, row.y += row.height) {
        const yd_place *place = &viewer->places.all.items[i];
        if (i == panel->focus && panel->task != YD_ADDING) {
            yd_paint_rect(painter, row, YD_BUTTON_COLOUR);
        }
        paint_row(painter, viewer, place, place == nearest, row);
    }
}

static void paint_title(const yd_places_panel *panel, yd_painter *painter, size_t total) {
    yd_rect place = {panel->rows.x, panel->rows.y - TITLE_HEIGHT, panel->rows.width,
                     YD_PLACE_ROW_HEIGHT};
    if (panel->task == YD_ADDING || panel->task == YD_RENAMING) {
        char *typed = yd_string_copy(yd_string_of_bytes(&panel->typed));
        yd_paint_rect(painter, place, YD_FIELD_COLOUR);
        yd_paint_frame(painter, place, 1, YD_FOCUS_COLOUR);
        yd_paint_typed_line(painter, typed, place, true);
        free(typed);
        return;
    }
    float middle = place.y + place.height / 2;
    char *count = yd_format("%d of %zu", panel->focus + 1, total);
    yd_paint_text(painter, "Bookmarks and gates", place.x, middle,
                  &(yd_text_style){.alignment = {1, 0}});
    yd_paint_text(painter, total > 0 ? count : "", place.x + place.width, middle,
                  &(yd_text_style){.colour = YD_FAINT_COLOUR, .alignment = {-1, 0}});
    free(count);
}

static const char *hint_for(const yd_places_panel *panel) {
    static const char *const hints[] = {
        [YD_CHOOSING] = "N marks this place. Enter goes to one, and R renames it.\n"
                        "Delete removes it. G gives it a gate, or takes that away.\n"
                        "D dials it from the nearest gate. H hangs up. Esc closes.",
        [YD_ADDING] = "Type a name for this place, and press Enter. Esc goes back.",
        [YD_RENAMING] = "Type its new name, and press Enter. Esc goes back.",
        [YD_REMOVING] = "Press Delete again to remove it. Esc keeps it.",
    };
    return panel->remark.message[0] ? panel->remark.message : hints[panel->task];
}

void yd_places_panel_paint(yd_places_panel *panel, yd_painter *painter, const yd_viewer *viewer,
                           yd_rect window) {
    int total = (int)viewer->places.all.count;
    float width = fminf(WIDTH, window.width) - 2 * PADDING;
    bool is_usual = !panel->remark.message[0] && panel->task != YD_REMOVING;
    yd_text_style style = {.colour = is_usual ? YD_FAINT_COLOUR : YD_FOCUS_COLOUR,
                           .alignment = {1, 1},
                           .wrap_points = width};
    float hint_height =
        fmaxf(yd_measure_text(painter, hint_for(panel), 0, 0, &style).height, HINT_HEIGHT);
    float around = TITLE_HEIGHT + hint_height + 3 * PADDING;
    int fitting = yd_min((int)((window.height - around) / YD_PLACE_ROW_HEIGHT), MOST_ROWS);
    int count = yd_max(yd_min(total, fitting), 1);
    panel->first_row = yd_first_row_shown(panel->first_row, panel->focus, count, total);

    /* Low in the window, so that a gate is seen as it is placed. */
    float height = YD_PLACE_ROW_HEIGHT * (float)count;
    yd_rect whole = {roundf((window.width - width) / 2 - PADDING),
                     roundf(window.height - height - around), width + 2 * PADDING, height + around};
    panel->rows = (yd_rect){whole.x + PADDING, whole.y + PADDING + TITLE_HEIGHT, width, height};
    yd_paint_rect(painter, whole, YD_PANEL_COLOUR);
    paint_title(panel, painter, (size_t)total);
    paint_rows(panel, painter, viewer, count);
    yd_paint_text(painter, hint_for(panel), panel->rows.x, panel->rows.y + height + PADDING,
                  &style);
}

/* The hint */

static char *describe_gate(const yd_viewer *viewer, const yd_place *gate, const char *key) {
    const yd_dialler *dialler = &viewer->places.dialler;
    const yd_call *call = yd_dialler_call_at(dialler, &gate->mark.gate);
    const yd_place *partner = yd_partner_of(viewer, gate);
    if (!partner) {
        return yd_format("%s is idle.", gate->mark.name);
    }
    const char *name = partner->mark.name;
    if (!call) {
        return yd_format("%s dials %s again.", key, name);
    }
    if (yd_dialler_is_open(dialler, call, dialler->now_s)) {
        return yd_format("Fly in to reach %s. %s hangs up.", name, key);
    }
    return yd_format("Dialling %s, for %.0f s more. %s opens it now.", name,
                     ceil(call->start_s + YD_DIALLING_S - dialler->now_s), key);
}

void yd_gate_hint_paint(yd_painter *painter, const yd_viewer *viewer, const yd_settings *settings,
                        yd_rect window) {
    const yd_place *gate = yd_nearest_gate(viewer);
    if (!gate || yd_nodes_to(viewer, gate) > HINT_NODES) {
        return;
    }
    char *gate_key = yd_binding_caption(&settings->keys[YD_DO_GATE]);
    char *fly_key = yd_binding_caption(&settings->keys[YD_DO_FLY_FORWARD]);
    char *list_key = yd_binding_caption(&settings->keys[YD_DO_BOOKMARKS]);
    char *state = describe_gate(viewer, gate, gate_key);
    char *text = yd_format("%s %s flies, and %s lists the gates.", state, fly_key, list_key);
    yd_text_style style = {.backing = YD_SHADE, .padding = 8, .alignment = {0, -1}};
    if (yd_measure_text(painter, text, 0, 0, &style).width > window.width - HINT_MARGIN) {
        style.wrap_points = window.width - 2 * HINT_MARGIN;
    }
    yd_paint_text(painter, text, window.width / 2, window.height - HINT_MARGIN, &style);
    free(text);
    free(state);
    free(list_key);
    free(fly_key);
    free(gate_key);
}

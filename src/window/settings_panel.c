#include "window/settings_panel.h"

#include "base/numbers.h"
#include "base/writer.h"
#include "window/events.h"

constexpr float WIDTH = 420;
constexpr float PADDING = 10;
constexpr float ROW_HEIGHT = 26;
constexpr float VALUE_SHARE = 0.45F; /* of a row */
constexpr float ARROW_WIDTH = 30;
constexpr float HINT_HEIGHT = 58;

static bool has_steps(yd_setting setting) { return setting < YD_SET_TEXTURE_PACK; }

static yd_rect value_place(yd_rect row) {
    float width = roundf(row.width * VALUE_SHARE);
    return (yd_rect){row.x + row.width - width, row.y, width, row.height};
}

void yd_settings_panel_toggle(yd_settings_panel *panel) {
    panel->open = !panel->open;
    panel->editing = false;
    panel->remark = (yd_error){};
}

/* Editing one setting */

static void take_key(yd_settings_panel *panel, yd_input input, yd_settings *settings) {
    yd_action action = yd_setting_action(panel->focus);
    if (action != YD_DO_SETTINGS && yd_binding_has(&settings->keys[YD_DO_SETTINGS], input)) {
        yd_error_set(&panel->remark, "That key opens this panel. Choose another.");
        return;
    }
    yd_action loser = yd_settings_bind(settings, action, input);
    if (loser != action) {
        yd_error_set(&panel->remark, "That key is no longer for \"%s\".", yd_actions[loser].label);
    }
    panel->editing = false;
}

static void take_typed(yd_settings_panel *panel, yd_settings *settings) {
    char *typed = yd_string_copy(yd_string_of_bytes(&panel->typed));
    /* The next window may be opened from another folder. */
    bool is_path = panel->focus == YD_SET_TEXTURE_PACK && strchr(typed, '/');
    char *absolute = is_path ? realpath(typed, nullptr) : nullptr;
    yd_error refusal;
    if (yd_settings_parse(settings, panel->focus, absolute ? absolute : typed, &refusal)) {
        settings->unsaved[panel->focus] = true;
        panel->editing = false;
    } else {
        yd_error_set(&panel->remark, "This %s.", refusal.message);
    }
    free(absolute);
    free(typed);
}

static void edit(yd_settings_panel *panel, const SDL_Event *event, yd_settings *settings) {
    yd_input input = yd_input_pressed(event);
    if (input == SDL_SCANCODE_ESCAPE || (!yd_setting_is_key(panel->focus) && input > YD_MOUSE)) {
        panel->editing = false;
    } else if (yd_setting_is_key(panel->focus)) {
        if (input) {
            take_key(panel, input, settings);
        }
    } else if (input && yd_is_enter(event)) {
        take_typed(panel, settings);
    } else {
        yd_type_into(&panel->typed, event, PATH_MAX - 1, false);
    }
}

/* Going through the list */

static void move_focus(yd_settings_panel *panel, int rows) {
    panel->focus = yd_clamp(panel->focus + rows, 0, YD_SETTING_COUNT - 1);
}

static void step(const yd_settings_panel *panel, yd_settings *settings, int way) {
    if (has_steps(panel->focus)) {
        yd_settings_step(settings, panel->focus, way);
    }
}

static void use(yd_settings_panel *panel, yd_settings *settings) {
    if (yd_setting_is_choice(panel->focus)) {
        step(panel, settings, 1);
    } else {
        panel->editing = true;
        panel->typed.count = 0;
    }
}

static void click(yd_settings_panel *panel, float x, float y, yd_settings *settings) {
    if (!yd_rect_holds(panel->rows, x, y)) {
        return;
    }
    yd_rect value = value_place(panel->rows);
    int row = panel->first_row + (int)((y - panel->rows.y) / ROW_HEIGHT);
    move_focus(panel, row - panel->focus);
    int way = (x >= value.x + value.width - ARROW_WIDTH) - (x < value.x + ARROW_WIDTH);
    if (x < value.x) {
        return;
    }
    if (way != 0 && has_steps(panel->focus)) {
        step(panel, settings, way);
    } else {
        use(panel, settings);
    }
}

static bool browse(yd_settings_panel *panel, const SDL_Event *event, yd_settings *settings) {
    SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    int rows = yd_rows_moved_by(event, YD_SETTING_COUNT);
    if (rows != 0) {
        move_focus(panel, rows);
    } else if (yd_is_click(event)) {
        click(panel, (float)event->button.x, (float)event->button.y, settings);
    } else if (key == SDLK_LEFT || key == SDLK_RIGHT) {
        step(panel, settings, key == SDLK_RIGHT ? 1 : -1);
    } else if (yd_is_enter(event) && !event->key.repeat) {
        use(panel, settings);
    } else if (key == SDLK_DELETE || key == SDLK_BACKSPACE) {
        yd_settings_reset(settings, panel->focus);
    } else if (yd_input_pressed(event) == SDL_SCANCODE_ESCAPE) {
        yd_settings_panel_toggle(panel);
    } else {
        return false;
    }
    return true;
}

bool yd_settings_panel_handle(yd_settings_panel *panel, const SDL_Event *event,
                              yd_settings *settings) {
    if (yd_input_pressed(event)) {
        panel->remark.message[0] = '\0';
    }
    if (!panel->editing) {
        return browse(panel, event, settings);
    }
    edit(panel, event, settings);
    return true;
}

/* Painting */

static void paint_value(yd_painter *painter, const yd_settings *settings, yd_setting setting,
                        yd_rect place, bool awaiting_key) {
    float middle = place.y + place.height / 2;
    char *caption = yd_settings_caption(settings, setting);
    yd_text_style style = {.colour =
                               yd_settings_follows_tier(settings, setting) ? YD_FAINT_COLOUR : 0};
    yd_painter_clip(painter, place);
    yd_paint_text(painter, awaiting_key ? "press a key" : caption, place.x + place.width / 2,
                  middle, &style);
    yd_painter_unclip(painter);
    free(caption);
    if (has_steps(setting)) {
        yd_paint_text(painter, "◂", place.x + ARROW_WIDTH / 2, middle, &(yd_text_style){});
        yd_paint_text(painter, "▸", place.x + place.width - ARROW_WIDTH / 2, middle,
                      &(yd_text_style){});
    }
}

static const char *group_of(yd_setting setting) {
    static const char *const groups[] = {[YD_WHILE_FLYING] = "Flying: ",
                                         [YD_WHILE_PLAYING] = "Playing: ",
                                         [YD_WHILE_FLYING | YD_WHILE_PLAYING] = "Key: "};
    return yd_setting_is_key(setting) ? groups[yd_action_windows(yd_setting_action(setting))] : "";
}

static void paint_row(const yd_settings_panel *panel, yd_painter *painter,
                      const yd_settings *settings, yd_setting setting, yd_rect row) {
    bool focused = setting == panel->focus;
    bool editing = focused && panel->editing;
    yd_rect place = yd_rect_grown(value_place(row), -1);
    char *label = yd_format("%s%s", group_of(setting), yd_setting_label(setting));
    yd_paint_text(painter, label, row.x, row.y + row.height / 2,
                  &(yd_text_style){.colour = focused ? YD_FOCUS_COLOUR : 0, .alignment = {1, 0}});
    free(label);
    yd_paint_rect(painter, place, focused && !editing ? YD_BUTTON_COLOUR : YD_FIELD_COLOUR);
    if (editing && !yd_setting_is_key(setting)) {
        char *typed = yd_string_copy(yd_string_of_bytes(&panel->typed));
        yd_paint_typed_line(painter, typed, place, true);
        free(typed);
    } else {
        paint_value(painter, settings, setting, place, editing);
    }
    if (focused) {
        yd_paint_frame(painter, place, 1, YD_FOCUS_COLOUR);
    }
}

static void paint_hint(const yd_settings_panel *panel, yd_painter *painter) {
    const char *hint = "Arrows choose and change, and Enter edits.\n"
                       "Delete gives the default, and Esc closes.";
    if (panel->editing) {
        hint = yd_setting_is_key(panel->focus)
                   ? "Press a key or a mouse button. Esc leaves it as it was."
                   : "Type it, and press Enter. Esc leaves it as it was.";
    }
    bool remarking = panel->remark.message[0];
    yd_text_style style = {.colour = remarking ? YD_FOCUS_COLOUR : YD_FAINT_COLOUR,
                           .alignment = {1, 1},
                           .wrap_points = panel->rows.width};
    yd_paint_text(painter, remarking ? panel->remark.message : hint, panel->rows.x,
                  panel->rows.y + panel->rows.height + PADDING / 2, &style);
}

static void paint_scroll_bar(const yd_settings_panel *panel, yd_painter *painter) {
    yd_rect rows = panel->rows;
    float each = rows.height / YD_SETTING_COUNT;
    yd_paint_rect(painter,
                  (yd_rect){rows.x + rows.width + 3, rows.y + each * (float)panel->first_row, 4,
                            each * rows.height / ROW_HEIGHT},
                  YD_EDGE_COLOUR);
}

void yd_settings_panel_paint(yd_settings_panel *panel, yd_painter *painter,
                             const yd_settings *settings, yd_rect window) {
    float width = fminf(WIDTH, window.width);
    yd_rect whole = {window.width - width, 0, width, window.height};
    int fitting = (int)((whole.height - PADDING - HINT_HEIGHT) / ROW_HEIGHT);
    int count = yd_clamp(fitting, 1, YD_SETTING_COUNT);
    panel->first_row = yd_first_row_shown(panel->first_row, panel->focus, count, YD_SETTING_COUNT);
    panel->rows = yd_rect_grown(whole, -PADDING);
    panel->rows.height = ROW_HEIGHT * (float)count;

    yd_paint_rect(painter, whole, YD_PANEL_COLOUR);
    for (int i = 0; i < count; i++) {
        yd_rect row = {panel->rows.x, panel->rows.y + ROW_HEIGHT * (float)i, panel->rows.width,
                       ROW_HEIGHT};
        paint_row(panel, painter, settings, panel->first_row + i, row);
    }
    paint_scroll_bar(panel, painter);
    paint_hint(panel, painter);
}

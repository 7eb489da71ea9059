#include "window/form_panel.h"

#include "app/sdl.h"
#include "base/numbers.h"
#include "luanti/markup.h"
#include "window/events.h"

constexpr float USUAL_UNIT = 56;
constexpr float TICK_POINTS = 18;
constexpr float SCROLL_POINTS = 40;

static bool can_be_used(const yd_widget *widget) {
    return widget->kind != YD_LABEL && widget->kind != YD_PARAGRAPH && widget->kind != YD_PICTURE;
}

static yd_rect place_of(const yd_form_panel *panel, const yd_widget *widget) {
    yd_rect place = {panel->place.x + widget->x * panel->unit,
                     panel->place.y + widget->y * panel->unit, widget->width * panel->unit,
                     widget->height * panel->unit};
    place.y -= widget->pane[1] > 0 ? panel->scroll : 0;
    if (widget->kind == YD_TICK_BOX) {
        place = (yd_rect){place.x, place.y - TICK_POINTS / 2, TICK_POINTS, TICK_POINTS};
    }
    return place;
}

/* The part of the panel in which the widget can show. */
static yd_rect pane_of(const yd_form_panel *panel, const yd_widget *widget) {
    yd_rect pane = panel->place;
    if (widget->pane[1] > 0) {
        pane.y += widget->pane[0] * panel->unit;
        pane.height = widget->pane[1] * panel->unit;
        return pane;
    }
    return yd_rect_grown(pane, 1e4F);
}

/* The first field, or else a widget that is the only one to use, or else none. */
static size_t first_focus(const yd_form *form) {
    size_t usable = 0;
    size_t last_usable = 0;
    for (size_t i = 0; i < form->widgets.count; i++) {
        if (yd_widget_is_field(&form->widgets.items[i])) {
            return i;
        }
        usable += can_be_used(&form->widgets.items[i]);
        last_usable = can_be_used(&form->widgets.items[i]) ? i : last_usable;
    }
    return usable == 1 ? last_usable : form->widgets.count;
}

static void notice_new_form(yd_form_panel *panel, const yd_dialog *dialog) {
    if (panel->serial != dialog->serial) {
        *panel = (yd_form_panel){.serial = dialog->serial, .focus = first_focus(&dialog->form)};
    }
}

/* Filling in */

static void move_focus(yd_form_panel *panel, const yd_form *form, bool backward) {
    size_t stops = form->widgets.count + 1;
    do {
        panel->focus = (panel->focus + (backward ? stops - 1 : 1)) % stops;
    } while (panel->focus < form->widgets.count &&
             !can_be_used(&form->widgets.items[panel->focus]));
}

static void use(yd_widget *widget, yd_game *game) {
    widget->ticked ^= widget->kind == YD_TICK_BOX;
    if (widget->kind == YD_CHOICE) {
        yd_widget_choose_next(widget);
    }
    yd_dialog_answer(&game->dialog, widget, &game->outbox);
}

static void click(yd_form_panel *panel, SDL_FPoint pointer, yd_game *game) {
    const yd_form *form = &game->dialog.form;
    for (size_t i = form->widgets.count; i-- > 0;) {
        yd_widget *widget = &form->widgets.items[i];
        if (can_be_used(widget) && yd_rect_holds(place_of(panel, widget), pointer.x, pointer.y) &&
            yd_rect_holds(pane_of(panel, widget), pointer.x, pointer.y)) {
            panel->focus = i;
            if (!yd_widget_is_field(widget)) {
                use(widget, game);
            }
            return;
        }
    }
}

static void type_at(yd_widget *widget, const SDL_Event *event, yd_game *game) {
    bool many_lines = widget->kind == YD_LONG_FIELD;
    bool is_field = yd_widget_is_field(widget);
    bool pressed =
        (yd_is_enter(event) && !many_lines) || (yd_is_press_of(event, SDLK_SPACE) && !is_field);
    if (pressed && !event->key.repeat) {
        use(widget, game);
    } else if (is_field) {
        yd_type_into(&widget->value, event, YD_FIELD_MAX_BYTES, many_lines);
    }
}

void yd_form_panel_handle(yd_form_panel *panel, const SDL_Event *event, yd_game *game) {
    const yd_form *form = &game->dialog.form;
    notice_new_form(panel, &game->dialog);
    if (yd_is_press_of(event, SDLK_ESCAPE)) {
        yd_dialog_answer(&game->dialog, nullptr, &game->outbox);
    } else if (yd_is_press_of(event, SDLK_TAB)) {
        move_focus(panel, form, event->key.keysym.mod & KMOD_SHIFT);
    } else if (event->type == SDL_MOUSEWHEEL) {
        panel->scroll = (float)yd_within(panel->scroll - SCROLL_POINTS * (float)event->wheel.y, 0,
                                         panel->most_scroll);
    } else if (yd_is_click(event)) {
        click(panel, (SDL_FPoint){(float)event->button.x, (float)event->button.y}, game);
    } else if (panel->focus < form->widgets.count) {
        type_at(&form->widgets.items[panel->focus], event, game);
    }
}

/* Painting */

static char *shown_value(const yd_widget *widget) {
    char *text = yd_plain_text(yd_string_of_bytes(&widget->value));
    if (widget->kind == YD_SECRET_FIELD) {
        size_t characters = yd_sdl()->SDL_utf8strlen(text);
        memset(text, '*', characters);
        text[characters] = '\0';
    }
    return text;
}

static void paint_lines(yd_form_panel *panel, yd_painter *painter, const char *text, yd_rect place,
                        bool focused) {
    panel->most_scroll = fmaxf(panel->most_scroll,
                               yd_paint_typed_lines(painter, text, place, focused, panel->scroll));
}

static void paint_field(yd_form_panel *panel, yd_painter *painter, const yd_widget *widget,
                        yd_rect place, bool focused) {
    char *text = shown_value(widget);
    yd_paint_text(painter, widget->label, place.x, place.y - 2,
                  &(yd_text_style){.alignment = {1, -1}});
    yd_paint_rect(painter, place, YD_FIELD_COLOUR);
    if (widget->kind == YD_LONG_FIELD) {
        paint_lines(panel, painter, text, place, focused);
    } else {
        yd_paint_typed_line(painter, text, place, focused);
    }
    free(text);
}

static void paint_picture(yd_painter *painter, yd_icons *icons, const yd_widget *widget,
                          yd_rect place) {
    const yd_bitmap *icon =
        widget->texture ? yd_icons_get(icons, yd_string_of(widget->texture)) : nullptr;
    if (icon) {
        yd_paint_icon(painter, icon, place);
    }
}

static void paint_button(yd_painter *painter, yd_icons *icons, const yd_widget *widget,
                         yd_rect place) {
    float middle = place.y + place.height / 2;
    yd_paint_rect(painter, place, YD_BUTTON_COLOUR);
    paint_picture(painter, icons, widget, place);
    yd_paint_text(painter, widget->label, place.x + place.width / 2, middle, &(yd_text_style){});
    if (widget->kind == YD_CHOICE) {
        yd_paint_text(painter, "▸", place.x + place.width - 6, middle,
                      &(yd_text_style){.alignment = {-1, 0}});
    }
}

static void paint_tick_box(yd_painter *painter, const yd_widget *widget, yd_rect place) {
    yd_paint_rect(painter, place, YD_FIELD_COLOUR);
    if (widget->ticked) {
        yd_paint_rect(painter, yd_rect_grown(place, -4), YD_FOCUS_COLOUR);
    }
    yd_paint_text(painter, widget->label, place.x + place.width + 6, place.y + place.height / 2,
                  &(yd_text_style){.alignment = {1, 0}});
}

static void paint_widget(yd_form_panel *panel, yd_painter *painter, yd_icons *icons,
                         const yd_widget *widget, yd_rect place, bool focused) {
    yd_text_style from_corner = {.alignment = {1, 1}};
    if (widget->kind == YD_LABEL) {
        float line = yd_measure_text(painter, "", 0, 0, &from_corner).height;
        yd_paint_text(painter, widget->label, place.x, place.y - line / 2, &from_corner);
    } else if (widget->kind == YD_PARAGRAPH) {
        paint_lines(panel, painter, widget->label, place, false);
    } else if (widget->kind == YD_PICTURE) {
        paint_picture(painter, icons, widget, place);
    } else if (widget->kind == YD_TICK_BOX) {
        paint_tick_box(painter, widget, place);
    } else if (yd_widget_is_field(widget)) {
        paint_field(panel, painter, widget, place, focused);
    } else {
        paint_button(painter, icons, widget, place);
    }
    if (can_be_used(widget)) {
        yd_paint_frame(painter, place, 1, focused ? YD_FOCUS_COLOUR : YD_EDGE_COLOUR);
    }
}

void yd_form_panel_paint(yd_form_panel *panel, yd_painter *painter, yd_game *game, yd_rect window) {
    const yd_form *form = &game->dialog.form;
    notice_new_form(panel, &game->dialog);
    float fitting =
        0.9F * fminf(window.width / fmaxf(form->width, 1), window.height / fmaxf(form->height, 1));
    panel->unit = fminf(USUAL_UNIT, fitting);
    panel->place = yd_aligned(window.width / 2, window.height / 2, form->width * panel->unit,
                              form->height * panel->unit, (float[]){0, 0});
    yd_paint_rect(painter, panel->place, YD_PANEL_COLOUR);
    yd_paint_frame(painter, panel->place, 1, YD_EDGE_COLOUR);
    panel->most_scroll = 0;
    for (size_t i = 0; i < form->widgets.count; i++) {
        const yd_widget *widget = &form->widgets.items[i];
        float below_pane =
            widget->y + fmaxf(widget->height, 0.5F) - widget->pane[0] - widget->pane[1];
        panel->most_scroll =
            fmaxf(panel->most_scroll, widget->pane[1] > 0 ? below_pane * panel->unit : 0);
        yd_painter_clip(painter, pane_of(panel, widget));
        paint_widget(panel, painter, &game->icons, widget, place_of(panel, widget),
                     i == panel->focus);
        yd_painter_unclip(painter);
    }
    char *hint = yd_format("%s%sEsc closes.", panel->most_scroll > 0 ? "The wheel scrolls. " : "",
                           form->partial ? "Inventories, lists and tabs are not shown. " : "");
    yd_paint_text(painter, hint, window.width / 2, panel->place.y + panel->place.height + 6,
                  &(yd_text_style){.backing = YD_SHADE, .padding = 3, .alignment = {0, 1}});
    free(hint);
}

#include "app/form_panel.h"

#include "base/numbers.h"
#include "luanti/markup.h"

static const float USUAL_UNIT = 56;
static const float TICK_PIXELS = 18;
static const uint32_t PANEL_COLOUR = 0xF022262C;
static const uint32_t FIELD_COLOUR = 0xFF101215;
static const uint32_t BUTTON_COLOUR = 0xFF46505C;
static const uint32_t EDGE_COLOUR = 0xFF6A7684;
static const uint32_t FOCUS_COLOUR = 0xFF8CC4FF;

static bool can_be_used(const yd_widget *widget) {
    return widget->kind != YD_LABEL && widget->kind != YD_PARAGRAPH;
}

static yd_rect place_of(const yd_form_panel *panel, const yd_widget *widget) {
    yd_rect place = {panel->place.x + widget->x * panel->unit,
                     panel->place.y + widget->y * panel->unit, widget->width * panel->unit,
                     widget->height * panel->unit};
    if (widget->kind == YD_TICK_BOX) {
        place = (yd_rect){place.x, place.y - TICK_PIXELS / 2, TICK_PIXELS, TICK_PIXELS};
    }
    return place;
}

/* A new form starts with its first field in focus. */
static void notice_new_form(yd_form_panel *panel, const yd_dialog *dialog) {
    if (panel->serial == dialog->serial) {
        return;
    }
    *panel = (yd_form_panel){.serial = dialog->serial};
    const yd_form *form = &dialog->form;
    while (panel->focus < form->widgets.count &&
           !yd_widget_is_field(&form->widgets.items[panel->focus])) {
        panel->focus++;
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
    yd_dialog_answer(&game->dialog, widget, &game->outbox);
}

static void click(yd_form_panel *panel, SDL_FPoint pointer, yd_game *game) {
    const yd_form *form = &game->dialog.form;
    for (size_t i = form->widgets.count; i-- > 0;) {
        yd_widget *widget = &form->widgets.items[i];
        yd_rect place = place_of(panel, widget);
        SDL_FRect area = {place.x, place.y, place.width, place.height};
        if (can_be_used(widget) && SDL_PointInFRect(&pointer, &area)) {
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
    if ((yd_is_enter(event) && !many_lines) || (yd_is_press_of(event, SDLK_SPACE) && !is_field)) {
        use(widget, game);
    } else if (is_field) {
        yd_type_into(&widget->value, event, YD_FIELD_MAX_BYTES, many_lines);
    }
}

void yd_form_panel_handle(yd_form_panel *panel, const SDL_Event *event, yd_game *game) {
    const yd_form *form = &game->dialog.form;
    notice_new_form(panel, &game->dialog);
    if (yd_is_press_of(event, SDLK_ESCAPE)) {
        yd_dialog_answer(&game->dialog, NULL, &game->outbox);
    } else if (yd_is_press_of(event, SDLK_TAB)) {
        move_focus(panel, form, event->key.keysym.mod & KMOD_SHIFT);
    } else if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT) {
        click(panel, (SDL_FPoint){(float)event->button.x, (float)event->button.y}, game);
    } else if (panel->focus < form->widgets.count) {
        type_at(&form->widgets.items[panel->focus], event, game);
    }
}

/* Painting */

static char *shown_value(const yd_widget *widget) {
    char *text = yd_plain_text(yd_string_of_bytes(&widget->value));
    if (widget->kind == YD_SECRET_FIELD) {
        size_t characters = SDL_utf8strlen(text);
        memset(text, '*', characters);
        text[characters] = '\0';
    }
    return text;
}

static void paint_field(yd_painter *painter, const yd_widget *widget, yd_rect place, bool focused) {
    char *text = shown_value(widget);
    yd_paint_text(painter, widget->label, place.x, place.y - 2,
                  &(yd_text_style){.alignment = {1, -1}});
    yd_paint_rect(painter, place, FIELD_COLOUR);
    yd_paint_typed(painter, text, place, focused, widget->kind == YD_LONG_FIELD);
    free(text);
}

static void paint_tick_box(yd_painter *painter, const yd_widget *widget, yd_rect place) {
    yd_paint_rect(painter, place, FIELD_COLOUR);
    if (widget->ticked) {
        yd_paint_rect(painter, yd_rect_grown(place, -4), FOCUS_COLOUR);
    }
    yd_paint_text(painter, widget->label, place.x + place.width + 6, place.y + place.height / 2,
                  &(yd_text_style){.alignment = {1, 0}});
}

static void paint_widget(yd_painter *painter, const yd_widget *widget, yd_rect place,
                         bool focused) {
    yd_text_style from_corner = {.alignment = {1, 1}};
    if (widget->kind == YD_LABEL) {
        float line = yd_measure_text(painter, "", 0, 0, &from_corner).height;
        yd_paint_text(painter, widget->label, place.x, place.y - line / 2, &from_corner);
    } else if (widget->kind == YD_PARAGRAPH) {
        yd_paint_typed(painter, widget->label, place, false, true);
    } else if (widget->kind == YD_TICK_BOX) {
        paint_tick_box(painter, widget, place);
    } else if (widget->kind == YD_BUTTON) {
        yd_paint_rect(painter, place, BUTTON_COLOUR);
        yd_paint_text(painter, widget->label, place.x + place.width / 2, place.y + place.height / 2,
                      &(yd_text_style){0});
    } else {
        paint_field(painter, widget, place, focused);
    }
    if (can_be_used(widget)) {
        yd_paint_frame(painter, place, 1, focused ? FOCUS_COLOUR : EDGE_COLOUR);
    }
}

void yd_form_panel_paint(yd_form_panel *panel, yd_painter *painter, const yd_dialog *dialog,
                         yd_rect window) {
    const yd_form *form = &dialog->form;
    notice_new_form(panel, dialog);
    float fitting =
        0.9F * fminf(window.width / fmaxf(form->width, 1), window.height / fmaxf(form->height, 1));
    panel->unit = fminf(USUAL_UNIT, fitting);
    panel->place = yd_aligned(window.width / 2, window.height / 2, form->width * panel->unit,
                              form->height * panel->unit, (float[]){0, 0});
    yd_paint_rect(painter, panel->place, PANEL_COLOUR);
    yd_paint_frame(painter, panel->place, 1, EDGE_COLOUR);
    for (size_t i = 0; i < form->widgets.count; i++) {
        const yd_widget *widget = &form->widgets.items[i];
        paint_widget(painter, widget, place_of(panel, widget), i == panel->focus);
    }
    if (form->partial) {
        yd_paint_text(
            painter,
            "Parts of this form, such as inventories and lists, are not shown. Esc closes it.",
            window.width / 2, panel->place.y + panel->place.height + 6,
            &(yd_text_style){.backing = YD_SHADE, .padding = 3, .alignment = {0, 1}});
    }
}

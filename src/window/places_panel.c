/* What the keys do. The painting is in places_paint.c. */
#include "window/places_panel.h"

#include "base/numbers.h"
#include "base/writer.h"
#include "window/errands.h"
#include "window/events.h"

static void focus_on(yd_places_panel *panel, const yd_places *places, int row) {
    panel->focus = yd_max(yd_min(row, (int)places->all.count - 1), 0);
}

void yd_places_panel_open(yd_places_panel *panel, yd_viewer *viewer) {
    panel->open = true;
    panel->task = YD_CHOOSING;
    panel->remark = (yd_error){};
    (void)yd_places_reload(&viewer->places, &panel->remark);
    focus_on(panel, &viewer->places, panel->focus);
}

/* Naming */

static void start_typing(yd_places_panel *panel, yd_places_task task) {
    panel->task = task;
    panel->typed.count = 0;
    panel->skips_text = true;
}

static void take_name(yd_places_panel *panel, yd_viewer *viewer) {
    const yd_places *places = &viewer->places;
    char *name = yd_typed_trimmed(&panel->typed);
    bool ok = true;
    if (panel->task == YD_ADDING) {
        ok = yd_add_bookmark(viewer, name, &panel->remark);
        panel->focus = ok ? (int)places->all.count - 1 : panel->focus;
    } else if (name[0]) {
        yd_bookmark old = places->all.items[panel->focus].mark;
        ok = yd_rename_bookmark(viewer, old.name, name, &panel->remark);
    }
    /* After a refusal the list may have changed under the focus, which only adding can ignore. */
    panel->task = ok || panel->task == YD_RENAMING ? YD_CHOOSING : YD_ADDING;
    free(name);
}

static void type(yd_places_panel *panel, const SDL_Event *event, yd_viewer *viewer) {
    yd_input input = yd_input_pressed(event);
    panel->skips_text &= !input;
    if (input == SDL_SCANCODE_ESCAPE) {
        panel->task = YD_CHOOSING;
    } else if (input && yd_is_enter(event)) {
        take_name(panel, viewer);
    } else if (event->type == SDL_TEXTINPUT && panel->skips_text) {
        panel->skips_text = false;
    } else {
        yd_type_into(&panel->typed, event, YD_BOOKMARK_NAME_BYTES, false);
    }
}

/* Choosing */

static void go_to(yd_places_panel *panel, yd_viewer *viewer) {
    viewer->view.settings.camera.pose = yd_place_pose(&viewer->places.all.items[panel->focus]);
    panel->open = false;
}

static void click(yd_places_panel *panel, float x, float y, yd_viewer *viewer) {
    int row = panel->first_row + (int)((y - panel->rows.y) / YD_PLACE_ROW_HEIGHT);
    if (!yd_rect_holds(panel->rows, x, y) || row >= (int)viewer->places.all.count) {
        return;
    }
    if (row == panel->focus) {
        go_to(panel, viewer);
    }
    panel->focus = row;
}

static void change(yd_places_panel *panel, SDL_Keycode key, bool is_sure, yd_viewer *viewer) {
    yd_place place = viewer->places.all.items[panel->focus];
    if (place.is_fixed) {
        yd_error_set(&panel->remark, "that gate is the world's own, so it cannot be changed here");
    } else if (key == SDLK_r) {
        start_typing(panel, YD_RENAMING);
    } else if (key == SDLK_g) {
        (void)yd_toggle_gate(viewer, place.mark.name, &panel->remark);
    } else if (is_sure) {
        (void)yd_places_change(&viewer->places, place.mark.name, nullptr, &panel->remark);
    } else {
        panel->task = YD_REMOVING;
    }
}

/* The letter on the key, or on a keyboard of another script, the one that would be there. */
static SDL_Keycode key_of(const SDL_Keysym *key) {
    bool is_letter = key->scancode >= SDL_SCANCODE_A && key->scancode <= SDL_SCANCODE_Z;
    bool is_ascii = key->sym > 0 && key->sym <= SDLK_DELETE;
    return is_letter && !is_ascii ? SDLK_a + ((int)key->scancode - SDL_SCANCODE_A) : key->sym;
}

static bool press(yd_places_panel *panel, const SDL_Event *event, yd_viewer *viewer) {
    const yd_places *places = &viewer->places;
    SDL_Keycode key = key_of(&event->key.keysym);
    bool is_sure = panel->task == YD_REMOVING;
    bool any = places->all.count > 0;
    panel->task = YD_CHOOSING;
    if (key == SDLK_ESCAPE) {
        panel->open = is_sure;
    } else if (key == SDLK_n) {
        start_typing(panel, YD_ADDING);
    } else if (key == SDLK_h) {
        panel->open = !yd_hang_up(viewer, &panel->remark);
    } else if (any && key == SDLK_d) {
        panel->open = !yd_dial_place(viewer, &places->all.items[panel->focus], &panel->remark);
    } else if (any && yd_is_enter(event)) {
        go_to(panel, viewer);
    } else if (any && (key == SDLK_r || key == SDLK_g || key == SDLK_DELETE)) {
        change(panel, key, is_sure, viewer);
    } else {
        return false;
    }
    return true;
}

static bool choose(yd_places_panel *panel, const SDL_Event *event, yd_viewer *viewer) {
    int rows = yd_rows_moved_by(event, (int)viewer->places.all.count);
    yd_input input = yd_input_pressed(event);
    if (rows != 0) {
        panel->task = YD_CHOOSING;
        panel->focus += rows;
    } else if (yd_is_click(event)) {
        panel->task = YD_CHOOSING;
        click(panel, (float)event->button.x, (float)event->button.y, viewer);
    } else {
        return input && input < YD_MOUSE && press(panel, event, viewer);
    }
    return true;
}

bool yd_places_panel_handle(yd_places_panel *panel, const SDL_Event *event, yd_viewer *viewer) {
    bool used = true;
    if (yd_input_pressed(event)) {
        panel->remark.message[0] = '\0';
    }
    if (panel->task == YD_ADDING || panel->task == YD_RENAMING) {
        type(panel, event, viewer);
    } else {
        used = choose(panel, event, viewer);
    }
    focus_on(panel, &viewer->places, panel->focus);
    return used;
}

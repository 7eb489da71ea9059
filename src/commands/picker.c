#include "commands/picker.h"

#include "app/sdl.h"
#include "app/settings_file.h"
#include "base/numbers.h"
#include "base/writer.h"
#include "commands/commands.h"
#include "window/events.h"
#include "window/typing.h"
#include "window/window.h"

enum { WIDTH_POINTS = 900, HEIGHT_POINTS = 640, MAX_TYPED_BYTES = 1024 };
enum { POLL_INTERVAL_MS = 100, WHEEL_ROWS = 3 };
enum { FRAMES_TO_SETTLE = 2 }; /* the painter makes only so many new lines of text in one */

yd_verb yd_pick_verb(const yd_pick *pick, int index) {
    static const yd_verb verbs[][YD_MAX_VERBS] = {[YD_PICK_DEMO] = {YD_TO_VIEW},
                                                  [YD_PICK_WORLD] = {YD_TO_VIEW, YD_TO_PLAY},
                                                  [YD_PICK_SERVER] = {YD_TO_JOIN, YD_TO_VIEW},
                                                  [YD_PICK_SOURCE] = {YD_TO_VIEW}};
    return index == 0 || (index < YD_MAX_VERBS && pick->source) ? verbs[pick->kind][index]
                                                                : YD_NO_VERB;
}

char *yd_picker_text(const yd_picker *picker, yd_picker_field field) {
    return yd_string_copy(yd_string_of_bytes(&picker->fields[field]));
}

static void wipe(yd_bytes *field) {
    if (field->items) {
        explicit_bzero(field->items, field->capacity);
    }
    field->count = 0;
}

static void complain(yd_picker *picker, const char *message) {
    snprintf(picker->trouble, sizeof picker->trouble, "%s", message);
}

/* The list */

static void choose_row(yd_picker *picker, int row) {
    row = yd_clamp(row, 0, yd_max((int)picker->rows.count - 1, 0));
    picker->verb = row == picker->row ? picker->verb : 0;
    picker->row = row;
}

/* The chosen row comes along, if it would be left behind. */
static void scroll_to(yd_picker *picker, int top_row) {
    picker->top_row = yd_clamp(top_row, 0, yd_max((int)picker->rows.count - picker->rows_shown, 0));
    choose_row(picker,
               yd_clamp(picker->row, picker->top_row, picker->top_row + picker->rows_shown - 1));
}

static void fill_rows(yd_picker *picker) {
    char *text = yd_typed_trimmed(&picker->fields[YD_SEARCH_FIELD]);
    yd_picks_destroy(&picker->typed);
    picker->typed = yd_picks_typed(text);
    picker->rows.count = 0;
    for (size_t i = 0; i < picker->found.count; i++) {
        if (yd_pick_matches(&picker->found.items[i], text)) {
            YD_PUSH(picker->rows, &picker->found.items[i]);
        }
    }
    for (size_t i = 0; i < picker->typed.count; i++) {
        YD_PUSH(picker->rows, &picker->typed.items[i]);
    }
    picker->row = picker->verb = picker->top_row = 0;
    free(text);
}

/* The demo is chosen only when there is nothing else. */
static void start_afresh(yd_picker *picker) {
    yd_picks_destroy(&picker->found);
    picker->found = yd_picks_find();
    picker->fields[YD_SEARCH_FIELD].count = 0;
    fill_rows(picker);
    choose_row(picker, 1);
}

static void show_list(yd_picker *picker) {
    picker->page = YD_LIST_PAGE;
    picker->focus = YD_SEARCH_FIELD;
    wipe(&picker->fields[YD_PASSWORD_FIELD]);
    wipe(&picker->fields[YD_REPEAT_FIELD]);
}

/* Opening */

static void launch(yd_picker *picker, const char *const *arguments, const char *password) {
    yd_error error = {};
    if (yd_launch_start(&picker->launch, arguments, password, &error)) {
        picker->page = YD_WAITING_PAGE;
    }
    complain(picker, error.message);
}

static void open_chosen(yd_picker *picker) {
    if (picker->rows.count == 0) {
        return;
    }
    const yd_pick *pick = picker->rows.items[picker->row];
    yd_verb verb = yd_pick_verb(pick, picker->verb);
    if (verb == YD_TO_JOIN) {
        picker->fields[YD_NAME_FIELD].count = 0;
        yd_write_text(&picker->fields[YD_NAME_FIELD], yd_string_of(pick->address.player));
        picker->page = YD_LOGIN_PAGE;
        picker->focus = pick->address.player[0] ? YD_PASSWORD_FIELD : YD_NAME_FIELD;
        complain(picker, "");
        return;
    }
    const char *command = verb == YD_TO_PLAY ? "play" : "view";
    launch(picker,
           (const char *[]){"yonder", pick->source ? command : "demo", pick->source, nullptr},
           nullptr);
}

static void log_in(yd_picker *picker) {
    char *name = yd_picker_text(picker, YD_NAME_FIELD);
    char *password = yd_picker_text(picker, YD_PASSWORD_FIELD);
    char *repeated = yd_picker_text(picker, YD_REPEAT_FIELD);
    char *address =
        yd_format("luanti://%s@%s", name, picker->rows.items[picker->row]->address.server);
    bool registers = picker->page == YD_REGISTER_PAGE;
    yd_error error;
    if (!yd_address_parse(address, &(yd_address){}, &error)) {
        complain(picker, error.message);
        picker->focus = YD_NAME_FIELD;
    } else if (registers && strcmp(password, repeated) != 0) {
        complain(picker, "the passwords differ, so nothing was registered");
        wipe(&picker->fields[YD_REPEAT_FIELD]);
    } else {
        const char *option = registers ? "--register" : nullptr;
        launch(picker, (const char *[]){"yonder", "join", address, option, nullptr}, password);
    }
    explicit_bzero(password, strlen(password));
    explicit_bzero(repeated, strlen(repeated));
    free(address);
    free(repeated);
    free(password);
    free(name);
}

static void take_result(yd_picker *picker) {
    const yd_launch *ended = &picker->launch;
    bool was_open = ended->news & YD_OPENED_A_WINDOW;
    if (ended->failed && !was_open && ended->news & YD_FOUND_NAME_NEW) {
        picker->page = YD_REGISTER_PAGE;
        picker->focus = YD_REPEAT_FIELD;
        return;
    }
    show_list(picker);
    if (ended->failed) {
        complain(picker, ended->message[0] ? ended->message : "it failed, and did not say why");
    } else if (was_open) {
        start_afresh(picker);
    }
}

/* Keys and the mouse */

static void accept(yd_picker *picker) {
    if (picker->page == YD_LIST_PAGE) {
        open_chosen(picker);
    } else if (picker->page != YD_WAITING_PAGE) {
        log_in(picker);
    }
}

static void go_back(yd_picker *picker) {
    if (picker->page == YD_WAITING_PAGE) {
        yd_launch_cancel(&picker->launch);
    } else if (picker->page == YD_LIST_PAGE && !picker->trouble[0]) {
        start_afresh(picker);
    } else {
        show_list(picker);
    }
    complain(picker, "");
}

static void type(yd_picker *picker, const SDL_Event *event) {
    yd_bytes *field = &picker->fields[picker->focus];
    YD_RESERVE(*field, MAX_TYPED_BYTES); /* so that no copy of a password is left behind */
    size_t before = field->count;
    yd_type_into(field, event, MAX_TYPED_BYTES, false);
    if (field->count != before && picker->focus == YD_SEARCH_FIELD) {
        fill_rows(picker);
    } else if (field->count != before && picker->focus == YD_NAME_FIELD) {
        picker->page = YD_LOGIN_PAGE; /* the server has not been asked about this name */
        wipe(&picker->fields[YD_REPEAT_FIELD]);
    }
}

static void handle_in_list(yd_picker *picker, const SDL_Event *event) {
    int moved = yd_rows_moved_by(event, (int)picker->rows.count);
    if (event->type == SDL_MOUSEWHEEL) {
        scroll_to(picker, picker->top_row + WHEEL_ROWS * moved);
        return;
    }
    choose_row(picker, picker->row + moved);
    if (yd_is_press_of(event, SDLK_LEFT)) {
        picker->verb = 0;
    } else if (picker->rows.count > 0 && yd_pick_verb(picker->rows.items[picker->row], 1)) {
        picker->verb ^= yd_is_press_of(event, SDLK_TAB);
        picker->verb |= yd_is_press_of(event, SDLK_RIGHT);
    }
    type(picker, event);
}

static void handle_in_form(yd_picker *picker, const SDL_Event *event) {
    int count = picker->page == YD_REGISTER_PAGE ? YD_REPEAT_FIELD + 1 : YD_PASSWORD_FIELD + 1;
    int step = yd_is_press_of(event, SDLK_DOWN) - yd_is_press_of(event, SDLK_UP);
    if (yd_is_press_of(event, SDLK_TAB)) {
        step = event->key.keysym.mod & KMOD_SHIFT ? -1 : 1;
    }
    picker->focus = (yd_picker_field)(((int)picker->focus + step + count) % count);
    type(picker, event);
}

static void drag_scroll_bar(yd_picker *picker) {
    for (size_t i = 0; i < picker->targets.count; i++) {
        yd_rect bar = picker->targets.items[i].place;
        if (picker->targets.items[i].kind == YD_ON_SCROLL_BAR) {
            float middle = (picker->mouse[1] - bar.y) / bar.height * (float)picker->rows.count;
            scroll_to(picker, (int)lroundf(middle - (float)picker->rows_shown / 2));
        }
    }
}

static void click(yd_picker *picker, const yd_picker_target *target, bool twice) {
    switch (target->kind) {
    case YD_ON_ROW:
    case YD_ON_VERB:
        picker->row = target->row;
        picker->verb = target->index;
        if (twice || target->kind == YD_ON_VERB) {
            open_chosen(picker);
        }
        break;
    case YD_ON_SCROLL_BAR:
        picker->drags_scroll_bar = true;
        drag_scroll_bar(picker);
        break;
    case YD_ON_FIELD:
        picker->focus = (yd_picker_field)target->index;
        break;
    case YD_ON_ACCEPT:
        accept(picker);
        break;
    default:
        go_back(picker);
    }
}

static void handle(yd_picker *picker, const SDL_Event *event) {
    if (yd_is_quit(event)) {
        picker->quit = true;
    } else if (event->type == SDL_MOUSEMOTION) {
        picker->mouse[0] = (float)event->motion.x;
        picker->mouse[1] = (float)event->motion.y;
        picker->drags_scroll_bar &= (event->motion.state & SDL_BUTTON_LMASK) != 0;
        if (picker->drags_scroll_bar) {
            drag_scroll_bar(picker);
        }
    } else if (yd_is_click(event)) {
        const yd_picker_target *target =
            yd_picker_target_at(picker, (float)event->button.x, (float)event->button.y);
        picker->drags_scroll_bar = false;
        if (target) {
            click(picker, target, event->button.clicks > 1);
        }
    } else if (yd_is_enter(event)) {
        if (!event->key.repeat) { /* a held key would answer the next page too */
            accept(picker);
        }
    } else if (yd_is_press_of(event, SDLK_ESCAPE)) {
        go_back(picker);
    } else if (picker->page == YD_LIST_PAGE) {
        handle_in_list(picker, event);
    } else if (picker->page != YD_WAITING_PAGE) {
        handle_in_form(picker, event);
    }
}

/* The window */

/* A click goes by what was last painted, so it waits until earlier events have been. */
static bool take_events(yd_picker *picker, const yd_window *window) {
    SDL_Event event;
    bool any = false;
    yd_sdl()->SDL_PumpEvents();
    while (yd_sdl()->SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0 &&
           !(any && event.type == SDL_MOUSEBUTTONDOWN) && yd_window_next_event(window, &event)) {
        handle(picker, &event);
        any = true;
    }
    return any;
}

static void run(yd_picker *picker, yd_window *window, const yd_settings *settings) {
    for (int frames_owed = FRAMES_TO_SETTLE; !picker->quit;) {
        if (picker->page == YD_WAITING_PAGE && !yd_launch_poll(&picker->launch)) {
            take_result(picker);
            frames_owed = FRAMES_TO_SETTLE;
        }
        bool is_waiting = picker->page == YD_WAITING_PAGE;
        bool is_hidden = is_waiting && picker->launch.news & YD_OPENED_A_WINDOW;
        yd_window_hide(window, is_hidden);
        if (!is_hidden && (is_waiting || frames_owed > 0)) {
            yd_window_apply(window, settings);
            yd_picker_paint(picker, yd_window_painter(window), yd_window_area(window));
            yd_window_present(window);
        }
        frames_owed = yd_max(frames_owed - 1, 0);
        if (frames_owed == 0) {
            yd_sdl()->SDL_WaitEventTimeout(nullptr, is_waiting ? POLL_INTERVAL_MS : -1);
        }
        frames_owed = take_events(picker, window) ? FRAMES_TO_SETTLE : frames_owed;
    }
}

bool yd_can_run_picker(void) { return yd_window_has_display(); }

bool yd_run_picker(yd_error *error) {
    yd_settings settings = yd_settings_load();
    settings.values[YD_SET_FULL_SCREEN] = false;
    double scale = yd_settings_get(&settings, YD_SET_INTERFACE_SCALE);
    SDL_Rect screen = {.w = WIDTH_POINTS, .h = HEIGHT_POINTS};
    yd_sdl()->SDL_GetDisplayUsableBounds(0, &screen);
    yd_sdl()->SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    yd_window *window = yd_window_create("Yonder", yd_min((int)(scale * WIDTH_POINTS), screen.w),
                                         yd_min((int)(scale * HEIGHT_POINTS), screen.h), error);
    if (!window) {
        return false;
    }
    yd_picker picker = {.focus = YD_SEARCH_FIELD, .rows_shown = 1};
    start_afresh(&picker);
    run(&picker, window, &settings);
    yd_launch_cancel(&picker.launch);
    yd_sprite_destroy(&picker.banner);
    yd_window_destroy(window);
    for (size_t i = 0; i < YD_PICKER_FIELDS; i++) {
        wipe(&picker.fields[i]);
        free(picker.fields[i].items);
    }
    free(picker.targets.items);
    free(picker.rows.items);
    yd_picks_destroy(&picker.typed);
    yd_picks_destroy(&picker.found);
    return true;
}

#include "window/playing.h"

#include "app/live.h"
#include "base/numbers.h"
#include "window/hud_panel.h"

constexpr double HURT_S = 0.5;

static const struct {
    yd_action action;
    yd_key_bit bit;
} game_keys[] = {
    {YD_DO_WALK_FORWARD, YD_KEY_FORWARD},
    {YD_DO_WALK_BACK, YD_KEY_BACK},
    {YD_DO_WALK_LEFT, YD_KEY_LEFT},
    {YD_DO_WALK_RIGHT, YD_KEY_RIGHT},
    {YD_DO_JUMP, YD_KEY_JUMP},
    {YD_DO_SPECIAL, YD_KEY_SPECIAL},
    {YD_DO_SNEAK, YD_KEY_SNEAK},
    {YD_DO_DIG, YD_KEY_DIG},
    {YD_DO_PLACE, YD_KEY_PLACE},
};

void yd_playing_destroy(yd_playing *playing) { free(playing->chat.typed.items); }

/* Events */

static void toggle(yd_game *game, bool *wanted, bool allowed, const char *privilege) {
    *wanted = allowed && !*wanted;
    char *notice = allowed ? yd_format("%s is %s.", privilege, *wanted ? "on" : "off")
                           : yd_format("You do not have the %s privilege.", privilege);
    yd_chat_add(&game->chat, notice);
    free(notice);
}

static void press(const yd_binding *keys, yd_input input, yd_game *game) {
    for (size_t i = 0; i < YD_COUNT(game_keys); i++) {
        game->intent.tapped |=
            yd_binding_has(&keys[game_keys[i].action], input) ? game_keys[i].bit : 0;
    }
    for (int slot = 0; slot < yd_min(yd_game_slot_count(game), YD_SLOT_KEYS); slot++) {
        if (yd_binding_has(&keys[YD_DO_FIRST_SLOT + slot], input)) {
            game->intent.slot = slot;
        }
    }
    if (yd_binding_has(&keys[YD_DO_FLY_MODE], input)) {
        toggle(game, &game->body.wants_to_fly, game->rules.may_fly, "fly");
    } else if (yd_binding_has(&keys[YD_DO_FAST_MODE], input)) {
        toggle(game, &game->body.wants_to_go_fast, game->rules.may_go_fast, "fast");
    } else if (yd_binding_has(&keys[YD_DO_NOCLIP_MODE], input)) {
        toggle(game, &game->body.wants_noclip, game->rules.may_noclip, "noclip");
    }
}

/* Many layouts have their slash somewhere else, under Shift. */
static bool starts_command(const yd_binding *keys, const SDL_Event *event) {
    const yd_binding *command = &keys[YD_DO_COMMAND];
    bool typed_slash = event->type == SDL_TEXTINPUT && strcmp(event->text.text, "/") == 0;
    return yd_binding_has(command, typed_slash ? SDL_SCANCODE_SLASH : yd_input_pressed(event));
}

static void handle_in_world(yd_playing *playing, const yd_binding *keys, const SDL_Event *event,
                            yd_game *game) {
    int slots = yd_max(yd_game_slot_count(game), 1);
    if (starts_command(keys, event)) {
        yd_chat_panel_open(&playing->chat, "/");
    } else if (yd_binding_has(&keys[YD_DO_CHAT], yd_input_pressed(event))) {
        yd_chat_panel_open(&playing->chat, "");
    } else if (event->type == SDL_MOUSEWHEEL) {
        game->intent.slot = (game->intent.slot + slots - event->wheel.y % slots) % slots;
    } else {
        press(keys, yd_input_pressed(event), game);
    }
}

static void handle(yd_playing *playing, yd_controls *controls, const SDL_Event *event,
                   yd_game *game) {
    bool in_form = game->dialog.kind != YD_NO_DIALOG;
    if (yd_controls_handle_first(controls, event, in_form || playing->chat.open)) {
        return;
    }
    if (in_form) {
        yd_form_panel_handle(&playing->form, event, game);
    } else if (playing->chat.open) {
        yd_chat_panel_handle(&playing->chat, event, game);
    } else if (!yd_controls_handle_last(controls, event)) {
        handle_in_world(playing, controls->settings.keys, event, game);
    }
}

static unsigned keys_held(const yd_controls *controls) {
    unsigned keys = 0;
    for (size_t i = 0; i < YD_COUNT(game_keys); i++) {
        keys |= yd_controls_held(controls, game_keys[i].action) ? game_keys[i].bit : 0;
    }
    return keys;
}

static void steer(yd_playing *playing, yd_controls *controls, const yd_window *window,
                  double elapsed_s, yd_game *game) {
    for (SDL_Event event; yd_window_next_event(window, &event);) {
        handle(playing, controls, &event, game);
    }
    playing->in_form = game->dialog.kind != YD_NO_DIALOG;
    bool typing = playing->in_form || playing->chat.open;
    game->intent.held = typing ? 0 : keys_held(controls);
    yd_controls_turn(controls, typing ? 0 : elapsed_s, &game->body.yaw, &game->body.pitch);
}

/* Painting */

static void paint_hurt(yd_playing *playing, yd_painter *painter, int health, yd_rect window) {
    playing->hurt_s = health < playing->health ? yd_now_s() : playing->hurt_s;
    playing->health = health;
    double strength = health == 0 ? 1 : 1 - (yd_now_s() - playing->hurt_s) / HURT_S;
    if (strength > 0) {
        yd_paint_rect(painter, window, (uint32_t)(100 * strength) << 24 | 0xA00000);
    }
}

static void paint(yd_playing *playing, yd_painter *painter, yd_rect window, yd_game *game,
                  const yd_viewer *viewer) {
    yd_camera camera = viewer->view.settings.camera; /* for the HUD, which counts in points */
    camera.width = (int)ceilf(window.width);
    camera.height = (int)ceilf(window.height);
    if (viewer->awaiting_server) {
        yd_paint_text(painter, game->ready ? "Waiting for the world" : "Loading the game",
                      window.width / 2, window.height / 2,
                      &(yd_text_style){.backing = YD_SHADE, .padding = 12, .scale = 2});
    } else {
        paint_hurt(playing, painter, game->health, window);
        yd_hud_panel_paint(painter, game, &camera);
    }
    yd_chat_panel_paint(&playing->chat, painter, game, window);
    if (game->dialog.kind != YD_NO_DIALOG) {
        yd_form_panel_paint(&playing->form, painter, game, window);
    }
}

static void print_chat(const char *news) {
    for (yd_reader lines = yd_reader_of(yd_string_of(news)); yd_reader_has_more(&lines);) {
        yd_string line = yd_read_until(&lines, '\n');
        yd_log("chat: %.*s", YD_SHOWN(line));
    }
}

void yd_play(yd_playing *playing, yd_controls *controls, double elapsed_s, yd_viewer *viewer,
             yd_window *window) {
    yd_session_state state;
    yd_game *game = yd_session_lock(viewer->session, &state);
    steer(playing, controls, window, elapsed_s, game);
    yd_live_show(viewer, game, &state);
    paint(playing, yd_window_painter(window), yd_window_area(window), game, viewer);
    char *news = yd_chat_panel_news(&playing->chat, &game->chat);
    playing->position_hidden = !(game->hud.flags & YD_SHOW_POSITION) && !game->rules.may_debug;
    yd_session_unlock(viewer->session);
    print_chat(news); /* after the lock, since a terminal can block */
    free(news);
    controls->quit |= state.over || yd_was_interrupted();
}

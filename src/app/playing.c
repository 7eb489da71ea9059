#include "app/playing.h"

#include "app/hud_panel.h"
#include "app/live.h"
#include "base/numbers.h"

const char yd_playing_help[] = "W A S D       walk\n"
                               "Space, Shift  jump or go up, sneak or go down\n"
                               "E             the game's special key\n"
                               "Left, right   dig or use, place\n"
                               "Wheel, 1-9    hotbar\n"
                               "T, /          chat, command\n"
                               "K, J, H       fly, go fast, pass through nodes";

constexpr double HURT_S = 0.5;

static const struct {
    SDL_Scancode code;
    yd_key_bit bit;
} bindings[] = {
    {SDL_SCANCODE_W, YD_KEY_FORWARD},    {SDL_SCANCODE_S, YD_KEY_BACK},
    {SDL_SCANCODE_A, YD_KEY_LEFT},       {SDL_SCANCODE_D, YD_KEY_RIGHT},
    {SDL_SCANCODE_SPACE, YD_KEY_JUMP},   {SDL_SCANCODE_E, YD_KEY_SPECIAL},
    {SDL_SCANCODE_LSHIFT, YD_KEY_SNEAK},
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

static void press(yd_game *game, SDL_Keysym key) {
    for (size_t i = 0; i < YD_COUNT(bindings); i++) {
        game->intent.tapped |= key.scancode == bindings[i].code ? bindings[i].bit : 0;
    }
    int digit = (int)key.scancode - SDL_SCANCODE_1;
    if (digit >= 0 && digit < yd_min(yd_game_slot_count(game), 10)) {
        game->intent.slot = digit;
    } else if (key.sym == SDLK_k) {
        toggle(game, &game->body.wants_to_fly, game->rules.may_fly, "fly");
    } else if (key.sym == SDLK_j) {
        toggle(game, &game->body.wants_to_go_fast, game->rules.may_go_fast, "fast");
    } else if (key.sym == SDLK_h) {
        toggle(game, &game->body.wants_noclip, game->rules.may_noclip, "noclip");
    }
}

static unsigned bit_of_button(const SDL_Event *event) {
    if (event->button.button == SDL_BUTTON_LEFT) {
        return YD_KEY_DIG;
    }
    return event->button.button == SDL_BUTTON_RIGHT ? YD_KEY_PLACE : 0;
}

static void handle_in_world(yd_playing *playing, const SDL_Event *event, yd_game *game) {
    int slots = yd_max(yd_game_slot_count(game), 1);
    if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        press(game, event->key.keysym);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        playing->buttons |= bit_of_button(event);
        game->intent.tapped |= bit_of_button(event);
    } else if (event->type == SDL_MOUSEWHEEL) {
        game->intent.slot = (game->intent.slot + slots - event->wheel.y % slots) % slots;
    }
}

static void handle(yd_playing *playing, yd_controls *controls, const SDL_Event *event,
                   yd_game *game) {
    if (event->type == SDL_MOUSEBUTTONUP) {
        playing->buttons &= ~bit_of_button(event);
    }
    if (yd_controls_handle_always(controls, event)) {
        return;
    }
    if (game->dialog.kind != YD_NO_DIALOG) {
        yd_form_panel_handle(&playing->form, event, game);
    } else if (!yd_chat_panel_handle(&playing->chat, event, game) &&
               !yd_controls_handle_mouse(controls, event)) {
        handle_in_world(playing, event, game);
    }
}

static unsigned keys_held(const yd_playing *playing) {
    unsigned keys = playing->buttons;
    for (size_t i = 0; i < YD_COUNT(bindings); i++) {
        keys |= SDL_GetKeyboardState(nullptr)[bindings[i].code] ? bindings[i].bit : 0;
    }
    return keys;
}

static void lend_mouse(yd_playing *playing, bool to_form) {
    if (to_form && SDL_GetRelativeMouseMode()) {
        playing->mouse_borrowed = true;
        playing->buttons = 0;
        SDL_SetRelativeMouseMode(SDL_FALSE);
    } else if (!to_form && playing->mouse_borrowed) {
        playing->mouse_borrowed = false;
        SDL_SetRelativeMouseMode(SDL_TRUE);
    }
}

static void steer(yd_playing *playing, yd_controls *controls, double elapsed_s, yd_game *game) {
    for (SDL_Event event;
         SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;) {
        handle(playing, controls, &event, game);
    }
    playing->in_form = game->dialog.kind != YD_NO_DIALOG;
    bool typing = playing->in_form || playing->chat.open;
    lend_mouse(playing, playing->in_form);
    game->intent.held = typing ? 0 : keys_held(playing);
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

static void paint(yd_playing *playing, yd_painter *painter, yd_game *game,
                  const yd_viewer *viewer) {
    const yd_camera *camera = &viewer->view.settings.camera;
    yd_rect window = {0, 0, (float)camera->width, (float)camera->height};
    if (viewer->awaiting_server) {
        yd_paint_text(painter, game->ready ? "Waiting for the world" : "Loading the game",
                      window.width / 2, window.height / 2,
                      &(yd_text_style){.backing = YD_SHADE, .padding = 12, .scale = 2});
    } else {
        paint_hurt(playing, painter, game->health, window);
        yd_hud_panel_paint(painter, game, camera);
    }
    yd_chat_panel_paint(&playing->chat, painter, game, window);
    if (game->dialog.kind != YD_NO_DIALOG) {
        yd_form_panel_paint(&playing->form, painter, &game->dialog, window);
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
    SDL_PumpEvents(); /* before the lock, since it talks to the display */
    yd_session_state state;
    yd_game *game = yd_session_lock(viewer->session, &state);
    steer(playing, controls, elapsed_s, game);
    yd_live_show(viewer, game, &state);
    paint(playing, yd_window_painter(window), game, viewer);
    char *news = yd_chat_panel_news(&playing->chat, &game->chat);
    playing->position_hidden = !(game->hud.flags & YD_SHOW_POSITION) && !game->rules.may_debug;
    yd_session_unlock(viewer->session);
    print_chat(news); /* after the lock, since a terminal can block */
    free(news);
    controls->quit |= state.over || yd_was_interrupted();
}

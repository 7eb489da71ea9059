#include "app/inspecting.h"
#include "app/launch.h"
#include "app/sdl.h"
#include "app/settings_file.h"
#include "app/viewer_stats.h"
#include "base/numbers.h"
#include "commands/commands.h"
#include "luanti/texture_pack.h"
#include "luanti/world.h"
#include "render/driver.h"
#include "window/flight.h"

constexpr double LONGEST_STEP_S = 0.25; /* so that a stall does not fling the camera */
constexpr int MAP_PAUSE_MS = 15;
constexpr int LOADING_PAUSE_MS = 15;
constexpr double LOADING_PER_SECOND_OF_FRAMES = 4;
constexpr double LONGEST_LOADING_S = 0.5;   /* between two frames */
constexpr double LONGEST_FIRST_VIEW_S = 30; /* a server may never send the rest */

/* Settings */

static bool check_texture_pack(const yd_flight *state, yd_error *error) {
    const char *name = state->controls.settings.texture_pack;
    const char *source = state->options.source;
    if (!name[0]) {
        return true;
    }
    yd_world world = {};
    bool in_world = source && yd_world_find(source, &world, error);
    yd_texture_pack *pack = yd_texture_pack_find(name, in_world ? world.folder : nullptr, error);
    bool found = pack != nullptr;
    yd_texture_pack_close(pack);
    yd_world_destroy(&world);
    return found;
}

static void update_options(yd_flight *state) {
    const yd_settings *settings = &state->controls.settings;
    memcpy(state->texture_pack, settings->texture_pack, sizeof state->texture_pack);
    state->options.texture_pack = state->texture_pack[0] ? state->texture_pack : nullptr;
    state->options.quality = yd_settings_quality(settings);
    state->options.camera.fov = yd_settings_get(settings, YD_SET_FOV);
}

/* A saved pack that has gone must not lock the user out of the panel that could change it. */
static void load_settings(yd_flight *state) {
    yd_settings *settings = &state->controls.settings;
    yd_error error;
    *settings = yd_settings_load();
    if (!state->options.texture_pack && !check_texture_pack(state, &error)) {
        yd_log("%s; going on without the saved texture pack", error.message);
        settings->texture_pack[0] = '\0';
    }
    yd_options_override(&state->options, settings);
    update_options(state);
}

static bool reload(yd_flight *state, yd_error *error) {
    yd_follower_destroy(state->follower);
    state->follower = yd_viewer_reload(&state->viewer, error)
                          ? yd_follower_create(state->viewer.source, error)
                          : nullptr;
    return state->follower != nullptr;
}

static bool apply_settings(yd_flight *state, yd_error *error) {
    yd_settings *settings = &state->controls.settings;
    yd_error trouble;
    if (settings->unsaved[YD_SET_TEXTURE_PACK] && !check_texture_pack(state, &trouble)) {
        yd_flight_complain(state, &trouble);
        memcpy(settings->texture_pack, state->texture_pack, sizeof settings->texture_pack);
        settings->unsaved[YD_SET_TEXTURE_PACK] = false;
    }
    if (!yd_settings_save(settings, &trouble)) {
        yd_flight_complain(state, &trouble);
    }
    bool same_pack = strcmp(settings->texture_pack, state->texture_pack) == 0;
    update_options(state);
    state->viewer.quality = state->options.quality;
    if (!state->viewer.session) { /* a server has its say */
        state->viewer.view.settings.camera.fov = state->options.camera.fov;
    }
    yd_window_apply(state->window, settings);
    return same_pack || reload(state, error);
}

/* Frames */

/* Without --frames a path plays in real time, and the user takes over at its end. */
static void follow_path(yd_flight *state, double elapsed_s) {
    yd_viewer *viewer = &state->viewer;
    yd_pose *pose = &viewer->view.settings.camera.pose;
    if (viewer->options->frames > 0) {
        *pose = yd_viewer_pose_of_frame(viewer, state->frames_counted, viewer->options->frames);
    } else if (state->path_seconds <= yd_path_duration_s(&viewer->path)) {
        state->path_seconds += viewer->complete_s > 0 ? elapsed_s : 0;
        *pose = yd_path_pose(&viewer->path, state->path_seconds);
    }
}

/* It keeps time with a path, and like that waits for the view to be complete. */
static void advance_gate_clock(yd_flight *state, double elapsed_s) {
    const yd_options *options = &state->options;
    const yd_viewer *viewer = &state->viewer;
    if (options->has_clock) {
        state->gate_seconds = options->clock_s;
    } else if (viewer->path.count > 0 && options->frames > 1) {
        state->gate_seconds =
            yd_path_duration_s(&viewer->path) * state->frames_counted / (options->frames - 1);
    } else if (viewer->complete_s > 0) {
        state->gate_seconds += elapsed_s;
    }
}

static void steer(yd_flight *state, double elapsed_s) {
    yd_viewer *viewer = &state->viewer;
    yd_camera *camera = &viewer->view.settings.camera;
    double step_s = fmin(elapsed_s, LONGEST_STEP_S);
    /* This and the mouse talk to the display, so not under the game's lock. */
    yd_sdl()->SDL_PumpEvents();
    yd_window_size(state->window, &camera->width, &camera->height);
    if (viewer->session) {
        yd_play(&state->playing, &state->controls, step_s, viewer, state->window);
    } else {
        advance_gate_clock(state, elapsed_s);
        state->recorder.cuts |=
            yd_fly(&state->flying, &state->controls, state->window, step_s, viewer);
        yd_viewer_show_gates(viewer, state->gate_seconds);
    }
    yd_controls_lend_mouse(&state->controls, state->playing.in_form || state->flying.panel.open);
    if (viewer->path.count > 0) {
        follow_path(state, elapsed_s);
    }
    viewer->seconds =
        state->options.has_clock ? state->options.clock_s : viewer->seconds + elapsed_s;
}

static bool paint_maps(yd_flight *state, const yd_changes *changes, yd_error *error) {
    yd_map_facts facts = {
        .viewer = &state->viewer,
        .controls = &state->controls,
        .overlay = &state->overlay,
        .painter = yd_window_painter(state->window),
        .window = yd_window_area(state->window),
        .position_hidden = state->playing.position_hidden,
        .in_form = state->playing.in_form,
    };
    return yd_maps_paint(&state->maps, &facts, changes, error);
}

static void paint(yd_flight *state) {
    yd_controls *controls = &state->controls;
    yd_painter *painter = yd_window_painter(state->window);
    yd_overlay_facts facts = {
        .viewer = &state->viewer,
        .settings = &controls->settings,
        .speed = state->flying.speed,
        .position_hidden = state->playing.position_hidden,
        .recording = state->recorder.file ? state->recorder.name : nullptr,
        .changed = controls->pressed,
    };
    controls->pressed = false;
    if (!state->playing.in_form) {
        yd_overlay_paint(&state->overlay, painter, &facts);
    }
    if (state->terrain_panel.open && !controls->map.open) {
        yd_terrain_panel_paint(&state->terrain_panel, painter, &state->viewer,
                               yd_settings_get(&controls->settings, YD_SET_PBR) != 0,
                               yd_window_area(state->window));
    }
    if (state->flying.panel.open) {
        yd_places_panel_paint(&state->flying.panel, painter, &state->viewer,
                              yd_window_area(state->window));
    } else if (!state->overlay.figures_hidden && !state->overlay.help_shown &&
               !controls->map.open) {
        yd_gate_hint_paint(painter, &state->viewer, &controls->settings,
                           yd_window_area(state->window));
    }
    if (controls->panel.open) {
        yd_settings_panel_paint(&controls->panel, painter, &controls->settings,
                                yd_window_area(state->window));
    }
}

/* The world is then not drawn, which leaves the processor to the map. A key may need it, though. */
static bool is_behind_map(const yd_flight *state) {
    return state->controls.map.open && state->controls.asked.count == 0 &&
           state->viewer.map_reach.surface_nodes > 0 && !state->playing.in_form &&
           state->viewer.last_frame_ms > 0;
}

static bool run_frame(yd_flight *state, double elapsed_s, yd_error *error) {
    yd_viewer *viewer = &state->viewer;
    double start_s = yd_now_s();
    steer(state, elapsed_s);
    yd_hear(&state->hearing, viewer, &state->controls.settings);
    const yd_changes *changes = yd_follower_apply(state->follower, viewer);
    viewer->earlier_ms = 1000 * (yd_now_s() - start_s);

    bool counted = viewer->complete_s > 0;
    viewer->pass_timing =
        state->overlay.instruments_shown ? YD_ALWAYS_TIME_PASSES : YD_SAMPLE_PASSES;
    viewer->keep_timings = counted && viewer->options->stats_path;
    if (is_behind_map(state)) {
        yd_sdl()->SDL_WaitEventTimeout(nullptr, MAP_PAUSE_MS);
    } else if (!yd_viewer_draw(viewer, error)) {
        return false;
    }
    state->frames_counted += counted && viewer->options->frames > 0;
    yd_flight_obey_keys(state);
    if (!paint_maps(state, changes, error)) {
        return false;
    }
    paint(state);
    yd_window_present(state->window);
    return apply_settings(state, error);
}

static bool is_only_waiting(const yd_flight *state) {
    const yd_controls *controls = &state->controls;
    const yd_options *options = state->viewer.options;
    bool is_coming = state->viewer.complete_s == 0 && !options->replay_path &&
                     yd_now_s() < options->started_s + LONGEST_FIRST_VIEW_S;
    return is_coming && !controls->quit && !controls->map.open &&
           !memchr(controls->down, true, sizeof controls->down);
}

/* Without a GPU, frames take every core from the threads and the programs that bring the first
 * view. So they are few until it has come, unless the user does something. */
static bool load_between_frames(yd_flight *state, yd_error *error) {
    if (!is_only_waiting(state) || !yd_current_driver().is_software) {
        return true;
    }
    double frame_s = state->viewer.last_frame_ms / 1000;
    double until_s = yd_now_s() + fmin(LOADING_PER_SECOND_OF_FRAMES * frame_s, LONGEST_LOADING_S);
    bool ok = true;
    while (ok && is_only_waiting(state) && yd_now_s() < until_s &&
           !yd_sdl()->SDL_WaitEventTimeout(nullptr, LOADING_PAUSE_MS)) {
        /* What a server sends while it is preparing is soon replaced. */
        ok = state->viewer.visit.far.grant.is_preparing || yd_viewer_load(&state->viewer, error);
    }
    return ok;
}

static bool fly(yd_flight *state, yd_error *error) {
    int frames = state->viewer.options->frames;
    double last_s = yd_now_s();
    bool ok = true;
    while (ok && !state->controls.quit && (frames == 0 || state->frames_counted < frames)) {
        double now_s = yd_now_s();
        ok = run_frame(state, now_s - last_s, error);
        last_s = now_s;
        if (state->viewer.keep_timings) {
            YD_PUSH(state->viewer.window_ms, 1000 * (yd_now_s() - now_s));
        }
        ok = ok && load_between_frames(state, error);
    }
    yd_flight_stop_recording(state);
    return ok;
}

static bool check_display(yd_error *error) {
    return yd_window_has_display() ||
           yd_fail(error, "there is no display for a window; yonder render needs none");
}

static bool take_off(yd_flight *state, yd_error *error) {
    const yd_options *options = &state->options;
    state->options.in_window = true;
    load_settings(state);
    /* A wrong world is the likelier mistake, but no account should be made for nothing. */
    if ((options->live && !check_display(error)) ||
        !yd_viewer_open(&state->viewer, options, error) ||
        !yd_inspection_start(&state->viewer, options->inspection, error) ||
        (!options->live && !check_display(error))) {
        return false;
    }
    state->viewer.view.settings.moving = true;
    state->viewer.fetched_s = state->viewer.session ? INFINITY : 0;
    yd_path_smooth(&state->viewer.path, options->smooth_s);
    state->window =
        yd_window_create("Yonder", options->camera.width, options->camera.height, error);
    if (!state->window || !yd_viewer_start(&state->viewer, false, error)) {
        return false;
    }
    yd_tell_launcher(YD_OPENED_A_WINDOW);
    yd_window_apply(state->window, &state->controls.settings);
    state->follower = yd_follower_create(state->viewer.source, error);
    return state->follower != nullptr;
}

bool yd_run_view(const yd_options *options, yd_error *error) {
    if (!yd_sdl_load(error)) {
        return false;
    }
    yd_flight state = {.options = *options, .flying = yd_flying_create()};
    bool ok = take_off(&state, error) && fly(&state, error);
    ok = ok && (!state.viewer.session || yd_session_leave(state.viewer.session, error));
    yd_follower_destroy(state.follower);
    ok = ok && yd_stats_write_viewer(&state.viewer, options->stats_path, error);
    yd_hearing_destroy(&state.hearing);
    yd_maps_destroy(&state.maps);
    yd_terrain_panel_close(&state.terrain_panel);
    yd_viewer_close(&state.viewer);
    yd_window_destroy(state.window);
    yd_flying_destroy(&state.flying);
    yd_playing_destroy(&state.playing);
    yd_controls_destroy(&state.controls);
    free(state.overlay.text);
    return ok;
}

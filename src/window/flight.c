#include "window/flight.h"

#include "app/inspecting.h"
#include "app/numbering.h"

void yd_flight_complain(yd_flight *state, const yd_error *trouble) {
    yd_overlay_notify(&state->overlay, "%s", trouble->message);
    state->controls.panel.remark = *trouble;
}

static void take_screenshot(yd_flight *state) {
    yd_image image = yd_renderer_read(state->viewer.renderer, false);
    char *path = yd_name_unused("yonder-%04d.png");
    yd_error trouble;
    if (yd_image_write_png(&image, path, &trouble)) {
        yd_overlay_notify(&state->overlay, "saved %s", path);
    } else {
        yd_flight_complain(state, &trouble);
    }
    free(path);
    yd_image_destroy(&image);
}

void yd_flight_stop_recording(yd_flight *state) {
    if (state->recorder.file) {
        yd_recorder_stop(&state->recorder);
        yd_overlay_notify(&state->overlay, "saved %s", state->recorder.name);
    }
}

/* Starts the recorder if need be. */
static void record(yd_flight *state, bool by_hand) {
    yd_recorder *recorder = &state->recorder;
    yd_error trouble;
    if (state->playing.position_hidden) {
        yd_flight_stop_recording(state);
        yd_overlay_notify(&state->overlay,
                          "the server hides your position, so no path is recorded");
    } else if (!(recorder->file || yd_recorder_start(recorder, by_hand, &trouble)) ||
               !yd_recorder_add(recorder, &state->viewer.view.settings.camera.pose, &trouble)) {
        yd_flight_complain(state, &trouble);
    } else if (recorder->by_hand) {
        yd_overlay_notify(&state->overlay, "waypoint %d of %s", recorder->count, recorder->name);
    }
}

static void step_setting(yd_flight *state, yd_setting setting, int way) {
    yd_settings_step(&state->controls.settings, setting, way);
    char *caption = yd_settings_caption(&state->controls.settings, setting);
    yd_overlay_notify(&state->overlay, "%s: %s", yd_setting_label(setting), caption);
    free(caption);
}

static void step_minimap(yd_flight *state, yd_setting setting, int way) {
    if (state->viewer.minimap_allowed) {
        step_setting(state, setting, way);
    } else {
        yd_overlay_notify(&state->overlay, "the server forbids the minimap");
    }
}

static void toggle_terrain_panel(yd_flight *state) {
    if (!yd_source_estate(state->viewer.source)) {
        yd_overlay_notify(&state->overlay, "only a region has a terrain panel");
    } else if (state->terrain_panel.open) {
        yd_terrain_panel_close(&state->terrain_panel);
    } else {
        state->terrain_panel.open = true;
    }
}

static void step_inspection(yd_flight *state) {
    yd_error trouble;
    if (yd_inspection_step(&state->viewer, &trouble)) {
        yd_overlay_notify(&state->overlay, "debug view: %s", yd_inspection_caption(&state->viewer));
    } else {
        yd_flight_complain(state, &trouble);
    }
}

static void obey(yd_flight *state, yd_action action) {
    switch (action) {
    case YD_DO_HELP:
        state->overlay.help_shown = !state->overlay.help_shown;
        break;
    case YD_DO_FIGURES:
        state->overlay.figures_hidden = !state->overlay.figures_hidden;
        break;
    case YD_DO_INSTRUMENTS:
        state->overlay.instruments_shown = !state->overlay.instruments_shown;
        break;
    case YD_DO_INSPECT:
        step_inspection(state);
        break;
    case YD_DO_SCREENSHOT:
        take_screenshot(state);
        break;
    case YD_DO_NEXT_TIER:
        step_setting(state, YD_SET_QUALITY, 1);
        break;
    case YD_DO_CULLING:
        step_setting(state, YD_SET_CULLING, 1);
        break;
    case YD_DO_FULL_SCREEN:
        step_setting(state, YD_SET_FULL_SCREEN, 1);
        break;
    case YD_DO_MINIMAP:
        step_minimap(state, YD_SET_MINIMAP, 1);
        break;
    case YD_DO_ZOOM_IN:
    case YD_DO_ZOOM_OUT:
        step_minimap(state, YD_SET_MINIMAP_SCALE, action == YD_DO_ZOOM_IN ? -1 : 1);
        break;
    case YD_DO_TERRAIN_PANEL:
        toggle_terrain_panel(state);
        break;
    default:
        if (action == YD_DO_RECORD && state->recorder.file) {
            yd_flight_stop_recording(state);
        } else {
            record(state, action == YD_DO_WAYPOINT);
        }
    }
}

void yd_flight_obey_keys(yd_flight *state) {
    for (size_t i = 0; i < state->controls.asked.count; i++) {
        obey(state, state->controls.asked.items[i]);
    }
    state->controls.asked.count = 0;
    if (state->recorder.file && !state->recorder.by_hand) {
        record(state, false);
    }
}

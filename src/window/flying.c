#include "window/flying.h"

#include "base/numbers.h"
#include "view/passage.h"
#include "window/errands.h"

constexpr double HOURS_PER_SECOND = 3;
constexpr double SPEED_PER_NOTCH = 1.25;
constexpr double SLOWEST = 1;
constexpr double FASTEST = 4000;
constexpr double BOOST = 4;

yd_flying yd_flying_create(void) { return (yd_flying){.speed = 40}; }

void yd_flying_destroy(yd_flying *flying) { free(flying->panel.typed.items); }

static void move(const yd_flying *flying, const yd_controls *controls, double elapsed_s,
                 yd_pose *pose) {
    yd_basis basis = yd_pose_basis(pose);
    vec3 way = {0, (float)yd_controls_axis(controls, YD_DO_FLY_UP, YD_DO_FLY_DOWN), 0};
    glm_vec3_muladds(basis.ahead,
                     (float)yd_controls_axis(controls, YD_DO_FLY_FORWARD, YD_DO_FLY_BACK), way);
    glm_vec3_muladds(basis.right,
                     (float)yd_controls_axis(controls, YD_DO_FLY_RIGHT, YD_DO_FLY_LEFT), way);
    glm_vec3_normalize(way);
    double nodes =
        elapsed_s * flying->speed * (yd_controls_held(controls, YD_DO_FLY_FASTER) ? BOOST : 1);
    for (int axis = 0; axis < 3; axis++) {
        pose->eye[axis] =
            yd_within(pose->eye[axis] + nodes * way[axis], -YD_MAX_COORDINATE, YD_MAX_COORDINATE);
    }
}

static bool presses(const yd_controls *controls, const SDL_Event *event, yd_action action) {
    return yd_binding_has(&controls->settings.keys[action], yd_input_pressed(event));
}

static void handle_in_world(yd_flying *flying, const yd_controls *controls, const SDL_Event *event,
                            yd_viewer *viewer) {
    if (event->type == SDL_MOUSEWHEEL) {
        flying->speed =
            yd_within(flying->speed * pow(SPEED_PER_NOTCH, event->wheel.y), SLOWEST, FASTEST);
    } else if (presses(controls, event, YD_DO_BOOKMARKS) ||
               (presses(controls, event, YD_DO_GATE) && !yd_work_gate(viewer))) {
        yd_places_panel_open(&flying->panel, viewer);
    }
}

static void handle(yd_flying *flying, yd_controls *controls, const SDL_Event *event,
                   yd_viewer *viewer) {
    yd_places_panel *panel = &flying->panel;
    if (yd_controls_handle_first(controls, event, panel->open)) {
        return;
    }
    if (panel->open) {
        bool used = yd_places_panel_handle(panel, event, viewer);
        panel->open &= used || !presses(controls, event, YD_DO_BOOKMARKS);
    } else if (!yd_controls_handle_last(controls, event)) {
        handle_in_world(flying, controls, event, viewer);
    }
}

bool yd_fly(yd_flying *flying, yd_controls *controls, const yd_window *window, double elapsed_s,
            yd_viewer *viewer) {
    for (SDL_Event event; yd_window_next_event(window, &event);) {
        handle(flying, controls, &event, viewer);
    }
    int later = yd_controls_axis(controls, YD_DO_LATER, YD_DO_EARLIER);
    viewer->hours = fmod(viewer->hours + 24 + later * elapsed_s * HOURS_PER_SECOND, 24);

    yd_pose *pose = &viewer->view.settings.camera.pose;
    yd_pose before = *pose;
    yd_controls_turn(controls, elapsed_s, &pose->yaw, &pose->pitch);
    move(flying, controls, elapsed_s, pose);
    return yd_passage_fly(&viewer->places.dialler, before.eye, pose);
}

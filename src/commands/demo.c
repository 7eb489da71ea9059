#include "app/numbering.h"
#include "commands/commands.h"
#include "store/bookmarks.h"
#include "window/window.h"

#include <stdlib.h>

/* The first is the opening view, from which flying straight ahead goes through its gate. */
static const yd_bookmark places[] = {
    {"Lakeside", {3106, 38.5, -3185}, 102, 3, true, {{3092, 35, -3190}, 3}},
    {"High Ridge", {7880, 430, -7635}, 98, -4, true, {{7866, 426, -7637}, 3}},
};

/* When dialling began. A window shows the last three chevrons, and a picture a settled horizon. */
constexpr double DIALLED_FOR_A_WINDOW_S = -13;
constexpr double DIALLED_FOR_A_PICTURE_S = -30;

bool yd_run_demo(const yd_options *options, yd_error *error) {
    yd_options demo = *options;
    demo.built_in.marks = places;
    demo.built_in.count = YD_COUNT(places);
    if (!demo.has_eye && !demo.start_at) {
        yd_pose *pose = &demo.camera.pose;
        memcpy(pose->eye, places[0].eye, sizeof pose->eye);
        pose->yaw = demo.has_yaw ? pose->yaw : places[0].yaw;
        pose->pitch = demo.has_pitch ? pose->pitch : places[0].pitch;
        demo.has_eye = true;
    }
    bool only_a_picture = demo.picture_path || demo.depth_path || demo.isometric ||
                          demo.supersample > 1 || !yd_options_fit_a_window(&demo);
    if (!only_a_picture && yd_window_has_display()) {
        demo.built_in.dialled_s = DIALLED_FOR_A_WINDOW_S;
        return yd_run_view(&demo, error);
    }
    demo.built_in.dialled_s = DIALLED_FOR_A_PICTURE_S;
    char *unused = yd_name_unused("yonder-demo-%d.png");
    demo.picture_path = demo.picture_path ? demo.picture_path : unused;
    bool ok = yd_run_render(&demo, error);
    if (ok) {
        yd_log("wrote %s", demo.picture_path);
    }
    free(unused);
    return ok;
}

#include "app/commands.h"
#include "app/numbering.h"
#include "app/window.h"

#include <stdlib.h>

static const yd_pose best_view = {{4430, 85, -4400}, 88, -4};

bool yd_run_demo(const yd_options *options, yd_error *error) {
    yd_options demo = *options;
    if (!demo.has_eye && !demo.start_at) {
        demo.camera.pose = best_view;
        demo.camera.pose.yaw = demo.has_yaw ? options->camera.pose.yaw : best_view.yaw;
        demo.camera.pose.pitch = demo.has_pitch ? options->camera.pose.pitch : best_view.pitch;
        demo.has_eye = true;
    }
    bool only_a_picture = demo.picture_path || demo.depth_path || demo.isometric ||
                          demo.supersample > 1 || !yd_options_fit_a_window(&demo);
    if (!only_a_picture && yd_window_has_display()) {
        return yd_run_view(&demo, error);
    }
    char *unused = yd_name_unused("yonder-demo-%d.png");
    demo.picture_path = demo.picture_path ? demo.picture_path : unused;
    bool ok = yd_run_render(&demo, error);
    if (ok) {
        yd_log("wrote %s", demo.picture_path);
    }
    free(unused);
    return ok;
}

#include "app/commands.h"
#include "app/numbering.h"
#include "app/window.h"

#include <stdlib.h>

static const yd_pose best_view = {{-10, 80, -860}, 14, -6};

bool yd_run_demo(const yd_options *options, yd_error *error) {
    yd_options demo = *options;
    if (!demo.has_eye && !demo.has_yaw && !demo.has_pitch && !demo.isometric) {
        demo.camera.pose = best_view;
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

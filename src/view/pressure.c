#include "view/pressure.h"

enum {
    MAX_PRESSURE = 60,
    RELIEF_NODES = 64, /* the eye must move this far before detail may come back */
};

bool yd_view_adjust_pressure(yd_view *view, size_t budget_bytes) {
    const double *eye = view->settings.camera.pose.eye;
    double moved = 0;
    for (int axis = 0; axis < 3; axis++) {
        moved = fmax(moved, fabs(eye[axis] - view->pressure_place[axis]));
    }
    bool roomy = view->waiting_around == 0 && view->needed_bytes < budget_bytes / 2;
    if (view->needed_bytes > budget_bytes && view->memory_pressure < MAX_PRESSURE) {
        view->memory_pressure++;
    } else if (view->memory_pressure > 0 && roomy && moved > RELIEF_NODES) {
        view->memory_pressure--;
    } else {
        return false;
    }
    memcpy(view->pressure_place, eye, sizeof view->pressure_place);
    return true;
}

float yd_view_split_nodes(const yd_view *view) {
    double pixels = view->settings.detail_pixels;
    if (view->memory_pressure > 0) {
        pixels = fmax(pixels, 0.5) * pow(YD_PRESSURE_STEP, view->memory_pressure);
    }
    return (float)yd_camera_split_nodes(&view->settings.camera, pixels);
}

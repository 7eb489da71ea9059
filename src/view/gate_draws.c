#include "view/gate_draws.h"

#include "base/numbers.h"
#include "gate/model.h"

yd_gate_draw yd_gate_draw_of(const yd_gate *gate, const double eye[3], double tolerance_nodes) {
    yd_gate_draw draw = {.gate = *gate, .level = yd_gate_level(tolerance_nodes)};
    yd_gate_from_eye(&gate->site, (double[3]){}, eye, draw.middle);
    return draw;
}

bool yd_view_reaches_gate(const yd_view *view, const yd_bounds *bounds) {
    float distance = yd_bounds_distance(bounds);
    bool limited = view->settings.gate_nodes > 0 && view->settings.camera.parallel_nodes == 0;
    return distance < view->far_nodes && (!limited || distance < view->settings.gate_nodes);
}

static int compare_draws(const void *a, const void *b) {
    const yd_gate_draw *first = a;
    const yd_gate_draw *second = b;
    int order = YD_COMPARE(first->distance, second->distance);
    return order ? order : memcmp(&first->gate.site, &second->gate.site, sizeof(yd_gate_site));
}

void yd_view_list_gates(const yd_view *view, yd_gate_draws *draws) {
    const yd_gates *gates = view->settings.gates;
    const yd_camera *camera = &view->settings.camera;
    vec4 frustum[6];
    yd_view_frustum(view, frustum);
    double tolerance_per_node = view->settings.gate_detail_pixels / yd_camera_focal_pixels(camera);
    draws->count = 0;
    for (size_t i = 0; gates && i < gates->count; i++) {
        const yd_gate *gate = &gates->items[i];
        yd_bounds bounds = yd_bounds_of_gate(gate, camera->pose.eye);
        if (yd_view_reaches_gate(view, &bounds) && glm_aabb_frustum(bounds.corners, frustum)) {
            float distance = yd_view_distance(view, &bounds);
            yd_gate_draw draw =
                yd_gate_draw_of(gate, camera->pose.eye, tolerance_per_node * distance);
            draw.distance = distance;
            yd_view_gate_light(view, i, &gate->site, draw.lights);
            YD_PUSH(*draws, draw);
        }
    }
    if (draws->count > 0) {
        qsort(draws->items, draws->count, sizeof *draws->items, compare_draws);
    }
}

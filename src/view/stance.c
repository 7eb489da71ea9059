#include "view/stance.h"

constexpr double HAIR_NODES = 0.001;

enum { COVERED_BELOW_LIGHT = 11 };

/* Exactly in a sea's surface, an eye would be neither in the water nor able to see it. */
static void step_off_surfaces(yd_camera *camera) {
    double *height = &camera->pose.eye[YD_Y];
    if (camera->parallel_nodes == 0 && *height + 0.5 == floor(*height + 0.5)) {
        *height += HAIR_NODES;
    }
}

static void find_heading(yd_view *view) {
    const double *eye = view->settings.camera.pose.eye;
    vec3 step;
    for (int axis = 0; axis < 3; axis++) {
        step[axis] = (float)(eye[axis] - view->last_eye[axis]);
    }
    if (view->visited.count > 0 && glm_vec3_norm(step) > HAIR_NODES) {
        glm_vec3_normalize_to(step, view->heading);
    }
    memcpy(view->last_eye, eye, sizeof view->last_eye);
}

void yd_view_place_eye(yd_view *view) {
    step_off_surfaces(&view->settings.camera);
    find_heading(view);
}

bool yd_view_find_shelter(yd_view *view, yd_scene *scene) {
    const double *eye = view->settings.camera.pose.eye;
    int node[3];
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = (int)floor(eye[axis] + view->settings.portal.threshold[axis] + 0.5);
    }
    yd_loan loan = yd_scene_cells(scene, yd_key_of_node(node, 0));
    const yd_section *section = loan.section;
    if (!loan.arrived) {
        return false;
    }
    int at = yd_cell_around(node, 0);
    const yd_cell *cell = section ? yd_section_cell(section, at) : nullptr;
    bool outside = !cell || !yd_cell_known(cell) || view->settings.camera.parallel_nodes > 0;
    view->light = outside || scene->desc.unlit ? YD_SUNLIGHT : *yd_section_lights(section, at);
    if (outside) {
        view->shelter = YD_OUTSIDE_WORLD;
    } else if (cell->liquid_top) {
        view->shelter = YD_IN_LIQUID;
        view->liquid = cell->liquid;
    } else {
        bool dim = yd_light_by_day(view->light) < COVERED_BELOW_LIGHT;
        view->shelter = dim ? YD_UNDER_COVER : YD_IN_THE_OPEN;
    }
    return loan.current;
}

#include "app/inspecting.h"

#include "base/numbers.h"

/* A region's sea and shading are found along the rays of the one camera. */
static bool suits_source(const yd_viewer *viewer, yd_inspection inspection) {
    return inspection != YD_INSPECT_CULLING || !yd_source_estate(viewer->source);
}

bool yd_inspection_start(yd_viewer *viewer, yd_inspection inspection, yd_error *error) {
    if (inspection != YD_NO_INSPECTION && viewer->debugging_forbidden) {
        return yd_fail(error, "on a server, debug views need the privilege \"debug\"");
    }
    if (!suits_source(viewer, inspection)) {
        return yd_fail(error, "a region has no debug view of culling; try levels or overdraw");
    }
    viewer->inspection = inspection;
    viewer->frozen = viewer->view.settings.camera.pose;
    return true;
}

bool yd_inspection_step(yd_viewer *viewer, yd_error *error) {
    yd_inspection next = (viewer->inspection + 1) % YD_INSPECTIONS;
    return yd_inspection_start(viewer, suits_source(viewer, next) ? next : YD_NO_INSPECTION, error);
}

const char *yd_inspection_caption(const yd_viewer *viewer) {
    static const char *const captions[] = {
        [YD_NO_INSPECTION] = "off",
        [YD_INSPECT_LEVELS] = "levels, by the width of a cell",
        [YD_INSPECT_OVERDRAW] = "overdraw, by the faces at a pixel",
        [YD_INSPECT_CULLING] = "culling is frozen here; move to see what is drawn",
    };
    return captions[viewer->inspection];
}

char *yd_inspection_meaning(const yd_viewer *viewer, int colour) {
    if (viewer->inspection != YD_INSPECT_OVERDRAW) {
        return viewer->inspection == YD_INSPECT_LEVELS ? yd_format("%d", 1 << colour) : nullptr;
    }
    int least = yd_overdraw_steps[colour];
    if (colour + 1 == YD_INSPECTION_COLOURS) {
        return yd_format("%d+", least);
    }
    int most = yd_overdraw_steps[colour + 1] - 1;
    return most > least ? yd_format("%d-%d", least, most) : yd_format("%d", least);
}

void yd_inspection_step_back(yd_viewer *viewer) {
    constexpr double BACK_NODES = 60;
    constexpr double UP_NODES = 120;
    constexpr double PITCH = -35;
    yd_pose *pose = &viewer->view.settings.camera.pose;
    yd_heading ahead = yd_heading_of(pose->yaw);
    pose->eye[YD_X] -= BACK_NODES * ahead.x;
    pose->eye[YD_Y] += UP_NODES;
    pose->eye[YD_Z] -= BACK_NODES * ahead.z;
    pose->pitch = PITCH;
}

void yd_inspection_swap_cameras(yd_viewer *viewer) {
    if (viewer->inspection == YD_INSPECT_CULLING) {
        yd_pose other = viewer->frozen;
        viewer->frozen = viewer->view.settings.camera.pose;
        viewer->view.settings.camera.pose = other;
    }
}

bool yd_inspection_shows_occlusion(const yd_viewer *viewer) {
    return viewer->inspection == YD_INSPECT_OVERDRAW || viewer->inspection == YD_INSPECT_CULLING;
}

bool yd_inspection_check_part(const yd_viewer *viewer, yd_error *error) {
    const yd_camera *camera = &viewer->view.settings.camera;
    yd_rectangle part = yd_camera_part(camera);
    bool is_whole =
        part.width == camera->width && part.height == camera->height && !viewer->options->panorama;
    return is_whole || viewer->inspection != YD_INSPECT_CULLING ||
           yd_fail(error, "--inspect culling needs a picture that is drawn in one part; give a "
                          "smaller --size, and no --panorama");
}

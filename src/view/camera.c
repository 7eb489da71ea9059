#include "view/camera.h"

#include "base/numbers.h"

yd_basis yd_pose_basis(const yd_pose *pose) {
    float sin_yaw = (float)sin(yd_radians(pose->yaw));
    float cos_yaw = (float)cos(yd_radians(pose->yaw));
    float sin_pitch = (float)sin(yd_radians(pose->pitch));
    float cos_pitch = (float)cos(yd_radians(pose->pitch));
    return (yd_basis){
        .right = {cos_yaw, 0, sin_yaw},
        .up = {sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch},
        .ahead = {-sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch},
    };
}

double yd_camera_focal_pixels(const yd_camera *camera) {
    return camera->height / (2 * tan(yd_radians(camera->fov) / 2));
}

void yd_camera_matrix(const yd_camera *camera, mat4 matrix) {
    yd_basis basis = yd_pose_basis(&camera->pose);
    double focal = yd_camera_focal_pixels(camera);
    glm_mat4_zero(matrix);
    for (int axis = 0; axis < 3; axis++) {
        matrix[axis][0] = basis.right[axis] * (float)(2 * focal / camera->width);
        matrix[axis][1] = basis.up[axis] * (float)(2 * focal / camera->height);
        matrix[axis][3] = basis.ahead[axis];
    }
    matrix[3][2] = YD_NEAR_NODES;
}

#include "view/camera.h"

#include "base/numbers.h"

yd_basis yd_pose_basis(const yd_pose *pose) {
    yd_heading heading = yd_heading_of(pose->yaw);
    float x = (float)heading.x;
    float z = (float)heading.z;
    float sin_pitch = (float)sin(yd_radians(pose->pitch));
    float cos_pitch = (float)cos(yd_radians(pose->pitch));
    return (yd_basis){
        .right = {z, 0, -x},
        .up = {-x * sin_pitch, cos_pitch, -z * sin_pitch},
        .ahead = {x * cos_pitch, sin_pitch, z * cos_pitch},
    };
}

double yd_camera_focal_pixels(const yd_camera *camera) {
    return camera->height / (2 * tan(yd_radians(camera->fov) / 2));
}

double yd_camera_split_nodes(const yd_camera *camera, double pixels) {
    return pixels > 0 ? yd_camera_focal_pixels(camera) / pixels : INFINITY;
}

float yd_camera_parallel_reach(const yd_camera *camera) {
    double longer_side = camera->parallel_nodes * fmax(1, (double)camera->width / camera->height);
    return (float)fmax(4096, 2 * longer_side);
}

float yd_camera_parallel_distance(const yd_camera *camera) {
    return (float)(camera->parallel_nodes / camera->height * yd_camera_focal_pixels(camera));
}

void yd_camera_source(const yd_camera *camera, vec3 source) {
    yd_basis basis = yd_pose_basis(&camera->pose);
    glm_vec3_scale(basis.ahead, camera->parallel_nodes > 0 ? -1e6F : 0, source);
}

void yd_camera_matrix(const yd_camera *camera, mat4 matrix) {
    yd_basis basis = yd_pose_basis(&camera->pose);
    yd_rectangle part = yd_camera_part(camera);
    bool parallel = camera->parallel_nodes > 0;
    double pixels =
        parallel ? camera->height / camera->parallel_nodes : yd_camera_focal_pixels(camera);
    float depth_per_node = parallel ? -0.5F / yd_camera_parallel_reach(camera) : 0;
    /* Where the middle of the whole picture is, in the part's clip space. */
    float middle_x = (float)(camera->width - 2 * part.x - part.width) / (float)part.width;
    float middle_y = (float)(camera->height - 2 * part.y - part.height) / (float)part.height;
    glm_mat4_zero(matrix);
    for (int axis = 0; axis < 3; axis++) {
        matrix[axis][0] = basis.right[axis] * (float)(2 * pixels / part.width);
        matrix[axis][1] = basis.up[axis] * (float)(2 * pixels / part.height);
        matrix[axis][2] = basis.ahead[axis] * depth_per_node;
        matrix[axis][3] = parallel ? 0 : basis.ahead[axis];
    }
    matrix[3][2] = parallel ? 0.5F : YD_NEAR_NODES;
    matrix[3][3] = parallel;
    for (int column = 0; column < 4; column++) {
        matrix[column][0] += middle_x * matrix[column][3];
        matrix[column][1] += middle_y * matrix[column][3];
    }
}

#include "window/recorder.h"

#include "app/numbering.h"
#include "base/numbers.h"

#include <errno.h>
#include <string.h>

constexpr double BETWEEN_WAYPOINTS_S = 4;
constexpr double LEAST_BETWEEN_LINES_S = 0.015;

static bool give_up(yd_recorder *recorder, yd_error *error) {
    yd_error_set(error, "%s: cannot write: %s", recorder->name, strerror(errno));
    yd_recorder_stop(recorder);
    return false;
}

bool yd_recorder_start(yd_recorder *recorder, bool by_hand, yd_error *error) {
    *recorder = (yd_recorder){.by_hand = by_hand};
    char *name = yd_name_unused("yonder-path-%04d.txt");
    snprintf(recorder->name, sizeof recorder->name, "%s", name);
    free(name);
    recorder->file = fopen(recorder->name, "wxe");
    if (!recorder->file) {
        return give_up(recorder, error);
    }
    fputs("# seconds x y z yaw pitch\n", recorder->file);
    return true;
}

bool yd_recorder_add(yd_recorder *recorder, const yd_pose *pose, yd_error *error) {
    if (recorder->count == 0) {
        recorder->started_s = yd_now_s();
        recorder->yaw = pose->yaw;
    } else if (recorder->cuts) {
        /* A cut is two lines at the same time. */
    } else if (recorder->by_hand) {
        recorder->seconds += BETWEEN_WAYPOINTS_S;
    } else if (yd_now_s() - recorder->started_s >= recorder->seconds + LEAST_BETWEEN_LINES_S) {
        recorder->seconds = yd_now_s() - recorder->started_s;
    } else {
        return true;
    }
    recorder->yaw += remainder(pose->yaw - recorder->yaw, 360); /* a path's yaw does not wrap */
    recorder->count++;
    recorder->cuts = false;
    fprintf(recorder->file, "%.3f %.3f %.3f %.3f %.3f %.3f\n", recorder->seconds, pose->eye[0],
            pose->eye[1], pose->eye[2], recorder->yaw, pose->pitch);
    return fflush(recorder->file) == 0 || give_up(recorder, error);
}

void yd_recorder_stop(yd_recorder *recorder) {
    if (recorder->file) {
        fclose(recorder->file);
    }
    recorder->file = nullptr;
}

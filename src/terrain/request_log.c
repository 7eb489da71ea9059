#include "terrain/request_log.h"

#include "base/files.h"
#include "base/numbers.h"

#include <pthread.h>

enum { HERE, AHEAD, LEFT, RIGHT, BEHIND };
enum { BELOW, EYE_LEVEL, ABOVE };

const char *const yd_supplier_names[] = {"loader", "server"};
const char *const yd_direction_names[] = {"here", "ahead", "left", "right", "behind"};
const char *const yd_height_names[] = {"below", "level", "above"};

struct yd_request_log {
    pthread_mutex_t mutex; /* guards the rest */
    double opened_s;
    yd_output output;
    yd_request_tally tallies[YD_SUPPLIERS];
};

yd_request_log *yd_request_log_open(const char *path, yd_error *error) {
    yd_request_log *log = YD_NEW(yd_request_log, 1);
    pthread_mutex_init(&log->mutex, nullptr);
    log->opened_s = yd_now_s();
    if (path && !yd_output_open(&log->output, path, error)) {
        yd_request_log_close(log);
        return nullptr;
    }
    if (path) {
        fputs("seconds,to,level,x,y,z,width,distance,direction,height\n", log->output.file);
    }
    return log;
}

bool yd_request_log_finish(yd_request_log *log, yd_error *error) {
    pthread_mutex_lock(&log->mutex);
    bool ok = !log->output.file || yd_output_finish(&log->output, error);
    pthread_mutex_unlock(&log->mutex);
    return ok;
}

void yd_request_log_close(yd_request_log *log) {
    if (log) {
        yd_output_abandon(&log->output);
        pthread_mutex_destroy(&log->mutex);
        free(log);
    }
}

/* Where a section lies from the eye. */
typedef struct bearing {
    double distance; /* to its nearest point */
    int direction, height;
} bearing;

/* Seen from above, in quarters of the compass. */
static int direction_of(const double middle[3], const double ahead[3]) {
    double forward = middle[YD_X] * ahead[YD_X] + middle[YD_Z] * ahead[YD_Z];
    double right = middle[YD_X] * ahead[YD_Z] - middle[YD_Z] * ahead[YD_X];
    if (fabs(forward) >= fabs(right)) {
        return forward >= 0 ? AHEAD : BEHIND;
    }
    return right > 0 ? RIGHT : LEFT;
}

static bearing bearing_of(yd_key place, const double eye[3], const double ahead[3]) {
    double width = yd_key_width_nodes(place);
    double middle[3];
    double nearest[3];
    for (int axis = 0; axis < 3; axis++) {
        double low = yd_key_first_node(place, axis) - 0.5 - eye[axis];
        middle[axis] = low + width / 2;
        nearest[axis] = yd_within(0, low, low + width);
    }
    double across = hypot(nearest[YD_X], nearest[YD_Z]);
    return (bearing){
        .distance = hypot(across, nearest[YD_Y]),
        .direction = across > 0 ? direction_of(middle, ahead) : HERE,
        .height = EYE_LEVEL + (nearest[YD_Y] > 0) - (nearest[YD_Y] < 0),
    };
}

static void count(yd_request_tally *tally, int level, const bearing *found) {
    int band = YD_DISTANCE_BANDS - 1;
    while (found->distance < yd_band_nodes(band)) {
        band--;
    }
    tally->count++;
    tally->levels[yd_min(level, YD_TOP_LEVEL)]++;
    tally->distances[band]++;
    tally->directions[found->direction]++;
    tally->heights[found->height]++;
}

static void write_line(const yd_request_log *log, yd_logged_request request, const bearing *found) {
    yd_key place = request.place;
    fprintf(log->output.file, "%.3f,%s,%d,%d,%d,%d,%d,%.0f,%s,%s\n", yd_now_s() - log->opened_s,
            yd_supplier_names[request.supplier], request.level, yd_key_first_node(place, YD_X),
            yd_key_first_node(place, YD_Y), yd_key_first_node(place, YD_Z),
            yd_key_width_nodes(place), floor(found->distance), yd_direction_names[found->direction],
            yd_height_names[found->height]);
}

void yd_request_log_note(yd_request_log *log, yd_logged_request request, const double eye[3],
                         const double ahead[3]) {
    if (!log) {
        return;
    }
    bearing found = bearing_of(request.place, eye, ahead);
    pthread_mutex_lock(&log->mutex);
    count(&log->tallies[request.supplier], request.level, &found);
    if (log->output.file) {
        write_line(log, request, &found);
    }
    pthread_mutex_unlock(&log->mutex);
}

yd_request_tally yd_request_log_tally(yd_request_log *log, yd_supplier supplier) {
    pthread_mutex_lock(&log->mutex);
    yd_request_tally tally = log->tallies[supplier];
    pthread_mutex_unlock(&log->mutex);
    return tally;
}

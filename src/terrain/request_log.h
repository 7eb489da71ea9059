/* request_log.h: where requests for terrain go, as seen from the eye that made them. It shows how
 * much of a budget is spent on what nobody can see.
 * Threads: any number may share one. */
#ifndef YD_REQUEST_LOG_H
#define YD_REQUEST_LOG_H

#include "terrain/key.h"

typedef enum yd_supplier { YD_FROM_LOADER, YD_FROM_SERVER } yd_supplier;
enum { YD_SUPPLIERS = 2 };

enum { YD_DISTANCE_BANDS = 10, YD_DIRECTIONS = 5, YD_HEIGHTS = 3 };

extern const char *const yd_supplier_names[YD_SUPPLIERS];
extern const char *const yd_direction_names[YD_DIRECTIONS];
extern const char *const yd_height_names[YD_HEIGHTS];

/* Where a band of distances begins: at 0, 64, 128, 256 and so on. */
static inline int yd_band_nodes(int band) { return band > 0 ? 32 << band : 0; }

/* Each request is counted once in each. */
typedef struct yd_request_tally {
    uint64_t count;
    uint64_t levels[YD_LEVEL_COUNT], distances[YD_DISTANCE_BANDS];
    uint64_t directions[YD_DIRECTIONS], heights[YD_HEIGHTS];
} yd_request_tally;

typedef struct yd_logged_request {
    yd_supplier supplier;
    yd_key place;
    int level; /* of the cells that are asked for */
} yd_logged_request;

typedef struct yd_request_log yd_request_log;

/* Given a path, it also writes a line there for each request. */
[[nodiscard]] yd_request_log *yd_request_log_open(const char *path, yd_error *error);

/* Puts the file in its place. Later requests are only counted. */
[[nodiscard]] bool yd_request_log_finish(yd_request_log *log, yd_error *error);

/* Both accept null. An unfinished log leaves no file. */
void yd_request_log_close(yd_request_log *log);
void yd_request_log_note(yd_request_log *log, yd_logged_request request, const double eye[3],
                         const double ahead[3]);

yd_request_tally yd_request_log_tally(yd_request_log *log, yd_supplier supplier);

#endif

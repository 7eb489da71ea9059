/* request_queue.h: the lists that the mod leaves in `requests`, whose askers take turns.
 * Threads: one at a time. */
#ifndef YD_REQUEST_QUEUE_H
#define YD_REQUEST_QUEUE_H

#include "serve/replies.h"

enum { YD_MAX_ASKERS = 256, YD_MAX_REQUESTS_AN_ASKER = 128 };

typedef struct yd_request_list {
    uint64_t asker;
    int next, count;
    yd_request requests[YD_MAX_REQUESTS_AN_ASKER];
} yd_request_list;

/* All zeroes is empty. Release it with free(queue.lists.items). */
typedef struct yd_request_queue {
    YD_ARRAY(yd_request_list) lists; /* none is used up */
    size_t turn;
} yd_request_queue;

/* Reads a file of that folder, and removes it. What is no request is passed over. */
void yd_request_list_take(const char *path, yd_request_list *list);

/* Replaces that asker's list, unless there are too many askers. */
void yd_request_queue_put(yd_request_queue *queue, const yd_request_list *list);

/* False if it is empty. */
bool yd_request_queue_next(yd_request_queue *queue, yd_request *request);

#endif

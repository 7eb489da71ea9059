#include "serve/request_queue.h"

#include "base/files.h"
#include "base/writer.h"
#include "serve/site_files.h"

enum { MAX_LIST_MIB = 1 };

void yd_request_list_take(const char *path, yd_request_list *list) {
    *list = (yd_request_list){.asker = yd_key_of_text(yd_string_of(path))};
    yd_bytes text = {};
    yd_take_file(path, MAX_LIST_MIB, INFINITY, &text);
    yd_reader lines = yd_reader_of(yd_string_of_bytes(&text));
    while (yd_reader_has_more(&lines) && list->count < YD_MAX_REQUESTS_AN_ASKER) {
        list->count += yd_request_parse(yd_read_until(&lines, '\n'), &list->requests[list->count]);
    }
    free(text.items);
}

static void remove_list(yd_request_queue *queue, size_t place) {
    YD_REMOVE(queue->lists, place);
    queue->turn -= queue->turn > place;
}

/* An asker keeps its place in the ring, so it gains nothing by asking often. */
void yd_request_queue_put(yd_request_queue *queue, const yd_request_list *list) {
    for (size_t place = 0; place < queue->lists.count; place++) {
        if (queue->lists.items[place].asker != list->asker) {
            continue;
        }
        queue->lists.items[place] = *list;
        if (list->count == 0) {
            remove_list(queue, place);
        }
        return;
    }
    if (list->count > 0 && queue->lists.count < YD_MAX_ASKERS) {
        YD_PUSH(queue->lists, *list);
    }
}

bool yd_request_queue_next(yd_request_queue *queue, yd_request *request) {
    if (queue->lists.count == 0) {
        return false;
    }
    size_t place = queue->turn % queue->lists.count;
    yd_request_list *list = &queue->lists.items[place];
    *request = list->requests[list->next++];
    queue->turn = place + 1;
    if (list->next == list->count) {
        remove_list(queue, place);
    }
    return true;
}

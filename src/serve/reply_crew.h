/* reply_crew.h: the threads that make one revision's replies.
 * Threads: all calls come from one. */
#ifndef YD_REPLY_CREW_H
#define YD_REPLY_CREW_H

#include "serve/reply_files.h"
#include "serve/request_queue.h"

typedef struct yd_reply_crew yd_reply_crew;

/* All are borrowed for as long as the crew works. */
typedef struct yd_reply_crew_desc {
    yd_reply_kit kit; /* only its shared parts */
    yd_reply_files *files;
    int threads;
} yd_reply_crew_desc;

[[nodiscard]] yd_reply_crew *yd_reply_crew_start(const yd_reply_crew_desc *desc, yd_error *error);

/* Waits for the replies that are being made, and forgets the rest. */
void yd_reply_crew_stop(yd_reply_crew *crew);

void yd_reply_crew_ask(yd_reply_crew *crew, const yd_request_list *list);

/* Fails once a reply could not be written. */
[[nodiscard]] bool yd_reply_crew_check(yd_reply_crew *crew, yd_error *error);

#endif

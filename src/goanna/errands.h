/* errands.h: what a client means to ask of one of goanna:v1's queues, and when. A server
 * never says no, so each request has a timer. It seldom says that something has changed, so all
 * that has come is asked for again, at leisure: slowly, and only when nothing is needed. */
#ifndef YD_GOANNA_ERRANDS_H
#define YD_GOANNA_ERRANDS_H

#include "base/table.h"
#include "far/dialect.h"
#include "goanna/area.h"

enum { YD_MAX_OUTSTANDING_ERRANDS = 16 };

typedef struct yd_errand {
    yd_block_position block;
    bool needed;   /* the picture lacks it */
    bool suspect;  /* it has probably changed, so it is the first at leisure */
    bool disowned; /* it has changed since it was asked for */
    int silences;
    uint64_t token; /* 0 unless it is outstanding */
    uint64_t hash;  /* of its last reply, or 0 */
    double asked_s, due_s;
} yd_errand;

typedef struct yd_errands_desc {
    yd_goanna_kind kind;
    int level;            /* of the sections by which errands are ranked */
    size_t errand_bytes;  /* of a struct that starts with a yd_errand */
    int max_outstanding;  /* what the reference server's queue holds */
    double refresh_s;     /* the least time before a reply is asked for again */
    double leisure_gap_s; /* between requests at leisure */
} yd_errands_desc;

/* Set `desc`, and leave the rest zero. */
typedef struct yd_errands {
    yd_errands_desc desc;
    yd_table by_block; /* to visit every errand, walk its values */
    uint64_t last_token;
    int silences; /* in a row */
    double next_leisure_s;
} yd_errands;

void yd_errands_clear(yd_errands *errands);

/* The first gives null if there is none. The second then adds one, to be run at leisure. */
yd_errand *yd_errands_find(const yd_errands *errands, yd_block_position block);
yd_errand *yd_errands_get(yd_errands *errands, yd_block_position block, double now_s);
void yd_errands_remove(yd_errands *errands, yd_block_position block);

/* What has come, or is on its way, is out of date. */
void yd_errand_renew(yd_errand *errand);

/* Takes note of its reply. True if that is to be used: it is neither disowned nor the same. */
bool yd_errands_settle(yd_errands *errands, yd_errand *errand, yd_string body, double now_s);

/* Asks for the most urgent of those within range. Returns how many of them are needed still, which
 * is none if the server has stopped answering. */
size_t yd_errands_run(yd_errands *errands, yd_exchange *exchange, double range_nodes);

#endif

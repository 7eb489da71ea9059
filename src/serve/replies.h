/* replies.h: what `serve` makes when the mod asks for it. See "Requests" in docs/protocol.md.
 * Threads: any number may make replies at once, each with a kit of its own. */
#ifndef YD_REPLIES_H
#define YD_REPLIES_H

#include "predict/predictor.h"
#include "serve/rules.h"

enum { YD_REQUEST_NUMBERS = 4 };

/* What a reply is made with. The first three are shared. */
typedef struct yd_reply_kit {
    yd_predictor *predictor;
    yd_names *names;             /* of the predictor's materials */
    const yd_serve_rules *rules; /* no reply may show what these hide */
    yd_codec *codec;
    yd_draft *draft;
} yd_reply_kit;

/* One for each kind of request, listed in replies.c. It must check the numbers, which may be any.
 * It appends the reply, or nothing if there is none. */
typedef void yd_replier(const yd_reply_kit *kit, const int numbers[YD_REQUEST_NUMBERS],
                        yd_bytes *reply);

typedef struct yd_request {
    int kind;
    int numbers[YD_REQUEST_NUMBERS];
} yd_request;

/* False unless it is the name of a request of a known kind. */
bool yd_request_parse(yd_string name, yd_request *request);
char *yd_request_name(const yd_request *request); /* to be freed */

/* Replaces `file` with all that the reply's file is to hold. */
void yd_reply_make(const yd_reply_kit *kit, const yd_request *request, yd_bytes *file);

#endif

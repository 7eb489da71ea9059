/* service_libcurl.h: one GET through libcurl, which is loaded on first use.
 * Threads: any number at once. */
#ifndef YD_SERVICE_LIBCURL_H
#define YD_SERVICE_LIBCURL_H

#include "base/memory.h"

#include <stdatomic.h>

[[nodiscard]] bool yd_http_load(yd_error *error);

/* True if it is a well-formed address that starts with http:// or https://. */
bool yd_http_accepts(const char *url);

typedef struct yd_http_get {
    const char *url;
    double patience_s; /* with no more of the body */
    double deadline_s; /* on the clock of yd_now_s */
    size_t max_bytes;
    const atomic_bool *cancelled;
    /* Hears that `body` has grown. Returning false ends the request. */
    bool (*hear)(void *context);
    void *context;
    yd_bytes *body; /* gets only that of a success */
} yd_http_get;

typedef struct yd_http_result {
    long status;         /* 0 if there was no answer */
    const char *failure; /* null if all that the server meant to send has come, or was unwanted */
    bool says_html;
} yd_http_result;

/* It follows no redirect, and uses no proxy. */
yd_http_result yd_http_run(const yd_http_get *get);

#endif

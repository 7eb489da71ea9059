/* libcurl brings some thirty libraries with it, which would slow every start. */
#include "region/service_libcurl.h"

#include "base/library.h"
#include "base/numbers.h"

#include <curl/curl.h>
#include <pthread.h>
#include <strings.h>

enum { HTTP_OK = 200, CANCEL_WITHIN_MS = 20 };

#define CURL_CALLS(X)                                                                              \
    X(easy_cleanup)                                                                                \
    X(easy_getinfo)                                                                                \
    X(easy_init)                                                                                   \
    X(easy_setopt)                                                                                 \
    X(easy_strerror)                                                                               \
    X(global_init)                                                                                 \
    X(multi_add_handle)                                                                            \
    X(multi_cleanup)                                                                               \
    X(multi_info_read)                                                                             \
    X(multi_init)                                                                                  \
    X(multi_perform)                                                                               \
    X(multi_poll)                                                                                  \
    X(multi_remove_handle)                                                                         \
    X(url)                                                                                         \
    X(url_cleanup)                                                                                 \
    X(url_set)

static struct {
#define DECLARE(name) typeof(&curl_##name) name;
    CURL_CALLS(DECLARE)
#undef DECLARE
} curl;

static bool is_loaded;
static yd_error load_failure;

static void load_library() {
    const yd_library_call calls[] = {
#define LIST(name) {"curl_" #name, (void *)&curl.name},
        CURL_CALLS(LIST)
#undef LIST
    };
    is_loaded = yd_library_load(YD_CURL_SONAME, calls, YD_COUNT(calls), &load_failure) &&
                (curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
                 yd_fail(&load_failure, "it would not start"));
}

bool yd_http_load(yd_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    return is_loaded || yd_fail(error, "an asset service needs libcurl, so install it (%s)",
                                load_failure.message);
}

bool yd_http_accepts(const char *url) {
    CURLU *parsed = yd_must(curl.url());
    bool is_well_formed = curl.url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
    curl.url_cleanup(parsed);
    return is_well_formed &&
           (strncasecmp(url, "http://", 7) == 0 || strncasecmp(url, "https://", 8) == 0);
}

typedef struct transfer {
    const yd_http_get *get;
    CURL *handle;
    yd_http_result result;
    bool is_unwanted;
} transfer;

static void note_headers(transfer *self) {
    const char *type = nullptr;
    curl.easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &self->result.status);
    curl.easy_getinfo(self->handle, CURLINFO_CONTENT_TYPE, &type);
    self->result.says_html = type && strncasecmp(type, "text/html", 9) == 0;
}

static size_t receive(char *data, size_t, size_t size, void *context) {
    transfer *self = context;
    note_headers(self);
    if (self->result.status != HTTP_OK) {
        self->is_unwanted = true;
        return 0;
    }
    if (size > self->get->max_bytes - self->get->body->count) {
        self->result.failure = "it sent too much";
        return 0;
    }
    yd_bytes_append(self->get->body, data, size);
    return size;
}

static void set_options(transfer *self) {
    CURL *handle = self->handle;
    curl.easy_setopt(handle, CURLOPT_URL, self->get->url);
    curl.easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl.easy_setopt(handle, CURLOPT_PROXY, "");
    curl.easy_setopt(handle, CURLOPT_USERAGENT, "Yonder/" YD_VERSION);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* without waiting for a name server */
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, self);
}

/* Steps the transfer ourselves, since curl_easy_perform may take a second to hear of a cancel. */
static void drive(transfer *self, CURLM *driver) {
    const yd_http_get *get = self->get;
    size_t heard = 0;
    double heard_s = yd_now_s();
    int running;
    while (curl.multi_perform(driver, &running) == CURLM_OK && running) {
        if (get->body->count > heard) {
            self->is_unwanted = !get->hear(get->context);
            heard = get->body->count;
            heard_s = yd_now_s();
        }
        if (*get->cancelled || yd_now_s() > get->deadline_s) {
            self->result.failure = "it was too slow";
        } else if (yd_now_s() > heard_s + get->patience_s) {
            self->result.failure = "it fell silent";
        }
        if (self->result.failure || self->is_unwanted) {
            return;
        }
        curl.multi_poll(driver, nullptr, 0, CANCEL_WITHIN_MS, nullptr);
    }
    int left;
    const CURLMsg *end = curl.multi_info_read(driver, &left);
    CURLcode code = end ? end->data.result : CURLE_OUT_OF_MEMORY;
    if (code != CURLE_OK && !self->is_unwanted && !self->result.failure) {
        self->result.failure = curl.easy_strerror(code);
    }
}

yd_http_result yd_http_run(const yd_http_get *get) {
    transfer self = {.get = get, .handle = yd_must(curl.easy_init())};
    set_options(&self);
    CURLM *driver = yd_must(curl.multi_init());
    curl.multi_add_handle(driver, self.handle);
    drive(&self, driver);
    note_headers(&self);
    curl.multi_remove_handle(driver, self.handle);
    curl.easy_cleanup(self.handle);
    curl.multi_cleanup(driver);
    return self.result;
}

/* service.c: services come in two forms.
 *
 *     a viewer's capability      URL/?texture_id=ID  and  URL/?material_id=ID
 *     OpenSimulator's own        URL/assets/ID/data, which gives an asset of any kind */
#include "region/service.h"

#include "base/numbers.h"
#include "base/writer.h"
#include "region/jpeg2000.h"
#include "region/llsd.h"
#include "region/service_libcurl.h"
#include "region/uuid.h"

#include <strings.h>

enum { USUAL_PATIENCE_S = 15, PATIENCES_A_REQUEST = 4, PATIENCES_IN_ALL = 12 };
enum { MAX_TOTAL_MIB = 1024, MAX_SILENCES_IN_A_ROW = 8 };
enum { HTTP_OK = 200, HTTP_UNAUTHORISED = 401, HTTP_SERVER_ERROR = 500 };

typedef enum form { CAPABILITY, OPENSIMULATOR, EITHER } form;

struct yd_asset_service {
    char *base;  /* without "/assets", or a slash at its end */
    char *query; /* what the user gave after "?", if anything */
    form form;
    double patience_s, deadline_s;
    atomic_size_t bytes_received;
    atomic_int silences;
    atomic_bool cancelled;
    const char *_Atomic trouble;
};

/* Takes a trailing "/assets" off. A bare host may be of either form. */
static form form_of(char *base) {
    size_t length = strlen(base);
    while (base[length - 1] == '/') {
        base[--length] = '\0';
    }
    const char *host = strchr(base, '/');
    if (!host || !strchr(host + 2, '/')) {
        return EITHER;
    }
    char *last = strrchr(base, '/');
    if (strcasecmp(last, "/assets") != 0) {
        return CAPABILITY;
    }
    *last = '\0';
    return OPENSIMULATOR;
}

yd_asset_service *yd_asset_service_open(const char *url, double patience_s, yd_error *error) {
    if (!yd_http_load(error)) {
        return nullptr;
    }
    if (!yd_http_accepts(url)) {
        yd_error_set(error, "%s: not the address of an asset service; try http://HOST:PORT/assets",
                     url);
        return nullptr;
    }
    yd_asset_service *service = YD_NEW(yd_asset_service, 1);
    yd_reader parts = yd_reader_over(url, strcspn(url, "#"));
    service->base = yd_string_copy(yd_read_until(&parts, '?'));
    service->query = yd_string_copy(yd_read_text(&parts, parts.left));
    service->form = form_of(service->base);
    service->patience_s = patience_s > 0 ? patience_s : USUAL_PATIENCE_S;
    service->deadline_s = yd_now_s() + PATIENCES_IN_ALL * service->patience_s;
    return service;
}

void yd_asset_service_close(yd_asset_service *service) {
    if (service) {
        free(service->base);
        free(service->query);
        free(service);
    }
}

void yd_asset_service_cancel(yd_asset_service *service) { service->cancelled = true; }

const char *yd_asset_service_trouble(yd_asset_service *service) { return service->trouble; }

static void note_trouble(yd_asset_service *service, const char *trouble) {
    const char *none = nullptr;
    atomic_compare_exchange_strong(&service->trouble, &none, trouble);
}

static char *url_of(const yd_asset_service *service, form as,
                    const yd_asset_service_request *request) {
    yd_uuid_text id = yd_uuid_format(request->id);
    const char *query = service->query;
    if (as == OPENSIMULATOR) {
        return yd_format("%s/assets/%s/data%s%s", service->base, id.text, *query ? "?" : "", query);
    }
    const char *kind = request->kind == YD_TEXTURE_ASSET ? "texture" : "material";
    return yd_format("%s/?%s%s%s_id=%s", service->base, query, *query ? "&" : "", kind, id.text);
}

/* A careless service calls everything HTML, so the bytes must agree. */
static bool is_web_page(const yd_http_result *result, yd_string body) {
    return result->says_html && !yd_is_jpeg2000(body) && !memmem(body.text, body.length, "GLTF", 4);
}

/* Some services refuse with 403 or 400 what they do not have, so those are no trouble. */
static const char *trouble_of(const yd_http_result *result, yd_string body) {
    if (result->failure) {
        return result->failure;
    }
    if (result->status >= HTTP_SERVER_ERROR) {
        return "it has an error of its own";
    }
    if (result->status == HTTP_UNAUTHORISED) {
        return "it wants a password";
    }
    if (result->status / 100 == 3) {
        return "it redirects, and Yonder does not follow";
    }
    return result->status == HTTP_OK && is_web_page(result, body) ? "it sent a web page" : nullptr;
}

typedef struct download {
    const yd_asset_service_request *request;
    form form;
    yd_bytes *bytes;
} download;

/* Unless we know that the service goes by the kind, the first bytes must tell it. A bare host may
 * have a front page, which it gives whatever the query. */
static bool is_of_wrong_kind(const download *self) {
    return self->form != CAPABILITY && self->request->kind == YD_MATERIAL_ASSET &&
           !yd_may_be_llsd(yd_string_of_bytes(self->bytes));
}

static bool hear(void *context) {
    enum { ENOUGH_TO_TELL = 16 };
    const download *self = context;
    if (self->request->hear) {
        self->request->hear(self->request->context, yd_string_of_bytes(self->bytes));
    }
    return self->bytes->count < ENOUGH_TO_TELL || !is_of_wrong_kind(self);
}

static bool is_worth_asking(yd_asset_service *service) {
    if (service->bytes_received > MAX_TOTAL_MIB * YD_MIB) {
        note_trouble(service, "it sent too much");
        return false;
    }
    if (yd_now_s() > service->deadline_s) {
        note_trouble(service, "it was too slow");
        return false;
    }
    return !service->cancelled && service->silences < MAX_SILENCES_IN_A_ROW;
}

static bool ask(yd_asset_service *service, form as, const yd_asset_service_request *request,
                yd_bytes *bytes) {
    bytes->count = 0;
    if (!is_worth_asking(service)) {
        return false;
    }
    download self = {request, service->form, bytes};
    char *url = url_of(service, as, request);
    double deadline_s = yd_now_s() + PATIENCES_A_REQUEST * service->patience_s;
    yd_http_result result = yd_http_run(&(yd_http_get){
        .url = url,
        .patience_s = service->patience_s,
        .deadline_s = fmin(deadline_s, service->deadline_s),
        .max_bytes = (size_t)yd_asset_max_mib(request->kind) * YD_MIB,
        .cancelled = &service->cancelled,
        .hear = hear,
        .context = &self,
        .body = bytes,
    });
    free(url);
    service->bytes_received += bytes->count;
    if (result.status == 0) {
        service->silences++;
    } else {
        service->silences = 0;
    }
    if (bytes->count > 0 && is_of_wrong_kind(&self)) {
        bytes->count = 0;
        return false;
    }
    const char *trouble = trouble_of(&result, yd_string_of_bytes(bytes));
    note_trouble(service, trouble);
    return result.status == HTTP_OK && !trouble && !is_of_wrong_kind(&self);
}

bool yd_asset_service_get(yd_asset_service *service, const yd_asset_service_request *request,
                          yd_bytes *bytes) {
    if (service->form != EITHER) {
        return ask(service, service->form, request, bytes);
    }
    return ask(service, OPENSIMULATOR, request, bytes) ||
           (bytes->count == 0 && ask(service, CAPABILITY, request, bytes));
}

/* service.h: an HTTP asset service that the user has named. No other host is ever asked anything.
 * Threads: any number at once. */
#ifndef YD_ASSET_SERVICE_H
#define YD_ASSET_SERVICE_H

#include "base/reader.h"
#include "region/estate.h"

typedef struct yd_asset_service yd_asset_service;

/* `patience_s` is how long it may stay silent; 0 is 15 s. The other time limits are multiples. */
[[nodiscard]] yd_asset_service *yd_asset_service_open(const char *url, double patience_s,
                                                      yd_error *error);

/* Only once no request is under way. Accepts null. */
void yd_asset_service_close(yd_asset_service *service);

/* Ends every request, now and from now on. */
void yd_asset_service_cancel(yd_asset_service *service);

typedef struct yd_asset_service_request {
    yd_uuid id;
    yd_asset_kind kind;
    void (*hear)(void *context, yd_string so_far); /* as more of it comes; may be null */
    void *context;
} yd_asset_service_request;

/* Waits, and is true if all of it came. `bytes` then holds just the asset, and otherwise as much of
 * its start as came. */
bool yd_asset_service_get(yd_asset_service *service, const yd_asset_service_request *request,
                          yd_bytes *bytes);

/* The first thing to go wrong, other than not having an asset. Null if nothing has. */
const char *yd_asset_service_trouble(yd_asset_service *service);

#endif

/* address.h: luanti://NAME@HOST[:PORT], with an IPv6 host in square brackets. */
#ifndef YD_ADDRESS_H
#define YD_ADDRESS_H

#include "base/error.h"

enum { YD_MAX_PLAYER_BYTES = 20, YD_MAX_HOST_BYTES = 253, YD_USUAL_PORT = 30000 };

typedef struct yd_address {
    char player[YD_MAX_PLAYER_BYTES + 1]; /* empty if none was given */
    char host[YD_MAX_HOST_BYTES + 1];     /* in lower case, with no brackets */
    int port;
    char server[YD_MAX_HOST_BYTES + 16]; /* host and port, as they would be typed */
} yd_address;

/* True if `text` is meant as one, though it may not parse. */
bool yd_is_address(const char *text);

/* The error never repeats `text`, which may have a password in it. */
[[nodiscard]] bool yd_address_parse(const char *text, yd_address *address, yd_error *error);

#endif

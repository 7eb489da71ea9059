/* login.h: agrees on a protocol with a server, and proves who we are. */
#ifndef YD_LOGIN_H
#define YD_LOGIN_H

#include "net/link.h"

typedef struct yd_credentials {
    const char *player, *password;
    bool may_register; /* if the server does not know the name */
} yd_credentials;

typedef struct yd_welcome {
    int protocol;
    uint64_t seed;    /* of the map */
    uint64_t account; /* a hash of its salt, which no other world shares; 0 for a legacy account */
    float position_interval_s;
} yd_welcome;

typedef enum yd_login_result {
    YD_LOGGED_IN,
    YD_NAME_IS_NEW,
    YD_NAME_IS_BUSY,
    YD_LOGIN_FAILED
} yd_login_result;

/* Once logged in, the server starts to send its definitions. After any other result, close the
 * link.
 */
yd_login_result yd_log_in(yd_link *link, const yd_credentials *credentials, yd_welcome *welcome,
                          yd_error *error);

#endif

#include "net/denial.h"

#include "luanti/markup.h"

static const char *const causes[] = {
    "wrong password",
    "the server did not understand this client",
    "the server is running a single player's game, which nobody can join",
    "the server does not support this client's protocol version; Yonder speaks 41 to 53",
    "the server does not allow the characters in that name",
    "the server does not allow that name",
    "the server is full; try again later",
    "the server does not allow an empty password",
    "that player is already connected; after a crash, try again in a minute",
    "the server had an error; try again later",
    "the server turned us away",
    "the server shut down",
    "the server crashed",
};

enum { OWN_REASON = 10 };

void yd_explain_denial(yd_reader fields, yd_error *error) {
    size_t code = yd_read_u8(&fields);
    const char *cause = causes[code < YD_COUNT(causes) && !fields.failed ? code : OWN_REASON];
    char *reason = yd_plain_text(yd_read_string(&fields));
    for (char *end = strchr(reason, '\n'); end; end = strchr(end, '\n')) {
        *end = ' ';
    }
    if (reason[0]) {
        yd_error_set(error, "%s; it says: %.600s", cause, reason);
    } else {
        yd_error_set(error, "%s", cause);
    }
    free(reason);
}

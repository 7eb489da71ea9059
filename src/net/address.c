#include "net/address.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static const char SCHEME[] = "luanti://";

bool yd_is_address(const char *text) { return strncasecmp(text, SCHEME, strlen(SCHEME)) == 0; }

static bool read_player(const char *text, size_t length, yd_address *address, yd_error *error) {
    if (memchr(text, ':', length)) {
        return yd_fail(error, "a password does not go in the address, where others can see it; "
                              "type it when asked, or give --password-file");
    }
    if (length == 0 || length > YD_MAX_PLAYER_BYTES ||
        strspn(text, LETTERS_AND_DIGITS "-_") != length) {
        return yd_fail(error, "a player's name is 1 to %d letters, digits, - and _",
                       YD_MAX_PLAYER_BYTES);
    }
    memcpy(address->player, text, length);
    return true;
}

/* Returns what follows the host, or null. */
static const char *read_host(const char *text, yd_address *address) {
    bool bracketed = text[0] == '[';
    text += bracketed;
    size_t length = strspn(text, bracketed ? LETTERS_AND_DIGITS "-_.:%" : LETTERS_AND_DIGITS "-_.");
    if (length == 0 || length > YD_MAX_HOST_BYTES || (bracketed && text[length] != ']')) {
        return nullptr;
    }
    for (size_t i = 0; i < length; i++) {
        address->host[i] = (char)tolower((unsigned char)text[i]);
    }
    return text + length + bracketed;
}

bool yd_address_parse(const char *text, yd_address *address, yd_error *error) {
    *address = (yd_address){.port = YD_USUAL_PORT};
    if (!yd_is_address(text)) {
        return yd_fail(error, "a server's address is luanti://NAME@HOST[:PORT]");
    }
    text += strlen(SCHEME);
    const char *at = strrchr(text, '@');
    if (at && !read_player(text, (size_t)(at - text), address, error)) {
        return false;
    }
    const char *rest = read_host(at ? at + 1 : text, address);
    if (rest && rest[0] == ':' && isdigit((unsigned char)rest[1])) {
        char *end = nullptr;
        long port = strtol(rest + 1, &end, 10);
        if (port < 1 || port > 65535) {
            return yd_fail(error, "a port is a number from 1 to 65535");
        }
        address->port = (int)port;
        rest = end;
    }
    if (!rest || (strcmp(rest, "") != 0 && strcmp(rest, "/") != 0)) {
        return yd_fail(error, "a server's address is luanti://NAME@HOST[:PORT], with an IPv6 host "
                              "in square brackets");
    }
    bool ipv6 = strchr(address->host, ':');
    snprintf(address->server, sizeof address->server, "%s%s%s:%d", ipv6 ? "[" : "", address->host,
             ipv6 ? "]" : "", address->port);
    return true;
}

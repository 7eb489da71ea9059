/* A library that `yonder play` has Luanti load, so that its server lets in the single player.
 *
 * Servers turn that name away, because its account has no password; the mod beside this gives it
 * one. Under any other name the player would own nothing, since mods keep owners by name wherever
 * they like. The server's test is strcasecmp(name, "singleplayer"), which it makes of no other
 * string, and this answers that one question otherwise. If it has no effect, the name is refused
 * as usual, and nothing else happens. */
#include <stdint.h>
#include <string.h>
#include <strings.h>

int strcasecmp(const char *one, const char *other) {
    if (strcmp(one, "singleplayer") == 0 && strcmp(other, "singleplayer") == 0) {
        return 1;
    }
    return strncasecmp(one, other, PTRDIFF_MAX);
}

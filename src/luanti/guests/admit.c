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

int strcasecmp(const char *s1, const char *s2) {
    if (strcmp(s1, "singleplayer") == 0 && strcmp(s2, "singleplayer") == 0) {
        return 1;
    }
    return strncasecmp(s1, s2, PTRDIFF_MAX);
}

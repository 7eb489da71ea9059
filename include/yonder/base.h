/* base.h: errors, and the rules that hold for every call.
 *
 * Axes are Luanti's, and so left-handed: Y is up, and +X is on the right of someone who faces +Z.
 * Lengths are in nodes, and node n reaches from n - 0.5 to n + 0.5.
 *
 * Arguments are borrowed only for the call, unless its comment says otherwise. In a struct that you
 * fill in, a field left at zero has its default. Every `destroy` accepts NULL.
 *
 * A call that takes a yonder_error checks all of its arguments. If one is wrong it changes nothing,
 * and fails with a message that names it. Running out of memory aborts. The library keeps no global
 * state and handles no signal, so any number of worlds may be in use at once. */
#ifndef YONDER_BASE_H
#define YONDER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A call that fails returns false or NULL, and fills in this, unless you passed NULL for it. */
typedef struct yonder_error {
    char message[1024]; /* the argument or the file, and the cause */
} yonder_error;

/* Of the library that is loaded, such as "0.1.0". It is never freed. */
const char *yonder_version(void);

#ifdef __cplusplus
}
#endif

#endif

/* picks.h: what the picker offers: the demo, the user's worlds, their servers, and what they type.
 * Nothing here can fail: what cannot be read is passed over. */
#ifndef YD_PICKS_H
#define YD_PICKS_H

#include "base/memory.h"
#include "net/address.h"

typedef enum yd_pick_kind {
    YD_PICK_DEMO,
    YD_PICK_WORLD,
    YD_PICK_SERVER,
    YD_PICK_SOURCE, /* a seed, or a file that view may know */
} yd_pick_kind;

/* Owns its text. */
typedef struct yd_pick {
    yd_pick_kind kind;
    char *name, *detail; /* each one short line of valid UTF-8, whatever they were made from */
    char *source;        /* for view or play; null for the demo, or a server with no store */
    yd_address address;  /* of a server, with the name that was last used there */
    int64_t time;        /* when it was last used, in seconds since 1970, or 0 */
} yd_pick;

typedef YD_ARRAY(yd_pick) yd_picks;

/* The demo, and then the rest, the latest first. */
yd_picks yd_picks_find(void);

/* Whatever the text could stand for: a path, a seed or an address. */
yd_picks yd_picks_typed(const char *text);

void yd_picks_destroy(yd_picks *picks);

bool yd_pick_matches(const yd_pick *pick, const char *text);

/* Such as "3 days ago", to be freed. */
char *yd_pick_age(const yd_pick *pick);

/* One line of at most that many characters, to be freed. Whatever is not UTF-8, or would control
 * the layout, is replaced. */
char *yd_displayable(const char *text, int most_characters);

#endif

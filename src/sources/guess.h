/* guess.h: what a node probably is, from the words in its name. A world stores only names. */
#ifndef YD_GUESS_H
#define YD_GUESS_H

#include "base/reader.h"
#include "terrain/cell.h"
#include "terrain/look.h"

/* True if what follows the mod's name has one of the words in `pattern`, which spaces separate.
 * Words joined by '+' must all be there, and "*end" also finds the longer words that end so. */
bool yd_name_matches(yd_string name, const char *pattern);

/* Classes shape what is cached, so a change to this needs a new cache format version. */
yd_class yd_guess_class(yd_string name);

yd_look yd_guess_look(yd_string name);

#endif

/* llsd.h: Linden Lab Structured Data, in binary, XML or notation, as far as a material needs it.
 * Threads: any number at once. */
#ifndef YD_LLSD_H
#define YD_LLSD_H

#include "base/reader.h"

#include <jansson.h>

/* Whether a file that starts in this way may be a map. No picture does. */
bool yd_may_be_llsd(yd_string start);

/* The map's entries that are strings, as an object, to be released. Others are passed over. Null
 * if the file is damaged. */
json_t *yd_llsd_read_strings(yd_string file);

#endif

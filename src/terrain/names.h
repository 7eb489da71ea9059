/* names.h: gives each node name a small id, for as long as the program runs. Ids depend on the
 * order in which names turn up, so nothing stored and nothing drawn may depend on them.
 * Threads: any number at once. */
#ifndef YD_NAMES_H
#define YD_NAMES_H

#include "base/reader.h"

enum { YD_MAX_NAMES = 65535, YD_MAX_NAME_BYTES = 255 };

typedef struct yd_names yd_names;

yd_names *yd_names_create(void);
void yd_names_destroy(yd_names *names);

/* The id of `name`, from 1 up, or 0 if that would be more than YD_MAX_NAMES. */
uint16_t yd_names_intern(yd_names *names, yd_string name);

/* The highest id given so far. */
int yd_names_count(const yd_names *names);

/* Lives as long as `names`, and is terminated. */
yd_string yd_names_text(const yd_names *names, uint16_t id);

#endif

/* colours.h: a world's colors.txt, in minetestmapper's format: "name red green blue" on each line,
 * and perhaps two more numbers, which are for maps. */
#ifndef YD_COLOURS_H
#define YD_COLOURS_H

#include "base/error.h"
#include "base/reader.h"
#include "terrain/look.h"

typedef struct yd_colours yd_colours;

[[nodiscard]] yd_colours *yd_colours_load(const char *path, yd_error *error);
void yd_colours_destroy(yd_colours *colours);

/* The guess for a name that is not listed, or if `colours` is null. */
yd_look yd_colours_look(const yd_colours *colours, yd_string name);

/* Changes with any colour. 0 if `colours` is null. */
uint64_t yd_colours_digest(const yd_colours *colours);

#endif

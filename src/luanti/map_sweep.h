/* map_sweep.h: visits every block of a map.sqlite that is at rest, about as fast as its file can be
 * read. Like any reader of a map, it takes no lock and writes nothing. */
#ifndef YD_MAP_SWEEP_H
#define YD_MAP_SWEEP_H

#include "luanti/map.h"

/* Sets `*whole` if it has visited just the blocks that one commit left. Otherwise what it visited
 * means nothing, and the map must be read through SQLite. That is so if the map has a write-ahead
 * log, was saved meanwhile, is damaged, or has a table or values that Luanti would not make. */
[[nodiscard]] bool yd_map_sweep_file(const char *path, const yd_map_sweep_desc *desc, bool *whole,
                                     yd_error *error);

#endif

/* map.h: reads the mapblocks of a map.sqlite, in either layout, without holding up a server that
 * is saving to it.
 * Threads: any number at once, each through a reader of its own. */
#ifndef YD_MAP_H
#define YD_MAP_H

#include "luanti/map_file.h"
#include "luanti/place.h"

typedef struct yd_map_reader yd_map_reader;

/* The first waits until this process holds no lock on any map, and it takes none until the second.
 */
void yd_maps_pause(void);
void yd_maps_resume(void);

[[nodiscard]] yd_map_reader *yd_map_reader_open(const yd_map_file *file, yd_error *error);
void yd_map_reader_close(yd_map_reader *reader);

/* The server may be waiting while this runs, so it should copy `data` and do no more. */
typedef void yd_block_visitor(void *context, yd_block_position position, const void *data,
                              size_t size);

/* Visits the position of every block, with no data. */
[[nodiscard]] bool yd_map_list(yd_map_reader *reader, yd_block_visitor *visit, void *context,
                               yd_error *error);

/* Visits every block in the cube `width` blocks wide whose lowest corner is `first`. */
[[nodiscard]] bool yd_map_read_cube(yd_map_reader *reader, yd_block_position first, int width,
                                    yd_block_visitor *visit, void *context, yd_error *error);

#endif

/* map.h: reads the mapblocks of a map.sqlite, in either layout. A server that is saving to it never
 * waits for us: it is we who wait, and only while it writes the file.
 * Threads: any number at once, each through a reader of its own. */
#ifndef YD_MAP_H
#define YD_MAP_H

#include "luanti/map_file.h"
#include "luanti/place.h"

/* Holds no lock between calls, and stays good across saves, restarts of the server, a replaced
 * file, and calls that fail. Each call sees all that was saved before it began. */
typedef struct yd_map_reader yd_map_reader;

[[nodiscard]] yd_map_reader *yd_map_reader_open(const yd_map_file *file, yd_error *error);
void yd_map_reader_close(yd_map_reader *reader);

/* `data` is good until this returns. It may take its time, but must not use the reader. */
typedef void yd_block_visitor(void *context, yd_block_position position, const void *data,
                              size_t size);

/* Visits the position of every block, with no data. */
[[nodiscard]] bool yd_map_list(yd_map_reader *reader, yd_block_visitor *visit, void *context,
                               yd_error *error);

/* Visits every block in the cube `width` blocks wide whose lowest corner is `first`. Each block is
 * whole, but a save may fall between one line of blocks and the next. */
[[nodiscard]] bool yd_map_read_cube(yd_map_reader *reader, yd_block_position first, int width,
                                    yd_block_visitor *visit, void *context, yd_error *error);

/* The same for a box, with its widths along x, y and z. */
[[nodiscard]] bool yd_map_read_box(yd_map_reader *reader, yd_block_position first,
                                   const int widths[3], yd_block_visitor *visit, void *context,
                                   yd_error *error);

/* A moment in a map's history. It is plain data, so it may be stored, and used with any reader. */
typedef struct yd_map_bookmark {
    uint64_t stamp, lineage; /* as in yd_map_file */
    int64_t last_row;        /* 0 if there is none */
    yd_block_position last_block;
    bool lost; /* see yd_map_list_since */
} yd_map_bookmark;

/* Marks the present. Do so before reading the map, and nothing saved meanwhile is missed. */
[[nodiscard]] bool yd_map_mark(yd_map_reader *reader, yd_map_bookmark *mark, yd_error *error);

/* Visits the position of each block saved since `mark`, perhaps more than once, and moves `mark` to
 * the present. When nothing has changed this costs a few system calls, or in WAL mode one query.
 *
 * `mark->lost` is set if it cannot tell what changed, and is otherwise cleared. The caller must
 * then go over the whole map. That is so after the file is replaced or vacuumed, and after any
 * change to a table without row numbers. Blocks that were deleted, or that another tool updated in
 * place, may go unnoticed if blocks were also saved, so a slow sweep is still needed. */
[[nodiscard]] bool yd_map_list_since(yd_map_reader *reader, yd_map_bookmark *mark,
                                     yd_block_visitor *visit, void *context, yd_error *error);

#endif

/* terrain_file.h: a region's heights as a file holds them. Neither format has a header.
 *
 *     .r32   a little-endian float for each point, the southern row first
 *     .raw   13 bytes for each point, the northern row first: two whose product is 128 times the
 *            height, one for the water's height, and ten about parcels and reverting */
#ifndef YD_TERRAIN_FILE_H
#define YD_TERRAIN_FILE_H

#include "base/reader.h"
#include "region/estate.h"

enum { YD_REGION_UNIT = 256, YD_REGION_MAX_SIDE = 8192 };
enum { YD_REGION_MAX_METRES = 30000 }; /* up or down, which keeps it within a Luanti world */

/* Each is the bytes that it has for a point. */
typedef enum yd_terrain_format {
    YD_NO_TERRAIN = 0,
    YD_FLOAT_TERRAIN = 4,
    YD_RAW_TERRAIN = 13,
} yd_terrain_format;

yd_terrain_format yd_terrain_format_named(yd_string name);

/* 0 unless that many bytes are a square, of a side that a region may have. */
int yd_terrain_side(yd_terrain_format format, uint64_t file_bytes);

/* The file's name without its suffix, to be freed. */
char *yd_region_name_of(const char *file_name);

float yd_read_terrain_float(yd_reader *reader);

/* Gives heights to a region whose size is that of the file, and takes over the bytes. It tells the
 * user of any that are not heights at all. */
void yd_terrain_decode(yd_terrain_format format, yd_bytes *file, yd_region *region);

#endif

/* archives.h: writes region archives, in tars such as OpenSimulator's, which have no ustar mark. */
#ifndef YD_ARCHIVES_H
#define YD_ARCHIVES_H

#include "region/estate.h"
#include "support/testing.h"

/* `kind` is the tar's: '0' for a file, '1' and '2' for links. Only the header is written. */
void tar_header(yd_bytes *tar, const char *name, char kind, uint64_t size);

void tar_add(yd_bytes *tar, const char *name, const void *data, size_t size);
void tar_add_text(yd_bytes *tar, const char *name, const char *text);

typedef float test_relief(int x, int z);

/* A file of floats. x and z are from the region's own corner. */
void tar_add_terrain(yd_bytes *tar, const char *name, int width, int length, test_relief *height);

/* Ends the tar, writes it to a scratch file with or without gzip, and empties it. */
const char *tar_save(yd_bytes *tar, const char *name, bool is_packed);

extern const char ONE_REGION[]; /* an archive.xml */

/* The id of no real asset: 00000000-0000-0000-0000-0000000000NN. */
yd_uuid numbered_id(int number);

/* The member "assets/ID_ENDING". */
void tar_add_asset(yd_bytes *tar, int number, const char *ending, const void *data, size_t size);

/* Its layers are the ids from `first_id`. They start at 10 m, and have a range of 60. */
void tar_add_settings(yd_bytes *tar, const char *name, int first_id, double water_height);

yd_estate *open_estate(const char *path);

#endif

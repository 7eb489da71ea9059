/* bitmaps.h: bitmaps as text, such as "ff0000ff 00ff00ff / 0000ffff 00000000" for two rows of two.
 */
#ifndef YD_BITMAPS_H
#define YD_BITMAPS_H

#include "base/bitmap.h"
#include "base/writer.h"
#include "support/testing.h"

/* Releases the bitmap, which must not be null. */
void assert_pixels(yd_bitmap *bitmap, const char *expected);

/* Appends to a yd_bytes, for stb's writers. */
void collect_bytes(void *bytes, void *data, int size);

/* A copy with a few bytes changed by chance, in memory of just that size. */
yd_bytes altered_copy(yd_string original);

#endif

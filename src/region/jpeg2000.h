/* jpeg2000.h: JPEG 2000, as a bare codestream or in a JP2 file, at any of its resolutions.
 * Threads: any number at once. */
#ifndef YD_JPEG2000_H
#define YD_JPEG2000_H

#include "base/bitmap.h"

enum { YD_JPEG2000_MAX_SIDE = 4096 };

typedef struct yd_jpeg2000 {
    yd_string codestream; /* borrowed from the file */
    int width, height, components;
    bool is_tiled;
    int levels; /* how many times it can be halved */
} yd_jpeg2000;

bool yd_is_jpeg2000(yd_string file); /* by its first bytes */

/* Reads the headers. False if they are damaged, or ask for too much time or memory. */
[[nodiscard]] bool yd_jpeg2000_open(yd_string file, yd_jpeg2000 *picture);

/* Each discarded level halves both sides. Null if it is damaged, or cut short without leave.
 * With leave, OpenJPEG can overrun its buffers on a damaged file, so confine such a call. */
yd_bitmap *yd_jpeg2000_decode(const yd_jpeg2000 *picture, int discarded, bool may_be_cut_short);

#endif

/* texture.h: a texture asset, which is JPEG 2000 or anything that base/bitmap.h reads.
 * Threads: any number at once. */
#ifndef YD_TEXTURE_ASSET_H
#define YD_TEXTURE_ASSET_H

#include "base/bitmap.h"

/* A texture is ready once it is decoded at its full size, or at this on both sides. */
enum { YD_TEXTURE_READY_SIDE = 128 };

/* Both give a picture with no side above `max_side`, or null if the file cannot make it ready.
 * The first does as little as that takes, and says whether the second would give more. */
yd_bitmap *yd_texture_asset_decode_coarse(yd_string file, int max_side, bool *has_more);
yd_bitmap *yd_texture_asset_decode(yd_string file, int max_side);

#endif

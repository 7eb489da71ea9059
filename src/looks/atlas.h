/* atlas.h: packs the pictures that nodes are painted with into the pages of one array texture.
 *
 * A picture is made square, with a side that is a power of two, and its smaller copies lie beside
 * it. The last is one texel: its mean colour in linear light, which is all that shows from afar.
 *
 *     +--------+----+--+-+
 *     |        |    |  +-+
 *     |        |    +--+
 *     |        +----+
 *     +--------+
 *
 * A place is one word:     x : 10 | y : 9 | page : 7 | log2 of the side : 4
 * and so is a texel:       red : 10 | green : 10 | blue : 10 | opaque : 2
 * or, if it is blended:    red : 8 | green : 8 | blue : 8 | alpha : 8
 *
 * Colours are the cube roots of linear light. Unlike sRGB that takes two multiplications to undo,
 * and with ten bits it holds a dark mean to better than 1%.
 *
 * Threads: one at a time may add, while another takes the patches. */
#ifndef YD_ATLAS_H
#define YD_ATLAS_H

#include "base/bitmap.h"
#include "base/memory.h"

enum { YD_ATLAS_WIDTH = 1024, YD_ATLAS_HEIGHT = 512, YD_ATLAS_MAX_PAGES = 128 };

/* The colour of a room or a cave that is not drawn. */
constexpr yd_pixel YD_GLOOM = {64, 62, 60, 255};

/* What a picture's alpha means. */
typedef enum yd_alpha_use {
    YD_IGNORE_ALPHA,
    YD_FILL_CROWN,  /* for leaves that are too far to be seen through: holes show more leaves */
    YD_FILL_WINDOW, /* the same for glass and the like: holes show YD_GLOOM */
    YD_FILL_VEIL,   /* and for what is blended, in part */
    YD_MEAN_ONLY,   /* for a model's texture, which would make no sense on a box */
    YD_CUT_OUT,
    YD_BLEND,
} yd_alpha_use;

typedef struct yd_atlas_patch {
    int x, y, page, side;
    uint32_t *texels; /* `side` rows, each twice as long */
} yd_atlas_patch;

typedef YD_ARRAY(yd_atlas_patch) yd_atlas_patches;

typedef struct yd_atlas yd_atlas;

yd_atlas *yd_atlas_create(void);
void yd_atlas_destroy(yd_atlas *atlas);

/* The most pixels that the next picture should have along a side. It falls as the atlas fills up.
 */
int yd_atlas_largest_side(const yd_atlas *atlas);

/* Returns the picture's place, and sets `mean`. It is made no larger than `largest_side`. Once the
 * atlas is full, all get the place of the first. */
uint32_t yd_atlas_add(yd_atlas *atlas, const yd_bitmap *picture, yd_alpha_use use, int largest_side,
                      float mean[3]);

/* Leaves the rest of the page unused, and `count` more. It is for testing that no page is special.
 */
void yd_atlas_skip_pages(yd_atlas *atlas, int count);

/* What has been added since the last call. Release it with yd_atlas_patches_destroy. */
yd_atlas_patches yd_atlas_take_patches(yd_atlas *atlas);
void yd_atlas_patches_destroy(yd_atlas_patches *patches);

#endif

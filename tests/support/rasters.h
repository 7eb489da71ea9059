/* rasters.h: writes heightmaps, as other programs would. */
#ifndef YD_RASTERS_H
#define YD_RASTERS_H

#include "support/testing.h"

/* No tile, strip or pass of interlacing divides these. */
enum { RASTER_WIDTH = 37, RASTER_HEIGHT = 21 };

/* A sample of the pixel in that column and stored row. */
typedef double painter(int x, int y, int channel);

typedef struct test_png {
    int colour_type, bits; /* as PNG numbers them */
    bool interlaced;
    int clear_level; /* of a grey picture: the one that is transparent, if it is not 0 */
} test_png;

/* Entry n of a palette, here and in a TIFF, is the grey 255 - n. */
const char *write_png(const char *name, test_png kind, painter *paint);

/* Zeroes are the usual choices. */
typedef struct test_tiff {
    const char *mode; /* for TIFFOpen */
    int format, bits, samples, photometric, compression, predictor, orientation;
    bool tiled, planar, has_alpha;
    bool is_sparse; /* the first tile is left out */
    double scale[2], north;
    const double *matrix; /* of 16 */
    uint16_t keys[3][2];
    const char *no_data, *metadata;
} test_tiff;

const char *write_tiff(const char *name, test_tiff kind, painter *paint);

const char *write_bytes(const char *name, const void *data, size_t size);

#endif

/* heightmap_libtiff.h: a TIFF, opened with libtiff, which is loaded on first use.
 * Threads: each file serves one. */
#ifndef YD_HEIGHTMAP_LIBTIFF_H
#define YD_HEIGHTMAP_LIBTIFF_H

#include "bake/heightmap_parts.h"

#include <tiffio.h>

#define YD_TIFF_CALLS(X)                                                                           \
    X(Close)                                                                                       \
    X(FieldDataType)                                                                               \
    X(FieldSetGetCountSize)                                                                        \
    X(FindField)                                                                                   \
    X(GetField)                                                                                    \
    X(GetFieldDefaulted)                                                                           \
    X(GetStrileByteCountWithErr)                                                                   \
    X(IsTiled)                                                                                     \
    X(OpenExt)                                                                                     \
    X(OpenOptionsAlloc)                                                                            \
    X(OpenOptionsFree)                                                                             \
    X(OpenOptionsSetErrorHandlerExtR)                                                              \
    X(OpenOptionsSetWarningHandlerExtR)                                                            \
    X(ReadEncodedStrip)                                                                            \
    X(ReadEncodedTile)                                                                             \
    X(SetErrorHandler)                                                                             \
    X(SetField)                                                                                    \
    X(SetWarningHandler)

/* The library's functions, without their prefix. */
typedef struct yd_libtiff {
#define YD_DECLARE(name) typeof(&TIFF##name) name;
    YD_TIFF_CALLS(YD_DECLARE)
#undef YD_DECLARE
} yd_libtiff;

/* It must not move while it is open. */
typedef struct yd_tiff {
    const yd_libtiff *call;
    TIFF *file;
    const char *path;
    char complaint[256]; /* the library's first, if any */
} yd_tiff;

[[nodiscard]] bool yd_tiff_open(yd_tiff *tiff, const char *path, yd_error *error);
void yd_tiff_close(yd_tiff *tiff);

/* Says that it is damaged, with the library's complaint. Always false. */
bool yd_tiff_fail(const yd_tiff *tiff, yd_error *error);

/* The value of a tag that holds one short, or `usual`. */
int yd_tiff_short(const yd_tiff *tiff, uint32_t tag, int usual);

/* The values of a tag that libtiff need not know. Null, and a count of 0, unless it has that type.
 */
const void *yd_tiff_values(const yd_tiff *tiff, uint32_t tag, TIFFDataType type, size_t *count);

/* What GeoTIFF's tags, and GDAL's, say of a raster. */
typedef struct yd_geotiff {
    bool is_on_earth; /* so its values are heights, and not levels of grey */
    bool is_south_first;
    double void_value;    /* NaN if there is none */
    double scale, offset; /* from a value to metres */
} yd_geotiff;

/* Also gives the raster, which has its size, a pixel size and a latitude if they are known. */
[[nodiscard]] bool yd_geotiff_read(const yd_tiff *tiff, yd_raster *raster, yd_geotiff *geo,
                                   yd_error *error);

#endif

/* oar.h: OpenSimulator's region archives, in two steps: gathering members, and making an estate of
 * them. Errors do not name the archive.
 *
 *     archive.xml
 *     assets/UUID_texture.jp2 ...
 *     settings/NAME.xml           from version 1.0, these two are within
 *     terrains/NAME.r32           regions/COLUMN_ROW_NAME/ */
#ifndef YD_OAR_H
#define YD_OAR_H

#include "region/oar_assets.h"
#include "region/oar_xml.h"
#include "region/terrain_file.h"

/* What one folder holds of a region. */
typedef struct yd_oar_folder {
    char *name; /* as in yd_listed_region */
    yd_region region;
    char *terrain_name; /* null if there is none */
    yd_terrain_format format;
    yd_bytes terrain;
} yd_oar_folder;

typedef struct yd_oar {
    yd_oar_manifest manifest;
    YD_ARRAY(yd_oar_folder) folders;
    yd_estate_assets *assets;
    size_t points; /* in all its terrains */
} yd_oar;

/* From a tar or a folder. It must be destroyed whatever the result. */
[[nodiscard]] bool yd_oar_gather(const char *path, yd_oar *oar, yd_error *error);
void yd_oar_destroy(yd_oar *oar);

/* Moves its regions and assets into an empty estate. */
[[nodiscard]] bool yd_oar_assemble(yd_oar *oar, yd_estate *estate, yd_error *error);

#endif

/* oar_xml.h: the two kinds of XML in an archive that bear on its terrain. Errors do not name the
 * file. */
#ifndef YD_OAR_XML_H
#define YD_OAR_XML_H

#include "base/reader.h"
#include "region/estate.h"

enum { YD_ESTATE_MAX_REGIONS = 1024 };

typedef struct yd_listed_region {
    char *folder; /* under regions/, or empty where the archive is of one region alone */
    int cell[2];  /* its column from the west, and its row from the south */
    int size[2];  /* 0 if it is not given */
} yd_listed_region;

/* What archive.xml says. It lists at least one region. */
typedef YD_ARRAY(yd_listed_region) yd_oar_manifest;

/* Fills an empty manifest, which must be destroyed whatever the result. */
[[nodiscard]] bool yd_oar_manifest_parse(yd_string xml, yd_oar_manifest *manifest, yd_error *error);
void yd_oar_manifest_destroy(yd_oar_manifest *manifest);

/* A region with OpenSimulator's settings, and as yet no name, place or heights. */
yd_region yd_usual_region(void);

/* Sets the water and the layers, as far as the file speaks of them. */
[[nodiscard]] bool yd_region_settings_parse(yd_string xml, yd_region *region, yd_error *error);

#endif

#include "region/oar_xml.h"

#include "base/text.h"
#include "region/terrain_file.h"
#include "region/uuid.h"
#include "region/xml_fields.h"

#include <strings.h>

static bool is_named(const char *name, const char *wanted) { return strcasecmp(name, wanted) == 0; }

/* archive.xml */

typedef struct listing {
    yd_oar_manifest *manifest;
    yd_listed_region next;
} listing;

static bool is_side(long metres) {
    return metres > 0 && metres <= YD_REGION_MAX_SIDE && metres % YD_REGION_UNIT == 0;
}

static bool parse_size(const char *text, int size[2], yd_error *error) {
    char *end = nullptr;
    long width = strtol(text, &end, 10);
    end += strspn(end, " ");
    long length = *end == ',' ? strtol(end + 1, &end, 10) : 0;
    if (*end || !is_side(width) || !is_side(length)) {
        return yd_fail(error, "size_in_meters is \"%.40s\", not two multiples of %d up to %d", text,
                       YD_REGION_UNIT, YD_REGION_MAX_SIDE);
    }
    size[0] = (int)width;
    size[1] = (int)length;
    return true;
}

/* One with no folder keeps the place of a gap. */
static bool end_region(listing *list, yd_error *error) {
    yd_listed_region region = list->next;
    if (region.folder && list->manifest->count == YD_ESTATE_MAX_REGIONS) {
        return yd_fail(error, "it lists more than %d regions", YD_ESTATE_MAX_REGIONS);
    }
    if (region.folder) {
        YD_PUSH(*list->manifest, region);
    }
    list->next = (yd_listed_region){.cell = {region.cell[0] + 1, region.cell[1]}};
    return true;
}

static bool take_manifest_field(void *context, const char *name, const char *text,
                                yd_error *error) {
    listing *list = context;
    if (is_named(name, "major_version") && strtol(text, nullptr, 10) > 1) {
        return yd_fail(error, "it is of version %.10s, and Yonder reads those up to 1", text);
    }
    if (is_named(name, "size_in_meters")) {
        return parse_size(text, list->next.size, error);
    }
    if (is_named(name, "region")) {
        return end_region(list, error);
    }
    if (is_named(name, "dir") && text[0]) {
        free(list->next.folder);
        list->next.folder = yd_format("%s", text);
    }
    if (is_named(name, "row")) {
        list->next.cell[0] = 0;
        list->next.cell[1]++;
    }
    return true;
}

bool yd_oar_manifest_parse(yd_string xml, yd_oar_manifest *manifest, yd_error *error) {
    listing list = {.manifest = manifest};
    bool ok = yd_xml_visit_fields(xml, "archive", take_manifest_field, &list, error);
    free(list.next.folder);
    if (manifest->count == 0) {
        list.next.folder = yd_must(strdup(""));
        YD_PUSH(*manifest, list.next);
    }
    return ok;
}

void yd_oar_manifest_destroy(yd_oar_manifest *manifest) {
    for (size_t i = 0; i < manifest->count; i++) {
        free(manifest->items[i].folder);
    }
    free(manifest->items);
    *manifest = (yd_oar_manifest){};
}

/* Settings */

yd_region yd_usual_region() {
    yd_region region = {.water_height = 20, .start = {10, 10, 10, 10}, .range = {60, 60, 60, 60}};
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        region.layers[layer] = yd_default_layer_id(layer);
    }
    return region;
}

typedef struct settings {
    yd_region *region;
    yd_uuid textures[YD_LAYERS], materials[YD_LAYERS];
} settings;

/* A server in a country that writes a decimal comma may have written one here. */
static bool parse_metres(const char *name, const char *text, float *metres, yd_error *error) {
    char *plain = yd_format("%s", text);
    char *comma = strchr(plain, ',');
    if (comma) {
        *comma = '.';
    }
    double number = 0;
    bool ok = yd_parse_number(plain, &number) && fabs(number) <= YD_REGION_MAX_METRES;
    free(plain);
    *metres = ok ? (float)number : 0;
    return ok || yd_fail(error, "%s is \"%.40s\", not a number of metres within %d of 0", name,
                         text, YD_REGION_MAX_METRES);
}

static bool parse_id(const char *name, const char *text, yd_uuid *id, yd_error *error) {
    return yd_uuid_parse(yd_string_of(text), id) ||
           yd_fail(error, "%s is \"%.40s\", not a UUID", name, text);
}

/* Which of four endings follows the stem, or -1. */
static int ending_of(const char *name, const char *stem, const char *const endings[4]) {
    for (int i = 0; i < 4 && strncasecmp(name, stem, strlen(stem)) == 0; i++) {
        if (is_named(name + strlen(stem), endings[i])) {
            return i;
        }
    }
    return -1;
}

static bool take_setting(void *context, const char *name, const char *text, yd_error *error) {
    static const char *const layers[] = {"1", "2", "3", "4"};
    static const char *const corners[] = {
        [YD_SW] = "SW", [YD_NW] = "NW", [YD_SE] = "SE", [YD_NE] = "NE"};
    if (!text[0]) {
        return true;
    }
    settings *found = context;
    int texture = ending_of(name, "Texture", layers);
    int material = ending_of(name, "PBR", layers);
    int low = ending_of(name, "ElevationLow", corners);
    int high = ending_of(name, "ElevationHigh", corners); /* a span, despite its name */
    if (texture >= 0 || material >= 0) {
        yd_uuid *id = texture >= 0 ? &found->textures[texture] : &found->materials[material];
        return parse_id(name, text, id, error);
    }
    if (low >= 0 || high >= 0) {
        float *metres = low >= 0 ? &found->region->start[low] : &found->region->range[high];
        return parse_metres(name, text, metres, error);
    }
    return !is_named(name, "WaterHeight") ||
           parse_metres(name, text, &found->region->water_height, error);
}

bool yd_region_settings_parse(yd_string xml, yd_region *region, yd_error *error) {
    settings found = {.region = region};
    if (!yd_xml_visit_fields(xml, "RegionSettings", take_setting, &found, error)) {
        return false;
    }
    bool names_materials = false;
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        names_materials |= !yd_uuid_is_null(found.materials[layer]);
    }
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        yd_uuid id = names_materials ? found.materials[layer] : found.textures[layer];
        region->layers[layer] = yd_uuid_is_null(id) ? yd_default_layer_id(layer) : id;
    }
    return true;
}

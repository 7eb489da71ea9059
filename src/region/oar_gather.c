#include "base/files.h"
#include "region/oar.h"

#include <strings.h>

enum { XML_MIB = 4, MOST_POINTS = 2 * YD_REGION_MAX_SIDE * YD_REGION_MAX_SIDE };

/* Names */

enum { MOST_PARTS = 5, LONGEST_NAME = 1024 };

/* Counted from the end, so that an archive may be wrapped in one more folder. */
typedef struct member_name {
    char text[LONGEST_NAME];
    const char *parts[MOST_PARTS]; /* the file's own name first; empty where there are no more */
    int count;
} member_name;

/* False for what is no part of an archive: a name that leaves it, or a hidden file, such as those
 * that macOS adds. */
static bool split_name(const char *whole, member_name *name) {
    if (whole[0] == '/' || strlen(whole) >= sizeof name->text) {
        return false;
    }
    *name = (member_name){.parts = {"", "", "", "", ""}};
    memcpy(name->text, whole, strlen(whole));
    char *rest = nullptr;
    for (const char *part = strtok_r(name->text, "/\\", &rest); part;
         part = strtok_r(nullptr, "/\\", &rest)) {
        if (strcmp(part, ".") == 0) {
            continue;
        }
        if (part[0] == '.' || ++name->count > MOST_PARTS) {
            return false;
        }
        memmove((void *)&name->parts[1], (void *)name->parts, (MOST_PARTS - 1) * sizeof part);
        name->parts[0] = part;
    }
    return true;
}

static bool part_is(const member_name *name, int part, const char *text) {
    return strcasecmp(name->parts[part], text) == 0;
}

/* Members */

static yd_oar_folder *find_folder(yd_oar *oar, const member_name *name, yd_error *error) {
    const char *wanted = part_is(name, 3, "regions") ? name->parts[2] : "";
    for (size_t i = 0; i < oar->folders.count; i++) {
        if (strcmp(oar->folders.items[i].name, wanted) == 0) {
            return &oar->folders.items[i];
        }
    }
    if (oar->folders.count == YD_ESTATE_MAX_REGIONS) {
        yd_error_set(error, "it holds more than %d regions", YD_ESTATE_MAX_REGIONS);
        return nullptr;
    }
    YD_PUSH(oar->folders, (yd_oar_folder){yd_format("%s", wanted), .region = yd_usual_region()});
    return &oar->folders.items[oar->folders.count - 1];
}

/* The manifest, or with a region, its settings. */
static bool take_xml(yd_oar *oar, const yd_member *member, yd_region *region, yd_error *error) {
    if (member->size > XML_MIB * YD_MIB) {
        return yd_fail(error, "%s is larger than %d MiB, which none of its kind is", member->name,
                       XML_MIB);
    }
    yd_bytes bytes = {};
    bool ok = yd_member_read(member, &bytes, error);
    if (ok) {
        yd_string xml = {(const char *)bytes.items, bytes.count};
        yd_error cause;
        ok = (region ? yd_region_settings_parse(xml, region, &cause)
                     : yd_oar_manifest_parse(xml, &oar->manifest, &cause)) ||
             yd_fail(error, "%s: %s", member->name, cause.message);
    }
    free(bytes.items);
    return ok;
}

static void want_layers(const yd_oar *oar, const yd_region *region) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        yd_estate_assets_want(oar->assets, region->layers[layer]);
    }
}

static bool take_settings(yd_oar *oar, const member_name *name, const yd_member *member,
                          yd_error *error) {
    yd_oar_folder *folder = find_folder(oar, name, error);
    if (!folder || !take_xml(oar, member, &folder->region, error)) {
        return false;
    }
    want_layers(oar, &folder->region);
    return true;
}

static bool take_terrain(yd_oar *oar, const member_name *name, yd_terrain_format format,
                         const yd_member *member, yd_error *error) {
    yd_oar_folder *folder = find_folder(oar, name, error);
    if (!folder) {
        return false;
    }
    if (folder->terrain_name && strcmp(folder->terrain_name, name->parts[0]) != 0) {
        return yd_fail(error, "%s and %s are both the terrain of one region; remove one",
                       member->name, folder->terrain_name);
    }
    oar->points += member->size / format;
    if (oar->points > MOST_POINTS) {
        return yd_fail(error, "its terrains have more than %d heights", MOST_POINTS);
    }
    free(folder->terrain_name);
    folder->terrain_name = yd_format("%s", name->parts[0]);
    folder->format = format;
    return yd_member_read(member, &folder->terrain, error);
}

static bool take_asset(void *context, const yd_member *member, yd_error *error) {
    const yd_oar *oar = context;
    member_name name;
    return !split_name(member->name, &name) || !part_is(&name, 1, "assets") ||
           yd_estate_assets_offer(oar->assets, name.parts[0], member, error);
}

static bool take_member(void *context, const yd_member *member, yd_error *error) {
    yd_oar *oar = context;
    member_name name;
    if (!split_name(member->name, &name)) {
        return true;
    }
    yd_string file = yd_string_of(name.parts[0]);
    bool is_bare = !strchr(file.text, '.');
    yd_terrain_format format = is_bare ? YD_FLOAT_TERRAIN : yd_terrain_format_named(file);
    bool is_xml = is_bare || yd_has_suffix(file, (const char *const[]){"xml", nullptr});
    bool is_in_region = name.count <= 3 || part_is(&name, 3, "regions");
    if (is_in_region && part_is(&name, 1, "terrains") && format != YD_NO_TERRAIN) {
        return take_terrain(oar, &name, format, member, error);
    }
    if (is_in_region && part_is(&name, 1, "settings") && is_xml) {
        return take_settings(oar, &name, member, error);
    }
    if (part_is(&name, 0, "archive.xml") && name.count <= (oar->manifest.count ? 1 : 2)) {
        yd_oar_manifest_destroy(&oar->manifest);
        return take_xml(oar, member, nullptr, error);
    }
    return take_asset(oar, member, error);
}

bool yd_oar_gather(const char *path, yd_oar *oar, yd_error *error) {
    bool is_packed = !yd_path_is_folder(path);
    *oar = (yd_oar){.assets = yd_estate_assets_create(is_packed)};
    auto visit = is_packed ? yd_visit_tar : yd_visit_folder;
    yd_region usual = yd_usual_region(); /* for one that has no settings */
    want_layers(oar, &usual);
    bool ok = visit(path, take_member, oar, error);
    while (ok && yd_estate_assets_need_another_round(oar->assets)) {
        ok = visit(path, take_asset, oar, error);
    }
    return ok;
}

void yd_oar_destroy(yd_oar *oar) {
    for (size_t i = 0; i < oar->folders.count; i++) {
        free(oar->folders.items[i].name);
        free(oar->folders.items[i].terrain_name);
        free(oar->folders.items[i].terrain.items);
    }
    free(oar->folders.items);
    yd_oar_manifest_destroy(&oar->manifest);
    yd_estate_assets_destroy(oar->assets);
}

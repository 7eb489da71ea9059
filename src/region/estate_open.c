#include "base/files.h"
#include "region/oar.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

static const char MANIFEST[] = "archive.xml";

static bool is_manifest(const char *path) { return strcasecmp(basename(path), MANIFEST) == 0; }

/* A server saves an archive under whatever name it is given. */
static bool is_gzip(const char *path) {
    FILE *file = yd_file_size(path) > 0 ? fopen(path, "rbe") : nullptr;
    char mark[3] = {};
    bool has_mark = file && fread(mark, 2, 1, file) == 1 && strcmp(mark, "\x1F\x8B") == 0;
    if (file) {
        fclose(file);
    }
    return has_mark;
}

bool yd_is_estate(const char *path) {
    static const char *const archives[] = {"oar", "tar", "tgz", nullptr};
    if (yd_path_is_folder(path)) {
        return yd_folder_holds(path, MANIFEST) && !yd_folder_holds(path, "world.mt");
    }
    yd_terrain_format format = yd_terrain_format_named(yd_string_of(path));
    if (format != YD_NO_TERRAIN) {
        return format == YD_RAW_TERRAIN || yd_terrain_side(format, yd_file_size(path)) > 0;
    }
    return is_manifest(path) || yd_has_suffix(yd_string_of(path), archives) || is_gzip(path);
}

static bool open_terrain(const char *path, yd_terrain_format format, yd_estate *estate,
                         yd_error *error) {
    uint64_t size = yd_file_size(path);
    int side = yd_terrain_side(format, size);
    if (side == 0) {
        return yd_fail(error,
                       "%s: %llu bytes is no region's terrain, which has %d for each point of a "
                       "square of %d m, or a multiple of that up to %d; export it again",
                       path, (unsigned long long)size, format, YD_REGION_UNIT, YD_REGION_MAX_SIDE);
    }
    yd_bytes file = {};
    bool ok = yd_read_file(path, (int)(size / YD_MIB) + 1, &file, error) &&
              (file.count == size || yd_fail(error, "%s: it changed as it was read", path));
    if (!ok) {
        free(file.items);
        return false;
    }
    yd_region region = yd_usual_region();
    region.name = yd_region_name_of(basename(path));
    region.size[0] = region.size[1] = side;
    region.water_height = format == YD_RAW_TERRAIN ? (float)file.items[2] : region.water_height;
    yd_terrain_decode(format, &file, &region);
    YD_PUSH(estate->regions, region);
    return true;
}

static bool open_archive(const char *path, yd_estate *estate, yd_error *error) {
    char *place = is_manifest(path) ? yd_format("%.*s.", (int)(basename(path) - path), path)
                                    : yd_format("%s", path);
    yd_oar oar;
    yd_error cause;
    bool ok = yd_oar_gather(place, &oar, &cause) && yd_oar_assemble(&oar, estate, &cause);
    yd_oar_destroy(&oar);
    free(place);
    return ok || yd_fail(error, "%s: %s", path, cause.message);
}

static bool open_any(const char *path, yd_estate *estate, yd_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return yd_fail(error, "%s: cannot open: %s; check the name", path, strerror(errno));
    }
    if (S_ISDIR(status.st_mode)) {
        return open_archive(path, estate, error);
    }
    if (!S_ISREG(status.st_mode)) {
        return yd_fail(error, "%s: a region must be a plain file or a folder", path);
    }
    yd_terrain_format format = yd_terrain_format_named(yd_string_of(path));
    return format == YD_NO_TERRAIN ? open_archive(path, estate, error)
                                   : open_terrain(path, format, estate, error);
}

yd_estate *yd_estate_open(const char *path, yd_error *error) {
    yd_estate *estate = YD_NEW(yd_estate, 1);
    if (!open_any(path, estate, error)) {
        yd_estate_close(estate);
        return nullptr;
    }
    return estate;
}

void yd_estate_close(yd_estate *estate) {
    if (estate) {
        for (size_t i = 0; i < estate->regions.count; i++) {
            free(estate->regions.items[i].name);
            free(estate->regions.items[i].heights);
        }
        free(estate->regions.items);
        yd_estate_assets_destroy(estate->assets);
        free(estate);
    }
}

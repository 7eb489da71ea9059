#include "region/asset_folder.h"

#include "base/files.h"
#include "base/writer.h"
#include "region/material.h"
#include "region/uuid.h"

#include <dirent.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct asset_file {
    yd_uuid id;
    char *path;
    const char *ending; /* of the path, after the id */
} asset_file;

struct yd_asset_folder {
    YD_ARRAY(asset_file) files; /* by id, and then by path */
};

static int compare_ids(yd_uuid a, yd_uuid b) { return memcmp(a.bytes, b.bytes, sizeof a.bytes); }

static int compare_files(const void *first, const void *second) {
    const asset_file *a = first;
    const asset_file *b = second;
    int order = compare_ids(a->id, b->id);
    return order ? order : strcmp(a->path, b->path);
}

static bool list(yd_asset_folder *folder, const char *path, bool goes_deeper) {
    DIR *listing = opendir(path);
    if (!listing) {
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        yd_uuid id;
        char *inner = yd_format("%s/%s", path, entry->d_name);
        if (yd_uuid_parse((yd_string){entry->d_name, strnlen(entry->d_name, YD_UUID_CHARS)}, &id)) {
            YD_PUSH(folder->files,
                    (asset_file){id, inner, inner + strlen(path) + 1 + YD_UUID_CHARS});
            continue;
        }
        if (goes_deeper && strcasecmp(entry->d_name, "assets") == 0) {
            list(folder, inner, false);
        }
        free(inner);
    }
    closedir(listing);
    return true;
}

yd_asset_folder *yd_asset_folder_open(const char *path, yd_error *error) {
    yd_asset_folder *folder = YD_NEW(yd_asset_folder, 1);
    if (!list(folder, path, true)) {
        yd_error_set(error,
                     "%s: %s; give --assets a folder, or an address that starts with http:// or "
                     "https://",
                     path, strerror(errno));
        yd_asset_folder_close(folder);
        return nullptr;
    }
    if (folder->files.count > 0) {
        qsort(folder->files.items, folder->files.count, sizeof(asset_file), compare_files);
    }
    return folder;
}

void yd_asset_folder_close(yd_asset_folder *folder) {
    if (!folder) {
        return;
    }
    for (size_t i = 0; i < folder->files.count; i++) {
        free(folder->files.items[i].path);
    }
    free(folder->files.items);
    free(folder);
}

/* Where the files of that id start, or would. */
static size_t first_file_of(const yd_asset_folder *folder, yd_uuid id) {
    size_t low = 0;
    size_t high = folder->files.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_ids(folder->files.items[middle].id, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A pipe could keep us waiting for ever. */
static bool read_plain_file(const char *path, int limit_mib, yd_bytes *bytes) {
    struct stat status;
    yd_error ignored;
    bytes->count = 0;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           yd_read_file(path, limit_mib, bytes, &ignored);
}

/* Whether a file is a texture is for its decoder to say. A material counts even if it cannot be
 * parsed, but only if its name says that it is one. */
static bool read_as(const asset_file *file, yd_asset_kind kind, yd_bytes *bytes) {
    if (kind == YD_TEXTURE_ASSET) {
        return read_plain_file(file->path, YD_TEXTURE_MAX_MIB, bytes);
    }
    yd_layer_material unused;
    return read_plain_file(file->path, YD_MATERIAL_MAX_MIB, bytes) &&
           (strncasecmp(file->ending, "_prmat", 6) == 0 ||
            yd_layer_material_parse(yd_string_of_bytes(bytes), &unused));
}

bool yd_asset_folder_read(const yd_asset_folder *folder, yd_uuid id, yd_asset_kind kind,
                          size_t *next, yd_bytes *bytes) {
    size_t first = first_file_of(folder, id);
    while (first + *next < folder->files.count) {
        const asset_file *file = &folder->files.items[first + (*next)++];
        if (!yd_uuids_equal(file->id, id)) {
            return false;
        }
        if (read_as(file, kind, bytes)) {
            return true;
        }
    }
    return false;
}

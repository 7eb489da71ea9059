#include "luanti/guests.h"

#include "base/files.h"
#include "base/tree.h"

#include <assert.h>
#include <xxhash.h>

yd_string yd_modpack_file(const char *path) {
    const yd_guest_file *file = yd_modpack_files;
    while (file->path && strcmp(file->path, path) != 0) {
        file++;
    }
    assert(file->path);
    return (yd_string){(const char *)file->data, file->size};
}

bool yd_guests_unpack(const yd_guest_file *files, const char *above, const char *name,
                      yd_error *error) {
    bool ok = true;
    for (const yd_guest_file *file = files; ok && file->path; file++) {
        char *path = yd_format("%s/%s/%s", above, name, file->path);
        char *folder = yd_parent_folder(path);
        ok = yd_make_shared_folders(folder, error) &&
             yd_write_bytes_to_file(path, file->data, file->size, error);
        free(folder);
        free(path);
    }
    return ok;
}

uint64_t yd_guests_digest(const yd_guest_file *files, uint64_t earlier) {
    uint64_t digest = earlier;
    for (const yd_guest_file *file = files; file->path; file++) {
        digest = XXH3_64bits_withSeed(file->data, file->size, digest);
    }
    return digest;
}

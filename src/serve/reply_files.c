#include "serve/reply_files.h"

#include "base/numbers.h"
#include "base/tree.h"
#include "serve/site_files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

constexpr uint64_t DISK_BLOCK_BYTES = 4096;

struct yd_reply_files {
    char *folder;
    uint64_t budget_bytes;
    pthread_rwlock_t trimming; /* shared by those who put, whose drafts must not be removed */
    _Atomic uint64_t bytes;
};

typedef struct kept_file {
    const char *path;
    double used_s;
    uint64_t bytes;
} kept_file;

static uint64_t bytes_on_disk(uint64_t size) {
    return (size / DISK_BLOCK_BYTES + 1) * DISK_BLOCK_BYTES;
}

static int newest_first(const void *left, const void *right) {
    return YD_COMPARE(((const kept_file *)right)->used_s, ((const kept_file *)left)->used_s);
}

static void trim_to(yd_reply_files *files, uint64_t most_bytes) {
    yd_paths paths = yd_list_folder(files->folder);
    kept_file *kept = YD_NEW(kept_file, paths.count + 1);
    for (size_t i = 0; i < paths.count; i++) {
        struct stat status = {};
        lstat(paths.items[i], &status);
        double used_s = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
        kept[i] = (kept_file){paths.items[i], used_s, bytes_on_disk((uint64_t)status.st_size)};
    }
    qsort(kept, paths.count, sizeof *kept, newest_first);
    size_t count = 0;
    for (files->bytes = 0; count < paths.count && files->bytes + kept[count].bytes <= most_bytes;) {
        files->bytes += kept[count++].bytes;
    }
    for (; count < paths.count; count++) {
        unlink(kept[count].path);
    }
    free(kept);
    yd_paths_destroy(&paths);
}

yd_reply_files *yd_reply_files_open(const char *replies_folder, uint64_t revision,
                                    uint64_t budget_bytes) {
    yd_reply_files *files = YD_NEW(yd_reply_files, 1);
    files->folder = yd_format("%s/%016" PRIx64, replies_folder, revision);
    files->budget_bytes = budget_bytes;
    pthread_rwlock_init(&files->trimming, nullptr);
    yd_paths revisions = yd_list_folder(replies_folder);
    for (size_t i = 0; i < revisions.count; i++) {
        if (strcmp(revisions.items[i], files->folder) != 0) {
            yd_remove_tree(revisions.items[i]);
        }
    }
    yd_paths_destroy(&revisions);
    trim_to(files, budget_bytes);
    return files;
}

void yd_reply_files_close(yd_reply_files *files) {
    if (files) {
        pthread_rwlock_destroy(&files->trimming);
        free(files->folder);
        free(files);
    }
}

static char *path_of(const yd_reply_files *files, const yd_request *request) {
    char *name = yd_request_name(request);
    char *path = yd_format("%s/%s", files->folder, name);
    free(name);
    return path;
}

bool yd_reply_files_renew(const yd_reply_files *files, const yd_request *request) {
    char *path = path_of(files, request);
    bool is_there = utimensat(AT_FDCWD, path, nullptr, 0) == 0;
    free(path);
    return is_there;
}

bool yd_reply_files_put(yd_reply_files *files, const yd_request *request, const yd_bytes *contents,
                        yd_error *error) {
    char *path = path_of(files, request);
    bool changed = false;
    pthread_rwlock_rdlock(&files->trimming);
    bool ok = yd_update_file(path, contents, &changed, error);
    files->bytes += bytes_on_disk(contents->count);
    pthread_rwlock_unlock(&files->trimming);
    free(path);
    if (files->bytes > files->budget_bytes) {
        pthread_rwlock_wrlock(&files->trimming);
        trim_to(files, files->budget_bytes / 4 * 3);
        pthread_rwlock_unlock(&files->trimming);
    }
    return ok;
}

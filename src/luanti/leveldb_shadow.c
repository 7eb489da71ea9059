/* The shadow has a copy of the manifest, and a link to each table and log that it needs.
 *
 * Links lead to /proc/self/fd, so a table is still there after the server's compaction deletes it.
 * Hard links would do that too, but only on one filesystem, and they change the file's ctime.
 *
 * LevelDB would write through a link that had the name of a file that it was making. So only the
 * tables that the manifest lists are linked, never one that the server is just writing: theirs are
 * the numbers below `next_file`, which it does not give out again.
 *
 * Reading alone makes LevelDB compact, which would in time copy the whole map. An empty log with a
 * very high number fixes the name of the first table that it would make, and a folder has that name
 * already. After one failure it stops compacting, and goes on reading. */
#include "luanti/leveldb_shadow.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"
#include "base/writer.h"
#include "luanti/leveldb_manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_MANIFEST_MIB = 1024, PATIENCE_S = 10, PAUSE_US = 2000 };

constexpr uint64_t LAST_LOG = 2 * YD_LEVELDB_NUMBER_LIMIT;

typedef struct attempt {
    yd_leveldb_shadow *shadow;
    const char *original;
    char *manifest_path;
    yd_bytes bytes;
    yd_leveldb_manifest manifest;
    rlim_t most_files; /* past this, links are by name, and a compaction may fail a read */
} attempt;

/* The original */

/* 0 if it is no log. */
static uint64_t number_of_log(const char *path) {
    char *end = nullptr;
    uint64_t number = strtoull(basename(path), &end, 10);
    return strcmp(end, ".log") == 0 && number < YD_LEVELDB_NUMBER_LIMIT ? number : 0;
}

/* Tables never change, and the others only grow, so coarse file times do not matter. */
bool yd_leveldb_stamp(const char *folder, uint64_t *stamp, yd_error *error) {
    if (access(folder, R_OK | X_OK) != 0) {
        return yd_fail(error, "%s: cannot read: %s", folder, strerror(errno));
    }
    yd_paths files = yd_list_folder(folder);
    *stamp = 1;
    for (size_t i = 0; i < files.count; i++) {
        const char *name = basename(files.items[i]);
        struct stat status;
        if ((number_of_log(name) || strncmp(name, "MANIFEST-", strlen("MANIFEST-")) == 0) &&
            stat(files.items[i], &status) == 0) {
            const uint64_t facts[] = {yd_key_of_text(yd_string_of(name)), status.st_ino,
                                      (uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec,
                                      (uint64_t)status.st_mtim.tv_nsec};
            for (size_t fact = 0; fact < YD_COUNT(facts); fact++) {
                *stamp = yd_scatter(*stamp + facts[fact]);
            }
        }
    }
    yd_paths_destroy(&files);
    return true;
}

static bool fail_damaged(const char *original, const char *what, yd_error *error) {
    return yd_fail(error, "%s: the database is damaged: %s; restore a backup", original, what);
}

/* To be freed. */
static char *find_manifest(const char *original, yd_error *error) {
    char *path = yd_format("%s/CURRENT", original);
    yd_bytes text = {};
    char *found = nullptr;
    if (yd_read_file(path, 1, &text, error)) {
        yd_write_u8(&text, 0);
        const char *name = (const char *)text.items;
        int length = (int)strspn(name, "MANIFEST-0123456789");
        if ((length > 0 && name[length] == '\n') ||
            fail_damaged(original, "CURRENT names no manifest", error)) {
            found = yd_format("%s/%.*s", original, length, name);
        }
    }
    free(text.items);
    free(path);
    return found;
}

/* A file is deleted only after the manifest has said so. */
static bool has_moved_on(const attempt *work) {
    yd_error ignored; /* the next attempt will meet it too */
    char *path = find_manifest(work->original, &ignored);
    bool moved = !path || strcmp(path, work->manifest_path) != 0 ||
                 (work->bytes.count > 0 && yd_file_size(path) != work->bytes.count);
    free(path);
    return moved;
}

/* Furnishing */

static bool link_file(attempt *work, const char *path, const char *name, yd_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (file < 0) {
        return errno == ENOENT
                   ? yd_fail(error, "%s: the database is damaged: %s is missing; restore a backup",
                             work->original, name)
                   : yd_fail(error, "%s: cannot read: %s", path, strerror(errno));
    }
    bool is_file = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    char *held = yd_format("/proc/self/fd/%d", file);
    bool holds = (rlim_t)file < work->most_files && yd_path_exists(held);
    if (holds) {
        YD_PUSH(work->shadow->held, file);
    } else {
        close(file);
    }
    bool ok = is_file ? yd_link_into(work->shadow->folder.path, name, holds ? held : path, error)
                      : yd_fail(error, "%s: not a plain file", path);
    free(held);
    return ok;
}

static bool link_logs(attempt *work, yd_error *error) {
    yd_paths files = yd_list_folder(work->original);
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++) {
        uint64_t number = number_of_log(files.items[i]);
        if (number > 0 && number >= work->manifest.first_log) {
            ok = link_file(work, files.items[i], basename(files.items[i]), error);
        }
    }
    yd_paths_destroy(&files);
    return ok;
}

/* Before LevelDB 1.14 their names ended in .sst. */
static bool link_table(attempt *work, uint64_t number, yd_error *error) {
    char *path = yd_format("%s/%06" PRIu64 ".ldb", work->original, number);
    char *old_path = yd_format("%s/%06" PRIu64 ".sst", work->original, number);
    bool is_old = !yd_path_exists(path) && yd_path_exists(old_path);
    bool ok = link_file(work, is_old ? old_path : path, basename(path), error);
    free(old_path);
    free(path);
    return ok;
}

/* Half of what we may open is left for LevelDB's own files, and for the rest of the program. */
static rlim_t make_room_for_files(size_t count) {
    struct rlimit limit = {};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (count > limit.rlim_cur / 8) {
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
        getrlimit(RLIMIT_NOFILE, &limit);
    }
    return limit.rlim_cur / 2;
}

static bool write_own_files(const attempt *work, yd_error *error) {
    const char *folder = work->shadow->folder.path;
    char *manifest = yd_format("%s/MANIFEST-000000", folder);
    char *log = yd_format("%" PRIu64 ".log", LAST_LOG);
    char *obstacle = yd_format("%s/%" PRIu64 ".ldb", folder, LAST_LOG + 2); /* + 1 is its new log */
    bool ok = yd_write_bytes_to_file(manifest, work->bytes.items, work->manifest.size, error) &&
              yd_write_text_into(folder, "CURRENT", "MANIFEST-000000\n", error) &&
              yd_write_text_into(folder, log, "", error) && yd_make_folders(obstacle, error);
    free(obstacle);
    free(log);
    free(manifest);
    return ok;
}

/* A missing table shows itself, but a missing log does not. */
static bool furnish(attempt *work, yd_error *error) {
    if (!yd_read_file(work->manifest_path, MAX_MANIFEST_MIB, &work->bytes, error)) {
        return false;
    }
    if (!yd_leveldb_manifest_parse(yd_string_of_bytes(&work->bytes), &work->manifest)) {
        return fail_damaged(work->original, "its manifest makes no sense", error);
    }
    const yd_table *tables = &work->manifest.tables;
    work->most_files = make_room_for_files(tables->count);
    bool ok = link_logs(work, error) &&
              (!has_moved_on(work) ||
               yd_fail(error, "%s: it changed too often to be read; try again", work->original));
    for (size_t i = 0; ok && i < tables->capacity; i++) {
        ok = !tables->entries[i].key || link_table(work, tables->entries[i].key, error);
    }
    return ok && write_own_files(work, error);
}

/* The folder, which is never finished */

static bool make_folder(yd_leveldb_shadow *shadow, const char *home, yd_error *error) {
    char *target = yd_format("%s/shadow", home);
    bool ok = yd_unfinished_folder_open(&shadow->folder, target, 0700, error);
    free(target);
    return ok;
}

bool yd_leveldb_shadow_create(yd_leveldb_shadow *shadow, const char *original,
                              const char *cache_folder, yd_error *error) {
    *shadow = (yd_leveldb_shadow){};
    char *cache = yd_cache_folder(cache_folder, error);
    char *home = cache ? yd_format("%s/leveldb", cache) : nullptr;
    double deadline_s = yd_now_s() + PATIENCE_S;
    bool ok = false;
    for (bool again = home && yd_make_folders(home, error); again;) {
        attempt work = {shadow, original, .manifest_path = find_manifest(original, error)};
        bool began = work.manifest_path && make_folder(shadow, home, error);
        ok = began && furnish(&work, error);
        again = began && !ok && has_moved_on(&work) && yd_now_s() < deadline_s;
        yd_table_clear(&work.manifest.tables);
        free(work.bytes.items);
        free(work.manifest_path);
        if (again) {
            yd_leveldb_shadow_destroy(shadow);
            usleep(PAUSE_US);
        }
    }
    free(home);
    free(cache);
    return ok;
}

void yd_leveldb_shadow_destroy(yd_leveldb_shadow *shadow) {
    yd_unfinished_folder_close(&shadow->folder);
    for (size_t i = 0; i < shadow->held.count; i++) {
        close(shadow->held.items[i]);
    }
    free(shadow->held.items);
    *shadow = (yd_leveldb_shadow){};
}

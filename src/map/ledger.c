/* The list has a line for each file: its digest, a hash of its content, and its name. A line is
 * appended before its file is written, and a run that finishes leaves only the last for each. */
#include "map/ledger.h"

#include "base/files.h"
#include "base/table.h"
#include "base/text.h"
#include "base/tree.h"
#include "base/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

static const char LIST[] = "yonder-ledger.txt";
static const char HEADING[] = "# The files here that Yonder wrote. It touches no others.\n";
static const char SCRATCH[] = ".yonder.part"; /* always the same, so that kills leave no litter */

enum { LARGEST_FILE_MIB = 64 };

typedef struct entry {
    uint64_t digest, hash;
    uint64_t earlier_hash; /* which the file still has, if a run was killed before writing it */
    bool is_wanted;
    char name[];
} entry;

struct yd_ledger {
    char *path;
    bool is_new;
    bool is_damaged;       /* so a file that it does not list may be ours all the same */
    int folder, list;      /* open files */
    pthread_mutex_t mutex; /* guards the entries, and all writing */
    yd_table entries;
};

static bool fail_to_write(const yd_ledger *ledger, const char *name, yd_error *error) {
    return yd_fail(error, "%s/%s: cannot write: %s; make room, or choose another place",
                   ledger->path, name, strerror(errno));
}

/* Entries */

static entry *find(const yd_ledger *ledger, const char *name) {
    return yd_table_get(&ledger->entries, yd_key_of_text(yd_string_of(name)));
}

static entry *enter(yd_ledger *ledger, const char *name, uint64_t digest, uint64_t hash) {
    entry *listed = find(ledger, name);
    if (!listed) {
        listed = yd_must(calloc(1, sizeof *listed + strlen(name) + 1));
        memcpy(listed->name, name, strlen(name) + 1);
        yd_table_put(&ledger->entries, yd_key_of_text(yd_string_of(name)), listed);
    }
    listed->earlier_hash = listed->hash == hash ? listed->earlier_hash : listed->hash;
    listed->digest = digest;
    listed->hash = hash;
    return listed;
}

static void describe(const entry *listed, yd_bytes *lines) {
    yd_write_format(lines, "%016" PRIx64 " %016" PRIx64 " %s\n", listed->digest, listed->hash,
                    listed->name);
}

/* A line that makes no sense, or that leads out of the folder, gives us no file. */
static bool read_line(void *context, const yd_line *line, yd_error *) {
    yd_ledger *ledger = context;
    ledger->is_damaged |= line->field_count != 3;
    const char *name = line->field_count == 3 ? line->fields[2] : "/";
    if (name[0] != '/' && !strstr(name, "..")) {
        enter(ledger, name, strtoull(line->fields[0], nullptr, 16),
              strtoull(line->fields[1], nullptr, 16) | 1);
    }
    return true;
}

/* Files */

enum : uint64_t { ABSENT = 0, NOT_A_FILE = 2 }; /* which no hash is, since those are odd */

static uint64_t hash_of(yd_string content) { return yd_key_of_text(content) | 1; }

/* We make no links, so what one leads to is never ours. */
static bool is_behind_link(const yd_ledger *ledger, const char *name) {
    char *above = yd_format("%s", name);
    bool is_link = false;
    for (char *slash; !is_link && (slash = strrchr(above, '/'));) {
        struct stat status;
        *slash = '\0';
        is_link = fstatat(ledger->folder, above, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                  S_ISLNK(status.st_mode);
    }
    free(above);
    return is_link;
}

static uint64_t hash_on_disk(const yd_ledger *ledger, const char *name) {
    if (is_behind_link(ledger, name)) {
        return NOT_A_FILE;
    }
    struct stat status;
    if (fstatat(ledger->folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return ABSENT;
    }
    char *path = yd_format("%s/%s", ledger->path, name);
    yd_bytes content = {};
    yd_error ignored;
    bool ok = S_ISREG(status.st_mode) && yd_read_file(path, LARGEST_FILE_MIB, &content, &ignored);
    uint64_t hash = ok ? hash_of(yd_string_of_bytes(&content)) : NOT_A_FILE;
    free(content.items);
    free(path);
    return hash;
}

/* A loss of power can leave a file empty. */
static bool is_as_we_left_it(const entry *listed, uint64_t found) {
    return found == ABSENT || found == listed->hash || found == listed->earlier_hash ||
           found == hash_of(yd_string_of(""));
}

static bool write_all(int file, yd_string content) {
    for (size_t done = 0; done < content.length;) {
        ssize_t written = write(file, content.text + done, content.length - done);
        if (written < 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

static bool replace(const yd_ledger *ledger, const char *name, yd_string content, yd_error *error) {
    int file = openat(ledger->folder, SCRATCH, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        return fail_to_write(ledger, SCRATCH, error);
    }
    bool ok = write_all(file, content);
    ok = close(file) == 0 && ok && renameat(ledger->folder, SCRATCH, ledger->folder, name) == 0;
    if (!ok) {
        fail_to_write(ledger, name, error);
        unlinkat(ledger->folder, SCRATCH, 0);
    }
    return ok;
}

static bool list_and_write(const yd_ledger *ledger, const entry *listed, yd_string content,
                           yd_error *error) {
    yd_bytes line = {};
    describe(listed, &line);
    char *path = yd_format("%s/%s", ledger->path, listed->name);
    char *above = yd_parent_folder(path);
    bool ok = (write_all(ledger->list, yd_string_of_bytes(&line)) ||
               fail_to_write(ledger, LIST, error)) &&
              yd_make_shared_folders(above, error) && replace(ledger, listed->name, content, error);
    free(above);
    free(path);
    free(line.items);
    return ok;
}

/* Opening */

static bool claim_folder(yd_ledger *ledger, yd_error *error) {
    ledger->is_new = !yd_path_exists(ledger->path);
    if (ledger->is_new && !yd_make_shared_folders(ledger->path, error)) {
        return false;
    }
    ledger->folder = open(ledger->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (ledger->folder < 0) {
        return yd_fail(error, "%s: cannot put tiles there: %s; name a folder, or a FILE.png",
                       ledger->path, strerror(errno));
    }
    if (flock(ledger->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return yd_fail(error, "%s: another Yonder is drawing into it; try again later",
                       ledger->path);
    }
    yd_paths files = yd_list_folder(ledger->path);
    bool is_ours = files.count == 0 || yd_folder_holds(ledger->path, LIST);
    yd_paths_destroy(&files);
    return is_ours || yd_fail(error,
                              "%s: holds files that are not a map of Yonder's; name a new folder, "
                              "or an empty one",
                              ledger->path);
}

static bool open_list(yd_ledger *ledger, yd_error *error) {
    int flags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
    ledger->list = openat(ledger->folder, LIST, flags, 0666);
    if (ledger->list < 0) {
        return fail_to_write(ledger, LIST, error);
    }
    unlinkat(ledger->folder, SCRATCH, 0);
    char *path = yd_format("%s/%s", ledger->path, LIST);
    yd_error trouble;
    if (!yd_text_visit_lines(path, read_line, ledger, &trouble)) {
        yd_log("%s; drawing every tile again", trouble.message);
    }
    ledger->is_damaged |= ledger->entries.count == 0;
    free(path);
    return true;
}

yd_ledger *yd_ledger_open(const char *folder, yd_error *error) {
    yd_ledger *ledger = YD_NEW(yd_ledger, 1);
    *ledger = (yd_ledger){.path = yd_format("%s", folder), .folder = -1, .list = -1};
    pthread_mutex_init(&ledger->mutex, nullptr);
    if (!claim_folder(ledger, error) || !open_list(ledger, error)) {
        yd_ledger_close(ledger);
        return nullptr;
    }
    return ledger;
}

void yd_ledger_close(yd_ledger *ledger) {
    if (!ledger) {
        return;
    }
    if (ledger->folder >= 0 && ledger->is_new && ledger->entries.count == 0) {
        unlinkat(ledger->folder, LIST, 0); /* a run that failed early leaves nothing */
        rmdir(ledger->path);
    }
    if (ledger->list >= 0) {
        close(ledger->list);
    }
    if (ledger->folder >= 0) {
        close(ledger->folder);
    }
    pthread_mutex_destroy(&ledger->mutex);
    yd_table_free_values(&ledger->entries);
    free(ledger->path);
    free(ledger);
}

/* Bringing it up to date */

bool yd_ledger_keep(yd_ledger *ledger, const yd_ledger_file *file) {
    pthread_mutex_lock(&ledger->mutex);
    entry *listed = find(ledger, file->name);
    pthread_mutex_unlock(&ledger->mutex);
    if (!listed || listed->digest != file->digest) {
        return false;
    }
    listed->is_wanted = hash_on_disk(ledger, file->name) == listed->hash;
    return listed->is_wanted;
}

bool yd_ledger_put(yd_ledger *ledger, const yd_ledger_file *file, yd_string content,
                   bool *was_written, yd_error *error) {
    if (is_behind_link(ledger, file->name)) {
        return yd_fail(error,
                       "%s/%s: is behind a link, which Yonder will not follow; move the link",
                       ledger->path, file->name);
    }
    uint64_t hash = hash_of(content);
    uint64_t found = hash_on_disk(ledger, file->name);
    bool ok = true;
    *was_written = false;
    pthread_mutex_lock(&ledger->mutex);
    entry *listed = find(ledger, file->name);
    bool is_ours = found != NOT_A_FILE && (listed || (ledger->is_damaged && !file->is_editable));
    if (found != hash && found != ABSENT && !is_ours) {
        ok = yd_fail(error, "%s/%s: is not Yonder's, and is in the way; move it", ledger->path,
                     file->name);
    } else if (found != hash && listed && file->is_editable && !is_as_we_left_it(listed, found)) {
        yd_log("%s/%s: left as you changed it; remove it to have Yonder's own again", ledger->path,
               file->name);
        listed->is_wanted = true;
    } else {
        listed = enter(ledger, file->name, file->digest, hash);
        listed->is_wanted = true;
        *was_written = found != hash;
        ok = !*was_written || list_and_write(ledger, listed, content, error);
    }
    pthread_mutex_unlock(&ledger->mutex);
    return ok;
}

/* With any folders that this leaves empty. */
static bool remove_file(const yd_ledger *ledger, entry *listed, size_t *removed, yd_error *error) {
    uint64_t found = hash_on_disk(ledger, listed->name);
    if (found != ABSENT && is_as_we_left_it(listed, found)) {
        if (unlinkat(ledger->folder, listed->name, 0) != 0) {
            return fail_to_write(ledger, listed->name, error);
        }
        ++*removed;
    }
    for (char *slash; found != NOT_A_FILE && (slash = strrchr(listed->name, '/'));) {
        *slash = '\0';
        unlinkat(ledger->folder, listed->name, AT_REMOVEDIR);
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const entry *const *)a)->name, (*(const entry *const *)b)->name);
}

bool yd_ledger_finish(yd_ledger *ledger, size_t *removed, yd_error *error) {
    const entry **wanted = YD_NEW(const entry *, ledger->entries.count + 1);
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < ledger->entries.capacity; i++) {
        entry *listed = ledger->entries.entries[i].key ? ledger->entries.entries[i].value : nullptr;
        if (listed && listed->is_wanted) {
            wanted[count++] = listed;
        } else if (listed) {
            ok = remove_file(ledger, listed, removed, error);
        }
    }
    qsort((void *)wanted, count, sizeof *wanted, compare_names);
    yd_bytes lines = {};
    yd_write_text(&lines, yd_string_of(HEADING));
    for (size_t i = 0; i < count; i++) {
        describe(wanted[i], &lines);
    }
    yd_string list = yd_string_of_bytes(&lines);
    ok = ok && (hash_on_disk(ledger, LIST) == hash_of(list) || replace(ledger, LIST, list, error));
    free(lines.items);
    free((void *)wanted);
    return ok;
}

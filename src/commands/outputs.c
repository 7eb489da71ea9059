#include "commands/outputs.h"

#include "app/numbering.h"
#include "base/files.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_plain_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    if (!b) {
        return false;
    }
    if (stat(a, &first) != 0 || stat(b, &second) != 0) {
        return strcmp(a, b) == 0;
    }
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* Maps and stores are, whatever they are called and wherever they are. */
static bool is_database(const char *path) {
    static const char mark[] = "SQLite format 3";
    char start[sizeof mark] = "";
    FILE *file = is_plain_file(path) ? fopen(path, "rbe") : nullptr;
    if (!file) {
        return false;
    }
    bool found = fread(start, sizeof start, 1, file) == 1 && memcmp(start, mark, sizeof mark) == 0;
    fclose(file);
    return found;
}

static bool check_folder(const char *path, yd_error *error) {
    char *first = yd_name_with_number(path, 0);
    bool is_device = strcmp(path, "-") == 0 || (yd_path_exists(first) && !is_plain_file(first));
    bool ok = is_device || access(dirname(first), W_OK | X_OK) == 0 ||
              yd_fail(error, "%s: cannot write: %s; choose another place", path, strerror(errno));
    free(first);
    return ok;
}

bool yd_map_goes_to_folder(const yd_options *options) {
    static const char *const png[] = {"png", nullptr};
    const char *path = options->picture_path;
    if (options->command != YD_MAP || strcmp(path, "-") == 0) {
        return false;
    }
    bool is_stream =
        yd_path_exists(path) && (!is_plain_file(path) || strncmp(path, "/dev/", 5) == 0);
    return yd_path_is_folder(path) || !(is_stream || yd_has_suffix(yd_string_of(path), png));
}

bool yd_check_outputs(const yd_options *options, yd_error *error) {
    enum { OUTPUTS = 5 };
    if (options->command == YD_BAKE) {
        return true; /* its output is a folder, and replaces nothing */
    }
    const char *paths[] = {options->picture_path,  options->depth_path,    options->stats_path,
                           options->record_path,   options->requests_path, options->camera_path,
                           options->replay_path,   options->password_path, options->source,
                           options->bookmarks_path};
    for (size_t i = 0; i < OUTPUTS; i++) {
        if (!paths[i]) {
            continue;
        }
        for (size_t other = i + 1; other < YD_COUNT(paths); other++) {
            if (is_same_file(paths[i], paths[other])) {
                return yd_fail(error, "%s: is named for two things; give each a file of its own",
                               paths[i]);
            }
        }
        if (is_database(paths[i])) {
            return yd_fail(error,
                           "%s: is a database, which Yonder will not replace; choose another name",
                           paths[i]);
        }
        bool makes_folders = i == 0 && yd_map_goes_to_folder(options);
        if (!makes_folders && !check_folder(paths[i], error)) {
            return false;
        }
    }
    return true;
}

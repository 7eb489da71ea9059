#include "base/files.h"

#include "base/unfinished.h"
#include "base/writer.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool yd_path_exists(const char *path) { return access(path, F_OK) == 0; }

bool yd_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool yd_folder_holds(const char *folder, const char *name) {
    char *path = yd_format("%s/%s", folder, name);
    bool found = yd_path_exists(path);
    free(path);
    return found;
}

bool yd_has_suffix(yd_string name, const char *const *suffixes) {
    const char *dot = name.length ? memrchr(name.text, '.', name.length) : nullptr;
    size_t length = dot ? (size_t)(name.text + name.length - dot - 1) : 0;
    for (; dot && *suffixes; suffixes++) {
        if (strlen(*suffixes) == length && strncasecmp(dot + 1, *suffixes, length) == 0) {
            return true;
        }
    }
    return false;
}

uint64_t yd_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool make_folders(const char *path, mode_t mode, yd_error *error) {
    char *above = yd_format("%s/", path);
    int cause = 0;
    for (char *slash = strchr(above + 1, '/'); slash && !cause; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(above, mode) != 0) {
            int refusal = errno == EEXIST ? ENOTDIR : errno;
            cause = yd_path_is_folder(above) ? 0 : refusal;
        }
        *slash = '/';
    }
    free(above);
    return !cause || yd_fail(error, "%s: cannot make this folder: %s", path, strerror(cause));
}

bool yd_make_folders(const char *path, yd_error *error) { return make_folders(path, 0700, error); }

bool yd_make_shared_folders(const char *path, yd_error *error) {
    return yd_path_is_folder(path) || make_folders(path, 0777, error);
}

/* Absolute, so that SQLite cannot take it for a URI. */
static char *make_absolute_folder(const char *path, yd_error *error) {
    if (!yd_make_folders(path, error)) {
        return nullptr;
    }
    char *absolute = realpath(path, nullptr);
    if (!absolute) {
        yd_error_set(error, "%s: %s", path, strerror(errno));
    }
    return absolute;
}

/* By the XDG Base Directory Specification, which says to ignore a relative path. */
static char *make_own_folder(const char *variable, const char *usual, yd_error *error) {
    const char *base = getenv(variable);
    const char *home = getenv("HOME");
    bool has_base = base && base[0] == '/';
    if (!has_base && !(home && home[0])) {
        yd_error_set(error, "there is no place for Yonder's files; set HOME or %s", variable);
        return nullptr;
    }
    char *path = has_base ? yd_format("%s/yonder", base) : yd_format("%s/%s/yonder", home, usual);
    char *absolute = make_absolute_folder(path, error);
    free(path);
    return absolute;
}

char *yd_cache_folder(const char *chosen, yd_error *error) {
    return chosen ? make_absolute_folder(chosen, error)
                  : make_own_folder("XDG_CACHE_HOME", ".cache", error);
}

char *yd_data_folder(yd_error *error) {
    return make_own_folder("XDG_DATA_HOME", ".local/share", error);
}

char *yd_config_folder(yd_error *error) {
    return make_own_folder("XDG_CONFIG_HOME", ".config", error);
}

bool yd_read_file(const char *path, int limit_mib, yd_bytes *bytes, yd_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return yd_fail(error, "%s: cannot open: %s; check the name", path, strerror(errno));
    }
    size_t limit = bytes->count + (size_t)limit_mib * YD_MIB;
    struct stat status;
    bool fits = fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode) ||
                (size_t)status.st_size <= limit - bytes->count;
    char piece[4096];
    while (fits && !feof(file) && !ferror(file)) {
        yd_bytes_append(bytes, piece, fread(piece, 1, sizeof piece, file));
        fits = bytes->count <= limit;
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) {
        return yd_fail(error, "%s: cannot read: %s", path, strerror(cause));
    }
    return fits || yd_fail(error, "%s: larger than the limit of %d MiB", path, limit_mib);
}

bool yd_file_holds(const char *path, const yd_bytes *bytes) {
    yd_bytes held = {};
    yd_error ignored;
    bool same = yd_file_size(path) == bytes->count &&
                yd_read_file(path, (int)(bytes->count / YD_MIB + 1), &held, &ignored) &&
                yd_strings_equal(yd_string_of_bytes(&held), yd_string_of_bytes(bytes));
    free(held.items);
    return same;
}

bool yd_check_writable(const char *path, yd_error *error) {
    return !yd_path_exists(path) || access(path, W_OK) == 0 ||
           yd_fail(error, "%s: cannot write: %s", path, strerror(errno));
}

void yd_output_abandon(yd_output *output) {
    if (output->partial) {
        unlink(output->partial); /* while it is still locked, and so still ours */
    }
    if (output->file && !output->is_stdout) {
        fclose(output->file);
    }
    free(output->path);
    free(output->target);
    free(output->partial);
    *output = (yd_output){};
}

bool yd_output_fail(yd_output *output, yd_error *error) {
    const char *advice =
        errno == EPIPE ? "the program that was reading it has stopped" : "choose another place";
    yd_error_set(error, "%s: cannot write: %s; %s",
                 output->is_stdout ? "standard output" : output->path, strerror(errno), advice);
    yd_output_abandon(output);
    return false;
}

bool yd_output_open(yd_output *output, const char *path, yd_error *error) {
    *output = (yd_output){.path = yd_format("%s", path), .is_stdout = strcmp(path, "-") == 0};
    struct stat status;
    if (output->is_stdout) {
        output->file = stdout;
    } else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        output->file = fopen(path, "wbe");
    } else {
        char *linked = realpath(path, nullptr); /* replace what a link points to, not the link */
        output->target = linked ? linked : yd_format("%s", path);
        int file = yd_unfinished_file_open(output->target, &output->partial);
        output->file = file >= 0 ? yd_must(fdopen(file, "wb")) : nullptr;
    }
    return output->file || yd_output_fail(output, error);
}

bool yd_output_finish(yd_output *output, yd_error *error) {
    FILE *file = output->file;
    if (fflush(file) != 0 || ferror(file) ||
        (output->target &&
         !yd_unfinished_file_place(fileno(file), output->partial, output->target))) {
        return yd_output_fail(output, error);
    }
    free(output->partial);
    output->partial = nullptr;
    yd_output_abandon(output); /* which only closes it now */
    return true;
}

bool yd_write_file(const char *path, yd_file_writer *writer, const void *content, yd_error *error) {
    yd_output output;
    return yd_output_open(&output, path, error) &&
           (writer(output.file, content) || yd_output_fail(&output, error)) &&
           yd_output_finish(&output, error);
}

static bool write_string(FILE *file, const void *content) {
    const yd_string *bytes = content;
    return bytes->length == 0 || fwrite(bytes->text, bytes->length, 1, file) == 1;
}

bool yd_write_bytes_to_file(const char *path, const void *data, size_t size, yd_error *error) {
    return yd_write_file(path, write_string, &(yd_string){data, size}, error);
}

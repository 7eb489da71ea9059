#include "store/bookmarks.h"

#include "base/files.h"
#include "base/table.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <strings.h>
#include <sys/file.h>
#include <unistd.h>

constexpr char LIST[] = "bookmarks";
constexpr int EYE_LIMIT = 100000;
constexpr int YAW_LIMIT = 1000000;
constexpr int LOCK_TRIES = 400;
constexpr int LOCK_PAUSE_US = 5000;
constexpr size_t AS_ONE_LINE = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);

/* Reading */

static bool read_name(const json_t *object, yd_bookmark *bookmark, yd_error *error) {
    const char *name = json_string_value(json_object_get(object, "name"));
    bool ok = name && name[0] && strlen(name) < sizeof bookmark->name;
    for (size_t i = 0; ok && name[i]; i++) {
        bookmark->name[i] = name[i];
        ok = !iscntrl((unsigned char)name[i]);
    }
    return ok || yd_fail(error, "\"name\" must be one line of text, of 1 to %d bytes",
                         YD_BOOKMARK_NAME_BYTES);
}

static bool read_angle(const json_t *object, const char *key, int limit, double *degrees,
                       yd_error *error) {
    const json_t *number = json_object_get(object, key);
    *degrees = json_number_value(number);
    return !number || (json_is_number(number) && fabs(*degrees) <= limit) ||
           yd_fail(error, "\"%s\" must be a number from -%d to %d", key, limit, limit);
}

static bool read_bookmark(const json_t *object, yd_bookmark *bookmark, yd_error *error) {
    const json_t *gate = json_object_get(object, "gate");
    *bookmark = (yd_bookmark){.has_gate = gate && !json_is_null(gate)};
    if (!read_name(object, bookmark, error)) {
        return false;
    }
    if (!yd_listing_read_point(json_object_get(object, "eye"), EYE_LIMIT, bookmark->eye)) {
        return yd_fail(error, "\"eye\" must be [x, y, z], in numbers from -%d to %d", EYE_LIMIT,
                       EYE_LIMIT);
    }
    return read_angle(object, "yaw", YAW_LIMIT, &bookmark->yaw, error) &&
           read_angle(object, "pitch", 90, &bookmark->pitch, error) &&
           (!bookmark->has_gate || yd_listing_read_site(gate, &bookmark->gate, error));
}

static bool note_name(yd_table *names, const yd_bookmark *bookmark, yd_error *error) {
    char folded[sizeof bookmark->name];
    for (size_t i = 0; i < sizeof folded; i++) {
        folded[i] = (char)tolower((unsigned char)bookmark->name[i]);
    }
    uint64_t key = yd_key_of_text(yd_string_of(folded));
    bool is_new = !yd_table_has(names, key);
    yd_table_put(names, key, nullptr);
    return is_new || yd_fail(error, "another is called \"%s\" too", bookmark->name);
}

static bool read_all(const char *path, const json_t *list, yd_bookmarks *bookmarks,
                     yd_error *error) {
    yd_table names = {};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        yd_bookmark bookmark;
        yd_error cause;
        ok = (read_bookmark(json_array_get(list, i), &bookmark, &cause) &&
              note_name(&names, &bookmark, &cause)) ||
             yd_fail(error, "%s: bookmark %zu: %s", path, i + 1, cause.message);
        YD_PUSH(*bookmarks, bookmark);
    }
    yd_table_clear(&names);
    return ok;
}

/* Gives the whole document too, to be released, or null. */
static json_t *load(const char *path, yd_bookmarks *bookmarks, yd_error *error) {
    json_t *root = yd_listing_load(path, LIST, error);
    yd_bookmarks loaded = {};
    if (!root || !read_all(path, json_object_get(root, LIST), &loaded, error)) {
        json_decref(root);
        free(loaded.items);
        return nullptr;
    }
    free(bookmarks->items);
    *bookmarks = loaded;
    return root;
}

bool yd_bookmarks_load(const char *path, yd_bookmarks *bookmarks, yd_error *error) {
    json_t *root = load(path, bookmarks, error);
    bool ok = root != nullptr;
    json_decref(root);
    return ok;
}

/* Writing */

/* A bookmark to a line, for people to edit. */
static bool write_list(FILE *file, const json_t *list) {
    bool ok = true;
    fputc('[', file);
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        fputs(i == 0 ? "\n    " : ",\n    ", file);
        ok = json_dumpf(json_array_get(list, i), file, AS_ONE_LINE) == 0;
    }
    fputs("\n  ]", file);
    return ok;
}

static bool write_document(FILE *file, const void *content) {
    const char *key = nullptr;
    const json_t *value = nullptr;
    const char *before = "{\n  ";
    bool ok = true;
    json_object_foreach((json_t *)content, key, value) {
        json_t *quoted = json_string(key);
        fputs(before, file);
        ok = ok && json_dumpf(quoted, file, AS_ONE_LINE) == 0 && fputs(": ", file) >= 0;
        ok = ok && (strcmp(key, LIST) == 0 ? write_list(file, value)
                                           : json_dumpf(value, file, AS_ONE_LINE) == 0);
        json_decref(quoted);
        before = ",\n  ";
    }
    fputs("\n}\n", file);
    return ok && fflush(file) == 0 && fsync(fileno(file)) == 0;
}

/* Fields that we do not know stay. */
static void fill_in(json_t *object, const yd_bookmark *bookmark) {
    const double *eye = bookmark->eye;
    json_object_set_new(object, "name", json_string(bookmark->name));
    json_object_set_new(object, "eye", json_pack("[fff]", eye[0], eye[1], eye[2]));
    json_object_set_new(object, "yaw", json_real(bookmark->yaw));
    json_object_set_new(object, "pitch", json_real(bookmark->pitch));
    if (bookmark->has_gate) {
        const int32_t *base = bookmark->gate.base;
        json_object_set_new(object, "gate",
                            json_pack("{s:[iii], s:i}", "base", base[0], base[1], base[2], "facing",
                                      bookmark->gate.facing));
    } else {
        json_object_del(object, "gate");
    }
}

/* The count, if there is none. */
static size_t index_of(const yd_bookmarks *bookmarks, const char *name) {
    size_t index = 0;
    while (index < bookmarks->count && strcasecmp(bookmarks->items[index].name, name) != 0) {
        index++;
    }
    return index;
}

static bool edit(json_t *list, const yd_bookmarks *listed, const char *name,
                 const yd_bookmark *bookmark, yd_error *error) {
    size_t index = name ? index_of(listed, name) : listed->count;
    if (name && index == listed->count) {
        return yd_fail(error, "there is no longer a bookmark \"%s\"", name);
    }
    if (!bookmark) {
        return json_array_remove(list, index) == 0;
    }
    size_t namesake = index_of(listed, bookmark->name);
    if (namesake != index && namesake != listed->count) {
        return yd_fail(error, "there is already a bookmark \"%s\"", listed->items[namesake].name);
    }
    if (index == YD_MOST_LISTED) {
        return yd_fail(error, "there can be only %d bookmarks", YD_MOST_LISTED);
    }
    if (!name) {
        json_array_append_new(list, json_object());
    }
    json_t *object = json_array_get(list, index);
    json_object_set_new(object, "name", json_null()); /* which stays if the new one is not UTF-8 */
    fill_in(object, bookmark);
    return read_bookmark(object, &(yd_bookmark){}, error);
}

/* The file is replaced as a whole, so it is its folder that writers lock. -1 on failure. */
static int lock_folder_of(const char *path, yd_error *error) {
    char *linked = realpath(path, nullptr);
    char *copy = linked ? linked : yd_format("%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(copy);
    if (folder < 0) {
        yd_error_set(error, "%s: cannot write: %s", path, strerror(errno));
        return -1;
    }
    for (int tries = 0; flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; tries++) {
        if (tries == LOCK_TRIES) {
            yd_error_set(error, "%s: another program has locked its folder; try again", path);
            close(folder);
            return -1;
        }
        usleep(LOCK_PAUSE_US);
    }
    return folder;
}

bool yd_bookmarks_change(const char *path, const char *name, const yd_bookmark *bookmark,
                         yd_error *error) {
    int lock = lock_folder_of(path, error);
    if (lock < 0) {
        return false;
    }
    yd_bookmarks listed = {};
    json_t *root = yd_check_writable(path, error) ? load(path, &listed, error) : nullptr;
    bool ok = root && edit(json_object_get(root, LIST), &listed, name, bookmark, error) &&
              yd_write_file(path, write_document, root, error);
    json_decref(root);
    free(listed.items);
    close(lock);
    return ok;
}

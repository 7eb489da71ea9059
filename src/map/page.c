#include "map/page.h"

#include "base/files.h"
#include "base/writer.h"
#include "luanti/guests.h"

#include <jansson.h>

extern const yd_guest_file yd_page_files[]; /* page/, which cmake/guests.cmake builds in */

enum { LARGEST_FILE_MIB = 16 };

/* Where Debian's package has each, and what we call it. */
static const struct {
    const char *path, *name;
} leaflet_files[YD_LEAFLET_FILES] = {
    {"javascript/leaflet/leaflet.min.js", "leaflet/leaflet.js"},
    {"javascript/leaflet/leaflet.css", "leaflet/leaflet.css"},
    {"doc/libjs-leaflet/copyright", "leaflet/licence.txt"},
};

/* The first of the system's data folders that has it, or else the usual one. */
static char *find_shared(const char *path) {
    const char *chosen = getenv("XDG_DATA_DIRS");
    char *folders = yd_format("%s", chosen && chosen[0] ? chosen : "/usr/local/share");
    char *rest = folders;
    const char *folder = strsep(&rest, ":");
    while (folder && !(folder[0] == '/' && yd_folder_holds(folder, path))) {
        folder = strsep(&rest, ":");
    }
    char *found = yd_format("%s/%s", folder ? folder : "/usr/share", path);
    free(folders);
    return found;
}

bool yd_leaflet_load(yd_leaflet *leaflet, yd_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < YD_LEAFLET_FILES; i++) {
        char *path = find_shared(leaflet_files[i].path);
        yd_error ignored;
        ok = yd_read_file(path, LARGEST_FILE_MIB, &leaflet->files[i], &ignored) ||
             yd_fail(error,
                     "%s: cannot be read, and the page of a map needs Leaflet; install the "
                     "package libjs-leaflet, or draw one picture with -o FILE.png",
                     path);
        free(path);
    }
    return ok;
}

void yd_leaflet_destroy(yd_leaflet *leaflet) {
    for (int i = 0; i < YD_LEAFLET_FILES; i++) {
        free(leaflet->files[i].items);
    }
}

/* As a script, since a page that is opened from a file may fetch nothing else. */
static char *describe_map(const yd_page_desc *desc) {
    const yd_map_area *area = &desc->frame.area;
    json_t *tiles = json_array();
    for (size_t i = 0; i < desc->tileset->tiles.count; i++) {
        yd_map_square square = desc->tileset->tiles.items[i];
        json_array_append_new(tiles, json_pack("[iii]", square.scale, square.column, square.row));
    }
    json_t *map =
        json_pack("{s:o?, s:[iiii], s:i, s:i, s:o}", "title", json_string(desc->title), "area",
                  area->low[0], area->low[1], area->high[0], area->high[1], "scale",
                  desc->frame.scale, "tileSize", YD_TILESET_PIXELS, "tiles", tiles);
    char *json = yd_must(json_dumps(map, JSON_COMPACT | JSON_ENSURE_ASCII));
    char *script = yd_format("const world = %s;\n", json);
    free(json);
    json_decref(map);
    return script;
}

static bool put(yd_ledger *ledger, yd_ledger_file file, yd_string content, yd_error *error) {
    bool was_written = false;
    return yd_ledger_put(ledger, &file, content, &was_written, error);
}

bool yd_page_write(const yd_page_desc *desc, yd_ledger *ledger, yd_error *error) {
    char *script = describe_map(desc);
    bool ok = put(ledger, (yd_ledger_file){.name = "world.js"}, yd_string_of(script), error);
    free(script);
    for (int i = 0; ok && i < YD_LEAFLET_FILES; i++) {
        ok = put(ledger, (yd_ledger_file){.name = leaflet_files[i].name},
                 yd_string_of_bytes(&desc->leaflet->files[i]), error);
    }
    for (const yd_guest_file *own = yd_page_files; ok && own->path; own++) {
        ok = put(ledger, (yd_ledger_file){.name = own->path, .is_editable = true},
                 (yd_string){(const char *)own->data, own->size}, error);
    }
    return ok;
}

#include "base/numbers.h"
#include "region/oar.h"

#include <limits.h>

enum { LONGEST_METRES = 16384 };

/* False unless the name starts with COLUMN_ROW_. */
static bool cell_in_name(const char *name, int cell[2]) {
    for (int axis = 0; axis < 2; axis++) {
        size_t digits = strspn(name, "0123456789");
        if (digits == 0 || digits > 6 || name[digits] != '_') {
            return false;
        }
        cell[axis] = (int)strtol(name, nullptr, 10);
        name += digits + 1;
    }
    return true;
}

/* Letters beyond ASCII may be spelt one way in the tar and another in the XML. */
static bool name_one_folder(const char *a, const char *b) {
    int cells[2][2];
    if (cell_in_name(a, cells[0]) && cell_in_name(b, cells[1])) {
        return cells[0][0] == cells[1][0] && cells[0][1] == cells[1][1];
    }
    return strcmp(a, b) == 0;
}

static yd_oar_folder *find_terrain(yd_oar *oar, const char *name, yd_error *error) {
    for (size_t i = 0; i < oar->folders.count; i++) {
        yd_oar_folder *folder = &oar->folders.items[i];
        if (folder->terrain.items && name_one_folder(folder->name, name)) {
            return folder;
        }
    }
    yd_error_set(error, "it has no terrain in %s%.200s%sterrains/ (links are not followed)",
                 name[0] ? "regions/" : "", name, name[0] ? "/" : "");
    return nullptr;
}

/* The root of a megaregion lists the size of the whole, and holds only its own part. */
static bool find_size(const yd_listed_region *listed, const yd_oar_folder *folder, int size[2],
                      yd_error *error) {
    size_t listed_bytes = (size_t)(listed->size[0] * listed->size[1]) * folder->format;
    if (listed_bytes > 0 && listed_bytes == folder->terrain.count) {
        memcpy(size, listed->size, sizeof listed->size);
        return true;
    }
    size[0] = size[1] = yd_terrain_side(folder->format, folder->terrain.count);
    if (size[0] == 0) {
        return yd_fail(error,
                       "%s has %zu bytes, which is neither the size in archive.xml nor a square "
                       "of %d m or a multiple of that; save the archive again",
                       folder->terrain_name, folder->terrain.count, YD_REGION_UNIT);
    }
    if (listed_bytes > 0) {
        yd_log("%s is %d m square, though archive.xml says %d by %d; going by the terrain",
               folder->terrain_name, size[0], listed->size[0], listed->size[1]);
    }
    return true;
}

static bool add_region(yd_oar *oar, const yd_listed_region *listed, yd_estate *estate,
                       yd_error *error) {
    yd_oar_folder *folder = find_terrain(oar, listed->folder, error);
    if (!folder || !find_size(listed, folder, folder->region.size, error)) {
        return false;
    }
    yd_region region = folder->region;
    region.name = yd_region_name_of(folder->terrain_name);
    yd_terrain_decode(folder->format, &folder->terrain, &region);
    YD_PUSH(estate->regions, region);
    return true;
}

/* Placing */

/* The names of folders say the same as the order of the list, unless it was edited by hand. */
static void settle_cells(yd_oar_manifest *manifest) {
    bool are_numbered = true;
    for (size_t i = 0; i < manifest->count; i++) {
        are_numbered &= cell_in_name(manifest->items[i].folder, (int[2]){});
    }
    int least[2] = {INT_MAX, INT_MAX};
    for (size_t i = 0; i < manifest->count; i++) {
        yd_listed_region *listed = &manifest->items[i];
        if (are_numbered) {
            cell_in_name(listed->folder, listed->cell);
        }
        least[0] = yd_min(least[0], listed->cell[0]);
        least[1] = yd_min(least[1], listed->cell[1]);
    }
    for (size_t i = 0; i < manifest->count; i++) {
        manifest->items[i].cell[0] -= least[0];
        manifest->items[i].cell[1] -= least[1];
    }
}

static bool place(const yd_oar_manifest *manifest, const int pitch[2], yd_estate *estate,
                  yd_error *error) {
    for (size_t i = 0; i < estate->regions.count; i++) {
        yd_region *region = &estate->regions.items[i];
        for (int axis = 0; axis < 2; axis++) {
            int64_t first = (int64_t)manifest->items[i].cell[axis] * pitch[axis];
            if (first + region->size[axis] > LONGEST_METRES) {
                return yd_fail(error, "its regions spread over more than %d m", LONGEST_METRES);
            }
            region->first[axis] = (int)first;
        }
    }
    return true;
}

static bool overlap_along(const yd_region *a, const yd_region *b, int axis) {
    return a->first[axis] < b->first[axis] + b->size[axis] &&
           b->first[axis] < a->first[axis] + a->size[axis];
}

static bool check_apart(const yd_estate *estate, yd_error *error) {
    const yd_region *end = estate->regions.items + estate->regions.count;
    for (const yd_region *a = estate->regions.items; a < end; a++) {
        for (const yd_region *b = a + 1; b < end; b++) {
            if (overlap_along(a, b, 0) && overlap_along(a, b, 1)) {
                return yd_fail(error, "the regions %s and %s are in one place", a->name, b->name);
            }
        }
    }
    return true;
}

/* A column is 256 m wide, so a larger region takes several. If that leaves them no room, it must be
 * regions that were counted. */
static bool lay_out(yd_oar_manifest *manifest, yd_estate *estate, yd_error *error) {
    int pitch[2] = {YD_REGION_UNIT, YD_REGION_UNIT};
    settle_cells(manifest);
    if (place(manifest, pitch, estate, error) && check_apart(estate, error)) {
        return true;
    }
    for (size_t i = 0; i < estate->regions.count; i++) {
        pitch[0] = yd_max(pitch[0], estate->regions.items[i].size[0]);
        pitch[1] = yd_max(pitch[1], estate->regions.items[i].size[1]);
    }
    return place(manifest, pitch, estate, error) && check_apart(estate, error);
}

bool yd_oar_assemble(yd_oar *oar, yd_estate *estate, yd_error *error) {
    if (oar->manifest.count == 0) {
        return yd_fail(error, "this is no region archive, since it has no archive.xml");
    }
    for (size_t i = 0; i < oar->manifest.count; i++) {
        if (!add_region(oar, &oar->manifest.items[i], estate, error)) {
            return false;
        }
    }
    estate->assets = oar->assets;
    oar->assets = nullptr;
    return lay_out(&oar->manifest, estate, error);
}

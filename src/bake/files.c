/* The bake in a world, which mod/yonder_mapgen/tiles.lua reads too. docs/bakes.md has the format.
 */
#include "base/files.h"
#include "bake/manifest.h"
#include "bake/parts.h"
#include "base/packing.h"
#include "base/writer.h"

#include <ctype.h>
#include <errno.h>

enum { PLAIN_FORMAT = 1, LAYERED_FORMAT = 2 };
enum { PLANES = sizeof(yd_bake_pixel), TILE_BYTES = PLANES * YD_TILE_PIXELS };

static char *tile_path(const char *folder, int tile_x, int tile_z) {
    return yd_format("%s/tiles/%d_%d.bin", folder, tile_x, tile_z);
}

/* Each byte of a pixel has a plane of its own, which packs far better. */
static void spread(const yd_bake_pixel *pixel, uint8_t *planes) {
    uint32_t ground = (uint32_t)pixel->ground;
    uint16_t water = (uint16_t)pixel->water;
    uint32_t bytes[PLANES] = {ground >> 24, ground >> 16, ground >> 8,  ground,
                              water >> 8,   water,        pixel->rough, pixel->bare,
                              pixel->shore, pixel->depth, pixel->heat,  pixel->humidity};
    for (size_t i = 0; i < PLANES; i++) {
        planes[i * YD_TILE_PIXELS] = (uint8_t)bytes[i];
    }
}

static yd_bake_pixel gather(const uint8_t *planes) {
    uint8_t bytes[PLANES];
    for (size_t i = 0; i < PLANES; i++) {
        bytes[i] = planes[i * YD_TILE_PIXELS];
    }
    yd_reader reader = yd_reader_over(bytes, sizeof bytes);
    yd_bake_pixel pixel;
    pixel.ground = (int32_t)yd_read_u32(&reader);
    pixel.water = yd_read_s16(&reader);
    pixel.rough = yd_read_u8(&reader);
    pixel.bare = yd_read_u8(&reader);
    pixel.shore = yd_read_u8(&reader);
    pixel.depth = yd_read_u8(&reader);
    pixel.heat = yd_read_u8(&reader);
    pixel.humidity = yd_read_u8(&reader);
    return pixel;
}

/* Reading */

static bool is_in_world(const yd_bake_pixel *pixel) {
    return fabs((double)pixel->ground) <= YD_WORLD_RADIUS * YD_GROUND_UNITS &&
           abs(pixel->water) <= YD_WORLD_RADIUS;
}

bool yd_bake_read_tile(const yd_bake *bake, int tile_x, int tile_z,
                       yd_bake_pixel pixels[YD_TILE_PIXELS], yd_error *error) {
    char *path = tile_path(bake->folder, tile_x, tile_z);
    yd_bytes packed = {};
    yd_bytes planes = {};
    yd_packer packer = {};
    bool was_read = yd_read_file(path, 1, &packed, error);
    bool ok = was_read &&
              yd_unpack_zlib_within(&packer, yd_string_of_bytes(&packed), TILE_BYTES, &planes) &&
              planes.count == TILE_BYTES;
    for (int i = 0; ok && i < YD_TILE_PIXELS; i++) {
        pixels[i] = gather(&planes.items[i]);
        ok = is_in_world(&pixels[i]);
    }
    if (was_read && !ok) {
        yd_error_set(error, "%s: this tile is damaged; restore it, or bake the map again", path);
    }
    yd_packer_destroy(&packer);
    free(planes.items);
    free(packed.items);
    free(path);
    return ok;
}

static void read_fields(yd_manifest *manifest, yd_bake *bake) {
    yd_bake_layout *layout = &bake->layout;
    layout->node_metres =
        yd_manifest_number(manifest, (yd_manifest_field){"node_metres", 1e-9, 1e9, false, 0});
    layout->sea_y =
        (int)yd_manifest_number(manifest, (yd_manifest_field){"sea_y", -30000, 30000, true, 0});
    for (size_t axis = 0; axis < 2; axis++) {
        layout->tiles[axis] = (int)yd_manifest_item(
            manifest, (yd_manifest_field){"tiles", 1, YD_MAX_BAKE_TILES, true, 0}, axis);
        layout->origin[axis] =
            yd_manifest_item(manifest, (yd_manifest_field){"origin", -1e9, 1e9, false, 0}, axis);
        layout->pixel_nodes[axis] = yd_manifest_item(
            manifest, (yd_manifest_field){"pixel_nodes", 1e-2, 1e12, false, 0}, axis);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        bake->facts.spawn[axis] = (int)yd_manifest_item(
            manifest, (yd_manifest_field){"spawn", -31000, 31000, true, 0}, axis);
    }
}

bool yd_layer_node_take(yd_string name, char taken[YD_LAYER_NODE_BYTES]) {
    bool is_name = name.length > 0 && name.length < YD_LAYER_NODE_BYTES;
    for (size_t i = 0; is_name && i < name.length; i++) {
        is_name =
            isalnum((unsigned char)name.text[i]) || name.text[i] == '_' || name.text[i] == ':';
    }
    if (is_name) {
        snprintf(taken, YD_LAYER_NODE_BYTES, "%.*s", YD_SHOWN(name));
    }
    return is_name;
}

static void read_layers(yd_manifest *manifest, yd_layer_nodes *layers) {
    const json_t *list = json_object_get(manifest->root, "layers");
    for (size_t i = 0; !manifest->failed && i < YD_LAYERS; i++) {
        const char *name = json_string_value(json_array_get(list, i));
        if (!name || !yd_layer_node_take(yd_string_of(name), layers->names[i])) {
            manifest->failed = true;
            yd_error_set(manifest->error, "%s: \"layers\" must list the names of %d nodes",
                         manifest->path, YD_LAYERS);
        }
    }
}

static bool find_tiles(yd_manifest *manifest, const yd_bake *bake) {
    const int *tiles = bake->layout.tiles;
    bool ok = true;
    for (int i = 0; ok && i < tiles[0] * tiles[1]; i++) {
        char *path = tile_path(bake->folder, i % tiles[0], i / tiles[0]);
        struct stat status = {};
        ok = stat(path, &status) == 0 ||
             yd_fail(manifest->error, "%s: %s; restore it, or bake the map again", path,
                     strerror(errno));
        yd_manifest_note_file(manifest, &status);
        free(path);
    }
    return ok;
}

bool yd_bake_read_manifest(yd_bake *bake, yd_error *error) {
    yd_manifest manifest = yd_manifest_open(bake->folder, error);
    double format = yd_manifest_number(&manifest, (yd_manifest_field){"format", 1, 1e6, true, 0});
    if (!manifest.failed && format > LAYERED_FORMAT) {
        manifest.failed = true;
        yd_error_set(error, "%s: this bake is of format %.0f, which needs a newer Yonder",
                     manifest.path, format);
    }
    read_fields(&manifest, bake);
    bake->is_layered = format == LAYERED_FORMAT;
    if (bake->is_layered) {
        read_layers(&manifest, &bake->layers);
    }
    bool ok = !manifest.failed && find_tiles(&manifest, bake);
    bake->digest = manifest.digest;
    return yd_manifest_close(&manifest) && ok;
}

/* Writing */

typedef struct saving {
    const yd_bake *bake;
    const char *folder;
} saving;

static bool write_pixels(const yd_bake_pixel *pixels, const char *path, yd_error *error) {
    enum { LEVEL = 4 };
    yd_bytes planes = {};
    yd_bytes packed = {};
    yd_packer packer = {};
    yd_bytes_extend(&planes, TILE_BYTES);
    for (int i = 0; i < YD_TILE_PIXELS; i++) {
        spread(&pixels[i], &planes.items[i]);
    }
    yd_pack_zlib(&packer, yd_string_of_bytes(&planes), LEVEL, &packed);
    bool ok = yd_write_bytes_to_file(path, packed.items, packed.count, error);
    yd_packer_destroy(&packer);
    free(packed.items);
    free(planes.items);
    return ok;
}

static bool save_tile(void *context, int, size_t job, yd_error *error) {
    const saving *work = context;
    const yd_bake *bake = work->bake;
    int tile_x = (int)job % bake->layout.tiles[0];
    int tile_z = (int)job / bake->layout.tiles[0];
    yd_bake_pixel *pixels = YD_NEW(yd_bake_pixel, YD_TILE_PIXELS);
    char *path = tile_path(work->folder, tile_x, tile_z);
    bool ok = true;
    if (bake->folder) {
        ok = yd_bake_read_tile(bake, tile_x, tile_z, pixels, error);
    } else {
        yd_bake_settle(bake, tile_x, tile_z, pixels);
    }
    ok = ok && write_pixels(pixels, path, error);
    free(path);
    free(pixels);
    return ok;
}

static bool write_manifest(FILE *file, const void *content) {
    const yd_bake *bake = content;
    const yd_bake_layout *layout = &bake->layout;
    const int *spawn = bake->facts.spawn;
    json_t *root = yd_must(json_pack(
        "{si sf si s[ii] s[ff] s[ff] s[iii]}", "format",
        bake->is_layered ? LAYERED_FORMAT : PLAIN_FORMAT, "node_metres", layout->node_metres,
        "sea_y", layout->sea_y, "tiles", layout->tiles[0], layout->tiles[1], "origin",
        layout->origin[0], layout->origin[1], "pixel_nodes", layout->pixel_nodes[0],
        layout->pixel_nodes[1], "spawn", spawn[0], spawn[1], spawn[2]));
    if (bake->is_layered) {
        auto names = bake->layers.names;
        json_object_set_new(root, "layers",
                            yd_must(json_pack("[ssss]", names[0], names[1], names[2], names[3])));
    }
    bool ok = json_dumpf(root, file, JSON_INDENT(2)) == 0 && fputc('\n', file) != EOF;
    json_decref(root);
    return ok;
}

bool yd_bake_save(const yd_bake *bake, const char *world_folder, int threads, yd_progress progress,
                  yd_error *error) {
    char *folder = yd_format("%s/%s", world_folder, YD_BAKE_NAME);
    char *tiles = yd_format("%s/tiles", folder);
    char *manifest = yd_format("%s/manifest.json", folder);
    yd_jobs jobs = {(size_t)bake->layout.tiles[0] * (size_t)bake->layout.tiles[1], threads,
                    save_tile, &(saving){bake, folder}, progress};
    bool ok = yd_make_shared_folders(tiles, error) && yd_jobs_run(&jobs, error) &&
              yd_write_file(manifest, write_manifest, bake, error);
    free(manifest);
    free(tiles);
    free(folder);
    return ok;
}

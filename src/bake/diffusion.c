#include "bake/diffusion.h"

#include "bake/manifest.h"
#include "base/files.h"
#include "base/text.h"
#include "luanti/conf.h"
#include "luanti/install.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FORMAT = 4 };

static size_t plane_offset(const yd_diffusion *bake, yd_plane plane) {
    size_t fine = plane < YD_TEMPERATURE ? plane : YD_TEMPERATURE;
    size_t pixels = (size_t)bake->tile_pixels * (size_t)bake->tile_pixels;
    size_t cells = (size_t)bake->tile_cells * (size_t)bake->tile_cells;
    return 2 * (fine * pixels + (plane - fine) * cells);
}

const uint8_t *yd_diffusion_file(const yd_diffusion *bake, int x, int z) {
    return bake->files[z / bake->tile_pixels * bake->tiles + x / bake->tile_pixels];
}

int yd_diffusion_value(const yd_diffusion *bake, const uint8_t *file, yd_plane plane, int x,
                       int z) {
    int width = plane < YD_TEMPERATURE ? bake->tile_pixels : bake->tile_cells;
    const uint8_t *at = file + plane_offset(bake, plane) + 2 * (size_t)(z * width + x);
    return (int16_t)(at[0] | at[1] << 8);
}

/* The manifest */

static void check_format(yd_manifest *manifest) {
    double format = yd_manifest_number(manifest, (yd_manifest_field){"format", 0, 1e6, true, 1});
    if (!manifest->failed && format != FORMAT) {
        manifest->failed = true;
        yd_error_set(manifest->error,
                     "%s: this bake is of format %.0f, and Yonder reads only format %d; %s",
                     manifest->path, format, FORMAT,
                     format < FORMAT ? "bake it again" : "look for a newer Yonder");
    }
}

static int whole_number(yd_manifest *manifest, const char *key, int least, int most) {
    return (int)yd_manifest_number(manifest, (yd_manifest_field){key, least, most, true, 0});
}

static double positive_number(yd_manifest *manifest, const char *key, double otherwise) {
    return yd_manifest_number(manifest, (yd_manifest_field){key, 1e-3, 1e6, false, otherwise});
}

/* `first` is the lowest tile's number, along x and z. */
static void read_fields(yd_manifest *manifest, yd_diffusion *bake, int first[2]) {
    bake->tile_pixels = whole_number(manifest, "tile_px", 1, 8192);
    bake->tile_cells = whole_number(manifest, "climate_px", 1, bake->tile_pixels);
    bake->tiles = whole_number(manifest, "tiles", 1, YD_MAX_DIFFUSION_TILES);
    bake->pixel_metres = positive_number(manifest, "native_resolution", 0);
    bake->least_catchment =
        yd_manifest_number(manifest, (yd_manifest_field){"min_drainage_km2", 0, 1e9, false, 8});
    bake->no_water =
        yd_manifest_number(manifest, (yd_manifest_field){"no_water", -1e9, 1e9, false, -32768});
    bake->divisors[YD_CATCHMENT] = positive_number(manifest, "drainage_factor", 100);
    for (size_t i = 0; i < 4; i++) {
        bake->divisors[YD_TEMPERATURE + i] = yd_manifest_item(
            manifest, (yd_manifest_field){"climate_factors", 1e-6, 1e6, false, 0}, i);
    }
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = whole_number(manifest, axis ? "tile_i0" : "tile_j0", -100000, 100000);
        double spawn = yd_manifest_item(
            manifest, (yd_manifest_field){"spawn_px", -1e9, 1e9, false, 0}, axis ? 0 : 1);
        bake->spawn[axis] = spawn - (double)first[axis] * bake->tile_pixels;
    }
}

/* The tiles */

static bool map_file(yd_manifest *manifest, const char *path, size_t size, uint8_t **file) {
    yd_error *error = manifest->error;
    struct stat status = {};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ok = descriptor < 0 ? errno == ENOENT : fstat(descriptor, &status) == 0;
    ok = ok || yd_fail(error, "%s: cannot open: %s", path, strerror(errno));
    yd_manifest_note_file(manifest, &status);
    if (descriptor < 0) {
        return ok;
    }
    if (ok && (!S_ISREG(status.st_mode) || (size_t)status.st_size < size)) {
        ok = yd_fail(error, "%s: is cut short: a tile of this bake has %zu bytes; get it again",
                     path, size);
    }
    void *mapped = ok ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : nullptr;
    if (mapped == MAP_FAILED) {
        ok = yd_fail(error, "%s: cannot read: %s", path, strerror(errno));
    }
    *file = ok ? mapped : nullptr;
    close(descriptor);
    return ok;
}

static bool map_files(yd_manifest *manifest, const char *folder, const int first[2],
                      yd_diffusion *bake) {
    int count = bake->tiles * bake->tiles;
    int missing = 0;
    bool ok = true;
    bake->files = YD_NEW(uint8_t *, (size_t)count);
    for (int i = 0; ok && i < count; i++) {
        char *path = yd_format("%s/tiles/t_%d_%d.bin", folder, first[1] + i / bake->tiles,
                               first[0] + i % bake->tiles);
        ok = map_file(manifest, path, plane_offset(bake, YD_PLANE_COUNT), &bake->files[i]);
        missing += !bake->files[i];
        free(path);
    }
    if (ok && missing == count) {
        return yd_fail(manifest->error,
                       "%s/tiles: none of the manifest's tiles is here, such as "
                       "t_%d_%d.bin",
                       folder, first[1], first[0]);
    }
    if (ok && missing > 0) {
        yd_log("%s/tiles: %d of the %d tiles are missing, and are sea", folder, missing, count);
    }
    return ok;
}

/* The settings of the server that runs it */

static bool read_settings(const char *folder, const char *name, yd_diffusion *bake,
                          yd_error *error) {
    const struct {
        const char *key;
        double least, most, *value;
    } settings[] = {
        {"tdl_nodes_per_pixel", 0.1, 1000, &bake->settings.nodes_per_pixel},
        {"tdl_sea_level", -30000, 30000, &bake->settings.sea_level},
        {"tdl_climate_stretch", 0, 1000, &bake->settings.climate_stretch},
        {"tdl_detail_metres", 0, 1000, &bake->settings.detail_metres},
    };
    yd_conf conf;
    bool ok = yd_conf_load(folder, name, &conf, error);
    for (size_t i = 0; ok && i < YD_COUNT(settings); i++) {
        const char *text = yd_conf_get(&conf, settings[i].key, "");
        double *value = settings[i].value;
        if (text[0] && !(yd_parse_number(text, value) && *value >= settings[i].least &&
                         *value <= settings[i].most)) {
            ok = yd_fail(error, "%s/%s: %s must be a number from %g to %g", folder, name,
                         settings[i].key, settings[i].least, settings[i].most);
        }
    }
    yd_conf_destroy(&conf);
    return ok;
}

static bool find_settings(const char *folder, yd_diffusion *bake, yd_error *error) {
    bake->settings = (typeof(bake->settings)){30, 0, 1, 20};
    char *world = yd_parent_folder(folder);
    bake->is_in_world = yd_folder_holds(world, "world.mt");
    char *home = bake->is_in_world ? yd_find_user_home(world) : nullptr;
    bool ok = (!home || read_settings(home, "minetest.conf", bake, error)) &&
              read_settings(world, "minetest.conf", bake, error) &&
              read_settings(world, "world.mt", bake, error) &&
              read_settings(world, "map_meta.txt", bake, error);
    free(home);
    free(world);
    return ok;
}

bool yd_diffusion_open(const char *folder, yd_diffusion *bake, yd_error *error) {
    *bake = (yd_diffusion){};
    int first[2];
    yd_manifest manifest = yd_manifest_open(folder, error);
    check_format(&manifest);
    read_fields(&manifest, bake, first);
    bool ok = !manifest.failed && map_files(&manifest, folder, first, bake) &&
              find_settings(folder, bake, error);
    bake->digest = manifest.digest;
    return yd_manifest_close(&manifest) && ok;
}

void yd_diffusion_close(yd_diffusion *bake) {
    for (int i = 0; bake->files && i < bake->tiles * bake->tiles; i++) {
        if (bake->files[i]) {
            munmap(bake->files[i], plane_offset(bake, YD_PLANE_COUNT));
        }
    }
    free((void *)bake->files);
    *bake = (yd_diffusion){};
}

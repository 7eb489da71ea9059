#include "support/bakes.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"
#include "base/writer.h"
#include "predict/recipe_built_in.h"

enum { TILE = 16, CELLS = 4, FINE_PLANES = 3, PLANES = 9 };

/* The first tile is not number 0, and its number differs along each axis. */
const char VALLEY_MANIFEST[] = "{\n"
                               "\"format\": 4, \"tile_px\": 16, \"climate_px\": 4,\n"
                               "\"native_resolution\": 30.0, \"tiles\": 2,\n"
                               "\"tile_i0\": -1, \"tile_j0\": 3, \"spawn_px\": [0, 64],\n"
                               "\"climate_factors\": [100, 10, 4, 100]\n"
                               "}\n";

static double from_lake(int x, int z) { return hypot(x + 8, z + 1); }
static double nearest_level(int x, int z) { return abs(x) < from_lake(x, z) - 2 ? 41 : 38; }

static double valley_metres(int x, int z) {
    if (x >= -2) {
        return 45;
    }
    double hill = fmax(0, 190 - 30 * hypot(x + 9, z - 10));
    double hollow = fmax(0, 30 - 10 * from_lake(x, z));
    return 45 + hill - hollow - 12 * fmax(0, -z - 6) * fmin(1, (-x - 2) / 4.0);
}

/* `x` and `z` are in pixels from the middle. */
static double valley_value(int plane, int x, int z) {
    switch (plane) {
    case 0:
        return valley_metres(x, z);
    case 1: /* far above the hillside, which must stay dry even so */
        return z > 4 && x < -3 ? 400 : nearest_level(x, z);
    case 2:
        return 30 * fmin(abs(x), fmax(from_lake(x, z) - 2, 0));
    case 3:
        return 12 * 100;
    case 4:
        return 600 * 10;
    case 5:
        return (x >= 0 && z < 0 ? 150 : 1400) * 4;
    case 7:
        return x >= -4 ? 100 * log2(1 + 60) : 0;
    default:
        return 0;
    }
}

static void write_tile(const char *folder, int tile_x, int tile_z) {
    yd_bytes bytes = {};
    for (int plane = 0; plane < PLANES; plane++) {
        int step = plane < FINE_PLANES ? 1 : TILE / CELLS;
        for (int z = 0; z < TILE; z += step) {
            for (int x = 0; x < TILE; x += step) {
                long value =
                    lround(valley_value(plane, (tile_x - 1) * TILE + x, (tile_z - 1) * TILE + z));
                yd_write_u8(&bytes, (size_t)value);
                yd_write_u8(&bytes, (size_t)value >> 8);
            }
        }
    }
    char *path = yd_format("%s/t_%d_%d.bin", folder, tile_z - 1, tile_x + 3);
    save_file(path, bytes.items, bytes.count);
    free(path);
    free(bytes.items);
}

const char *write_valley(const char *name) {
    const char *folder = scratch_path(name);
    char *bake = yd_format("%s/terrain_diffusion", folder);
    char *tiles = yd_format("%s/tiles", bake);
    yd_error error;
    assert_ok(yd_make_folders(tiles, &error) &&
                  yd_write_text_into(bake, "manifest.json", VALLEY_MANIFEST, &error) &&
                  yd_write_text_into(folder, "minetest.conf", "tdl_nodes_per_pixel = 8\n", &error),
              error);
    for (int i = 0; i < 4; i++) {
        write_tile(tiles, i % 2, i / 2);
    }
    free(tiles);
    free(bake);
    return folder;
}

const char *path_within(const char *folder, const char *name) {
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void put_file_in(const char *folder, const char *name, const void *data, size_t size) {
    save_file(path_within(folder, name), data, size);
}

void put_text_in(const char *folder, const char *name, const char *text) {
    put_file_in(folder, name, text, strlen(text));
}

void alter_valley_manifest(const char *valley, const char *old, const char *new) {
    const char *place = strstr(VALLEY_MANIFEST, old);
    char *text = yd_format("%.*s%s%s", (int)(place - VALLEY_MANIFEST), VALLEY_MANIFEST, new,
                           place + strlen(old));
    put_text_in(valley, "terrain_diffusion/manifest.json", text);
    free(text);
}

const char *write_heightmap(const char *name, int width, double (*metres_at)(int x, int z)) {
    size_t count = (size_t)width * (size_t)width;
    float *metres = YD_NEW(float, count);
    for (int i = 0; i < width * width; i++) {
        metres[i] = (float)metres_at(i % width - width / 2, i / width - width / 2);
    }
    const char *path = scratch_path(name);
    save_file(path, metres, count * sizeof *metres);
    free(metres);
    return path;
}

test_bake open_bake_with(const char *path, yd_bake_desc desc) {
    yd_error error;
    yd_bake *bake = yd_bake_open(path, &desc, &error);
    assert_ok(bake, error);
    yd_recipe *recipe = yd_recipe_for_bakes();
    return (test_bake){bake, recipe, yd_bake_land(bake, recipe)};
}

test_bake open_bake(const char *path) { return open_bake_with(path, (yd_bake_desc){}); }

void close_bake(test_bake open) {
    open.land.destroy(open.land.context);
    yd_recipe_destroy(open.recipe);
    yd_bake_close(open.bake);
}

void assert_bake_refused(const char *path, const char *part) {
    yd_error error;
    assert_null(yd_bake_open(path, &(yd_bake_desc){}, &error));
    assert_mentions(error.message, part);
}

void assert_same_land(test_bake one, test_bake other) {
    yd_patch patches[2] = {};
    yd_columns columns = {-200, -200, 7, 60};
    one.land.sample(one.land.context, columns, &patches[0]);
    other.land.sample(other.land.context, columns, &patches[1]);
    assert_int_equal(patches[0].strata.count, patches[1].strata.count);
    for (size_t i = 0; i < patches[0].strata.count; i++) {
        assert_int_equal(patches[0].strata.items[i].top, patches[1].strata.items[i].top);
        assert_int_equal(patches[0].strata.items[i].node, patches[1].strata.items[i].node);
    }
    yd_patch_destroy(&patches[0]);
    yd_patch_destroy(&patches[1]);
    close_bake(one);
    close_bake(other);
}

test_column column_in(const yd_recipe *recipe, const yd_patch *patch, int column) {
    const yd_stratum *first = &patch->strata.items[patch->starts.items[column]];
    const yd_stratum *solid = first;
    while (recipe->nodes.items[solid->node].is_liquid) {
        solid++;
    }
    return (test_column){solid->top, first->top, recipe->nodes.items[first->node].name,
                         recipe->biomes.items[first->biome].name};
}

test_column column_of(const test_bake *open, int x, int z) {
    yd_patch patch = {};
    open->land.sample(open->land.context, (yd_columns){x, z, 1, 1}, &patch);
    test_column column = column_in(open->recipe, &patch, 0);
    yd_patch_destroy(&patch);
    return column;
}

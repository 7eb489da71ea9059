#include "app/bench_scenes.h"

#include "base/files.h"
#include "luanti/world.h"

#include <string.h>
#include <strings.h>

#define BENCH_SEED "3"

/* Changing a path makes its figures incomparable with those that are recorded. */

typedef yd_waypoint route[YD_BENCH_WAYPOINTS];

#define AT(time, x, y, z, yaw, pitch)                                                              \
    {                                                                                              \
        .seconds = (time), .pose = { {x, y, z}, yaw, pitch }                                       \
    }

/* These two move 20 nodes a second, and turn once. */
static const route over_forest = {AT(0, 0, 120, 0, 0, -10), AT(12, 0, 120, 240, 360, -10)};
static const route over_lake = {AT(0, 4430, 120, -4400, 88, -8), AT(12, 4190, 120, -4400, 448, -8)};

/* These two move 100 nodes a second. */
static const route across_forest = {AT(0, -60, 110, -950, 0, -10), AT(15, -60, 110, 550, 0, -10)};
static const route across_land = {AT(0, 4430, 140, -4700, 0, -8), AT(15, 4430, 140, -3200, 0, -8)};

static const route over_sea = {AT(0, 440, 14, 580, 0, -3), AT(6, 540, 14, 640, 360, -3)};
static const route over_roofs = {AT(0, -632, 56, -710, -20, -17), AT(6, -532, 56, -640, 70, -17)};
static const route down_valley = {AT(0, 520, 14, -50, 110, 3), AT(6, 468, 14, -156, 200, 3)};
static const route through_cave = {AT(0, 100, -20, -133, 0, 0), AT(6, 114, -20, -138, -360, 0)};
static const route over_plain = {AT(0, -880, 42, -790, -130, -2), AT(6, -780, 42, -760, 0, -2)};

/* clang-format off */
const yd_bench_scene yd_bench_scenes[] = {
    {"land-1024", "the built-in landscape, to 1,024", YD_ON_BUILT_IN_LAND, over_lake, 1024, 120, false},
    {"land-8192", "the same, to 8,192", YD_ON_BUILT_IN_LAND, over_lake, 8192, 120, false},
    {"land-31000", "the same, to 31,000", YD_ON_BUILT_IN_LAND, over_lake, 31000, 120, false},
    {"land-flight", "across it at 100 nodes a second", YD_ON_BUILT_IN_LAND, across_land, 0, 0, false},

    {"forest", "a turn from the bench view, to 1,024", YD_IN_BENCH_WORLD, over_forest, 1024, 120, false},
    {"flight", "across the bench world at 100 nodes a second", YD_IN_BENCH_WORLD, across_forest, 0, 0, false},
    {"sea", "a turn low over its sea", YD_IN_BENCH_WORLD, over_sea, 0, 60, false},
    {"city", "over the roofs of a city that is built in it", YD_IN_BENCH_CITY, over_roofs, 0, 60, false},
    {"valley", "down its river's gorge", YD_IN_BENCH_WORLD, down_valley, 0, 60, false},
    {"valley-unculled", "the same, without occlusion culling", YD_IN_BENCH_WORLD, down_valley, 0, 60, true},
    {"cave", "a turn within one of its caves", YD_IN_BENCH_WORLD, through_cave, 0, 60, false},
    {"cave-unculled", "the same, without occlusion culling", YD_IN_BENCH_WORLD, through_cave, 0, 60, true},
    {"plain", "over its open grassland", YD_IN_BENCH_WORLD, over_plain, 0, 60, false},
    {"plain-unculled", "the same, without occlusion culling", YD_IN_BENCH_WORLD, over_plain, 0, 60, true},

    {"seed-1024", "the forest's turn, predicted from its seed", YD_ON_A_SEED, over_forest, 1024, 120, false},
    {"seed-8192", "the same, to 8,192", YD_ON_A_SEED, over_forest, 8192, 120, false},
    {"seed-31000", "the same, to 31,000", YD_ON_A_SEED, over_forest, 31000, 120, false},
    {"seed-flight", "across that seed at 100 nodes a second", YD_ON_A_SEED, across_forest, 0, 0, false},

    {"turn", "a turn on the spot, at any world's first view", YD_IN_ANY_WORLD, nullptr, 0, 120, false},
};
/* clang-format on */

const size_t yd_bench_scene_count = YD_COUNT(yd_bench_scenes);

static_assert(YD_COUNT(yd_bench_scenes) <= 64, "each has a bit");

yd_bench_choice yd_bench_scene_named(const char *name) {
    for (size_t i = 0; i < yd_bench_scene_count; i++) {
        if (strcasecmp(name, yd_bench_scenes[i].name) == 0) {
            return (yd_bench_choice)1 << i;
        }
    }
    return 0;
}

bool yd_bench_refuse_name(const char *name, yd_error *error) {
    yd_bytes names = {};
    for (size_t i = 0; i < yd_bench_scene_count; i++) {
        yd_write_format(&names, "%s%s", i > 0 ? ", " : "", yd_bench_scenes[i].name);
    }
    yd_error_set(error, "\"%.200s\" is neither a world nor a scene; the scenes are %.*s", name,
                 (int)names.count, (const char *)names.items);
    free(names.items);
    return false;
}

const char *yd_bench_source(const yd_bench_scene *scene, const char *world) {
    if (scene->place == YD_ON_BUILT_IN_LAND) {
        return nullptr;
    }
    return scene->place == YD_ON_A_SEED ? "seed:" BENCH_SEED : world;
}

void yd_bench_print_scenes(FILE *file) {
    fprintf(file, "\nScenes:\n");
    for (size_t i = 0; i < yd_bench_scene_count; i++) {
        fprintf(file, "  %-17s%s\n", yd_bench_scenes[i].name, yd_bench_scenes[i].summary);
    }
}

/* Which scenes a world has */

/* Noises have seeds too, so the last of the file need not be the world's. */
static bool has_entry(const yd_conf *conf, const char *key, const char *value) {
    for (size_t i = 0; i < conf->entries.count; i++) {
        const yd_conf_entry *entry = &conf->entries.items[i];
        if (strcmp(entry->key, key) == 0 && strcmp(entry->value, value) == 0) {
            return true;
        }
    }
    return false;
}

static bool find_places(const char *path, unsigned *places, yd_error *error) {
    /* The bench world's map is of 85 MB, and a smaller square of it would lack the scenes. */
    constexpr uint64_t LEAST_MAP_BYTES = 60 * YD_MIB;
    yd_world world = {};
    yd_conf map = {};
    bool ok = yd_world_find(path, &world, error) &&
              yd_conf_load(world.folder, "map_meta.txt", &map, error);
    *places |= YD_IN_ANY_WORLD;
    if (ok && has_entry(&map, "seed", BENCH_SEED) && has_entry(&map, "mg_name", "v7") &&
        yd_file_size(world.map_path) >= LEAST_MAP_BYTES) {
        *places |= YD_IN_BENCH_WORLD;
        *places |= yd_folder_holds(world.folder, ".city") ? YD_IN_BENCH_CITY : 0;
    }
    yd_conf_destroy(&map);
    yd_world_destroy(&world);
    return ok;
}

static const char *what_it_needs(yd_bench_place place) {
    switch (place) {
    case YD_IN_BENCH_WORLD:
        return "the bench world, which `tools/make-world DIR 1024 3` makes";
    case YD_IN_BENCH_CITY:
        return "the bench world with a city, which `tools/make-city BENCH_WORLD DIR` makes";
    default:
        return "a world";
    }
}

static unsigned usual_places(unsigned at_hand) {
    if (at_hand & YD_IN_BENCH_WORLD) {
        return at_hand & (YD_IN_BENCH_WORLD | YD_IN_BENCH_CITY | YD_ON_A_SEED);
    }
    return at_hand & YD_IN_ANY_WORLD ? YD_IN_ANY_WORLD : YD_ON_BUILT_IN_LAND;
}

bool yd_bench_settle_choice(const char *world, yd_bench_choice *choice, yd_error *error) {
    unsigned at_hand = YD_ON_BUILT_IN_LAND | YD_ON_A_SEED;
    if (world && !find_places(world, &at_hand, error)) {
        return false;
    }
    unsigned added = *choice == 0 ? usual_places(at_hand) : 0;
    for (size_t i = 0; i < yd_bench_scene_count; i++) {
        const yd_bench_scene *scene = &yd_bench_scenes[i];
        if (scene->place & added) {
            *choice |= (yd_bench_choice)1 << i;
        } else if (*choice >> i & 1 && !(scene->place & at_hand)) {
            return yd_fail(error, "the scene %s needs %s; name its folder too", scene->name,
                           what_it_needs(scene->place));
        }
    }
    return true;
}

/* bench_scenes.h: the scenes of `bench`: where each is, and how its camera moves. */
#ifndef YD_BENCH_SCENES_H
#define YD_BENCH_SCENES_H

#include "base/error.h"
#include "view/path.h"

#include <stdio.h>

/* What a scene is set in. Each is a bit. */
typedef enum yd_bench_place {
    YD_ON_BUILT_IN_LAND = 1,
    YD_ON_A_SEED = 2,
    YD_IN_BENCH_WORLD = 4,
    YD_IN_BENCH_CITY = 8,
    YD_IN_ANY_WORLD = 16,
} yd_bench_place;

enum { YD_BENCH_WAYPOINTS = 2 };

typedef struct yd_bench_scene {
    const char *name, *summary;
    yd_bench_place place;
    const yd_waypoint *path; /* YD_BENCH_WAYPOINTS of them; null is a turn at the first view */
    double far_nodes;        /* 0 is the tier's */
    int frames;              /* 0 flies the path in real time */
    bool unculled;
} yd_bench_scene;

extern const yd_bench_scene yd_bench_scenes[];
extern const size_t yd_bench_scene_count;

/* A bit for each scene, by its number. */
typedef uint64_t yd_bench_choice;

/* 0 if no scene has that name. */
yd_bench_choice yd_bench_scene_named(const char *name);

/* Fails for a name that is not a scene's, and lists those that are. Always false. */
bool yd_bench_refuse_name(const char *name, yd_error *error);

/* If `*choice` is empty, fills it with what suits the world, which may be null. Otherwise checks
 * that those scenes can be run with it. */
[[nodiscard]] bool yd_bench_settle_choice(const char *world, yd_bench_choice *choice,
                                          yd_error *error);

/* The SOURCE that it is drawn from; null for the built-in landscape. */
const char *yd_bench_source(const yd_bench_scene *scene, const char *world);

void yd_bench_print_scenes(FILE *file);

#endif

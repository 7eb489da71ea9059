/* bakes.h: writes Terrain Diffusion bakes and heightmaps, and reads the land of a bake. */
#ifndef YD_BAKES_H
#define YD_BAKES_H

#include "bake/bake.h"
#include "support/testing.h"

/* The valley is two by two tiles of 16 pixels, with node 0 in the middle. A pixel is 8 nodes, and
 * a node 3.75 m. Its west has a sea in the south, a lake, and a steep hill in the north. A river
 * runs north through the middle. The east is a flat, which is damp in the north and dry in the
 * south. */
enum { VALLEY_FLAT_Y = 12, VALLEY_LAKE_Y = 10, VALLEY_RIVER_Y = 11 };
extern const char VALLEY_MANIFEST[];

/* Makes a scratch folder that holds terrain_diffusion/, and the settings for that scale. */
const char *write_valley(const char *name);
void alter_valley_manifest(const char *valley, const char *old, const char *new);

/* Good until the next call. */
const char *path_within(const char *folder, const char *name);
void put_file_in(const char *folder, const char *name, const void *data, size_t size);
void put_text_in(const char *folder, const char *name, const char *text);

/* A square .r32 file, with x and z as the nodes that the pixels fall on at one metre each. */
const char *write_heightmap(const char *name, int width, double (*metres_at)(int x, int z));

/* With the built-in biomes. */
typedef struct test_bake {
    yd_bake *bake;
    yd_recipe *recipe;
    yd_land land;
} test_bake;

test_bake open_bake(const char *path);
test_bake open_bake_with(const char *path, yd_bake_desc desc);
void close_bake(test_bake open);

/* The message must mention `part`. */
void assert_bake_refused(const char *path, const char *part);
/* Closes both. */
void assert_same_land(test_bake one, test_bake other);

typedef struct test_column {
    int ground, surface; /* the highest solid, and the highest of anything */
    const char *top;     /* the node at `surface` */
    const char *biome;
} test_column;

test_column column_in(const yd_recipe *recipe, const yd_patch *patch, int column);
test_column column_of(const test_bake *open, int x, int z);

#endif

/* odd_world.c: gives shell tests small worlds of the kinds that a mapgen does not make. Each is 192
 * nodes square about the origin, and from y = -32 to 95. */
#include "base/numbers.h"
#include "support/maps.h"

enum { REACH_BLOCKS = 6, LOWEST_BLOCK = -2, END_BLOCK = 6 };

static test_node unlit_hills(int x, int y, int z, uint8_t *light) {
    test_node node = rolling_hills(x, y, z, light);
    *light = 0;
    return node;
}

/* As by a mod that wrote half of the land, and did not have its light worked out. */
static test_node half_lit_hills(int x, int y, int z, uint8_t *light) {
    return (x < 0 ? unlit_hills : rolling_hills)(x, y, z, light);
}

/* Cones that hang at y = 64, wide enough that no light gets under their middles. */
static test_node islands(int x, int y, int z, uint8_t *light) {
    int inward = 36 - (int)hypot(abs(x) - 44, abs(z) - 44);
    if (inward >= 0 && y <= 64 && y >= 64 - inward * 2 / 3) {
        *light = 0;
        return y == 64 ? GRASS : STONE;
    }
    *light = (uint8_t)(y > 64 || inward < 0 ? 15 : yd_max(14 - inward, 0));
    return AIR;
}

static test_node islands_over_hills(int x, int y, int z, uint8_t *light) {
    uint8_t sunlight = 0;
    test_node above = islands(x, y, z, &sunlight);
    test_node below = rolling_hills(x, y, z, light);
    *light = (uint8_t)yd_max(*light - (15 - sunlight), 0);
    return above == AIR ? below : above;
}

/* Steps whose sides are all at the edges of mapblocks. */
static test_node terraces(int x, int y, int z, uint8_t *light) {
    int ring = yd_max(abs((x >> 4) * 2 + 1), abs((z >> 4) * 2 + 1)) / 2;
    int top = 16 * yd_max(3 - ring, 0) + 7;
    *light = y > top ? 15 : 0;
    test_node solid = y == top ? GRASS : STONE;
    return y > top ? AIR : solid;
}

/* An island in a sea that is 24 nodes deep. */
static test_node sea(int x, int y, int z, uint8_t *light) {
    int ground = yd_max(14 - (int)hypot(x, z) / 2, -23);
    *light = (uint8_t)(y <= ground ? 0 : yd_min(yd_max(13 + y, 0), 15));
    if (y <= ground) {
        return y == ground && y > 1 ? GRASS : STONE;
    }
    return y <= 1 ? WATER : AIR;
}

static const struct {
    const char *name;
    landscape *land;
    bool mixes_versions;
} kinds[] = {
    {"hills", rolling_hills, false}, {"mixed", rolling_hills, true},
    {"unlit", unlit_hills, false},   {"half-lit", half_lit_hills, false},
    {"islands", islands, false},     {"islands-over-hills", islands_over_hills, false},
    {"terraces", terraces, false},   {"sea", sea, false},
};

static void make(const char *folder, landscape *land, bool mixes_versions) {
    enum { VERSIONS = YD_BLOCK_NEWEST_VERSION - YD_BLOCK_OLDEST_VERSION + 1 };
    test_map map = create_map(folder, false);
    for (int z = -REACH_BLOCKS; z < REACH_BLOCKS; z++) {
        map.version = mixes_versions ? YD_BLOCK_OLDEST_VERSION + (z + REACH_BLOCKS) % VERSIONS : 0;
        put_landscape(&map, land, (int[]){-REACH_BLOCKS, LOWEST_BLOCK, z},
                      (int[]){REACH_BLOCKS, END_BLOCK, z + 1});
    }
    sqlite3_close(map.db);
}

int main(int count, char **arguments) {
    for (size_t i = 0; count == 3 && i < YD_COUNT(kinds); i++) {
        if (strcmp(arguments[1], kinds[i].name) == 0) {
            make(arguments[2], kinds[i].land, kinds[i].mixes_versions);
            return 0;
        }
    }
    fprintf(stderr, "usage: odd-world KIND FOLDER\nkinds:");
    for (size_t i = 0; i < YD_COUNT(kinds); i++) {
        fprintf(stderr, " %s", kinds[i].name);
    }
    fputc('\n', stderr);
    return 2;
}

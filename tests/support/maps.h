/* maps.h: writes mapblocks and maps, as Luanti would. */
#ifndef YD_MAPS_H
#define YD_MAPS_H

#include "luanti/mapblock.h"
#include "support/testing.h"

#include <sqlite3.h>

typedef enum test_node { AIR, STONE, GRASS, WATER, LEAVES, TRUNK, IGNORE, TEST_NODES } test_node;
extern const char *const test_node_names[TEST_NODES];

typedef struct test_block {
    int version; /* 0 is 29 */
    bool not_generated;
    int id_step;  /* between the ids in its table of names; 0 is 1 */
    int first_id; /* before version 24, ids are below 0x80, or from 0x800 to 0xFFF */
    int timers;   /* only in version 24 */
    size_t metadata_bytes;
    uint8_t nodes[YD_BLOCK_NODES]; /* of test_node; any other value is used but not listed */
    uint8_t param1[YD_BLOCK_NODES], param2[YD_BLOCK_NODES];
} test_block;

yd_bytes encode_block(const test_block *block);

/* Says which node is at a place, and sets its light. */
typedef test_node landscape(int x, int y, int z, uint8_t *light);

/* Hills with lakes, trees and caves, between y = -32 and 63. */
test_node rolling_hills(int x, int y, int z, uint8_t *light);

typedef struct test_map {
    sqlite3 *db;
    bool xyz; /* the layout of Luanti 5.12 and later */
    int version;
} test_map;

/* Makes the folder, and map.sqlite in it. Close the map with sqlite3_close. */
test_map create_map(const char *folder, bool xyz);

void run_sql(const test_map *map, const char *sql);
void put_bytes(const test_map *map, const int block[3], const void *data, size_t size);

/* Writes the blocks from `first` up to but not including `end`. */
void put_landscape(const test_map *map, landscape *land, const int first[3], const int end[3]);

#endif

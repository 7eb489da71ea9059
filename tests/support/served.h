/* served.h: a small world to be served, and what a client would be sent of it. */
#ifndef YD_SERVED_H
#define YD_SERVED_H

#include "serve/service.h"
#include "support/maps.h"

/* The plot reaches from minus these up to them, so it lies in eight clusters. */
enum { PLOT_REACH = 16, PLOT_HEIGHT = 64 };

/* Flat land, whose top is at y = -1. */
typedef struct served_world {
    char *folder, *cache;
    test_map map;
    test_block blocks[2][2 * PLOT_HEIGHT / YD_BLOCK_WIDTH][2];
    yd_names *names;
    yd_codec *codec;
    yd_table sections; /* that have been read from the files */
} served_world;

/* It has a world.mt, and no map until it is saved. */
served_world *create_world(const char *name);
void destroy_world(served_world *world);

test_block *block_at(served_world *world, const int at[3]);
test_node node_in(served_world *world, const int at[3]);
void set_node(served_world *world, const int at[3], test_node node, int light, int param2);

/* The corners are inclusive. */
void set_box(served_world *world, const int low[3], const int high[3], test_node node, int light);

void save_world(served_world *world);

/* Of a file in WORLD/yonder. The path is good until the next call. */
const char *site_path(const served_world *world, const char *name);
void write_site_file(const served_world *world, const char *name, const void *data, size_t size);
void write_rules(const served_world *world, const char *lines);
bool site_file_mentions(const served_world *world, const char *name, const char *part);

yd_service *create_service(const served_world *world, int threads);
yd_service_totals serve_once(served_world *world, int threads);

/* Makes the next calls read the files again. */
void look_again(served_world *world);

/* The cell of this level that holds the node, from the files, whose hashes are checked. */
yd_cell published_cell(served_world *world, const int at[3], int level, uint8_t *light);

/* The name at level 0: "air", and "?" for unknown. */
const char *published_name(served_world *world, const int at[3]);

/* Of the names and bytes of every file that the mod ships, and of `prepared`. */
uint64_t hash_of_files(const served_world *world);

#endif

/* goanna_visit.h: our client, in simulated time, on a goanna:v1 server with surface tiles that the
 * test plays. There is one visit at a time. */
#ifndef YD_GOANNA_VISIT_H
#define YD_GOANNA_VISIT_H

#include "far/dialect.h"
#include "support/testing.h"
#include "support/triangles.h"

enum { MAX_ASKED = 8, NOTHING = -99999 };

/* Overwrites the surface, in the palette of triangles.h. */
typedef void tile_maker(const yd_goanna_tile *tile, yd_goanna_surface *surface);

typedef YD_ARRAY(yd_goanna_tile) tile_list;

extern yd_exchange exchange;

/* What the client has asked for in its last step, and since it joined. */
extern yd_goanna_tile asked[MAX_ASKED];
extern int asked_count;
extern tile_list history;

/* Ends the last visit. The eye is at y = 20, and version 2 is granted to 4,096 nodes. */
void join_server(int x, int z, double far_nodes, double split_nodes);

/* Returns `asked_count`. */
int step_client(double seconds);

/* The server */

void hear_text(yd_string text);
void grant_tiles(int provider_nodes, int version);

/* Good until the next call. */
yd_string body_of(yd_goanna_tile tile, tile_maker *make);

/* With a count of 0 it is sent whole. */
void send_part(yd_goanna_tile tile, yd_string slice, int part, int count);
void send_tile(yd_goanna_tile tile, tile_maker *make);

/* Answers until nothing is awaited. */
void serve_tiles(tile_maker *make);

/* The forecast */

typedef struct sight {
    yd_cell cell;
    int light;
} sight;

const yd_section *read_section(yd_key key);
sight look_at(int x, int y, int z, int level);

/* Both give "none" for air, and the second may give "unknown". */
const char *material_name(yd_material material);
const char *node_at(int x, int y, int z);

/* The highest ground that a view of that level would show, or NOTHING. */
int ground_at(int x, int z, int level);

#endif

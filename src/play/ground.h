/* ground.h: the mapblocks that the server has sent on this visit, for walking on and digging in.
 * Each block that arrives or changes also goes into a batch for the store, which is what is drawn.
 * Threads: one at a time, even for reading, since blocks are unpacked as they are needed. */
#ifndef YD_GROUND_H
#define YD_GROUND_H

#include "luanti/node_boxes.h"
#include "net/protocol.h"
#include "store/store.h"

typedef struct yd_ground yd_ground;

/* Borrows the definitions. Past the budget, the blocks farthest from the player are let go. */
yd_ground *yd_ground_create(const yd_nodes *nodes, size_t budget_bytes);
void yd_ground_destroy(yd_ground *ground);

/* Takes the fields of a message that holds a block, and fails the reader if they are malformed. */
void yd_ground_receive(yd_ground *ground, yd_reader *fields);

/* Where there is no block, nodes are `ignore`, have no metadata, and cannot be changed. */
yd_node yd_ground_node(yd_ground *ground, yd_node_position place);
const yd_node_def *yd_ground_def(yd_ground *ground, yd_node_position place);
void yd_ground_set_node(yd_ground *ground, yd_node_position place, yd_node node); /* see light.h */

/* The record is good until the ground next changes or settles. */
yd_string yd_ground_metadata(yd_ground *ground, yd_node_position place);
void yd_ground_set_metadata(yd_ground *ground, yd_node_position place, yd_string record);

const yd_nodes *yd_ground_nodes(const yd_ground *ground);
bool yd_ground_is_underground(yd_ground *ground, yd_node_position place);

/* Appends the node's boxes, in the world's coordinates. */
void yd_ground_boxes(yd_ground *ground, yd_node_position place, yd_box_use use, yd_cuboids *boxes);

/* Adds what has changed to the batch, and tells the server what has arrived or is wanted again. */
void yd_ground_settle(yd_ground *ground, yd_node_position player, yd_outbox *outbox);

/* For the caller to empty. */
yd_block_batch *yd_ground_batch(yd_ground *ground);

/* How many different blocks have arrived. */
size_t yd_ground_block_count(const yd_ground *ground);

#endif

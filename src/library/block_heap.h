/* block_heap.h: mapblocks in memory, and the layer that is made from them. They are kept because a
 * section is rebuilt from all eight of its blocks when one changes.
 * Threads: one at a time, though others may be reading the layer. */
#ifndef YD_BLOCK_HEAP_H
#define YD_BLOCK_HEAP_H

#include "sources/cluster.h"

typedef struct yd_block_heap yd_block_heap;

/* Borrows all that `target` points to. Its `layer` is null. */
[[nodiscard]] yd_block_heap *yd_block_heap_create(const yd_converter_desc *target, yd_error *error);
void yd_block_heap_destroy(yd_block_heap *heap);

yd_cache *yd_block_heap_layer(const yd_block_heap *heap);
yd_block_counts yd_block_heap_counts(const yd_block_heap *heap);

/* Copies the block. An empty one removes what was there. */
void yd_block_heap_put(yd_block_heap *heap, yd_block_position position, yd_string block);

/* The same for a block whose nodes have the ids of the target's names. */
void yd_block_heap_put_nodes(yd_block_heap *heap, yd_block_position position,
                             const yd_node nodes[static YD_BLOCK_NODES]);

/* Brings the layer up to date. */
[[nodiscard]] bool yd_block_heap_update(yd_block_heap *heap, const yd_pyramid_desc *desc,
                                        yd_error *error);

#endif

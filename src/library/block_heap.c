#include "library/block_heap.h"

#include "luanti/mapblock.h"
#include "sources/digests.h"

typedef struct kept_block {
    uint64_t hash;
    size_t size;
    uint8_t data[];
} kept_block;

struct yd_block_heap {
    yd_converter_desc target;
    yd_cache *layer;
    yd_table blocks;  /* by yd_block_table_key */
    yd_table changed; /* the clusters that the layer has yet to follow */
    uint64_t stamp;
    yd_block_counts counts;
    yd_cluster *clusters[YD_MAX_THREADS]; /* one for each worker, during an update */

    /* For encoding */
    yd_packer packer;
    yd_sent_block sent;
    yd_renumbered numbers;
    yd_string names[YD_BLOCK_NODES];
    yd_bytes encoded;
};

yd_block_heap *yd_block_heap_create(const yd_converter_desc *target, yd_error *error) {
    yd_cache *layer = yd_cache_open(nullptr, error);
    if (!layer) {
        return nullptr;
    }
    yd_block_heap *heap = YD_NEW(yd_block_heap, 1);
    heap->target = *target;
    heap->layer = layer;
    heap->stamp = 1;
    /* Flags, complete lighting, the widths of an id and of its params, and at last no metadata. */
    yd_bytes_append(&heap->sent.plain, "\0\xFF\xFF\2\2", YD_SENT_IDS_AT);
    yd_bytes_extend(&heap->sent.plain, YD_SENT_METADATA_AT - YD_SENT_IDS_AT);
    yd_write_u8(&heap->sent.plain, 0);
    return heap;
}

void yd_block_heap_destroy(yd_block_heap *heap) {
    if (heap) {
        yd_cache_close(heap->layer);
        yd_table_free_values(&heap->blocks);
        yd_table_clear(&heap->changed);
        yd_packer_destroy(&heap->packer);
        free(heap->sent.plain.items);
        free(heap->encoded.items);
        free(heap);
    }
}

yd_cache *yd_block_heap_layer(const yd_block_heap *heap) { return heap->layer; }

yd_block_counts yd_block_heap_counts(const yd_block_heap *heap) { return heap->counts; }

void yd_block_heap_put(yd_block_heap *heap, yd_block_position position, yd_string block) {
    uint64_t key = yd_block_table_key(position);
    free(yd_table_get(&heap->blocks, key));
    if (block.length > 0) {
        kept_block *kept = yd_must(malloc(sizeof *kept + block.length));
        *kept = (kept_block){yd_hash_of_block(block.text, block.length), block.length};
        memcpy(kept->data, block.text, block.length);
        yd_table_put(&heap->blocks, key, kept);
    } else {
        yd_table_remove(&heap->blocks, key);
    }
    yd_note_cluster_of(position, &heap->changed);
    heap->stamp += 2;
}

void yd_block_heap_put_nodes(yd_block_heap *heap, yd_block_position position,
                             const yd_node nodes[static YD_BLOCK_NODES]) {
    for (int i = 0; i < YD_BLOCK_NODES; i++) {
        yd_sent_block_set_node(&heap->sent, i, nodes[i]);
    }
    yd_sent_block_renumber(&heap->sent, &heap->numbers);
    for (int i = 0; i < heap->numbers.id_count; i++) {
        heap->names[i] = yd_names_text(heap->target.names, heap->numbers.ids[i]);
    }
    heap->encoded.count = 0;
    yd_block_encode(&heap->packer, &heap->sent, &heap->numbers, heap->names, &heap->encoded);
    yd_block_heap_put(heap, position, yd_string_of_bytes(&heap->encoded));
}

/* The feed */

/* A cluster stays in `changed` until the layer has it, so that is all there is to list. */
static bool list(void *context, yd_table *clusters, yd_error *) {
    const yd_table *changed = &((yd_block_heap *)context)->changed;
    for (size_t i = 0; i < changed->capacity; i++) {
        if (changed->entries[i].key) {
            yd_table_put(clusters, changed->entries[i].key, nullptr);
        }
    }
    return true;
}

static bool list_between(void *context, uint64_t, uint64_t, yd_table *clusters, yd_error *error) {
    return list(context, clusters, error);
}

static bool survey(void *context, int worker, yd_key key, uint64_t *fingerprints, yd_error *) {
    enum { WIDTH = YD_CLUSTER_BLOCKS };
    yd_block_heap *heap = context;
    if (!heap->clusters[worker]) {
        heap->clusters[worker] = yd_cluster_create(&heap->target);
    }
    yd_cluster *cluster = heap->clusters[worker];
    yd_block_position first = yd_cluster_begin(cluster, key);
    for (int i = 0; i < WIDTH * WIDTH * WIDTH; i++) {
        yd_block_position position = {{first.at[YD_X] + i % WIDTH,
                                       first.at[YD_Y] + i / WIDTH % WIDTH,
                                       first.at[YD_Z] + i / WIDTH / WIDTH}};
        const kept_block *kept = yd_table_get(&heap->blocks, yd_block_table_key(position));
        if (kept) {
            yd_stored_block block = {.data = kept->data, .size = kept->size, .hash = kept->hash};
            yd_cluster_add(cluster, position, block);
        }
    }
    yd_cluster_survey(cluster, fingerprints);
    return true;
}

static bool fill(void *context, int worker, yd_key section, yd_draft *draft, yd_error *error) {
    const yd_block_heap *heap = context;
    return yd_cluster_fill(heap->clusters[worker], section, "the world", draft, error);
}

static uint64_t likeness(void *context, int worker, yd_key section) {
    const yd_block_heap *heap = context;
    return yd_cluster_likeness(heap->clusters[worker], section);
}

bool yd_block_heap_update(yd_block_heap *heap, const yd_pyramid_desc *desc, yd_error *error) {
    yd_feed feed = {
        .context = heap,
        .stamp = heap->stamp,
        .list = list,
        .survey = survey,
        .fill = fill,
        .list_between = list_between,
        .likeness = likeness,
    };
    bool ok = yd_pyramid_update(heap->layer, heap->target.names, &feed, desc, error);
    for (int i = 0; i < desc->threads; i++) {
        yd_cluster_destroy(heap->clusters[i], &heap->counts);
        heap->clusters[i] = nullptr;
    }
    if (ok) {
        yd_table_clear(&heap->changed);
    }
    return ok;
}

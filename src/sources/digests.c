#include "sources/digests.h"

#include <xxhash.h>

enum { SLABS = 4 };

typedef struct digest {
    uint64_t slabs[3][SLABS];
} digest;

uint64_t yd_hash_of_block(const void *data, size_t size) { return XXH3_64bits(data, size) | 1; }

static int slab_of(int slot, int axis) { return (slot >> 2 * axis) % SLABS; }

bool yd_section_box_has(yd_section_box box, int slot) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++) {
        within &= slab_of(slot, axis) >= box.low[axis] && slab_of(slot, axis) < box.high[axis];
    }
    return within;
}

/* Each slot has a weight of its own, or two sections could change places unnoticed. */
static void add_share(digest *sums, int slot, uint64_t share) {
    uint64_t weighted = share * (yd_scatter((uint64_t)slot + 1) | 1);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        sums->slabs[axis][slab_of(slot, axis)] += weighted;
    }
}

static digest *digest_for(yd_digests *digests, uint64_t cluster) {
    return YD_TABLE_VALUE(&digests->by_cluster, cluster, digest);
}

void yd_digests_destroy(yd_digests *digests) { yd_table_free_values(&digests->by_cluster); }

void yd_digests_add_block(yd_digests *digests, yd_block_position block, const void *data,
                          size_t size) {
    add_share(digest_for(digests, yd_key_pack(yd_key_of_block(block, YD_CLUSTER_LEVEL))),
              yd_cluster_slot(yd_key_of_block(block, 0)),
              yd_share_of_fingerprint(yd_hash_of_block(data, size), yd_octant_of_block(block)));
}

void yd_digests_absorb(yd_digests *digests, yd_digests *other) {
    for (size_t i = 0; i < other->by_cluster.capacity; i++) {
        const yd_table_entry *entry = &other->by_cluster.entries[i];
        const digest *part = entry->value;
        digest *sums = entry->key ? digest_for(digests, entry->key) : nullptr;
        for (int slab = 0; sums && slab < 3 * SLABS; slab++) {
            sums->slabs[slab / SLABS][slab % SLABS] += part->slabs[slab / SLABS][slab % SLABS];
        }
    }
    yd_digests_destroy(other);
}

void yd_digests_list(const yd_digests *digests, yd_table *clusters) {
    for (size_t i = 0; i < digests->by_cluster.capacity; i++) {
        if (digests->by_cluster.entries[i].key) {
            yd_table_put(clusters, digests->by_cluster.entries[i].key, nullptr);
        }
    }
}

bool yd_digests_differ(const yd_digests *digests, yd_key cluster, const uint64_t *fingerprints,
                       yd_section_box *box) {
    const digest *found = yd_table_get(&digests->by_cluster, yd_key_pack(cluster));
    digest now = found ? *found : (digest){};
    digest before = {};
    for (int slot = 0; slot < YD_CLUSTER_SECTIONS; slot++) {
        add_share(&before, slot, fingerprints[slot]);
    }
    bool differ = true; /* a change shows along every axis */
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = SLABS;
        box->high[axis] = 0;
        for (int slab = 0; slab < SLABS; slab++) {
            if (now.slabs[axis][slab] != before.slabs[axis][slab]) {
                box->low[axis] = yd_min(box->low[axis], slab);
                box->high[axis] = slab + 1;
            }
        }
        differ &= box->high[axis] > 0;
    }
    return differ;
}

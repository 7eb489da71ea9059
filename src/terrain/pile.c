#include "terrain/pile.h"

#include "base/numbers.h"
#include "terrain/skim.h"

#include <xxhash.h>

enum { SQUARES = 16, BLOCK_WIDTH = 1 << YD_BLOCK_LEVEL };

struct yd_skimmer {
    yd_skimmer_desc desc;
    yd_draft *draft;
    yd_packer packer;
    yd_batch batch;
    uint64_t fingerprints[YD_CLUSTER_SECTIONS];
    uint64_t sky; /* the fingerprint of the last section in this pile that had no matter */
    uint32_t sky_octants;
    yd_tops squares[SQUARES];
};

yd_skimmer *yd_skimmer_create(const yd_skimmer_desc *desc) {
    yd_skimmer *skimmer = YD_NEW(yd_skimmer, 1);
    skimmer->desc = *desc;
    skimmer->draft = yd_draft_create();
    return skimmer;
}

void yd_skimmer_destroy(yd_skimmer *skimmer) {
    if (skimmer) {
        yd_draft_destroy(skimmer->draft);
        yd_packer_destroy(&skimmer->packer);
        yd_batch_destroy(&skimmer->batch);
        free(skimmer);
    }
}

static yd_key section_of(yd_key cluster, int square, int y) {
    const int *at = cluster.at;
    return (yd_key){{4 * at[YD_X] + square % 4, 4 * at[YD_Y] + y, 4 * at[YD_Z] + square / 4}, 0};
}

static bool has_matter(const yd_draft *draft) {
    for (int index = 1; index < draft->palette_size; index++) {
        if (yd_cell_has_matter(&draft->palette[index])) {
            return true;
        }
    }
    return false;
}

static uint32_t known_octants(const yd_draft *draft) {
    static const uint16_t unknown[BLOCK_WIDTH] = {YD_UNKNOWN_INDEX};
    uint32_t octants = 0;
    for (int octant = 0; octant < YD_OCTANTS && draft->palette_size > 1; octant++) {
        const uint16_t *corner = &draft->indices[yd_octant_first_cell(octant)];
        for (int row = 0; row < BLOCK_WIDTH * BLOCK_WIDTH && !(octants >> octant); row++) {
            const uint16_t *cells = corner + yd_cell_at(0, row / BLOCK_WIDTH, row % BLOCK_WIDTH);
            octants |= (uint32_t)(memcmp(cells, unknown, sizeof unknown) != 0) << octant;
        }
    }
    return octants;
}

static void note_known(yd_sighting *seen, yd_key section, uint32_t octants) {
    while (octants) {
        yd_key block = yd_key_child(section, yd_take_bit(&octants));
        seen->known[0] |= (uint8_t)(1 << (block.at[YD_X] & 7));
        seen->known[1] |= (uint8_t)(1 << (block.at[YD_Z] & 7));
    }
}

static bool look_through_section(yd_skimmer *skimmer, yd_key key, yd_tops *tops, yd_sighting *seen,
                                 yd_error *error) {
    uint64_t fingerprint = skimmer->fingerprints[yd_cluster_slot(key)];
    if (fingerprint == 0 || tops->open_count == 0) {
        return true;
    }
    if (fingerprint == skimmer->sky) {
        note_known(seen, key, skimmer->sky_octants);
        return true;
    }
    yd_draft_clear(skimmer->draft);
    if (!skimmer->desc.feed->fill(skimmer->desc.feed->context, skimmer->desc.worker, key,
                                  skimmer->draft, error)) {
        return false;
    }
    uint32_t octants = known_octants(skimmer->draft);
    note_known(seen, key, octants);
    if (has_matter(skimmer->draft)) {
        seen->has_matter = true;
        yd_tops_descend(tops, skimmer->draft, yd_key_first_node(key, YD_Y));
    } else {
        skimmer->sky = fingerprint;
        skimmer->sky_octants = octants;
    }
    return true;
}

/* Reads a cluster, and mixes into the pile's fingerprint what it holds and whether it is last. */
static bool survey(yd_skimmer *skimmer, const yd_pile *pile, size_t depth, uint64_t *fingerprint,
                   yd_error *error) {
    yd_key cluster = yd_pile_cluster(pile, depth);
    uint64_t *sections = skimmer->fingerprints;
    memset(sections, 0, sizeof skimmer->fingerprints);
    bool ok = skimmer->desc.feed->survey(skimmer->desc.feed->context, skimmer->desc.worker, cluster,
                                         sections, error);
    uint64_t seed = *fingerprint + 2 * yd_key_pack(cluster) + (depth + 1 == pile->count);
    *fingerprint = XXH3_64bits_withSeed(sections, sizeof skimmer->fingerprints, seed);
    return ok;
}

static bool look_through_pile(yd_skimmer *skimmer, yd_pile *pile, yd_error *error) {
    uint64_t fingerprint = 0;
    bool ok = true;
    bool is_open = true;
    pile->record.count = 0;
    yd_bytes_extend(&pile->record, sizeof fingerprint);
    for (size_t depth = 0; ok && is_open && depth < pile->count; depth++) {
        yd_sighting seen = {};
        ok = survey(skimmer, pile, depth, &fingerprint, error);
        for (int i = 0; ok && i < YD_CLUSTER_SECTIONS; i++) {
            yd_key key = section_of(yd_pile_cluster(pile, depth), i % SQUARES, 3 - i / SQUARES);
            ok = look_through_section(skimmer, key, &skimmer->squares[i % SQUARES], &seen, error);
        }
        yd_bytes_append(&pile->record, &seen, sizeof seen);
        is_open = false;
        for (int square = 0; square < SQUARES; square++) {
            is_open |= skimmer->squares[square].open_count > 0;
        }
    }
    memcpy(pile->record.items, &fingerprint, sizeof fingerprint);
    return ok;
}

static bool rebuild_pile(yd_skimmer *skimmer, yd_pile *pile, yd_error *error) {
    yd_batch *batch = &skimmer->batch;
    skimmer->sky = 0;
    for (int square = 0; square < SQUARES; square++) {
        yd_tops_clear(&skimmer->squares[square]);
    }
    if (!look_through_pile(skimmer, pile, error)) {
        return false;
    }
    for (int square = 0; square < SQUARES; square++) {
        if (skimmer->squares[square].palette_size > 1) {
            yd_tops_encode(&skimmer->squares[square], skimmer->desc.names, &skimmer->packer,
                           &batch->values);
        }
        yd_batch_add(batch, yd_skim_record(section_of(pile->key, square, 0)));
    }
    yd_bytes_append(&batch->values, pile->record.items, pile->count ? pile->record.count : 0);
    yd_batch_add(batch, YD_PILES | yd_key_pack(pile->key));
    return yd_cache_put(skimmer->desc.layer, batch, error);
}

bool yd_pile_update(yd_skimmer *skimmer, yd_pile *pile, yd_error *error) {
    yd_bytes *record = &pile->record;
    bool ok = yd_cache_get(skimmer->desc.layer, YD_PILES | yd_key_pack(pile->key), record, error);
    size_t seen = yd_pile_depth_seen(pile);
    bool may_be_same = ok && seen > 0 && seen <= pile->count;
    uint64_t fingerprint = 0;
    for (size_t depth = 0; ok && may_be_same && depth < seen; depth++) {
        ok = survey(skimmer, pile, depth, &fingerprint, error);
    }
    bool is_same = may_be_same && memcmp(record->items, &fingerprint, sizeof fingerprint) == 0;
    return ok && (is_same || rebuild_pile(skimmer, pile, error));
}

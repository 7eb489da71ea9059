#include "terrain/pile.h"

#include "base/numbers.h"
#include "terrain/skim.h"

#include <xxhash.h>

enum { SQUARES = 16, BLOCK_WIDTH = 1 << YD_BLOCK_LEVEL };

struct yd_skimmer {
    yd_skimmer_desc desc;
    yd_draft *draft;
    yd_packer packer;
    yd_layer_access access;
    uint64_t fingerprints[YD_CLUSTER_SECTIONS];
    uint64_t sky; /* the fingerprint of the last section in this pile that had no matter */
    uint32_t sky_octants;
    yd_tops squares[SQUARES];
};

yd_skimmer *yd_skimmer_create(const yd_skimmer_desc *desc) {
    yd_skimmer *skimmer = YD_NEW(yd_skimmer, 1);
    skimmer->desc = *desc;
    skimmer->access = yd_layer_access_create(desc->names);
    skimmer->draft = yd_draft_create();
    return skimmer;
}

void yd_skimmer_destroy(yd_skimmer *skimmer) {
    if (skimmer) {
        yd_draft_destroy(skimmer->draft);
        yd_packer_destroy(&skimmer->packer);
        yd_layer_access_destroy(&skimmer->access);
        free(skimmer);
    }
}

static yd_key section_of(yd_key cluster, int square, int y) {
    const int *at = cluster.at;
    return (yd_key){{4 * at[YD_X] + square % 4, 4 * at[YD_Y] + y, 4 * at[YD_Z] + square / 4}, 0};
}

static bool has_matter(const yd_section *section) {
    for (int index = 0; index < section->palette_size; index++) {
        if (yd_cell_has_matter(&section->palette[index])) {
            return true;
        }
    }
    return false;
}

static bool is_any_known(const yd_section *section, int octant) {
    for (int row = 0; row < BLOCK_WIDTH * BLOCK_WIDTH; row++) {
        int first =
            yd_octant_first_cell(octant) + yd_cell_at(0, row / BLOCK_WIDTH, row % BLOCK_WIDTH);
        const uint16_t *cells = yd_section_indices(section, first);
        bool differ = memcmp(cells, cells + 1, (BLOCK_WIDTH - 1) * sizeof *cells) != 0;
        if (differ || yd_cell_known(&section->palette[*cells])) {
            return true;
        }
    }
    return false;
}

static uint32_t known_octants(const yd_section *section) {
    uint32_t octants = 0;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        octants |= (uint32_t)is_any_known(section, octant) << octant;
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

static void take_in(yd_skimmer *skimmer, yd_key key, const yd_section *section, yd_tops *tops,
                    yd_sighting *seen) {
    uint32_t octants = known_octants(section);
    note_known(seen, key, octants);
    if (has_matter(section)) {
        seen->has_matter = true;
        yd_tops_descend(tops, section, yd_key_first_node(key, YD_Y));
    } else {
        skimmer->sky = skimmer->fingerprints[yd_cluster_slot(key)];
        skimmer->sky_octants = octants;
    }
}

static bool take_from_pyramid(yd_skimmer *skimmer, yd_key key, yd_tops *tops, yd_sighting *seen,
                              yd_error *error) {
    const yd_section *section = nullptr;
    bool ok = yd_layer_read(skimmer->desc.layer, &skimmer->access, key, &section, error);
    if (section) {
        take_in(skimmer, key, section, tops, seen);
    }
    yd_section_release(section);
    return ok;
}

static bool take_from_feed(yd_skimmer *skimmer, yd_key key, yd_tops *tops, yd_sighting *seen,
                           yd_error *error) {
    const yd_feed *feed = skimmer->desc.feed;
    yd_draft *draft = skimmer->draft;
    yd_draft_clear(draft);
    if (!feed->fill(feed->context, skimmer->desc.worker, key, draft, error)) {
        return false;
    }
    yd_section uncopied = {.palette_size = draft->palette_size,
                           .cell_mask = YD_SECTION_CELLS - 1,
                           .palette = draft->palette,
                           .indices = draft->indices};
    take_in(skimmer, key, &uncopied, tops, seen);
    return true;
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
    return skimmer->desc.feed ? take_from_feed(skimmer, key, tops, seen, error)
                              : take_from_pyramid(skimmer, key, tops, seen, error);
}

/* Reads a cluster, and mixes into the pile's fingerprint what it holds and whether it is last. */
static bool survey(yd_skimmer *skimmer, const yd_pile *pile, size_t depth, uint64_t *fingerprint,
                   yd_error *error) {
    yd_key cluster = yd_pile_cluster(pile, depth);
    uint64_t *sections = skimmer->fingerprints;
    memset(sections, 0, sizeof skimmer->fingerprints);
    const yd_feed *feed = skimmer->desc.feed;
    bool ok = feed ? feed->survey(feed->context, skimmer->desc.worker, cluster, sections, error)
                   : yd_pyramid_fingerprints(skimmer->desc.layer, cluster, sections, error);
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
    yd_batch *batch = &skimmer->access.batch;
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

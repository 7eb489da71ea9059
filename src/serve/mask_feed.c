#include "serve/mask_feed.h"

#include "base/numbers.h"
#include "luanti/mapblock.h"
#include "serve/mask_cells.h"
#include "serve/records.h"
#include "sources/caves.h"

#include <xxhash.h>

static_assert(YD_MASK_INNER * YD_BLOCK_WIDTH == YD_SECTION_WIDTH << YD_CLUSTER_LEVEL);

typedef struct copied_block {
    bool present;
    size_t start; /* in the worker's bytes */
    yd_stored_block stored;
    yd_digest digest;
} copied_block;

/* With this, a cluster whose blocks are as they were costs only reading and hashing them. */
typedef struct survey_record {
    uint64_t inputs; /* a hash of the blocks and the rules */
    uint64_t fingerprints[YD_CLUSTER_SECTIONS];
} survey_record;

typedef struct worker_state {
    yd_map_reader *reader;
    yd_digester *digester;
    yd_converter *converter;
    yd_censor *censor;
    yd_draft *raw;
    yd_block_counts counts;

    /* Of the cluster that it surveyed last */
    yd_bytes bytes;
    copied_block blocks[YD_MASK_BLOCKS];
    bool is_masked;
    yd_mask mask;
} worker_state;

struct yd_mask_feed {
    yd_mask_feed_desc desc;
    yd_digest_memo *memo;
    atomic_bool lost_map;
    worker_state *workers[YD_MAX_THREADS];
};

yd_mask_feed *yd_mask_feed_create(const yd_mask_feed_desc *desc) {
    yd_mask_feed *feed = YD_NEW(yd_mask_feed, 1);
    feed->desc = *desc;
    feed->memo = yd_digest_memo_create();
    return feed;
}

static yd_class class_of(const void *rules, yd_string name) {
    return yd_facts_of(rules, name).kind;
}

static worker_state *create_worker(const yd_mask_feed *feed) {
    const yd_mask_feed_desc *desc = &feed->desc;
    worker_state *worker = YD_NEW(worker_state, 1);
    worker->digester = yd_digester_create(desc->rules, desc->names, feed->memo);
    worker->converter = yd_converter_create(
        &(yd_converter_desc){.names = desc->names, .class_of = class_of, .context = desc->rules});
    worker->censor = yd_censor_create(worker->digester);
    worker->raw = yd_draft_create();
    return worker;
}

static void destroy_worker(worker_state *worker, yd_block_counts *counts) {
    if (worker) {
        counts->read += worker->counts.read;
        counts->damaged += worker->counts.damaged;
        yd_map_reader_close(worker->reader);
        yd_censor_destroy(worker->censor);
        yd_converter_destroy(worker->converter);
        yd_digester_destroy(worker->digester);
        yd_draft_destroy(worker->raw);
        free(worker->bytes.items);
        free(worker);
    }
}

void yd_mask_feed_destroy(yd_mask_feed *feed, yd_block_counts *counts) {
    if (feed) {
        for (int i = 0; i < feed->desc.threads; i++) {
            destroy_worker(feed->workers[i], counts);
        }
        yd_digest_memo_destroy(feed->memo);
        free(feed);
    }
}

bool yd_mask_feed_lost_map(const yd_mask_feed *feed) { return feed->lost_map; }

void yd_note_clusters_around(yd_block_position block, yd_table *clusters) {
    /* A margin is thinner than a cluster, so the corners of its mirror image meet them all. */
    for (int corner = 0; corner < YD_OCTANTS; corner++) {
        yd_block_position other = block;
        for (int axis = 0; axis < 3; axis++) {
            int below = axis == YD_Y ? YD_MASK_MARGIN_ABOVE : YD_MASK_MARGIN;
            int at = block.at[axis] + (yd_octant_half(corner, axis) ? YD_MASK_MARGIN : -below);
            other.at[axis] = yd_clamp(at, -YD_BLOCK_REACH, YD_BLOCK_REACH - 1);
        }
        yd_note_cluster_of(other, clusters);
    }
}

/* Reading */

static void copy_block(void *context, yd_block_position position, const void *data, size_t size) {
    worker_state *worker = context;
    int index = yd_mask_find(&worker->mask, position);
    if (index >= 0 && yd_block_is_in_world(position)) {
        size = size <= YD_BLOCK_MAX_BYTES ? size : 0; /* which will count as damaged */
        worker->blocks[index] =
            (copied_block){.present = true, .start = worker->bytes.count, .stored.size = size};
        yd_bytes_append(&worker->bytes, data, size);
    }
}

static bool read_blocks(yd_mask_feed *feed, worker_state *worker, yd_key cluster, yd_error *error) {
    static const int widths[3] = {YD_MASK_WIDTH, YD_MASK_HEIGHT, YD_MASK_WIDTH};
    yd_mask *mask = &worker->mask;
    for (int axis = 0; axis < 3; axis++) {
        mask->first.at[axis] = yd_key_first_node(cluster, axis) / YD_BLOCK_WIDTH - YD_MASK_MARGIN;
    }
    worker->is_masked = false;
    worker->bytes.count = 0;
    YD_RESERVE(worker->bytes, 1);
    memset(worker->blocks, 0, sizeof worker->blocks);
    worker->reader = worker->reader ? worker->reader : yd_map_reader_open(feed->desc.map);
    if (!yd_map_read_box(worker->reader, mask->first, widths, copy_block, worker, error)) {
        feed->lost_map = true;
        return false;
    }
    for (int index = 0; feed->desc.edits->blocks.count > 0 && index < YD_MASK_BLOCKS; index++) {
        yd_block_position position = yd_mask_position(mask, index);
        const yd_bytes *edited = yd_edits_find(feed->desc.edits, position);
        if (edited) {
            copy_block(worker, position, edited->items, edited->count);
        }
    }
    return true;
}

static uint64_t hash_blocks(worker_state *worker) {
    uint64_t hash = 0;
    for (int index = 0; index < YD_MASK_BLOCKS; index++) {
        yd_stored_block *stored = &worker->blocks[index].stored;
        if (worker->blocks[index].present) {
            stored->data = worker->bytes.items + worker->blocks[index].start;
            stored->hash = XXH3_64bits(stored->data, stored->size) | 1;
            hash += yd_scatter(stored->hash + 2 * (uint64_t)index);
        }
    }
    return hash;
}

static void mask_blocks(worker_state *worker, const yd_serve_rules *rules) {
    for (int index = 0; index < YD_MASK_BLOCKS; index++) {
        copied_block *block = &worker->blocks[index];
        yd_block_sights *sights = &worker->mask.blocks[index];
        if (block->present) {
            block->digest = yd_digester_run(worker->digester, &block->stored, sights);
        } else {
            *sights = (yd_block_sights){};
        }
    }
    yd_mask_run(&worker->mask, rules->areas.items, rules->areas.count);
    worker->is_masked = true;
}

/* Sections */

static int index_of(const yd_mask *mask, yd_key section, int octant) {
    yd_block_position block;
    for (int axis = 0; axis < 3; axis++) {
        block.at[axis] = 2 * section.at[axis] + yd_octant_half(octant, axis);
    }
    return yd_mask_find(mask, block);
}

/* 0 leaves it out. Below the sea that is all which cannot be seen, or it would show where people
 * have been digging, by what has been generated. */
static uint64_t fingerprint_of(worker_state *worker, yd_key section) {
    const yd_mask *mask = &worker->mask;
    uint64_t fingerprint = YD_MASK_VERSION;
    bool is_kept = false;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        int index = index_of(mask, section, octant);
        const copied_block *block = &worker->blocks[index];
        const yd_node_bits *known = &mask->blocks[index].known;
        const yd_node_bits *visible = &mask->visible[index];
        fingerprint = yd_scatter(fingerprint + XXH3_64bits(known, sizeof *known));
        if (yd_bits_any(visible)) {
            fingerprint +=
                yd_scatter(block->digest.fingerprint + XXH3_64bits(visible, sizeof *visible));
            is_kept = true;
        }
        is_kept |= section.at[YD_Y] >= 0 && yd_bits_any(known);
        worker->counts.read += block->present;
        worker->counts.damaged += block->digest.damaged;
    }
    return is_kept ? fingerprint | 1 : 0;
}

static bool survey(void *context, int number, yd_key cluster, uint64_t *fingerprints,
                   yd_error *error) {
    yd_mask_feed *feed = context;
    if (!feed->workers[number]) {
        feed->workers[number] = create_worker(feed);
    }
    worker_state *worker = feed->workers[number];
    uint64_t key = YD_SURVEY_RECORDS | yd_key_pack(cluster);
    survey_record record = {};
    if (!read_blocks(feed, worker, cluster, error) ||
        !yd_cache_get_fixed(feed->desc.cache, key, &record, sizeof record, error)) {
        return false;
    }
    uint64_t inputs = hash_blocks(worker) + yd_scatter(feed->desc.rules->hash + YD_MASK_VERSION);
    bool is_new = inputs != record.inputs;
    if (is_new) {
        record.inputs = inputs;
        mask_blocks(worker, feed->desc.rules);
        for (int i = 0; i < YD_CLUSTER_SECTIONS; i++) {
            yd_key section = yd_key_grandchild(cluster, i);
            record.fingerprints[yd_cluster_slot(section)] = fingerprint_of(worker, section);
        }
    }
    memcpy(fingerprints, record.fingerprints, sizeof record.fingerprints);
    return !is_new || yd_cache_put_one(feed->desc.cache, key, &record, sizeof record, error);
}

static bool note_names(yd_prepared *prepared, const yd_draft *draft, yd_error *error) {
    for (int index = 1; index < draft->palette_size; index++) {
        yd_material material = yd_material_of_node(&draft->palette[index]);
        if (material != YD_FILLER &&
            !yd_prepared_note(prepared, yd_material_name(material), error)) {
            return false;
        }
    }
    return true;
}

static bool fill(void *context, int number, yd_key section, yd_draft *draft, yd_error *error) {
    const yd_mask_feed *feed = context;
    worker_state *worker = feed->workers[number];
    if (!worker->is_masked) { /* the survey was stored, and then the run was cut short */
        mask_blocks(worker, feed->desc.rules);
    }
    yd_section_mask bits;
    yd_draft_clear(worker->raw);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        int index = index_of(&worker->mask, section, octant);
        bits.known[octant] = &worker->mask.blocks[index].known;
        bits.visible[octant] = &worker->mask.visible[index];
        if (yd_bits_any(bits.visible[octant]) &&
            yd_converter_run(worker->converter, &worker->blocks[index].stored, octant, worker->raw,
                             error) != YD_CONVERTED) {
            return yd_fail(error, "%s: the map has more than %d different node names",
                           yd_map_name(feed->desc.map), YD_MAX_NAMES);
        }
    }
    yd_censor_run(worker->censor, worker->raw, &bits, draft);
    yd_open_false_caves(draft, section); /* only now, or the light would tell of hidden caves */
    return note_names(feed->desc.prepared, draft, error);
}

yd_feed yd_mask_feed_calls(yd_mask_feed *feed) {
    return (yd_feed){.context = feed, .survey = survey, .fill = fill};
}

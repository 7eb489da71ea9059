#include "terrain/builder.h"

#include "base/numbers.h"
#include "terrain/reduce.h"
#include "terrain/repeats.h"

#include <xxhash.h>

enum { LIKENESS_OF_NOTHING = 1 };
constexpr size_t MOST_HELD_BYTES = 2 * YD_MIB;

struct yd_builder {
    yd_builder_desc desc;
    yd_layer_access access;
    yd_draft *draft;
    yd_reducer *reducer;
    yd_repeats repeats;
    uint64_t stored[YD_CLUSTER_SECTIONS], current[YD_CLUSTER_SECTIONS]; /* fingerprints */
    yd_keys written;
};

/* All zeroes is a section that was left as it is in the layer. */
typedef struct outcome {
    bool built;
    yd_stain changed;
    const yd_section *section; /* if it was built */
    uint64_t likeness;         /* as in repeats.h */
} outcome;

yd_builder *yd_builder_create(const yd_builder_desc *desc) {
    yd_builder *builder = YD_NEW(yd_builder, 1);
    builder->desc = *desc;
    builder->access = yd_layer_access_create(desc->names);
    builder->draft = yd_draft_create();
    builder->reducer = yd_reducer_create();
    return builder;
}

void yd_builder_destroy(yd_builder *builder) {
    for (size_t i = 0; i < builder->written.count; i++) {
        YD_PUSH(builder->desc.changes->keys, builder->written.items[i]);
    }
    free(builder->written.items);
    yd_layer_access_destroy(&builder->access);
    yd_draft_destroy(builder->draft);
    yd_reducer_destroy(builder->reducer);
    yd_repeats_destroy(&builder->repeats);
    free(builder);
}

/* Staging */

bool yd_builder_flush(yd_builder *builder, yd_error *error) {
    yd_batch *batch = &builder->access.batch;
    return batch->records.count == 0 || yd_cache_put(builder->desc.layer, batch, error);
}

/* While one worker's commit waits for the disk, the others go on. */
static bool flush_unless_busy(yd_builder *builder, yd_error *error) {
    bool has_room = builder->access.batch.values.count < MOST_HELD_BYTES;
    return (has_room && yd_cache_is_busy(builder->desc.layer)) || yd_builder_flush(builder, error);
}

/* Null unless the layer is sound, since only then does it matter. */
static bool read_before(yd_builder *builder, yd_key key, const yd_section **before,
                        yd_error *error) {
    return !builder->desc.layer_is_sound ||
           yd_layer_read(builder->desc.layer, &builder->access, key, before, error);
}

/* Puts the section in the batch, unless it is as it was. `repeat` is its source, or null. */
static void stage(yd_builder *builder, yd_key key, const yd_repeat *repeat, outcome *result) {
    result->built = true;
    if (yd_stain_is_empty(&result->changed)) {
        return;
    }
    yd_bytes *values = &builder->access.batch.values;
    size_t start = values->count;
    if (repeat) {
        yd_bytes_append(values, repeat->bytes, repeat->size);
    } else if (result->section) {
        yd_codec_encode(builder->access.codec, result->section, values);
        yd_string bytes = {(const char *)values->items + start, values->count - start};
        yd_repeats_offer(&builder->repeats, result->likeness, result->section, bytes);
    }
    yd_batch_add(&builder->access.batch, yd_key_pack(key));
    if (builder->desc.changes) {
        YD_PUSH(builder->written, key);
    }
}

static yd_stain changes_from(const yd_builder *builder, const yd_section *before,
                             const yd_section *after) {
    yd_stain everything = yd_stain_everything();
    return builder->desc.layer_is_sound ? yd_stain_between(before, after, &everything) : everything;
}

/* Building */

static bool fill_leaf(yd_builder *builder, yd_key key, outcome *result, yd_error *error) {
    const yd_feed *feed = builder->desc.feed;
    yd_draft_clear(builder->draft);
    bool ok = feed->fill(feed->context, builder->desc.worker, key, builder->draft, error);
    result->section = ok ? yd_draft_finish_leaf(builder->draft) : nullptr;
    return ok;
}

static bool build_leaf(yd_builder *builder, yd_key key, outcome *result, yd_error *error) {
    const yd_feed *feed = builder->desc.feed;
    int slot = yd_cluster_slot(key);
    bool is_there = builder->current[slot] != 0;
    result->likeness = is_there ? 0 : LIKENESS_OF_NOTHING;
    if (builder->current[slot] == builder->stored[slot]) {
        result->built = !is_there;
        return true;
    }
    if (is_there && feed->likeness) {
        result->likeness = feed->likeness(feed->context, builder->desc.worker, key);
    }
    const yd_repeat *repeat = yd_repeats_find(&builder->repeats, result->likeness);
    const yd_section *before = nullptr;
    result->section = repeat ? yd_section_retain(repeat->section) : nullptr;
    bool ok = (repeat || !is_there || fill_leaf(builder, key, result, error)) &&
              read_before(builder, key, &before, error);
    if (ok) {
        result->changed = changes_from(builder, before, result->section);
        stage(builder, key, repeat, result);
    }
    yd_section_release(before);
    return ok;
}

static uint64_t likeness_above(const outcome children[YD_OCTANTS], int level) {
    uint64_t likenesses[YD_OCTANTS];
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        likenesses[octant] = children[octant].likeness;
        if (likenesses[octant] == 0) {
            return 0;
        }
    }
    return XXH3_64bits_withSeed(likenesses, sizeof likenesses, (uint64_t)level);
}

/* Those of the `wanted` octants that were not built are read from the layer. */
static bool gather(yd_builder *builder, yd_key key, uint32_t wanted, outcome children[YD_OCTANTS],
                   const yd_section *sections[YD_OCTANTS], yd_error *error) {
    while (wanted) {
        int octant = yd_take_bit(&wanted);
        outcome *child = &children[octant];
        if (!child->built && !yd_layer_read(builder->desc.layer, &builder->access,
                                            yd_key_child(key, octant), &child->section, error)) {
            return false;
        }
        sections[octant] = child->section;
    }
    return true;
}

/* The children have changed within `stale`. The caller releases them all. */
static bool build_parent(yd_builder *builder, yd_key key, outcome children[YD_OCTANTS],
                         const yd_stain *stale, outcome *result, yd_error *error) {
    const yd_section *before = nullptr;
    const yd_section *sections[YD_OCTANTS] = {};
    yd_mending plan;
    result->likeness = likeness_above(children, key.level);
    const yd_repeat *repeat = yd_repeats_find(&builder->repeats, result->likeness);
    bool ok = read_before(builder, key, &before, error);
    bool mends = !repeat && yd_plan_mending(before, stale, &plan);
    uint32_t wanted = mends ? plan.children : YD_ALL_OCTANTS;
    ok = ok && (repeat || gather(builder, key, wanted, children, sections, error));
    if (ok && mends) {
        result->section = yd_reducer_mend(builder->reducer, sections, key.level, &plan);
        result->changed = yd_stain_between(before, result->section, &plan.rewritten);
    } else if (ok) {
        result->section = repeat ? yd_section_retain(repeat->section)
                                 : yd_reducer_run(builder->reducer, sections, key.level);
        result->changed = changes_from(builder, before, result->section);
    }
    stage(builder, key, repeat, result);
    yd_section_release(before);
    return ok;
}

static void release_children(const outcome children[YD_OCTANTS]) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_section_release(children[octant].section);
    }
}

/* Rebuilds what has changed at and below `key`, within the cluster just surveyed. */
static bool rebuild(yd_builder *builder, yd_key key, outcome *result, yd_error *error) {
    if (key.level == 0) {
        return build_leaf(builder, key, result, error);
    }
    outcome children[YD_OCTANTS] = {};
    bool ok = true;
    yd_stain stale = {};
    bool is_there = false;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        ok = rebuild(builder, yd_key_child(key, octant), &children[octant], error);
        yd_stain_add_child(&stale, &children[octant].changed, octant);
        is_there |= children[octant].likeness != LIKENESS_OF_NOTHING;
    }
    if (ok && !yd_stain_is_empty(&stale)) {
        ok = build_parent(builder, key, children, &stale, result, error);
    } else if (!is_there) {
        *result = (outcome){.built = true, .likeness = LIKENESS_OF_NOTHING};
    }
    release_children(children);
    return ok;
}

static bool survey(yd_builder *builder, yd_key cluster, yd_error *error) {
    const yd_feed *feed = builder->desc.feed;
    uint64_t *current = builder->current;
    if (!builder->desc.layer_is_new &&
        !yd_pyramid_fingerprints(builder->desc.layer, cluster, builder->stored, error)) {
        return false;
    }
    if (feed->survey_again) {
        memcpy(current, builder->stored, sizeof builder->current);
        return feed->survey_again(feed->context, builder->desc.worker, cluster, current, error);
    }
    memset(current, 0, sizeof builder->current);
    return feed->survey(feed->context, builder->desc.worker, cluster, current, error);
}

bool yd_builder_update_cluster(yd_builder *builder, yd_key cluster, yd_stain *changed,
                               yd_error *error) {
    outcome result = {};
    bool ok = survey(builder, cluster, error);
    bool differs = memcmp(builder->current, builder->stored, sizeof builder->stored) != 0;
    ok = ok && (!differs || rebuild(builder, cluster, &result, error));
    yd_section_release(result.section);
    *changed = result.changed;
    if (!ok || !differs) {
        return ok;
    }
    /* Kept even when all are 0, so that an interrupted update still finds the cluster. */
    yd_batch *batch = &builder->access.batch;
    yd_bytes_append(&batch->values, builder->current, sizeof builder->current);
    yd_batch_add(batch, YD_FINGERPRINTS | yd_key_pack(cluster));
    return flush_unless_busy(builder, error);
}

bool yd_builder_reduce(yd_builder *builder, yd_key key, const yd_stain *stale, yd_stain *changed,
                       yd_error *error) {
    outcome children[YD_OCTANTS] = {};
    outcome result = {};
    bool ok = build_parent(builder, key, children, stale, &result, error);
    release_children(children);
    yd_section_release(result.section);
    *changed = result.changed;
    return ok && flush_unless_busy(builder, error);
}

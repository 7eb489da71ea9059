#include "terrain/builder.h"

#include "base/writer.h"
#include "terrain/reduce.h"
#include "terrain/repeats.h"

#include <xxhash.h>

enum { LIKENESS_OF_NOTHING = 1 };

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
    bool built, changed;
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

/* What has been appended to the batch since it had `start` bytes. */
static yd_string bytes_since(yd_builder *builder, size_t start) {
    yd_bytes *values = &builder->access.batch.values;
    YD_RESERVE(*values, 1);
    return (yd_string){(const char *)values->items + start, values->count - start};
}

/* Makes those bytes the section's record, unless they are so already. */
static bool stage(yd_builder *builder, yd_key key, size_t start, outcome *result, yd_error *error) {
    yd_layer_access *access = &builder->access;
    result->built = result->changed = true;
    if (builder->desc.layer_is_sound) {
        if (!yd_cache_get(builder->desc.layer, yd_key_pack(key), &access->record, error)) {
            return false;
        }
        result->changed =
            !yd_strings_equal(bytes_since(builder, start), yd_string_of_bytes(&access->record));
    }
    if (!result->changed) {
        access->batch.values.count = start;
        return true;
    }
    yd_batch_add(&access->batch, yd_key_pack(key));
    if (builder->desc.changes) {
        YD_PUSH(builder->written, key);
    }
    return true;
}

static bool stage_new(yd_builder *builder, yd_key key, outcome *result, yd_error *error) {
    yd_bytes *values = &builder->access.batch.values;
    size_t start = values->count;
    if (result->section) {
        yd_codec_encode(builder->access.codec, result->section, values);
    }
    yd_repeats_offer(&builder->repeats, result->likeness, result->section,
                     bytes_since(builder, start));
    return stage(builder, key, start, result, error);
}

static bool stage_repeat(yd_builder *builder, yd_key key, const yd_repeat *repeat, outcome *result,
                         yd_error *error) {
    yd_bytes *values = &builder->access.batch.values;
    size_t start = values->count;
    yd_bytes_append(values, repeat->bytes, repeat->size);
    result->section = yd_section_retain(repeat->section);
    return stage(builder, key, start, result, error);
}

/* Building */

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
    if (repeat) {
        return stage_repeat(builder, key, repeat, result, error);
    }
    if (is_there) {
        yd_draft_clear(builder->draft);
        if (!feed->fill(feed->context, builder->desc.worker, key, builder->draft, error)) {
            return false;
        }
        result->section = yd_draft_finish_leaf(builder->draft);
    }
    return stage_new(builder, key, result, error);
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

/* Children that were not built are read from the layer. The caller releases them all. */
static bool build_parent(yd_builder *builder, yd_key key, outcome children[YD_OCTANTS],
                         outcome *result, yd_error *error) {
    result->likeness = likeness_above(children, key.level);
    const yd_repeat *repeat = yd_repeats_find(&builder->repeats, result->likeness);
    if (repeat) {
        return stage_repeat(builder, key, repeat, result, error);
    }
    const yd_section *sections[YD_OCTANTS];
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        outcome *child = &children[octant];
        if (!child->built && !yd_layer_read(builder->desc.layer, &builder->access,
                                            yd_key_child(key, octant), &child->section, error)) {
            return false;
        }
        sections[octant] = child->section;
    }
    result->section = yd_reducer_run(builder->reducer, sections, key.level);
    return stage_new(builder, key, result, error);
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
    bool changed = false;
    bool is_there = false;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        ok = rebuild(builder, yd_key_child(key, octant), &children[octant], error);
        changed |= children[octant].changed;
        is_there |= children[octant].likeness != LIKENESS_OF_NOTHING;
    }
    if (ok && changed) {
        ok = build_parent(builder, key, children, result, error);
    } else if (!is_there) {
        *result = (outcome){.built = true, .likeness = LIKENESS_OF_NOTHING};
    }
    release_children(children);
    return ok;
}

static bool survey(yd_builder *builder, yd_key cluster, yd_error *error) {
    const yd_feed *feed = builder->desc.feed;
    uint64_t *current = builder->current;
    if (!yd_pyramid_fingerprints(builder->desc.layer, cluster, builder->stored, error)) {
        return false;
    }
    if (feed->survey_again) {
        memcpy(current, builder->stored, sizeof builder->current);
        return feed->survey_again(feed->context, builder->desc.worker, cluster, current, error);
    }
    memset(current, 0, sizeof builder->current);
    return feed->survey(feed->context, builder->desc.worker, cluster, current, error);
}

bool yd_builder_update_cluster(yd_builder *builder, yd_key cluster, bool *changed,
                               yd_error *error) {
    outcome result = {};
    bool ok = survey(builder, cluster, error) && rebuild(builder, cluster, &result, error);
    yd_section_release(result.section);
    *changed = result.changed;
    if (!ok || memcmp(builder->current, builder->stored, sizeof builder->stored) == 0) {
        return ok;
    }
    /* Kept even when all are 0, so that an interrupted update still finds the cluster. */
    yd_batch *batch = &builder->access.batch;
    yd_bytes_append(&batch->values, builder->current, sizeof builder->current);
    yd_batch_add(batch, YD_FINGERPRINTS | yd_key_pack(cluster));
    return yd_cache_put(builder->desc.layer, batch, error);
}

bool yd_builder_reduce(yd_builder *builder, yd_key key, bool *changed, yd_error *error) {
    outcome children[YD_OCTANTS] = {};
    outcome result = {};
    bool ok = build_parent(builder, key, children, &result, error);
    release_children(children);
    yd_section_release(result.section);
    *changed = result.changed;
    return ok && yd_cache_put(builder->desc.layer, &builder->access.batch, error);
}

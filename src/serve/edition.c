#include "serve/edition.h"

#include "base/numbers.h"
#include "serve/publisher.h"
#include "serve/records.h"

#include <unistd.h>

/* What the last edition left in good order, so that this one need not go over it. */
typedef struct seal {
    uint64_t files; /* a hash of them and of the rules */
    uint64_t map;   /* the stamp of the map that they match, or 0 */
} seal;

struct yd_edition {
    yd_edition_desc desc;
    yd_names *names;
    yd_cache *cache;
    yd_prepared *prepared;
    yd_mask_feed *feed;
    yd_publisher *publisher;
    yd_table unsettled; /* the parents of clusters that have changed */
    seal last_seal;
    bool seal_broken, is_complete;
    atomic_bool lost_map;
};

static bool open_parts(yd_edition *edition, yd_error *error) {
    const yd_edition_desc *desc = &edition->desc;
    edition->cache = yd_cache_open(desc->cache_path, error);
    if (!edition->cache || !yd_cache_begin_writing(edition->cache, error) ||
        !yd_cache_get_fixed(edition->cache, YD_SEAL_RECORD, &edition->last_seal, sizeof(seal),
                            error)) {
        return false;
    }
    edition->prepared =
        yd_prepared_open(desc->site, edition->cache, edition->names, desc->rules, error);
    edition->feed = yd_mask_feed_create(&(yd_mask_feed_desc){
        .map = desc->map,
        .edits = desc->edits,
        .rules = desc->rules,
        .names = edition->names,
        .cache = edition->cache,
        .prepared = edition->prepared,
        .threads = desc->threads,
    });
    edition->publisher = yd_publisher_create(&(yd_publisher_desc){
        desc->site, edition->cache, edition->names, desc->rules->goanna, desc->threads});
    return edition->prepared && yd_prepared_write(edition->prepared, error);
}

yd_edition *yd_edition_open(const yd_edition_desc *desc, yd_error *error) {
    yd_edition *edition = YD_NEW(yd_edition, 1);
    edition->desc = *desc;
    edition->names = yd_names_create();
    /* The last edition may have ended between writing a file and listing it. */
    if (!open_parts(edition, error) || !yd_announce_doubt(desc->site, error)) {
        yd_edition_close(edition);
        return nullptr;
    }
    if (!desc->rules->goanna) {
        yd_remove_tree(desc->site->goanna);
    }
    return edition;
}

void yd_edition_close(yd_edition *edition) {
    if (!edition) {
        return;
    }
    yd_publisher_destroy(edition->publisher);
    yd_mask_feed_destroy(edition->feed, edition->desc.counts);
    yd_prepared_close(edition->prepared);
    yd_cache_close(edition->cache);
    yd_names_destroy(edition->names);
    yd_table_clear(&edition->unsettled);
    free(edition);
}

bool yd_edition_lost_map(const yd_edition *edition) {
    return edition->lost_map || yd_mask_feed_lost_map(edition->feed);
}

uint64_t yd_edition_cache_bytes(const yd_edition *edition) {
    return yd_cache_bytes_on_disk(edition->cache);
}

/* The seal */

static uint64_t hash_of_files(const yd_edition *edition, const yd_census *files) {
    const yd_serve_rules *rules = edition->desc.rules;
    const uint64_t parts[] = {yd_key_of_text(yd_string_of(YD_VERSION)), YD_MASK_VERSION,
                              rules->hash, rules->goanna, files->files_hash};
    return yd_key_of_text((yd_string){(const char *)parts, sizeof parts});
}

static bool break_seal(yd_edition *edition, yd_error *error) {
    bool was_broken = edition->seal_broken;
    edition->seal_broken = true;
    return was_broken || yd_cache_put_one(edition->cache, YD_SEAL_RECORD, nullptr, 0, error);
}

/* Each section above level 0 has the file of its family, and each cluster one for Goanna. */
static bool count_due_files(const yd_edition *edition, size_t *count, yd_error *error) {
    yd_record_keys keys = {};
    bool ok = true;
    *count = 0;
    for (int level = 1; ok && level <= YD_TOP_LEVEL; level++) {
        uint64_t first = yd_key_pack((yd_key){{INT16_MIN, INT16_MIN, INT16_MIN}, level});
        uint64_t last = yd_key_pack((yd_key){{INT16_MAX, INT16_MAX, INT16_MAX}, level});
        keys.count = 0;
        ok = yd_cache_list(edition->cache, first, last, &keys, error);
        *count += keys.count * (edition->desc.rules->goanna && level == YD_CLUSTER_LEVEL ? 2 : 1);
    }
    free(keys.items);
    return ok;
}

bool yd_edition_seal(yd_edition *edition, bool matches_map, yd_error *error) {
    if (!edition->is_complete) {
        return true;
    }
    size_t due = 0;
    if (!yd_edition_settle(edition, error) || !count_due_files(edition, &due, error)) {
        return false;
    }
    yd_census files = {};
    yd_census_of_files(&files, edition->desc.site);
    seal made = {hash_of_files(edition, &files), matches_map ? edition->desc.map_stamp : 0};
    size_t size = files.file_count == due ? sizeof made : 0; /* else some were deleted meanwhile */
    yd_census_destroy(&files);
    edition->seal_broken = false;
    return yd_cache_put_one(edition->cache, YD_SEAL_RECORD, &made, size, error) &&
           yd_cache_commit(edition->cache, error);
}

bool yd_edition_take_census(yd_edition *edition, bool with_files, yd_census *census,
                            yd_error *error) {
    if (with_files) {
        yd_census_of_files(census, edition->desc.site);
        census->doubts_files = hash_of_files(edition, census) != edition->last_seal.files;
    }
    if (with_files && !census->doubts_files) {
        yd_census_destroy(census);
        if (edition->last_seal.map == edition->desc.map_stamp) {
            return true;
        }
    }
    if (!yd_census_of_map(census, edition->desc.map, error)) {
        edition->lost_map = true;
        return false;
    }
    return yd_pyramid_list_clusters(edition->cache, &census->clusters, error);
}

/* Updates */

/* A section is rebuilt just when one of its children is, so those name the families too. */
static bool publish(yd_edition *edition, const yd_changes *changes, yd_table *parents,
                    yd_error *error) {
    for (size_t i = 0; i < changes->keys.count; i++) {
        if (changes->keys.items[i].level > 0) {
            yd_keys_put(parents, changes->keys.items[i]);
        }
    }
    for (size_t i = 0; i < parents->capacity; i++) {
        yd_key parent = yd_key_unpack(parents->entries[i].key);
        if (parents->entries[i].key && parent.level == YD_CLUSTER_LEVEL) {
            yd_keys_put(&edition->unsettled, yd_key_parent(parent));
        }
    }
    return yd_cache_commit(edition->cache, error) && yd_prepared_write(edition->prepared, error) &&
           yd_publish(edition->publisher, parents, error);
}

static void put_families_within(const yd_table *clusters, yd_table *parents) {
    for (size_t i = 0; i < clusters->capacity; i++) {
        yd_key cluster = yd_key_unpack(clusters->entries[i].key);
        for (int octant = 0; clusters->entries[i].key && octant < YD_OCTANTS; octant++) {
            yd_keys_put(parents, yd_key_child(cluster, octant));
            yd_keys_put(parents, cluster);
        }
    }
}

bool yd_edition_update(yd_edition *edition, yd_table *clusters, bool checks_files,
                       yd_error *error) {
    if (clusters->count == 0) {
        return true;
    }
    yd_table parents = {};
    if (checks_files) {
        put_families_within(clusters, &parents);
    }
    yd_changes changes = {};
    yd_pyramid_desc desc = {.threads = edition->desc.threads, .changes = &changes};
    yd_feed feed = yd_mask_feed_calls(edition->feed);
    bool ok =
        break_seal(edition, error) &&
        yd_pyramid_update_clusters(edition->cache, edition->names, &feed, &desc, clusters, error) &&
        publish(edition, &changes, &parents, error);
    yd_table_clear(clusters);
    yd_table_clear(&parents);
    free(changes.keys.items);
    return ok;
}

static bool settle(yd_edition *edition, yd_table *parents, yd_error *error) {
    yd_changes changes = {};
    yd_pyramid_desc desc = {.threads = edition->desc.threads, .changes = &changes};
    bool ok = yd_pyramid_update_above(edition->cache, edition->names, &desc, &edition->unsettled,
                                      error) &&
              publish(edition, &changes, parents, error);
    yd_table_clear(parents);
    free(changes.keys.items);
    return ok;
}

bool yd_edition_settle(yd_edition *edition, yd_error *error) {
    /* Until a new cache has caught up, it would shrink the horizon that the old files hold. */
    bool waits = yd_prepared_outlived_cache(edition->prepared);
    return waits || edition->unsettled.count == 0 || settle(edition, &(yd_table){}, error);
}

bool yd_edition_complete(yd_edition *edition, yd_census *census, yd_error *error) {
    for (size_t i = 0; i < census->litter.count; i++) {
        unlink(census->litter.items[i]); /* the mod reads none of these, so one may stay */
    }
    edition->is_complete =
        settle(edition, &census->families, error) && yd_prepared_complete(edition->prepared, error);
    return edition->is_complete;
}

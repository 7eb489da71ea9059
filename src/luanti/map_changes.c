/* Finds what has been saved. SQLite can say so cheaply, and PostgreSQL after a scan of its table.
 * LevelDB and Redis cannot, so their blocks are hashed, and compared with the last time's. */
#include "base/numbers.h"
#include "luanti/map_parts.h"

#include <xxhash.h>

constexpr double LOOK_PERIOD_S = 0.5;
constexpr double REST_PER_SECOND_OF_WORK = 9;

typedef struct listener {
    yd_block_visitor *visit;
    void *context;
} listener;

/* Digests */

static void digest_block(void *cubes, yd_block_position position, const void *data, size_t size) {
    uint64_t key = yd_cube_key(position);
    uint64_t share = yd_scatter(XXH3_64bits(data, size) + (uint64_t)yd_place_in_cube(position));
    yd_set_cube_value(cubes, key, yd_cube_value(cubes, key) + share);
}

/* Visits every place in each cube of `these` that `those` lacks, or has otherwise. */
static void visit_differences(const yd_table *these, const yd_table *those, listener to) {
    for (size_t i = 0; i < these->capacity; i++) {
        uint64_t key = these->entries[i].key;
        if (key && these->entries[i].value != yd_table_get(those, key)) {
            yd_block_position corner = yd_block_of_key((int64_t)key - 1 - YD_BLOCK_KEY_BIAS);
            const int *at = corner.at;
            for (int place = 0; place < 64; place++) {
                yd_block_position block = {
                    {at[0] + place % 4, at[1] + place / 4 % 4, at[2] + place / 16}};
                to.visit(to.context, block, nullptr, 0);
            }
        }
    }
}

/* `stamp` is from before the sweep, so that whatever that misses is looked for again. */
static bool renew_digests(yd_map_reader *reader, int part, uint64_t stamp, listener to,
                          yd_error *error) {
    yd_map_watch *watch = &reader->watches[part];
    yd_table digests = {};
    yd_map_sweep_desc desc = {
        .threads = 1, .visit = digest_block, .contexts = (void *[]){&digests}};
    bool ok = reader->map->parts[part].backend->sweep(yd_map_borrow_link(reader, part), &desc,
                                                      &(bool){}, error);
    yd_map_return_link(reader, part);
    if (!ok) {
        yd_table_clear(&digests);
        return false;
    }
    if (to.visit) {
        visit_differences(&digests, &watch->digests, to);
        visit_differences(&watch->digests, &digests, to);
    }
    yd_table_clear(&watch->digests);
    watch->digests = digests;
    watch->digests_stamp = stamp;
    return true;
}

/* One part */

/* Gives a stamp of 0 for a part that is absent, if the map has another. */
static bool look(yd_map_reader *reader, int part, yd_map_moment *now, yd_error *error) {
    return yd_map_look_at_part(reader, part, now, error) == YD_MAP_FOUND ||
           reader->map->parts[part].absent;
}

static bool mark_part(yd_map_reader *reader, int part, yd_map_moment *now, yd_error *error) {
    const yd_map_backend *backend = reader->map->parts[part].backend;
    bool ok = look(reader, part, now, error);
    if (ok && now->stamp != 0 && backend->mark) {
        ok = backend->mark(yd_map_borrow_link(reader, part), now, error);
        yd_map_return_link(reader, part);
    } else if (ok && now->stamp != 0 && !backend->list_since) {
        ok = renew_digests(reader, part, now->stamp, (listener){}, error);
    }
    return ok;
}

static bool ask_backend(yd_map_reader *reader, int part, yd_map_moment *mark, listener to,
                        yd_error *error) {
    bool ok = reader->map->parts[part].backend->list_since(yd_map_borrow_link(reader, part), mark,
                                                           to.visit, to.context, error);
    yd_map_return_link(reader, part);
    return ok;
}

static bool list_changes(yd_map_reader *reader, int part, yd_map_moment *mark,
                         const yd_map_moment *now, listener to, yd_error *error) {
    bool compares = !reader->map->parts[part].backend->list_since;
    if (mark->stamp == 0 || now->stamp == 0 ||
        (compares && reader->watches[part].digests_stamp != mark->stamp)) {
        yd_map_moment fresh;
        if (!mark_part(reader, part, &fresh, error)) {
            return false;
        }
        *mark = fresh;
        mark->lost = true;
    } else if (!compares) {
        return ask_backend(reader, part, mark, to, error);
    } else if (renew_digests(reader, part, now->stamp, to, error)) {
        *mark = *now;
    } else {
        return false;
    }
    return true;
}

static bool follow_part(yd_map_reader *reader, int part, yd_map_moment *mark, listener to,
                        yd_error *error) {
    yd_map_watch *watch = &reader->watches[part];
    mark->lost = false;
    if (reader->map->parts[part].backend->mark && mark->stamp != 0) {
        return ask_backend(reader, part, mark, to, error);
    }
    double began_s = yd_now_s();
    if (began_s < watch->looks_s) {
        return true;
    }
    yd_map_moment now;
    if (!look(reader, part, &now, error)) {
        return false;
    }
    watch->looks_s = began_s + LOOK_PERIOD_S;
    if (now.stamp == mark->stamp || began_s < watch->lists_s) {
        return true;
    }
    bool ok = list_changes(reader, part, mark, &now, to, error);
    watch->lists_s = ok ? yd_now_s() + (yd_now_s() - began_s) * REST_PER_SECOND_OF_WORK : 0;
    return ok;
}

/* The whole map */

bool yd_map_mark(yd_map_reader *reader, yd_map_bookmark *mark, yd_error *error) {
    *mark = (yd_map_bookmark){};
    bool ok = true;
    for (int i = 0; ok && i < reader->map->part_count; i++) {
        ok = mark_part(reader, i, &mark->parts[i], error);
    }
    mark->stamp = yd_map_stamp_of(reader->map, mark->parts);
    return ok;
}

bool yd_map_list_since(yd_map_reader *reader, yd_map_bookmark *mark, yd_block_visitor *visit,
                       void *context, yd_error *error) {
    bool ok = true;
    mark->lost = false;
    for (int i = 0; ok && i < reader->map->part_count; i++) {
        ok = follow_part(reader, i, &mark->parts[i], (listener){visit, context}, error);
        mark->lost |= mark->parts[i].lost;
    }
    mark->stamp = yd_map_stamp_of(reader->map, mark->parts);
    return ok;
}

#include "serve/publisher.h"

#include "base/files.h"
#include "far/lines.h"
#include "serve/goanna_files.h"
#include "serve/site_files.h"
#include "terrain/pyramid.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/random.h>

constexpr size_t MAX_CHANGES_BYTES = YD_MIB;

typedef struct worker_state {
    yd_bytes children[YD_OCTANTS], file;
    yd_goanna_preparer *goanna;
    yd_goanna_changes blocks;
    yd_bytes news; /* lines for `changes` */
} worker_state;

struct yd_publisher {
    yd_publisher_desc desc;
    worker_state *workers;
    const yd_key *jobs;
};

yd_publisher *yd_publisher_create(const yd_publisher_desc *desc) {
    yd_publisher *publisher = YD_NEW(yd_publisher, 1);
    publisher->desc = *desc;
    publisher->workers = YD_NEW(worker_state, (size_t)desc->threads);
    return publisher;
}

void yd_publisher_destroy(yd_publisher *publisher) {
    if (!publisher) {
        return;
    }
    for (int i = 0; i < publisher->desc.threads; i++) {
        worker_state *worker = &publisher->workers[i];
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            free(worker->children[octant].items);
        }
        yd_goanna_preparer_destroy(worker->goanna);
        free(worker->file.items);
        free(worker->blocks.items);
        free(worker->news.items);
    }
    free(publisher->workers);
    free(publisher);
}

/* Files */

/* Leaves the file empty if nothing is known of any child. */
static bool make_family(yd_cache *masked, worker_state *worker, yd_key parent, yd_error *error) {
    bool any = false;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_bytes *child = &worker->children[octant];
        if (!yd_cache_get(masked, yd_key_pack(yd_key_child(parent, octant)), child, error)) {
            return false;
        }
        any |= child->count > 0;
    }
    worker->file.count = 0;
    for (int octant = 0; any && octant < YD_OCTANTS; octant++) {
        yd_hash_write(&worker->file, yd_string_of_bytes(&worker->children[octant]));
        yd_write_u8(&worker->file, octant + 1 < YD_OCTANTS ? ' ' : '\n');
    }
    for (int octant = 0; any && octant < YD_OCTANTS; octant++) {
        yd_line_write(&worker->file, yd_string_of_bytes(&worker->children[octant]));
    }
    return true;
}

static bool publish_family(const yd_publisher_desc *desc, worker_state *worker, yd_key parent,
                           yd_error *error) {
    char *path = yd_site_family_path(desc->site, parent);
    bool changed = false;
    bool ok = make_family(desc->masked, worker, parent, error) &&
              yd_update_file(path, &worker->file, &changed, error);
    if (ok && changed) {
        yd_write_format(&worker->news, "family %d %d %d %d\n", parent.level, parent.at[YD_X],
                        parent.at[YD_Y], parent.at[YD_Z]);
    }
    free(path);
    return ok;
}

static bool publish_for_goanna(const yd_publisher_desc *desc, worker_state *worker, yd_key cluster,
                               yd_error *error) {
    if (!worker->goanna) {
        worker->goanna = yd_goanna_preparer_create(desc->site->goanna, desc->masked, desc->names);
    }
    worker->blocks.count = 0;
    bool ok = yd_goanna_prepare(worker->goanna, cluster, &worker->blocks, error);
    for (size_t i = 0; i < worker->blocks.count; i++) {
        const int *at = worker->blocks.items[i].at;
        yd_write_format(&worker->news, "block %d %d %d\n", at[YD_X], at[YD_Y], at[YD_Z]);
    }
    return ok;
}

static bool publish_one(void *context, int number, size_t job, yd_error *error) {
    const yd_publisher *publisher = context;
    const yd_publisher_desc *desc = &publisher->desc;
    worker_state *worker = &publisher->workers[number];
    yd_key parent = publisher->jobs[job];
    bool has_replies = desc->goanna && parent.level == YD_CLUSTER_LEVEL;
    return publish_family(desc, worker, parent, error) &&
           (!has_replies || publish_for_goanna(desc, worker, parent, error));
}

/* Changes */

bool yd_announce_doubt(const yd_site *site, yd_error *error) {
    uint64_t word = 0;
    if (getrandom(&word, sizeof word, 0) != sizeof word) {
        return yd_fail(error, "cannot get random bytes: %s", strerror(errno));
    }
    char *line = yd_format("%016" PRIx64 "\n", word);
    bool ok = yd_write_bytes_to_file(site->changes, line, strlen(line), error);
    free(line);
    return ok;
}

static bool announce(const yd_site *site, const yd_bytes *news, yd_error *error) {
    if (news->count == 0) {
        return true;
    }
    uint64_t size = yd_file_size(site->changes);
    if (size == 0 || size + news->count > MAX_CHANGES_BYTES) {
        return yd_announce_doubt(site, error);
    }
    FILE *file = fopen(site->changes, "abe");
    bool written = file && fwrite(news->items, news->count, 1, file) == 1;
    bool closed = file && fclose(file) == 0;
    return (written && closed) ||
           yd_fail(error, "%s: cannot write: %s; make room", site->changes, strerror(errno));
}

static void gather_news(const yd_publisher *publisher, yd_bytes *news) {
    for (int i = 0; i < publisher->desc.threads; i++) {
        yd_bytes *own = &publisher->workers[i].news;
        yd_bytes_append(news, own->items, own->count);
        own->count = 0;
    }
}

/* It goes level by level, so that whoever sees a new parent finds its children there. */
bool yd_publish(yd_publisher *publisher, yd_table *parents, yd_error *error) {
    yd_keys keys = {};
    yd_bytes news = {};
    yd_keys_take_sorted(parents, &keys);
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < keys.count; first = end) {
        while (end < keys.count && keys.items[end].level == keys.items[first].level) {
            end++;
        }
        publisher->jobs = &keys.items[first];
        ok = yd_jobs_run(
            &(yd_jobs){end - first, publisher->desc.threads, publish_one, publisher, {}}, error);
        gather_news(publisher, &news);
    }
    ok = ok && announce(publisher->desc.site, &news, error);
    free(keys.items);
    free(news.items);
    return ok;
}

#include "terrain/terrain.h"

#include "base/table.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct remembered {
    TAILQ_ENTRY(remembered) by_use;
    uint64_t key;
    const yd_section *section; /* may be null: that is worth remembering too */
} remembered;

struct yd_terrain {
    yd_terrain_desc desc;
    pthread_mutex_t mutex; /* guards the rest */
    yd_table by_key;
    TAILQ_HEAD(, remembered) by_use; /* the longest unused first */
    size_t bytes;
    uint64_t era; /* counts calls to yd_terrain_forget */
};

struct yd_terrain_reader {
    yd_terrain *terrain;
    yd_layer_access access;
    yd_draft *draft;
};

yd_terrain *yd_terrain_create(const yd_terrain_desc *desc) {
    yd_terrain *terrain = YD_NEW(yd_terrain, 1);
    terrain->desc = *desc;
    pthread_mutex_init(&terrain->mutex, nullptr);
    TAILQ_INIT(&terrain->by_use);
    return terrain;
}

static size_t cost_of(const yd_section *section) {
    return yd_section_bytes(section) + sizeof(remembered) + 2 * sizeof(yd_table_entry);
}

static void drop(yd_terrain *terrain, remembered *entry) {
    TAILQ_REMOVE(&terrain->by_use, entry, by_use);
    yd_table_remove(&terrain->by_key, entry->key);
    terrain->bytes -= cost_of(entry->section);
    yd_section_release(entry->section);
    free(entry);
}

static void shrink_to(yd_terrain *terrain, size_t bytes) {
    remembered *oldest = TAILQ_FIRST(&terrain->by_use);
    while (oldest && terrain->bytes > bytes) {
        remembered *next = TAILQ_NEXT(oldest, by_use);
        drop(terrain, oldest);
        oldest = next;
    }
}

void yd_terrain_forget(yd_terrain *terrain, const yd_changes *changes) {
    pthread_mutex_lock(&terrain->mutex);
    if (changes->unlisted) {
        shrink_to(terrain, 0);
    }
    for (size_t i = 0; i < changes->keys.count; i++) {
        remembered *entry = yd_table_get(&terrain->by_key, yd_key_pack(changes->keys.items[i]));
        if (entry) {
            drop(terrain, entry);
        }
    }
    terrain->era++;
    pthread_mutex_unlock(&terrain->mutex);
}

void yd_terrain_destroy(yd_terrain *terrain) {
    if (terrain) {
        shrink_to(terrain, 0);
        yd_table_clear(&terrain->by_key);
        pthread_mutex_destroy(&terrain->mutex);
        free(terrain);
    }
}

yd_terrain_reader *yd_terrain_reader_create(yd_terrain *terrain) {
    yd_terrain_reader *reader = YD_NEW(yd_terrain_reader, 1);
    reader->terrain = terrain;
    reader->access = yd_layer_access_create(terrain->desc.names);
    reader->draft = yd_draft_create();
    return reader;
}

void yd_terrain_reader_destroy(yd_terrain_reader *reader) {
    if (reader) {
        yd_layer_access_destroy(&reader->access);
        yd_draft_destroy(reader->draft);
        free(reader);
    }
}

static bool recall(yd_terrain *terrain, yd_key key, const yd_section **section, uint64_t *era) {
    pthread_mutex_lock(&terrain->mutex);
    remembered *found = yd_table_get(&terrain->by_key, yd_key_pack(key));
    if (found) {
        TAILQ_REMOVE(&terrain->by_use, found, by_use);
        TAILQ_INSERT_TAIL(&terrain->by_use, found, by_use);
        *section = yd_section_retain(found->section);
    }
    *era = terrain->era;
    pthread_mutex_unlock(&terrain->mutex);
    return found != nullptr;
}

/* A section that was read in an earlier era may already be out of date, and is not kept. */
static void remember(yd_terrain *terrain, yd_key key, const yd_section *section, uint64_t era) {
    pthread_mutex_lock(&terrain->mutex);
    if (era == terrain->era && !yd_table_get(&terrain->by_key, yd_key_pack(key))) {
        remembered *added = YD_NEW(remembered, 1);
        added->key = yd_key_pack(key);
        added->section = yd_section_retain(section);
        yd_table_put(&terrain->by_key, added->key, added);
        TAILQ_INSERT_TAIL(&terrain->by_use, added, by_use);
        terrain->bytes += cost_of(section);
        shrink_to(terrain, terrain->desc.budget_bytes);
    }
    pthread_mutex_unlock(&terrain->mutex);
}

static bool read_layers(yd_terrain_reader *reader, yd_key key, const yd_section **section,
                        yd_error *error) {
    yd_cache *const *layers = reader->terrain->desc.layers;
    for (int i = 0; i < YD_MAX_LAYERS && layers[i]; i++) {
        const yd_section *over = *section;
        const yd_section *under = nullptr;
        bool ok = yd_layer_read(layers[i], &reader->access, key, &under, error);
        *section = ok ? yd_compose(reader->draft, over, under) : nullptr;
        yd_section_release(over);
        yd_section_release(under);
        if (!ok) {
            return false;
        }
    }
    return true;
}

/* `*section` is that of the layers, and is replaced. */
static bool add_horizon(yd_terrain_reader *reader, yd_key key, const yd_section **section,
                        yd_error *error) {
    yd_horizon *horizon = reader->terrain->desc.horizon;
    yd_precedence precedence = horizon ? yd_horizon_precedence(horizon) : (yd_precedence){};
    if (!horizon || precedence.withdrawn) {
        return true;
    }
    const yd_section *blocks = *section;
    const yd_section *far = nullptr;
    yd_section_query query = {key, blocks && blocks->summary.children, &reader->access,
                              reader->draft};
    bool ok = yd_horizon_read(horizon, &query, &far, error);
    *section = ok ? yd_compose_with_far(reader->draft, key, blocks, far, &precedence) : nullptr;
    yd_section_release(blocks);
    yd_section_release(far);
    return ok;
}

/* `*section` is all that is real, and is replaced. */
static bool add_prediction(yd_terrain_reader *reader, yd_key key, const yd_section **section,
                           yd_error *error) {
    const yd_provider *provider = &reader->terrain->desc.provider;
    if (!provider->read) {
        return true;
    }
    const yd_section *real = *section;
    const yd_section *predicted = nullptr;
    yd_section_query query = {key, real && real->summary.children, &reader->access, reader->draft};
    bool ok = provider->read(provider->context, &query, &predicted, error);
    *section = ok ? yd_compose(reader->draft, real, predicted) : nullptr;
    yd_section_release(real);
    yd_section_release(predicted);
    return ok;
}

bool yd_terrain_read(yd_terrain_reader *reader, yd_key key, const yd_section **section,
                     yd_error *error) {
    uint64_t era = 0;
    *section = nullptr;
    if (recall(reader->terrain, key, section, &era)) {
        return true;
    }
    if (!read_layers(reader, key, section, error) || !add_horizon(reader, key, section, error) ||
        !add_prediction(reader, key, section, error)) {
        return false;
    }
    remember(reader->terrain, key, *section, era);
    return true;
}

bool yd_terrain_holds(yd_terrain *terrain, unsigned *holds, yd_error *error) {
    yd_terrain_reader *reader = yd_terrain_reader_create(terrain);
    bool ok = true;
    *holds = 0;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        const yd_section *root = nullptr;
        ok = yd_terrain_read(reader, yd_key_root(octant), &root, error);
        *holds |= root ? root->summary.holds : 0;
        yd_section_release(root);
    }
    yd_terrain_reader_destroy(reader);
    return ok;
}

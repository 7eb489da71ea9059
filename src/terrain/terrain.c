#include "terrain/terrain.h"

#include "base/memo.h"
#include "base/writer.h"
#include "terrain/frames.h"

struct yd_terrain {
    yd_terrain_desc desc;
    yd_memo *sections; /* some are null: that is worth remembering too */
    atomic_bool shows_frames;
};

struct yd_terrain_reader {
    yd_terrain *terrain;
    yd_layer_access access;
    yd_draft *draft;
    yd_packer packer;
    yd_tops tops;
};

yd_terrain *yd_terrain_create(const yd_terrain_desc *desc) {
    yd_terrain *terrain = YD_NEW(yd_terrain, 1);
    terrain->desc = *desc;
    terrain->sections = yd_memo_create(desc->budget_bytes);
    return terrain;
}

void yd_terrain_forget(yd_terrain *terrain, const yd_changes *changes) {
    if (changes->unlisted) {
        yd_memo_forget_all(terrain->sections);
    }
    for (size_t i = 0; i < changes->keys.count; i++) {
        yd_memo_forget(terrain->sections, yd_key_pack(changes->keys.items[i]));
    }
}

void yd_terrain_show_frames(yd_terrain *terrain, bool shown) { terrain->shows_frames = shown; }

bool yd_terrain_shows_frames(const yd_terrain *terrain) { return terrain->shows_frames; }

void yd_terrain_destroy(yd_terrain *terrain) {
    if (terrain) {
        yd_memo_destroy(terrain->sections);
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
        yd_packer_destroy(&reader->packer);
        free(reader);
    }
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
    *section = ok ? yd_compose_with_prediction(reader->draft, real, predicted) : nullptr;
    yd_section_release(real);
    yd_section_release(predicted);
    return ok;
}

/* `*section` is replaced. */
static void resolve_frames(const yd_terrain *terrain, const yd_section **section) {
    const yd_section *stored = *section;
    *section = yd_resolve_frames(stored, terrain->desc.names, terrain->shows_frames);
    yd_section_release(stored);
}

typedef struct reading {
    yd_terrain_reader *reader;
    yd_key key;
    yd_error *error;
} reading;

static void release(void *section) { yd_section_release(section); }

static bool compose_all(void *context, yd_memento *made) {
    const reading *job = context;
    const yd_section *section = nullptr;
    bool ok = read_layers(job->reader, job->key, &section, job->error) &&
              add_horizon(job->reader, job->key, &section, job->error) &&
              add_prediction(job->reader, job->key, &section, job->error);
    if (job->key.level == 0) {
        resolve_frames(job->reader->terrain, &section);
    }
    *made = (yd_memento){(void *)section, yd_section_bytes(section), release};
    return ok;
}

bool yd_terrain_read(yd_terrain_reader *reader, yd_key key, const yd_section **section,
                     yd_error *error) {
    yd_memo *sections = reader->terrain->sections;
    reading job = {reader, key, error};
    const yd_memento *found = yd_memo_borrow(sections, yd_key_pack(key), compose_all, &job);
    *section = found ? yd_section_retain(found->value) : nullptr;
    if (found) {
        yd_memo_give_back(sections, found);
    }
    return found != nullptr;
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

bool yd_terrain_digest(yd_terrain *terrain, yd_key low, yd_key high, uint64_t *sum,
                       yd_error *error) {
    yd_cache *const *layers = terrain->desc.layers;
    bool ok = true;
    for (int i = 0; i < YD_MAX_LAYERS && layers[i]; i++) {
        for (int z = low.at[YD_Z]; ok && z <= high.at[YD_Z]; z++) {
            yd_key first = {{low.at[YD_X], INT16_MIN, z}, low.level};
            yd_key last = {{high.at[YD_X], INT16_MAX, z}, low.level};
            ok = yd_cache_digest(layers[i], yd_key_pack(first), yd_key_pack(last), sum, error);
        }
    }
    return ok;
}

const yd_skim *yd_terrain_skim(const yd_terrain_reader *reader) {
    return reader->terrain->desc.skim;
}

bool yd_terrain_read_tops(yd_terrain_reader *reader, yd_key square, const yd_tops **tops,
                          yd_error *error) {
    const yd_terrain_desc *desc = &reader->terrain->desc;
    yd_bytes *record = &reader->access.record;
    if (!yd_cache_get(desc->layers[0], yd_skim_record(square), record, error)) {
        return false;
    }
    *tops = record->count > 0 ? &reader->tops : nullptr;
    return !*tops ||
           yd_tops_decode(&reader->tops, desc->names, &reader->packer,
                          yd_string_of_bytes(record)) ||
           yd_cache_condemn(desc->layers[0], error);
}

/* race.c: eight runners take lookups from two queues. Finding an asset and making it ready comes
 * before decoding any in full. */
#include "base/writer.h"
#include "region/race_parts.h"
#include "region/stand_in.h"
#include "region/texture.h"
#include "region/uuid.h"

/* Over the 8 m of a material, 1,024 pixels are 8 mm each. */
enum { MAX_SIDE = 1024, MIN_SIDE = 16, PICTURES_MIB = 128 };

/* A decode takes a core, and several times its picture's memory. Even a first one may be large,
 * since not every file has levels. */
enum { MAX_COARSE_DECODES = 2, MAX_REFINING = 2, TO_REFINE_MIB = 64 };

/* The lookup of that id as that kind, which is started if it is new. */
static yd_asset_lookup *enter(yd_race *race, yd_uuid id, yd_asset_kind kind) {
    uint64_t key = yd_asset_key(id, kind);
    yd_asset_lookup *lookup = yd_table_get(&race->lookups, key);
    if (!lookup) {
        lookup = YD_NEW(yd_asset_lookup, 1);
        *lookup = (yd_asset_lookup){.id = id, .kind = kind};
        yd_table_put(&race->lookups, key, lookup);
        TAILQ_INSERT_TAIL(&race->to_find, lookup, queued);
    }
    return lookup;
}

void yd_race_show(yd_race *race, yd_asset_lookup *texture, yd_bitmap *bitmap) {
    yd_crew_lock(&race->crew);
    yd_shared_bitmap *coarser = texture->picture;
    texture->picture = yd_shared_bitmap_create(bitmap);
    texture->has_arrived = true;
    yd_crew_unlock(&race->crew);
    yd_shared_bitmap_release(coarser);
}

void yd_race_load(yd_race *race, yd_asset_lookup *lookup, const yd_layer_material *material,
                  bool is_damaged) {
    yd_crew_lock(&race->crew);
    lookup->is_damaged = is_damaged;
    lookup->material = material->layer;
    lookup->has_arrived = true;
    /* First those that a map waits for. */
    static constexpr int ORDER[] = {YD_BASE_COLOUR_MAP, YD_EMISSIVE_MAP, YD_NORMAL_MAP, YD_ORM_MAP};
    for (size_t i = 0; i < YD_COUNT(ORDER); i++) {
        if (!yd_uuid_is_null(material->maps[ORDER[i]])) {
            lookup->maps[ORDER[i]] = enter(race, material->maps[ORDER[i]], YD_TEXTURE_ASSET);
        }
    }
    yd_crew_unlock(&race->crew);
}

static bool is_settled(const yd_race *race) {
    return race->settled_count == race->estate->regions.count;
}

/* A region that has settled stays so. */
static void count_settled(yd_race *race) {
    while (!is_settled(race) && yd_layers_decide(&race->entrants[race->settled_count]).is_settled) {
        race->settled_count++;
        if (is_settled(race) && !race->crew.stopping) {
            yd_race_report(race);
        }
    }
    if (is_settled(race) && race->service) {
        yd_asset_service_cancel(race->service);
    }
}

/* These two let go of the lock while they work. */

static void find_next(yd_race *race) {
    yd_asset_lookup *lookup = TAILQ_FIRST(&race->to_find);
    TAILQ_REMOVE(&race->to_find, lookup, queued);
    yd_crew_unlock(&race->crew);
    yd_race_search(race, lookup, &lookup->file);
    yd_crew_lock(&race->crew);
    lookup->is_over = lookup->file.count == 0;
    if (!lookup->is_over) {
        race->bytes_to_refine += lookup->file.count;
        TAILQ_INSERT_TAIL(&race->to_refine, lookup, queued);
    }
}

static void refine_next(yd_race *race) {
    yd_asset_lookup *lookup = TAILQ_FIRST(&race->to_refine);
    TAILQ_REMOVE(&race->to_refine, lookup, queued);
    race->refining++;
    yd_crew_unlock(&race->crew);
    yd_bitmap *bitmap = yd_texture_asset_decode(yd_string_of_bytes(&lookup->file), race->max_side);
    if (bitmap) {
        yd_race_show(race, lookup, bitmap);
    }
    free(lookup->file.items);
    yd_crew_lock(&race->crew);
    race->refining--;
    race->bytes_to_refine -= lookup->file.count;
    lookup->file = (yd_bytes){};
    lookup->is_over = true;
}

static void *run(void *argument) {
    yd_race *race = argument;
    yd_thread_yield_to_frames();
    yd_crew_lock(&race->crew);
    while (!race->crew.stopping && !is_settled(race)) {
        if (!TAILQ_EMPTY(&race->to_find) && race->bytes_to_refine < TO_REFINE_MIB * YD_MIB) {
            find_next(race);
        } else if (!TAILQ_EMPTY(&race->to_refine) && race->refining < MAX_REFINING) {
            refine_next(race);
        } else {
            yd_crew_wait(&race->crew);
            continue;
        }
        count_settled(race);
        yd_crew_wake(&race->crew);
    }
    yd_crew_unlock(&race->crew);
    return nullptr;
}

static void enter_regions(yd_race *race) {
    race->entrants = YD_NEW(yd_entrant, race->estate->regions.count);
    for (size_t i = 0; i < race->estate->regions.count; i++) {
        for (int layer = 0; layer < YD_LAYERS; layer++) {
            yd_uuid id = race->estate->regions.items[i].layers[layer];
            id = yd_uuid_is_null(id) ? yd_default_layer_id(layer) : id;
            race->entrants[i].textures[layer] = enter(race, id, YD_TEXTURE_ASSET);
            race->entrants[i].materials[layer] = enter(race, id, YD_MATERIAL_ASSET);
        }
    }
}

/* Allows for each id to be a material with all its maps, so that no picture's size depends on the
 * order in which they arrive. */
static int side_for(size_t id_count) {
    size_t side = MAX_SIDE;
    while (side > MIN_SIDE &&
           id_count * YD_LAYER_MAPS * side * side * sizeof(yd_pixel) > PICTURES_MIB * YD_MIB) {
        side /= 2;
    }
    return (int)side;
}

static bool open_places(yd_race *race, const yd_race_desc *desc, yd_error *error) {
    if (desc->folder) {
        race->folder = yd_asset_folder_open(desc->folder, error);
        if (!race->folder) {
            return false;
        }
    }
    if (desc->service_url) {
        race->service = yd_asset_service_open(desc->service_url, desc->patience_s, error);
    }
    return !desc->service_url || race->service;
}

yd_race *yd_race_start(const yd_estate *estate, const yd_race_desc *desc, yd_error *error) {
    yd_race *race = YD_NEW(yd_race, 1);
    race->estate = estate;
    yd_crew_init(&race->crew);
    sem_init(&race->coarse_turns, 0, MAX_COARSE_DECODES);
    TAILQ_INIT(&race->to_find);
    TAILQ_INIT(&race->to_refine);
    enter_regions(race);
    race->max_side = side_for(race->lookups.count / 2);
    if (!open_places(race, desc, error) ||
        !yd_crew_start(&race->crew, YD_RACE_RUNNERS, run, race, error)) {
        yd_race_stop(race);
        return nullptr;
    }
    yd_stand_in(0); /* so that no frame has to wait while they are drawn */
    return race;
}

void yd_race_stop(yd_race *race) {
    if (!race) {
        return;
    }
    race->crew.stopping = true; /* first, so that what is cancelled is not reported missing */
    if (race->service) {
        yd_asset_service_cancel(race->service);
    }
    yd_crew_destroy(&race->crew);
    for (size_t i = 0; i < race->estate->regions.count; i++) {
        yd_layers_release(race->entrants[i].layers);
    }
    for (size_t i = 0; i < race->lookups.capacity; i++) {
        if (race->lookups.entries[i].key) {
            yd_asset_lookup *lookup = race->lookups.entries[i].value;
            yd_shared_bitmap_release(lookup->picture);
            free(lookup->file.items);
        }
    }
    yd_table_free_values(&race->lookups);
    yd_asset_service_close(race->service);
    yd_asset_folder_close(race->folder);
    sem_destroy(&race->coarse_turns);
    free(race->entrants);
    free(race);
}

const yd_layers *yd_race_layers(yd_race *race, size_t region) {
    assert(region < race->estate->regions.count);
    yd_crew_lock(&race->crew);
    const yd_layers *layers = yd_layers_share(&race->entrants[region], &race->revision);
    yd_crew_unlock(&race->crew);
    return layers;
}

void yd_race_wait(yd_race *race) {
    yd_crew_lock(&race->crew);
    while (!is_settled(race)) {
        yd_crew_wait(&race->crew);
    }
    yd_crew_unlock(&race->crew);
}

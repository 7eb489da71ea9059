/* race_parts.h: what the files of the race share. Nothing else includes it. */
#ifndef YD_RACE_PARTS_H
#define YD_RACE_PARTS_H

#include "base/crew.h"
#include "base/table.h"
#include "region/asset_folder.h"
#include "region/material.h"
#include "region/race.h"
#include "region/service.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/queue.h>

enum { YD_RACE_RUNNERS = 2 * YD_LAYERS };

/* A decoded texture, which lasts until the last of its holders lets go. */
typedef struct yd_shared_bitmap {
    atomic_int holders;
    yd_bitmap *bitmap;
} yd_shared_bitmap;

yd_shared_bitmap *yd_shared_bitmap_create(yd_bitmap *bitmap); /* takes it */
void yd_shared_bitmap_release(yd_shared_bitmap *shared);      /* accepts null */

/* One id, looked up as one kind, for every region and material that names it. */
typedef struct yd_asset_lookup {
    yd_uuid id;
    yd_asset_kind kind;
    bool has_arrived; /* a texture is ready, or a material is loaded */
    bool is_damaged;  /* a material is loaded, but could not be parsed */
    bool is_over;     /* nothing more will come of it */
    yd_shared_bitmap *picture;
    yd_bytes file; /* of a texture that waits to be decoded in full */
    yd_layer material;
    struct yd_asset_lookup *maps[YD_LAYER_MAPS]; /* null where the material has none */
    TAILQ_ENTRY(yd_asset_lookup) queued;
} yd_asset_lookup;

typedef TAILQ_HEAD(yd_asset_lookup_queue, yd_asset_lookup) yd_asset_lookup_queue;

/* What one region waits for. */
typedef struct yd_entrant {
    const yd_asset_lookup *textures[YD_LAYERS], *materials[YD_LAYERS];
    const yd_layers *layers; /* as they were last asked for */
} yd_entrant;

struct yd_race {
    /* These do not change. */
    const yd_estate *estate;
    yd_asset_folder *folder;
    yd_asset_service *service;
    int max_side; /* of a texture */

    sem_t coarse_turns;

    yd_crew crew; /* its lock guards the rest, and is never held while reading or decoding */
    yd_entrant *entrants; /* one for each region */
    size_t settled_count; /* of the first entrants */
    yd_table lookups;
    yd_asset_lookup_queue to_find, to_refine;
    size_t bytes_to_refine;
    int refining;
    uint64_t revision;
};

/* race.c: runners tell of what they find, without the lock. The first takes the bitmap. */
void yd_race_show(yd_race *race, yd_asset_lookup *texture, yd_bitmap *bitmap);
void yd_race_load(yd_race *race, yd_asset_lookup *lookup, const yd_layer_material *material,
                  bool is_damaged);

/* race_search.c: looks in each place in turn. It leaves `file` empty unless that has more detail
 * than has been shown. */
void yd_race_search(yd_race *race, yd_asset_lookup *lookup, yd_bytes *file);

/* layers.c */

/* The layer whose default has that id, or -1. */
int yd_default_layer_of(yd_uuid id);

/* The next two need the lock. */

/* With no revision, and no hold on its maps. */
yd_layers yd_layers_decide(const yd_entrant *entrant);

/* Brings `entrant->layers` up to date, and gives the caller a reference to them. */
const yd_layers *yd_layers_share(yd_entrant *entrant, uint64_t *revision);

/* race_report.c: says what stayed missing, if anything did. It needs the lock. */
void yd_race_report(const yd_race *race);

#endif

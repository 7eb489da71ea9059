/* layers.c: the one decision, between textures and materials, and what follows from it. */
#include "region/race_parts.h"
#include "region/stand_in.h"
#include "region/uuid.h"

typedef struct snapshot {
    yd_layers layers;
    atomic_int holders;
    yd_shared_bitmap *held[YD_LAYERS][YD_LAYER_MAPS];
} snapshot;

yd_shared_bitmap *yd_shared_bitmap_create(yd_bitmap *bitmap) {
    yd_shared_bitmap *shared = YD_NEW(yd_shared_bitmap, 1);
    shared->holders = 1;
    shared->bitmap = bitmap;
    return shared;
}

void yd_shared_bitmap_release(yd_shared_bitmap *shared) {
    if (shared && --shared->holders == 0) {
        free(shared->bitmap);
        free(shared);
    }
}

int yd_default_layer_of(yd_uuid id) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        if (yd_uuids_equal(id, yd_default_layer_id(layer))) {
            return layer;
        }
    }
    return -1;
}

/* Every viewer has the four defaults, so their stand-ins count. No other stand-in does. */
static bool is_ready(const yd_asset_lookup *texture) {
    return texture->has_arrived || (texture->is_over && yd_default_layer_of(texture->id) >= 0);
}

/* Null, for a map that is not named, is never waited for. */
static bool is_known(const yd_asset_lookup *lookup) {
    return !lookup || lookup->has_arrived || lookup->is_over;
}

static bool is_over(const yd_asset_lookup *lookup) { return !lookup || lookup->is_over; }

static yd_layer_state state_of(const yd_asset_lookup *lookup) {
    if (!lookup->has_arrived && !lookup->picture) {
        return lookup->is_over ? YD_LAYER_MISSING : YD_LAYER_AWAITED;
    }
    bool is_whole = lookup->is_over;
    bool lacks_maps = false;
    for (int map = 0; map < YD_LAYER_MAPS; map++) {
        is_whole &= is_over(lookup->maps[map]);
        lacks_maps |= lookup->maps[map] && !lookup->maps[map]->picture;
    }
    if (!is_whole) {
        return YD_LAYER_PARTLY_LOADED;
    }
    return lacks_maps ? YD_LAYER_LACKS_MAPS : YD_LAYER_LOADED;
}

static void use_map(snapshot *made, int layer, int map, const yd_asset_lookup *texture) {
    if (texture && texture->picture) {
        made->held[layer][map] = texture->picture;
        made->layers.items[layer].maps[map] = texture->picture->bitmap;
    }
}

static void use_texture(snapshot *made, int layer, const yd_asset_lookup *texture) {
    yd_layer *item = &made->layers.items[layer];
    *item = yd_default_layer_material().layer;
    item->metalness = 0;
    item->state = state_of(texture);
    use_map(made, layer, YD_BASE_COLOUR_MAP, texture);
    if (!texture->picture) {
        int named = yd_default_layer_of(texture->id);
        item->maps[YD_BASE_COLOUR_MAP] = yd_stand_in(named >= 0 ? named : layer);
        item->is_stand_in = true;
    }
    made->layers.suits_a_map &= is_known(texture);
}

static void use_material(snapshot *made, int layer, const yd_asset_lookup *material) {
    made->layers.items[layer] =
        material->has_arrived ? material->material : yd_default_layer_material().layer;
    made->layers.items[layer].state = state_of(material);
    for (int map = 0; map < YD_LAYER_MAPS; map++) {
        use_map(made, layer, map, material->maps[map]);
        made->layers.is_settled &= is_over(material->maps[map]);
    }
    made->layers.suits_a_map &= is_known(material) &&
                                is_known(material->maps[YD_BASE_COLOUR_MAP]) &&
                                is_known(material->maps[YD_EMISSIVE_MAP]);
}

static void decide(const yd_entrant *entrant, snapshot *made) {
    bool any_ready = false;
    bool any_loaded = false;
    bool textures_are_over = true;
    bool materials_are_over = true;
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        any_ready |= is_ready(entrant->textures[layer]);
        any_loaded |= entrant->materials[layer]->has_arrived;
        textures_are_over &= entrant->textures[layer]->is_over;
        materials_are_over &= entrant->materials[layer]->is_over;
    }
    yd_layers *layers = &made->layers;
    layers->uses_materials = !any_ready && any_loaded;
    /* A texture stays ready, so once there is one, no material can matter. */
    layers->is_settled = textures_are_over && (any_ready || materials_are_over);
    layers->is_blank = !any_ready && !any_loaded && !layers->is_settled;
    layers->suits_a_map = !layers->is_blank;
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        if (layers->uses_materials) {
            use_material(made, layer, entrant->materials[layer]);
        } else {
            use_texture(made, layer, entrant->textures[layer]);
        }
    }
}

yd_layers yd_layers_decide(const yd_entrant *entrant) {
    snapshot made = {};
    decide(entrant, &made);
    return made.layers;
}

static bool are_equal(const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++) {
        if (a[i] != b[i]) {
            return false;
        }
    }
    return true;
}

static bool look_alike(const yd_layer *a, const yd_layer *b) {
    return memcmp((const void *)a->maps, (const void *)b->maps, sizeof a->maps) == 0 &&
           are_equal(a->base_colour, b->base_colour, 4) && are_equal(a->emissive, b->emissive, 3) &&
           a->metalness == b->metalness && a->roughness == b->roughness &&
           a->alpha_mode == b->alpha_mode && a->alpha_cutoff == b->alpha_cutoff &&
           are_equal(a->scale, b->scale, 2) && a->rotation == b->rotation &&
           are_equal(a->offset, b->offset, 2) && a->state == b->state;
}

static bool are_alike(const yd_layers *a, const yd_layers *b) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        if (!look_alike(&a->items[layer], &b->items[layer])) {
            return false;
        }
    }
    return a->uses_materials == b->uses_materials && a->is_blank == b->is_blank &&
           a->suits_a_map == b->suits_a_map && a->is_settled == b->is_settled;
}

static const yd_layers *keep(const snapshot *made, uint64_t revision) {
    snapshot *kept = YD_NEW(snapshot, 1);
    kept->layers = made->layers;
    kept->layers.revision = revision;
    kept->holders = 1;
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        for (int map = 0; map < YD_LAYER_MAPS; map++) {
            kept->held[layer][map] = made->held[layer][map];
            if (kept->held[layer][map]) {
                kept->held[layer][map]->holders++;
            }
        }
    }
    return &kept->layers;
}

const yd_layers *yd_layers_share(yd_entrant *entrant, uint64_t *revision) {
    if (!entrant->layers || !entrant->layers->is_settled) {
        snapshot made = {};
        decide(entrant, &made);
        if (!entrant->layers || !are_alike(entrant->layers, &made.layers)) {
            yd_layers_release(entrant->layers);
            entrant->layers = keep(&made, ++*revision);
        }
    }
    ((snapshot *)entrant->layers)->holders++;
    return entrant->layers;
}

void yd_layers_release(const yd_layers *layers) {
    snapshot *kept = (snapshot *)layers;
    if (!kept || --kept->holders > 0) {
        return;
    }
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        for (int map = 0; map < YD_LAYER_MAPS; map++) {
            yd_shared_bitmap_release(kept->held[layer][map]);
        }
    }
    free(kept);
}

#include "view/wardrobe.h"

typedef struct yd_fitting {
    yd_hanger *hanger;
    const yd_layers *layers;
    yd_coat *coat;
} yd_fitting;

size_t yd_wardrobe_add(yd_wardrobe *wardrobe, const yd_estate *estate, size_t region) {
    const yd_region *regions = estate->regions.items;
    for (size_t i = 0; i < wardrobe->hangers.count; i++) {
        const yd_region *first = &regions[wardrobe->hangers.items[i].region];
        if (memcmp(first->layers, regions[region].layers, sizeof first->layers) == 0) {
            return i;
        }
    }
    YD_PUSH(wardrobe->hangers, (yd_hanger){.region = region});
    return wardrobe->hangers.count - 1;
}

void yd_wardrobe_open(yd_wardrobe *wardrobe, yd_race *race, int threads, size_t budget_bytes) {
    size_t most_texels = budget_bytes / sizeof(yd_pixel) / YD_COAT_MAPS / wardrobe->hangers.count;
    wardrobe->race = race;
    wardrobe->threads = threads;
    wardrobe->most_side = YD_COAT_MOST_SIDE;
    while (wardrobe->most_side > 1 && yd_coat_map_texels(wardrobe->most_side) > most_texels) {
        wardrobe->most_side /= 2;
    }
}

static bool make_coat(void *context, int, size_t job, yd_error *) {
    const yd_wardrobe *wardrobe = context;
    yd_fitting *fitting = &wardrobe->fittings.items[job];
    if (!fitting->coat) {
        fitting->coat = yd_coat_make(fitting->layers, wardrobe->most_side);
        yd_layers_release(fitting->layers);
    }
    return true;
}

static void hang_up(yd_wardrobe *wardrobe) {
    for (size_t i = 0; i < wardrobe->fittings.count; i++) {
        const yd_fitting *fitting = &wardrobe->fittings.items[i];
        fitting->hanger->fresh = fitting->coat;
        fitting->hanger->bytes = fitting->coat->count * sizeof(yd_pixel);
    }
    wardrobe->fittings.count = 0;
}

void yd_wardrobe_update(yd_wardrobe *wardrobe) {
    bool is_idle = yd_chore_is_idle(&wardrobe->chore);
    if (is_idle) {
        hang_up(wardrobe);
    }
    wardrobe->waiting = 0;
    for (size_t i = 0; i < wardrobe->hangers.count; i++) {
        yd_hanger *hanger = &wardrobe->hangers.items[i];
        const yd_layers *layers = yd_race_layers(wardrobe->race, hanger->region);
        bool is_stale = hanger->wanted != layers->revision + 1;
        wardrobe->waiting += !is_idle || is_stale || hanger->fresh || !layers->is_settled;
        if (is_idle && is_stale && !hanger->fresh) {
            hanger->wanted = layers->revision + 1;
            YD_PUSH(wardrobe->fittings, (yd_fitting){hanger, layers, nullptr});
        } else {
            yd_layers_release(layers);
        }
    }
    if (is_idle && wardrobe->fittings.count > 0) {
        yd_chore_start(&wardrobe->chore, &(yd_jobs){.count = wardrobe->fittings.count,
                                                    .threads = wardrobe->threads,
                                                    .run = make_coat,
                                                    .context = wardrobe});
    }
}

void yd_wardrobe_wait(yd_wardrobe *wardrobe) {
    yd_race_wait(wardrobe->race);
    yd_chore_wait(&wardrobe->chore);
}

void yd_wardrobe_destroy(yd_wardrobe *wardrobe) {
    yd_chore_wait(&wardrobe->chore);
    hang_up(wardrobe);
    for (size_t i = 0; i < wardrobe->hangers.count; i++) {
        free(wardrobe->hangers.items[i].fresh);
    }
    free(wardrobe->hangers.items);
    free(wardrobe->fittings.items);
}

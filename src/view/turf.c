#include "view/turf.h"

#include "base/numbers.h"

enum {
    BATCH_SODS = 128, /* 1.6 MiB, which is what a frame uploads at most */
    SPARE_SLOTS = 512,
    FIRST_LEAF = YD_LAWN_SODS - YD_LAWN_BLOCKS * YD_LAWN_BLOCKS,
};

constexpr float FOOT_METRES = 16; /* which is deeper than water can be seen into */

/* The tree */

static yd_lawn plant_lawn(const yd_region *region, int x, int z, size_t hanger) {
    yd_lawn lawn = {.sods[0].place = {region, {x, z}, YD_SOD_TOP_LEVEL}, .hanger = hanger};
    for (int i = 1; i < YD_LAWN_SODS; i++) {
        yd_sod_place *place = &lawn.sods[i].place;
        *place = lawn.sods[(i - 1) / 4].place;
        place->level--;
        place->first[0] += (i - 1) % 2 * yd_sod_width(place);
        place->first[1] += (i - 1) / 2 % 2 * yd_sod_width(place);
    }
    return lawn;
}

static void include_heights(yd_sod *sod, float lowest, float highest) {
    sod->lowest = lowest < sod->lowest ? lowest : sod->lowest;
    sod->highest = highest > sod->highest ? highest : sod->highest;
}

static void measure_lawn(const yd_estate *estate, yd_lawn *lawn) {
    for (int i = YD_LAWN_SODS - 1; i >= 0; i--) {
        yd_sod *sod = &lawn->sods[i];
        const int *first = sod->place.first;
        sod->lowest = INFINITY;
        sod->highest = -INFINITY;
        for (int point = 0; i >= FIRST_LEAF && point < YD_SOD_POINTS; point++) {
            float height =
                yd_ground_height(estate, sod->place.region, first[0] + point % YD_SOD_SIDE,
                                 first[1] + point / YD_SOD_SIDE);
            include_heights(sod, height, height);
        }
        for (int child = 4 * i + 1; i < FIRST_LEAF && child <= 4 * i + 4; child++) {
            include_heights(sod, lawn->sods[child].lowest, lawn->sods[child].highest);
        }
    }
}

static uint64_t key_beside(const yd_lawn *lawn, int along_x, int along_z) {
    const int *first = lawn->sods[0].place.first;
    return (uint64_t)(first[0] / YD_LAWN_METRES + along_x + 2) << 32 |
           (uint64_t)(first[1] / YD_LAWN_METRES + along_z + 2);
}

static void link_lawns(yd_turf *turf) {
    static const int ways[YD_SOD_EDGES][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    yd_table by_place = {};
    for (size_t i = 0; i < turf->lawns.count; i++) {
        yd_table_put(&by_place, key_beside(&turf->lawns.items[i], 0, 0), &turf->lawns.items[i]);
    }
    for (size_t i = 0; i < turf->lawns.count; i++) {
        yd_lawn *lawn = &turf->lawns.items[i];
        for (int edge = 0; edge < YD_SOD_EDGES; edge++) {
            lawn->beside[edge] =
                yd_table_get(&by_place, key_beside(lawn, ways[edge][0], ways[edge][1]));
        }
    }
    yd_table_clear(&by_place);
}

static void add_region(yd_turf *turf, size_t number) {
    const yd_estate *estate = turf->desc.estate;
    const yd_region *region = &estate->regions.items[number];
    size_t hanger = yd_wardrobe_add(&turf->wardrobe, estate, number);
    turf->sea_level = fminf(turf->sea_level, region->water_height);
    for (int z = 0; z < region->size[1]; z += YD_LAWN_METRES) {
        for (int x = 0; x < region->size[0]; x += YD_LAWN_METRES) {
            yd_lawn lawn = plant_lawn(region, region->first[0] + x, region->first[1] + z, hanger);
            measure_lawn(estate, &lawn);
            turf->foot =
                fminf(turf->foot, fminf(lawn.sods[0].lowest, turf->sea_level) - FOOT_METRES);
            YD_PUSH(turf->lawns, lawn);
        }
    }
}

yd_turf *yd_turf_create(const yd_turf_desc *desc) {
    yd_turf *turf = YD_NEW(yd_turf, 1);
    turf->desc = *desc;
    turf->desc.threads = yd_thread_count(desc->threads);
    turf->sea_level = turf->foot = INFINITY;
    for (size_t i = 0; i < desc->estate->regions.count; i++) {
        add_region(turf, i);
    }
    link_lawns(turf);
    size_t half = desc->budget_bytes / 2;
    yd_wardrobe_open(&turf->wardrobe, desc->race, turf->desc.threads, desc->plain ? 0 : half);
    size_t slots = half / sizeof(yd_sod_points);
    slots = slots > turf->lawns.count ? slots : turf->lawns.count;
    turf->most_slots = slots < YD_MOST_SLOTS ? slots : YD_MOST_SLOTS;
    return turf;
}

void yd_turf_destroy(yd_turf *turf) {
    if (!turf) {
        return;
    }
    yd_chore_wait(&turf->chore);
    yd_wardrobe_destroy(&turf->wardrobe);
    free(turf->lawns.items);
    free(turf->slots.items);
    free(turf->uploads.items);
    free(turf->orders.items);
    free(turf->batch.items);
    free(turf->arrived.items);
    free(turf);
}

/* Loading */

/* What has been left behind is kept until it is as much again as what is in use. */
static bool find_slot(yd_turf *turf, uint32_t *slot) {
    size_t count = turf->slots.count;
    if (count < turf->most_slots && count < 2 * turf->used_count + SPARE_SLOTS) {
        YD_PUSH(turf->slots, nullptr);
        *slot = (uint32_t)count;
        return true;
    }
    for (size_t tried = 0; tried < count; tried++) {
        *slot = (uint32_t)(turf->next_victim++ % count);
        yd_sod *victim = turf->slots.items[*slot];
        if (victim->used_frame < turf->frame) {
            victim->is_loaded = false;
            return true;
        }
    }
    return false;
}

static void take_in(yd_turf *turf) {
    auto spare = turf->arrived;
    turf->arrived = turf->batch;
    turf->batch = spare;
    turf->batch.count = 0;
    for (size_t i = 0; i < turf->arrived.count; i++) {
        const yd_sod_delivery *delivery = &turf->arrived.items[i];
        yd_sod *sod = delivery->sod;
        if (sod->used_frame == turf->frame && find_slot(turf, &sod->slot)) {
            turf->slots.items[sod->slot] = sod;
            sod->is_loaded = true;
            sod->shape = delivery->shape;
            sod->build_ms = delivery->build_ms;
            YD_PUSH(turf->uploads, delivery);
        }
    }
}

void yd_turf_begin_frame(yd_turf *turf) {
    turf->uploads.count = turf->orders.count = 0;
    if (yd_chore_is_idle(&turf->chore)) {
        take_in(turf);
    }
    yd_wardrobe_update(&turf->wardrobe);
    turf->frame++;
    turf->used_count = 0;
}

void yd_turf_want(yd_turf *turf, yd_sod *sod, float urgency) {
    if (sod->used_frame != turf->frame && !sod->is_loaded) {
        YD_PUSH(turf->orders, (yd_sod_order){sod, urgency});
    }
    turf->used_count += sod->used_frame != turf->frame;
    sod->used_frame = turf->frame;
}

static bool cut_sod(void *context, int, size_t job, yd_error *) {
    const yd_turf *turf = context;
    yd_sod_delivery *delivery = &turf->batch.items[job];
    double start_s = yd_now_s();
    delivery->shape = yd_sod_cut(turf->desc.estate, &delivery->sod->place, &delivery->points);
    delivery->build_ms = (float)(1000 * (yd_now_s() - start_s));
    return true;
}

static int compare_orders(const void *a, const void *b) {
    return YD_COMPARE(((const yd_sod_order *)b)->urgency, ((const yd_sod_order *)a)->urgency);
}

void yd_turf_end_frame(yd_turf *turf) {
    if (turf->batch.count > 0 || turf->orders.count == 0) {
        return;
    }
    qsort(turf->orders.items, turf->orders.count, sizeof(yd_sod_order), compare_orders);
    turf->batch.count = turf->orders.count < BATCH_SODS ? turf->orders.count : BATCH_SODS;
    YD_RESERVE(turf->batch, turf->batch.count);
    for (size_t i = 0; i < turf->batch.count; i++) {
        turf->batch.items[i].sod = turf->orders.items[i].sod;
    }
    yd_chore_start(&turf->chore, &(yd_jobs){.count = turf->batch.count,
                                            .threads = turf->desc.threads,
                                            .run = cut_sod,
                                            .context = turf});
}

void yd_turf_wait(yd_turf *turf) {
    yd_chore_wait(&turf->chore);
    yd_wardrobe_wait(&turf->wardrobe);
}

size_t yd_turf_bytes(const yd_turf *turf) {
    size_t bytes = turf->slots.count * sizeof(yd_sod_points);
    for (size_t i = 0; i < turf->wardrobe.hangers.count; i++) {
        bytes += turf->wardrobe.hangers.items[i].bytes;
    }
    return bytes;
}

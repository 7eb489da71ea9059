#include "app/mapper.h"

#include "base/crew.h"
#include "base/numbers.h"
#include "base/table.h"
#include "map/estate_map.h"

enum { MAX_THREADS = 4, MAX_DELIVERIES = 16 };
enum { CAVE_DEPTH_NODES = 64, SUMMIT_REACH_NODES = 8 };
constexpr size_t SPOTTER_BYTES = 8 * YD_MIB;
constexpr yd_slice EVERY_HEIGHT = {-YD_MAP_REACH, YD_MAP_REACH};

struct yd_mapper {
    yd_terrain *terrain;
    yd_skins *skins;
    yd_spotter *surface;
    atomic_bool has_complained;

    yd_crew crew;           /* its lock guards the rest */
    yd_patch_orders orders; /* the most urgent last */
    yd_table started;       /* patches, from when they are started until they are taken */
    YD_ARRAY(yd_patch_delivery) deliveries;
    yd_summit summit;
    bool summit_asked, summit_found;
};

/* The workers */

/* A map is not worth closing the window for. */
static void complain(yd_mapper *mapper, const yd_error *error) {
    if (!atomic_exchange(&mapper->has_complained, true)) {
        yd_log("%s; the map has a gap there", error->message);
    }
}

static yd_pixel *draw(yd_mapper *mapper, yd_terrain_reader *reader, const yd_patch_order *order) {
    yd_patch_key key = order->key;
    yd_map_frame frame = {.scale = 1 << key.level};
    for (int axis = 0; axis < 2; axis++) {
        frame.area.low[axis] = key.at[axis] * yd_patch_nodes(key.level);
        frame.area.high[axis] = frame.area.low[axis] + yd_patch_nodes(key.level) - 1;
    }
    /* A cave's slice changes with every step up or down, so nothing of it is worth keeping. */
    yd_slice slice = {order->ceiling - CAVE_DEPTH_NODES, order->ceiling};
    yd_spotter *cave = key.is_cave ? yd_spotter_create(mapper->skins, slice, 0) : nullptr;
    yd_pixel *pixels = nullptr;
    yd_error error;
    if (!yd_map_draw_tile(cave ? cave : mapper->surface, reader, &frame, &pixels, &error)) {
        complain(mapper, &error);
    }
    yd_spotter_destroy(cave);
    return pixels;
}

static float find_height(yd_mapper *mapper, yd_terrain_reader *reader, const int at[2]) {
    enum { WIDTH = 2 * SUMMIT_REACH_NODES + 1 };
    yd_spots spots = {.first = {at[0] - SUMMIT_REACH_NODES, at[1] - SUMMIT_REACH_NODES},
                      .size = {WIDTH, WIDTH}};
    yd_error error;
    if (!yd_spotter_read(mapper->surface, reader, &spots, &error)) {
        complain(mapper, &error);
    }
    float height = -INFINITY;
    for (int i = 0; spots.items && i < WIDTH * WIDTH; i++) {
        height = spots.items[i].top ? fmaxf(height, spots.items[i].surface) : height;
    }
    free(spots.items);
    return height;
}

/* These two are called with the lock held, and let go of it while they work. */

static void work_on_summit(yd_mapper *mapper, yd_terrain_reader *reader) {
    yd_summit summit = mapper->summit;
    mapper->summit_asked = false;
    yd_crew_unlock(&mapper->crew);
    summit.height = find_height(mapper, reader, summit.at);
    yd_crew_lock(&mapper->crew);
    if (memcmp(summit.at, mapper->summit.at, sizeof summit.at) == 0) {
        mapper->summit = summit;
        mapper->summit_found = true;
    }
}

static void work_on_next_order(yd_mapper *mapper, yd_terrain_reader *reader) {
    yd_patch_order order = mapper->orders.items[--mapper->orders.count];
    yd_table_put(&mapper->started, yd_patch_pack(order.key), mapper);
    yd_crew_unlock(&mapper->crew);
    yd_pixel *pixels = draw(mapper, reader, &order);
    yd_crew_lock(&mapper->crew);
    YD_PUSH(mapper->deliveries, (yd_patch_delivery){order, pixels});
}

static bool can_start(const yd_mapper *mapper) {
    return mapper->orders.count > 0 && mapper->deliveries.count < MAX_DELIVERIES;
}

static void *work(void *argument) {
    yd_mapper *mapper = argument;
    yd_terrain_reader *reader = yd_terrain_reader_create(mapper->terrain);
    yd_thread_yield_to_frames();
    yd_crew_lock(&mapper->crew);
    while (!mapper->crew.stopping) {
        if (mapper->summit_asked) {
            work_on_summit(mapper, reader);
        } else if (can_start(mapper)) {
            work_on_next_order(mapper, reader);
        } else {
            yd_crew_wait(&mapper->crew);
        }
    }
    yd_crew_unlock(&mapper->crew);
    yd_terrain_reader_destroy(reader);
    return nullptr;
}

/* The main thread */

static yd_spotter *create_spotter(const yd_source *source, yd_skins *skins) {
    const yd_estate *estate = yd_source_estate(source);
    return estate ? yd_estate_spotter_create(estate, yd_source_race(source), EVERY_HEIGHT)
                  : yd_spotter_create(skins, EVERY_HEIGHT, SPOTTER_BYTES);
}

yd_mapper *yd_mapper_create(const yd_source *source, yd_skins *skins, int threads,
                            yd_error *error) {
    yd_mapper *mapper = YD_NEW(yd_mapper, 1);
    mapper->terrain = yd_source_terrain(source);
    mapper->skins = skins;
    mapper->surface = create_spotter(source, skins);
    yd_crew_init(&mapper->crew);
    if (!yd_crew_start(&mapper->crew, yd_clamp(threads / 2, 1, MAX_THREADS), work, mapper, error)) {
        yd_mapper_destroy(mapper);
        return nullptr;
    }
    return mapper;
}

void yd_mapper_destroy(yd_mapper *mapper) {
    if (!mapper) {
        return;
    }
    yd_crew_stop(&mapper->crew);
    for (yd_patch_delivery delivery; yd_mapper_take(mapper, &delivery);) {
        free(delivery.pixels);
    }
    yd_crew_destroy(&mapper->crew);
    yd_spotter_destroy(mapper->surface);
    yd_table_clear(&mapper->started);
    free(mapper->orders.items);
    free(mapper->deliveries.items);
    free(mapper);
}

void yd_mapper_forget(yd_mapper *mapper, const yd_changes *changes) {
    yd_spotter_forget(mapper->surface, changes);
}

static int compare_urgency(const void *left, const void *right) {
    float a = ((const yd_patch_order *)left)->urgency;
    float b = ((const yd_patch_order *)right)->urgency;
    return YD_COMPARE(a, b);
}

void yd_mapper_set_orders(yd_mapper *mapper, yd_patch_orders *orders) {
    if (orders->count > 0) {
        qsort(orders->items, orders->count, sizeof *orders->items, compare_urgency);
    }
    yd_crew_lock(&mapper->crew);
    mapper->orders.count = 0;
    for (size_t i = 0; i < orders->count; i++) {
        if (!yd_table_has(&mapper->started, yd_patch_pack(orders->items[i].key))) {
            YD_PUSH(mapper->orders, orders->items[i]);
        }
    }
    bool wake = can_start(mapper);
    yd_crew_unlock(&mapper->crew);
    if (wake) {
        yd_crew_wake(&mapper->crew);
    }
    orders->count = 0;
}

void yd_mapper_ask_summit(yd_mapper *mapper, int x, int z) {
    yd_crew_lock(&mapper->crew);
    mapper->summit = (yd_summit){.at = {x, z}};
    mapper->summit_asked = true;
    mapper->summit_found = false;
    yd_crew_unlock(&mapper->crew);
    yd_crew_wake(&mapper->crew);
}

bool yd_mapper_take(yd_mapper *mapper, yd_patch_delivery *delivery) {
    yd_crew_lock(&mapper->crew);
    bool any = mapper->deliveries.count > 0;
    if (any) {
        *delivery = mapper->deliveries.items[0];
        YD_REMOVE(mapper->deliveries, 0);
        yd_table_remove(&mapper->started, yd_patch_pack(delivery->order.key));
    }
    yd_crew_unlock(&mapper->crew);
    return any;
}

bool yd_mapper_take_summit(yd_mapper *mapper, yd_summit *summit) {
    yd_crew_lock(&mapper->crew);
    bool found = mapper->summit_found;
    *summit = mapper->summit;
    mapper->summit_found = false;
    yd_crew_unlock(&mapper->crew);
    return found;
}

#include "view/loader.h"

#include "base/crew.h"
#include "base/numbers.h"
#include "base/table.h"

enum { MAX_WAITING_BYTES = 4 << 20 }; /* of deliveries that have not been taken */

struct yd_loader {
    yd_terrain *terrain;
    yd_skins *skins;
    bool unlit;

    yd_crew crew; /* its lock guards the rest */
    pthread_cond_t work_done;
    yd_orders orders; /* a binary heap, the most urgent first */
    yd_table started; /* orders from when they are started until they are taken */
    YD_ARRAY(yd_delivery) deliveries;
    size_t next_delivery, waiting_bytes;
    int busy_workers;
};

typedef struct worker {
    yd_terrain_reader *reader;
    yd_mesher *mesher;
    yd_error error;
} worker;

static uint64_t identity_of(const yd_order *order) {
    return yd_key_pack(order->key) * 2 * YD_ORDER_CELLS + order->kind;
}

static size_t bytes_of(const yd_delivery *delivery) {
    return sizeof *delivery + yd_mesh_unit_count(&delivery->mesh) * sizeof(yd_unit);
}

static void *copy_of(const void *items, size_t count, size_t item_size) {
    return count ? memcpy(yd_must(malloc(count * item_size)), items, count * item_size) : nullptr;
}

static bool build_mesh(const yd_loader *loader, worker *self, const yd_section *section,
                       yd_delivery *delivery) {
    yd_mesh_input input = {
        .key = delivery->order.key,
        .around[YD_MIDDLE] = yd_section_retain(section),
        .skins = loader->skins,
        .kind = delivery->order.kind,
        .unlit = loader->unlit,
    };
    bool ok = true;
    for (int i = 0; ok && i < YD_AROUND; i++) {
        if (i != YD_MIDDLE && (input.kind & YD_MESH_NEEDS_DIAGONALS || !yd_around_is_diagonal(i))) {
            ok = yd_terrain_read(self->reader, yd_key_around(input.key, i), &input.around[i],
                                 &self->error);
        }
    }
    if (ok) {
        yd_mesh *mesh = &delivery->mesh;
        const yd_unit *units = yd_mesher_run(self->mesher, &input, mesh);
        delivery->units = copy_of(units, yd_mesh_unit_count(mesh), sizeof(yd_unit));
        delivery->panes =
            copy_of(yd_mesher_panes(self->mesher), yd_mesh_pane_count(mesh), sizeof(yd_pane));
        delivery->summary = section->summary;
    }
    for (int i = 0; i < YD_AROUND; i++) {
        yd_section_release(input.around[i]);
    }
    return ok;
}

static bool fulfil(const yd_loader *loader, worker *self, yd_delivery *delivery) {
    double start_s = yd_now_s();
    const yd_section *section = nullptr;
    bool ok = yd_terrain_read(self->reader, delivery->order.key, &section, &self->error);
    if (delivery->order.kind == YD_ORDER_CELLS) {
        delivery->section = section;
    } else if (section) {
        ok = build_mesh(loader, self, section, delivery);
        yd_section_release(section);
    }
    delivery->build_ms = (float)(1000 * (yd_now_s() - start_s));
    return ok;
}

/* A frame may give thousands of orders, of which only a few are started before the next replaces
 * them. So they are not sorted, but kept as a heap. */
static void sink(yd_orders *heap, size_t at) {
    yd_order *items = heap->items;
    yd_order sinking = items[at];
    for (size_t child = 2 * at + 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && items[child + 1].urgency > items[child].urgency;
        if (items[child].urgency <= sinking.urgency) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = sinking;
}

static yd_order take_most_urgent(yd_orders *heap) {
    yd_order order = heap->items[0];
    heap->items[0] = heap->items[--heap->count];
    sink(heap, 0);
    return order;
}

static bool can_start(const yd_loader *loader) {
    return loader->orders.count > 0 && loader->waiting_bytes < MAX_WAITING_BYTES &&
           !loader->crew.failed;
}

/* Called with the lock held, and lets go of it while it works. */
static void work_on_next_order(yd_loader *loader, worker *self) {
    yd_delivery delivery = {.order = take_most_urgent(&loader->orders)};
    if (yd_table_get(&loader->started, identity_of(&delivery.order))) {
        return; /* two views asked for it */
    }
    yd_table_put(&loader->started, identity_of(&delivery.order), loader);
    loader->busy_workers++;
    yd_crew_unlock(&loader->crew);
    bool ok = fulfil(loader, self, &delivery);
    if (!ok) {
        yd_crew_fail(&loader->crew, &self->error);
    }
    yd_crew_lock(&loader->crew);
    loader->busy_workers--;
    if (ok) {
        YD_PUSH(loader->deliveries, delivery);
        loader->waiting_bytes += bytes_of(&delivery);
    }
}

static void *worker_main(void *argument) {
    yd_loader *loader = argument;
    worker self = {.reader = yd_terrain_reader_create(loader->terrain),
                   .mesher = yd_mesher_create()};
    yd_thread_yield_to_frames();
    yd_crew_lock(&loader->crew);
    while (!loader->crew.stopping) {
        if (can_start(loader)) {
            work_on_next_order(loader, &self);
        } else {
            pthread_cond_signal(&loader->work_done);
            yd_crew_wait(&loader->crew);
        }
    }
    yd_crew_unlock(&loader->crew);
    yd_terrain_reader_destroy(self.reader);
    yd_mesher_destroy(self.mesher);
    return nullptr;
}

yd_loader *yd_loader_create(yd_terrain *terrain, yd_skins *skins, int threads, bool unlit,
                            yd_error *error) {
    yd_loader *loader = YD_NEW(yd_loader, 1);
    loader->terrain = terrain;
    loader->skins = skins;
    loader->unlit = unlit;
    yd_crew_init(&loader->crew);
    pthread_cond_init(&loader->work_done, nullptr);
    if (!yd_crew_start(&loader->crew, threads, worker_main, loader, error)) {
        yd_loader_destroy(loader);
        return nullptr;
    }
    return loader;
}

void yd_loader_destroy(yd_loader *loader) {
    if (!loader) {
        return;
    }
    yd_crew_stop(&loader->crew);
    for (yd_delivery delivery; yd_loader_take(loader, &delivery);) {
        yd_section_release(delivery.section);
        free(delivery.units);
        free(delivery.panes);
    }
    yd_crew_destroy(&loader->crew);
    pthread_cond_destroy(&loader->work_done);
    yd_table_clear(&loader->started);
    free(loader->orders.items);
    free(loader->deliveries.items);
    free(loader);
}

void yd_loader_set_orders(yd_loader *loader, yd_orders *orders) {
    yd_crew_lock(&loader->crew);
    yd_orders replaced = loader->orders;
    loader->orders = *orders;
    loader->orders.count = 0;
    for (size_t i = 0; i < orders->count; i++) {
        if (!yd_table_get(&loader->started, identity_of(&orders->items[i]))) {
            loader->orders.items[loader->orders.count++] = orders->items[i];
        }
    }
    for (size_t i = loader->orders.count / 2; i-- > 0;) {
        sink(&loader->orders, i);
    }
    bool wake = can_start(loader);
    yd_crew_unlock(&loader->crew);
    if (wake) {
        yd_crew_wake(&loader->crew);
    }
    *orders = replaced;
    orders->count = 0;
}

bool yd_loader_take(yd_loader *loader, yd_delivery *delivery) {
    yd_crew_lock(&loader->crew);
    bool any = loader->next_delivery < loader->deliveries.count;
    if (any) {
        *delivery = loader->deliveries.items[loader->next_delivery++];
        loader->waiting_bytes -= bytes_of(delivery);
        yd_table_remove(&loader->started, identity_of(&delivery->order));
    }
    if (loader->next_delivery == loader->deliveries.count) {
        loader->next_delivery = loader->deliveries.count = 0;
    }
    yd_crew_unlock(&loader->crew);
    return any;
}

void yd_loader_wait(yd_loader *loader) {
    yd_crew_lock(&loader->crew);
    while (loader->busy_workers > 0 || can_start(loader)) {
        pthread_cond_wait(&loader->work_done, &loader->crew.mutex);
    }
    yd_crew_unlock(&loader->crew);
}

bool yd_loader_check(yd_loader *loader, yd_error *error) {
    return yd_crew_check(&loader->crew, error);
}

/* loader.h: worker threads that read and mesh sections, so that the main thread never does.
 * Threads: all calls come from one. */
#ifndef YD_LOADER_H
#define YD_LOADER_H

#include "mesh/mesher.h"
#include "terrain/terrain.h"

typedef enum yd_order_kind {
    YD_ORDER_SEALED,   /* a mesh with no caves or sea floor */
    YD_ORDER_INTERIOR, /* a mesh with them */
    YD_ORDER_CELLS,    /* the section itself */
} yd_order_kind;

typedef struct yd_order {
    yd_key key;
    yd_order_kind kind;
    uint32_t revision; /* the caller's own; comes back unchanged */
    float urgency;     /* the highest goes first */
} yd_order;

typedef YD_ARRAY(yd_order) yd_orders;

typedef struct yd_delivery {
    yd_order order;
    const yd_section *section; /* for YD_ORDER_CELLS; the caller releases it */
    yd_summary summary;
    yd_mesh mesh;
    yd_quad *quads; /* the caller frees them */
    float build_ms;
} yd_delivery;

typedef struct yd_loader yd_loader;

/* Borrows the terrain. `unlit` is passed on to the mesher. */
[[nodiscard]] yd_loader *yd_loader_create(yd_terrain *terrain, int threads, bool unlit,
                                          yd_error *error);
void yd_loader_destroy(yd_loader *loader);

/* Replaces the orders that have not been started, and empties `orders`. Any that are being worked
 * on, or whose deliveries are waiting, are not done twice. */
void yd_loader_set_orders(yd_loader *loader, yd_orders *orders);

/* False if there is none waiting. */
bool yd_loader_take(yd_loader *loader, yd_delivery *delivery);

/* Waits until the workers can do no more, for lack of orders or of room for deliveries. */
void yd_loader_wait(yd_loader *loader);

/* False if a read has failed. */
[[nodiscard]] bool yd_loader_check(yd_loader *loader, yd_error *error);

#endif

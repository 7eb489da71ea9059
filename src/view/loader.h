/* loader.h: worker threads that read and mesh sections, so that the main thread never does.
 * Threads: all calls come from one. */
#ifndef YD_LOADER_H
#define YD_LOADER_H

#include "mesh/mesher.h"
#include "terrain/terrain.h"

/* In place of a kind of mesh: the section itself. */
enum { YD_ORDER_CELLS = 2 * YD_MESH_CLOSE_UP };

typedef struct yd_order {
    yd_key key;
    unsigned kind;
    uint32_t revision; /* the caller's own; comes back unchanged */
    float urgency;     /* the highest goes first */
} yd_order;

typedef YD_ARRAY(yd_order) yd_orders;

typedef struct yd_delivery {
    yd_order order;
    const yd_section *section; /* for YD_ORDER_CELLS; the caller releases it */
    yd_summary summary;
    yd_mesh mesh;
    yd_unit *units; /* the caller frees these two */
    yd_pane *panes;
    float build_ms;
} yd_delivery;

typedef struct yd_loader yd_loader;

/* Borrows the terrain and the skins. `unlit` is passed on to the mesher. */
[[nodiscard]] yd_loader *yd_loader_create(yd_terrain *terrain, yd_skins *skins, int threads,
                                          bool unlit, yd_error *error);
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

/* gate_lights.h: the world's light at each gate that a view may see. A mesh has its light built in,
 * but a gate is not terrain, so the cells within its ring are borrowed now and then, and read. */
#ifndef YD_GATE_LIGHTS_H
#define YD_GATE_LIGHTS_H

#include "gate/gate.h"

/* Just inside the ring, to the right, at the top, to the left and at the bottom. */
constexpr int YD_GATE_PROBES = 4;

typedef struct yd_light_probe {
    uint64_t section;  /* the packed key of the one that was read, or 0 */
    uint32_t revision; /* of the scene when it was */
    bool in_the_open;  /* and not in something solid or unknown, which tells nothing */
    uint8_t light;
} yd_light_probe;

typedef struct yd_gate_light {
    yd_gate_site site;
    yd_light_probe probes[YD_GATE_PROBES];
} yd_gate_light;

/* In the order of the gates that they were last brought up to date for. */
typedef YD_ARRAY(yd_gate_light) yd_gate_lights;

struct yd_scene;
struct yd_view;

/* Part of yd_view_update. Returns false while any is still to come. */
bool yd_view_load_gate_lights(struct yd_view *view, struct yd_scene *scene);

/* For gate `number` of the view's settings. Where nothing is known, it is in the sun. */
void yd_view_gate_light(const struct yd_view *view, size_t number, const yd_gate_site *site,
                        uint8_t lights[YD_GATE_PROBES]);

#endif

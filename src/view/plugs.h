/* plugs.h: the opaque nodes that stand in a gate's mouth, as they do if it is partly buried. A view
 * out of that gate begins inside them, where meshes have no faces, and would see under the world.
 */
#ifndef YD_PLUGS_H
#define YD_PLUGS_H

#include "gate/gate.h"
#include "view/bounds.h"
#include "view/scene.h"

typedef struct yd_plug {
    int x, y;      /* in the gate's space */
    uint16_t name; /* of the node */
} yd_plug;

typedef struct yd_plugs {
    yd_plug items[YD_GATE_FRAME_NODES * YD_GATE_FRAME_NODES];
    int count;
} yd_plugs;

/* Within the scene's frame. Until its cells arrive, they stay as they were. True if they are final.
 */
bool yd_plugs_find(yd_plugs *plugs, yd_scene *scene, const yd_gate_site *site);

/* A thin plate across the node, just in front of the gate's plane. */
yd_bounds yd_bounds_of_plug(const yd_plug *plug, const yd_gate_site *site, const double eye[3]);

#endif

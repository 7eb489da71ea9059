#include "view/plugs.h"

#include "view/gate_bounds.h"

constexpr int REACH_NODES = YD_GATE_FRAME_NODES / 2;
constexpr double PLATE_NODES = 0.004;

/* Glass and stairs are solid too, but light gets into them. Gives 0 for what is no plug. */
static yd_material plug_at(const yd_section *section, const int node[3]) {
    int at = yd_cell_around(node, 0);
    return section && *yd_section_lights(section, at) == 0 ? yd_section_cell(section, at)->ground
                                                           : 0;
}

bool yd_plugs_find(yd_plugs *plugs, yd_scene *scene, const yd_gate_site *site) {
    yd_plugs found = {};
    bool arrived = true;
    bool current = true;
    for (int y = -REACH_NODES; y <= REACH_NODES; y++) {
        for (int x = -REACH_NODES; x <= REACH_NODES; x++) {
            double world[3];
            yd_gate_to_world(site, (double[]){x, y, 0}, world);
            int node[3] = {(int)world[YD_X], (int)world[YD_Y], (int)world[YD_Z]};
            yd_loan loan = yd_scene_cells(scene, yd_key_of_node(node, 0));
            yd_material material = plug_at(loan.section, node);
            if (material) {
                found.items[found.count++] = (yd_plug){x, y, yd_material_name(material)};
            }
            arrived &= loan.arrived;
            current &= loan.current;
        }
    }
    *plugs = arrived ? found : *plugs;
    return current;
}

yd_bounds yd_bounds_of_plug(const yd_plug *plug, const yd_gate_site *site, const double eye[3]) {
    return yd_bounds_in_gate(site, (double[]){plug->x - 0.5, plug->y - 0.5, PLATE_NODES},
                             (double[]){plug->x + 0.5, plug->y + 0.5, 2 * PLATE_NODES}, eye);
}

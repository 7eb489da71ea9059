#include "view/gate_lights.h"

#include "base/numbers.h"
#include "view/gate_draws.h"

enum { LOANS_PER_FRAME = 8 }; /* well under what the scene can lend at once */

typedef struct errand {
    const yd_view *view;
    yd_scene *scene;
    int waiting; /* probes */
} errand;

/* Changes nearby raise the revision of the finest tile that holds the section. */
static bool has_changed(const yd_scene *scene, yd_key key, uint32_t since) {
    const yd_tile *tile = yd_scene_find(scene, key);
    while (!tile && key.level < YD_TOP_LEVEL) {
        key = yd_key_parent(key);
        tile = yd_scene_find(scene, key);
    }
    return tile && tile->revision > since;
}

static void read_cell(yd_light_probe *probe, const yd_section *section, const int node[3],
                      int level) {
    int at = yd_cell_around(node, level);
    const yd_cell *cell = section ? yd_section_cell(section, at) : nullptr;
    probe->in_the_open = cell && yd_cell_known(cell) && cell->ground_top < 1 << level;
    probe->light = probe->in_the_open ? *yd_section_lights(section, at) : 0;
}

static void update_probe(errand *job, yd_light_probe *probe, const int node[3], int level) {
    yd_key key = yd_key_of_node(node, level);
    uint32_t revision = job->scene->revision;
    if (probe->section == yd_key_pack(key) &&
        (probe->revision == revision || !has_changed(job->scene, key, probe->revision))) {
        probe->revision = revision;
        return;
    }
    bool may_ask = job->waiting < LOANS_PER_FRAME * YD_GATE_PROBES;
    yd_loan loan = may_ask ? yd_scene_cells(job->scene, key) : (yd_loan){};
    if (loan.arrived && loan.revision >= probe->revision) {
        read_cell(probe, loan.section, node, level);
        probe->section = yd_key_pack(key);
        probe->revision = loan.revision;
    }
    job->waiting += !loan.current;
}

/* That of the terrain around it, so that a far gate loads nothing finer. */
static int level_at(const yd_view *view, float distance) {
    int level = 0;
    while (level < YD_TOP_LEVEL && distance >= view->split_nodes * (float)(2 << level)) {
        level++;
    }
    return level;
}

static void update_gate(errand *job, yd_gate_light *light, float distance) {
    static const double places[YD_GATE_PROBES][3] = {{2, 0}, {0, 2}, {-2, 0}, {0, -2}};
    int level = level_at(job->view, distance);
    for (int i = 0; i < YD_GATE_PROBES; i++) {
        double world[3];
        yd_gate_to_world(&light->site, places[i], world);
        int node[3] = {(int)world[YD_X], (int)world[YD_Y], (int)world[YD_Z]};
        update_probe(job, &light->probes[i], node, level);
    }
}

/* Moves the site's record to place `number`, and makes one if those from there on have none. */
static yd_gate_light *bring_forward(yd_gate_lights *lights, size_t number,
                                    const yd_gate_site *site) {
    size_t found = number;
    while (found < lights->count && !yd_gate_sites_equal(&lights->items[found].site, site)) {
        found++;
    }
    if (found == lights->count) {
        YD_PUSH(*lights, (yd_gate_light){.site = *site});
    }
    yd_gate_light light = lights->items[found];
    lights->items[found] = lights->items[number];
    lights->items[number] = light;
    return &lights->items[number];
}

bool yd_view_load_gate_lights(yd_view *view, yd_scene *scene) {
    const yd_gates *gates = view->settings.gates;
    size_t count = gates && !scene->desc.unlit && !scene->desc.turf ? gates->count : 0;
    errand job = {.view = view, .scene = scene};
    for (size_t i = 0; i < count; i++) {
        const yd_gate *gate = &gates->items[i];
        yd_gate_light *light = bring_forward(&view->gate_lights, i, &gate->site);
        yd_bounds bounds = yd_bounds_of_gate(gate, view->settings.camera.pose.eye);
        if (yd_view_reaches_gate(view, &bounds)) {
            update_gate(&job, light, yd_view_distance(view, &bounds));
        }
    }
    view->gate_lights.count = count;
    return job.waiting == 0;
}

void yd_view_gate_light(const yd_view *view, size_t number, const yd_gate_site *site,
                        uint8_t lights[YD_GATE_PROBES]) {
    const yd_gate_lights *all = &view->gate_lights;
    bool known = number < all->count && yd_gate_sites_equal(&all->items[number].site, site);
    yd_gate_light light = known ? all->items[number] : (yd_gate_light){};
    uint8_t stand_in = YD_SUNLIGHT;
    for (int i = 0; i < YD_GATE_PROBES; i++) {
        stand_in = light.probes[i].in_the_open ? light.probes[i].light : stand_in;
    }
    for (int i = 0; i < YD_GATE_PROBES; i++) {
        lights[i] = light.probes[i].in_the_open ? light.probes[i].light : stand_in;
    }
}

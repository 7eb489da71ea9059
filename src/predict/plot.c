#include "predict/plot.h"

#include "predict/planting.h"

yd_plot *yd_plot_create(const yd_flora *flora, const yd_land *land, int chunk_x, int chunk_z) {
    const yd_recipe *recipe = flora->recipe;
    yd_plot *plot = YD_NEW(yd_plot, 1);
    plot->columns = (yd_columns){yd_chunk_first_node(recipe, chunk_x),
                                 yd_chunk_first_node(recipe, chunk_z), 1, recipe->chunk_nodes};
    land->sample(land->context, plot->columns, &plot->patch);
    plot->plantings =
        yd_plant(flora, plot, &(yd_planting_desc){.only_schematics = land->is_overhung});
    return plot;
}

void yd_plot_destroy(yd_plot *plot) {
    if (plot) {
        yd_patch_destroy(&plot->patch);
        free(plot->plantings.items);
        free(plot);
    }
}

size_t yd_plot_bytes(const yd_plot *plot) {
    return sizeof *plot + plot->patch.strata.capacity * sizeof(yd_stratum) +
           plot->patch.starts.capacity * sizeof(uint32_t) +
           plot->plantings.capacity * sizeof(yd_planting);
}

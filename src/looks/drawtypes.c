#include "looks/drawtypes_parts.h"

#include <cglm/vec3.h>

/* Textures repeat, so whole numbers can be taken off without changing what shows. */
static void bring_texture_near(yd_facet *facet) {
    for (int along = U; along <= V; along++) {
        float sum = facet->corners[0].uv[along] + facet->corners[2].uv[along];
        float whole = floorf(sum / 2);
        for (int corner = 0; corner < 4; corner++) {
            facet->corners[corner].uv[along] -= whole;
        }
    }
}

static void draw_model(const yd_drawing *drawing) {
    const yd_facets *model = drawing->node->model;
    if (!model) {
        yd_draw_cube(drawing);
        return;
    }
    yd_facing facing = yd_facing_of(yd_node_facedir(drawing->def, drawing->param2));
    float degrees = yd_degrees_turned(drawing);
    for (size_t i = 0; i < model->count; i++) {
        yd_facet facet = model->items[i];
        facet.slot = facet.slot < YD_TILES ? facet.slot : YD_TILES - 1;
        facet.two_sided = !drawing->def->tiles[facet.slot].one_sided;
        for (int corner = 0; corner < 4; corner++) {
            glm_vec3_scale(facet.corners[corner].at, drawing->scale, facet.corners[corner].at);
        }
        yd_facet_face(&facet, facing);
        if (degrees > 0) {
            yd_facet_turn(&facet, X, Z, degrees);
        }
        bring_texture_near(&facet);
        yd_facet_add(drawing, &facet);
    }
}

static void (*const drawtypes[])(const yd_drawing *) = {
    [YD_DRAW_NORMAL] = yd_draw_cube,
    [YD_DRAW_LIQUID] = yd_draw_still_liquid,
    [YD_DRAW_FLOWING_LIQUID] = yd_draw_flowing_liquid,
    [YD_DRAW_GLASSLIKE] = yd_draw_glass,
    [YD_DRAW_ALLFACES] = yd_draw_leaves,
    [YD_DRAW_ALLFACES_OPTIONAL] = yd_draw_leaves,
    [YD_DRAW_TORCHLIKE] = yd_draw_torch,
    [YD_DRAW_SIGNLIKE] = yd_draw_sign,
    [YD_DRAW_PLANTLIKE] = yd_draw_plant,
    [YD_DRAW_FENCELIKE] = yd_draw_fence,
    [YD_DRAW_RAILLIKE] = yd_draw_rail,
    [YD_DRAW_NODEBOX] = yd_draw_node_box,
    [YD_DRAW_FRAMED_GLASS] = yd_draw_framed_glass,
    [YD_DRAW_FIRELIKE] = yd_draw_fire,
    [YD_DRAW_FRAMED_GLASS_OPTIONAL] = yd_draw_glass,
    [YD_DRAW_MESH] = draw_model,
    [YD_DRAW_ROOTED_PLANT] = yd_draw_plant,
};

void yd_draw_node(const yd_surroundings *node, yd_facets *facets) {
    yd_placed_node middle = node->around[1][1][1];
    if (!middle.def || middle.def->drawtype == YD_DRAW_AIRLIKE) {
        return;
    }
    yd_drawing drawing = {node, middle.def, middle.param2, fabsf(middle.def->scale), facets};
    if (middle.def->drawtype < YD_COUNT(drawtypes)) {
        drawtypes[middle.def->drawtype](&drawing);
    } else {
        yd_draw_cube(&drawing); /* from a later Luanti */
    }
}

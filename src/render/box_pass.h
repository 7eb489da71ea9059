/* box_pass.h: draws the few boxes that are not terrain, such as other players, in the terrain's
 * pass. */
#ifndef YD_BOX_PASS_H
#define YD_BOX_PASS_H

#include "looks/skins.h"
#include "render/program.h"

typedef struct yd_drawn_box {
    float low[3], high[3]; /* from the eye */
    uint16_t name;         /* of the node that it looks like */
    uint8_t light;
    uint8_t unused;
} yd_drawn_box;

typedef YD_ARRAY(yd_drawn_box) yd_drawn_boxes;

typedef struct yd_box_pass yd_box_pass;

yd_box_pass *yd_box_pass_create(void);
void yd_box_pass_destroy(yd_box_pass *pass);

void yd_box_pass_set(yd_box_pass *pass, const yd_drawn_boxes *boxes, yd_skins *skins);

/* Into the framebuffer that is bound. */
void yd_box_pass_draw(const yd_box_pass *pass, yd_programs *programs);

#endif

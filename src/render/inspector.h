/* inspector.h: the debug views. Each leaves the usual passes as they are, and goes by what those
 * really did: by their depths, by a stencil that they count in, or by running them again. */
#ifndef YD_INSPECTOR_H
#define YD_INSPECTOR_H

#include "render/shot.h"

/* All zeroes inspects nothing. */
typedef struct yd_inspector {
    yd_inspection inspection;
    yd_view seen; /* for its camera: that of the picture */
    vec3 offset;  /* from there to the camera that drew */
    yd_choice_tree tree;
    yd_table_texture tree_texture;
} yd_inspector;

void yd_inspector_destroy(yd_inspector *inspector);

/* Before the shot is prepared. */
void yd_inspector_prepare(yd_inspector *inspector, yd_shot *shot, const yd_view *view,
                          const yd_scene *scene, const yd_frame_desc *desc);

/* Before its passes, and after them. */
void yd_inspector_begin(const yd_inspector *inspector, const yd_shot *shot);
void yd_inspector_finish(const yd_inspector *inspector, yd_shot *shot);

#endif

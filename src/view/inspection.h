/* inspection.h: the debug views, and what the one of levels needs of a view. No GL. */
#ifndef YD_INSPECTION_H
#define YD_INSPECTION_H

#include "base/memory.h"

typedef enum yd_inspection {
    YD_NO_INSPECTION,
    YD_INSPECT_LEVELS,   /* each pixel is tinted by the level of its section */
    YD_INSPECT_OVERDRAW, /* each is coloured by how many solid faces were drawn over it */
    YD_INSPECT_CULLING,  /* what one camera draws is shown from another */
} yd_inspection;

enum { YD_INSPECTIONS = YD_INSPECT_CULLING + 1 };

/* The first two have these colours, as 0xAARRGGBB. Levels go round them. */
enum { YD_INSPECTION_COLOURS = 8 };
extern const uint32_t yd_inspection_colours[YD_INSPECTION_COLOURS];

/* The fewest faces that have each colour. */
extern const int yd_overdraw_steps[YD_INSPECTION_COLOURS];

/* An octree of the sections in view, for a shader to walk. Each eight entries are the children of
 * one section, and the first eight are the roots. An entry is where its own children begin, or one
 * of these. */
enum { YD_NOT_CHOSEN = 0, YD_CHOSEN = -1 };
typedef YD_ARRAY(int32_t) yd_choice_tree;

struct yd_view;
struct yd_scene;

void yd_choice_tree_fill(yd_choice_tree *tree, const struct yd_view *view,
                         const struct yd_scene *scene);

#endif

/* survey.h: figures about what a view has chosen. Take them before the next frame begins. */
#ifndef YD_SURVEY_H
#define YD_SURVEY_H

#include "view/view.h"

/* Of the sections in view, with all six sides and no cuts. */
typedef struct yd_level_survey {
    uint64_t sections, faces, quads, partial_quads;
    double build_ms;
} yd_level_survey;

typedef struct yd_scene_survey {
    yd_level_survey levels[YD_LEVEL_COUNT];
    /* Over the eight points of the compass, the lower and upper quartile of how far terrain goes.
     */
    double far_extent, far_reach;
} yd_scene_survey;

yd_scene_survey yd_view_survey(const yd_view *view);

#endif

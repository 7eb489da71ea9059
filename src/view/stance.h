/* stance.h: where a view's eye is, and which way it is going. Part of yd_view_update. */
#ifndef YD_STANCE_H
#define YD_STANCE_H

#include "view/view.h"

/* Comes first. It sets the heading, and may move the eye by a hair. */
void yd_view_place_eye(yd_view *view);

/* Until the cells around the eye arrive, the shelter stays as it was. True if it is final. */
bool yd_view_find_shelter(yd_view *view, yd_scene *scene);

#endif

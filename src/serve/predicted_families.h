/* predicted_families.h: the reply to family_LEVEL_X_Y_Z. */
#ifndef YD_PREDICTED_FAMILIES_H
#define YD_PREDICTED_FAMILIES_H

#include "serve/replies.h"

yd_replier yd_predict_family;

#endif

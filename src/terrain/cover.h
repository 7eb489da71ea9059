/* cover.h: whether what is real leaves any of a prediction to be seen. */
#ifndef YD_COVER_H
#define YD_COVER_H

#include "terrain/section.h"

/* True if `real`, which may be null, knows all of each cell in which finer levels of `predicted`
 * may have a surface. Both are of that level. */
bool yd_real_covers(const yd_section *real, const yd_section *predicted, int level);

#endif

/* passage.h: takes a free camera, or a whole path, through the gates that a dialler has opened.
 * A gate is entered from its front, at either end of a call. */
#ifndef YD_PASSAGE_H
#define YD_PASSAGE_H

#include "gate/dialler.h"
#include "view/path.h"

/* The camera has just moved in a straight line from `from` to `pose`. If that went into a gate,
 * this moves it to where it came out, and is true. */
bool yd_passage_fly(const yd_dialler *dialler, const double from[3], yd_pose *pose);

/* A path is taken to go on behind a gate as if the far side were there. So where it enters one,
 * this puts a cut, and moves what follows to the far side, as far as the path's own next cut.
 * The dialler's clock is the path's, unless `stopped_s` is not null. To be done before smoothing.
 */
void yd_passage_reroute(const yd_dialler *dialler, const double *stopped_s, yd_path *path);

#endif

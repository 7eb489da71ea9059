/* frame_files.h: where the frames of a render go: pictures, depth images, or a film. */
#ifndef YD_FRAME_FILES_H
#define YD_FRAME_FILES_H

#include "app/options.h"
#include "base/files.h"
#include "base/film.h"

/* All zeroes is closed. */
typedef struct yd_frame_files {
    const yd_options *options;
    int frame_count;
    yd_output picture, depth;
    yd_film *film; /* in `picture`, from the first frame to the last */
    yd_png *png;   /* or else this, for one */
} yd_frame_files;

/* What is to be written of a frame, as bits. */
enum { YD_COLOURS = 1, YD_DEPTHS = 2 };

[[nodiscard]] bool yd_frame_files_open(yd_frame_files *files, const yd_options *options,
                                       int frame_count, yd_error *error);

/* A film or a numbered name gets every frame, and any other name gets the last. */
unsigned yd_frame_files_due(const yd_frame_files *files, int number);

/* Between the first and the last come all the bands of a frame, in the order that picture.h gives
 * them. A band goes to the files that `what` names. */
[[nodiscard]] bool yd_frame_files_begin(yd_frame_files *files, int number, const yd_camera *camera,
                                        yd_error *error);
[[nodiscard]] bool yd_frame_files_add(yd_frame_files *files, unsigned what, const yd_image *band,
                                      yd_error *error);
[[nodiscard]] bool yd_frame_files_end(yd_frame_files *files, int number, yd_error *error);

/* What is unfinished leaves no file. */
void yd_frame_files_close(yd_frame_files *files);

#endif

#include "commands/picture.h"

#include "base/numbers.h"
#include "view/panorama.h"

typedef struct drawing {
    yd_viewer *viewer;
    const yd_picture_desc *desc;
    int factor;         /* samples along each side of a pixel */
    yd_camera camera;   /* of the samples */
    yd_rectangle piece; /* the size of what is drawn at once, in finished pixels */
} drawing;

static yd_camera scaled(yd_camera camera, int factor) {
    camera.width *= factor;
    camera.height *= factor;
    return camera;
}

/* In samples. Bands are half as high as a part may be, since a band is held whole. */
static yd_rectangle piece_of(const yd_options *options, const yd_camera *camera) {
    int most = options->part_pixels;
    if (options->panorama) {
        return yd_panorama_piece(camera, most);
    }
    bool fits = (int64_t)camera->width * camera->height <= (int64_t)most * most &&
                yd_max(camera->width, camera->height) <= 4 * most;
    return fits ? yd_camera_part(camera) : (yd_rectangle){.width = most, .height = most / 2};
}

static bool draw_part(void *context, const yd_camera *camera, yd_image *image, yd_error *error) {
    const drawing *work = context;
    work->viewer->view.settings.camera = *camera;
    if (!yd_viewer_draw_still(work->viewer, error)) {
        return false;
    }
    *image = yd_renderer_read(work->viewer->renderer, work->desc->with_depth);
    return true;
}

static bool draw_piece(drawing *work, yd_rectangle place, yd_image *band, yd_error *error) {
    int by = work->factor;
    yd_camera camera = work->camera;
    camera.part = (yd_rectangle){by * place.x, by * place.y, by * place.width, by * place.height};
    yd_image samples = {};
    bool ok = false;
    if (work->viewer->options->panorama) {
        samples = yd_image_create(camera.part.width, camera.part.height, work->desc->with_depth);
        ok = yd_panorama_draw(&camera, draw_part, work, &samples, error);
    } else {
        ok = draw_part(work, &camera, &samples, error);
    }
    if (ok) {
        yd_image_paste(band, place.x, &samples, by);
    }
    yd_image_destroy(&samples);
    return ok;
}

static bool draw_band(drawing *work, yd_rectangle place, yd_error *error) {
    yd_image band = yd_image_create(place.width, place.height, work->desc->with_depth);
    bool ok = true;
    for (int x = 0; ok && x < place.width; x += work->piece.width) {
        int width = yd_min(work->piece.width, place.width - x);
        ok = draw_piece(work, (yd_rectangle){x, place.y, width, place.height}, &band, error);
    }
    ok = ok && work->desc->take(work->desc->taker, &band, error);
    yd_image_destroy(&band);
    return ok;
}

bool yd_picture_draw(yd_viewer *viewer, const yd_picture_desc *desc, yd_error *error) {
    yd_camera finished = viewer->view.settings.camera;
    yd_quality quality = viewer->quality;
    int factor = desc->with_depth ? 1 : viewer->options->supersample;
    drawing work = {viewer, desc, factor, .camera = scaled(finished, factor)};
    work.piece = piece_of(viewer->options, &work.camera);
    work.piece.width = yd_max(work.piece.width / factor, 1);
    work.piece.height = yd_max(work.piece.height / factor, 1);
    viewer->quality.detail_pixels *= factor; /* so that the terrain is the same */
    bool ok = true;
    for (int done = 0; ok && done < finished.height; done += work.piece.height) {
        int height = yd_min(work.piece.height, finished.height - done);
        int y = desc->with_depth ? done : finished.height - done - height;
        ok = draw_band(&work, (yd_rectangle){0, y, finished.width, height}, error);
    }
    viewer->view.settings.camera = finished;
    viewer->quality = quality;
    return ok;
}

bool yd_picture_needs_one_drawing(const yd_viewer *viewer) {
    const yd_camera *camera = &viewer->view.settings.camera;
    return viewer->options->supersample == 1 &&
           piece_of(viewer->options, camera).height >= camera->height;
}

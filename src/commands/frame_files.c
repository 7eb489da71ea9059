#include "commands/frame_files.h"

#include "app/numbering.h"
#include "base/numbers.h"
#include "view/panorama.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_suffix(const char *name, const char *suffix) {
    return yd_has_suffix(yd_string_of(name), (const char *[]){suffix, nullptr});
}

static bool is_stream(const char *name) {
    struct stat status;
    return strcmp(name, "-") == 0 || (stat(name, &status) == 0 && S_ISFIFO(status.st_mode));
}

static bool is_film(const yd_options *options, int frame_count) {
    const char *name = options->picture_path;
    bool moving = options->camera_path && frame_count > 1;
    return name &&
           (has_suffix(name, "y4m") || (moving && is_stream(name) && !has_suffix(name, "png")));
}

bool yd_frame_files_open(yd_frame_files *files, const yd_options *options, int frame_count,
                         yd_error *error) {
    const yd_camera *camera = &options->camera;
    *files = (yd_frame_files){.options = options, .frame_count = frame_count};
    if (!is_film(options, frame_count)) {
        return true;
    }
    if (yd_max(camera->width, camera->height) > YD_MAX_WINDOW_PIXELS) {
        return yd_fail(error,
                       "a film is at most %d pixels a side; number its frames instead, as "
                       "in -o frame-%%04d.png",
                       YD_MAX_WINDOW_PIXELS);
    }
    if (!yd_output_open(&files->picture, options->picture_path, error)) {
        return false;
    }
    if (isatty(fileno(files->picture.file))) {
        return yd_fail(error, "a film is not for a terminal; add | ffmpeg -i - FILE.mp4");
    }
    files->film = yd_film_create(files->picture.file, camera->width, camera->height, options->fps);
    return true;
}

static bool is_due(const yd_frame_files *files, const char *pattern, int number) {
    return pattern && (number == files->frame_count - 1 || yd_name_is_numbered(pattern));
}

unsigned yd_frame_files_due(const yd_frame_files *files, int number) {
    bool colours = files->film || is_due(files, files->options->picture_path, number);
    bool depths = is_due(files, files->options->depth_path, number);
    return (colours ? YD_COLOURS : 0) | (depths ? YD_DEPTHS : 0);
}

static bool open_numbered(yd_output *output, const char *pattern, int number, yd_error *error) {
    char *path = yd_name_with_number(pattern, number);
    bool ok = yd_output_open(output, path, error);
    free(path);
    return ok;
}

bool yd_frame_files_begin(yd_frame_files *files, int number, const yd_camera *camera,
                          yd_error *error) {
    const yd_options *options = files->options;
    unsigned due = yd_frame_files_due(files, number);
    if (due & YD_COLOURS && !files->film) {
        if (!open_numbered(&files->picture, options->picture_path, number, error)) {
            return false;
        }
        char *xmp = options->panorama ? yd_panorama_xmp(camera) : nullptr;
        files->png = yd_png_start(files->picture.file, camera->width, camera->height, xmp);
        free(xmp);
    }
    if (due & YD_DEPTHS) {
        if (!open_numbered(&files->depth, options->depth_path, number, error)) {
            return false;
        }
        yd_pfm_start(files->depth.file, camera->width, camera->height);
    }
    return true;
}

bool yd_frame_files_add(yd_frame_files *files, unsigned what, const yd_image *band,
                        yd_error *error) {
    if (what & YD_COLOURS &&
        !(files->film ? yd_film_add(files->film, band) : yd_png_add(files->png, band))) {
        return yd_output_fail(&files->picture, error);
    }
    return !(what & YD_DEPTHS) || yd_pfm_add(files->depth.file, band) ||
           yd_output_fail(&files->depth, error);
}

bool yd_frame_files_end(yd_frame_files *files, int number, yd_error *error) {
    bool picture_ends = files->png || (files->film && number == files->frame_count - 1);
    yd_png_end(files->png);
    files->png = nullptr;
    return (!picture_ends || yd_output_finish(&files->picture, error)) &&
           (!files->depth.file || yd_output_finish(&files->depth, error));
}

void yd_frame_files_close(yd_frame_files *files) {
    yd_png_end(files->png);
    yd_film_destroy(files->film);
    yd_output_abandon(&files->picture);
    yd_output_abandon(&files->depth);
    *files = (yd_frame_files){};
}

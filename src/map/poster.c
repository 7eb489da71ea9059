/* Workers draw the tiles of a band, and then compress its strips of rows. */
#include "map/poster.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/png_strips.h"

enum { TILE_PIXELS = 128, STRIP_ROWS = 8, MOST_STRIPS = TILE_PIXELS / STRIP_ROWS };
constexpr size_t WORKER_BYTES = 4 * YD_MIB; /* at most, for its reader and one tile */

typedef struct poster {
    const yd_poster_desc *desc;
    yd_spotter *spotter;
    int threads;
    yd_terrain_reader *readers[YD_MAX_THREADS];
    int width, height, tile_count;
    yd_png_strip blank; /* which most of a sparse world is, over and over */
    bool is_blank;

    int top, rows;    /* of the band in hand */
    yd_pixel **tiles; /* null where one is blank */
    yd_png_strip strips[MOST_STRIPS];
} poster;

static int tile_width(const poster *work, int tile) {
    return yd_min(TILE_PIXELS, work->width - tile * TILE_PIXELS);
}

static int strip_rows(const poster *work, int strip) {
    return yd_min(STRIP_ROWS, work->rows - strip * STRIP_ROWS);
}

static bool draw_tile(void *context, int worker, size_t tile, yd_error *error) {
    poster *work = context;
    yd_map_frame part = yd_map_frame_part(&work->desc->frame, (int)tile * TILE_PIXELS, work->top,
                                          tile_width(work, (int)tile), work->rows);
    return yd_map_draw_tile(work->spotter, work->readers[worker], &part, &work->tiles[tile], error);
}

static void copy_row(const void *context, int y, yd_pixel *row) {
    const poster *work = context;
    for (int tile = 0; tile < work->tile_count; tile++) {
        int width = tile_width(work, tile);
        if (work->tiles[tile]) {
            memcpy(&row[tile * TILE_PIXELS], &work->tiles[tile][y * width],
                   (size_t)width * sizeof *row);
        }
    }
}

static bool pack_strip(void *context, int, size_t strip, yd_error *) {
    poster *work = context;
    yd_png_rows rows = {copy_row, work, work->width, (int)strip * STRIP_ROWS,
                        strip_rows(work, (int)strip)};
    yd_png_pack(&rows, &work->strips[strip]);
    return true;
}

typedef bool task(void *context, int worker, size_t job, yd_error *error);

static bool run(poster *work, task *job, int count, yd_error *error) {
    yd_jobs jobs = {.count = (size_t)count, .threads = work->threads, .run = job, .context = work};
    return yd_jobs_run(&jobs, error);
}

static bool write_band(poster *work, yd_png_file *png, yd_error *error) {
    int strip_count = (work->rows - 1) / STRIP_ROWS + 1;
    bool ok = run(work, draw_tile, work->tile_count, error);
    bool is_blank = true;
    for (int tile = 0; tile < work->tile_count; tile++) {
        is_blank = is_blank && !work->tiles[tile];
    }
    bool repeats = is_blank && work->rows % STRIP_ROWS == 0;
    ok = ok && (repeats || run(work, pack_strip, strip_count, error));
    for (int strip = 0; ok && strip < strip_count; strip++) {
        yd_png_append(png, repeats ? &work->blank : &work->strips[strip]);
    }
    for (int tile = 0; tile < work->tile_count; tile++) {
        free(work->tiles[tile]);
        work->tiles[tile] = nullptr;
    }
    work->is_blank &= is_blank;
    return ok;
}

static bool write_bands(poster *work, size_t band_bytes, yd_output *output, yd_error *error) {
    const yd_progress *progress = &work->desc->progress;
    size_t fitting = band_bytes / (STRIP_ROWS * sizeof(yd_pixel) * (size_t)work->width);
    int band_rows = STRIP_ROWS * (int)yd_within((double)fitting, 1, MOST_STRIPS);
    yd_png_pack(&(yd_png_rows){copy_row, work, work->width, 0, STRIP_ROWS}, &work->blank);
    yd_png_file png = yd_png_begin(output->file, work->width, work->height);
    for (work->top = 0; work->top < work->height; work->top += band_rows) {
        work->rows = yd_min(band_rows, work->height - work->top);
        if (!write_band(work, &png, error)) {
            return false;
        }
        if (ferror(output->file)) {
            return yd_output_fail(output, error);
        }
        if (progress->report) {
            progress->report(progress->listener, (size_t)work->top + (size_t)work->rows,
                             (size_t)work->height);
        }
    }
    yd_png_finish(&png);
    return true;
}

/* Room for the spots under a band and its margins, some of which the next band needs again. More
 * would only cost the time to map it. */
static size_t spot_bytes(const yd_map_frame *frame, size_t most_bytes) {
    double cells = ldexp(frame->scale, -yd_map_level_for(frame->scale)); /* along a pixel */
    double spare = 4 * YD_SECTION_WIDTH;
    double spots = (cells * yd_map_frame_pixels(frame, 0) + spare) * (cells * TILE_PIXELS + spare);
    return (size_t)fmin(spots * sizeof(yd_spot), (double)most_bytes);
}

bool yd_poster_write(const yd_poster_desc *desc, const char *path, bool *is_blank,
                     yd_error *error) {
    /* A quarter is for a band, one for its strips, one for workers and one for what they saw. */
    size_t quarter = desc->budget_bytes / 4;
    size_t affordable = quarter / WORKER_BYTES;
    yd_spotter *own =
        yd_spotter_create(desc->skins, desc->slice, spot_bytes(&desc->frame, quarter));
    poster work = {
        .desc = desc,
        .spotter = desc->spotter ? desc->spotter : own,
        .threads = (int)yd_within((double)affordable, 1, desc->threads),
        .width = yd_map_frame_pixels(&desc->frame, 0),
        .height = yd_map_frame_pixels(&desc->frame, 1),
        .is_blank = true,
    };
    work.tile_count = (work.width - 1) / TILE_PIXELS + 1;
    work.tiles = YD_NEW(yd_pixel *, (size_t)work.tile_count);
    for (int worker = 0; worker < work.threads; worker++) {
        work.readers[worker] = yd_terrain_reader_create(desc->terrain);
    }
    yd_output output;
    bool ok = yd_output_open(&output, path, error) && write_bands(&work, quarter, &output, error) &&
              yd_output_finish(&output, error);
    *is_blank = work.is_blank;

    yd_output_abandon(&output);
    for (int worker = 0; worker < work.threads; worker++) {
        yd_terrain_reader_destroy(work.readers[worker]);
    }
    for (int strip = 0; strip < MOST_STRIPS; strip++) {
        free(work.strips[strip].packed.items);
    }
    free(work.blank.packed.items);
    free((void *)work.tiles);
    yd_spotter_destroy(own);
    return ok;
}

/* Each tile has a digest of the stored sections under it and its margin. That costs no decoding,
 * and shows both which tiles are as they were, and which have no finer ones to look for. */
#include "map/tileset.h"

#include "base/numbers.h"
#include "base/png_strips.h"
#include "base/writer.h"
#include "map/relief.h"

#include <xxhash.h>

enum { PIXELS = YD_TILESET_PIXELS };
constexpr size_t WORKER_BYTES = 16 * YD_MIB; /* at most, for its reader and one tile */

typedef enum outcome { BLANK, KEPT, DRAWN, WRITTEN } outcome;

typedef struct job {
    yd_map_square square;
    uint64_t digest;
    outcome outcome;
} job;

typedef struct tiling {
    const yd_tileset_desc *desc;
    yd_ledger *ledger;
    YD_ARRAY(job) jobs;
    yd_terrain_reader *readers[YD_MAX_THREADS];
} tiling;

/* Planning */

/* Along x, and along z from the north. Both ends are inclusive. */
typedef struct pixel_range {
    int first[2], last[2];
} pixel_range;

static pixel_range pixels_of(const yd_map_area *area, int scale) {
    return (pixel_range){
        {yd_divide_down(area->low[0], scale), yd_divide_down(-1 - area->high[1], scale)},
        {yd_divide_down(area->high[0], scale), yd_divide_down(-1 - area->low[1], scale)}};
}

/* Those of a tile's pixels that the map covers. False if there are none. */
static bool clip(const tiling *work, yd_map_square square, pixel_range *part) {
    const int corner[2] = {square.column * PIXELS, square.row * PIXELS};
    *part = pixels_of(&work->desc->frame.area, square.scale);
    for (int axis = 0; axis < 2; axis++) {
        part->first[axis] = yd_max(part->first[axis], corner[axis]);
        part->last[axis] = yd_min(part->last[axis], corner[axis] + PIXELS - 1);
    }
    return part->first[0] <= part->last[0] && part->first[1] <= part->last[1];
}

static yd_map_frame frame_of(const pixel_range *part, int scale) {
    return (yd_map_frame){{{part->first[0] * scale, -(part->last[1] + 1) * scale},
                           {(part->last[0] + 1) * scale - 1, -1 - part->first[1] * scale}},
                          scale};
}

/* Of the section over a corner of the area, once it has grown by so many cells. */
static yd_key key_at(const int corner[2], int cells, int level) {
    return (yd_key){{((corner[0] >> level) + cells) >> YD_SECTION_SHIFT, 0,
                     ((corner[1] >> level) + cells) >> YD_SECTION_SHIFT},
                    level};
}

static bool consider(tiling *work, yd_map_square square, yd_error *error) {
    pixel_range part;
    if (!clip(work, square, &part)) {
        return true;
    }
    yd_map_frame frame = frame_of(&part, square.scale);
    int level = yd_map_level_for(square.scale);
    uint64_t sections = 0;
    if (!yd_terrain_digest(work->desc->terrain, key_at(frame.area.low, -YD_RELIEF_MARGIN, level),
                           key_at(frame.area.high, YD_RELIEF_MARGIN, level), &sections, error)) {
        return false;
    }
    if (sections != 0 || !work->desc->is_all_layers) {
        uint64_t digest = XXH3_64bits_withSeed(&frame, sizeof frame, work->desc->digest + sections);
        YD_PUSH(work->jobs, (job){square, digest, BLANK});
    }
    return true;
}

/* The first at which the whole map is no larger than a tile. */
static int coarsest_scale(const yd_map_frame *frame) {
    yd_map_frame whole = *frame;
    while (yd_max(yd_map_frame_pixels(&whole, 0), yd_map_frame_pixels(&whole, 1)) > PIXELS) {
        whole.scale *= 2;
    }
    return whole.scale;
}

/* The quarters of a tile follow each other, so what one has read is fresh for the next. */
static bool plan(tiling *work, yd_error *error) {
    const yd_map_frame *frame = &work->desc->frame;
    int scale = coarsest_scale(frame);
    pixel_range whole = pixels_of(&frame->area, scale);
    int column = yd_divide_down(whole.first[0], PIXELS);
    int row = yd_divide_down(whole.first[1], PIXELS);
    bool ok = true;
    for (int i = 0; ok && i < 4; i++) {
        ok = consider(work, (yd_map_square){scale, column + i % 2, row + i / 2}, error);
    }
    for (size_t next = 0; next < work->jobs.count; next++) {
        yd_map_square parent = work->jobs.items[next].square;
        for (int i = 0; ok && i < 4 && parent.scale > frame->scale; i++) {
            yd_map_square quarter = {parent.scale / 2, 2 * parent.column + i % 2,
                                     2 * parent.row + i / 2};
            ok = consider(work, quarter, error);
        }
    }
    return ok;
}

/* Drawing */

/* Pixels, and where they lie within their tile. */
typedef struct inset {
    yd_pixel *pixels;
    int left, top, width, height;
} inset;

static bool shows_anything(const inset *drawn) {
    for (int i = 0; drawn->pixels && i < drawn->width * drawn->height; i++) {
        if (drawn->pixels[i].a) {
            return true;
        }
    }
    return false;
}

static void copy_row(const void *context, int y, yd_pixel *row) {
    const inset *drawn = context;
    if (y >= drawn->top && y < drawn->top + drawn->height) {
        memcpy(&row[drawn->left], &drawn->pixels[(y - drawn->top) * drawn->width],
               (size_t)drawn->width * sizeof *row);
    }
}

static bool save(const tiling *work, const inset *drawn, const yd_ledger_file *file, job *task,
                 yd_error *error) {
    char *bytes = nullptr;
    size_t size = 0;
    FILE *memory = yd_must(open_memstream(&bytes, &size));
    yd_png_strip strip = {};
    yd_png_pack(&(yd_png_rows){copy_row, drawn, PIXELS, 0, PIXELS}, &strip);
    yd_png_file png = yd_png_begin(memory, PIXELS, PIXELS);
    yd_png_append(&png, &strip);
    yd_png_finish(&png);
    yd_must(fclose(memory) == 0 ? bytes : nullptr);

    bool was_written = false;
    bool ok = yd_ledger_put(work->ledger, file, (yd_string){bytes, size}, &was_written, error);
    task->outcome = was_written ? WRITTEN : DRAWN;
    free(strip.packed.items);
    free(bytes);
    return ok;
}

static bool draw(const tiling *work, int worker, const yd_ledger_file *file, job *task,
                 yd_error *error) {
    pixel_range part;
    clip(work, task->square, &part);
    yd_map_frame frame = frame_of(&part, task->square.scale);
    inset drawn = {.left = part.first[0] - task->square.column * PIXELS,
                   .top = part.first[1] - task->square.row * PIXELS,
                   .width = yd_map_frame_pixels(&frame, 0),
                   .height = yd_map_frame_pixels(&frame, 1)};
    bool ok = yd_map_draw_tile(work->desc->spotter, work->readers[worker], &frame, &drawn.pixels,
                               error) &&
              (!shows_anything(&drawn) || save(work, &drawn, file, task, error));
    free(drawn.pixels);
    return ok;
}

static bool update_tile(void *context, int worker, size_t number, yd_error *error) {
    const tiling *work = context;
    job *task = &work->jobs.items[number];
    yd_map_square square = task->square;
    char *name = yd_format("tiles/%d/%d_%d.png", square.scale, square.column, square.row);
    yd_ledger_file file = {.name = name, .digest = task->digest};
    task->outcome = yd_ledger_keep(work->ledger, &file) ? KEPT : BLANK;
    bool ok = task->outcome == KEPT || draw(work, worker, &file, task, error);
    free(name);
    return ok;
}

static bool update_tiles(tiling *work, yd_error *error) {
    const yd_tileset_desc *desc = work->desc;
    size_t affordable = desc->budget_bytes / WORKER_BYTES;
    int threads = (int)yd_within((double)affordable, 1, desc->threads);
    for (int worker = 0; worker < threads; worker++) {
        work->readers[worker] = yd_terrain_reader_create(desc->terrain);
    }
    yd_jobs jobs = {work->jobs.count, threads, update_tile, work, desc->progress};
    bool ok = yd_jobs_run(&jobs, error);
    for (int worker = 0; worker < threads; worker++) {
        yd_terrain_reader_destroy(work->readers[worker]);
    }
    return ok;
}

bool yd_tileset_write(const yd_tileset_desc *desc, yd_ledger *ledger, yd_tileset *made,
                      yd_error *error) {
    tiling work = {.desc = desc, .ledger = ledger};
    bool ok = plan(&work, error) && update_tiles(&work, error);
    for (size_t i = 0; i < work.jobs.count; i++) {
        const job *done = &work.jobs.items[i];
        if (done->outcome != BLANK) {
            YD_PUSH(made->tiles, done->square);
        }
        made->drawn += done->outcome >= DRAWN;
        made->written += done->outcome == WRITTEN;
    }
    free(work.jobs.items);
    return ok;
}

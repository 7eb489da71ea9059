#include "map/tile.h"

#include "base/colour.h"
#include "base/numbers.h"
#include "map/relief.h"

#include <pthread.h>

yd_map_frame yd_map_frame_part(const yd_map_frame *frame, int left, int top, int width,
                               int height) {
    const yd_map_area *whole = &frame->area;
    int west = whole->low[0] + left * frame->scale;
    int north = whole->high[1] - top * frame->scale;
    int east = yd_min(west + width * frame->scale - 1, whole->high[0]);
    int south = yd_max(north - height * frame->scale + 1, whole->low[1]);
    return (yd_map_frame){{{west, south}, {east, north}}, frame->scale};
}

int yd_map_level_for(int scale) {
    int level = 0;
    while (level < YD_TOP_LEVEL && 2 << level <= scale) {
        level++;
    }
    return level;
}

/* A power for each channel of each pixel would take longer than all the lighting. */
enum { SRGB_STEPS = 1 << 14 };
static uint8_t srgb_by_step[SRGB_STEPS + 1];

static void tabulate_srgb() {
    for (int step = 0; step <= SRGB_STEPS; step++) {
        srgb_by_step[step] = yd_srgb_of((float)step / SRGB_STEPS);
    }
}

static uint8_t srgb_of(float linear) {
    return srgb_by_step[yd_min((int)(linear * SRGB_STEPS + 0.5F), SRGB_STEPS)];
}

/* How many of the nodes along one side of an area are within a cell. */
static int nodes_within(const yd_map_area *area, int axis, int cell, int level) {
    int first = cell * (1 << level);
    return yd_min(area->high[axis], first + (1 << level) - 1) - yd_max(area->low[axis], first) + 1;
}

/* The mean of the spots under a pixel, each by how much of it they cover. */
static yd_pixel average(const yd_spots *spots, const yd_map_area *area) {
    int level = spots->level;
    float sum[3] = {};
    float known = 0;
    float whole = 0;
    for (int z = area->low[1] >> level; z <= area->high[1] >> level; z++) {
        const yd_spot *row = &spots->items[(z - spots->first[1]) * spots->size[0]];
        float depth = (float)nodes_within(area, 1, z, level);
        for (int x = area->low[0] >> level; x <= area->high[0] >> level; x++) {
            const yd_spot *spot = &row[x - spots->first[0]];
            float nodes = depth * (float)nodes_within(area, 0, x, level);
            for (int i = 0; i < 3; i++) {
                sum[i] += nodes * spot->colour[i];
            }
            known += spot->top ? nodes : 0;
            whole += nodes;
        }
    }
    if (known == 0) {
        return (yd_pixel){};
    }
    return (yd_pixel){srgb_of(sum[0] / known), srgb_of(sum[1] / known), srgb_of(sum[2] / known),
                      (uint8_t)yd_max((int)(UINT8_MAX * (known / whole) + 0.5F), 1)};
}

/* True if each pixel is one spot. */
static bool lies_on_cells(const yd_map_frame *frame, int level) {
    int size = 1 << level;
    return frame->scale == size && frame->area.low[0] % size == 0 &&
           (frame->area.high[1] + 1) % size == 0;
}

static void copy_row(const yd_spots *spots, int y, int width, yd_pixel *row) {
    int z = spots->size[1] - 1 - YD_RELIEF_MARGIN - y;
    const yd_spot *spot = &spots->items[z * spots->size[0] + YD_RELIEF_MARGIN];
    for (int x = 0; x < width; x++, spot++) {
        row[x] = (yd_pixel){srgb_of(spot->colour[0]), srgb_of(spot->colour[1]),
                            srgb_of(spot->colour[2]), spot->top ? UINT8_MAX : 0};
    }
}

static void average_row(const yd_spots *spots, const yd_map_frame *frame, int y, yd_pixel *row) {
    for (int x = 0; x < yd_map_frame_pixels(frame, 0); x++) {
        yd_map_frame pixel = yd_map_frame_part(frame, x, y, 1, 1);
        row[x] = average(spots, &pixel.area);
    }
}

static yd_pixel *resample(const yd_spots *spots, const yd_map_frame *frame) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, tabulate_srgb);
    int width = yd_map_frame_pixels(frame, 0);
    int height = yd_map_frame_pixels(frame, 1);
    yd_pixel *pixels = YD_NEW(yd_pixel, (size_t)width * (size_t)height);
    for (int y = 0; y < height; y++) {
        if (lies_on_cells(frame, spots->level)) {
            copy_row(spots, y, width, &pixels[y * width]);
        } else {
            average_row(spots, frame, y, &pixels[y * width]);
        }
    }
    return pixels;
}

bool yd_map_draw_tile(yd_spotter *spotter, yd_terrain_reader *reader, const yd_map_frame *frame,
                      yd_pixel **pixels, yd_error *error) {
    yd_spots spots = {.level = yd_map_level_for(frame->scale)};
    for (int axis = 0; axis < 2; axis++) {
        int last = (frame->area.high[axis] >> spots.level) + YD_RELIEF_MARGIN;
        spots.first[axis] = (frame->area.low[axis] >> spots.level) - YD_RELIEF_MARGIN;
        spots.size[axis] = last - spots.first[axis] + 1;
    }
    bool ok = yd_spotter_read(spotter, reader, &spots, error);
    *pixels = nullptr;
    if (ok && spots.items) {
        yd_relief_light(&spots);
        *pixels = resample(&spots, frame);
    }
    free(spots.items);
    return ok;
}

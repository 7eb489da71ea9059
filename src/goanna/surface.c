#include "goanna/surface.h"

enum { SAMPLE_BYTES = 7 };

static yd_goanna_body_form form_of(const yd_goanna_tile *tile) {
    if (tile->version == 1) {
        return (yd_goanna_body_form){YD_GOANNA_TILE_MAX_NAMES,
                                     YD_GOANNA_TILE_SAMPLES * SAMPLE_BYTES, 0};
    }
    return (yd_goanna_body_form){YD_GOANNA_TILE_MAX_NAMES, 8 * YD_MIB, 6};
}

static void read_sample(yd_reader *reader, size_t name_count, yd_goanna_sample *sample) {
    sample->ground_y = yd_read_s16(reader);
    sample->water_y = yd_read_s16(reader);
    sample->top = yd_read_u8(reader);
    sample->side = yd_read_u8(reader);
    sample->water = yd_read_u8(reader);
    reader->failed |=
        sample->top > name_count || sample->side > name_count || sample->water > name_count;
}

static yd_goanna_box read_box(yd_reader *reader) {
    yd_goanna_box box;
    box.x = yd_read_u16(reader);
    box.z = yd_read_u16(reader);
    box.bottom = yd_read_s16(reader);
    box.top = yd_read_s16(reader);
    box.name = yd_read_u8(reader);
    box.param2 = yd_read_u8(reader);
    box.size = yd_read_u8(reader);
    box.coverage = yd_read_u8(reader);
    return box;
}

/* Along one axis, on which the tile is number `tile_at`. */
static bool lies_within(int low, int size, int tile_at, int step) {
    int width = YD_GOANNA_TILE_WIDTH * step;
    int in_world = tile_at * width + low;
    return low % size == 0 && low + size <= width && in_world >= INT16_MIN &&
           in_world + size <= INT16_MAX;
}

bool yd_goanna_box_is_sound(const yd_goanna_box *box, const yd_goanna_tile *tile,
                            size_t name_count) {
    int height = box->top - box->bottom;
    bool is_voxel = box->size == 1 || box->size == 2 || box->size == YD_GOANNA_WIDEST_VOXEL;
    bool shaped = is_voxel ? box->coverage == UINT8_MAX : box->size == tile->step && box->coverage;
    return shaped && box->name > 0 && box->name <= name_count && height > 0 &&
           height <= YD_GOANNA_TALLEST_BOX && lies_within(box->x, box->size, tile->x, tile->step) &&
           lies_within(box->z, box->size, tile->z, tile->step);
}

bool yd_goanna_surface_read(yd_goanna_body *body, const yd_goanna_tile *tile, yd_string text,
                            yd_goanna_surface *surface) {
    if (!yd_goanna_body_read(body, form_of(tile), text)) {
        return false;
    }
    yd_reader reader = yd_reader_of(yd_string_of_bytes(&body->payload));
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        read_sample(&reader, body->palette.count, &surface->samples[i]);
    }
    surface->forest.count = 0;
    while (yd_reader_has_more(&reader)) {
        yd_goanna_box box = read_box(&reader);
        reader.failed |= !yd_goanna_box_is_sound(&box, tile, body->palette.count);
        YD_PUSH(surface->forest, box);
    }
    return !reader.failed;
}

static void write_sample(const yd_goanna_sample *sample, yd_bytes *out) {
    yd_write_s16(out, sample->ground_y);
    yd_write_s16(out, sample->water_y);
    yd_bytes_append(out, (uint8_t[]){sample->top, sample->side, sample->water}, 3);
}

static void write_box(const yd_goanna_box *box, yd_bytes *out) {
    yd_write_u16(out, box->x);
    yd_write_u16(out, box->z);
    yd_write_s16(out, box->bottom);
    yd_write_s16(out, box->top);
    yd_bytes_append(out, (uint8_t[]){box->name, box->param2, box->size, box->coverage}, 4);
}

void yd_goanna_surface_write(yd_goanna_body *body, const yd_goanna_tile *tile,
                             const yd_goanna_surface *surface, yd_bytes *out) {
    body->payload.count = 0;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        write_sample(&surface->samples[i], &body->payload);
    }
    for (size_t i = 0; tile->version > 1 && i < surface->forest.count; i++) {
        write_box(&surface->forest.items[i], &body->payload);
    }
    yd_goanna_body_write(body, form_of(tile), out);
}

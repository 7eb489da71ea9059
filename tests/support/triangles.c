#include "support/triangles.h"

static int modulo(int value, int by) { return (value % by + by) % by; }

static int zigzag(int value, int period) { return abs(modulo(value, 2 * period) - period); }

int triangles_height(int x, int z) { return zigzag(x + 37, 160) / 4 + zigzag(z + 11, 96) / 3 - 30; }

static yd_goanna_sample sample_at(int height) {
    yd_goanna_sample sample = {(int16_t)height, INT16_MIN, TRI_GRASS, TRI_DIRT, 0};
    if (height <= 2) {
        sample.top = TRI_SAND;
        sample.side = TRI_SANDSTONE;
    }
    if (height < 1) {
        sample.water = TRI_WATER;
        sample.water_y = 1;
    }
    return sample;
}

static void add_trees(const yd_goanna_tile *tile, yd_goanna_surface *surface) {
    int width = YD_GOANNA_TILE_WIDTH * tile->step;
    for (int i = 0; i < tile->step * tile->step; i++) {
        yd_goanna_box box = {.x = (uint16_t)(i % tile->step * 16 + 4),
                             .z = (uint16_t)(i / tile->step * 16 + 8),
                             .size = (uint8_t)(tile->step / 4),
                             .coverage = 255};
        int x = tile->x * width + box.x;
        int height = triangles_height(x, tile->z * width + box.z);
        for (int part = 0; part < 2 && height > 2 && x < TRIANGLES_END; part++) {
            box.bottom = (int16_t)(height + 1 + 4 * part);
            box.top = (int16_t)(box.bottom + 4);
            box.name = part ? TRI_LEAVES : TRI_TREE;
            box.param2 = part ? 3 : 0;
            YD_PUSH(surface->forest, box);
        }
    }
}

void triangles_fill(const yd_goanna_tile *tile, yd_goanna_surface *surface) {
    int step = tile->step;
    surface->forest.count = 0;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        yd_goanna_box slab = {.x = (uint16_t)(i % YD_GOANNA_TILE_WIDTH * step),
                              .z = (uint16_t)(i / YD_GOANNA_TILE_WIDTH * step),
                              .name = TRI_LEAVES,
                              .size = (uint8_t)step};
        int x = tile->x * YD_GOANNA_TILE_WIDTH * step + slab.x + step / 2;
        int z = tile->z * YD_GOANNA_TILE_WIDTH * step + slab.z + step / 2;
        int height = triangles_height(x, z);
        surface->samples[i] = x < TRIANGLES_END ? sample_at(height) : (yd_goanna_sample){};
        if (x < TRIANGLES_END && height > 2 && step > 16) {
            slab.bottom = (int16_t)(height + 6);
            slab.top = (int16_t)(height + 10);
            slab.coverage = (uint8_t)(1 + modulo(x + 3 * z, 255));
            YD_PUSH(surface->forest, slab);
        }
    }
    if (step <= 16) {
        add_trees(tile, surface);
    }
}

void triangles_write(const yd_goanna_tile *tile, const yd_goanna_surface *surface, yd_bytes *out) {
    static const char *const names[] = {
        "default:sand",         "default:sandstone", "default:dirt_with_grass", "default:dirt",
        "default:water_source", "default:tree",      "default:leaves",          "default:snow",
    };
    yd_goanna_body body = {};
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        YD_PUSH(body.palette, yd_string_of(names[i]));
    }
    yd_goanna_surface_write(&body, tile, surface, out);
    yd_goanna_body_destroy(&body);
}

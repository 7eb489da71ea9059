#include "region/terrain_file.h"

#include "base/files.h"

yd_terrain_format yd_terrain_format_named(yd_string name) {
    if (yd_has_suffix(name, (const char *const[]){"r32", "f32", nullptr})) {
        return YD_FLOAT_TERRAIN;
    }
    bool is_raw = yd_has_suffix(name, (const char *const[]){"raw", nullptr});
    return is_raw ? YD_RAW_TERRAIN : YD_NO_TERRAIN;
}

int yd_terrain_side(yd_terrain_format format, uint64_t file_bytes) {
    for (int side = YD_REGION_UNIT; side <= YD_REGION_MAX_SIDE; side += YD_REGION_UNIT) {
        if (file_bytes == (uint64_t)side * (uint64_t)side * format) {
            return side;
        }
    }
    return 0;
}

char *yd_region_name_of(const char *file_name) {
    const char *dot = strrchr(file_name, '.');
    return yd_must(strndup(file_name, dot ? (size_t)(dot - file_name) : strlen(file_name)));
}

float yd_read_terrain_float(yd_reader *reader) {
    uint32_t bits = __builtin_bswap32(yd_read_u32(reader));
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* In place, since the largest are 256 MiB. */
static void decode_floats(yd_bytes *file, yd_region *region) {
    yd_reader reader = yd_reader_over(file->items, file->count);
    size_t voids = 0;
    for (size_t at = 0; at < file->count; at += sizeof(float)) {
        float height = yd_read_terrain_float(&reader);
        if (!(fabsf(height) <= YD_REGION_MAX_METRES)) {
            height = 0;
            voids++;
        }
        memcpy(&file->items[at], &height, sizeof height);
    }
    region->heights = (void *)file->items;
    if (voids) {
        yd_log("%s: %zu heights are not numbers within %d m of 0, and are taken for 0",
               region->name, voids, YD_REGION_MAX_METRES);
    }
}

static void decode_raw(yd_bytes *file, yd_region *region) {
    yd_reader reader = yd_reader_over(file->items, file->count);
    region->heights = YD_NEW(float, file->count / YD_RAW_TERRAIN);
    for (int z = region->size[1] - 1; z >= 0; z--) {
        for (int x = 0; x < region->size[0]; x++) {
            const uint8_t *point = yd_read_bytes(&reader, YD_RAW_TERRAIN);
            region->heights[z * region->size[0] + x] = (float)(point[0] * point[1]) / 128;
        }
    }
    free(file->items);
}

void yd_terrain_decode(yd_terrain_format format, yd_bytes *file, yd_region *region) {
    if (format == YD_RAW_TERRAIN) {
        decode_raw(file, region);
    } else {
        decode_floats(file, region);
    }
    *file = (yd_bytes){};
}

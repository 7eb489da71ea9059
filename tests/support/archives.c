#include "support/archives.h"

#include "region/uuid.h"

#include <inttypes.h>
#include <zlib.h>

enum { BLOCK = 512, NAME_BYTES = 100 };

const char ONE_REGION[] = "<?xml version=\"1.0\" encoding=\"utf-16\"?>\r\n"
                          "<archive major_version=\"0\" minor_version=\"7\" />";

static void append_padded(yd_bytes *tar, const void *data, size_t size) {
    yd_bytes_append(tar, data, size);
    while (tar->count % BLOCK) {
        YD_PUSH(*tar, 0);
    }
}

static void append_header(yd_bytes *tar, const char *name, char kind, uint64_t size) {
    char header[BLOCK] = {};
    memcpy(header, name, strnlen(name, NAME_BYTES));
    snprintf(header + NAME_BYTES, BLOCK - NAME_BYTES,
             "0000777 0000764 0000764 %011" PRIo64 " 11017037332         %c%s", size, kind,
             kind == '0' ? "" : "archive.xml");
    unsigned sum = 0;
    for (int i = 0; i < BLOCK; i++) {
        sum += (uint8_t)header[i];
    }
    snprintf(header + 148, 8, "%06o", sum);
    yd_bytes_append(tar, header, sizeof header);
}

void tar_header(yd_bytes *tar, const char *name, char kind, uint64_t size) {
    if (strlen(name) > NAME_BYTES) {
        append_header(tar, "././@LongLink", 'L', strlen(name));
        append_padded(tar, name, strlen(name));
    }
    append_header(tar, name, kind, size);
}

void tar_add(yd_bytes *tar, const char *name, const void *data, size_t size) {
    tar_header(tar, name, '0', size);
    append_padded(tar, data, size);
}

void tar_add_text(yd_bytes *tar, const char *name, const char *text) {
    tar_add(tar, name, text, strlen(text));
}

void tar_add_terrain(yd_bytes *tar, const char *name, int width, int length, test_relief *height) {
    size_t count = (size_t)width * (size_t)length;
    float *heights = YD_NEW(float, count);
    for (int i = 0; i < width * length; i++) {
        heights[i] = height(i % width, i / width);
    }
    tar_add(tar, name, heights, count * sizeof *heights);
    free(heights);
}

const char *tar_save(yd_bytes *tar, const char *name, bool is_packed) {
    static const char end[2 * BLOCK] = {};
    yd_bytes_append(tar, end, sizeof end);
    const char *path = scratch_path(name);
    gzFile file = gzopen(path, is_packed ? "wb1" : "wbT");
    assert_int_equal(gzfwrite(tar->items, tar->count, 1, file), 1);
    assert_int_equal(gzclose(file), Z_OK);
    free(tar->items);
    *tar = (yd_bytes){};
    return path;
}

yd_uuid numbered_id(int number) { return (yd_uuid){.bytes[15] = (uint8_t)number}; }

void tar_add_asset(yd_bytes *tar, int number, const char *ending, const void *data, size_t size) {
    char *name = yd_format("assets/%s_%s", yd_uuid_format(numbered_id(number)).text, ending);
    tar_add(tar, name, data, size);
    free(name);
}

void tar_add_settings(yd_bytes *tar, const char *name, int first_id, double water_height) {
    yd_bytes xml = {};
    yd_write_format(&xml, "<RegionSettings><GroundTextures>");
    for (int layer = 1; layer <= YD_LAYERS; layer++) {
        yd_write_format(&xml, "<Texture%d>%s</Texture%d>", layer,
                        yd_uuid_format(numbered_id(first_id + layer - 1)).text, layer);
    }
    yd_write_format(&xml,
                    "</GroundTextures><Terrain><WaterHeight>%g</WaterHeight></Terrain>"
                    "</RegionSettings>",
                    water_height);
    tar_add(tar, name, xml.items, xml.count);
    free(xml.items);
}

yd_estate *open_estate(const char *path) {
    yd_error error;
    assert_true(yd_is_estate(path));
    yd_estate *estate = yd_estate_open(path, &error);
    assert_ok(estate, error);
    return estate;
}

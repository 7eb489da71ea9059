/* A PNG's pixels are one zlib stream (RFC 1950), cut into chunks anywhere. Each strip is deflated
 * with no memory of the last and ends on a whole byte, so they can be laid end to end. */
#include "base/png_strips.h"

#include "base/writer.h"

#include <libdeflate.h> /* whose checksums are faster, but which cannot leave a stream open */

#define ZLIB_CONST
#include <zlib.h>

enum { FILTER_SUB = 1, PIXEL_BYTES = sizeof(yd_pixel) };

static void deflate_onto(z_stream *stream, const uint8_t *data, size_t size, int flush,
                         yd_bytes *packed) {
    enum { ROOM = 1 << 14 };
    stream->next_in = data;
    stream->avail_in = (uInt)size;
    do {
        stream->next_out = yd_bytes_extend(packed, ROOM);
        stream->avail_out = ROOM;
        deflate(stream, flush);
        packed->count -= stream->avail_out;
    } while (stream->avail_out == 0);
}

void yd_png_pack(const yd_png_rows *rows, yd_png_strip *strip) {
    size_t size = (size_t)rows->width * PIXEL_BYTES;
    yd_pixel *pixels = YD_NEW(yd_pixel, (size_t)rows->width + 1); /* the first stays all zeroes */
    uint8_t *line = YD_NEW(uint8_t, 1 + size);
    z_stream stream = {};
    /* Looking only for runs is the fastest way, and on a shaded map loses little. */
    int status = deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE);
    yd_must(status == Z_OK ? &stream : nullptr);
    strip->packed.count = 0;
    strip->checksum = 1;
    strip->plain_bytes = (1 + size) * (size_t)rows->count;
    line[0] = FILTER_SUB;
    for (int y = 0; y < rows->count; y++) {
        memset(pixels + 1, 0, size);
        rows->fill(rows->context, rows->first + y, pixels + 1);
        const uint8_t *bytes = (const uint8_t *)pixels;
        for (size_t i = 0; i < size; i++) {
            line[1 + i] = (uint8_t)(bytes[i + PIXEL_BYTES] - bytes[i]);
        }
        strip->checksum = libdeflate_adler32(strip->checksum, line, 1 + size);
        int flush = y + 1 < rows->count ? Z_NO_FLUSH : Z_SYNC_FLUSH;
        deflate_onto(&stream, line, 1 + size, flush, &strip->packed);
    }
    deflateEnd(&stream);
    free(line);
    free(pixels);
}

static void write_chunk(FILE *file, const char *type, const yd_bytes *data) {
    yd_bytes chunk = {};
    yd_write_u32(&chunk, (uint32_t)data->count);
    yd_bytes_append(&chunk, type, 4);
    yd_bytes_append(&chunk, data->items, data->count);
    yd_write_u32(&chunk, libdeflate_crc32(0, chunk.items + 4, chunk.count - 4));
    fwrite(chunk.items, chunk.count, 1, file);
    free(chunk.items);
}

yd_png_file yd_png_begin(FILE *file, int width, int height) {
    static const uint8_t eight_bits_of_rgba[] = {8, 6, 0, 0, 0};
    static const uint8_t zlib_header[] = {0x78, 0x01};
    yd_bytes data = {};
    fputs("\x89PNG\r\n\x1A\n", file);
    yd_write_u32(&data, (uint32_t)width);
    yd_write_u32(&data, (uint32_t)height);
    yd_bytes_append(&data, eight_bits_of_rgba, sizeof eight_bits_of_rgba);
    write_chunk(file, "IHDR", &data);
    data.count = 0;
    yd_bytes_append(&data, zlib_header, sizeof zlib_header);
    write_chunk(file, "IDAT", &data);
    free(data.items);
    return (yd_png_file){file, 1};
}

void yd_png_append(yd_png_file *png, const yd_png_strip *strip) {
    write_chunk(png->file, "IDAT", &strip->packed);
    png->checksum =
        (uint32_t)adler32_combine(png->checksum, strip->checksum, (z_off_t)strip->plain_bytes);
}

void yd_png_finish(yd_png_file *png) {
    static const uint8_t empty_last_block[] = {0x03, 0x00};
    yd_bytes data = {};
    yd_bytes_append(&data, empty_last_block, sizeof empty_last_block);
    yd_write_u32(&data, png->checksum);
    write_chunk(png->file, "IDAT", &data);
    data.count = 0;
    write_chunk(png->file, "IEND", &data);
    free(data.items);
}

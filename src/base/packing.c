#include "base/packing.h"

#include <libdeflate.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { FIRST_ROOM = 64 << 10, MAX_ZLIB_RATIO = 1032 };

typedef enum outcome { UNPACKED, DAMAGED, NEEDS_ROOM } outcome;

void yd_packer_destroy(yd_packer *packer) {
    ZSTD_freeDCtx(packer->from_zstd);
    ZSTD_freeCCtx(packer->to_zstd);
    libdeflate_free_decompressor(packer->from_zlib);
    libdeflate_free_compressor(packer->to_zlib);
    *packer = (yd_packer){};
}

static outcome try_zstd(yd_packer *packer, yd_reader *reader, yd_bytes *plain, size_t room) {
    if (!packer->from_zstd) {
        packer->from_zstd = yd_must(ZSTD_createDCtx());
    }
    size_t packed_size = ZSTD_findFrameCompressedSize(reader->next, reader->left);
    if (ZSTD_isError(packed_size)) {
        return DAMAGED;
    }
    size_t size =
        ZSTD_decompressDCtx(packer->from_zstd, plain->items, room, reader->next, packed_size);
    if (ZSTD_isError(size)) {
        return ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall ? NEEDS_ROOM : DAMAGED;
    }
    plain->count = size;
    yd_read_bytes(reader, packed_size);
    return UNPACKED;
}

static outcome try_zlib(yd_packer *packer, yd_reader *reader, yd_bytes *plain, size_t room) {
    if (!packer->from_zlib) {
        packer->from_zlib = yd_must(libdeflate_alloc_decompressor());
    }
    size_t packed_size = 0;
    size_t size = 0;
    enum libdeflate_result result = libdeflate_zlib_decompress_ex(
        packer->from_zlib, reader->next, reader->left, plain->items, room, &packed_size, &size);
    if (result != LIBDEFLATE_SUCCESS) {
        return result == LIBDEFLATE_INSUFFICIENT_SPACE ? NEEDS_ROOM : DAMAGED;
    }
    plain->count = size;
    yd_read_bytes(reader, packed_size);
    return UNPACKED;
}

/* Luanti's streams do not say how large they will be, so this tries a larger room in turn. */
bool yd_unpack(yd_packer *packer, yd_packing packing, yd_reader *reader, yd_bytes *plain) {
    outcome result = yd_reader_has_more(reader) ? NEEDS_ROOM : DAMAGED;
    plain->count = 0;
    for (size_t room = FIRST_ROOM; result == NEEDS_ROOM && room <= YD_MAX_UNPACKED_BYTES;
         room *= 4) {
        YD_RESERVE(*plain, room);
        result = packing == YD_ZSTD ? try_zstd(packer, reader, plain, room)
                                    : try_zlib(packer, reader, plain, room);
    }
    reader->failed |= result != UNPACKED;
    return result == UNPACKED;
}

bool yd_unpack_zlib_within(yd_packer *packer, yd_string packed, size_t limit_bytes,
                           yd_bytes *plain) {
    size_t most = MAX_ZLIB_RATIO * packed.length;
    size_t room = most < limit_bytes ? most : limit_bytes;
    yd_reader reader = yd_reader_of(packed);
    plain->count = 0;
    YD_RESERVE(*plain, room);
    return try_zlib(packer, &reader, plain, room) == UNPACKED && reader.left == 0;
}

void yd_pack(yd_packer *packer, yd_string plain, int level, yd_bytes *out) {
    if (!packer->to_zstd) {
        packer->to_zstd = yd_must(ZSTD_createCCtx());
    }
    size_t room = ZSTD_compressBound(plain.length);
    YD_RESERVE(*out, out->count + room);
    size_t size = ZSTD_compressCCtx(packer->to_zstd, out->items + out->count, room, plain.text,
                                    plain.length, level);
    yd_must(ZSTD_isError(size) ? nullptr : out); /* with that much room, only memory can run out */
    out->count += size;
}

void yd_pack_zlib(yd_packer *packer, yd_string plain, int level, yd_bytes *out) {
    if (!packer->to_zlib || packer->zlib_level != level) {
        libdeflate_free_compressor(packer->to_zlib);
        packer->to_zlib = yd_must(libdeflate_alloc_compressor(level));
        packer->zlib_level = level;
    }
    size_t room = libdeflate_zlib_compress_bound(packer->to_zlib, plain.length);
    YD_RESERVE(*out, out->count + room);
    out->count += libdeflate_zlib_compress(packer->to_zlib, plain.text, plain.length,
                                           out->items + out->count, room);
}

/* packing.h: zstd and zlib, with a limit on how large anything from outside may become.
 * Threads: a packer serves one thread at a time. */
#ifndef YD_PACKING_H
#define YD_PACKING_H

#include "base/memory.h"
#include "base/reader.h"

enum { YD_MAX_UNPACKED_BYTES = 64 << 20 };

typedef enum yd_packing { YD_ZLIB, YD_ZSTD } yd_packing;

/* All zeroes is ready for use. */
typedef struct yd_packer {
    struct ZSTD_DCtx_s *from_zstd;
    struct ZSTD_CCtx_s *to_zstd;
    struct libdeflate_decompressor *from_zlib;
    struct libdeflate_compressor *to_zlib;
    int zlib_level; /* of to_zlib */
} yd_packer;

void yd_packer_destroy(yd_packer *packer);

/* Replaces `plain` with what the next stream holds, and moves the reader to its end. Fails the
 * reader if the stream is damaged or too large. */
bool yd_unpack(yd_packer *packer, yd_packing packing, yd_reader *reader, yd_bytes *plain);

/* The same, for all of `packed` as one zlib stream with a limit of its own. */
[[nodiscard]] bool yd_unpack_zlib_within(yd_packer *packer, yd_string packed, size_t limit_bytes,
                                         yd_bytes *plain);

/* These append one zstd frame, or one zlib stream. */
void yd_pack(yd_packer *packer, yd_string plain, int level, yd_bytes *out);
void yd_pack_zlib(yd_packer *packer, yd_string plain, int level, yd_bytes *out);

#endif

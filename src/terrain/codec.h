/* codec.h: sections as bytes. The bytes hold names and not ids, so they stand alone, and
 * sections with equal cells give equal bytes.
 * Threads: a codec serves one thread at a time, so give each worker its own. */
#ifndef YD_CODEC_H
#define YD_CODEC_H

#include "terrain/names.h"
#include "terrain/section.h"

typedef struct yd_codec yd_codec;

/* Borrows `names` for as long as the codec lives. */
yd_codec *yd_codec_create(yd_names *names);
void yd_codec_destroy(yd_codec *codec);

/* Appends the section's bytes to `out`. */
void yd_codec_encode(yd_codec *codec, const yd_section *section, yd_bytes *out);

/* A new section, or null if the bytes are not those of a section of this level. */
const yd_section *yd_codec_decode(yd_codec *codec, const uint8_t *data, size_t size, int level);

#endif

#include "region/jpeg2000.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <openjpeg.h>

/* A stream over memory, which OpenJPEG does not have. */

typedef struct cursor {
    yd_string bytes;
    size_t position;
} cursor;

static OPJ_SIZE_T read_bytes(void *out, OPJ_SIZE_T wanted, void *context) {
    cursor *at = context;
    size_t left = at->bytes.length - at->position;
    size_t count = wanted < left ? wanted : left;
    memcpy(out, at->bytes.text + at->position, count);
    at->position += count;
    return count ? count : (OPJ_SIZE_T)-1;
}

static OPJ_BOOL seek(OPJ_OFF_T position, void *context) {
    cursor *at = context;
    bool is_within = position >= 0 && (size_t)position <= at->bytes.length;
    at->position = is_within ? (size_t)position : at->position;
    return is_within;
}

static OPJ_OFF_T skip(OPJ_OFF_T count, void *context) {
    const cursor *at = context;
    return seek((OPJ_OFF_T)at->position + count, context) ? count : -1;
}

static opj_stream_t *stream_over(cursor *at) {
    opj_stream_t *stream = yd_must(opj_stream_create(4096, OPJ_STREAM_READ));
    opj_stream_set_user_data(stream, at, nullptr);
    opj_stream_set_user_data_length(stream, at->bytes.length);
    opj_stream_set_read_function(stream, read_bytes);
    opj_stream_set_skip_function(stream, skip);
    opj_stream_set_seek_function(stream, seek);
    return stream;
}

/* A component has a precision and a sign of its own, and may have fewer samples than the first. */
static uint8_t sample(const opj_image_comp_t *component, const yd_bitmap *size, int x, int y) {
    size_t column = (size_t)x * component->w / (size_t)size->width;
    size_t row = (size_t)y * component->h / (size_t)size->height;
    int64_t most = (INT64_C(1) << component->prec) - 1;
    int64_t value = component->data[row * component->w + column];
    value += component->sgnd ? most / 2 + 1 : 0;
    return (uint8_t)yd_within(255.0 * (double)value / (double)most + 0.5, 0, 255);
}

/* One or two components are grey, and the second or fourth is alpha. A fifth is an avatar's mask.
 */
static yd_bitmap *bitmap_of(const opj_image_t *image) {
    const opj_image_comp_t *parts = image->comps;
    for (uint32_t i = 0; i < image->numcomps; i++) {
        if (!parts[i].data || parts[i].w == 0 || parts[i].h == 0) {
            return nullptr;
        }
    }
    bool is_grey = image->numcomps < 3;
    uint32_t alpha = is_grey ? 1 : 3;
    yd_bitmap *bitmap = yd_bitmap_create((int)parts->w, (int)parts->h);
    for (int y = 0; bitmap && y < bitmap->height; y++) {
        for (int x = 0; x < bitmap->width; x++) {
            yd_pixel *pixel = &bitmap->pixels[y * bitmap->width + x];
            pixel->r = sample(&parts[0], bitmap, x, y);
            pixel->g = is_grey ? pixel->r : sample(&parts[1], bitmap, x, y);
            pixel->b = is_grey ? pixel->r : sample(&parts[2], bitmap, x, y);
            pixel->a = alpha < image->numcomps ? sample(&parts[alpha], bitmap, x, y) : 255;
        }
    }
    return bitmap;
}

/* OpenJPEG 2.5.0 takes the failed read of such a part for a long one:
 * https://github.com/uclouvain/openjpeg/issues/1533 */
static bool ends_where_data_would_start(yd_string codestream) {
    static const uint8_t START_OF_DATA[] = {0xFF, 0x93};
    return codestream.length >= sizeof START_OF_DATA &&
           memcmp(codestream.text + codestream.length - sizeof START_OF_DATA, START_OF_DATA,
                  sizeof START_OF_DATA) == 0;
}

yd_bitmap *yd_jpeg2000_decode(const yd_jpeg2000 *picture, int discarded, bool may_be_cut_short) {
    if (ends_where_data_would_start(picture->codestream)) {
        return nullptr;
    }
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    parameters.cp_reduce = (OPJ_UINT32)discarded;
    cursor at = {.bytes = picture->codestream};
    opj_stream_t *stream = stream_over(&at);
    opj_codec_t *codec = yd_must(opj_create_decompress(OPJ_CODEC_J2K));
    opj_image_t *image = nullptr;
    bool ok = opj_setup_decoder(codec, &parameters) &&
              opj_decoder_set_strict_mode(codec, !may_be_cut_short) &&
              opj_read_header(stream, codec, &image) && opj_decode(codec, stream, image);
    opj_destroy_codec(codec);
    opj_stream_destroy(stream);
    yd_bitmap *bitmap = ok ? bitmap_of(image) : nullptr;
    opj_image_destroy(image);
    return bitmap;
}

#include "sound/clip.h"

#include "base/memory.h"
#include "base/numbers.h"

constexpr int HIGHEST_RATE = 192000;
constexpr int MOST_REWINDS = 16; /* for one piece: a loop of a few samples is not worth a core */

struct yd_clip {
    const yd_sound_calls *calls;
    yd_clip_desc desc;
    sf_count_t offset; /* in the file */
    SNDFILE *decoder;
    SF_INFO info;
    bool starts_too_late;
};

/* The file, as libsndfile reads it */

static sf_count_t length_of(void *user) { return (sf_count_t)((yd_clip *)user)->desc.file.length; }

static sf_count_t tell(void *user) { return ((yd_clip *)user)->offset; }

static sf_count_t seek(sf_count_t offset, int whence, void *user) {
    yd_clip *clip = user;
    sf_count_t from = whence == SEEK_END ? length_of(clip) : 0;
    from = whence == SEEK_CUR ? clip->offset : from;
    clip->offset = (sf_count_t)yd_within((double)from + (double)offset, 0, (double)length_of(clip));
    return clip->offset;
}

static sf_count_t read_bytes(void *bytes, sf_count_t wanted, void *user) {
    yd_clip *clip = user;
    sf_count_t start = clip->offset;
    sf_count_t count = seek(wanted > 0 ? wanted : 0, SEEK_CUR, clip) - start;
    memcpy(bytes, clip->desc.file.text + start, (size_t)count);
    return count;
}

/* libsndfile knows dozens of formats, and a server is to reach the decoder of only one. */
static bool is_vorbis(yd_string file) {
    constexpr size_t PAGE_FIELDS_BYTES = 22;
    yd_reader page = yd_reader_of(file);
    bool is_ogg = yd_string_is(yd_read_text(&page, 4), "OggS");
    yd_read_bytes(&page, PAGE_FIELDS_BYTES);
    yd_read_bytes(&page, yd_read_u8(&page)); /* the lengths of its segments */
    return is_ogg && yd_string_is(yd_read_text(&page, 7), "\001vorbis");
}

/* False if that is past the end. */
static bool go_to_start(yd_clip *clip) {
    double frames = (double)clip->info.frames;
    double first = floor(clip->desc.start_s * clip->info.samplerate);
    if (clip->desc.loops && frames > 0) {
        first -= frames * floor(first / frames);
    } else if (first < 0) {
        first += frames;
    }
    return first <= 0 || (first < frames && first < INT32_MAX &&
                          clip->calls->sf_seek(clip->decoder, (sf_count_t)first, SEEK_SET) >= 0);
}

yd_clip *yd_clip_open(const yd_sound_calls *calls, const yd_clip_desc *desc) {
    if (!is_vorbis(desc->file)) {
        return nullptr;
    }
    yd_clip *clip = YD_NEW(yd_clip, 1);
    *clip = (yd_clip){.calls = calls, .desc = *desc};
    SF_VIRTUAL_IO io = {.get_filelen = length_of, .seek = seek, .read = read_bytes, .tell = tell};
    clip->decoder = calls->sf_open_virtual(&io, SFM_READ, &clip->info, clip);
    if (clip->decoder && clip->info.channels <= YD_CLIP_MOST_CHANNELS &&
        clip->info.samplerate <= HIGHEST_RATE) {
        clip->starts_too_late = !go_to_start(clip);
        return clip;
    }
    yd_clip_close(clip);
    return nullptr;
}

void yd_clip_close(yd_clip *clip) {
    if (clip && clip->decoder) {
        clip->calls->sf_close(clip->decoder);
    }
    free(clip);
}

static int decode(yd_clip *clip, float *values) {
    sf_count_t frames = 0;
    for (int rewinds = 0;; rewinds++) {
        frames += clip->calls->sf_readf_float(clip->decoder, values + frames * clip->info.channels,
                                              YD_CLIP_PIECE_FRAMES - frames);
        if (frames == YD_CLIP_PIECE_FRAMES || !clip->desc.loops) {
            return (int)frames;
        }
        if (rewinds == MOST_REWINDS || clip->calls->sf_seek(clip->decoder, 0, SEEK_SET) < 0) {
            return 0;
        }
    }
}

/* Vorbis overshoots, and libsndfile's own conversion would wrap that around into a crack. */
static int16_t sample_of(float value) { return (int16_t)(INT16_MAX * yd_within(value, -1, 1)); }

bool yd_clip_read(yd_clip *clip, yd_clip_piece *piece) {
    float values[YD_CLIP_PIECE_FRAMES * YD_CLIP_MOST_CHANNELS];
    piece->frames = clip->starts_too_late ? 0 : decode(clip, values);
    piece->rate = clip->info.samplerate;
    piece->channels = clip->desc.as_mono ? 1 : clip->info.channels;
    bool mixes = piece->channels != clip->info.channels;
    for (size_t i = 0; i < (size_t)piece->frames * (size_t)piece->channels; i++) {
        piece->samples[i] = sample_of(mixes ? (values[2 * i] + values[2 * i + 1]) / 2 : values[i]);
    }
    return piece->frames > 0;
}

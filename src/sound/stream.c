#include "sound/stream.h"

#include "base/numbers.h"

constexpr double LOWEST_PITCH = 1.0 / 16;
constexpr double HIGHEST_PITCH = 8;

/* OpenAL divides a gain by the distance, and then keeps it to 1 at most. */
constexpr double FULL_GAIN_NODES = 3;

void yd_sound_set_listener(const yd_sound_calls *calls, const yd_listener *listener) {
    /* OpenAL's axes are right-handed, so each z is turned around. */
    const double *at = listener->at;
    const float *ahead = listener->ahead;
    const float *up = listener->up;
    calls->alListenerfv(AL_POSITION, (float[]){(float)at[0], (float)at[1], (float)-at[2]});
    calls->alListenerfv(AL_ORIENTATION,
                        (float[]){ahead[0], ahead[1], -ahead[2], up[0], up[1], -up[2]});
    calls->alListenerf(AL_GAIN, (float)listener->volume);
}

void yd_sound_stream_open(yd_sound_stream *stream, const yd_sound_calls *calls,
                          const yd_sound *sound) {
    yd_clip_desc desc = {sound->file, sound->loops, sound->has_place, sound->start_s};
    *stream = (yd_sound_stream){.calls = calls, .clip = yd_clip_open(calls, &desc)};
    if (stream->clip) {
        calls->alGenSources(1, &stream->source);
        calls->alGenBuffers(YD_STREAM_BUFFERS, stream->buffers);
        calls->alSourcei(stream->source, AL_SOURCE_RELATIVE, !sound->has_place);
        calls->alSourcef(stream->source, AL_PITCH,
                         (float)yd_within(sound->pitch, LOWEST_PITCH, HIGHEST_PITCH));
    }
}

void yd_sound_stream_close(yd_sound_stream *stream) {
    if (stream->clip) {
        stream->calls->alDeleteSources(1, &stream->source);
        stream->calls->alDeleteBuffers(YD_STREAM_BUFFERS, stream->buffers);
        yd_clip_close(stream->clip);
    }
    *stream = (yd_sound_stream){};
}

static int ask(const yd_sound_stream *stream, ALenum question) {
    ALint answer = 0;
    stream->calls->alGetSourcei(stream->source, question, &answer);
    return answer;
}

static void follow(const yd_sound_stream *stream, const yd_sound *sound) {
    const double *at = sound->at;
    double gain = fmax(sound->gain, 0) * (sound->has_place ? FULL_GAIN_NODES : 1);
    stream->calls->alSourcef(stream->source, AL_GAIN, (float)gain);
    if (sound->has_place) {
        stream->calls->alSourcefv(stream->source, AL_POSITION,
                                  (float[]){(float)at[0], (float)at[1], (float)-at[2]});
    }
}

/* Gives how many buffers are then waiting to be played. */
static int refill(yd_sound_stream *stream) {
    const yd_sound_calls *calls = stream->calls;
    ALuint played[YD_STREAM_BUFFERS];
    calls->alSourceUnqueueBuffers(stream->source, ask(stream, AL_BUFFERS_PROCESSED), played);
    int queued = ask(stream, AL_BUFFERS_QUEUED);
    for (yd_clip_piece piece; queued < YD_STREAM_BUFFERS && yd_clip_read(stream->clip, &piece);
         queued++) {
        ALuint buffer = stream->buffers[stream->filled++ % YD_STREAM_BUFFERS];
        calls->alBufferData(buffer, piece.channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16,
                            piece.samples, piece.frames * piece.channels * (int)sizeof(int16_t),
                            piece.rate);
        calls->alSourceQueueBuffers(stream->source, 1, &buffer);
    }
    return queued;
}

bool yd_sound_stream_feed(yd_sound_stream *stream, const yd_sound *sound) {
    if (!stream->clip) {
        return false;
    }
    /* Asked first: one that ran dry just after the refill would play its last buffers again. */
    bool is_playing = ask(stream, AL_SOURCE_STATE) == AL_PLAYING;
    follow(stream, sound);
    int queued = refill(stream);
    if (queued > 0 && !is_playing) {
        stream->calls->alSourcePlay(stream->source);
    }
    return queued > 0;
}

/* Callers only say how each voice should be, and the thread makes it so. There is no queue that
 * could grow, or lose an order to stop. */
#include "sound/speaker.h"

#include "base/crew.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/table.h"
#include "sound/stream.h"

constexpr double STEP_S = 0.01;

typedef struct slot {
    yd_voice voice; /* 0 while it is free, or else the slot's index modulo YD_MOST_VOICES */
    yd_sound sound;
    double fade_per_second, fade_gain;
} slot;

typedef struct score {
    yd_listener listener;
    slot slots[YD_MOST_VOICES];
} score;

struct yd_speaker {
    yd_crew crew; /* its lock guards the rest */
    score wanted;
    uint64_t played;
    bool started, is_mute;
};

/* What only the thread touches. */
typedef struct player {
    yd_sound_calls calls;
    ALCdevice *device;
    ALCcontext *context;
    yd_voice voices[YD_MOST_VOICES];
    yd_sound_stream streams[YD_MOST_VOICES];
    yd_table refused; /* files, by their addresses */
} player;

/* The thread */

static bool open_device(player *state) {
    yd_error error;
    if (!yd_sound_calls_load(&state->calls, &error)) {
        yd_log("%s; going on in silence", error.message);
        return false;
    }
    state->device = state->calls.alcOpenDevice(nullptr);
    state->context =
        state->device ? state->calls.alcCreateContext(state->device, nullptr) : nullptr;
    return state->context && state->calls.alcMakeContextCurrent(state->context);
}

static void close_device(player *state) {
    for (int i = 0; i < YD_MOST_VOICES; i++) {
        yd_sound_stream_close(&state->streams[i]);
    }
    yd_table_clear(&state->refused);
    if (state->context) {
        state->calls.alcMakeContextCurrent(nullptr);
        state->calls.alcDestroyContext(state->context);
    }
    if (state->device) {
        state->calls.alcCloseDevice(state->device);
    }
}

static void fade(slot *playing, double elapsed_s) {
    double most = playing->fade_per_second * elapsed_s;
    double *gain = &playing->sound.gain;
    *gain = yd_within(playing->fade_gain, *gain - most, *gain + most);
    if (playing->fade_per_second > 0 && playing->fade_gain <= 0 && *gain <= 0) {
        playing->voice = 0;
    }
}

/* Gives the time until which it has faded. */
static double fade_all(score *wanted, double since_s) {
    double now_s = yd_now_s();
    for (int i = 0; i < YD_MOST_VOICES; i++) {
        fade(&wanted->slots[i], now_s - since_s);
    }
    return now_s;
}

/* libsndfile 1.2 leaks 6 KB whenever it refuses a file, so each is tried only once. */
static void start(player *state, yd_sound_stream *stream, const yd_sound *sound) {
    uint64_t key = (uintptr_t)sound->file.text;
    if (sound->file.length == 0 || yd_table_has(&state->refused, key)) {
        return;
    }
    yd_sound_stream_open(stream, &state->calls, sound);
    if (!stream->clip) {
        yd_table_put(&state->refused, key, nullptr);
    }
}

static void perform(yd_speaker *speaker, player *state, const score *wanted) {
    yd_sound_set_listener(&state->calls, &wanted->listener);
    for (int i = 0; i < YD_MOST_VOICES; i++) {
        const slot *due = &wanted->slots[i];
        yd_sound_stream *stream = &state->streams[i];
        if (state->voices[i] != due->voice) {
            state->voices[i] = due->voice;
            yd_sound_stream_close(stream);
            if (due->voice) {
                start(state, stream, &due->sound);
            }
        }
        if (due->voice && !yd_sound_stream_feed(stream, &due->sound)) {
            yd_speaker_stop(speaker, due->voice);
        }
    }
}

static void *run(void *argument) {
    yd_speaker *speaker = argument;
    player state = {};
    yd_thread_wake_gently();
    bool has_device = open_device(&state);
    double faded_s = yd_now_s();
    yd_crew_lock(&speaker->crew);
    speaker->is_mute = !has_device;
    while (has_device && !speaker->crew.stopping) {
        faded_s = fade_all(&speaker->wanted, faded_s);
        score wanted = speaker->wanted;
        yd_crew_unlock(&speaker->crew);
        perform(speaker, &state, &wanted);
        yd_crew_lock(&speaker->crew);
        yd_crew_wait_until(&speaker->crew, yd_now_s() + STEP_S);
    }
    yd_crew_unlock(&speaker->crew);
    close_device(&state);
    return nullptr;
}

/* The callers */

yd_speaker *yd_speaker_create(void) {
    yd_speaker *speaker = YD_NEW(yd_speaker, 1);
    yd_crew_init(&speaker->crew);
    speaker->wanted.listener = (yd_listener){.ahead = {0, 0, 1}, .up = {0, 1, 0}};
    return speaker;
}

void yd_speaker_destroy(yd_speaker *speaker) {
    if (!speaker) {
        return;
    }
    yd_crew_destroy(&speaker->crew);
    free(speaker);
}

void yd_speaker_listen(yd_speaker *speaker, const yd_listener *listener) {
    yd_crew_lock(&speaker->crew);
    speaker->wanted.listener = *listener;
    yd_crew_unlock(&speaker->crew);
}

yd_voice yd_speaker_play(yd_speaker *speaker, const yd_sound *sound) {
    yd_voice voice = 0;
    yd_crew_lock(&speaker->crew);
    if (!speaker->started) {
        yd_error ignored;
        speaker->started = yd_crew_start(&speaker->crew, 1, run, speaker, &ignored);
    }
    for (unsigned i = 0; speaker->started && !speaker->is_mute && !voice && i < YD_MOST_VOICES;
         i++) {
        if (!speaker->wanted.slots[i].voice) {
            voice = ++speaker->played * YD_MOST_VOICES + i;
            speaker->wanted.slots[i] = (slot){.voice = voice, .sound = *sound};
        }
    }
    yd_crew_unlock(&speaker->crew);
    return voice;
}

/* Takes the lock, and gives null if the voice has ended. */
static slot *lock_voice(yd_speaker *speaker, yd_voice voice) {
    yd_crew_lock(&speaker->crew);
    slot *found = &speaker->wanted.slots[voice % YD_MOST_VOICES];
    return voice && found->voice == voice && !speaker->is_mute ? found : nullptr;
}

bool yd_speaker_is_playing(yd_speaker *speaker, yd_voice voice) {
    bool is_playing = lock_voice(speaker, voice) != nullptr;
    yd_crew_unlock(&speaker->crew);
    return is_playing;
}

void yd_speaker_stop(yd_speaker *speaker, yd_voice voice) {
    slot *playing = lock_voice(speaker, voice);
    if (playing) {
        playing->voice = 0;
    }
    yd_crew_unlock(&speaker->crew);
}

void yd_speaker_move(yd_speaker *speaker, yd_voice voice, const double at[3]) {
    slot *playing = lock_voice(speaker, voice);
    if (playing) {
        memcpy(playing->sound.at, at, sizeof playing->sound.at);
    }
    yd_crew_unlock(&speaker->crew);
}

void yd_speaker_fade(yd_speaker *speaker, yd_voice voice, double per_second, double gain) {
    slot *playing = lock_voice(speaker, voice);
    if (playing) {
        playing->fade_per_second = fabs(per_second);
        playing->fade_gain = fmax(gain, 0);
    }
    yd_crew_unlock(&speaker->crew);
}

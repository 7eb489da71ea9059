#include "support/ears.h"

#include "base/files.h"
#include "base/numbers.h"

#include <fcntl.h>
#include <sndfile.h>
#include <unistd.h>

constexpr size_t HEADER_BYTES = 68;
constexpr size_t TENTH = EAR_RATE / 10;
constexpr int SILENCE = 24;

typedef struct frame {
    int16_t left, right;
} frame;

static const char *wave_path;

void open_ears(void) {
    wave_path = scratch_path("heard.wav");
    char *settings = yd_format("channels = stereo\nstereo-mode = speakers\nsample-type = int16\n"
                               "frequency = %d\nrt-prio = 0\n[wave]\nfile = %s\n",
                               EAR_RATE, wave_path);
    setenv("ALSOFT_CONF", scratch_file("alsoft.conf", settings), true);
    setenv("ALSOFT_DRIVERS", "wave", true);
    free(settings);
}

size_t frames_heard(void) {
    size_t size = yd_file_size(wave_path);
    return size > HEADER_BYTES ? (size - HEADER_BYTES) / sizeof(frame) : 0;
}

/* To be freed. What has not been played is silent. */
static frame *read_frames(size_t from, size_t count) {
    frame *frames = YD_NEW(frame, count + 1);
    int file = open(wave_path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        off_t start = (off_t)(HEADER_BYTES + from * sizeof(frame));
        assert_true(pread(file, frames, count * sizeof(frame), start) >= 0);
        close(file);
    }
    return frames;
}

loudness hear_tone(double hertz) {
    size_t end = frames_heard();
    frame *frames = read_frames(end > TENTH ? end - TENTH : 0, TENTH);
    double sums[2][2] = {};
    for (size_t i = 0; i < TENTH; i++) {
        double angle = 2 * M_PI * hertz * (double)i / EAR_RATE;
        const int values[] = {frames[i].left, frames[i].right};
        for (int side = 0; side < 2; side++) {
            sums[side][0] += values[side] * cos(angle);
            sums[side][1] += values[side] * sin(angle);
        }
    }
    free(frames);
    double scale = 2.0 / TENTH / INT16_MAX;
    return (loudness){scale * hypot(sums[0][0], sums[0][1]), scale * hypot(sums[1][0], sums[1][1])};
}

size_t first_sound_from(size_t from) {
    size_t end = frames_heard();
    size_t count = end > from ? end - from : 0;
    frame *frames = read_frames(from, count);
    size_t i = 0;
    while (i < count && abs(frames[i].left) + abs(frames[i].right) < SILENCE) {
        i++;
    }
    free(frames);
    return i < count ? from + i : end;
}

loudness hear_between(size_t from, size_t to) {
    frame *frames = read_frames(from, to - from);
    loudness sum = {};
    for (size_t i = 0; i < to - from; i++) {
        sum.left += pow(frames[i].left, 2) / (double)(to - from);
        sum.right += pow(frames[i].right, 2) / (double)(to - from);
    }
    free(frames);
    return (loudness){sqrt(sum.left) / INT16_MAX, sqrt(sum.right) / INT16_MAX};
}

static double correlate(const frame *heard, const float *file, size_t count, double file_step) {
    double both = 0;
    double powers[2] = {1e-9, 1e-9};
    for (size_t i = 0; i < count; i++) {
        double sample = file[(size_t)((double)i * file_step)];
        both += sample * heard[i].left;
        powers[0] += sample * sample;
        powers[1] += heard[i].left * heard[i].left;
    }
    return both / sqrt(powers[0] * powers[1]);
}

/* A sound that swells is noticed a little after its start, so earlier starts are tried too.
 * So are later ones, since the far end of a gate may be heard before the near one. */
double likeness(size_t from, const char *path) {
    constexpr size_t COMPARED = 3 * TENTH;
    constexpr size_t LATE = 2 * TENTH;
    SF_INFO info = {};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    assert_true(file && info.channels == 1);
    float *samples = YD_NEW(float, (size_t)info.samplerate);
    sf_readf_float(file, samples, info.samplerate);
    sf_close(file);

    size_t early = from < TENTH ? from : TENTH;
    frame *heard = read_frames(from - early, early + LATE + COMPARED);
    double best = 0;
    for (size_t start = 0; start <= early + LATE; start++) {
        best = fmax(
            best, correlate(heard + start, samples, COMPARED, (double)info.samplerate / EAR_RATE));
    }
    free(heard);
    free(samples);
    return best;
}

void write_tone(const char *path, double hertz, double seconds, int channels) {
    SF_INFO info = {
        .samplerate = EAR_RATE, .channels = channels, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    assert_non_null(file);
    for (int i = 0; i < seconds * EAR_RATE; i++) {
        double value = TONE_LOUDNESS * sin(2 * M_PI * hertz * i / EAR_RATE);
        sf_writef_double(file, (double[]){value, value, value}, 1);
    }
    sf_close(file);
}

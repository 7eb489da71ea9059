#include "window/hearing.h"

#include "base/numbers.h"
#include "gate/cues.h"
#include "luanti/guests.h"

constexpr double EARSHOT_NODES = 256;
constexpr double ROLL_FADE_PER_SECOND = 8;

typedef struct yd_heard_call {
    yd_call call;
    double ticks;      /* up to which it has sounded */
    yd_voice rolls[2]; /* at each end */
} heard_call;

void yd_hearing_destroy(yd_hearing *hearing) {
    yd_speaker_destroy(hearing->speaker);
    free(hearing->calls.items);
}

static yd_string file_of(yd_cue cue) {
    char *path = yd_format("yonder_gate/sounds/yonder_gate_%s.ogg", yd_cue_name(cue));
    yd_string file = yd_modpack_file(path);
    free(path);
    return file;
}

static bool is_in_earshot(const yd_gate_site *site, const double ear[3]) {
    double local[3];
    yd_gate_from_world(site, ear, local);
    return yd_length(local) < EARSHOT_NODES;
}

/* Both ends sound if either is near, since the listener may be about to go through. */
static void sound_cue(yd_speaker *speaker, heard_call *heard, yd_cue cue, const double ear[3]) {
    const yd_gate_site ends[2] = {heard->call.caller.site, heard->call.callee.site};
    if (!is_in_earshot(&ends[0], ear) && !is_in_earshot(&ends[1], ear)) {
        return;
    }
    for (int end = 0; end < 2; end++) {
        const int32_t *base = ends[end].base;
        yd_sound sound = {.file = file_of(cue),
                          .gain = yd_cue_gain(cue),
                          .pitch = 1,
                          .has_place = true,
                          .at = {base[0], base[1], base[2]}};
        yd_voice voice = yd_speaker_play(speaker, &sound);
        if (cue == YD_ROLL) {
            heard->rolls[end] = voice;
        } else if (cue != YD_LOCK) {
            yd_speaker_fade(speaker, heard->rolls[end], ROLL_FADE_PER_SECOND, 0);
        }
    }
}

static void close_ended_calls(yd_hearing *hearing, const yd_dialler *dialler, const double ear[3]) {
    for (size_t i = hearing->calls.count; i-- > 0;) {
        heard_call *heard = &hearing->calls.items[i];
        const yd_call *call = yd_dialler_call_at(dialler, &heard->call.caller.site);
        if (!call || call->connection != heard->call.connection) {
            sound_cue(hearing->speaker, heard, YD_CLOSE, ear);
            *heard = hearing->calls.items[--hearing->calls.count];
        }
    }
}

static heard_call *find_or_add(yd_hearing *hearing, const yd_call *call) {
    for (size_t i = 0; i < hearing->calls.count; i++) {
        if (hearing->calls.items[i].call.connection == call->connection) {
            return &hearing->calls.items[i];
        }
    }
    YD_PUSH(hearing->calls, (heard_call){.call = *call, .ticks = -1});
    return &hearing->calls.items[hearing->calls.count - 1];
}

static void sound_gates(yd_hearing *hearing, const yd_dialler *dialler, const double ear[3]) {
    close_ended_calls(hearing, dialler, ear);
    for (size_t i = 0; i < dialler->calls.count; i++) {
        const yd_call *call = &dialler->calls.items[i];
        heard_call *heard = find_or_add(hearing, call);
        double ticks = (dialler->now_s - call->start_s) * YD_GATE_TICKS_A_SECOND;
        for (yd_cue cue = 0; cue < YD_CUES; cue++) {
            if (yd_cue_is_due(cue, heard->ticks, ticks)) {
                sound_cue(hearing->speaker, heard, cue, ear);
            }
        }
        heard->ticks = ticks;
    }
}

void yd_hear(yd_hearing *hearing, const yd_viewer *viewer, const yd_settings *settings) {
    const yd_pose *pose = &viewer->view.settings.camera.pose;
    yd_basis basis = yd_pose_basis(pose);
    yd_listener listener = {.volume = yd_settings_get(settings, YD_SET_VOLUME)};
    memcpy(listener.at, pose->eye, sizeof listener.at);
    glm_vec3_copy(basis.ahead, listener.ahead);
    glm_vec3_copy(basis.up, listener.up);
    if (viewer->session) {
        yd_speaker_listen(yd_session_speaker(viewer->session), &listener);
        return;
    }
    if (!hearing->speaker) {
        hearing->speaker = yd_speaker_create();
    }
    yd_speaker_listen(hearing->speaker, &listener);
    if (viewer->complete_s > 0) { /* until when the gates' clock stands still */
        sound_gates(hearing, &viewer->places.dialler, listener.at);
    }
}

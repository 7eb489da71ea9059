/* Decoding, and what is heard of the sounds that a real server plays. */
#include "support/ears.h"
#include "support/servers.h"

#include "base/files.h"
#include "base/numbers.h"
#include "play/sounds.h"
#include "sound/clip.h"

static yd_sound_calls calls;
static test_server server;
static yd_session *session;

/* Decoding */

static size_t count_frames(const yd_clip_desc *desc, size_t most) {
    static yd_clip_piece piece;
    yd_clip *clip = yd_clip_open(&calls, desc);
    size_t count = 0;
    while (clip && count < most && yd_clip_read(clip, &piece)) {
        count += (size_t)piece.frames;
    }
    yd_clip_close(clip);
    return count;
}

static yd_bytes tone_file(double seconds, int channels) {
    write_tone(scratch_path("tone.ogg"), 500, seconds, channels);
    return load_file(scratch_path("tone.ogg"));
}

TEST(a_clip_starts_where_it_is_told_and_loops) {
    yd_bytes bytes = tone_file(1, 2);
    yd_string file = yd_string_of_bytes(&bytes);
    assert_int_equal(count_frames(&(yd_clip_desc){.file = file}, SIZE_MAX), EAR_RATE);
    assert_int_equal(count_frames(&(yd_clip_desc){file, .start_s = 0.5}, SIZE_MAX), EAR_RATE / 2);
    assert_int_equal(count_frames(&(yd_clip_desc){file, .start_s = -0.5}, SIZE_MAX), EAR_RATE / 2);
    assert_int_equal(count_frames(&(yd_clip_desc){file, .start_s = 1e6}, SIZE_MAX), 0);
    assert_true(count_frames(&(yd_clip_desc){file, true, true, 1e6}, 70000) >= 70000);
    free(bytes.items);
}

TEST(what_is_no_sound_is_passed_over) {
    yd_bytes surround = tone_file(0.1, 3);
    assert_null(yd_clip_open(&calls, &(yd_clip_desc){.file = yd_string_of_bytes(&surround)}));
    free(surround.items);

    yd_bytes blip = tone_file(0.001, 1);
    assert_int_equal(count_frames(&(yd_clip_desc){yd_string_of_bytes(&blip), .loops = true}, 99999),
                     0);
    free(blip.items);

    yd_bytes bytes = tone_file(0.2, 1);
    seed_chance(2);
    for (size_t length = 0; length < bytes.count; length += length < 100 ? 1 : 37) {
        yd_clip_desc desc = {.file = {(const char *)bytes.items, length}};
        assert_true(count_frames(&desc, EAR_RATE) < EAR_RATE / 5);
        uint8_t flipped = (uint8_t)(1 + chance(255));
        bytes.items[length] ^= flipped;
        desc.file.length = bytes.count;
        assert_true(count_frames(&desc, EAR_RATE) <= EAR_RATE / 5);
        bytes.items[length] ^= flipped;
    }
    free(bytes.items);
}

TEST(only_a_whole_message_plays_and_an_unknown_sound_is_reported_as_ended) {
    yd_bytes message = {};
    yd_write_u16(&message, YD_GOT_SOUND);
    yd_write_u32(&message, 77);
    yd_write_string(&message, yd_string_of("unknown"));
    memset(yd_bytes_extend(&message, 29), 0, 29);
    yd_sounds *sounds = yd_sounds_create(true);
    yd_media *media = yd_media_create(nullptr, true, YD_OLDEST_PROTOCOL);
    for (size_t length = 2; length <= message.count; length++) {
        yd_outbox outbox = {};
        assert_true(yd_sounds_hear(sounds, yd_reader_over(message.items, length), media, 0));
        yd_sounds_step(sounds, media, &(yd_objects){}, 0, &outbox);
        assert_int_equal(outbox.count, length == message.count);
        if (outbox.count > 0) {
            assert_memory_equal(outbox.items[0].items, "\0\x3A\0\1\0\0\0\x4D", 8);
        }
        yd_outbox_destroy(&outbox);
    }
    yd_media_destroy(media);
    yd_sounds_destroy(sounds);
    free(message.items);
}

/* A server */

enum { HUM = 500, FIRST_OF_GROUP = 900, SECOND_OF_GROUP = 1300, WIDE = 1700 };
constexpr double QUIET = 0.002;

#define AWAIT(hertz, condition)                                                                    \
    do {                                                                                           \
        double since_s = yd_now_s();                                                               \
        for (loudness heard = hear_tone(hertz); !(condition); heard = hear_tone(hertz)) {          \
            keep_waiting(since_s, #condition);                                                     \
        }                                                                                          \
    } while (0)

static bool is_about(double value, double expected) { return fabs(value / expected - 1) < 0.1; }

static void listen(float east, double volume) {
    yd_listener listener = {{20, 2, 0}, {east, 0, 1 - fabsf(east)}, {0, 1, 0}, volume};
    yd_speaker_listen(yd_session_speaker(session), &listener);
}

static void play(const char *name, const char *fields) {
    order(&server, "handle = minetest.sound_play('%s', {loop = true, %s})", name, fields);
}

static void stop(double hertz) {
    order(&server, "minetest.sound_stop(handle)");
    AWAIT(hertz, heard.left + heard.right < QUIET);
}

static int join(void **) {
    yd_error error;
    assert_ok(yd_make_folders(scratch_path("world/worldmods/noise/sounds"), &error), error);
    scratch_file("world/worldmods/noise/mod.conf", "name = noise\n");
    scratch_file("world/worldmods/noise/init.lua", "");
    scratch_file("world/worldmods/noise/sounds/broken.ogg", "OggS and then nothing of the kind");
    write_tone(scratch_path("world/worldmods/noise/sounds/hum.ogg"), HUM, 0.5, 1);
    write_tone(scratch_path("world/worldmods/noise/sounds/step.1.ogg"), FIRST_OF_GROUP, 0.5, 1);
    write_tone(scratch_path("world/worldmods/noise/sounds/step.2.ogg"), SECOND_OF_GROUP, 0.5, 1);
    write_tone(scratch_path("world/worldmods/noise/sounds/wide.ogg"), WIDE, 0.5, 2);
    setenv("XDG_DATA_HOME", scratch_path("data"), true);
    server = start_server("world", (const char *[]){"static_spawnpoint=20,0.5,0", nullptr});
    yd_session_desc desc = {
        .has_sound = true, .horizon = YD_NO_HORIZON, .intent = {.fov = 90, .far_nodes = 16}};
    session = open_session(&server, nullptr, desc);
    await_answer(&server, "return #minetest.get_connected_players()", "1");
    listen(0, 1);
    return 0;
}

static int leave(void **) {
    yd_session_close(session);
    stop_server(&server);
    return 0;
}

TEST(gain_pitch_volume_and_fading_are_followed) {
    play("broken", "");
    play("hum", "gain = 0.5, pitch = 2");
    AWAIT(2 * HUM, heard.left > 0.08 && is_about(heard.left, heard.right));
    size_t since = frames_heard();
    /* By then it has looped twice. On a slow machine it may run dry, which sounds at any pitch. */
    AWAIT(2 * HUM, frames_heard() > since + EAR_RATE / 2 && heard.left > 0.08 &&
                       hear_tone(HUM).left < QUIET);
    double half = hear_tone(2 * HUM).left;
    assert_true(half > 0.08 && half < 0.5 * TONE_LOUDNESS && hear_tone(HUM).left < QUIET);

    order(&server, "minetest.sound_fade(handle, 4, 1)");
    AWAIT(2 * HUM, is_about(heard.left, 2 * half));
    listen(0, 0.25);
    AWAIT(2 * HUM, is_about(heard.left, half / 2));
    listen(0, 1);
    order(&server, "minetest.sound_fade(handle, 4, 0)");
    AWAIT(2 * HUM, heard.left < QUIET);
}

TEST(a_sound_comes_from_its_side_and_weakens_with_distance) {
    play("wide", "pos = vector.new(26, 2, 0)"); /* a stereo file, too */
    AWAIT(WIDE, is_about(heard.right, TONE_LOUDNESS / 2) && heard.left < heard.right / 4);
    stop(WIDE);
    play("hum", "pos = vector.new(20, 2, 12)");
    AWAIT(HUM, heard.left > 0.03 && is_about(heard.left, heard.right));
    listen(1, 1);
    AWAIT(HUM, is_about(heard.left, TONE_LOUDNESS / 4) && heard.right < heard.left / 4);
    listen(0, 1);
    stop(HUM);
}

TEST(a_sound_follows_its_object) {
    order(&server, "thing = minetest.add_entity(vector.new(16, 0.5, 0), '__builtin:item', 'air')");
    play("hum", "object = thing");
    AWAIT(HUM, heard.left > 0.05 && heard.right < heard.left / 2);
    order(&server, "thing:set_pos(vector.new(24, 0.5, 0))");
    AWAIT(HUM, heard.right > 0.05 && heard.left < heard.right / 2);
    stop(HUM);
}

TEST(a_group_plays_each_of_its_files_and_a_flood_is_survived) {
    /* Both files are fetched first, or the one that came sooner might take every voice. */
    play("step.1", "");
    AWAIT(FIRST_OF_GROUP, heard.left > 0.1);
    stop(FIRST_OF_GROUP);
    play("step.2", "");
    AWAIT(SECOND_OF_GROUP, heard.left > 0.1);
    stop(SECOND_OF_GROUP);
    order(&server, "handles = {} for i = 1, 600 do "
                   "handles[i] = minetest.sound_play('step', {loop = true, gain = 0.02}) end");
    AWAIT(FIRST_OF_GROUP, heard.left > 2 * QUIET);
    AWAIT(SECOND_OF_GROUP, heard.left > 2 * QUIET);
    order(&server, "for _, each in ipairs(handles) do minetest.sound_stop(each) end");
    AWAIT(FIRST_OF_GROUP, heard.left < QUIET / 4);
    order(&server, "minetest.sound_play('hum', {}, true)");
    AWAIT(HUM, heard.left > 0.1);
    AWAIT(HUM, heard.left < QUIET);
}

int main(void) {
    yd_error error;
    open_ears();
    assert_ok(yd_sound_calls_load(&calls, &error), error);
    const struct CMUnitTest alone[] = {
        cmocka_unit_test(a_clip_starts_where_it_is_told_and_loops),
        cmocka_unit_test(what_is_no_sound_is_passed_over),
        cmocka_unit_test(only_a_whole_message_plays_and_an_unknown_sound_is_reported_as_ended),
    };
    const struct CMUnitTest joined[] = {
        cmocka_unit_test(gain_pitch_volume_and_fading_are_followed),
        cmocka_unit_test(a_sound_comes_from_its_side_and_weakens_with_distance),
        cmocka_unit_test(a_sound_follows_its_object),
        cmocka_unit_test(a_group_plays_each_of_its_files_and_a_flood_is_survived),
    };
    return cmocka_run_group_tests(alone, nullptr, nullptr) +
           cmocka_run_group_tests(joined, join, leave);
}

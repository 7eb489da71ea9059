#include "play/sounds.h"

#include "base/numbers.h"
#include "luanti/place.h"

constexpr int NUMBERED_FILES = 10;   /* NAME.0.ogg to NAME.9.ogg are one group with NAME.ogg */
constexpr double LONGEST_WAIT_S = 2; /* for its file, of a sound that the server has let go of */

enum { EVERYWHERE, AT_A_PLACE, ON_AN_OBJECT };

typedef struct playing {
    uint32_t id;
    bool is_ephemeral; /* the server keeps no account of it, and its id means nothing */
    bool is_over;
    uint16_t object;
    yd_sound sound;
    double fade_per_second, fade_gain; /* for when it starts */
    char *file_name;
    double heard_s;
    yd_voice voice; /* 0 until it starts */
} playing;

struct yd_sounds {
    bool heard;
    yd_speaker *speaker;
    YD_ARRAY(playing) all;
    YD_ARRAY(uint32_t) ended; /* which the server is yet to be told */
    yd_table files;           /* of yd_bytes, by name. The speaker borrows them */
    size_t file_bytes;
    uint64_t draws;
};

yd_sounds *yd_sounds_create(bool heard) {
    yd_sounds *sounds = YD_NEW(yd_sounds, 1);
    *sounds = (yd_sounds){.heard = heard, .speaker = yd_speaker_create()};
    return sounds;
}

void yd_sounds_destroy(yd_sounds *sounds) {
    if (!sounds) {
        return;
    }
    yd_speaker_destroy(sounds->speaker);
    for (size_t i = 0; i < sounds->all.count; i++) {
        free(sounds->all.items[i].file_name);
    }
    for (size_t i = 0; i < sounds->files.capacity; i++) {
        yd_bytes *file = sounds->files.entries[i].value;
        free(file ? file->items : nullptr);
    }
    yd_table_free_values(&sounds->files);
    free(sounds->all.items);
    free(sounds->ended.items);
    free(sounds);
}

yd_speaker *yd_sounds_speaker(const yd_sounds *sounds) { return sounds->speaker; }

/* Messages */

/* Any one of the group's files, to be freed, or null. */
static char *choose_file(yd_sounds *sounds, const yd_media *media, yd_string group) {
    char *chosen = nullptr;
    unsigned count = 0;
    for (int number = -1; number < NUMBERED_FILES; number++) {
        char *name = number < 0 ? yd_format("%.*s.ogg", YD_SHOWN(group))
                                : yd_format("%.*s.%d.ogg", YD_SHOWN(group), number);
        bool takes =
            yd_media_lists(media, yd_string_of(name)) && yd_scatter(++sounds->draws) % ++count == 0;
        free(takes ? chosen : name);
        chosen = takes ? name : chosen;
    }
    return chosen;
}

static void note_end(yd_sounds *sounds, const playing *ended) {
    if (!ended->is_ephemeral) {
        YD_PUSH(sounds->ended, ended->id);
    }
    free(ended->file_name);
}

static void hear_play(yd_sounds *sounds, yd_reader *fields, const yd_media *media, double now_s) {
    playing added = {.id = yd_read_u32(fields), .heard_s = now_s};
    yd_sound *sound = &added.sound;
    yd_string group = yd_read_string(fields);
    added.fade_gain = yd_read_f32(fields);
    int kind = yd_read_u8(fields);
    yd_read_tenths(fields, sound->at);
    uint16_t object = yd_read_u16(fields);
    sound->loops = yd_read_u8(fields);
    added.fade_per_second = fmaxf(yd_read_f32(fields), 0);
    sound->pitch = yd_read_f32(fields);
    added.is_ephemeral = yd_read_u8(fields);
    sound->start_s = yd_reader_has_more(fields) ? yd_read_f32(fields) : 0; /* since 5.8 */
    if (fields->failed) {
        return;
    }
    sound->gain = added.fade_per_second > 0 ? 0 : added.fade_gain;
    sound->has_place = kind != EVERYWHERE;
    added.object = kind == ON_AN_OBJECT ? object : 0;
    if (sounds->heard && kind <= ON_AN_OBJECT && sounds->all.count < YD_MOST_SOUNDS) {
        added.file_name = choose_file(sounds, media, group);
    }
    if (added.file_name) {
        YD_PUSH(sounds->all, added);
    } else {
        note_end(sounds, &added);
    }
}

static void hear_change(yd_sounds *sounds, yd_reader *fields, bool stops) {
    uint32_t id = yd_read_u32(fields);
    double per_second = stops ? 0 : yd_read_f32(fields);
    double gain = stops ? 0 : yd_read_f32(fields);
    for (size_t i = 0; !fields->failed && i < sounds->all.count; i++) {
        playing *one = &sounds->all.items[i];
        if (one->id == id && !one->is_ephemeral) {
            one->is_over |= stops;
            one->fade_per_second = per_second;
            one->fade_gain = gain;
            yd_speaker_fade(sounds->speaker, one->voice, per_second, gain);
        }
    }
}

bool yd_sounds_hear(yd_sounds *sounds, yd_reader message, const yd_media *media, double now_s) {
    int opcode = yd_read_u16(&message);
    if (opcode == YD_GOT_SOUND) {
        hear_play(sounds, &message, media, now_s);
    } else if (opcode == YD_GOT_SOUND_STOP || opcode == YD_GOT_SOUND_FADE) {
        hear_change(sounds, &message, opcode == YD_GOT_SOUND_STOP);
    } else {
        return false;
    }
    return true;
}

/* Stepping */

/* Null while it is on its way, and empty if it cannot be had. */
static const yd_bytes *find_file(yd_sounds *sounds, yd_media *media, yd_string name,
                                 yd_outbox *outbox) {
    yd_bytes *file = yd_table_get(&sounds->files, yd_key_of_text(name));
    bool has_room = sounds->files.count < YD_MOST_SOUND_FILES &&
                    sounds->file_bytes < YD_MOST_SOUNDS_MIB * YD_MIB;
    if (file || (has_room && yd_media_is_coming(media, name, outbox))) {
        return file;
    }
    file = YD_NEW(yd_bytes, 1);
    if (!has_room || !yd_media_load(media, name, file)) {
        free(file->items);
        *file = (yd_bytes){};
    }
    sounds->file_bytes += file->count;
    yd_table_put(&sounds->files, yd_key_of_text(name), file);
    return file;
}

static void try_to_start(yd_sounds *sounds, playing *one, yd_media *media, double now_s,
                         yd_outbox *outbox) {
    const yd_bytes *file = find_file(sounds, media, yd_string_of(one->file_name), outbox);
    if (!file) {
        one->is_over =
            one->is_ephemeral && !one->sound.loops && now_s - one->heard_s > LONGEST_WAIT_S;
        return;
    }
    one->sound.file = yd_string_of_bytes(file);
    one->voice = yd_speaker_play(sounds->speaker, &one->sound);
    one->is_over = !one->voice;
    yd_speaker_fade(sounds->speaker, one->voice, one->fade_per_second, one->fade_gain);
}

static void report_ends(yd_sounds *sounds, yd_outbox *outbox) {
    while (sounds->ended.count > 0) {
        size_t count = sounds->ended.count < YD_MOST_SOUNDS ? sounds->ended.count : YD_MOST_SOUNDS;
        yd_bytes *message = yd_say(outbox, YD_SAY_SOUNDS_ENDED);
        yd_write_u16(message, count);
        for (; count > 0; count--) {
            yd_write_u32(message, sounds->ended.items[--sounds->ended.count]);
        }
    }
}

void yd_sounds_step(yd_sounds *sounds, yd_media *media, const yd_objects *objects, double now_s,
                    yd_outbox *outbox) {
    for (size_t i = sounds->all.count; i-- > 0;) {
        playing *one = &sounds->all.items[i];
        const yd_object *object = one->object ? yd_objects_find(objects, one->object) : nullptr;
        if (object) {
            memcpy(one->sound.at, object->shown, sizeof one->sound.at);
            yd_speaker_move(sounds->speaker, one->voice, one->sound.at);
        }
        if (!one->voice && !one->is_over) {
            try_to_start(sounds, one, media, now_s, outbox);
        }
        if (one->is_over || (one->voice && !yd_speaker_is_playing(sounds->speaker, one->voice))) {
            yd_speaker_stop(sounds->speaker, one->voice);
            note_end(sounds, one);
            *one = sounds->all.items[--sounds->all.count];
        }
    }
    report_ends(sounds, outbox);
}

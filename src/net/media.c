#include "net/media.h"

#include "base/files.h"
#include "base/packing.h"
#include "base/table.h"

#include <nettle/base16.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <xxhash.h>

enum {
    MAX_FILES = 1 << 20,
    MAX_OPEN_OFFERS = 1 << 16,
    MAX_NAME_BYTES = 255,
    NAMES_PER_REQUEST = 4096
};

typedef struct file {
    uint8_t hash[SHA1_DIGEST_SIZE];
    bool sought, requested, at_hand;
    bool is_look;     /* it is no sound, and may be kept */
    bool fleeting;    /* the server asked us not to keep it */
    yd_bytes content; /* if it is not in the folder */
} file;

struct yd_media {
    const char *folder;
    bool fetches;
    int protocol;
    yd_table files;  /* by a hash of the name */
    yd_bytes names;  /* of the looks, as strings */
    yd_bytes wanted; /* names that are yet to be asked for, as strings */
    size_t wanted_count;
    bool listed, warned;
    int open_requests;
    YD_ARRAY(uint32_t) tokens; /* of offers, to be returned when no request is open */
    size_t bytes_received;
    yd_packer packer;
    yd_bytes plain;
};

yd_media *yd_media_create(const char *folder, bool fetches, int protocol) {
    yd_media *media = YD_NEW(yd_media, 1);
    media->folder = folder;
    media->fetches = fetches;
    media->protocol = protocol;
    return media;
}

void yd_media_destroy(yd_media *media) {
    if (!media) {
        return;
    }
    for (size_t i = 0; i < media->files.capacity; i++) {
        file *entry = media->files.entries[i].value;
        free(entry ? entry->content.items : nullptr);
    }
    yd_table_free_values(&media->files);
    yd_packer_destroy(&media->packer);
    free(media->names.items);
    free(media->wanted.items);
    free(media->tokens.items);
    free(media->plain.items);
    free(media);
}

/* The cache */

static char *path_of(const yd_media *media, const file *entry) {
    char digits[BASE16_ENCODE_LENGTH(SHA1_DIGEST_SIZE) + 1] = "";
    base16_encode_update(digits, sizeof entry->hash, entry->hash);
    return yd_format("%s/%s", media->folder, digits);
}

static bool matches(const file *entry, yd_string content) {
    struct sha1_ctx hash;
    uint8_t found[SHA1_DIGEST_SIZE];
    sha1_init(&hash);
    sha1_update(&hash, content.length, (const uint8_t *)content.text);
    sha1_digest(&hash, sizeof found, found);
    return memcmp(found, entry->hash, sizeof found) == 0;
}

static bool load(const yd_media *media, const file *entry, yd_bytes *content) {
    content->count = 0;
    if (entry->content.count > 0 || !media->folder) {
        yd_write_text(content, yd_string_of_bytes(&entry->content));
        return content->count > 0;
    }
    char *path = path_of(media, entry);
    yd_error ignored;
    bool ok = yd_read_file(path, YD_MAX_MEDIA_FILE_MIB, content, &ignored) &&
              matches(entry, yd_string_of_bytes(content));
    free(path);
    return ok;
}

bool yd_media_load(yd_media *media, yd_string name, yd_bytes *content) {
    const file *entry = yd_table_get(&media->files, yd_key_of_text(name));
    return entry && load(media, entry, content);
}

static void keep(yd_media *media, file *entry, yd_string content) {
    if (entry->fleeting || !media->folder) {
        yd_write_text(&entry->content, content);
        entry->at_hand = true;
        return;
    }
    char *path = path_of(media, entry);
    yd_error error;
    entry->at_hand = yd_write_bytes_to_file(path, content.text, content.length, &error);
    if (!entry->at_hand && !media->warned) {
        media->warned = true;
        yd_log("%s; going on without some pictures or sounds", error.message);
    }
    free(path);
}

/* Asking */

static bool can_be_drawn(yd_string name) {
    static const char *const suffixes[] = {"png", "jpg", "tga",  "bmp", "obj",
                                           "b3d", "x",   "gltf", "glb", nullptr};
    return name.length <= MAX_NAME_BYTES && yd_has_suffix(name, suffixes);
}

static bool is_sound(yd_string name) {
    return name.length <= MAX_NAME_BYTES && yd_has_suffix(name, (const char *[]){"ogg", nullptr});
}

static void ask(yd_media *media, yd_outbox *outbox) {
    if (media->wanted_count > 0) {
        yd_bytes *request = yd_say(outbox, YD_SAY_MEDIA_WANTED);
        yd_write_u16(request, media->wanted_count);
        yd_write_text(request, yd_string_of_bytes(&media->wanted));
        media->wanted.count = media->wanted_count = 0;
        media->open_requests++;
    }
    for (; media->open_requests == 0 && media->tokens.count > 0; media->tokens.count--) {
        yd_bytes *receipt = yd_say(outbox, YD_SAY_MEDIA_RECEIVED);
        yd_write_u8(receipt, 1);
        yd_write_u32(receipt, media->tokens.items[media->tokens.count - 1]);
    }
}

static void seek(yd_media *media, file *entry, yd_string name, yd_outbox *outbox) {
    yd_bytes cached = {};
    entry->sought = true;
    entry->at_hand = load(media, entry, &cached);
    entry->requested = media->fetches && !entry->at_hand;
    free(cached.items);
    if (entry->requested) {
        yd_write_string(&media->wanted, name);
        if (++media->wanted_count == NAMES_PER_REQUEST) {
            ask(media, outbox);
        }
    }
}

static void note_file(yd_media *media, yd_string name, yd_string hash, bool fleeting,
                      yd_outbox *outbox) {
    if (hash.length != SHA1_DIGEST_SIZE || !(can_be_drawn(name) || is_sound(name)) ||
        media->files.count >= MAX_FILES || yd_media_lists(media, name)) {
        return;
    }
    file *entry = YD_NEW(file, 1);
    memcpy(entry->hash, hash.text, sizeof entry->hash);
    entry->fleeting = fleeting;
    entry->is_look = !fleeting && !is_sound(name);
    yd_table_put(&media->files, yd_key_of_text(name), entry);
    if (entry->is_look) {
        yd_write_string(&media->names, name);
    }
    if (fleeting || entry->is_look) { /* the server soon forgets a fleeting one */
        seek(media, entry, name, outbox);
    }
}

bool yd_media_lists(const yd_media *media, yd_string name) {
    return yd_table_has(&media->files, yd_key_of_text(name));
}

bool yd_media_is_coming(yd_media *media, yd_string name, yd_outbox *outbox) {
    file *entry = yd_table_get(&media->files, yd_key_of_text(name));
    if (entry && !entry->sought) {
        seek(media, entry, name, outbox);
        ask(media, outbox);
    }
    return entry && entry->requested && media->open_requests > 0;
}

/* A u16 count, each a name and its hash in base64. */
static void read_old_list(yd_media *media, yd_reader *fields, yd_outbox *outbox) {
    for (int left = yd_read_u16(fields); left > 0 && !fields->failed; left--) {
        yd_string name = yd_read_string(fields);
        yd_string digits = yd_read_string(fields);
        uint8_t hash[2 * SHA1_DIGEST_SIZE];
        size_t size = sizeof hash;
        struct base64_decode_ctx decoder;
        base64_decode_init(&decoder);
        if (BASE64_DECODE_LENGTH(digits.length) <= sizeof hash &&
            base64_decode_update(&decoder, &size, hash, digits.length, digits.text)) {
            note_file(media, name, (yd_string){(const char *)hash, size}, false, outbox);
        }
    }
}

/* A long string of zstd(u32 count, each u16 length, each name), and then each hash. */
static void read_new_list(yd_media *media, yd_reader *fields, yd_outbox *outbox) {
    yd_reader packed = yd_reader_of(yd_read_long_string(fields));
    yd_unpack(&media->packer, YD_ZSTD, &packed, &media->plain);
    yd_reader names = yd_reader_of(yd_string_of_bytes(&media->plain));
    size_t count = yd_read_u32(&names);
    yd_reader lengths = yd_reader_of(yd_read_text(&names, 2 * count));
    while (yd_reader_has_more(&lengths) && !names.failed && !fields->failed) {
        yd_string name = yd_read_text(&names, yd_read_u16(&lengths));
        note_file(media, name, yd_read_text(fields, SHA1_DIGEST_SIZE), false, outbox);
    }
    fields->failed |= names.failed;
}

void yd_media_read_list(yd_media *media, yd_reader *fields, yd_outbox *outbox) {
    if (media->protocol >= YD_PROTOCOL_WITH_ZSTD) {
        read_new_list(media, fields, outbox);
    } else {
        read_old_list(media, fields, outbox);
    }
    media->listed = true;
    ask(media, outbox);
}

void yd_media_read_offer(yd_media *media, yd_reader *fields, yd_outbox *outbox) {
    yd_string hash = yd_read_string(fields);
    yd_string name = yd_read_string(fields);
    bool fleeting = !yd_read_u8(fields);
    YD_PUSH(media->tokens, yd_read_u32(fields));
    fields->failed |= media->tokens.count > MAX_OPEN_OFFERS;
    note_file(media, name, hash, fleeting, outbox);
    ask(media, outbox);
}

/* Receiving */

static void read_file(yd_media *media, yd_reader *fields) {
    yd_string name = yd_read_string(fields);
    yd_string content = yd_read_long_string(fields);
    file *entry = yd_table_get(&media->files, yd_key_of_text(name));
    if (!entry || !entry->requested || fields->failed) {
        return;
    }
    entry->requested = false;
    if (media->protocol >= YD_PROTOCOL_WITH_ZSTD) {
        yd_reader packed = yd_reader_of(content);
        fields->failed = !yd_unpack(&media->packer, YD_ZSTD, &packed, &media->plain);
        content = yd_string_of_bytes(&media->plain);
    }
    media->bytes_received += content.length;
    fields->failed |= content.length > YD_MAX_MEDIA_FILE_MIB * YD_MIB ||
                      media->bytes_received > YD_MAX_MEDIA_MIB * YD_MIB;
    if (!fields->failed && matches(entry, content)) {
        keep(media, entry, content);
    }
}

void yd_media_read_files(yd_media *media, yd_reader *fields, yd_outbox *outbox) {
    int bunches = yd_read_u16(fields);
    int bunch = yd_read_u16(fields);
    for (uint32_t left = yd_read_u32(fields); left > 0 && !fields->failed; left--) {
        read_file(media, fields);
    }
    media->open_requests -= bunch + 1 >= bunches && media->open_requests > 0;
    ask(media, outbox);
}

/* What there is */

bool yd_media_lacks_any(const yd_media *media) {
    for (size_t i = 0; i < media->files.capacity; i++) {
        const file *entry = media->files.entries[i].value;
        if (entry && !entry->at_hand && entry->is_look) {
            return true;
        }
    }
    return false;
}

yd_string yd_media_names(const yd_media *media) { return yd_string_of_bytes(&media->names); }

/* A sum, since a server lists them in any order. */
uint64_t yd_media_stamp(const yd_media *media) {
    uint64_t stamp = 0;
    for (size_t i = 0; i < media->files.capacity; i++) {
        const file *entry = media->files.entries[i].value;
        if (entry && entry->at_hand && entry->is_look) {
            uint64_t name = media->files.entries[i].key;
            stamp += XXH3_64bits_withSeed(entry->hash, sizeof entry->hash, name);
        }
    }
    return stamp;
}

bool yd_media_is_complete(const yd_media *media) {
    return media->listed && media->open_requests == 0;
}

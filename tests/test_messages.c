/* What a current Luanti server said: as it was, cut short, and altered. */
#include "support/recorded.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/writer.h"
#include "luanti/markup.h"
#include "luanti/metadata.h"

#include <nettle/sha1.h>

static const yd_hud_element *element_of_kind(const yd_game *game, int kind) {
    const yd_hud_element *found = nullptr;
    for (size_t i = 0; i < game->hud.elements.count; i++) {
        found = game->hud.elements.items[i].kind == kind ? &game->hud.elements.items[i] : found;
    }
    assert_non_null(found);
    return found;
}

TEST(the_recording_is_understood) {
    yd_game *game = replay_game(SIZE_MAX);
    assert_true(game->ready && game->placed && game->rules.may_interact && !game->rules.may_fly);
    assert_int_equal(game->health, 20);
    assert_true(game->rules.fog_nodes == 40 && game->rules.hours == 9);
    assert_true(fabs(yd_rules_physics(&game->rules).jump - 6.5 * 1.1) < 1e-4);
    assert_false(game->hud.flags & YD_SHOW_MINIMAP);
    assert_int_equal(yd_game_slot_count(game), 6);
    assert_string_equal(game->inventory.main[1].name, "yard:pick");
    assert_string_equal(yd_chat_get(&game->chat, game->chat.count - 1)->text,
                        "Grüße 2Jfrom 𝕐onder");

    const yd_hud_element *text = element_of_kind(game, YD_HUD_TEXT);
    assert_string_equal(text->text, "Welcome to the yard");
    assert_true(text->size[0] == 2 && text->number == 0xFFE080 && text->position[0] == 0.5F);
    assert_true(element_of_kind(game, YD_HUD_WAYPOINT)->place[1] == 7);
    assert_true(element_of_kind(game, YD_HUD_HOTBAR)->position[1] == 1);

    assert_int_equal(game->dialog.form.widgets.count, 5);
    assert_int_equal(game->objects.all.count, 2);
    assert_string_equal(yd_object_label(game->objects.all.items[1]), "yard:crate");
    yd_string record = yd_ground_metadata(game->ground, (yd_node_position){{-6, 2, 2}});
    assert_true(yd_string_is(yd_metadata_value(record, yd_string_of("text")), "old"));
    assert_int_equal(yd_ground_node(game->ground, (yd_node_position){{-6, 0, 6}}).id, YD_AIR_ID);
    yd_game_destroy(game);
}

/* The sanitizers are the judge. Returns true if the message was refused. */
static bool try_message(yd_game *game, const uint8_t *bytes, size_t size) {
    uint8_t *exact = memcpy(YD_NEW(uint8_t, size + !size), bytes, size);
    yd_error error;
    bool ok = yd_game_receive(game, yd_reader_over(exact, size), &error);
    free(exact);
    if (!ok) {
        assert_mentions(error.message, "malformed");
    }
    return !ok;
}

TEST(every_truncation_is_survived_and_most_are_refused) {
    const recorded_messages *messages = messages_of_recording();
    yd_game *game = replay_game(SIZE_MAX);
    size_t tried = 0;
    size_t refused = 0;
    for (size_t i = 0; i < messages->count; i++) {
        yd_string message = messages->items[i];
        for (size_t size = 0; size < message.length; size++, tried++) {
            refused += try_message(game, (const uint8_t *)message.text, size);
        }
        yd_game_step(game, 0.01);
    }
    assert_true(refused > tried / 2);
    yd_game_destroy(game);
}

static void alter(yd_bytes *bytes, size_t first) {
    static const uint8_t extremes[] = {0, 0xFF, 0x7F, 0x80};
    for (int left = 1 + chance(3); left > 0; left--) {
        size_t at = first + (size_t)chance((int)(bytes->count - first));
        bytes->items[at] = chance(2) ? extremes[chance(4)] : (uint8_t)chance(256);
    }
}

TEST(altered_messages_are_survived) {
    const recorded_messages *messages = messages_of_recording();
    seed_chance(3);
    size_t refused = 0;
    for (int round = 0; round < 60; round++) {
        yd_game *game = replay_game(SIZE_MAX);
        for (size_t i = 0; i < messages->count; i++) {
            yd_bytes bytes = {};
            yd_write_text(&bytes, messages->items[i]);
            alter(&bytes, 1);
            refused += try_message(game, bytes.items, bytes.count);
            free(bytes.items);
            if (opcode_of(messages->items[i]) != YD_GOT_BLOCK) {
                game->intent.held = (unsigned)chance(2 * YD_KEY_PLACE);
                yd_game_step(game, 0.01);
                yd_dialog_close(&game->dialog);
            }
        }
        yd_game_destroy(game);
    }
    assert_true(refused > 100);
}

/* They come packed, so altering the message would seldom get past zstd. */
TEST(altered_definitions_are_survived) {
    const recorded_messages *messages = messages_of_recording();
    yd_packer packer = {};
    seed_chance(4);
    int refused = 0;
    for (size_t i = 0; i < messages->count; i++) {
        int opcode = opcode_of(messages->items[i]);
        for (int round = 0; round < 300 && (opcode == YD_GOT_NODE_DEFINITIONS ||
                                            opcode == YD_GOT_ITEM_DEFINITIONS);
             round++) {
            yd_reader packed = yd_reader_of(messages->items[i]);
            yd_read_bytes(&packed, 2 + 4);
            yd_bytes plain = {};
            assert_true(yd_unpack(&packer, YD_ZSTD, &packed, &plain));
            plain.count -= round % 2 ? (size_t)chance((int)plain.count) : 0;
            alter(&plain, 0);
            yd_nodes *nodes = opcode == YD_GOT_NODE_DEFINITIONS ? yd_nodes_read(plain) : nullptr;
            yd_items *items = opcode == YD_GOT_ITEM_DEFINITIONS
                                  ? yd_items_read(plain, RECORDED_PROTOCOL)
                                  : nullptr;
            yd_cuboids boxes = {};
            for (uint16_t id = 0; nodes && id < 16; id++) {
                yd_node_boxes(yd_nodes_get(nodes, id), (uint8_t)chance(256), 5,
                              (yd_box_use)chance(2), &boxes);
            }
            refused += !nodes && !items;
            free(boxes.items);
            yd_nodes_destroy(nodes);
            yd_items_destroy(items);
        }
    }
    assert_in_range(refused, 100, 500);
    yd_packer_destroy(&packer);
}

TEST(text_cannot_drive_a_terminal) {
    seed_chance(5);
    static const char risky[] = "\x1B[]()\\\xC2\x9B\x9D\a\r\x7F\xE2\x80\xFF"
                                "a";
    for (int round = 0; round < 5000; round++) {
        char text[12];
        for (size_t i = 0; i < sizeof text; i++) {
            text[i] = risky[chance(sizeof risky)];
        }
        char *plain = yd_plain_text((yd_string){text, sizeof text});
        for (const unsigned char *c = (unsigned char *)plain; *c; c++) {
            assert_false(*c < ' ' || *c == 0x7F || *c == 0xFF || (*c == 0xC2 && c[1] < 0xA0));
        }
        free(plain);
    }
}

TEST(the_name_of_a_media_file_is_never_a_path) {
    yd_string name = yd_string_of("../escaped.png");
    yd_string content = yd_string_of("a picture");
    uint8_t hash[SHA1_DIGEST_SIZE];
    struct sha1_ctx context;
    sha1_init(&context);
    sha1_update(&context, content.length, (const uint8_t *)content.text);
    sha1_digest(&context, sizeof hash, hash);
    yd_bytes messages = {};
    yd_write_string(&messages, (yd_string){(const char *)hash, sizeof hash}); /* the offer */
    yd_write_string(&messages, name);
    yd_bytes_append(&messages,
                    "\1\0\0\0\7"
                    "\0\1\0\0\0\0\0\1",
                    5 + 8); /* and one bunch of one file */
    yd_write_string(&messages, name);
    yd_write_long_string(&messages, content);

    yd_error error;
    assert_ok(yd_make_folders(scratch_path("media"), &error), error);
    yd_media *media = yd_media_create(scratch_path("media"), true, YD_OLDEST_PROTOCOL);
    yd_outbox outbox = {};
    yd_reader fields = yd_reader_of(yd_string_of_bytes(&messages));
    yd_media_read_offer(media, &fields, &outbox);
    yd_media_read_files(media, &fields, &outbox);
    yd_bytes loaded = {};
    assert_true(yd_media_load(media, name, &loaded) &&
                yd_strings_equal(yd_string_of_bytes(&loaded), content));
    assert_false(yd_path_exists(scratch_path("escaped.png")));
    free(loaded.items);
    free(messages.items);
    yd_outbox_destroy(&outbox);
    yd_media_destroy(media);
}

TEST(offers_of_media_that_never_comes_do_not_pile_up) {
    yd_bytes offer = {};
    yd_write_string(&offer, yd_string_of("twenty bytes of hash"));
    yd_write_string(&offer, yd_string_of("never.png"));
    yd_bytes_append(&offer, "\1\0\0\0\7", 5);
    yd_media *media = yd_media_create(nullptr, true, YD_OLDEST_PROTOCOL);
    yd_outbox outbox = {};
    yd_reader fields = {};
    int count = 0;
    for (; count < 1 << 17 && !fields.failed; count++) {
        fields = yd_reader_of(yd_string_of_bytes(&offer));
        yd_media_read_offer(media, &fields, &outbox);
    }
    assert_int_equal(count, (1 << 16) + 1);
    free(offer.items);
    yd_outbox_destroy(&outbox);
    yd_media_destroy(media);
}

TEST(the_widest_minimap_modes_limit_maps_and_every_truncation_is_refused) {
    static const size_t modes[][2] = {{0, 900}, {1, 256}, {1, 64}, {2, 128}, {3, 512}};
    yd_bytes message = {};
    yd_write_u16(&message, YD_COUNT(modes));
    yd_write_u16(&message, 0);
    for (size_t i = 0; i < YD_COUNT(modes); i++) {
        yd_write_u16(&message, modes[i][0]);
        yd_write_string(&message, yd_string_of("label"));
        yd_write_u16(&message, modes[i][1]);
        yd_write_string(&message, yd_string_of("texture.png"));
        yd_write_u16(&message, 1);
    }
    yd_hud hud = yd_hud_create(0);
    for (size_t length = 0; length <= message.count; length++) {
        yd_reader fields = yd_reader_of((yd_string){(const char *)message.items, length});
        yd_hud_read_minimap_modes(&hud, &fields);
        assert_int_equal(fields.failed, length < message.count);
    }
    assert_true(yd_hud_map_reach(&hud).surface_nodes == 128);
    assert_true(yd_hud_map_reach(&hud).radar_nodes == 64);
    yd_hud_destroy(&hud);
    free(message.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recording_is_understood),
        cmocka_unit_test(every_truncation_is_survived_and_most_are_refused),
        cmocka_unit_test(altered_messages_are_survived),
        cmocka_unit_test(altered_definitions_are_survived),
        cmocka_unit_test(the_widest_minimap_modes_limit_maps_and_every_truncation_is_refused),
        cmocka_unit_test(text_cannot_drive_a_terminal),
        cmocka_unit_test(the_name_of_a_media_file_is_never_a_path),
        cmocka_unit_test(offers_of_media_that_never_comes_do_not_pile_up),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

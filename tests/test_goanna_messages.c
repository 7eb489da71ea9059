/* The messages of goanna:v1: captures of Goanna's own server, each bound, and damage. */
#include "goanna/fine.h"
#include "goanna/grant.h"
#include "goanna/parts.h"
#include "goanna/summary.h"
#include "goanna/surface.h"
#include "support/goanna_lines.h"
#include "support/testing.h"

#include <libdeflate.h>

#define REVISION "1c58a3f7ae44f289403cbfafd513b94ba6a61264"

static yd_bytes capture, written;
static yd_goanna_message message;
static yd_goanna_body body;
static yd_goanna_summary summary;
static yd_goanna_fine fine;
static yd_goanna_surface surface;

static yd_string load_capture(const char *name) {
    char file[64];
    snprintf(file, sizeof file, "goanna-v1/%s.msg", name);
    const char *path = public_path(file);
    free(capture.items);
    capture = load_file(path);
    return yd_string_of_bytes(&capture);
}

static void assert_written(yd_string expected) {
    assert_true(yd_strings_equal(yd_string_of_bytes(&written), expected));
    written.count = 0;
}

/* Leaves it in `message`. */
static void open_capture(const char *name, const char *request) {
    yd_string text = load_capture(name);
    assert_true(yd_goanna_message_read(text, &message));
    written.count = 0;
    write_goanna_line(&message, &written);
    assert_written(text);
    if (request) {
        assert_true(yd_string_is(message.player, "ada"));
        yd_goanna_request_write(&message, &written);
        assert_written(yd_string_of(request));
    }
}

static void assert_crc(uint32_t expected) {
    assert_int_equal(libdeflate_crc32(0, body.payload.items, body.payload.count), expected);
}

static void assert_name(int number, const char *expected) {
    assert_in_range(number, 1, body.palette.count);
    yd_reader name = yd_reader_of(body.palette.items[number - 1]);
    if (strcmp(expected, "air") != 0) {
        assert_true(yd_string_is(yd_read_until(&name, ':'), "default"));
    }
    assert_true(yd_string_is(yd_read_text(&name, name.left), expected));
}

TEST(grants_are_read_and_merged) {
    yd_goanna_grant grant = {};
    assert_true(yd_goanna_grant_merge(&grant, load_capture("grant")));
    assert_true(grant.rendering && grant.summaries && grant.fine);
    assert_true(grant.rendering_nodes == 1024 && grant.provider_nodes == 1024);
    assert_int_equal(grant.surface_version, 0);
    assert_true(yd_goanna_grant_merge(&grant, load_capture("grant-provider")));
    assert_true(grant.rendering_nodes == 1024 && grant.provider_nodes == 4096);
    assert_int_equal(grant.surface_version, 2);
    assert_string_equal(grant.surface_revision, REVISION);
}

TEST(a_grant_changes_only_its_own_keys) {
    yd_goanna_grant grant = {};
    assert_false(yd_goanna_grant_merge(&grant, yd_string_of("carve 1 2\nfar_rendering=true")));
    assert_false(grant.given);
    assert_true(yd_goanna_grant_merge(&grant, yd_string_of("")));
    assert_true(grant.given && !grant.rendering && grant.rendering_nodes == 512);
    yd_goanna_grant_merge(&grant, yd_string_of("=1\nfar_rendering=on \r\nfar_fine=true\nx=y"));
    assert_true(grant.rendering && !grant.fine);
    yd_goanna_grant_merge(&grant, yd_string_of("far_rendering_distance=-5\nfar_rendering\n"
                                               "surface_tiles=3\nsurface_revision=12"));
    assert_true(grant.rendering && grant.rendering_nodes == 0);
    assert_true(grant.surface_version == 0 && grant.surface_revision[0] == '\0');
    yd_goanna_grant_merge(&grant, yd_string_of("far_rendering=false"));
    assert_false(grant.rendering);
}

/* Records with the flags 0x00, 0x10, 0x18, 0x30 and 0x38; then solid, liquid and unknown cells. */
static void check_summary(const char *name, const char *request, uint32_t crc,
                          const int expected[8]) {
    open_capture(name, request);
    assert_true(yd_goanna_summary_read(&body, message.body, &summary));
    assert_crc(crc);
    int counts[8] = {};
    for (int i = 0; i < YD_GOANNA_RECORDS; i++) {
        const yd_goanna_record *record = &summary.records[i];
        for (int kind = 0; kind < 5; kind++) {
            counts[kind] += record->flags == (const int[]){0x00, 0x10, 0x18, 0x30, 0x38}[kind];
        }
        for (int cell = 0; cell < YD_GOANNA_RECORD_CELLS; cell++) {
            counts[5] += record->solids[cell] % YD_GOANNA_UNKNOWN_CELL != 0;
            counts[6] += record->liquid_tops[cell] > 0;
            counts[7] += record->solids[cell] == YD_GOANNA_UNKNOWN_CELL;
        }
    }
    assert_memory_equal(counts, expected, sizeof counts);
    yd_goanna_summary_write(&body, &summary, &written);
    assert_written(message.body);
}

static void check_cell(const int node[3], int flags, const char *solid, int layers, int day) {
    yd_block_position block = yd_block_around((yd_node_position){{node[0], node[1], node[2]}});
    yd_key area = yd_goanna_key_of(message.block, YD_GOANNA_AREA_LEVEL);
    yd_block_position found = yd_goanna_record_block(area, yd_goanna_record_of(block));
    assert_memory_equal(&found, &block, sizeof block);
    const yd_goanna_record *record = &summary.records[yd_goanna_record_of(block)];
    int cell = yd_goanna_cell_at(node[0] >> 2 & 3, node[1] >> 2 & 3, node[2] >> 2 & 3);
    assert_int_equal(record->flags, flags);
    assert_int_equal(record->liquid_tops[cell], layers);
    assert_true(day < 0 || record->day_light == day);
    if (!solid || !solid[0]) {
        assert_int_equal(record->solids[cell], solid ? 0 : YD_GOANNA_UNKNOWN_CELL);
    } else {
        assert_name(record->solids[cell], solid);
    }
}

TEST(summaries_have_their_recorded_values) {
    check_summary("farsum-surface", "farsum? 7 16 -16 0 8 8", 0xa4e2bcc5,
                  (int[]){0, 0, 512, 0, 0, 4170, 0, 0});
    check_cell((int[]){-256, 0, 148}, 0x18, "desert_stone", 0, 15);
    check_cell((int[]){-256, 12, 148}, 0x18, "desert_sand", 0, 15);
    check_cell((int[]){-256, 16, 148}, 0x18, "", 0, 15);
    check_cell((int[]){-224, 16, 148}, 0x18, "cactus", 0, 15);
    check_summary("farsum-sea-partial", "farsum? 7 16 16 -8 0 8", 0xa6b5f534,
                  (int[]){464, 16, 32, 0, 0, 2117, 368, 768});
    check_cell((int[]){256, -48, 20}, 0x10, nullptr, 0, 0);
    check_cell((int[]){256, -36, 20}, 0x10, "stone", 0, 0);
    check_cell((int[]){264, -4, 36}, 0x18, "sand", 4, 12);
    check_cell((int[]){268, -4, 56}, 0x18, "", 4, 12);
    check_summary("farsum-unknown", "farsum? 7 16 40 0 -48 8", 0xc37d9e89, (int[8]){512});
    assert_int_equal(body.palette.count, 0);
    check_summary("farsum-shell", "farsum? 7 16 56 0 0 8", 0xffd53177,
                  (int[]){64, 0, 0, 64, 384, 1513, 80, 2048});
    check_cell((int[]){912, 28, 12}, 0x38, "dirt_with_grass", 0, -1);
    check_cell((int[]){912, 0, 4}, 0x38, "", 0, -1);
    check_cell((int[]){960, 0, 84}, 0x38, "sand", 2, -1);
    check_cell((int[]){1000, 0, 4}, 0x30, nullptr, 0, -1);
    check_summary("farsum-mixed", "farsum? 7 16 16 0 0 8", 0x36b2c6a8,
                  (int[]){0, 0, 128, 0, 384, 1175, 455, 0});
    check_cell((int[]){256, 0, 20}, 0x18, "sand", 2, -1);
    check_cell((int[]){344, 12, 20}, 0x38, "dirt_with_grass", 0, -1);
}

/* Our compressor is not Luanti's, so it is the payload that must come out the same. */
static void check_fine(const char *name, const char *request, uint32_t crc, int run_count) {
    open_capture(name, request);
    assert_true(yd_goanna_fine_read(&body, message.body, &fine));
    assert_crc(crc);
    yd_goanna_fine_write(&body, &fine, &written);
    assert_true(yd_goanna_fine_read(&body, yd_string_of_bytes(&written), &fine));
    assert_crc(crc);
    assert_int_equal(fine.run_count, run_count);
}

static void check_node(int x, int y, int z, const char *name, int param1, int param2) {
    const yd_goanna_run *run = fine.runs;
    for (int left = yd_node_number((yd_node_position){{x, y, z}}); left >= run->count; run++) {
        left -= run->count;
    }
    assert_name(run->name, name);
    assert_int_equal(run->param1, param1);
    assert_int_equal(run->param2, param2);
}

static int count_nodes(const char *name) {
    int count = 0;
    for (int i = 0; i < fine.run_count; i++) {
        count += yd_string_is(body.palette.items[fine.runs[i].name - 1], name) * fine.runs[i].count;
    }
    return count;
}

TEST(fine_blocks_have_their_recorded_values) {
    check_fine("farfine-surface", "farfine? 1 1 -13 1 10", 0x614a769e, 70);
    assert_int_equal(count_nodes("air"), 3812);
    assert_int_equal(count_nodes("default:desert_sand"), 216);
    assert_int_equal(count_nodes("default:desert_stone"), 67);
    check_node(-204, 17, 170, "dry_shrub", 15, 4);
    check_node(-199, 16, 162, "desert_stone", 0, 0);
    check_fine("farfine-sea", "farfine? 1 3 16 0 3", 0x324d0ef0, 48);
    assert_int_equal(count_nodes("default:water_source"), 512);
    check_node(256, 0, 50, "water_source", 13, 0);
    check_node(256, 1, 50, "water_source", 14, 0);
    check_fine("farfine-air", "farfine? 1 4 0 5 -2", 0x344ed5c0, 1);
    check_fine("farfine-max-token", "farfine? 1 18446744073709551615 0 5 -2", 0x344ed5c0, 1);
    check_node(0, 80, -32, "air", 15, 0);
    check_fine("farfine-before-dig", "farfine? 1 5 3 -2 -4", 0xb3d6c90f, 1);
    check_node(50, -27, -57, "sandstone", 0, 0);
    check_fine("farfine-after-dig", "farfine? 1 8 3 -2 -4", 0x2bbb36b4, 3);
    check_node(50, -27, -57, "air", 0, 0);

    open_capture("farfine-unavailable", "farfine? 1 6 40 0 -48");
    assert_true(yd_goanna_fine_read(&body, message.body, &fine));
    assert_int_equal(fine.run_count, 0);
    yd_goanna_fine_write(&body, &fine, &written);
    assert_written(message.body);
    open_capture("farfine-changed", nullptr);
    assert_int_equal(message.kind, YD_GOANNA_CHANGED);
    assert_memory_equal(message.block.at, ((int[]){3, -2, -4}), sizeof message.block);
}

static void check_tile(yd_string text, uint32_t crc, int wet, int unknown, size_t boxes) {
    assert_true(yd_goanna_surface_read(&body, &message.tile, text, &surface));
    assert_crc(crc);
    yd_goanna_surface_write(&body, &message.tile, &surface, &written);
    assert_true(
        yd_goanna_surface_read(&body, &message.tile, yd_string_of_bytes(&written), &surface));
    assert_crc(crc);
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        wet -= surface.samples[i].water != 0;
        unknown -= surface.samples[i].top == 0;
    }
    assert_true(wet == 0 && unknown == 0);
    assert_int_equal(surface.forest.count, boxes);
}

static void check_box(size_t number, const char *name, const int expected[7]) {
    yd_goanna_box box = surface.forest.items[number];
    int fields[] = {box.x, box.z, box.bottom, box.top, box.param2, box.size, box.coverage};
    assert_memory_equal(fields, expected, sizeof fields);
    assert_name(box.name, name);
}

static void check_samples_of_step_16(void) {
    const yd_goanna_sample *samples = surface.samples;
    assert_true(samples[2 + 16].ground_y == 3 && samples[2 + 16].water_y == INT16_MIN);
    assert_true(samples[32].ground_y == 0 && samples[32].water_y == 1);
    assert_name(samples[32].top, "sand");
    assert_name(samples[32].side, "sandstone");
    assert_name(samples[32].water, "water_source");
    assert_int_equal(samples[14 + 16].top, 0);
}

TEST(tiles_have_their_recorded_values) {
    open_capture("surface-v1", "surface? 1 " REVISION " 16 3 -1");
    check_tile(message.body, 0x98b580fc, 52, 32, 0);
    check_samples_of_step_16();
    open_capture("surface-v2-step16", "surface? 2 " REVISION " 16 3 -1");
    check_tile(message.body, 0x5665a025, 52, 32, 346);
    check_samples_of_step_16();
    check_box(0, "tree", (int[]){68, 8, 6, 10, 0, 4, 255});
    open_capture("surface-v2-trees", "surface? 2 " REVISION " 4 0 -1");
    check_tile(message.body, 0x26f89b7b, 1, 0, 32);
    assert_int_equal(surface.samples[2 + 16].ground_y, 14);
    check_box(31, "leaves", (int[]){52, 56, 23, 27, 3, 1, 255});
    open_capture("surface-v2-canopy", "surface? 2 " REVISION " 128 -1 0");
    check_tile(message.body, 0x12d8026b, 99, 0, 142);
    assert_true(surface.samples[4 + 16].ground_y == -1 && surface.samples[4 + 16].water);
    check_box(0, "leaves", (int[]){0, 0, 16, 20, 0, 128, 249});
    open_capture("surface-v2-unknown", "surface? 2 " REVISION " 4 20 0");
    check_tile(message.body, 0x7e3b6108, 0, 256, 0);
}

static bool add_part(yd_goanna_assembly *assembly, int number, size_t cut, yd_bytes *whole) {
    char name[32];
    snprintf(name, sizeof name, "surface-part-%d", number);
    open_capture(name, "surface? 2 " REVISION " 4 2 -3");
    message.body.length -= cut;
    return yd_goanna_assembly_add(assembly, &message, whole);
}

TEST(parts_are_joined_in_any_order) {
    yd_goanna_assembly assembly = {};
    yd_bytes whole = {};
    assert_false(add_part(&assembly, 1, 0, &whole));
    assert_false(add_part(&assembly, 1, 1, &whole)); /* a repeat that differs */
    assert_false(add_part(&assembly, 2, 0, &whole));
    assert_false(add_part(&assembly, 0, 0, &whole));
    assert_false(add_part(&assembly, 2, 0, &whole));
    assert_true(add_part(&assembly, 1, 0, &whole));
    check_tile(yd_string_of_bytes(&whole), 0x61c87ca5, 183, 0, 24576);
    check_box(0, "leaves", (int[]){0, 0, 66, 74, 226, 1, 255});
    check_box(24575, "leaves", (int[]){63, 63, 150, 157, 214, 1, 255});
    free(whole.items);
}

static bool is_sound(yd_string text) {
    if (!yd_goanna_message_read(text, &message)) {
        return false;
    }
    switch (message.kind) {
    case YD_GOANNA_SUMMARY:
        return yd_goanna_summary_read(&body, message.body, &summary);
    case YD_GOANNA_FINE:
        return yd_goanna_fine_read(&body, message.body, &fine);
    case YD_GOANNA_SURFACE:
        return yd_goanna_surface_read(&body, &message.tile, message.body, &surface);
    default:
        return true;
    }
}

#define SKY "air|eAETYGBg5GcAAACHACE"

TEST(lines_are_held_to_their_bounds) {
    assert_true(is_sound(yd_string_of("farfine ada 1 7 -1936 5 1936 " SKY)));
    assert_true(is_sound(yd_string_of("farfine ada 1 7 0 5 -2 " SKY "=")));
    static const char *const unsound[] = {
        "farfine ada 1 0 0 5 -2 " SKY,
        "farfine ada 1 18446744073709551617 0 5 -2 " SKY,
        "farfine ada 2 7 0 5 -2 " SKY,
        "farfine ada 1 7 1937 5 -2 " SKY,
        "farfine ada 1 7 4294967296 5 -2 " SKY,
        "farfine ada 1 7 +0 5 -2 " SKY,
        "farfine ada 1 7  0 5 -2 " SKY,
        "farfine  1 7 0 5 -2 " SKY,
        "farfine ada 1 7 0 5 -2 ," SKY,
        "farfine ada 1 7 0 5 -2 " SKY "AAAA",
        "farfine ada 1 7 0 5 -2 |eAETYGBg5GcAAACHACE",
        "farfine ada 1 7 0 5 -2 air|eAETYGBg5GcAAACHACF",
        "farfine_changed 1 2",
        "farfine_changed 1 2 3 4",
        "surface_part ada 1 " REVISION " 4 0 0 0 2 x",
        "surface_part ada 2 " REVISION " 32 0 0 0 2 x",
        "surface_part ada 2 " REVISION " 4 513 0 0 2 x",
        "surface_part ada 2 " REVISION " 4 0 0 2 2 x",
        "surface_part ada 2 " REVISION " 4 0 0 0 129 x",
        "surface_part ada 2 " REVISION "0 4 0 0 0 2 x",
    };
    for (size_t i = 0; i < YD_COUNT(unsound); i++) {
        if (is_sound(yd_string_of(unsound[i]))) {
            fail_msg("took %s", unsound[i]);
        }
    }
    assert_true(yd_goanna_message_read(yd_string_of("farsum a 7 16 -8 0 8 8 |"), &message));
    assert_false(yd_goanna_message_read(yd_string_of("farsum a 7 16 -4 0 8 8 |"), &message));
    assert_false(yd_goanna_message_read(yd_string_of("farsum a 7 16 2048 0 8 8 |"), &message));
}

static void use_one_name(void) {
    body.palette.count = written.count = 0;
    YD_PUSH(body.palette, yd_string_of("a:b"));
}

static bool takes_runs(yd_goanna_run first, yd_goanna_run second) {
    use_one_name();
    fine = (yd_goanna_fine){2, {first, second}};
    yd_goanna_fine_write(&body, &fine, &written);
    return yd_goanna_fine_read(&body, yd_string_of_bytes(&written), &fine);
}

static bool takes_box(int tile_x, yd_goanna_box box) {
    use_one_name();
    yd_goanna_tile tile = {.version = 2, .step = 64, .x = tile_x};
    yd_goanna_surface_write(&body, &tile, &(yd_goanna_surface){.forest = {&box, 1, 1}}, &written);
    return yd_goanna_surface_read(&body, &tile, yd_string_of_bytes(&written), &surface);
}

TEST(payloads_are_held_to_their_bounds) {
    assert_true(takes_runs((yd_goanna_run){4095, 1, 0, 0}, (yd_goanna_run){1, 1, 0, 0}));
    assert_false(takes_runs((yd_goanna_run){4095, 1, 0, 0}, (yd_goanna_run){2, 1, 0, 0}));
    assert_false(takes_runs((yd_goanna_run){4094, 1, 0, 0}, (yd_goanna_run){1, 1, 0, 0}));
    assert_false(takes_runs((yd_goanna_run){4096, 1, 0, 0}, (yd_goanna_run){0, 1, 0, 0}));
    assert_false(takes_runs((yd_goanna_run){4095, 0, 0, 0}, (yd_goanna_run){1, 1, 0, 0}));
    assert_false(takes_runs((yd_goanna_run){4095, 2, 0, 0}, (yd_goanna_run){1, 1, 0, 0}));

    assert_true(takes_box(31, (yd_goanna_box){896, 0, -9, 119, 1, 0, 64, 1}));
    assert_false(takes_box(31, (yd_goanna_box){960, 0, 0, 1, 1, 0, 64, 1})); /* ends at 32768 */
    static const yd_goanna_box unsound[] = {
        {0, 0, 0, 129, 1, 0, 1, 255}, {0, 0, 5, 5, 1, 0, 1, 255}, {0, 0, 0, 1, 0, 0, 1, 255},
        {0, 0, 0, 1, 2, 0, 1, 255},   {0, 0, 0, 1, 1, 0, 0, 255}, {0, 0, 0, 1, 1, 0, 8, 255},
        {0, 0, 0, 1, 1, 0, 4, 254},   {0, 0, 0, 1, 1, 0, 64, 0},  {0, 1, 0, 1, 1, 0, 2, 255},
        {1024, 0, 0, 1, 1, 0, 1, 255}};
    for (size_t i = 0; i < YD_COUNT(unsound); i++) {
        assert_false(takes_box(0, unsound[i]));
    }

    use_one_name();
    summary = (yd_goanna_summary){{{YD_GOANNA_HAS_DATA, .solids = {2}}}};
    yd_goanna_summary_write(&body, &summary, &written);
    assert_false(yd_goanna_summary_read(&body, yd_string_of_bytes(&written), &summary));
}

TEST(a_small_message_cannot_inflate_far) {
    use_one_name();
    body.payload.count = 0;
    memset(yd_bytes_extend(&body.payload, YD_MIB), 1, YD_MIB);
    yd_goanna_body_write(&body, (yd_goanna_body_form){1, YD_MIB, 6}, &written);
    yd_goanna_body_destroy(&body);
    assert_false(yd_goanna_fine_read(&body, yd_string_of_bytes(&written), &fine));
    assert_in_range(body.payload.capacity, 0, 64 << 10);
}

TEST(damage_is_survived) {
    static const char *const names[] = {"farfine-surface", "surface-v1", "surface-v2-trees",
                                        "farsum-shell"};
    seed_chance(5);
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        yd_string whole = load_capture(names[i]);
        assert_true(is_sound(whole));
        for (size_t length = 0; length < whole.length; length += length < 2600 ? 1 : 2003) {
            char *cut = memcpy(YD_NEW(char, length + 1), whole.text, length);
            assert_false(is_sound((yd_string){cut, length}));
            free(cut);
        }
        for (int round = 0; round < 100; round++) {
            uint8_t *altered = &capture.items[chance(round % 2 ? 200 : (int)whole.length)];
            uint8_t was = *altered;
            *altered = (uint8_t)chance(128);
            is_sound(whole);
            *altered = was;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grants_are_read_and_merged),
        cmocka_unit_test(a_grant_changes_only_its_own_keys),
        cmocka_unit_test(summaries_have_their_recorded_values),
        cmocka_unit_test(fine_blocks_have_their_recorded_values),
        cmocka_unit_test(tiles_have_their_recorded_values),
        cmocka_unit_test(parts_are_joined_in_any_order),
        cmocka_unit_test(lines_are_held_to_their_bounds),
        cmocka_unit_test(payloads_are_held_to_their_bounds),
        cmocka_unit_test(a_small_message_cannot_inflate_far),
        cmocka_unit_test(damage_is_survived),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

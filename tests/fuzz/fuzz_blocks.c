/* What worlds, stores and caches hold: mapblocks, parts of databases, sections and the like. */
#include "fuzz/fuzz.h"

#include "luanti/leveldb_manifest.h"
#include "luanti/map_backend.h"
#include "luanti/map_file.h"
#include "luanti/metadata.h"
#include "luanti/pages.h"
#include "store/vocabulary.h"
#include "support/recorded.h"
#include "support/sections.h"
#include "terrain/codec.h"
#include "terrain/reduce.h"
#include "terrain/tops.h"

static void sow_mapblocks(void) {
    for (int version = YD_BLOCK_OLDEST_VERSION; version <= YD_BLOCK_NEWEST_VERSION; version++) {
        test_block block = {.version = version, .id_step = 1 + version % 2, .nodes[9] = STONE};
        yd_bytes bytes = encode_block(&block);
        add_packed(yd_string_of_bytes(&bytes));
        end_seed();
        seed_bytes(bytes);
    }
}

static void parse_mapblock(yd_string input) {
    static yd_block_decoder *decoder;
    decoder = decoder ? decoder : yd_block_decoder_create();
    yd_mapblock block;
    if (yd_block_decode(decoder, (const uint8_t *)input.text, input.length, &block) &&
        block.generated) {
        for (int node = 0; node < YD_BLOCK_NODES; node++) {
            assert(block.nodes[node] < block.name_count);
        }
        for (int i = 0; i < block.name_count; i++) {
            touch(block.names[i]);
        }
        touch((yd_string){(const char *)block.param2, YD_BLOCK_NODES});
    }
}

static void sow_sent_blocks(void) {
    enum { OPCODE_AND_PLACE_BYTES = 8 };
    const recorded_messages *messages = messages_of_recording();
    for (size_t i = 0; i < messages->count; i++) {
        yd_reader fields = yd_reader_of(messages->items[i]);
        if (opcode_of(messages->items[i]) == YD_GOT_BLOCK) {
            yd_read_bytes(&fields, OPCODE_AND_PLACE_BYTES);
            add_packed(yd_read_text(&fields, fields.left));
            end_seed();
        }
    }
}

static void parse_sent_block(yd_string input) {
    static yd_packer packer;
    static yd_renumbered numbers;
    yd_reader reader = yd_reader_of(input);
    yd_sent_block block = {};
    if (yd_sent_block_unpack(&packer, &reader, &block)) {
        int node = yd_read_u16(&reader) % YD_BLOCK_NODES;
        touch(yd_metadata_value(yd_sent_block_metadata(&block, node), yd_string_of("text")));
        yd_sent_block_set_metadata(&block, node, yd_string_of(""));
        yd_sent_block_renumber(&block, &numbers);
    }
    free(block.plain.items);
}

/* Small pages, so that a few rows need branches, and long ones more pages. */
static void sow_pages(void) {
    static const char data[1200];
    for (int xyz = 0; xyz < 2; xyz++) {
        test_map map = create_map(scratch_path(xyz ? "xyz" : "pos"), xyz);
        for (int i = 0; i < 12; i++) {
            put_bytes(&map, (int[]){i, -i, 100 * i}, data, i == 5 ? sizeof data : 90);
        }
        run_sql(&map, "PRAGMA page_size = 512; VACUUM");
        seed_bytes(load_file(sqlite3_db_filename(map.db, "main")));
        sqlite3_close(map.db);
    }
}

static bool touch_row(void *, const yd_table_row *row) {
    for (int i = 0; i < row->field_count; i++) {
        touch(row->fields[i].type == YD_FIELD_BYTES ? row->fields[i].bytes : yd_string_of(""));
    }
    return true;
}

static void parse_pages(yd_string input) {
    enum { FIRST_ROOT = 2 };
    const char *path = as_file("map.sqlite", input);
    yd_map_file file;
    (void)yd_map_file_inspect(path, &file, &ignored);
    yd_table_pages pages;
    yd_page_buffer buffer = {};
    bool ok = yd_table_pages_open(&pages, path, FIRST_ROOT);
    for (size_t run = 0; ok && run < yd_table_pages_runs(&pages); run++) {
        ok = yd_table_pages_read(&pages, run, &buffer, touch_row, nullptr);
    }
    yd_page_buffer_destroy(&buffer);
    yd_table_pages_close(&pages);
}

static void sow_sections(void) {
    yd_names *names = create_test_names();
    yd_codec *codec = yd_codec_create(names);
    const yd_key keys[] = {{.level = 0}, {.level = 1}, {.at[YD_Y] = 9}};
    for (size_t i = 0; i < YD_COUNT(keys); i++) {
        const yd_section *section = section_of(rolling_hills, keys[i]);
        yd_bytes bytes = {};
        yd_write_u8(&bytes, (size_t)keys[i].level);
        yd_codec_encode(codec, section, &bytes);
        seed_bytes(bytes);
        yd_section_release(section);
    }
    yd_codec_destroy(codec);
    yd_names_destroy(names);
}

/* What decodes is trusted from then on, so it is also reduced. */
static void parse_section(yd_string input) {
    static yd_reducer *reducer;
    reducer = reducer ? reducer : yd_reducer_create();
    yd_reader reader = yd_reader_of(input);
    int level = yd_read_u8(&reader) % YD_TOP_LEVEL;
    yd_names *names = yd_names_create();
    yd_codec *codec = yd_codec_create(names);
    const yd_section *children[YD_OCTANTS] = {
        yd_codec_decode(codec, reader.next, reader.left, level)};
    if (children[0]) {
        yd_section_release(yd_reducer_run(reducer, children, level + 1));
        yd_section_release(children[0]);
    }
    yd_codec_destroy(codec);
    yd_names_destroy(names);
}

static yd_tops tops;

static void sow_tops(void) {
    yd_names *names = create_test_names();
    const yd_section *section = section_of(rolling_hills, (yd_key){});
    yd_tops_clear(&tops);
    yd_tops_descend(&tops, section, 0);
    yd_bytes record = {};
    yd_tops_encode(&tops, names, &(yd_packer){}, &record);
    seed_bytes(record);
    yd_section_release(section);
    yd_names_destroy(names);
}

static void parse_tops(yd_string input) {
    static yd_packer packer;
    yd_names *names = yd_names_create();
    bool ok = yd_tops_decode(&tops, names, &packer, input);
    for (int i = 0; ok && i < YD_SECTION_ROWS; i++) {
        assert(tops.planes[YD_TOP].indices[i] < tops.palette_size);
        assert(tops.planes[YD_BED].indices[i] < tops.palette_size);
    }
    yd_names_destroy(names);
}

static void sow_vocabulary(void) {
    yd_game *game = replay_game(SIZE_MAX);
    yd_bytes frame = {};
    yd_vocabulary_write(game->nodes, &frame);
    seed_bytes(frame);
    yd_game_destroy(game);
}

static void parse_vocabulary(yd_string input) {
    yd_vocabulary *vocabulary = yd_vocabulary_read(input);
    for (uint16_t id = 0; vocabulary && id < 256; id++) {
        touch(yd_vocabulary_word(vocabulary, id).name);
    }
    yd_vocabulary_destroy(vocabulary);
}

/* An edit in two fragments: the log and the next file, then a table that comes and one that goes.
 */
static void sow_leveldb(void) {
    static const char manifest[] = "sum!\4\0\2\2\11\3\14"
                                   "sum!\13\0\4\7\0\5\144\1a\1z\6\0\4";
    seed((yd_string){manifest, sizeof manifest - 1});
    seed_text("-16777217");
}

static void parse_leveldb(yd_string input) {
    yd_leveldb_manifest manifest;
    (void)yd_leveldb_manifest_parse(input, &manifest);
    assert(manifest.size <= input.length);
    yd_table_clear(&manifest.tables);
    yd_block_position position;
    assert(!yd_block_of_name(input, &position) || yd_block_is_in_world(position));
}

const fuzz_parser fuzz_parsers[] = {
    {"mapblock", sow_mapblocks, parse_mapblock},
    {"sent-block", sow_sent_blocks, parse_sent_block},
    {"pages", sow_pages, parse_pages},
    {"section", sow_sections, parse_section},
    {"tops", sow_tops, parse_tops},
    {"vocabulary", sow_vocabulary, parse_vocabulary},
    {"leveldb", sow_leveldb, parse_leveldb},
    {},
};

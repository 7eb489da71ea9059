/* What worlds, stores and caches hold: mapblocks, parts of databases, sections, sounds and so on.
 */
#include "fuzz/fuzz.h"

#include "base/files.h"
#include "base/tree.h"
#include "luanti/leveldb_manifest.h"
#include "luanti/leveldb_shadow.h"
#include "luanti/map_backend.h"
#include "luanti/map_file.h"
#include "luanti/metadata.h"
#include "luanti/pages.h"
#include "sound/clip.h"
#include "store/store.h"
#include "store/vocabulary.h"
#include "support/ears.h"
#include "support/recorded.h"
#include "support/sections.h"
#include "terrain/codec.h"
#include "terrain/reduce.h"
#include "terrain/tops.h"

#include <sanitizer/lsan_interface.h>
#include <unistd.h>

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

static void sow_leveldb_folder(void) {
    static const char manifest[] = "sum!\4\0\1\2\11\3\14";
    add_text("MANIFEST-000002\n");
    add_part((yd_string){manifest, sizeof manifest - 1});
    seed_text("000009.log");
}

static void parse_leveldb_folder(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    char *folder = yd_parent_folder(as_file("map.db/CURRENT", next_part(&parts)));
    as_file("map.db/MANIFEST-000002", next_part(&parts));
    const char *log = as_named_file("map.db", next_part(&parts), yd_string_of(""));
    yd_leveldb_shadow shadow = {};
    (void)yd_leveldb_stamp(folder, &(uint64_t){}, &ignored);
    (void)yd_leveldb_shadow_create(&shadow, folder, scratch_folder(), &ignored);
    yd_leveldb_shadow_destroy(&shadow);
    unlink(log);
    free(folder);
}

/* Maps */

static void touch_block(void *, yd_block_position position, const void *data, size_t size) {
    assert(yd_block_is_in_world(position));
    touch((yd_string){data, size});
}

static void ask_everything(const yd_map_backend *backend, const char *path,
                           const yd_conf *settings) {
    void *database = backend->open(&(yd_map_place){path, scratch_folder(), settings}, &ignored);
    assert_ok(database != nullptr, ignored);
    void *link = backend->create_link(database);
    yd_map_moment mark = {};
    yd_map_sweep_desc sweep = {.threads = 1, .visit = touch_block, .contexts = (void *[1]){}};
    backend->look(link, &mark, &ignored);
    if (backend->mark) {
        backend->mark(link, &mark, &ignored);
    }
    backend->read_box(link, (yd_block_position){}, (int[]){2, 1, 1}, touch_block, nullptr,
                      &ignored);
    backend->sweep(link, &sweep, &(bool){}, &ignored);
    if (backend->list) {
        mark.stamp = 0; /* as if it had been written since */
        backend->list_since(link, &mark, touch_block, nullptr, &ignored);
        backend->list(link, touch_block, nullptr, &ignored);
    }
    backend->destroy_link(link);
    backend->close(database);
}

static void ask_server(const yd_map_backend *backend, yd_string replies) {
    static yd_conf settings;
    if (!settings.text) {
        as_file("world.mt",
                yd_string_of("redis_address = /dev/null\nredis_hash = map\n"
                             "redis_password = word\npgsql_connection = host=/dev/null\n"));
        assert_ok(yd_conf_load(scratch_folder(), "world.mt", &settings, &ignored), ignored);
    }
    answer_with(yd_reader_of(replies));
    ask_everything(backend, "world.mt", &settings);
}

static void add_block(const char *before) {
    yd_bytes part = copy_of(yd_string_of(before));
    yd_bytes block = encode_block(&(test_block){.version = YD_BLOCK_NEWEST_VERSION, .id_step = 1});
    yd_write_text(&part, yd_string_of_bytes(&block));
    add_bytes(part);
    free(block.items);
}

/* The replies to AUTH, HLEN, INFO, HMGET and two HSCANs. */
static void sow_redis(void) {
    static const char *const replies[] = {
        "+OK",        ":2",    "$# Persistence\r\nrdb_changes_since_last_save:3\r\nrun_id:a1\r\n",
        "*2",         nullptr, "_",
        "*2",         "$17",   "*2",
        "$-16777217", nullptr, "*2",
        "$0",         "*0"};
    for (size_t i = 0; i < YD_COUNT(replies); i++) {
        replies[i] ? add_text(replies[i]) : add_block("$");
    }
    end_seed();
    add_text("+OK");
    seed_text("-NOAUTH Authentication required.");
}

static void parse_redis(yd_string input) { ask_server(&yd_redis_backend, input); }

/* The third field is a block's z, or a look's transaction number. */
static void add_row(yd_string third) {
    yd_bytes row = copy_of(yd_string_of("D"));
    for (int column = 0; column < 4; column++) {
        yd_write_string(&row, column == 2 ? third : (yd_string){"\0\0\0\1", 4});
    }
    add_bytes(row);
    add_text("C");
    add_text("");
}

/* An empty part lets us in. Then come a look, a box and a sweep; a look, its changes and a list.
 * In the second seed the looks' transaction numbers are too far apart to subtract as integers. */
static void sow_postgresql(void) {
    static const char *const numbers[][2] = {{"\0\0\0\0\0\0\0\1", "\0\0\0\0\0\0\0\2"},
                                             {"\x80\0\0\0\0\0\0\0", "\0\0\0\0\0\0\0\2"}};
    for (size_t i = 0; i < YD_COUNT(numbers); i++) {
        add_text("");
        for (int query = 0; query < 6; query++) {
            add_row(query % 3 ? (yd_string){"\0\0\0\1", 4} : (yd_string){numbers[i][query / 3], 8});
        }
        end_seed();
    }
    add_text("");
    seed_text("Epermission denied for table blocks");
    seed_text("FATAL:  password authentication failed for user \"ada\"");
}

static void parse_postgresql(yd_string input) { ask_server(&yd_postgresql_backend, input); }

/* Rows of SQLite, where a column may hold a value of any type */

static void sow_rows(void) {
    static const char *const numbers[] = {"1", "-2", "3.5", "16777217"};
    for (size_t i = 0; i < YD_COUNT(numbers); i++) {
        for (int column = 0; column < 4; column++) {
            add_text(column == 0 ? numbers[i] : "0");
        }
        add_block("");
        end_seed();
    }
}

/* `sql` takes five parts, and stores as numbers those that look like one. */
static void replace_rows(const char *path, const char *sql, yd_string input) {
    test_map file = {};
    sqlite3_stmt *put = nullptr;
    sqlite3_open(path, &file.db);
    run_sql(&file, "PRAGMA synchronous = OFF; BEGIN; DELETE FROM blocks");
    assert_int_equal(sqlite3_prepare_v2(file.db, sql, -1, &put, nullptr), SQLITE_OK);
    for (yd_reader parts = yd_reader_of(input); yd_reader_has_more(&parts); sqlite3_reset(put)) {
        for (int i = 1; i <= 5; i++) {
            yd_string part = next_part(&parts);
            sqlite3_bind_text(put, i, part.text, (int)part.length, SQLITE_STATIC);
        }
        sqlite3_step(put);
    }
    sqlite3_finalize(put);
    run_sql(&file, "COMMIT");
    sqlite3_close(file.db);
}

static void parse_map_rows(yd_string input) {
    static const char *const puts[] = {
        "REPLACE INTO blocks (pos, data) VALUES (?1, ?5)",
        "REPLACE INTO blocks (x, y, z, data) VALUES (?1, ?2, ?3, ?5)"};
    static char *paths[YD_COUNT(puts)];
    for (size_t xyz = 0; xyz < YD_COUNT(puts); xyz++) {
        if (!paths[xyz]) {
            test_map map = create_map(scratch_path(xyz ? "xyz-rows" : "pos-rows"), xyz);
            paths[xyz] = yd_format("%s", sqlite3_db_filename(map.db, "main"));
            sqlite3_close(map.db);
        }
        replace_rows(paths[xyz], puts[xyz], input);
        ask_everything(&yd_sqlite_backend, paths[xyz], &(yd_conf){});
    }
}

static bool touch_kept(void *, const yd_kept_block *block, yd_error *) {
    touch_block(nullptr, block->position, block->data.text, block->data.length);
    return true;
}

static void parse_store_rows(yd_string input) {
    static yd_store *store;
    static char *path;
    if (!store) {
        const char *folder = scratch_path("store");
        assert_ok(yd_make_folders(folder, &ignored) && yd_store_create(folder, 1, &ignored),
                  ignored);
        store = yd_must(yd_store_open(folder, &ignored));
        path = yd_format("%s/store.sqlite", folder);
    }
    replace_rows(path,
                 "REPLACE INTO blocks (place, vocabulary, hash, open_above, data) "
                 "VALUES (?1, ?2, ?3, ?4, CAST(?5 AS BLOB))",
                 input);
    (void)yd_store_list(store, touch_kept, nullptr, &ignored);
    (void)yd_store_read_all(store, touch_kept, nullptr, &ignored);
}

/* Sounds */

static void sow_sounds(void) {
    for (int channels = 1; channels <= YD_CLIP_MOST_CHANNELS; channels++) {
        const char *path = scratch_path("tone.ogg");
        write_tone(path, 440, 0.1, channels);
        add_text("0.05");
        seed_bytes(load_file(path));
    }
}

/* libsndfile leaks when it refuses a file. */
static SNDFILE *open_sound(SF_VIRTUAL_IO *io, int mode, SF_INFO *info, void *user) {
    __lsan_disable();
    SNDFILE *decoder = sf_open_virtual(io, mode, info, user);
    __lsan_enable();
    return decoder;
}

static void parse_sound(yd_string input) {
    static const yd_sound_calls calls = {.sf_close = sf_close,
                                         .sf_open_virtual = open_sound,
                                         .sf_readf_float = sf_readf_float,
                                         .sf_seek = sf_seek};
    static yd_clip_piece piece;
    yd_reader parts = yd_reader_of(input);
    yd_clip_desc desc = {.loops = input.length & 1, .as_mono = input.length & 2};
    desc.start_s = strtof(as_text(next_part(&parts)), nullptr);
    desc.file = next_part(&parts);
    yd_clip *clip = yd_clip_open(&calls, &desc);
    for (int i = 0; clip && i < 2 && yd_clip_read(clip, &piece); i++) {
    }
    yd_clip_close(clip);
}

const fuzz_parser fuzz_parsers[] = {
    {"mapblock", sow_mapblocks, parse_mapblock},
    {"sent-block", sow_sent_blocks, parse_sent_block},
    {"pages", sow_pages, parse_pages},
    {"section", sow_sections, parse_section},
    {"tops", sow_tops, parse_tops},
    {"vocabulary", sow_vocabulary, parse_vocabulary},
    {"leveldb", sow_leveldb, parse_leveldb},
    {"leveldb-folder", sow_leveldb_folder, parse_leveldb_folder},
    {"redis", sow_redis, parse_redis},
    {"postgresql", sow_postgresql, parse_postgresql},
    {"map-rows", sow_rows, parse_map_rows},
    {"store-rows", sow_rows, parse_store_rows},
    {"sound", sow_sounds, parse_sound},
    {},
};

#include "support/maps.h"
#include "support/servers.h"

#include <sys/wait.h>

static yd_block_decoder *decoder;

static test_block random_block(int version) {
    test_block block = {.version = version};
    for (int node = 0; node < YD_BLOCK_NODES; node++) {
        block.nodes[node] = (uint8_t)(chance(8) ? STONE : chance(TEST_NODES));
        block.param1[node] = (uint8_t)(node / 16);
        block.param2[node] = (uint8_t)(node % 3);
    }
    return block;
}

/* From a buffer of just that size, so that the sanitizer sees any read past its end. */
static bool decodes(const uint8_t *data, size_t size) {
    uint8_t *exact = memcpy(YD_NEW(uint8_t, size + !size), data, size);
    yd_mapblock block;
    bool ok = yd_block_decode(decoder, exact, size, &block);
    for (int node = 0; ok && block.generated && node < YD_BLOCK_NODES; node++) {
        assert_true(block.nodes[node] < block.name_count);
    }
    free(exact);
    return ok;
}

static void assert_decodes_to(const uint8_t *data, size_t size, const test_block *original) {
    yd_mapblock block;
    assert_true(yd_block_decode(decoder, data, size, &block));
    assert_int_equal(block.generated, !original->not_generated);
    for (int node = 0; block.generated && node < YD_BLOCK_NODES; node++) {
        const char *expected = test_node_names[original->nodes[node]];
        yd_string name = block.names[block.nodes[node]];
        assert_int_equal(name.length, strlen(expected));
        assert_memory_equal(name.text, expected, name.length);
        assert_int_equal(block.param1[node], original->param1[node]);
        assert_int_equal(block.param2[node], original->param2[node]);
    }
}

static void assert_comes_back(const test_block *original) {
    yd_bytes bytes = encode_block(original);
    assert_decodes_to(bytes.items, bytes.count, original);
    free(bytes.items);
}

TEST(every_version_decodes) {
    for (int version = 22; version <= 29; version++) {
        test_block block = random_block(version);
        assert_comes_back(&block);
        block.first_id = version < 24 ? 0x800 : 0;
        block.id_step = version < 24 ? 341 : 9000;
        block.timers = version == 24 ? 3 : 0;
        assert_comes_back(&block);
        block.metadata_bytes = 5 * YD_MIB;
        assert_comes_back(&block);
        block.not_generated = true;
        assert_comes_back(&block);
    }
}

/* No real ones are at hand, so Luanti, which still reads them, is the judge of what we write. */
TEST(luanti_reads_the_oldest_versions_as_we_do) {
    static const struct {
        int version, first_id, id_step, timers;
    } forms[] = {{22, 0, 1, 0},     {22, 0x800, 341, 0}, {23, 0x79, 1, 0},
                 {23, 0x80D, 1, 0}, {24, 0, 1, 0},       {24, 0x7E, 300, 3}};
    const char *world = scratch_path("old");
    test_map map = create_map(world, false);
    scratch_file("old/world.mt", "gameid = minetest_game\nbackend = sqlite3\n");
    test_block *blocks = YD_NEW(test_block, YD_COUNT(forms));
    for (size_t i = 0; i < YD_COUNT(forms); i++) {
        blocks[i] = random_block(forms[i].version);
        blocks[i].first_id = forms[i].first_id;
        blocks[i].id_step = forms[i].id_step;
        blocks[i].timers = forms[i].timers;
        blocks[i].param2[0] = forms[i].first_id < 0x800 ? 0xFE : 0x0E;
        assert_comes_back(&blocks[i]);
        yd_bytes bytes = encode_block(&blocks[i]);
        put_bytes(&map, (int[]){(int)i, 0, 0}, bytes.items, bytes.count);
        free(bytes.items);
    }

    const char *server = YD_PROJECT "/tools/luanti-server";
    const char *const upgrade[] = {
        server,      "--world", world,      "--recompress",
        "--logfile", "",        "--config", scratch_file("server.conf", ""),
        nullptr};
    int status = 0;
    waitpid(spawn(upgrade, scratch_path("log")), &status, 0);
    assert_int_equal(status, 0);

    sqlite3_stmt *rows = nullptr;
    sqlite3_prepare_v2(map.db, "SELECT data FROM blocks ORDER BY pos", -1, &rows, nullptr);
    for (size_t i = 0; i < YD_COUNT(forms); i++) {
        assert_int_equal(sqlite3_step(rows), SQLITE_ROW);
        const uint8_t *data = sqlite3_column_blob(rows, 0);
        assert_int_equal(data[0], 29);
        assert_decodes_to(data, (size_t)sqlite3_column_bytes(rows, 0), &blocks[i]);
    }
    sqlite3_finalize(rows);
    sqlite3_close(map.db);
    free(blocks);
}

TEST(an_id_that_is_not_listed_is_damage) {
    for (int id_step = 1; id_step <= 2; id_step++) {
        test_block block = random_block(29);
        block.id_step = id_step;
        block.nodes[4095] = TEST_NODES;
        yd_bytes bytes = encode_block(&block);
        assert_false(decodes(bytes.items, bytes.count));
        free(bytes.items);
    }
}

/* The layouts of 22, 25 and 26 differ only in what we pass over, or in what the block declares. */
TEST(other_versions_are_refused) {
    test_block block = random_block(25);
    yd_bytes bytes = encode_block(&block);
    for (int version = 0; version < 256; version++) {
        bytes.items[0] = (uint8_t)version;
        assert_int_equal(decodes(bytes.items, bytes.count),
                         version == 22 || version == 25 || version == 26);
    }
    free(bytes.items);
}

/* No more than the last `unneeded` bytes can be cut off, and no changed byte does harm. */
static void maltreat(yd_bytes bytes, size_t unneeded) {
    assert_true(decodes(bytes.items, bytes.count));
    for (size_t size = 0; size + unneeded < bytes.count; size++) {
        assert_false(decodes(bytes.items, size));
    }
    for (int trial = 0; trial < 2000; trial++) {
        uint8_t *byte = &bytes.items[chance((int)bytes.count)];
        uint8_t was = *byte;
        *byte = (uint8_t)chance(256);
        decodes(bytes.items, bytes.count);
        *byte = was;
    }
    free(bytes.items);
}

TEST(cut_and_altered_blocks_are_safe) {
    static const int versions[] = {23, 24, 25, 27, 29};
    for (size_t i = 0; i < YD_COUNT(versions); i++) {
        test_block block = random_block(versions[i]);
        block.timers = block.version == 24;
        maltreat(encode_block(&block), 0);
    }
}

TEST(so_are_real_ones) {
    enum { NO_TIMERS_BYTES = 3, TIMER_BYTES = 10 };
    maltreat(load_file(public_path("mapblocks/v25.bin")), NO_TIMERS_BYTES + 2 * TIMER_BYTES);
    maltreat(load_file(public_path("mapblocks/v28.bin")), NO_TIMERS_BYTES + 2 * TIMER_BYTES);
    maltreat(load_file(public_path("mapblocks/v29.bin")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_decodes),
        cmocka_unit_test(luanti_reads_the_oldest_versions_as_we_do),
        cmocka_unit_test(an_id_that_is_not_listed_is_damage),
        cmocka_unit_test(other_versions_are_refused),
        cmocka_unit_test(cut_and_altered_blocks_are_safe),
        cmocka_unit_test(so_are_real_ones),
    };
    decoder = yd_block_decoder_create();
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    yd_block_decoder_destroy(decoder);
    return failures;
}

#include "support/maps.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/writer.h"

#include <libdeflate.h>
#include <zstd.h>

const char *const test_node_names[TEST_NODES] = {
    "air",
    "default:stone",
    "default:dirt_with_grass",
    "default:water_source",
    "default:leaves",
    "default:tree",
    "ignore",
};

static void put_zeroes(yd_bytes *out, size_t count) {
    memset(yd_bytes_extend(out, count), 0, count);
}

static size_t id_of(const test_block *block, int node) {
    return (size_t)block->first_id + (size_t)node * (size_t)(block->id_step ? block->id_step : 1);
}

static void put_names(yd_bytes *out, const test_block *block) {
    YD_PUSH(*out, 0);
    yd_write_u16(out, TEST_NODES);
    for (int i = 0; i < TEST_NODES; i++) {
        int node = (3 * i + 2) % TEST_NODES; /* out of order */
        yd_write_u16(out, id_of(block, node));
        yd_write_u16(out, strlen(test_node_names[node]));
        yd_bytes_append(out, test_node_names[node], strlen(test_node_names[node]));
    }
}

static void put_nodes(yd_bytes *out, const test_block *block) {
    for (int node = 0; node < YD_BLOCK_NODES; node++) {
        yd_write_u16(out, id_of(block, block->nodes[node]));
    }
    yd_bytes_append(out, block->param1, YD_BLOCK_NODES);
    yd_bytes_append(out, block->param2, YD_BLOCK_NODES);
}

static void put_narrow_nodes(yd_bytes *out, const test_block *block) {
    uint8_t param2[YD_BLOCK_NODES];
    for (int node = 0; node < YD_BLOCK_NODES; node++) {
        size_t id = id_of(block, block->nodes[node]);
        yd_write_u8(out, (uint8_t)(id < 0x80 ? id : id >> 4));
        param2[node] = (uint8_t)(block->param2[node] | (id < 0x80 ? 0 : id << 4));
    }
    yd_bytes_append(out, block->param1, YD_BLOCK_NODES);
    yd_bytes_append(out, param2, YD_BLOCK_NODES);
}

static void put_early_timers(yd_bytes *out, const test_block *block) {
    yd_write_u8(out, block->timers > 0);
    if (block->timers > 0) {
        yd_write_u16(out, (size_t)block->timers);
    }
    for (int i = 0; i < block->timers; i++) {
        yd_write_u16(out, (size_t)i);
        yd_write_u32(out, 9000); /* the timeout, and the time gone, in milliseconds */
        yd_write_u32(out, 1000);
    }
}

/* Moves `plain` to the end of `out`, compressed. */
static void put_zlib(yd_bytes *out, yd_bytes *plain) {
    struct libdeflate_compressor *zlib = libdeflate_alloc_compressor(1);
    size_t room = libdeflate_zlib_compress_bound(zlib, plain->count);
    YD_RESERVE(*out, out->count + room);
    out->count +=
        libdeflate_zlib_compress(zlib, plain->items, plain->count, out->items + out->count, room);
    libdeflate_free_compressor(zlib);
    plain->count = 0;
}

static void put_old_body(yd_bytes *out, yd_bytes *plain, const test_block *block, uint8_t flags) {
    static const uint8_t one_object[] = {0, 0, 1, 7, 0, 0, 0, 1, 0, 0,
                                         0, 2, 0, 0, 0, 3, 0, 2, 9, 9};
    YD_PUSH(*out, flags);
    put_zeroes(out, block->version >= 27 ? 2 : 0);
    yd_bytes_append(out, block->version >= 24 ? "\2\2" : "\1\2", 2);
    (block->version >= 24 ? put_nodes : put_narrow_nodes)(plain, block);
    put_zlib(out, plain);
    yd_bytes_append(plain, "\0\1\0", block->version == 22 ? 3 : 0); /* its own empty list */
    put_zeroes(plain, 1 + block->metadata_bytes);
    put_zlib(out, plain);
    if (block->version == 23 || block->version == 24) {
        put_early_timers(out, block);
    }
    yd_bytes_append(out, one_object, sizeof one_object);
    put_zeroes(out, 4);
    put_names(out, block);
}

static void put_new_body(yd_bytes *out, yd_bytes *plain, const test_block *block, uint8_t flags) {
    YD_PUSH(*plain, flags);
    put_zeroes(plain, 2 + 4);
    put_names(plain, block);
    yd_bytes_append(plain, "\2\2", 2);
    put_nodes(plain, block);
    put_zeroes(plain, 1 + block->metadata_bytes);
    size_t room = ZSTD_compressBound(plain->count);
    YD_RESERVE(*out, out->count + room);
    out->count += ZSTD_compress(out->items + out->count, room, plain->items, plain->count, 1);
}

yd_bytes encode_block(const test_block *block) {
    yd_bytes out = {};
    yd_bytes plain = {};
    int version = block->version ? block->version : 29;
    YD_PUSH(out, (uint8_t)version);
    (version == 29 ? put_new_body : put_old_body)(&out, &plain, block,
                                                  block->not_generated ? 8 : 0);
    free(plain.items);
    return out;
}

/* A triangle wave, from 0 to `height`. */
static int wave(int at, int height) { return abs((at + 1000 * height) % (2 * height) - height); }

test_node rolling_hills(int x, int y, int z, uint8_t *light) {
    int ground = wave(x, 37) / 2 + wave(z + x / 3, 53) / 2 - 14;
    int from_trunk = yd_max(wave(x, 6), wave(z, 7));
    bool tree = ground > 2 && from_trunk <= 2;
    *light = 0;
    if (y <= ground) {
        bool cave = y > -28 && y < -22 && wave(x + z, 20) < 3;
        test_node solid = y == ground ? GRASS : STONE;
        return cave ? AIR : solid;
    }
    if (tree && from_trunk == 0 && y <= ground + 5) {
        return TRUNK;
    }
    *light = (uint8_t)(y <= 0 ? yd_max(0, 14 + y) : 15 - (tree && y <= ground + 8));
    if (tree && y > ground + 5 && y <= ground + 8) {
        return LEAVES;
    }
    return y <= 0 ? WATER : AIR;
}

void run_sql(const test_map *map, const char *sql) {
    if (sqlite3_exec(map->db, sql, nullptr, nullptr, nullptr) != SQLITE_OK) {
        fail_with(sqlite3_errmsg(map->db));
    }
}

test_map create_map(const char *folder, bool xyz) {
    yd_error error;
    assert_ok(yd_make_folders(folder, &error), error);
    char *path = yd_format("%s/map.sqlite", folder);
    test_map map = {.xyz = xyz};
    assert_int_equal(sqlite3_open(path, &map.db), SQLITE_OK);
    free(path);
    run_sql(&map, "PRAGMA synchronous = OFF");
    run_sql(&map, xyz ? "CREATE TABLE blocks (x INTEGER, y INTEGER, z INTEGER, data BLOB NOT NULL, "
                        "PRIMARY KEY (x, z, y))"
                      : "CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB)");
    return map;
}

void put_bytes(const test_map *map, const int block[3], const void *data, size_t size) {
    const char *sql = map->xyz ? "REPLACE INTO blocks (x, y, z, data) VALUES (?1, ?2, ?3, ?4)"
                               : "REPLACE INTO blocks (pos, data) "
                                 "VALUES (?3 * 16777216 + ?2 * 4096 + ?1, ?4)";
    sqlite3_stmt *put = nullptr;
    sqlite3_prepare_v2(map->db, sql, -1, &put, nullptr);
    for (int axis = 0; axis < 3; axis++) {
        sqlite3_bind_int(put, axis + 1, block[axis]);
    }
    sqlite3_bind_blob64(put, 4, data, size, SQLITE_STATIC);
    assert_int_equal(sqlite3_step(put), SQLITE_DONE);
    sqlite3_finalize(put);
}

static void put_block(const test_map *map, landscape *land, const int at[3]) {
    test_block block = {.version = map->version};
    for (int node = 0; node < YD_BLOCK_NODES; node++) {
        block.nodes[node] = (uint8_t)land(16 * at[0] + node % 16, 16 * at[1] + node / 16 % 16,
                                          16 * at[2] + node / 256, &block.param1[node]);
    }
    yd_bytes bytes = encode_block(&block);
    put_bytes(map, at, bytes.items, bytes.count);
    free(bytes.items);
}

void put_landscape(const test_map *map, landscape *land, const int first[3], const int end[3]) {
    run_sql(map, "BEGIN");
    for (int z = first[2]; z < end[2]; z++) {
        for (int y = first[1]; y < end[1]; y++) {
            for (int x = first[0]; x < end[0]; x++) {
                put_block(map, land, (int[]){x, y, z});
            }
        }
    }
    run_sql(map, "COMMIT");
}

#include "store/export.h"

#include "base/files.h"
#include "base/tree.h"
#include "base/unfinished.h"
#include "luanti/mapblock.h"

#include <inttypes.h>
#include <sqlite3.h>

/* The older layout, which every Luanti reads. The folder is renamed into place, so the database
 * needs no journal. */
static const char set_up[] = "PRAGMA journal_mode = OFF; BEGIN;"
                             "CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB)";

typedef struct exporter {
    yd_store *store;
    const yd_export_desc *desc;
    yd_export_result *result;
    uint64_t total;
    sqlite3 *db;
    sqlite3_stmt *insert;
    yd_packer packer;
    yd_sent_block block;
    yd_renumbered numbers;
    yd_string names[YD_BLOCK_NODES];
    yd_bytes encoded;
    bool like_mineclonia;
} exporter;

static bool check(const exporter *work, int status, yd_error *error) {
    return status == SQLITE_OK || status == SQLITE_DONE ||
           yd_fail(error, "%s: cannot write the map: %s; choose another place", work->desc->folder,
                   sqlite3_errstr(status));
}

static void encode(exporter *work, const yd_vocabulary *vocabulary) {
    yd_sent_block_renumber(&work->block, &work->numbers);
    for (int number = 0; number < work->numbers.id_count; number++) {
        yd_string name = yd_vocabulary_word(vocabulary, work->numbers.ids[number]).name;
        work->names[number] = name;
        work->like_mineclonia |= name.length > 4 && memcmp(name.text, "mcl_", 4) == 0;
    }
    work->encoded.count = 0;
    yd_block_encode(&work->packer, &work->block, &work->numbers, work->names, &work->encoded);
}

static bool write_block(void *context, const yd_kept_block *kept, yd_error *error) {
    exporter *work = context;
    uint64_t done = work->result->written;
    if (done < work->total &&
        !yd_progress_report(&work->desc->progress, done, work->total, error)) {
        return false;
    }
    const yd_vocabulary *vocabulary = nullptr;
    if (!yd_store_vocabulary(work->store, kept->vocabulary, &vocabulary, error)) {
        return false;
    }
    yd_reader data = yd_reader_of(kept->data);
    if (!vocabulary || !yd_sent_block_unpack(&work->packer, &data, &work->block)) {
        work->result->damaged++;
        return true;
    }
    encode(work, vocabulary);
    sqlite3_bind_int64(work->insert, 1, yd_block_key(kept->position));
    sqlite3_bind_blob64(work->insert, 2, work->encoded.items, work->encoded.count, SQLITE_STATIC);
    int status = sqlite3_step(work->insert);
    sqlite3_reset(work->insert);
    work->result->written++;
    return check(work, status, error);
}

static bool write_map(exporter *work, const char *folder, yd_error *error) {
    static const char insert[] = "INSERT INTO blocks (pos, data) VALUES (?, ?)";
    char *path = yd_format("%s%s/map.sqlite", folder[0] == '/' ? "" : "./", folder); /* no URI */
    bool ok =
        check(work, sqlite3_open(path, &work->db), error) &&
        check(work, sqlite3_exec(work->db, set_up, nullptr, nullptr, nullptr), error) &&
        check(work, sqlite3_prepare_v2(work->db, insert, -1, &work->insert, nullptr), error) &&
        yd_store_count(work->store, &work->total, error) &&
        yd_store_read_all(work->store, write_block, work, error) &&
        check(work, sqlite3_exec(work->db, "COMMIT", nullptr, nullptr, nullptr), error);
    sqlite3_finalize(work->insert);
    sqlite3_close(work->db);
    free(path);
    return ok;
}

/* The mapgen is the empty one. We do not know the server's, and another would cut into what is
 * there. */
static bool write_settings(const exporter *work, const char *folder, yd_error *error) {
    const char *guess = work->like_mineclonia ? "mineclonia" : "minetest_game";
    const char *game = work->result->game = work->desc->game ? work->desc->game : guess;
    char *world = yd_format("gameid = %s\nbackend = sqlite3\n", game);
    char *meta = yd_format("mg_name = singlenode\nseed = %" PRIu64 "\n[end_of_params]\n",
                           yd_store_seed(work->store));
    bool ok = yd_write_text_into(folder, "world.mt", world, error) &&
              yd_write_text_into(folder, "map_meta.txt", meta, error);
    free(world);
    free(meta);
    return ok;
}

static bool check_place(const yd_export_desc *desc, yd_error *error) {
    if (desc->game && strpbrk(desc->game, "\r\n")) {
        return yd_fail(error, "a game's id is one line");
    }
    return !yd_path_exists(desc->folder) ||
           yd_fail(error, "%s: it already exists; name a new folder for the world", desc->folder);
}

bool yd_store_export(yd_store *store, const yd_export_desc *desc, yd_export_result *result,
                     yd_error *error) {
    *result = (yd_export_result){};
    if (!check_place(desc, error)) {
        return false;
    }
    exporter *work = YD_NEW(exporter, 1);
    work->store = store;
    work->desc = desc;
    work->result = result;
    yd_unfinished_folder world;
    bool ok = yd_unfinished_folder_open(&world, desc->folder, 0777, error) &&
              write_map(work, world.path, error) && write_settings(work, world.path, error) &&
              yd_unfinished_folder_place(&world, error);
    yd_unfinished_folder_close(&world);
    yd_packer_destroy(&work->packer);
    free(work->block.plain.items);
    free(work->encoded.items);
    free(work);
    return ok;
}

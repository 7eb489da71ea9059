/* LevelDB never sees the world's own folder, but only a shadow of it. All readers share one, until
 * a look finds that the map has changed. */
#include "base/files.h"
#include "base/library.h"
#include "base/numbers.h"
#include "luanti/leveldb_shadow.h"
#include "luanti/map_backend.h"

#include <leveldb/c.h>
#include <stdatomic.h>

enum { STEPS_BEFORE_SEEKING = 2, BLOCKS_BETWEEN_REPORTS = 4096, MOST_OPEN_TABLES = 256 };

#define CALLS(X)                                                                                   \
    X(close)                                                                                       \
    X(create_iterator)                                                                             \
    X(free)                                                                                        \
    X(iter_destroy)                                                                                \
    X(iter_get_error)                                                                              \
    X(iter_key)                                                                                    \
    X(iter_next)                                                                                   \
    X(iter_seek)                                                                                   \
    X(iter_seek_to_first)                                                                          \
    X(iter_valid)                                                                                  \
    X(iter_value)                                                                                  \
    X(open)                                                                                        \
    X(options_create)                                                                              \
    X(options_destroy)                                                                             \
    X(options_set_compression)                                                                     \
    X(options_set_max_open_files)                                                                  \
    X(readoptions_create)                                                                          \
    X(readoptions_destroy) X(readoptions_set_fill_cache) X(readoptions_set_verify_checksums)

static struct {
#define DECLARE(name) typeof(leveldb_##name) *name;
    CALLS(DECLARE)
#undef DECLARE
} leveldb;
static const yd_library_call calls[] = {
#define LIST(name) {"leveldb_" #name, (void *)&leveldb.name},
    CALLS(LIST)
#undef LIST
};

static yd_library library = {.soname = YD_LEVELDB_SONAME, .calls = calls, .count = YD_COUNT(calls)};

typedef struct snapshot {
    yd_leveldb_shadow shadow;
    leveldb_t *db;
    atomic_int users;
} snapshot;

typedef struct database {
    const char *path, *cache_folder;
    pthread_mutex_t mutex;
    uint64_t stamp;   /* at the last look */
    snapshot *latest; /* null, or made since then */
} database;

typedef struct leveldb_link {
    database *source;
    snapshot *seen; /* these two, during a call */
    leveldb_iterator_t *cursor;
    yd_named_blocks wanted;
} leveldb_link;

/* Snapshots */

static void release(snapshot *seen) {
    if (seen && --seen->users == 0) {
        if (seen->db) {
            leveldb.close(seen->db);
        }
        yd_leveldb_shadow_destroy(&seen->shadow);
        free(seen);
    }
}

/* Takes `complaint`, and is true if there is none. */
static bool check(const database *source, char *complaint, yd_error *error) {
    if (!complaint) {
        return true;
    }
    bool damaged = strncmp(complaint, "Corruption", strlen("Corruption")) == 0;
    yd_error_set(error,
                 damaged ? "%s: the database is damaged (%s); restore a backup"
                         : "%s: cannot read the map: %s",
                 source->path, complaint);
    leveldb.free(complaint);
    return false;
}

static snapshot *take_snapshot(const database *source, yd_error *error) {
    snapshot *made = YD_NEW(snapshot, 1);
    made->users = 1;
    if (yd_leveldb_shadow_create(&made->shadow, source->path, source->cache_folder, error)) {
        leveldb_options_t *options = leveldb.options_create();
        leveldb.options_set_compression(options, leveldb_no_compression);
        leveldb.options_set_max_open_files(options, MOST_OPEN_TABLES);
        char *complaint = nullptr;
        made->db = leveldb.open(options, made->shadow.folder.path, &complaint);
        leveldb.options_destroy(options);
        if (check(source, complaint, error)) {
            return made;
        }
    }
    release(made);
    return nullptr;
}

static bool begin(leveldb_link *link, bool keeps_pages, yd_error *error) {
    database *source = link->source;
    pthread_mutex_lock(&source->mutex);
    source->latest = source->latest ? source->latest : take_snapshot(source, error);
    link->seen = source->latest;
    if (link->seen) {
        link->seen->users++;
    }
    pthread_mutex_unlock(&source->mutex);
    if (!link->seen) {
        return false;
    }
    leveldb_readoptions_t *options = leveldb.readoptions_create();
    leveldb.readoptions_set_verify_checksums(options, true);
    leveldb.readoptions_set_fill_cache(options, keeps_pages);
    link->cursor = leveldb.create_iterator(link->seen->db, options);
    leveldb.readoptions_destroy(options);
    return true;
}

/* A cursor passes over what it cannot read, and tells only when asked. */
static bool end(leveldb_link *link, yd_error *error) {
    char *complaint = nullptr;
    leveldb.iter_get_error(link->cursor, &complaint);
    leveldb.iter_destroy(link->cursor);
    release(link->seen);
    return check(link->source, complaint, error);
}

static yd_map_presence look(void *context, yd_map_moment *now, yd_error *error) {
    database *source = ((leveldb_link *)context)->source;
    pthread_mutex_lock(&source->mutex);
    bool readable = yd_leveldb_stamp(source->path, &now->stamp, error);
    if (!readable || now->stamp != source->stamp) {
        release(source->latest);
        source->latest = nullptr;
        source->stamp = now->stamp;
    }
    pthread_mutex_unlock(&source->mutex);
    if (readable ? yd_folder_holds(source->path, "CURRENT") : yd_path_exists(source->path)) {
        return readable ? YD_MAP_FOUND : YD_MAP_UNREADABLE;
    }
    yd_error_set(error,
                 "%s: there is no LevelDB here; play in the world first, so that it has a map",
                 source->path);
    return YD_MAP_ABSENT;
}

/* Blocks */

static yd_string key_at(const leveldb_iterator_t *cursor) {
    yd_string key;
    key.text = leveldb.iter_key(cursor, &key.length);
    return key;
}

static void visit_value(const leveldb_iterator_t *cursor, yd_block_position position,
                        yd_block_visitor *visit, void *context) {
    size_t size = 0;
    const char *data = leveldb.iter_value(cursor, &size);
    visit(context, position, data, size);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const yd_named_block *)a)->name, ((const yd_named_block *)b)->name);
}

/* Negative if the cursor is before the block, in LevelDB's order, and 0 if it is at it. */
static int compare_cursor(const leveldb_iterator_t *cursor, const yd_named_block *block) {
    if (!leveldb.iter_valid(cursor)) {
        return 1;
    }
    yd_string key = key_at(cursor);
    int order =
        memcmp(key.text, block->name, key.length < block->length ? key.length : block->length);
    return order ? order : YD_COMPARE(key.length, block->length);
}

/* In LevelDB's order, a row along x costs about one seek, and a missing block nothing. */
static bool read_box(void *context, yd_block_position first, const int widths[3],
                     yd_block_visitor *visit, void *visit_context, yd_error *error) {
    leveldb_link *link = context;
    yd_name_blocks_in_box(first, widths, &link->wanted);
    if (link->wanted.count == 0) {
        return true;
    }
    qsort(link->wanted.items, link->wanted.count, sizeof(yd_named_block), compare_names);
    if (!begin(link, true, error)) {
        return false;
    }
    for (size_t i = 0; i < link->wanted.count; i++) {
        const yd_named_block *block = &link->wanted.items[i];
        int order = i == 0 ? -1 : compare_cursor(link->cursor, block);
        for (int steps = 0; order < 0; steps++) {
            if (i > 0 && steps < STEPS_BEFORE_SEEKING) {
                leveldb.iter_next(link->cursor);
            } else {
                leveldb.iter_seek(link->cursor, block->name, block->length);
            }
            order = compare_cursor(link->cursor, block);
            order = order < 0 && steps >= STEPS_BEFORE_SEEKING ? 1 : order;
        }
        if (order == 0) {
            visit_value(link->cursor, block->position, visit, visit_context);
        }
    }
    return end(link, error);
}

static bool sweep(void *context, const yd_map_sweep_desc *desc, bool *whole, yd_error *error) {
    leveldb_link *link = context;
    *whole = false;
    if (!begin(link, false, error)) {
        return false;
    }
    bool ok = true;
    leveldb.iter_seek_to_first(link->cursor);
    for (size_t count = 1; ok && leveldb.iter_valid(link->cursor); count++) {
        yd_block_position position;
        if (yd_block_of_name(key_at(link->cursor), &position)) {
            visit_value(link->cursor, position, desc->visit, desc->contexts[0]);
        }
        leveldb.iter_next(link->cursor);
        ok = count % BLOCKS_BETWEEN_REPORTS != 0 || yd_map_sweep_goes_on(desc, error);
    }
    *whole = end(link, error) && ok;
    return *whole;
}

/* Opening */

static void *open_database(const yd_map_place *place, yd_error *error) {
    yd_error cause;
    if (!yd_library_load_once(&library, &cause)) {
        yd_error_set(error, "%s: this map needs LevelDB's library, so install it (%s)", place->path,
                     cause.message);
        return nullptr;
    }
    database *source = YD_NEW(database, 1);
    source->path = place->path;
    source->cache_folder = place->cache_folder;
    pthread_mutex_init(&source->mutex, nullptr);
    return source;
}

static void close_database(void *context) {
    database *source = context;
    release(source->latest);
    pthread_mutex_destroy(&source->mutex);
    free(source);
}

static void *create_link(void *source) {
    leveldb_link *link = YD_NEW(leveldb_link, 1);
    link->source = source;
    return link;
}

static void destroy_link(void *context) {
    leveldb_link *link = context;
    free(link->wanted.items);
    free(link);
}

const yd_map_backend yd_leveldb_backend = {
    .name = "leveldb",
    .file = "map.db",
    .open = open_database,
    .close = close_database,
    .create_link = create_link,
    .destroy_link = destroy_link,
    .look = look,
    .read_box = read_box,
    .sweep = sweep,
};

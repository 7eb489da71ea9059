/* Chooses a world's databases as ServerMap's constructor does, in Luanti's src/servermap.cpp. */
#include "base/files.h"
#include "base/numbers.h"
#include "luanti/map_parts.h"

#include <strings.h>

enum { MOST_CONNECTIONS = 6 };
constexpr double RETRY_PERIOD_S = 2; /* each refusal is a line in the database's log */

static const yd_map_backend *const backends[] = {&yd_sqlite_backend, &yd_leveldb_backend,
                                                 &yd_postgresql_backend, &yd_redis_backend};

/* In world.mt, for a map that has both parts. */
static const char *const part_keys[YD_MAP_MAX_PARTS] = {"backend", "readonly_backend"};

/* Opening */

/* Takes `path`. */
static bool add_part(yd_map *map, const yd_map_backend *backend, char *path,
                     const yd_conf *settings, yd_error *error) {
    yd_map_part *part = &map->parts[map->part_count++];
    part->backend = backend;
    part->path = path;
    pthread_mutex_init(&part->mutex, nullptr);
    pthread_cond_init(&part->returned, nullptr);
    part->database = backend->open(&(yd_map_place){path, map->cache_folder, settings}, error);
    return part->database != nullptr;
}

/* With no links, if it exists: SQLite keeps its journal beside the real file. */
static char *path_of_file(const yd_world *world, const char *subfolder, const char *file) {
    char *path = yd_format("%s%s/%s", world->folder, subfolder, file);
    char *real = realpath(path, nullptr);
    if (real) {
        free(path);
    }
    return real ? real : path;
}

/* A dummy backend lasts only as long as its server, so it adds nothing. */
static bool add_named(yd_map *map, const yd_world *world, const char *key, const char *name,
                      const char *subfolder, yd_error *error) {
    for (size_t i = 0; i < YD_COUNT(backends); i++) {
        if (strcasecmp(name, backends[i]->name) == 0) {
            char *path = backends[i]->file ? path_of_file(world, subfolder, backends[i]->file)
                                           : yd_format("%s/world.mt", world->folder);
            return add_part(map, backends[i], path, &world->settings, error);
        }
    }
    /* Only its first word, in case the next line has been run into it. */
    int shown = yd_min((int)strcspn(name, " \t=:"), 31);
    return strcasecmp(name, "dummy") == 0 ||
           yd_fail(error,
                   "%s/world.mt: %s is \"%.*s\", which is none of Luanti's: sqlite3, leveldb, "
                   "postgresql, redis or dummy",
                   world->folder, key, shown, name);
}

static bool add_parts(yd_map *map, const yd_world *world, yd_error *error) {
    if (world->is_only_map) {
        bool is_folder = yd_path_is_folder(world->map_path);
        return add_part(map, is_folder ? &yd_leveldb_backend : &yd_sqlite_backend,
                        yd_format("%s", world->map_path), nullptr, error);
    }
    bool only_leveldb =
        yd_folder_holds(world->folder, "map.db") && !yd_folder_holds(world->folder, "map.sqlite");
    const char *name =
        yd_conf_get(&world->settings, "backend", only_leveldb ? "leveldb" : "sqlite3");
    const char *below = yd_conf_get(&world->settings, "readonly_backend", "dummy");
    return add_named(map, world, "backend", name, "", error) &&
           add_named(map, world, "readonly_backend", below, "/readonly", error) &&
           (map->part_count > 0 ||
            yd_fail(error,
                    "%s/world.mt: backend is \"dummy\", so the map is never saved; join the server "
                    "that runs it, or choose another backend",
                    world->folder));
}

yd_map *yd_map_open(const yd_world *world, const char *cache_folder, yd_error *error) {
    yd_map *map = YD_NEW(yd_map, 1);
    map->cache_folder = cache_folder ? yd_format("%s", cache_folder) : nullptr;
    if (!add_parts(map, world, error)) {
        yd_map_close(map);
        return nullptr;
    }
    bool is_one_file = map->part_count == 1 && map->parts[0].backend->file;
    map->name = yd_format("%s", is_one_file ? map->parts[0].path : world->folder);
    return map;
}

yd_map *yd_map_open_file(const char *path) {
    yd_map *map = YD_NEW(yd_map, 1);
    yd_error never;
    map->name = yd_format("%s", path);
    add_part(map, &yd_sqlite_backend, yd_format("%s", path), nullptr, &never);
    return map;
}

void yd_map_close(yd_map *map) {
    if (!map) {
        return;
    }
    for (yd_map_part *part = map->parts; part < map->parts + map->part_count; part++) {
        for (size_t i = 0; i < part->idle_links.count; i++) {
            part->backend->destroy_link(part->idle_links.items[i]);
        }
        if (part->database) {
            part->backend->close(part->database);
        }
        pthread_mutex_destroy(&part->mutex);
        pthread_cond_destroy(&part->returned);
        free((void *)part->idle_links.items);
        free(part->path);
    }
    free(map->cache_folder);
    free(map->name);
    free(map);
}

const char *yd_map_name(const yd_map *map) { return map->name; }

/* Readers */

yd_map_reader *yd_map_reader_open(yd_map *map) {
    yd_map_reader *reader = YD_NEW(yd_map_reader, 1);
    reader->map = map;
    return reader;
}

void yd_map_reader_close(yd_map_reader *reader) {
    for (int i = 0; reader && i < reader->map->part_count; i++) {
        if (reader->links[i]) {
            reader->map->parts[i].backend->destroy_link(reader->links[i]);
        }
        yd_table_clear(&reader->watches[i].digests);
    }
    free(reader);
}

void *yd_map_borrow_link(yd_map_reader *reader, int part) {
    yd_map_part *lender = &reader->map->parts[part];
    if (!lender->backend->file) {
        pthread_mutex_lock(&lender->mutex);
        while (lender->links_out == MOST_CONNECTIONS) {
            pthread_cond_wait(&lender->returned, &lender->mutex);
        }
        lender->links_out++;
        if (lender->idle_links.count > 0) {
            reader->links[part] = lender->idle_links.items[--lender->idle_links.count];
        }
        pthread_mutex_unlock(&lender->mutex);
    }
    if (!reader->links[part]) {
        reader->links[part] = lender->backend->create_link(lender->database);
    }
    return reader->links[part];
}

void yd_map_return_link(yd_map_reader *reader, int part) {
    yd_map_part *lender = &reader->map->parts[part];
    if (!lender->backend->file) {
        pthread_mutex_lock(&lender->mutex);
        YD_PUSH(lender->idle_links, reader->links[part]);
        reader->links[part] = nullptr;
        lender->links_out--;
        pthread_cond_signal(&lender->returned);
        pthread_mutex_unlock(&lender->mutex);
    }
}

/* Looking */

static bool was_just_refused(yd_map_part *part, yd_error *error) {
    pthread_mutex_lock(&part->mutex);
    bool refused = yd_now_s() < part->retries_s;
    if (refused) {
        *error = part->refusal;
    }
    pthread_mutex_unlock(&part->mutex);
    return refused;
}

/* A part that has gone is not empty: the other alone would show a world that never was. */
static yd_map_presence note_presence(const yd_map *map, yd_map_part *part, yd_map_presence presence,
                                     yd_error *error) {
    pthread_mutex_lock(&part->mutex);
    part->was_found |= presence == YD_MAP_FOUND;
    bool is_missing = presence == YD_MAP_ABSENT && map->part_count > 1;
    part->absent = is_missing && !part->was_found;
    if (is_missing && part->was_found) {
        yd_error_set(error, "%s: the map in its %s has vanished", map->name,
                     part_keys[part - map->parts]);
        presence = YD_MAP_UNREACHABLE;
    } else if (presence == YD_MAP_UNREACHABLE) {
        part->refusal = *error;
        part->retries_s = yd_now_s() + RETRY_PERIOD_S;
    }
    pthread_mutex_unlock(&part->mutex);
    return presence;
}

yd_map_presence yd_map_look_at_part(yd_map_reader *reader, int part, yd_map_moment *now,
                                    yd_error *error) {
    yd_map_part *seen = &reader->map->parts[part];
    *now = (yd_map_moment){};
    if (was_just_refused(seen, error)) {
        return YD_MAP_UNREACHABLE;
    }
    yd_map_presence presence = seen->backend->look(yd_map_borrow_link(reader, part), now, error);
    yd_map_return_link(reader, part);
    if (presence != YD_MAP_FOUND) {
        *now = (yd_map_moment){};
    }
    return note_presence(reader->map, seen, presence, error);
}

static void log_absence(yd_map *map) {
    for (int i = 0; i < map->part_count; i++) {
        if (map->parts[i].absent && !atomic_exchange(&map->parts[i].absence_is_logged, true)) {
            yd_log("%s: there is no map in its %s; going on with only its %s", map->name,
                   part_keys[i], part_keys[1 - i]);
        }
    }
}

uint64_t yd_map_stamp_of(const yd_map *map, const yd_map_moment *moments) {
    return map->part_count == 1 ? moments[0].stamp
                                : yd_scatter(moments[0].stamp + 1) + moments[1].stamp;
}

yd_map_presence yd_map_look(yd_map *map, uint64_t *stamp, yd_error *error) {
    yd_map_reader *reader = yd_map_reader_open(map);
    yd_map_moment moments[YD_MAP_MAX_PARTS] = {};
    yd_map_presence whole = YD_MAP_ABSENT;
    for (int i = map->part_count - 1; i >= 0 && whole <= YD_MAP_ABSENT; i--) {
        yd_error cause = {};
        yd_map_presence presence = yd_map_look_at_part(reader, i, &moments[i], &cause);
        whole = presence == YD_MAP_ABSENT ? whole : presence;
        if (presence != YD_MAP_FOUND) {
            *error = cause;
        }
    }
    yd_map_reader_close(reader);
    if (whole == YD_MAP_FOUND) {
        log_absence(map);
    }
    *stamp = yd_map_stamp_of(map, moments);
    return whole;
}

#include "serve/census.h"

#include "base/numbers.h"
#include "serve/site_files.h"
#include "sources/cluster.h"

#include <fts.h>

enum { FAMILY_DEPTH = 3 }; /* of a file below its root */

void yd_census_destroy(yd_census *census) {
    yd_table_clear(&census->clusters);
    yd_table_clear(&census->families);
    yd_paths_destroy(&census->litter);
    *census = (yd_census){};
}

static bool parse_key(const char *name, int level, yd_key *key) {
    key->level = level;
    return level >= 1 && level <= YD_TOP_LEVEL &&
           yd_parse_place_name(name, 1 << (YD_TOP_LEVEL - level), key->at);
}

/* Frees the path. */
static bool is_at(const FTSENT *file, char *path) {
    bool is_there = strcmp(path, file->fts_path) == 0;
    free(path);
    return is_there;
}

static bool is_family(const yd_site *site, const FTSENT *file, yd_key *parent) {
    if (file->fts_level != FAMILY_DEPTH) {
        return false;
    }
    long level = strtol(file->fts_parent->fts_parent->fts_name, nullptr, 10);
    return parse_key(file->fts_name, (int)level, parent) &&
           is_at(file, yd_site_family_path(site, *parent));
}

static bool is_goanna_file(const yd_site *site, const FTSENT *file, yd_key *cluster) {
    return parse_key(file->fts_name, YD_CLUSTER_LEVEL, cluster) &&
           is_at(file, yd_site_goanna_path(site->goanna, *cluster));
}

static uint64_t hash_of(const FTSENT *file) {
    const struct stat *status = file->fts_statp;
    uint64_t hash = yd_key_of_text(yd_string_of(file->fts_path));
    hash = yd_scatter(hash + (uint64_t)status->st_size);
    hash = yd_scatter(hash + (uint64_t)status->st_mtim.tv_sec);
    return yd_scatter(hash + (uint64_t)status->st_mtim.tv_nsec);
}

static void count_file(yd_census *census, const yd_site *site, const char *root,
                       const FTSENT *file) {
    yd_key key;
    census->file_count++;
    census->files_hash += hash_of(file);
    if (root == site->horizon ? !is_family(site, file, &key) : !is_goanna_file(site, file, &key)) {
        YD_PUSH(census->litter, yd_format("%s", file->fts_path));
    } else if (key.level > YD_CLUSTER_LEVEL) {
        yd_keys_put(&census->families, key);
    } else {
        yd_keys_put(&census->clusters, key.level < YD_CLUSTER_LEVEL ? yd_key_parent(key) : key);
    }
}

void yd_census_of_files(yd_census *census, const yd_site *site) {
    char *const roots[] = {site->horizon, site->goanna};
    for (size_t i = 0; i < YD_COUNT(roots); i++) {
        int flags = FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR;
        FTS *walk = yd_must(fts_open((char *[]){roots[i], nullptr}, flags, nullptr));
        for (const FTSENT *entry; (entry = fts_read(walk));) {
            if (entry->fts_info == FTS_F) {
                count_file(census, site, roots[i], entry);
            }
        }
        fts_close(walk);
    }
}

static void note_cluster(void *context, yd_block_position position, const void *, size_t) {
    yd_note_cluster_of(position, context);
}

bool yd_census_of_map(yd_census *census, yd_map *map, yd_error *error) {
    yd_map_reader *reader = yd_map_reader_open(map);
    bool ok = yd_map_list(reader, note_cluster, &census->clusters, error);
    yd_map_reader_close(reader);
    return ok;
}

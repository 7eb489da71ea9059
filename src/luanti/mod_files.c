/* The files of a game and its mods. A server gets copies and not links, since even with mod
 * security on, a mod may write to its own folder. */
#include "luanti/mods.h"

#include "base/files.h"
#include "base/reader.h"

#include <xxhash.h>

enum { MAX_SET_MIB = 2048 };

/* Most of the bytes and half of the files, of which no definition needs any. */
static bool is_needless(const char *name) {
    static const char *const suffixes[] = {"ogg", "tr", "po", "pot", "mo", "blend", "xcf", nullptr};
    return yd_has_suffix(yd_string_of(name), suffixes);
}

typedef struct job {
    const char *world_folder; /* to copy to, or null */
    char *place;              /* of the tree that is being walked, within a world */
    char *unmade; /* the folder that it is in, until a file needs that: many stay empty */
    uint64_t fingerprint, bytes;
} job;

static bool copy(job *work, const yd_tree_entry *entry, yd_error *error) {
    char *to = yd_format("%s/%s%s", work->world_folder, work->place, entry->relative);
    if (S_ISDIR(entry->status.st_mode)) {
        free(work->unmade);
        work->unmade = to;
        return true;
    }
    bool ok = (!work->unmade || yd_make_folders(work->unmade, error)) &&
              yd_copy_file(entry->path, to, 0600, error);
    free(work->unmade);
    work->unmade = nullptr;
    free(to);
    return ok;
}

static void mix(job *work, const void *data, size_t size) {
    work->fingerprint = XXH3_64bits_withSeed(data, size, work->fingerprint);
}

static bool visit(void *context, const yd_tree_entry *entry, yd_error *error) {
    job *work = context;
    const struct stat *status = &entry->status;
    if (S_ISREG(status->st_mode)) {
        int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
        mix(work, entry->relative, strlen(entry->relative));
        mix(work, facts, sizeof facts);
        work->bytes += (uint64_t)status->st_size;
    }
    if (work->bytes > MAX_SET_MIB * YD_MIB) {
        return yd_fail(error, "%s: with this, the game and its mods are past the limit of %d MiB",
                       entry->path, MAX_SET_MIB);
    }
    return !work->world_folder || copy(work, entry, error);
}

static bool walk_part(job *work, const char *folder, char *place, yd_error *error) {
    work->place = place;
    mix(work, place, strlen(place));
    bool ok = yd_walk_tree(folder, &(yd_tree_walk){is_needless, visit, work}, error);
    free(place);
    return ok;
}

/* The copies must be listed as the originals are, or they would register their decorations in
 * another order. Luanti lists modpacks first, and all else by name. So these many mods, after which
 * the names are in order, each get a numbered modpack. */
static size_t count_out_of_order(const yd_mods *mods) {
    size_t count = 0;
    for (size_t i = 1; i < mods->count; i++) {
        count = strcmp(mods->items[i - 1].name, mods->items[i].name) > 0 ? i : count;
    }
    return count;
}

static bool walk_packed(job *work, const yd_mod *mod, size_t number, yd_error *error) {
    char *pack = yd_format("worldmods/%04zu.pack", number);
    char *folder = work->world_folder ? yd_format("%s/%s", work->world_folder, pack) : nullptr;
    bool ok = (!folder || yd_write_text_into(folder, "modpack.conf", "", error)) &&
              walk_part(work, mod->folder, yd_format("%s/%s", pack, mod->name), error);
    free(folder);
    free(pack);
    return ok;
}

static bool walk_set(const yd_mod_set *set, job *work, yd_error *error) {
    size_t packed = count_out_of_order(&set->added);
    bool ok = walk_part(work, set->game_folder, yd_format("game"), error);
    for (size_t i = 0; ok && i < set->added.count; i++) {
        const yd_mod *mod = &set->added.items[i];
        ok = i < packed ? walk_packed(work, mod, i, error)
                        : walk_part(work, mod->folder, yd_format("worldmods/%s", mod->name), error);
    }
    free(work->unmade);
    return ok;
}

bool yd_mod_set_fingerprint(const yd_mod_set *set, uint64_t *fingerprint, yd_error *error) {
    job work = {};
    bool ok = walk_set(set, &work, error);
    *fingerprint = work.fingerprint;
    return ok;
}

bool yd_mod_set_copy(const yd_mod_set *set, const char *world_folder, yd_error *error) {
    return walk_set(set, &(job){.world_folder = world_folder}, error);
}

#include "store/shelf.h"

#include "base/files.h"
#include "base/tree.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_NAME_BYTES = 200 };

/* A store is made under this name and then renamed, and the other way round when it is removed. */
static const char PASSING[] = ".passing";

/* While one is open, no other process adds, renames or removes a store. */
typedef struct shelf {
    char *folder;
    int lock;
} shelf;

static bool open_shelf(shelf *stores, yd_error *error) {
    char *data = yd_data_folder(error);
    *stores = (shelf){data ? yd_format("%s/stores", data) : nullptr, -1};
    free(data);
    if (!stores->folder || !yd_make_folders(stores->folder, error)) {
        return false;
    }
    stores->lock = open(stores->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (stores->lock >= 0 && flock(stores->lock, LOCK_EX) == 0) ||
           yd_fail(error, "%s: cannot open: %s", stores->folder, strerror(errno));
}

static void close_shelf(shelf *stores) {
    if (stores->lock >= 0) {
        close(stores->lock);
    }
    free(stores->folder);
}

static char *folder_of(const shelf *stores, const char *name) {
    return yd_format("%s/%s", stores->folder, name);
}

static bool is_taken(const shelf *stores, const char *name) {
    return faccessat(stores->lock, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

bool yd_shelf_check_name(const char *name, yd_error *error) {
    bool ok = name[0] != '\0' && name[0] != '.' && strlen(name) <= MAX_NAME_BYTES;
    for (const char *c = name; ok && *c; c++) {
        ok = *c != '/' && !iscntrl((unsigned char)*c);
    }
    return ok || yd_fail(error,
                         "\"%s\" cannot be a store's name, which is at most %d bytes, has no /, "
                         "and does not start with a dot",
                         name, MAX_NAME_BYTES);
}

/* Listing and finding */

static bool list(const shelf *stores, yd_paths *names, yd_error *error) {
    struct dirent **entries = nullptr;
    int count = scandir(stores->folder, &entries, nullptr, alphasort);
    for (int i = 0; i < count; i++) {
        char *folder = folder_of(stores, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && yd_is_store(folder)) {
            YD_PUSH(*names, yd_format("%s", entries[i]->d_name));
        }
        free(folder);
        free(entries[i]);
    }
    free(entries);
    return count >= 0 || yd_fail(error, "%s: cannot read: %s", stores->folder, strerror(errno));
}

bool yd_shelf_list(yd_paths *names, yd_error *error) {
    shelf stores;
    bool ok = open_shelf(&stores, error) && list(&stores, names, error);
    close_shelf(&stores);
    return ok;
}

static char *find(const shelf *stores, const char *name, yd_error *error) {
    if (!yd_shelf_check_name(name, error)) {
        return nullptr;
    }
    char *folder = folder_of(stores, name);
    if (!yd_is_store(folder)) {
        yd_error_set(error, "there is no store named \"%s\"; yonder store lists them", name);
        free(folder);
        return nullptr;
    }
    return folder;
}

char *yd_shelf_find(const char *name, yd_error *error) {
    shelf stores;
    char *folder = open_shelf(&stores, error) ? find(&stores, name, error) : nullptr;
    close_shelf(&stores);
    return folder;
}

/* Which store is whose */

/* What one store's visits say about a new one. */
typedef struct likeness {
    const yd_visit *visit;
    char *name;
    bool same_seed, same_account, other_account;
    int64_t last_at_server; /* 0 if it was never used there */
} likeness;

typedef YD_ARRAY(likeness) likenesses;

static void compare_visit(void *context, const yd_visit *earlier) {
    likeness *found = context;
    const yd_visit *visit = found->visit;
    if (strcasecmp(earlier->player, visit->player) == 0 && earlier->account && visit->account) {
        found->same_account |= earlier->account == visit->account;
        found->other_account |= earlier->account != visit->account;
    }
    if (strcmp(earlier->server, visit->server) == 0) {
        found->last_at_server = earlier->time;
    }
}

/* A store that cannot be read is left as it is, and must not keep anyone from playing. */
static bool compare_all(const shelf *stores, uint64_t seed, const yd_visit *visit, likenesses *all,
                        yd_error *error) {
    yd_paths names = {};
    bool ok = list(stores, &names, error);
    for (size_t i = 0; i < names.count; i++) {
        likeness found = {.visit = visit, .name = names.items[i]};
        char *folder = folder_of(stores, found.name);
        yd_error trouble;
        yd_store *store = yd_store_open(folder, &trouble);
        if (store && yd_store_read_visits(store, compare_visit, &found, &trouble)) {
            found.same_seed = yd_store_seed(store) == seed;
        } else {
            yd_log("%s", trouble.message);
        }
        YD_PUSH(*all, found);
        yd_store_close(store);
        free(folder);
    }
    free(names.items);
    return ok;
}

static void forget_all(likenesses *all) {
    for (size_t i = 0; i < all->count; i++) {
        free(all->items[i].name);
    }
    free(all->items);
}

typedef bool likeness_test(const likeness *found);

static bool was_at_server(const likeness *found) { return found->last_at_server != 0; }

static bool has_account(const likeness *found) { return found->same_seed && found->same_account; }

static bool is_of_server(const likeness *found) {
    return found->same_seed && was_at_server(found) && !found->other_account;
}

static bool has_seed(const likeness *found) { return found->same_seed; }

/* The name of the one that was last used at the server, of those that pass, or null. */
static const char *best(const likenesses *all, likeness_test *passes) {
    const likeness *latest = nullptr;
    for (size_t i = 0; i < all->count; i++) {
        const likeness *found = &all->items[i];
        if (passes(found) && (!latest || found->last_at_server >= latest->last_at_server)) {
            latest = found;
        }
    }
    return latest ? latest->name : nullptr;
}

char *yd_shelf_find_by_server(const char *server, yd_error *error) {
    shelf stores;
    likenesses all = {};
    yd_visit visit = {.server = server, .player = ""};
    char *folder = nullptr;
    if (open_shelf(&stores, error) && compare_all(&stores, 0, &visit, &all, error)) {
        const char *name = best(&all, was_at_server);
        folder = name ? folder_of(&stores, name) : nullptr;
        yd_error_set(error, "%s: nothing is stored from this server; visit it with yonder join",
                     server);
    }
    forget_all(&all);
    close_shelf(&stores);
    return folder;
}

/* "example.org:30000" gives example.org-30000, or if that is taken, example.org-30000-2. */
static char *unused_name(const shelf *stores, const char *server) {
    char *stem = yd_format("%.*s", MAX_NAME_BYTES / 2, server + strspn(server, "[:."));
    for (char *c = stem; *c; c++) {
        *c = isalnum((unsigned char)*c) || *c == '.' ? *c : '-';
    }
    char *name = yd_format("%s", stem);
    for (int number = 2; is_taken(stores, name); number++) {
        free(name);
        name = yd_format("%s-%d", stem, number);
    }
    free(stem);
    return name;
}

static char *name_for(const shelf *stores, uint64_t seed, const yd_visit *visit, yd_error *error) {
    likenesses all = {};
    char *name = nullptr;
    if (compare_all(stores, seed, visit, &all, error)) {
        const char *known = best(&all, has_account);
        const char *likely = known ? nullptr : best(&all, is_of_server);
        if (likely && visit->account) {
            yd_log(
                "%s is new to the store %s, which has this address and seed; if the world has been "
                "made anew since, give --store a new name",
                visit->player, likely);
        }
        known = known ? known : likely;
        name = known ? yd_format("%s", known) : unused_name(stores, visit->server);
        const char *similar = best(&all, has_seed);
        if (!known && similar) {
            yd_log("starting the store %s, though %s has the same seed; if this is that world, at "
                   "a new address or with a new password, give --store %s",
                   name, similar, similar);
        }
    }
    forget_all(&all);
    return name;
}

/* Changing */

static bool move(const shelf *stores, const char *from, const char *to, yd_error *error) {
    return renameat(stores->lock, from, stores->lock, to) == 0 ||
           yd_fail(error, "%s/%s: cannot rename: %s", stores->folder, from, strerror(errno));
}

/* Clears away what a kill may have left. */
static bool clear_passing(const shelf *stores, yd_error *error) {
    char *folder = folder_of(stores, PASSING);
    yd_remove_tree(folder);
    bool ok = !is_taken(stores, PASSING) || remove(folder) == 0 ||
              yd_fail(error, "%s: cannot remove: %s", folder, strerror(errno));
    free(folder);
    return ok;
}

static bool add(const shelf *stores, const char *name, uint64_t seed, yd_error *error) {
    char *folder = folder_of(stores, PASSING);
    bool ok = clear_passing(stores, error) && yd_make_folders(folder, error) &&
              yd_store_create(folder, seed, error) && move(stores, PASSING, name, error);
    if (!ok) {
        yd_error ignored;
        (void)clear_passing(stores, &ignored);
    }
    free(folder);
    return ok;
}

static yd_store *enter(const shelf *stores, const char *name, uint64_t seed, const yd_visit *visit,
                       yd_error *error) {
    if (!yd_shelf_check_name(name, error) ||
        !(is_taken(stores, name) || add(stores, name, seed, error))) {
        return nullptr;
    }
    char *folder = folder_of(stores, name);
    yd_store *store = yd_store_open(folder, error);
    free(folder);
    bool ok = store && (yd_store_seed(store) == seed ||
                        yd_fail(error,
                                "the store \"%s\" is of a world with another seed; give "
                                "--store a new name",
                                name));
    if (!ok || !yd_store_note_visit(store, visit, error)) {
        yd_store_close(store);
        return nullptr;
    }
    return store;
}

yd_store *yd_shelf_open_for_visit(uint64_t seed, const yd_visit *visit, const char *chosen,
                                  yd_error *error) {
    shelf stores;
    char *name = nullptr;
    if (open_shelf(&stores, error)) {
        name = chosen ? yd_format("%s", chosen) : name_for(&stores, seed, visit, error);
    }
    yd_store *store = name ? enter(&stores, name, seed, visit, error) : nullptr;
    free(name);
    close_shelf(&stores);
    return store;
}

static bool move_unused(const shelf *stores, const char *name, const char *to, yd_error *error) {
    char *folder = find(stores, name, error);
    if (!folder) {
        return false;
    }
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) ||
              yd_fail(error, "the store \"%s\" is in use; close the Yonder that has it open", name);
    ok = ok && move(stores, name, to, error);
    if (lock >= 0) {
        close(lock);
    }
    free(folder);
    return ok;
}

bool yd_shelf_rename(const char *name, const char *new_name, yd_error *error) {
    shelf stores;
    bool ok = open_shelf(&stores, error) && yd_shelf_check_name(new_name, error) &&
              (!is_taken(&stores, new_name) ||
               yd_fail(error, "there is already a store named \"%s\"", new_name)) &&
              move_unused(&stores, name, new_name, error);
    close_shelf(&stores);
    return ok;
}

bool yd_shelf_remove(const char *name, yd_error *error) {
    shelf stores;
    bool ok = open_shelf(&stores, error) && clear_passing(&stores, error) &&
              move_unused(&stores, name, PASSING, error) && clear_passing(&stores, error);
    close_shelf(&stores);
    return ok;
}

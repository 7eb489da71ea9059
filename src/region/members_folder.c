#include "region/members.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_LEVEL = 4 }; /* that of regions/NAME/terrains/FILE */

static bool read_member(const yd_member *member, uint8_t *bytes, yd_error *error) {
    const FTSENT *entry = member->context;
    /* The flags are in case it has been replaced since it was listed. */
    int descriptor = open(entry->fts_accpath, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) {
        return yd_fail(error, "%s: cannot open: %s", member->name, strerror(errno));
    }
    FILE *file = yd_must(fdopen(descriptor, "rb"));
    bool ok = fread(bytes, 1, member->size, file) == member->size;
    fclose(file);
    return ok || yd_fail(error, "%s: cannot read it to its end", member->name);
}

static const char *name_within(const FTSENT *entry) {
    const FTSENT *top = entry;
    while (top->fts_level > 1) {
        top = top->fts_parent;
    }
    return entry->fts_path + top->fts_pathlen - top->fts_namelen;
}

static bool visit_entries(FTS *tree, yd_member_visitor *visit, void *context, yd_error *error) {
    size_t count = 0;
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_DP && ++count > YD_MAX_MEMBERS) {
            return yd_fail(error, "it holds more than %d files", YD_MAX_MEMBERS);
        }
        if (entry->fts_info == FTS_DNR) {
            return yd_fail(error, "cannot list %s: %s", entry->fts_path,
                           strerror(entry->fts_errno));
        }
        if (entry->fts_info == FTS_D && entry->fts_level == DEEPEST_LEVEL) {
            fts_set(tree, entry, FTS_SKIP);
        }
        if (entry->fts_info != FTS_F) {
            continue;
        }
        yd_member member = {name_within(entry), (uint64_t)entry->fts_statp->st_size, read_member,
                            entry};
        if (!visit(context, &member, error)) {
            return false;
        }
    }
    return true;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool yd_visit_folder(const char *path, yd_member_visitor *visit, void *context, yd_error *error) {
    char *roots[] = {yd_format("%s", path), nullptr};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    bool ok = tree ? visit_entries(tree, visit, context, error)
                   : yd_fail(error, "cannot open: %s", strerror(errno));
    if (tree) {
        fts_close(tree);
    }
    free(roots[0]);
    return ok;
}

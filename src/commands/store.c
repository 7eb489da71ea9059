#include "app/progress_bar.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"
#include "commands/commands.h"
#include "sources/source.h"
#include "store/export.h"
#include "store/shelf.h"

#include <inttypes.h>
#include <time.h>

static void describe_visit(void *context, const yd_visit *visit) {
    char **latest = context;
    time_t when = (time_t)visit->time;
    struct tm parts;
    char day[32] = "";
    if (localtime_r(&when, &parts)) {
        strftime(day, sizeof day, "%Y-%m-%d", &parts);
    }
    free(*latest);
    *latest =
        yd_format("%s  %s%s%s", day, visit->player, visit->player[0] ? "@" : "", visit->server);
}

static yd_store *open_named(const char *name, yd_error *error) {
    char *folder = yd_shelf_find(name, error);
    yd_store *store = folder ? yd_store_open(folder, error) : nullptr;
    free(folder);
    return store;
}

static bool print_row(const char *name, int name_width, yd_error *error) {
    yd_store *store = open_named(name, error);
    uint64_t blocks = 0;
    char *latest = yd_format("%s", "");
    bool ok = store && yd_store_count(store, &blocks, error) &&
              yd_store_read_visits(store, describe_visit, &latest, error);
    if (ok) {
        yd_print_line("%-*s %10" PRIu64 " %10.1f  %s", name_width, name, blocks,
                      (double)yd_store_bytes_on_disk(store) / YD_MIB, latest);
    }
    free(latest);
    yd_store_close(store);
    return ok;
}

/* One that cannot be read does not hide the others. */
static bool list(yd_error *error) {
    yd_paths names = {};
    bool ok = yd_shelf_list(&names, error);
    int width = (int)strlen("STORE");
    for (size_t i = 0; i < names.count; i++) {
        width = yd_max(width, (int)strlen(names.items[i]));
    }
    if (names.count > 0) {
        printf("%-*s %10s %10s  %s\n", width, "STORE", "MAPBLOCKS", "MIB", "LAST VISIT");
    } else if (ok) {
        yd_log("there are no stores yet; yonder join makes one for each world");
    }
    for (size_t i = 0; i < names.count; i++) {
        yd_error trouble;
        if (!print_row(names.items[i], width, &trouble)) {
            yd_log("%s", trouble.message);
            ok = yd_fail(error, "not every store could be read");
        }
    }
    yd_paths_destroy(&names);
    return ok;
}

static bool print_size(const char *name, yd_error *error) {
    yd_store *store = open_named(name, error);
    uint64_t blocks = 0;
    bool ok = store && yd_store_count(store, &blocks, error);
    if (ok) {
        printf("%" PRIu64 " bytes, %" PRIu64 " mapblocks\n", yd_store_bytes_on_disk(store), blocks);
    }
    yd_store_close(store);
    return ok;
}

static bool export(const char *name, const char *folder, const char *game, yd_error *error) {
    yd_store *store = open_named(name, error);
    yd_progress_bar bar = yd_progress_bar_start("Exporting");
    yd_export_desc desc = {folder, game, {yd_progress_bar_report, &bar}};
    yd_export_result result;
    bool ok = store && yd_store_export(store, &desc, &result, error);
    yd_progress_bar_end(&bar);
    if (ok) {
        yd_log("%s: wrote %" PRIu64 " mapblocks, for the game %s%s", folder, result.written,
               result.game,
               game ? "" : "; if that is the wrong one, change gameid in its world.mt");
    }
    if (ok && result.damaged > 0) {
        yd_log("%s: left out %" PRIu64 " mapblocks, which are damaged", folder, result.damaged);
    }
    yd_store_close(store);
    return ok;
}

/* To be freed. Null if the store or the cache cannot be opened. */
static char *forecast_folder_of(const yd_options *options, const char *name) {
    yd_error ignored;
    yd_store *store = open_named(name, &ignored);
    char *cache = store ? yd_cache_folder(options->cache_folder, &ignored) : nullptr;
    char *folder = cache ? yd_store_forecast_folder(store, cache) : nullptr;
    free(cache);
    yd_store_close(store);
    return folder;
}

/* A cache goes by its store's folder, so it is of no more use after either change. */
static bool rename_or_remove(const yd_options *options, const char *name, const char *new_name,
                             yd_error *error) {
    char *folder = yd_shelf_find(name, error);
    char *cache = folder ? yd_source_cache_of_store(options->cache_folder, folder) : nullptr;
    char *forecast = new_name ? nullptr : forecast_folder_of(options, name);
    bool ok = folder &&
              (new_name ? yd_shelf_rename(name, new_name, error) : yd_shelf_remove(name, error));
    if (ok && cache) {
        yd_cache_remove(cache);
    }
    if (ok && forecast) {
        yd_remove_tree(forecast);
    }
    free(forecast);
    free(cache);
    free(folder);
    return ok;
}

bool yd_run_store(const yd_options *options, yd_error *error) {
    const char *const *operands = options->store_operands;
    switch (options->store_action) {
    case YD_STORE_LIST:
        return list(error);
    case YD_STORE_SIZE:
        return print_size(operands[0], error);
    case YD_STORE_EXPORT:
        return export(operands[0], operands[1], options->game, error);
    default:
        return rename_or_remove(options, operands[0], operands[1], error);
    }
}

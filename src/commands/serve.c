#include "app/progress_bar.h"
#include "app/stats.h"
#include "commands/commands.h"
#include "luanti/mapblock.h"
#include "luanti/world.h"
#include "serve/service.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>

static atomic_bool stop_wanted;

static void want_stop(int) { stop_wanted = true; }

/* A second signal ends it at once, which loses nothing either. */
static void stop_on_signals(void) {
    struct sigaction action = {.sa_handler = want_stop, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

/* The server must be able to read our files. The world's own folder keeps others out. */
static void share_as_the_world_does(const char *path) {
    yd_world world;
    yd_error ignored; /* the service will meet it too */
    (void)yd_world_find(path, &world, &ignored);
    struct stat status;
    bool with_group = world.folder && stat(world.folder, &status) == 0 && status.st_mode & S_IWGRP;
    umask(with_group ? S_IWOTH : S_IWGRP | S_IWOTH);
    yd_world_destroy(&world);
}

static bool report(void *bar, size_t done, size_t total) {
    if (done < total) {
        return yd_progress_bar_report(bar, done, total);
    }
    yd_progress_bar_end(bar);
    *(yd_progress_bar *)bar = yd_progress_bar_start("Preparing");
    return true;
}

static bool conclude(const yd_service *service, const yd_options *options, yd_error *error) {
    yd_service_totals totals = yd_service_totals_of(service);
    if (totals.blocks.damaged > 0) {
        yd_log("%s: skipped %" PRIu64 " mapblocks, which are damaged or not of versions %d to %d",
               options->source, totals.blocks.damaged, YD_BLOCK_OLDEST_VERSION,
               YD_BLOCK_NEWEST_VERSION);
    }
    yd_log("%s: %s; read %" PRIu64 " mapblocks", options->source,
           options->once ? "prepared" : "stopped", totals.blocks.read);
    return yd_stats_write_counts(totals.blocks, totals.cache_bytes, options->stats_path, error);
}

static bool follow(yd_service *service, const yd_options *options, yd_error *error) {
    stop_on_signals();
    yd_log("%s: following; Ctrl-C stops", options->source);
    return yd_service_follow(service, &stop_wanted, error);
}

bool yd_run_serve(const yd_options *options, yd_error *error) {
    share_as_the_world_does(options->source);
    yd_progress_bar bar = yd_progress_bar_start("Preparing");
    yd_service_desc desc = {
        .world = options->source,
        .cache_folder = options->cache_folder,
        .threads = options->threads,
        .awaits_map = !options->once,
        .progress = {report, &bar},
    };
    yd_service *service = yd_service_create(&desc, error);
    bool ok = service && (options->once ? yd_service_run_once(service, error)
                                        : follow(service, options, error));
    yd_progress_bar_end(&bar);
    ok = ok && conclude(service, options, error);
    yd_service_destroy(service);
    return ok;
}

#include "app/open.h"
#include "app/stats.h"
#include "commands/commands.h"

#include <inttypes.h>

bool yd_run_index(const yd_options *options, yd_error *error) {
    unsigned holds = 0;
    yd_source *source = yd_open_source(options, nullptr, &holds, error);
    if (!source) {
        return false;
    }
    if (yd_source_estate(source)) {
        yd_log("%s: ready; regions are read afresh each time, so nothing is cached",
               options->source);
    } else if (yd_source_prediction(source) && yd_source_cache_bytes(source) == 0) {
        yd_log("%s: ready; its land is predicted as it is drawn, so only the game is cached",
               options->source);
    } else if (holds & YD_HOLDS_MATTER) {
        yd_log("%s: up to date; read %" PRIu64 " mapblocks, and the cache takes %.1f MiB",
               options->source, yd_source_block_counts(source).read,
               (double)yd_source_cache_bytes(source) / YD_MIB);
    } else {
        yd_error note;
        yd_explain_emptiness(options, holds, &note);
        yd_log("%s", note.message);
    }
    bool ok = yd_stats_write_source(source, options->stats_path, error);
    yd_source_close(source);
    return ok;
}

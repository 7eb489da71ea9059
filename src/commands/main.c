#include "app/help.h"
#include "app/spare_cache.h"
#include "commands/commands.h"
#include "commands/outputs.h"
#include "sound/sound.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>

enum { EXIT_WRONG_CALL = 2, MAX_DAMAGED_FILES = 3 };

static bool run(const yd_options *options, yd_error *error) {
    switch (options->command) {
    case YD_DEMO:
        return yd_run_demo(options, error);
    case YD_STORE:
        return yd_run_store(options, error);
    case YD_PLAY:
        return yd_run_play(options, error);
    case YD_SERVE:
        return yd_run_serve(options, error);
    case YD_BAKE:
        return yd_run_bake(options, error);
    case YD_VIEW:
    case YD_JOIN:
        return yd_run_view(options, error);
    case YD_RENDER:
        return yd_run_render(options, error);
    case YD_BENCH:
        return yd_run_bench(options, error);
    case YD_MAP:
        return yd_run_map(options, error);
    case YD_MATERIAL_FIELD:
        return yd_run_field(options, error);
    case YD_LIGHTING_CHART:
        return yd_run_chart(options, error);
    case YD_DESCRIBE:
        return yd_run_describe(options, error);
    default:
        return yd_run_index(options, error);
    }
}

static void set_up_process(void) {
#ifdef M_TRIM_THRESHOLD
    /* Sections, and llvmpipe's bins, come and go by the megabyte. Handing each back to the kernel
     * at once costs a tenth of an index, and of a frame, in page faults. */
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
    yd_sound_hush();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails a write, like a full disk */
}

static int exit_status(bool ok, const yd_error *error) {
    if (!ok) {
        yd_log("%s", error->message);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments) {
    yd_options options;
    yd_error error = {};
    if (count == 1 && yd_can_run_picker()) {
        return exit_status(yd_run_picker(&error), &error);
    }
    if (!yd_options_parse(count, arguments, &options, &error)) {
        yd_log("%s; see yonder --help", error.message);
        return EXIT_WRONG_CALL;
    }
    if (options.help) {
        yd_print_help(options.command);
        return EXIT_SUCCESS;
    }
    if (options.version) {
        printf("yonder %s\n", YD_VERSION);
        return EXIT_SUCCESS;
    }
    set_up_process();
    yd_unfinished_folder spare_cache = {};
    bool ok = yd_check_outputs(&options, &error) &&
              yd_provide_cache(&options, &spare_cache, &error) && run(&options, &error);
    for (int i = 0; !ok && error.cache_damaged && i < MAX_DAMAGED_FILES; i++) {
        yd_log("%s; starting again", error.message);
        ok = run(&options, &error);
    }
    yd_unfinished_folder_close(&spare_cache);
    return exit_status(ok, &error);
}

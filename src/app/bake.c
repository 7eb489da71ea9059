#include "app/commands.h"
#include "app/progress_bar.h"
#include "luanti/install.h"
#include "predict/bake_world.h"
#include "sources/layer_nodes.h"
#include "sources/regions.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>

static const char USUAL_GAME[] = "minetest_game";

static atomic_bool stop_wanted;

static void want_stop(int) { stop_wanted = true; }

/* So that what has been written so far is taken away again. */
static bool report_or_stop(void *bar, size_t done, size_t total) {
    return yd_progress_bar_report(bar, done, total) && !stop_wanted;
}

/* To be freed. The usual game need not be installed, since the world may be for another machine. */
static char *find_game_id(const char *chosen, yd_error *error) {
    if (!chosen) {
        return yd_format("%s", USUAL_GAME);
    }
    char *folder = yd_find_game(chosen, nullptr, error);
    const char *slash = folder ? strrchr(folder, '/') : nullptr;
    char *id = folder ? yd_format("%s", slash ? slash + 1 : folder) : nullptr;
    free(folder);
    return id;
}

static void say_how_to_play(const yd_bake *bake, const char *world, const char *game) {
    yd_bake_facts facts = yd_bake_facts_of(bake);
    yd_print_line("Baked %s for %s. A node is %g m, and players begin at %d,%d,%d.", world, game,
                  facts.node_metres, facts.spawn[0], facts.spawn[1], facts.spawn[2]);
    yd_print_line("To play it: yonder play %s", world);
    yd_print_line("To play it in Luanti itself, move it into Luanti's folder of worlds.");
}

static bool make_world(const yd_bake *bake, const yd_options *options, const char *game,
                       yd_error *error) {
    signal(SIGINT, want_stop);
    signal(SIGTERM, want_stop);
    yd_progress_bar bar = yd_progress_bar_start("Baking");
    yd_bake_world_desc desc = {
        .folder = options->picture_path,
        .game = game,
        .seed = options->bake.seed,
        .threads = options->threads,
        .progress = {report_or_stop, &bar},
    };
    bool ok = yd_bake_make_world(bake, &desc, error);
    yd_progress_bar_end(&bar);
    return ok;
}

static yd_bake *open_regions(const yd_options *options, const char *game, yd_estate **estate,
                             yd_error *error) {
    yd_layer_nodes_desc desc = {
        .named = options->layer_nodes,
        .game = options->game ? options->game : game,
        .game_may_be_missing = !options->game,
        .cache_folder = options->cache_folder,
        .race = options->race,
    };
    yd_layer_nodes nodes;
    *estate = yd_open_regions(options->source, &options->bake, error);
    if (!*estate || !yd_layer_nodes_find(*estate, &desc, &nodes, error)) {
        return nullptr;
    }
    yd_print_line("The layers are %s,%s,%s,%s.", nodes.names[0], nodes.names[1], nodes.names[2],
                  nodes.names[3]);
    return yd_bake_of_estate(*estate, &nodes);
}

/* Sets `estate` if the bake borrows one. */
static yd_bake *open_input(const yd_options *options, const char *game, yd_estate **estate,
                           yd_error *error) {
    if (yd_names_regions(options->source, &options->bake, false)) {
        return open_regions(options, game, estate, error);
    }
    if (options->layer_nodes) {
        yd_error_set(error, "%s: --layer-nodes is only for regions", options->source);
        return nullptr;
    }
    return yd_bake_open(options->source, &options->bake, error);
}

bool yd_run_bake(const yd_options *options, yd_error *error) {
    const char *world = options->picture_path;
    char *game = yd_bake_check_place(world, error) ? find_game_id(options->game, error) : nullptr;
    yd_estate *estate = nullptr;
    yd_bake *bake = game ? open_input(options, game, &estate, error) : nullptr;
    bool ok = bake && make_world(bake, options, game, error);
    if (ok) {
        say_how_to_play(bake, world, game);
    }
    yd_bake_close(bake);
    yd_estate_close(estate);
    free(game);
    return ok;
}

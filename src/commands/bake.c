#include "app/progress_bar.h"
#include "bake/world.h"
#include "base/writer.h"
#include "commands/commands.h"
#include "luanti/install.h"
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

/* To be freed. Unless one is chosen, it is the game that a view of the input shows. None need be
 * installed, since the world may be for another machine. */
static char *find_game_id(const char *chosen, yd_error *error) {
    char *folder = chosen ? yd_find_game(chosen, nullptr, error) : yd_find_default_game(error);
    if (!folder && !chosen) {
        yd_log("no game is installed, so the world is for %s", USUAL_GAME);
        return yd_format("%s", USUAL_GAME);
    }
    const char *slash = folder ? strrchr(folder, '/') : nullptr;
    char *id = folder ? yd_format("%s", slash ? slash + 1 : folder) : nullptr;
    free(folder);
    return id;
}

/* To be freed. As one word of a shell's command. */
static char *quoted(const char *text) {
    bool is_plain = !strpbrk(text, " \t\n\"'\\$`&|;<>()[]{}*?!#~");
    yd_bytes word = {};
    for (const char *at = text; *at; at++) {
        if (*at == '\'') {
            yd_write_text(&word, yd_string_of("'\\'"));
        }
        yd_write_u8(&word, (uint8_t)*at);
    }
    char *result = yd_format(is_plain ? "%.*s" : "'%.*s'", YD_SHOWN(yd_string_of_bytes(&word)));
    free(word.items);
    return result;
}

static bool is_installed(const char *game, const char *world) {
    yd_error ignored;
    char *folder = yd_find_game(game, world, &ignored);
    bool found = folder != nullptr;
    free(folder);
    return found;
}

static void say_how_to_play(const yd_bake *bake, const char *world, const char *game) {
    yd_bake_facts facts = yd_bake_facts_of(bake);
    yd_print_line("Baked %s for %s. A node is %g m, and players begin at %d,%d,%d.", world, game,
                  facts.node_metres, facts.spawn[0], facts.spawn[1], facts.spawn[2]);
    char *word = quoted(world);
    if (!is_installed(game, world)) {
        yd_print_line("Luanti will not find %s until it is in Luanti's folder of games.", game);
    }
    yd_print_line("To play it: yonder play %s", word);
    free(word);
    yd_print_line("To play it in Luanti itself, move it into Luanti's folder of worlds.");
}

static bool make_world(const yd_bake *bake, const yd_options *options, const char *game,
                       yd_error *error) {
    signal(SIGINT, want_stop);
    signal(SIGTERM, want_stop);
    if (signal(SIGHUP, want_stop) == SIG_IGN) {
        signal(SIGHUP, SIG_IGN); /* as nohup asks */
    }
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
    if (yd_path_means_regions(options->source, &options->bake, false)) {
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

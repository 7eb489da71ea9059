/* Finds how often the top node of a column is the one that minetestmapper names.
 *
 *     top-check WORLD >colors.txt
 *     minetestmapper -i WORLD -o THEIRS.png --colors colors.txt --noshading --geometry X:Z+W+H
 *     top-check WORLD THEIRS.png X Z
 *
 * The first gives each of the game's nodes a colour of its own. Those that can be walked through
 * and have a shape, as plants do, get none, and so minetestmapper looks through them. */
#include "base/bitmap.h"
#include "base/files.h"
#include "base/writer.h"
#include "map/tile.h"
#include "sources/source.h"

enum { NAMED = 1 }; /* the blue of a node's colour, whose red and green are its id */

static void print_colours(const yd_nodes *nodes) {
    for (int id = 0; id <= UINT16_MAX; id++) {
        const yd_node_def *def = yd_nodes_get(nodes, (uint16_t)id);
        if (yd_nodes_has(nodes, (uint16_t)id) && def->drawtype != YD_DRAW_AIRLIKE &&
            !yd_node_is_slight(def->drawtype, def->walkable)) {
            printf("%.*s %d %d %d\n", (int)def->name.length, def->name.text, id >> 8, id & 255,
                   NAMED);
        }
    }
}

/* By the same way as `yonder map` would. */
static bool read_spots(yd_source *source, yd_spots *spots, yd_error *error) {
    yd_pyramid_desc desc = {.threads = yd_thread_count(0)};
    const yd_skim *skim = nullptr;
    if (!yd_source_skim(source, &desc, &skim, error) ||
        (!skim && !yd_source_refresh(source, &desc, error))) {
        return false;
    }
    yd_skins *skins = yd_source_create_skins(source, nullptr, true);
    yd_spotter *spotter = yd_spotter_create(skins, (yd_slice){-YD_MAP_REACH, YD_MAP_REACH}, YD_MIB);
    yd_terrain_reader *reader = yd_terrain_reader_create(yd_source_terrain(source));
    bool ok = yd_spotter_read(spotter, reader, spots, error) &&
              (spots->items || yd_fail(error, "there is nothing in that area"));
    yd_terrain_reader_destroy(reader);
    yd_spotter_destroy(spotter);
    yd_skins_destroy(skins);
    return ok;
}

static void print_agreement(const yd_source *source, const yd_spots *ours,
                            const yd_bitmap *theirs) {
    const yd_nodes *nodes = yd_assets_nodes(yd_source_assets(source));
    int columns = 0;
    int same = 0;
    for (int at = 0; at < theirs->width * theirs->height; at++) {
        int row = theirs->height - 1 - at / theirs->width;
        yd_pixel pixel = theirs->pixels[row * theirs->width + at % theirs->width];
        yd_string named = yd_nodes_get(nodes, (uint16_t)(pixel.r << 8 | pixel.g))->name;
        uint16_t top = yd_material_name(ours->items[at].top);
        columns += pixel.b == NAMED || top;
        same += pixel.b == NAMED && top &&
                yd_strings_equal(named, yd_names_text(yd_source_names(source), top));
    }
    printf("{\"columns\": %d, \"same\": %d}\n", columns, same);
}

static bool compare(yd_source *source, char *const *arguments, yd_error *error) {
    yd_bytes file = {};
    bool ok = yd_read_file(arguments[0], 256, &file, error);
    yd_bitmap *theirs = yd_bitmap_decode(yd_string_of_bytes(&file));
    free(file.items);
    if (!theirs) {
        return ok && yd_fail(error, "%s: not a picture", arguments[0]);
    }
    yd_spots ours = {.size = {theirs->width, theirs->height}};
    for (int axis = 0; axis < 2; axis++) {
        ours.first[axis] = (int)strtol(arguments[1 + axis], nullptr, 10);
    }
    ok = read_spots(source, &ours, error);
    if (ok) {
        print_agreement(source, &ours, theirs);
    }
    free(ours.items);
    free(theirs);
    return ok;
}

int main(int count, char **arguments) {
    if (count != 2 && count != 5) {
        yd_log("usage: top-check WORLD [THEIRS.png X Z]");
        return 2;
    }
    yd_error error;
    yd_source_desc desc = {.path = arguments[1], .budget_bytes = 16 * YD_MIB};
    yd_source *source = yd_source_open(&desc, &error);
    bool ok = source && (yd_source_assets(source) || yd_fail(&error, "the game is needed"));
    if (ok && count == 2) {
        print_colours(yd_assets_nodes(yd_source_assets(source)));
    } else if (ok) {
        ok = compare(source, &arguments[2], &error);
    }
    if (!ok) {
        yd_log("%s", error.message);
    }
    yd_source_close(source);
    return ok ? 0 : 1;
}

#include "bake/parts.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"

#include <errno.h>
#include <xxhash.h>

enum { ALGORITHM = 1 }; /* goes up with any change to what a survey is settled into */
enum { TILE_BUDGET_MIB = 192 };

/* Finding */

/* To be freed, or null. */
static char *diffusion_folder(const char *path) {
    if (strcmp(basename(path), "manifest.json") == 0) {
        return strchr(path, '/') ? yd_parent_folder(path) : yd_format(".");
    }
    if (yd_folder_holds(path, "terrain_diffusion/manifest.json")) {
        return yd_format("%s/terrain_diffusion", path);
    }
    bool is_bake = yd_folder_holds(path, "manifest.json") && !yd_folder_holds(path, "world.mt");
    return is_bake ? yd_format("%s", path) : nullptr;
}

static bool is_archive(const char *path) {
    static const char *const suffixes[] = {"zip", nullptr};
    return yd_has_suffix(yd_string_of(path), suffixes) && !yd_path_is_folder(path);
}

yd_bake_kind yd_bake_kind_of(const char *path) {
    if (yd_folder_holds(path, YD_BAKE_NAME)) {
        return YD_BAKE_WORLD;
    }
    char *folder = diffusion_folder(path);
    bool is_diffusion = folder || is_archive(path);
    free(folder);
    if (is_diffusion) {
        return YD_BAKE_DIFFUSION;
    }
    return yd_is_heightmap(path) && !yd_path_is_folder(path) ? YD_BAKE_HEIGHTMAP : YD_NO_BAKE;
}

/* Opening */

static bool says_of_pixels(const yd_heightmap_desc *desc) {
    return desc->pixel_metres != 0 || desc->range_metres[0] != 0 || desc->range_metres[1] != 0;
}

bool yd_bake_desc_has_scale(const yd_bake_desc *desc) {
    return says_of_pixels(&desc->heightmap) || desc->node_metres != 0 ||
           desc->sea_level_metres != 0;
}

static bool open_world(yd_bake *bake, const char *path, const yd_bake_desc *desc, yd_error *error) {
    if (yd_bake_desc_has_scale(desc)) {
        return yd_fail(error,
                       "%s: this world's scale and sea level were settled when it was "
                       "baked; leave those options out, or bake another",
                       path);
    }
    bake->folder = yd_format("%s/%s", path, YD_BAKE_NAME);
    return yd_bake_read_manifest(bake, error);
}

static bool survey_diffusion(const char *path, const yd_bake_desc *desc, yd_survey *survey,
                             yd_error *error) {
    if (is_archive(path)) {
        return yd_fail(error,
                       "%s: Yonder does not open zip archives; unpack it, and name the "
                       "folder with the bake's manifest.json",
                       path);
    }
    if (says_of_pixels(&desc->heightmap)) {
        return yd_fail(error, "%s: --pixel-metres and --height-range are only for heightmaps",
                       path);
    }
    char *named = diffusion_folder(path);
    char *folder = named ? realpath(named, nullptr) : nullptr;
    bool ok = folder ? yd_survey_diffusion(folder, desc, survey, error)
                     : yd_fail(error, "%s: %s", path, strerror(errno));
    free(folder);
    free(named);
    return ok;
}

static bool check_scale(const yd_survey *survey, const char *path, yd_error *error) {
    constexpr double MOST_PIXELS_A_NODE = 16;
    for (int axis = 0; axis < 2; axis++) {
        double pixel_nodes = survey->pixel_metres[axis] / survey->node_metres;
        double nearest = fmax(-survey->origin[axis], survey->origin[axis] - survey->size[axis]);
        if (pixel_nodes < 1 / MOST_PIXELS_A_NODE) {
            return yd_fail(error,
                           "%s: a node of %g m is more than %g of its pixels wide; give a "
                           "smaller --node-metres, or a coarser map",
                           path, survey->node_metres, MOST_PIXELS_A_NODE);
        }
        if (nearest * pixel_nodes > YD_WORLD_RADIUS) {
            return yd_fail(error,
                           "%s: its spawn_px is so far from its tiles that none of them is "
                           "in the world",
                           path);
        }
    }
    return true;
}

static bool adopt_survey(yd_bake *bake, const char *path, yd_error *error) {
    const yd_survey *survey = &bake->survey;
    if (!check_scale(survey, path, error)) {
        return false;
    }
    bake->layout = yd_survey_layout(survey);
    double facts[] = {survey->size[0],         survey->size[1],     survey->pixel_metres[0],
                      survey->pixel_metres[1], survey->node_metres, survey->zero_metres,
                      survey->margin_metres};
    bake->digest = XXH3_64bits_withSeed(facts, sizeof facts, survey->digest + ALGORITHM);
    return (bake->layout.tiles[0] <= YD_MAX_BAKE_TILES &&
            bake->layout.tiles[1] <= YD_MAX_BAKE_TILES) ||
           yd_fail(error,
                   "%s: more than %d of its pixels would lie along a side of the world; "
                   "give a smaller --node-metres, or a coarser map",
                   path, YD_MAX_BAKE_TILES * YD_TILE_CELLS);
}

static bool open_any(yd_bake *bake, const char *path, const yd_bake_desc *desc, yd_error *error) {
    switch (yd_bake_kind_of(path)) {
    case YD_BAKE_WORLD:
        return open_world(bake, path, desc, error);
    case YD_BAKE_DIFFUSION:
        return survey_diffusion(path, desc, &bake->survey, error) &&
               adopt_survey(bake, path, error);
    case YD_BAKE_HEIGHTMAP:
        return yd_survey_heightmap(path, desc, &bake->survey, error) &&
               adopt_survey(bake, path, error);
    default:
        return yd_fail(
            error,
            "%s: %s; give a heightmap (.png, .tif, .hgt or .r32), a region, or the folder "
            "of a Terrain Diffusion bake",
            path, yd_path_exists(path) ? "this is no bake" : strerror(errno));
    }
}

/* A world's bake has only tiles, which take in some of the sea around it. */
static void measure(yd_bake *bake) {
    const yd_bake_layout *layout = &bake->layout;
    for (int axis = 0; axis < 2; axis++) {
        const yd_survey *survey = bake->survey.context ? &bake->survey : nullptr;
        double origin = survey ? survey->origin[axis] : layout->origin[axis];
        int last = survey ? survey->size[axis] - 1 : layout->tiles[axis] * YD_TILE_CELLS;
        double near = -origin * layout->pixel_nodes[axis];
        double far = (last - origin) * layout->pixel_nodes[axis];
        bake->facts.low[axis] = (int)yd_within(near, -YD_WORLD_RADIUS, YD_WORLD_RADIUS);
        bake->facts.high[axis] = (int)yd_within(far, -YD_WORLD_RADIUS, YD_WORLD_RADIUS);
    }
}

static yd_bake *finish(yd_bake *bake) {
    bake->tiles = yd_memo_create(TILE_BUDGET_MIB * YD_MIB);
    yd_grain_fill(&bake->grain);
    bake->facts.node_metres = bake->layout.node_metres;
    bake->facts.sea_y = bake->layout.sea_y;
    measure(bake);
    if (!bake->folder) {
        yd_bake_choose_spawn(bake, bake->facts.spawn);
    }
    yd_bake_choose_view(bake, &bake->facts);
    return bake;
}

yd_bake *yd_bake_open(const char *path, const yd_bake_desc *desc, yd_error *error) {
    yd_bake *bake = YD_NEW(yd_bake, 1);
    if (!open_any(bake, path, desc, error)) {
        yd_bake_close(bake);
        return nullptr;
    }
    return finish(bake);
}

yd_bake *yd_bake_of_estate(const yd_estate *estate, const yd_layer_nodes *nodes) {
    yd_bake *bake = YD_NEW(yd_bake, 1);
    bake->estate = estate;
    bake->is_layered = true;
    bake->layers = *nodes;
    bake->layout = yd_estate_layout(estate);
    return finish(bake);
}

void yd_bake_close(yd_bake *bake) {
    if (!bake) {
        return;
    }
    if (bake->survey.context) {
        bake->survey.destroy(bake->survey.context);
    }
    yd_memo_destroy(bake->tiles);
    free(bake->folder);
    free(bake);
}

yd_bake_facts yd_bake_facts_of(const yd_bake *bake) { return bake->facts; }

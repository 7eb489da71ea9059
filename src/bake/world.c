#include "bake/world.h"

#include "base/files.h"
#include "base/tree.h"
#include "base/unfinished.h"
#include "luanti/guests.h"

#include <inttypes.h>

bool yd_bake_check_place(const char *folder, yd_error *error) {
    struct stat status;
    return lstat(folder, &status) != 0 ||
           yd_fail(error, "%s: it already exists; name a new folder for the world", folder);
}

/* Mineclonia takes singlenode to mean a mapgen of its own, unless it is told otherwise. */
char *yd_bake_map_settings(int sea_y, uint64_t seed) {
    return yd_format("mg_name = singlenode\n"
                     "seed = %" PRIu64 "\n"
                     "water_level = %d\n"
                     "chunksize = 5\n"
                     "mapgen_limit = 31007\n"
                     "mcl_singlenode_mapgen = false\n"
                     "[end_of_params]\n",
                     seed, sea_y);
}

static bool write_settings(const char *folder, const yd_bake *bake, const yd_bake_world_desc *desc,
                           yd_error *error) {
    char *world = yd_format("gameid = %s\n"
                            "backend = sqlite3\n"
                            "player_backend = sqlite3\n"
                            "auth_backend = sqlite3\n"
                            "mod_storage_backend = sqlite3\n"
                            "yonder_baked = true\n",
                            desc->game);
    char *map = yd_bake_map_settings(yd_bake_facts_of(bake).sea_y, desc->seed);
    bool ok = yd_write_text_into(folder, "world.mt", world, error) &&
              yd_write_text_into(folder, "map_meta.txt", map, error);
    free(map);
    free(world);
    return ok;
}

/* Without the modpack the engine would generate air, and keep it. This mod stays behind if that is
 * taken away. */
static bool write_guard(const char *folder, yd_error *error) {
    static const char script[] =
        "assert(minetest.get_modpath('yonder_mapgen'), 'without yonder_mapgen this world would ' "
        "..\n"
        "       'generate only air; copy the folder mod/ of Yonder to worldmods/yonder')\n";
    char *mod = yd_format("%s/worldmods/yonder_guard", folder);
    bool ok = yd_make_shared_folders(mod, error) &&
              yd_write_text_into(mod, "mod.conf", "name = yonder_guard\n", error) &&
              yd_write_text_into(mod, "init.lua", script, error);
    free(mod);
    return ok;
}

bool yd_bake_make_world(const yd_bake *bake, const yd_bake_world_desc *desc, yd_error *error) {
    if (strpbrk(desc->game, "\r\n")) {
        return yd_fail(error, "a game's id is one line");
    }
    yd_unfinished_folder world;
    bool ok = yd_unfinished_folder_open(&world, desc->folder, 0777, error) &&
              yd_bake_save(bake, world.path, desc->threads, desc->progress, error) &&
              yd_guests_unpack(yd_modpack_files, world.path, "worldmods/yonder", error) &&
              write_guard(world.path, error) && write_settings(world.path, bake, desc, error) &&
              yd_unfinished_folder_place(&world, error);
    yd_unfinished_folder_close(&world);
    return ok;
}

/* scratch.h: a Luanti server on loopback that runs a set of mods, only to be asked what they
 * define. It has no map, and sees nothing of the user's but copies. Threads: one at a time. */
#ifndef YD_SCRATCH_H
#define YD_SCRATCH_H

#include "luanti/install.h"
#include "luanti/mods.h"
#include "luanti/server.h"

constexpr char YD_SCRATCH_PLAYER[] = "yonder";

typedef struct yd_scratch_desc {
    const yd_luanti_program *program;
    const yd_mod_set *mods;
    const char *map_settings; /* the text of a map_meta.txt, or null */
    const char *folder;       /* absolute; as in yd_child_desc */
    bool wants_recipe;
} yd_scratch_desc;

/* Returns once it is listening. Whatever the result, destroy it afterwards. */
[[nodiscard]] bool yd_scratch_start(const yd_scratch_desc *desc, yd_server *server,
                                    yd_error *error);

/* Waits for the text of the recipe that was wanted, and appends it. */
[[nodiscard]] bool yd_scratch_await_recipe(const yd_scratch_desc *desc, const yd_server *server,
                                           yd_bytes *text, yd_error *error);

/* Differs whenever what makes the recipe does. */
uint64_t yd_scratch_recipe_version(void);

/* The name of the added mod that an error from starting blames, to be freed, or null. */
char *yd_scratch_culprit(const yd_error *error);

#endif

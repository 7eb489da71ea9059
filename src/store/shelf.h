/* shelf.h: the user's stores, each a folder in $XDG_DATA_HOME/yonder/stores. */
#ifndef YD_SHELF_H
#define YD_SHELF_H

#include "base/tree.h"
#include "store/store.h"

/* In alphabetical order. Whatever the result, destroy them afterwards. */
[[nodiscard]] bool yd_shelf_list(yd_paths *names, yd_error *error);

[[nodiscard]] bool yd_shelf_check_name(const char *name, yd_error *error);

/* Both give a store's folder, to be freed, or null. The second takes a host and port, and gives the
 * store that was last used there. */
[[nodiscard]] char *yd_shelf_find(const char *name, yd_error *error);
[[nodiscard]] char *yd_shelf_find_by_server(const char *server, yd_error *error);

/* Opens the store of the world that is being visited, makes it if need be, and notes the visit.
 *
 * A world is known by its seed, together with the salt of the player's account there. So it is
 * found again at another address, and told from another world with the same seed. A player who is
 * new to the store joins the one with that seed and that address. `chosen` is null, or a name that
 * the user gave in place of all this. */
[[nodiscard]] yd_store *yd_shelf_open_for_visit(uint64_t seed, const yd_visit *visit,
                                                const char *chosen, yd_error *error);

/* Both refuse a store that is in use. */
[[nodiscard]] bool yd_shelf_rename(const char *name, const char *new_name, yd_error *error);
[[nodiscard]] bool yd_shelf_remove(const char *name, yd_error *error);

#endif

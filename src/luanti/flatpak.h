/* flatpak.h: a Luanti that is installed as a Flatpak, and how to run it in its sandbox. */
#ifndef YD_FLATPAK_H
#define YD_FLATPAK_H

#include "base/child.h"
#include "luanti/install.h"

/* The Flatpak's id that `name` is, or ends in as an exported launcher's path does; or null. */
const char *yd_flatpak_named(const char *name);

/* Sets the program's path and its `flatpak_id`, if that Flatpak is installed. With null, any is. */
void yd_flatpak_find(const char *id, yd_luanti_program *program);

/* Starts `desc` as it is, or for a Flatpak, inside its sandbox. There the child can reach its own
 * folder, and the `needed` ones, of which any may be null. */
[[nodiscard]] yd_child *yd_luanti_start(const yd_luanti_program *program, const yd_child_desc *desc,
                                        const char *const *needed, size_t needed_count,
                                        yd_error *error);

#endif

/* guests.h: the files that we put into a Luanti server, which cmake/guests.cmake builds in. */
#ifndef YD_GUESTS_H
#define YD_GUESTS_H

#include "base/error.h"
#include "base/reader.h"

#include <stddef.h>
#include <stdint.h>

typedef struct yd_guest_file {
    const char *path; /* relative; null after the last */
    const unsigned char *data;
    size_t size;
} yd_guest_file;

extern const yd_guest_file yd_modpack_files[];     /* mod/ */
extern const yd_guest_file yd_play_mod_files[];    /* guests/yonder_play/ */
extern const yd_guest_file yd_admit_files[];       /* admit.so, from the C files in guests/ */
extern const yd_guest_file yd_scratch_mod_files[]; /* guests/yonder_scratch/ */
extern const yd_guest_file yd_recipe_mod_files[];  /* those of mod/yonder/ that write the recipe */

/* The contents of one that is known to be there. */
yd_string yd_modpack_file(const char *path);

/* Writes them into the folder `name` of `above`. */
[[nodiscard]] bool yd_guests_unpack(const yd_guest_file *files, const char *above, const char *name,
                                    yd_error *error);

/* Mixes their contents into an earlier digest. */
uint64_t yd_guests_digest(const yd_guest_file *files, uint64_t earlier);

#endif

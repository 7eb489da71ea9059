/* guests.h: the files that we put into a Luanti server, which cmake/guests.cmake builds in. */
#ifndef YD_GUESTS_H
#define YD_GUESTS_H

#include <stddef.h>

typedef struct yd_guest_file {
    const char *path; /* relative; null after the last */
    const unsigned char *data;
    size_t size;
} yd_guest_file;

extern const yd_guest_file yd_modpack_files[];  /* mod/ */
extern const yd_guest_file yd_play_mod_files[]; /* guests/yonder_play/ */
extern const yd_guest_file yd_admit_files[];    /* admit.so, from guests/admit.c */

#endif

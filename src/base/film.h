/* film.h: writes frames as YUV4MPEG2, which tells a reader their size and rate. It cannot name a
 * matrix, so it has what ffmpeg assumes: BT.601, in limited range. Colour is 4:2:0, which every
 * encoder and player takes. */
#ifndef YD_FILM_H
#define YD_FILM_H

#include "base/image.h"

typedef struct yd_film yd_film;

/* Borrows the file, and writes the header. */
yd_film *yd_film_create(FILE *file, int width, int height, double fps);
void yd_film_destroy(yd_film *film);

/* Takes the bands of each frame from the top down. False if the file fails. */
[[nodiscard]] bool yd_film_add(yd_film *film, const yd_image *band);

#endif

/* A frame is the line FRAME and three planes, top row first: luma, and at half the size each way,
 * rounded up, blue and red differences. The weights are those of ITU-R BT.601. */
#include "base/film.h"

#include "base/memory.h"

#include <math.h>

constexpr float RED_WEIGHT = 0.299F;
constexpr float BLUE_WEIGHT = 0.114F;
constexpr float GREEN_WEIGHT = 1 - RED_WEIGHT - BLUE_WEIGHT;

/* Of the pixels that share one colour. */
typedef struct colour_sum {
    float blue, red, count;
} colour_sum;

struct yd_film {
    FILE *file;
    size_t width, height, half_width, plane_bytes;
    size_t row;       /* the next, in this frame */
    uint8_t *luma;    /* one row */
    colour_sum *sums; /* likewise */
    uint8_t *planes;  /* of colour, which has to wait for all of the luma */
};

yd_film *yd_film_create(FILE *file, int width, int height, double fps) {
    yd_film *film = YD_NEW(yd_film, 1);
    *film = (yd_film){.file = file, .width = (size_t)width, .height = (size_t)height};
    film->half_width = (film->width + 1) / 2;
    film->plane_bytes = film->half_width * ((film->height + 1) / 2);
    film->luma = YD_NEW(uint8_t, film->width);
    film->sums = YD_NEW(colour_sum, film->half_width);
    film->planes = YD_NEW(uint8_t, 2 * film->plane_bytes);
    int per = fps == floor(fps) ? 1 : 1000;
    fprintf(file, "YUV4MPEG2 W%d H%d F%ld:%d Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", width, height,
            lround(fps * per), per);
    return film;
}

void yd_film_destroy(yd_film *film) {
    if (film) {
        free(film->luma);
        free(film->sums);
        free(film->planes);
        free(film);
    }
}

/* From 0 to 255, into `steps` above `zero`. */
static uint8_t limited(float value, float zero, float steps) {
    return (uint8_t)(zero + 0.5F + value * steps / 255);
}

static void finish_colour_row(yd_film *film) {
    uint8_t *blue = &film->planes[film->row / 2 * film->half_width];
    uint8_t *red = blue + film->plane_bytes;
    for (size_t x = 0; x < film->half_width; x++) {
        colour_sum sum = film->sums[x];
        blue[x] = limited(sum.blue / sum.count / (1 - BLUE_WEIGHT), 128, 112);
        red[x] = limited(sum.red / sum.count / (1 - RED_WEIGHT), 128, 112);
        film->sums[x] = (colour_sum){};
    }
}

static void add_row(yd_film *film, const uint8_t *rgb) {
    if (film->row == 0) {
        fputs("FRAME\n", film->file);
    }
    for (size_t x = 0; x < film->width; x++, rgb += 3) {
        float red = rgb[0];
        float blue = rgb[2];
        float luma = RED_WEIGHT * red + GREEN_WEIGHT * (float)rgb[1] + BLUE_WEIGHT * blue;
        film->luma[x] = limited(luma, 16, 219);
        film->sums[x / 2].blue += blue - luma;
        film->sums[x / 2].red += red - luma;
        film->sums[x / 2].count++;
    }
    fwrite(film->luma, 1, film->width, film->file);
    bool last = film->row + 1 == film->height;
    if (last || film->row % 2 == 1) {
        finish_colour_row(film);
    }
    if (last) {
        fwrite(film->planes, 2, film->plane_bytes, film->file);
        fflush(film->file); /* for a reader that is showing it as it comes */
    }
    film->row = last ? 0 : film->row + 1;
}

bool yd_film_add(yd_film *film, const yd_image *band) {
    for (int y = band->height - 1; y >= 0 && !ferror(film->file); y--) {
        add_row(film, &band->rgb[3 * (size_t)y * film->width]);
    }
    return !ferror(film->file);
}

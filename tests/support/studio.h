/* studio.h: small made-up worlds, through the scene, the view and real GL. */
#ifndef YD_STUDIO_H
#define YD_STUDIO_H

#include "render/renderer.h"
#include "sources/source.h"
#include "support/maps.h"

enum { WIDTH = 160, HEIGHT = 90, MIDDLE = HEIGHT / 2 * WIDTH + WIDTH / 2 };

typedef struct studio {
    test_map map;
    yd_source *source;
    yd_skins *skins;
    yd_turf *turf;
    yd_scene *scene;
    yd_renderer *renderer;
    yd_view view;
} studio;

/* Opens a world of the blocks from `first` up to `end`, in guessed colours. */
studio open_studio(landscape *land, const int first[3], const int end[3], size_t budget);

/* The same for any source, which it takes over. It then has no map. */
studio open_studio_on(yd_source *source, size_t budget);
void close_studio(studio *set);

/* Takes in what has changed in the source, as a window does, and returns whether anything had.
 * Adds those sections to the set `changed`, unless that is null. */
bool follow_source(studio *set, yd_table *changed);

/* One frame's worth of loading. Returns whether the view was complete. */
bool step(studio *set);

yd_image draw(studio *set, yd_frame_desc desc);
yd_image picture_at(studio *set, yd_pose pose, double hours);

/* Runs the tests with a GL context. Returns how many failed. */
int run_with_gl(const struct CMUnitTest *tests, size_t count);

/* The same, with a step before the first and one after the last. */
int run_in_one_studio(const struct CMUnitTest *tests, size_t count, CMFixtureFunction open,
                      CMFixtureFunction close);

#endif

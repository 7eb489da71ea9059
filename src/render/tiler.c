#include "render/tiler.h"

#include "base/jobs.h"
#include "base/numbers.h"
#include "render/strip.h"

/* Narrower ones share the work more evenly, but more draws lie in two. */
constexpr int STRIP_PIXELS = 160;
static_assert(STRIP_PIXELS % YD_CAST_WIDTH == 0, "no tile lies in two");

struct yd_tiler {
    yd_hits hits;
    size_t room; /* for this many pixels */

    /* Of this frame */
    YD_ARRAY(yd_strip) strips;
    uint32_t *quads_of_draws; /* for each strip in turn */
    yd_side_job casting;
    bool has_started;
};

yd_tiler *yd_tiler_create(void) { return YD_NEW(yd_tiler, 1); }

void yd_tiler_destroy(yd_tiler *tiler) {
    if (tiler) {
        free(tiler->hits.depths);
        free(tiler->hits.surfaces);
        free(tiler->strips.items);
        free(tiler->quads_of_draws);
        free(tiler);
    }
}

/* Getting ready */

static void make_room(yd_tiler *tiler, const yd_frame_block *frame) {
    yd_hits *hits = &tiler->hits;
    hits->row_pixels = yd_in_whole_tiles((int)frame->screen[0]);
    size_t pixels = (size_t)hits->row_pixels * ((size_t)frame->screen[1] + YD_CAST_HEIGHT);
    if (tiler->room < pixels) {
        tiler->room = pixels + tiler->room / 2; /* a portal grows with each frame */
        free(hits->depths);
        free(hits->surfaces);
        hits->depths = YD_NEW(float, tiler->room);
        hits->surfaces = YD_NEW(yd_surface, tiler->room);
    }
}

/* They do not depend on the number of threads, and so neither does the picture. */
static void cut_into_strips(yd_tiler *tiler, yd_strip strip) {
    int width = (int)strip.frame->screen[0];
    int height = (int)strip.frame->screen[1];
    size_t count = (size_t)((width + STRIP_PIXELS - 1) / STRIP_PIXELS);
    free(tiler->quads_of_draws);
    strip.quads_of_draws = tiler->quads_of_draws = YD_NEW(uint32_t, count *strip.draws->count);
    tiler->strips.count = 0;
    for (int x = 0; x < width; x += STRIP_PIXELS) {
        int end = yd_min(x + STRIP_PIXELS, width);
        strip.pixels = (yd_span){{x, 0}, {end - 1, height - 1}};
        YD_PUSH(tiler->strips, strip);
        strip.quads_of_draws += strip.draws->count;
    }
}

void yd_tiler_set(yd_tiler *tiler, const yd_frame_block *frame, const yd_draws *draws,
                  const yd_quad_buffer *pool, bool culling) {
    make_room(tiler, frame);
    cut_into_strips(tiler, (yd_strip){frame, pool->units, draws, culling, .hits = tiler->hits});
}

/* Drawing */

static bool draw_strip(void *strips, int, size_t number, yd_error *) {
    yd_strip_draw((yd_strip *)strips + number);
    return true;
}

static bool draw_strips(void *argument, yd_error *error) {
    yd_tiler *tiler = argument;
    yd_jobs jobs = {tiler->strips.count, yd_thread_count(0), draw_strip,
                    .context = tiler->strips.items};
    return yd_jobs_run(&jobs, error);
}

void yd_tiler_start(yd_tiler *tiler) {
    if (!tiler->has_started) {
        tiler->has_started = true;
        tiler->casting = (yd_side_job){.run = draw_strips, .context = tiler};
        yd_side_job_start(&tiler->casting);
    }
}

static void copy_strip(const yd_strip *strip, const yd_target *target) {
    int left = strip->pixels.first[0];
    int width = strip->pixels.last[0] + 1 - left;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, strip->hits.row_pixels);
    glTextureSubImage2D(target->depths, 0, left, 0, width, strip->rows, GL_DEPTH_COMPONENT,
                        GL_FLOAT, &strip->hits.depths[left]);
    glTextureSubImage2D(target->colours, 0, left, 0, width, strip->rows, GL_RG_INTEGER,
                        GL_UNSIGNED_INT, &strip->hits.surfaces[left]);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void yd_tiler_finish(yd_tiler *tiler, const yd_target *target) {
    glFlush(); /* so that the driver's threads have something to do as well */
    yd_tiler_start(tiler);
    (void)yd_side_job_finish(&tiler->casting, &(yd_error){}); /* no strip can fail */
    tiler->has_started = false;
    for (size_t i = 0; i < tiler->strips.count; i++) {
        copy_strip(&tiler->strips.items[i], target);
    }
}

void yd_tiler_count(const yd_tiler *tiler, size_t *quads_of_draws) {
    for (size_t number = 0; number < tiler->strips.count; number++) {
        const yd_strip *strip = &tiler->strips.items[number];
        for (size_t i = 0; i < strip->draws->count; i++) {
            quads_of_draws[i] += strip->quads_of_draws[i];
        }
    }
}

#include "goanna/survey.h"

#include "base/numbers.h"
#include "goanna/drawing.h"

enum {
    MAX_DRAWN_PER_STEP = 32,
    AROUND = 9, /* a pillar and its neighbours, numbered x + 3z */
    WORLD_TILES = 1 << (YD_TOP_LEVEL - YD_GOANNA_OVERVIEW_LEVEL), /* either way from the origin */
};

/* How far Goanna's client asks for the tiles of each level, and so what its servers expect. */
static const double reaches_nodes[] = {
    [1] = 512, [2] = 1024, [3] = 2048, [5] = 4096, [6] = INFINITY};

/* Sides are not drawn against the unknown, so the overview has sky and rock to spare. */
constexpr yd_goanna_heights OVERVIEW_HEIGHTS = {-2048, 2047};

/* A pillar that is to be drawn, or drawn again. */
typedef struct job {
    yd_key pillar;
    yd_goanna_sketch *sketch;
    yd_goanna_heights coarse;
    double urgency;
} job;

struct yd_goanna_survey {
    yd_exchange *exchange;
    yd_goanna_tiles *tiles;
    yd_goanna_drawing *drawing;
    double range_nodes;
    bool lacks_overview; /* without which it is not known what else is needed */
    YD_ARRAY(job) jobs;
};

yd_goanna_survey *yd_goanna_survey_create(yd_exchange *exchange, yd_goanna_tiles *tiles,
                                          yd_horizon_writer *writer) {
    yd_goanna_survey *survey = YD_NEW(yd_goanna_survey, 1);
    survey->exchange = exchange;
    survey->tiles = tiles;
    survey->drawing = yd_goanna_drawing_create(tiles, writer);
    return survey;
}

void yd_goanna_survey_destroy(yd_goanna_survey *survey) {
    if (survey) {
        yd_goanna_drawing_destroy(survey->drawing);
        free(survey->jobs.items);
        free(survey);
    }
}

/* The ground at a pillar's edges slopes to the samples of the tiles beyond. */
static yd_key source_of(yd_key pillar, int neighbour) {
    pillar.at[YD_X] += neighbour % 3 - 1;
    pillar.at[YD_Z] += neighbour / 3 - 1;
    return yd_goanna_place_for(pillar);
}

static unsigned sources_held(const yd_goanna_survey *survey, yd_key pillar) {
    unsigned sources = 0;
    for (int i = 0; i < AROUND; i++) {
        sources |= yd_goanna_tiles_find(survey->tiles, source_of(pillar, i)) ? 1U << i : 0;
    }
    return sources;
}

static bool awaits_a_source(const yd_goanna_survey *survey, yd_key pillar) {
    bool awaits = false;
    for (int i = 0; i < AROUND; i++) {
        awaits |= yd_goanna_tiles_await(survey->tiles, source_of(pillar, i));
    }
    return awaits;
}

/* The walk */

static bool is_in_reach(const yd_goanna_survey *survey, yd_key pillar) {
    const yd_outlook *outlook = &survey->exchange->outlook;
    yd_key place = yd_goanna_place_for(pillar);
    return yd_goanna_flat_distance(outlook, pillar) < outlook->far_nodes &&
           yd_goanna_flat_distance(outlook, place) <=
               fmin(survey->range_nodes, reaches_nodes[place.level]);
}

/* The pillar's section that has the surface nearest to the eye. */
static yd_key nearest_storey(const yd_outlook *outlook, yd_key pillar, yd_goanna_heights heights) {
    if (heights.lowest > heights.highest) {
        heights = (yd_goanna_heights){INT16_MIN, INT16_MAX};
    }
    int y = (int)yd_within(outlook->eye[YD_Y], heights.lowest, heights.highest);
    pillar.at[YD_Y] = y >> (YD_SECTION_SHIFT + pillar.level);
    return pillar;
}

static void list_if_stale(yd_goanna_survey *survey, yd_key pillar, yd_goanna_sketch *sketch,
                          yd_goanna_heights coarse) {
    int shift = YD_SECTION_SHIFT + pillar.level;
    bool has_grown = coarse.lowest >> shift < sketch->coarse.lowest >> shift ||
                     coarse.highest >> shift > sketch->coarse.highest >> shift;
    if (has_grown || sources_held(survey, pillar) & ~sketch->sources) {
        const yd_outlook *outlook = &survey->exchange->outlook;
        double urgency = yd_outlook_urgency(outlook, nearest_storey(outlook, pillar, coarse));
        YD_PUSH(survey->jobs, (job){pillar, sketch, coarse, urgency});
    }
}

/* `coarse` is the surface as it has been drawn so far. Nothing is drawn before what it refines. */
static void visit(yd_goanna_survey *survey, yd_key pillar, yd_goanna_heights coarse,
                  bool is_early) {
    if (!is_in_reach(survey, pillar)) {
        return;
    }
    yd_key place = yd_goanna_place_for(pillar);
    yd_goanna_sketch *sketch = yd_goanna_tiles_want(survey->tiles, pillar);
    bool is_overview = pillar.level == YD_GOANNA_OVERVIEW_LEVEL;
    bool has_come = yd_goanna_tiles_find(survey->tiles, place) != nullptr;
    if (has_come && !is_early) {
        list_if_stale(survey, pillar, sketch, is_overview ? OVERVIEW_HEIGHTS : coarse);
    }
    yd_goanna_heights heights = sketch->sources ? sketch->own : coarse;
    is_early |= !sketch->sources && (has_come || yd_goanna_tiles_await(survey->tiles, place));
    if (is_early && is_overview) {
        survey->lacks_overview = true;
        return;
    }
    const yd_outlook *outlook = &survey->exchange->outlook;
    if (pillar.level == 0 ||
        !yd_outlook_splits(outlook, nearest_storey(outlook, pillar, heights), INFINITY)) {
        return;
    }
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        if (yd_octant_half(octant, YD_Y) == 0) {
            visit(survey, yd_key_child(pillar, octant), heights, is_early);
        }
    }
}

/* Drawing */

static int by_urgency(const void *a, const void *b) {
    return YD_COMPARE(((const job *)b)->urgency, ((const job *)a)->urgency);
}

/* A pillar waits for the tiles around it, since each that came later would have it drawn again. */
static bool draw_some(yd_goanna_survey *survey, yd_error *error) {
    if (survey->jobs.count > 0) {
        qsort(survey->jobs.items, survey->jobs.count, sizeof(job), by_urgency);
    }
    bool ok = true;
    int drawn = 0;
    for (size_t i = 0; ok && i < survey->jobs.count && drawn < MAX_DRAWN_PER_STEP; i++) {
        const job *next = &survey->jobs.items[i];
        if (!awaits_a_source(survey, next->pillar)) {
            next->sketch->sources |= sources_held(survey, next->pillar);
            next->sketch->coarse = next->coarse;
            ok = yd_goanna_draw(survey->drawing, next->pillar, next->sketch, error);
            drawn++;
        }
    }
    return ok;
}

bool yd_goanna_survey_step(yd_goanna_survey *survey, double range_nodes, yd_error *error) {
    survey->range_nodes = range_nodes;
    survey->lacks_overview = false;
    survey->jobs.count = 0;
    for (int z = -WORLD_TILES; z < WORLD_TILES; z++) {
        for (int x = -WORLD_TILES; x < WORLD_TILES; x++) {
            visit(survey, (yd_key){{x, 0, z}, YD_GOANNA_OVERVIEW_LEVEL}, YD_GOANNA_NO_HEIGHTS,
                  false);
        }
    }
    survey->exchange->awaited += survey->jobs.count;
    bool ok = draw_some(survey, error);
    yd_goanna_tiles_end_round(survey->tiles, survey->lacks_overview ? YD_GOANNA_OVERVIEW_LEVEL : 0);
    return ok;
}

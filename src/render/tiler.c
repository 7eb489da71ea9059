#include "render/tiler.h"

#include "base/numbers.h"
#include "render/texture.h"

#include <assert.h>
#include <limits.h>

enum { TEAM_PIXELS = YD_TILE_TEAM * YD_TILE_WIDTH, TILE_PIXELS = YD_TILE_WIDTH * YD_TILE_HEIGHT };

static_assert(YD_TILE_WIDTH == 8 && YD_TILE_HEIGHT == 4, "tile.comp holds eight fours");

constexpr float MOST_PIXELS =
    4000 * 2500; /* their hits fit the least storage block that GL allows */
constexpr float WIDEST_PIXEL_RADIANS = 0.05F; /* or a quad's overlap could reach the near plane */

enum { MOST_SECTION_PIXELS = 640 };
static_assert((MOST_SECTION_PIXELS + YD_TILE_WIDTH) * (MOST_SECTION_PIXELS + YD_TILE_HEIGHT) <
                  YD_SHELF_LINKS * TILE_PIXELS,
              "any one quad's links fit on a shelf");

/* A draw's spacing is how far apart its quads would be if they were spread evenly over its section.
 * Past this they are too large to gain: from 16 to 24 measure the same, and 10 is 7% slower. */
constexpr float MOST_SPACING_PIXELS = 24;
constexpr float TILES_PER_PIXEL = 0.1F; /* of spacing, that a quad adds along each side */
constexpr float BATCH_LINKS = 0.6F * YD_SHELVES * YD_SHELF_LINKS; /* shelves fill unevenly */

constexpr size_t HEAD_BYTES = sizeof(GLuint); /* these two are for each tile */
constexpr size_t HIT_BYTES = sizeof(GLint[TILE_PIXELS][2]);
constexpr size_t TALLY_BYTES = sizeof(GLuint[1 + YD_SHELVES][YD_TALLY_STEP]);

/* As in tiles.glsl. */
typedef struct run {
    float placement[4];
    uint32_t first, count;
    float likely_links, unused;
} run;

static_assert(sizeof(run) == 2 * sizeof(GLuint[4]), "two texels");

/* The first of a team's tiles, which are side by side. */
typedef struct team {
    GLint x, y;
} team;

struct yd_tiler {
    yd_programs *programs;
    yd_frame_block *frame;
    yd_table_texture run_table, team_table, heads, links, hits;
    GLuint tally;
    GLuint *seen_heads;
    size_t room; /* for this many tiles */

    /* Of this frame */
    int across, up; /* tiles */
    const yd_quad_buffer *pool;
    bool culled;
    YD_ARRAY(run) runs;
    YD_ARRAY(team) teams;
    team lowest, highest; /* of those that have had lists */
};

yd_tiler *yd_tiler_create(yd_programs *programs, yd_frame_block *frame) {
    yd_tiler *tiler = YD_NEW(yd_tiler, 1);
    *tiler = (yd_tiler){.programs = programs, .frame = frame};
    glCreateBuffers(1, &tiler->tally);
    glNamedBufferStorage(tiler->tally, TALLY_BYTES, nullptr, 0);
    return tiler;
}

void yd_tiler_destroy(yd_tiler *tiler) {
    if (tiler) {
        yd_table_texture_destroy(&tiler->run_table);
        yd_table_texture_destroy(&tiler->team_table);
        yd_table_texture_destroy(&tiler->heads);
        yd_table_texture_destroy(&tiler->links);
        yd_table_texture_destroy(&tiler->hits);
        glDeleteBuffers(1, &tiler->tally);
        free(tiler->seen_heads);
        free(tiler->runs.items);
        free(tiler->teams.items);
        free(tiler);
    }
}

/* Beginning */

static int steps_for(int count, int step) { return (count + step - 1) / step; }

int yd_tiles_across(const yd_frame_block *frame) {
    bool suits = frame->perspective > 0 && frame->pixel_nodes[0] < WIDEST_PIXEL_RADIANS &&
                 frame->screen[0] * frame->screen[1] <= MOST_PIXELS;
    return suits ? steps_for((int)frame->screen[0], TEAM_PIXELS) * YD_TILE_TEAM : 0;
}

static size_t tile_count(const yd_tiler *tiler) {
    return (size_t)tiler->across * (size_t)tiler->up;
}

static void make_room(yd_tiler *tiler) {
    if (tiler->room == 0) {
        yd_table_texture_fill(&tiler->links, GL_RGBA32UI, nullptr,
                              sizeof(GLuint[YD_SHELVES][YD_SHELF_LINKS][4]));
    }
    if (tiler->room < tile_count(tiler)) {
        tiler->room = tile_count(tiler) + tiler->room / 2; /* a portal grows with each frame */
        free(tiler->seen_heads);
        tiler->seen_heads = YD_NEW(GLuint, tiler->room);
        yd_table_texture_fill(&tiler->heads, GL_R32UI, nullptr, tiler->room * HEAD_BYTES);
        yd_table_texture_fill(&tiler->hits, GL_RGBA32I, nullptr, tiler->room * HIT_BYTES);
    }
}

static void clear(GLuint buffer, size_t size) {
    glClearNamedBufferSubData(buffer, GL_R8UI, 0, (GLsizeiptr)size, GL_RED_INTEGER,
                              GL_UNSIGNED_BYTE, nullptr);
}

void yd_tiler_begin(yd_tiler *tiler, const yd_quad_buffer *pool, bool culled) {
    tiler->pool = pool;
    tiler->culled = culled;
    tiler->across = tiler->frame->tiles_across;
    tiler->up = steps_for((int)tiler->frame->screen[1], YD_TILE_HEIGHT);
    tiler->lowest = (team){INT_MAX, INT_MAX};
    tiler->highest = (team){-1, -1};
    make_room(tiler);
    clear(tiler->hits.buffer, tile_count(tiler) * HIT_BYTES);
    glBindTextureUnit(YD_UNIT_HITS, tiler->hits.texture);
}

/* Taking draws */

/* How wide or high its section appears; infinite unless all of it is clear of the frame's planes.
 */
static float section_pixels(yd_frame_block *frame, const yd_draw *draw) {
    vec2 low = {INFINITY, INFINITY};
    vec2 high = {-INFINITY, -INFINITY};
    for (int number = 0; number < 8; number++) {
        vec4 corner = {[3] = 1};
        for (int axis = 0; axis < 3; axis++) {
            float cells = (float)((number >> axis & 1) * YD_SECTION_WIDTH);
            corner[axis] = draw->origin[axis] + cells * draw->cell_nodes;
        }
        vec4 clipped;
        glm_mat4_mulv(frame->to_clip, corner, clipped);
        if (clipped[3] < draw->cell_nodes || glm_vec4_dot(frame->clip_plane, corner) < 0) {
            return INFINITY;
        }
        vec2 pixel;
        glm_vec2_mul(clipped, frame->screen, pixel);
        glm_vec2_divs(pixel, 2 * clipped[3], pixel);
        glm_vec2_minv(low, pixel, low);
        glm_vec2_maxv(high, pixel, high);
    }
    return fmaxf(high[0] - low[0], high[1] - low[1]);
}

bool yd_tiler_take(yd_tiler *tiler, const yd_draw *draw, yd_range kept) {
    float pixels = section_pixels(tiler->frame, draw);
    float spacing = pixels / sqrtf((float)draw->quads.count);
    if (pixels > MOST_SECTION_PIXELS || spacing > MOST_SPACING_PIXELS) {
        return false;
    }
    run next = {.first = kept.first};
    memcpy(next.placement, draw, sizeof next.placement);
    for (uint32_t left = kept.count; left > 0; left -= next.count) {
        next.first += next.count;
        next.count = left < YD_RUN_QUADS ? left : YD_RUN_QUADS;
        next.likely_links = (float)next.count * glm_pow2(1 + TILES_PER_PIXEL * spacing);
        YD_PUSH(tiler->runs, next);
    }
    return true;
}

/* Drawing them */

static void dispatch(size_t groups) {
    glUniform1i(YD_LOCATION_GROUP_COUNT, (GLint)groups);
    int hands = steps_for((int)groups, YD_CARD_GROUPS * YD_SHELVES);
    glDispatchCompute(YD_CARD_GROUPS, (GLuint)hands, YD_SHELVES);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                    GL_SHADER_STORAGE_BARRIER_BIT);
}

static void bin_runs(yd_tiler *tiler, const run *runs, size_t count) {
    yd_table_texture_fill(&tiler->run_table, GL_RGBA32UI, runs, count * sizeof *runs);
    clear(tiler->tally, TALLY_BYTES);
    clear(tiler->heads.buffer, tile_count(tiler) * HEAD_BYTES);
    glBindTextureUnit(YD_UNIT_QUADS, tiler->pool->texture);
    glBindTextureUnit(YD_UNIT_RUNS, tiler->run_table.texture);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_TALLY, tiler->tally);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_HEADS, tiler->heads.buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_LINKS, tiler->links.buffer);
    yd_programs_use(tiler->programs, YD_BIN_PROGRAM);
    glUniform1i(YD_LOCATION_ARE_KEPT, tiler->culled);
    dispatch(count);
}

static void add_team(yd_tiler *tiler, team at) {
    YD_PUSH(tiler->teams, at);
    tiler->lowest = (team){yd_min(tiler->lowest.x, at.x), yd_min(tiler->lowest.y, at.y)};
    tiler->highest = (team){yd_max(tiler->highest.x, at.x), yd_max(tiler->highest.y, at.y)};
}

/* A software driver's buffers cost nothing to read. Going up each column keeps links in cache. */
static void list_teams_with_work(yd_tiler *tiler) {
    static const GLuint idle[YD_TILE_TEAM] = {};
    glGetNamedBufferSubData(tiler->heads.buffer, 0, (GLsizeiptr)(tile_count(tiler) * HEAD_BYTES),
                            tiler->seen_heads);
    tiler->teams.count = 0;
    for (int x = 0; x < tiler->across; x += YD_TILE_TEAM) {
        for (int y = 0; y < tiler->up; y++) {
            if (memcmp(&tiler->seen_heads[y * tiler->across + x], idle, sizeof idle) != 0) {
                add_team(tiler, (team){x, y});
            }
        }
    }
}

static void find_hits(yd_tiler *tiler) {
    list_teams_with_work(tiler);
    yd_table_texture_fill(&tiler->team_table, GL_RG32I, tiler->teams.items,
                          tiler->teams.count * sizeof(team));
    glBindTextureUnit(YD_UNIT_TEAMS, tiler->team_table.texture);
    glBindTextureUnit(YD_UNIT_HEADS, tiler->heads.texture);
    glBindTextureUnit(YD_UNIT_LINKS, tiler->links.texture);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, YD_BINDING_HITS, tiler->hits.buffer);
    yd_programs_use(tiler->programs, YD_TILE_PROGRAM);
    dispatch(tiler->teams.count);
}

static bool has_overflowed(const yd_tiler *tiler) {
    GLuint overflowed = 0;
    glGetNamedBufferSubData(tiler->tally, 0, sizeof overflowed, &overflowed);
    return overflowed;
}

/* If they prove too many, it starts again with each half. A quad that is drawn twice does no harm.
 */
static void draw_runs(yd_tiler *tiler, const run *runs, size_t count) {
    bin_runs(tiler, runs, count);
    if (!has_overflowed(tiler)) {
        find_hits(tiler);
    }
    if (!has_overflowed(tiler)) {
        return;
    }
    run halves[2] = {*runs, *runs};
    if (count == 1) {
        assert(runs->count > 1);
        halves[0].count /= 2;
        halves[1].first += halves[0].count;
        halves[1].count -= halves[0].count;
        runs = halves;
        count = YD_COUNT(halves);
    }
    draw_runs(tiler, runs, count / 2);
    draw_runs(tiler, runs + count / 2, count - count / 2);
}

void yd_tiler_draw(yd_tiler *tiler) {
    const run *runs = tiler->runs.items;
    for (size_t first = 0, end = 0; first < tiler->runs.count; first = end) {
        float links = 0;
        while (end < tiler->runs.count && end - first < YD_MOST_RUNS && links < BATCH_LINKS) {
            links += runs[end++].likely_links;
        }
        draw_runs(tiler, runs + first, end - first);
    }
    tiler->runs.count = 0;
}

void yd_tiler_finish(const yd_tiler *tiler) {
    team low = tiler->lowest;
    team high = tiler->highest;
    if (low.x <= high.x) {
        glBindTextureUnit(YD_UNIT_QUADS, tiler->pool->texture);
        glEnable(GL_SCISSOR_TEST);
        glScissor(low.x * YD_TILE_WIDTH, low.y * YD_TILE_HEIGHT,
                  (high.x - low.x) * YD_TILE_WIDTH + TEAM_PIXELS,
                  (high.y - low.y + 1) * YD_TILE_HEIGHT);
        yd_programs_cover(tiler->programs, YD_TILED_PROGRAM);
        glDisable(GL_SCISSOR_TEST);
    }
}

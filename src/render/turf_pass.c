#include "render/turf_pass.h"

#include "base/numbers.h"
#include "render/coat_textures.h"
#include "view/sods.h"

#include <limits.h>

constexpr size_t COAT_BYTES_PER_FRAME = 2 * YD_MIB;
constexpr float ENDLESS_METRES = 1e7F;
constexpr float WATER_COLOUR[] = {0.016F, 0.125F, 0.24F};

/* In pixels. It is empty unless each `high` is above its `low`. */
typedef struct area {
    int low[2], high[2];
} area;

typedef struct outfit {
    yd_coat_textures textures;
    yd_sod_draws holed; /* in this frame, if the coat has holes */
    area covered;       /* likewise, at most */
} outfit;

struct yd_turf_pass {
    yd_turf *turf;
    yd_programs *programs;
    yd_sod_store sods;
    outfit *outfits; /* for each hanger */

    /* Of this frame */
    const yd_frame_block *frame;
    double eye[3];
    bool simple, dark_hollows;
    yd_sod_draws solid;
    YD_ARRAY(yd_bounds) waters;
    yd_draw_counts counts;
};

static size_t outfit_count(const yd_turf_pass *pass) { return pass->turf->wardrobe.hangers.count; }

yd_turf_pass *yd_turf_pass_create(yd_turf *turf, yd_programs *programs) {
    yd_turf_pass *pass = YD_NEW(yd_turf_pass, 1);
    *pass = (yd_turf_pass){turf, programs, .sods = yd_sod_store_create()};
    pass->outfits = YD_NEW(outfit, outfit_count(pass));
    return pass;
}

void yd_turf_pass_destroy(yd_turf_pass *pass) {
    if (!pass) {
        return;
    }
    for (size_t i = 0; i < outfit_count(pass); i++) {
        yd_coat_textures_destroy(&pass->outfits[i].textures);
        free(pass->outfits[i].holed.items);
    }
    yd_sod_store_destroy(&pass->sods);
    free(pass->outfits);
    free(pass->solid.items);
    free(pass->waters.items);
    free(pass);
}

void yd_turf_pass_update(yd_turf_pass *pass) {
    size_t budget = COAT_BYTES_PER_FRAME;
    yd_sod_store_update(&pass->sods, pass->turf);
    for (size_t i = 0; i < outfit_count(pass) && budget > 0; i++) {
        yd_coat **fresh = &pass->turf->wardrobe.hangers.items[i].fresh;
        if (*fresh && yd_coat_textures_copy(&pass->outfits[i].textures, *fresh, &budget)) {
            free(*fresh);
            *fresh = nullptr;
        }
    }
}

/* Areas of the screen. A pass is kept to one, since llvmpipe shades even what is discarded. */

static const area nowhere = {{INT_MAX, INT_MAX}, {0, 0}};

static void cover(area *covered, const yd_frame_block *frame, const yd_bounds *bounds) {
    for (int corner = 0; corner < 8; corner++) {
        vec4 point = {bounds->corners[corner & 1][0], bounds->corners[corner >> 1 & 1][1],
                      bounds->corners[corner >> 2][2], 1};
        glm_mat4_mulv((vec4 *)frame->to_clip, point, point);
        bool is_ahead = point[3] > YD_NEAR_NODES;
        for (int axis = 0; axis < 2; axis++) {
            int size = (int)frame->screen[axis];
            int at = is_ahead ? (int)(size * yd_within(point[axis] / point[3] / 2 + 0.5, 0, 1)) : 0;
            covered->low[axis] = yd_min(covered->low[axis], yd_max(at - 1, 0));
            covered->high[axis] = yd_max(covered->high[axis], is_ahead ? at + 2 : size);
        }
    }
}

static int rows_below_horizon(const yd_frame_block *frame) {
    float rows = -frame->ray_at_origin[YD_Y] / frame->ray_per_y[YD_Y];
    bool has_horizon = frame->perspective > 0 && frame->ray_per_y[YD_Y] > 0;
    return (int)(has_horizon ? yd_within(rows + 1, 0, frame->screen[1]) : frame->screen[1]);
}

static void cover_with(const yd_turf_pass *pass, yd_program program, area within) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(within.low[0], within.low[1], within.high[0] - within.low[0],
              within.high[1] - within.low[1]);
    yd_programs_cover(pass->programs, program);
    glDisable(GL_SCISSOR_TEST);
}

/* Preparing */

static void list_sods(yd_turf_pass *pass, const yd_view *view) {
    pass->solid.count = 0;
    pass->counts = (yd_draw_counts){};
    for (size_t i = 0; i < outfit_count(pass); i++) {
        pass->outfits[i].holed.count = 0;
        pass->outfits[i].covered = nowhere;
    }
    for (size_t i = 0; i < view->sods.count; i++) {
        const yd_sod_draw *draw = &view->sods.items[i];
        outfit *worn = &pass->outfits[draw->lawn->hanger];
        if (draw->in_view && worn->textures.shown[0]) {
            yd_sod_draws *list = worn->textures.style.has_holes ? &worn->holed : &pass->solid;
            yd_bounds bounds = yd_sod_draw_bounds(draw, pass->turf, pass->eye);
            YD_PUSH(*list, *draw);
            cover(&worn->covered, pass->frame, &bounds);
            pass->counts.quads += yd_sod_draw_quads(draw);
            pass->counts.draws++;
        }
    }
}

/* The sea has no end. A region whose water is higher stands in it as a box. From under water, the
 * surface overhead is taken to go on for ever. */
static void list_waters(yd_turf_pass *pass, const yd_view *view) {
    const yd_turf *turf = pass->turf;
    bool is_under = view->shelter == YD_IN_LIQUID;
    float sea = yd_water_above(view, is_under ? view->water_height : turf->sea_level);
    pass->waters.count = 0;
    YD_PUSH(pass->waters, (yd_bounds){{{-ENDLESS_METRES, -ENDLESS_METRES, -ENDLESS_METRES},
                                       {ENDLESS_METRES, sea, ENDLESS_METRES}}});
    for (size_t i = 0; !is_under && i < turf->desc.estate->regions.count; i++) {
        const yd_region *region = &turf->desc.estate->regions.items[i];
        if (region->water_height > turf->sea_level) {
            float west = (float)(region->first[0] - pass->eye[YD_X]);
            float south = (float)(region->first[1] - pass->eye[YD_Z]);
            float top = yd_water_above(view, region->water_height);
            YD_PUSH(pass->waters, (yd_bounds){{{west, sea, south},
                                               {west + (float)region->size[0], top,
                                                south + (float)region->size[1]}}});
        }
    }
}

void yd_turf_pass_prepare(yd_turf_pass *pass, const yd_view *view, const yd_frame_block *frame,
                          bool simple) {
    pass->frame = frame;
    pass->simple = simple;
    pass->dark_hollows = view->settings.smooth_light;
    memcpy(pass->eye, view->settings.camera.pose.eye, sizeof pass->eye);
    list_sods(pass, view);
    list_waters(pass, view);
}

/* Drawing */

static void put_on(const yd_turf_pass *pass, size_t hanger, yd_program program) {
    const yd_coat_textures *textures = &pass->outfits[hanger].textures;
    yd_programs_use(pass->programs, program);
    yd_coat_textures_bind(textures);
    glUniform3f(YD_LOCATION_EYE, (float)pass->eye[YD_X], (float)pass->eye[YD_Y],
                (float)pass->eye[YD_Z]);
    glUniform2f(YD_LOCATION_QUALITY, pass->simple, pass->dark_hollows);
}

void yd_turf_pass_draw_ground(yd_turf_pass *pass) {
    if (pass->solid.count > 0) {
        yd_programs_use(pass->programs, YD_SOD_PROGRAM);
        yd_sod_store_draw(&pass->sods, &pass->solid, pass->eye);
    }
    for (size_t i = 0; i < outfit_count(pass); i++) {
        if (pass->outfits[i].holed.count > 0) {
            put_on(pass, i, YD_HOLED_SOD_PROGRAM);
            yd_sod_store_draw(&pass->sods, &pass->outfits[i].holed, pass->eye);
        }
    }
}

void yd_turf_pass_draw_water(yd_turf_pass *pass, GLuint depths) {
    yd_programs_use(pass->programs, YD_SEA_PROGRAM);
    glBindTextureUnit(YD_UNIT_DEPTHS, depths);
    GLuint texel = 0;
    for (int channel = 0; channel < 3; channel++) {
        texel |= (GLuint)(1023 * cbrtf(WATER_COLOUR[channel])) << 10 * channel;
    }
    glUniform1ui(YD_LOCATION_SEA_COLOUR, texel);
    for (size_t i = 0; i < pass->waters.count; i++) {
        area covered = nowhere;
        cover(&covered, pass->frame, &pass->waters.items[i]);
        if (pass->waters.items[i].corners[1][YD_Y] < 0) {
            covered.high[1] =
                yd_clamp(rows_below_horizon(pass->frame), covered.low[1], covered.high[1]);
        }
        glUniform3fv(YD_LOCATION_SEA_CORNERS, 2, (const float *)&pass->waters.items[i]);
        cover_with(pass, YD_SEA_PROGRAM, covered);
    }
}

void yd_turf_pass_shade(yd_turf_pass *pass) {
    yd_sod_store_bind(&pass->sods);
    for (size_t i = 0; i < outfit_count(pass); i++) {
        const outfit *worn = &pass->outfits[i];
        if (worn->covered.high[0] > worn->covered.low[0]) {
            yd_program program =
                worn->textures.style.uses_materials ? YD_MATERIALS_PROGRAM : YD_TEXTURES_PROGRAM;
            put_on(pass, i, program);
            glUniform1ui(YD_LOCATION_HANGER, (GLuint)i);
            cover_with(pass, program, worn->covered);
        }
    }
}

yd_sod_store *yd_turf_pass_sods(yd_turf_pass *pass) { return &pass->sods; }

yd_skin yd_turf_pass_water(const yd_turf_pass *pass) {
    return (yd_skin){.clear = !pass->turf->desc.plain,
                     .colour = {WATER_COLOUR[0], WATER_COLOUR[1], WATER_COLOUR[2]}};
}

yd_draw_counts yd_turf_pass_counts(const yd_turf_pass *pass) { return pass->counts; }

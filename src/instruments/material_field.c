/* Tiles are shown as patches of a wall that faces the camera, 64 at a time. A far level's cells
 * come from the node's through the real reduction, and are drawn as small as a view would have
 * them. */
#include "instruments/material_field.h"

#include "base/colour.h"
#include "base/numbers.h"
#include "base/table.h"
#include "instruments/stage.h"
#include "sources/classes.h"
#include "terrain/reduce_cell.h"

enum {
    PATCH_CELLS = 4,
    PATCHES_ACROSS = YD_SECTION_WIDTH / PATCH_CELLS,
    WALL_PATCHES = PATCHES_ACROSS * PATCHES_ACROSS,
    WALL_PLANE = YD_SECTION_WIDTH / 2,
    NEAR_CELL_PIXELS = 16,
    FAR_CELL_PIXELS = 4,
    SWATCH_PIXELS = 32,
    STRIPS_ACROSS = 4,
};

constexpr double FAINTEST_SHARE = 0.1;
constexpr float UNDIMMING = 0.7F / YD_MEASURING_LIGHT; /* for the picture alone */

typedef struct tile {
    yd_string name;
    yd_class kind;
    int side;
    vec3 near_colour;
    bool all_holes; /* so it has no colour to match */
} tile;

typedef YD_ARRAY(tile) tiles;

/* Choosing tiles */

/* Others have no far form, or one that shows another part of the tile than their shape does. */
static bool is_cube(const yd_skin *skin, const yd_paint *paint) {
    static const int cubes[] = {YD_DRAW_NORMAL,    YD_DRAW_LIQUID,
                                YD_DRAW_GLASSLIKE, YD_DRAW_FRAMED_GLASS_OPTIONAL,
                                YD_DRAW_ALLFACES,  YD_DRAW_ALLFACES_OPTIONAL};
    bool shaped = skin->shaping != YD_NEVER_SHAPED;
    bool whole = PATCH_CELLS % paint->width_nodes == 0 && skin->blended_slots == 0 &&
                 (!shaped || skin->def->scale == 1);
    for (size_t i = 0; whole && i < YD_COUNT(cubes); i++) {
        if (skin->def->drawtype == cubes[i]) {
            return true;
        }
    }
    return false;
}

/* Each paint once, in order of the side that first shows it. */
static tiles list_tiles(const yd_assets *assets) {
    static const int sides[] = {YD_UP, YD_SOUTH, YD_NORTH, YD_WEST, YD_EAST, YD_DOWN};
    const yd_nodes *nodes = yd_assets_nodes(assets);
    yd_stage stage = yd_stage_create(assets, 0);
    tiles found = {};
    yd_table seen = {};
    for (size_t i = 0; i < YD_COUNT(sides); i++) {
        for (int id = 0; id <= UINT16_MAX; id++) {
            const yd_node_def *def = yd_nodes_get(nodes, (uint16_t)id);
            if (def->tiles[0].texture.length == 0 || def->drawtype == YD_DRAW_MESH) {
                continue;
            }
            const yd_skin *skin =
                yd_skins_get(stage.skins, yd_stage_material(&stage, def->name, 0));
            const yd_paint *paint = yd_skins_row(stage.skins, skin->cube_row)->paints[sides[i]];
            yd_class kind = yd_class_of(assets, def->name);
            if (kind > YD_PLANT && is_cube(skin, paint) && !yd_table_has(&seen, (uintptr_t)paint)) {
                yd_table_put(&seen, (uintptr_t)paint, nullptr);
                YD_PUSH(found, (tile){.name = def->name, .kind = kind, .side = sides[i]});
            }
        }
    }
    yd_table_clear(&seen);
    yd_stage_destroy(&stage);
    return found;
}

/* Drawing a wall */

static yd_cell cell_at_level(yd_class kind, yd_material material, int level) {
    yd_cell cell = yd_cell_of_node(kind, material);
    for (int below = 0; below < level; below++) {
        yd_cell finer = cell;
        yd_group group = {.size = 1 << below};
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            group.cells[octant] = &finer;
        }
        cell = yd_reduce_cell(&group);
    }
    return cell;
}

static yd_camera camera_facing(int side, int level) {
    static const double yaws[] = {[YD_WEST] = -90, [YD_EAST] = 90, [YD_NORTH] = 180};
    double width = YD_SECTION_WIDTH << level;
    int pixels = YD_SECTION_WIDTH * (level == 0 ? NEAR_CELL_PIXELS : FAR_CELL_PIXELS);
    yd_pose pose = {{width / 2 - 0.5, width / 2 - 0.5, width / 2 - 0.5}, yaws[side], 0};
    pose.pitch = yd_side_axis(side) == YD_Y ? -90 * yd_side_sign(side) : 0;
    return (yd_camera){
        .pose = pose, .fov = 72, .parallel_nodes = width, .width = pixels, .height = pixels};
}

/* Patches run from the camera's left and bottom. */
static void build_wall(yd_stage *stage, const tile *first, int count, const yd_stage_setup *setup) {
    yd_basis basis = yd_pose_basis(&setup->camera.pose);
    yd_stage_clear(stage);
    yd_cell backing = cell_at_level(YD_SOLID, 0, setup->level); /* which shows through glass */
    uint16_t gloom = yd_draft_intern(stage->draft, &backing);
    for (int i = 0; i < count * PATCH_CELLS * PATCH_CELLS; i++) {
        int patch = i / (PATCH_CELLS * PATCH_CELLS);
        int across = patch % PATCHES_ACROSS * PATCH_CELLS + i % PATCH_CELLS;
        int up = patch / PATCHES_ACROSS * PATCH_CELLS + i / PATCH_CELLS % PATCH_CELLS;
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = (int)(WALL_PLANE + 0.25F + basis.right[axis] * ((float)across - 15.5F) +
                             basis.up[axis] * ((float)up - 15.5F));
        }
        yd_material material = yd_stage_material(stage, first[patch].name, 0);
        yd_cell cell = cell_at_level(first[patch].kind, material, setup->level);
        stage->draft->indices[yd_cell_at(at[YD_X], at[YD_Y], at[YD_Z])] =
            yd_draft_intern(stage->draft, &cell);
        if (first[patch].kind == YD_SOLID) {
            at[yd_side_axis(first->side)] -= yd_side_sign(first->side);
            stage->draft->indices[yd_cell_at(at[YD_X], at[YD_Y], at[YD_Z])] = gloom;
        }
    }
}

/* Reading it */

typedef struct patch {
    const yd_exact_pixel *corner;
    int width, stride;
} patch;

/* Of the pixels that are not holes. Returns whether there are any. */
static bool find_mean(patch area, vec3 mean) {
    int count = 0;
    glm_vec3_zero(mean);
    for (int i = 0; i < area.width * area.width; i++) {
        yd_exact_pixel pixel = area.corner[i / area.width * area.stride + i % area.width];
        if (pixel.distance > 0) {
            count++;
            glm_vec3_add(pixel.light, mean, mean);
        }
    }
    glm_vec3_divs(mean, (float)yd_max(count, 1), mean);
    return count > 0;
}

static void paint_swatch(yd_image *picture, patch area, size_t number, int level) {
    int left = ((int)(number % STRIPS_ACROSS) * YD_LEVEL_COUNT + level) * SWATCH_PIXELS;
    int bottom = picture->height - (int)(number / STRIPS_ACROSS + 1) * SWATCH_PIXELS;
    int shown = level == 0 ? SWATCH_PIXELS : area.width;
    for (int i = 0; i < SWATCH_PIXELS * SWATCH_PIXELS; i++) {
        int x = i % SWATCH_PIXELS;
        int y = i / SWATCH_PIXELS;
        const yd_exact_pixel *pixel =
            &area.corner[y * shown / SWATCH_PIXELS * area.stride + x * shown / SWATCH_PIXELS];
        uint8_t *rgb =
            &picture->rgb[3 * ((size_t)(bottom + y) * (size_t)picture->width + (size_t)(left + x))];
        for (int channel = 0; channel < 3; channel++) {
            rgb[channel] = pixel->distance > 0 ? yd_srgb_of(UNDIMMING * pixel->light[channel]) : 0;
        }
    }
}

static void compare(tile *shown, patch area, bool is_reference, yd_field_error *worst) {
    vec3 colour;
    bool any = find_mean(area, colour);
    if (is_reference) {
        glm_vec3_copy(colour, shown->near_colour);
        shown->all_holes = !any;
    }
    for (int channel = 0; !shown->all_holes && channel < 3; channel++) {
        float difference = fabsf(colour[channel] - shown->near_colour[channel]);
        double share = difference / fmax(shown->near_colour[channel],
                                         FAINTEST_SHARE * glm_vec3_max(shown->near_colour));
        if (share > worst->share) {
            *worst = (yd_field_error){share, shown->name, shown->side};
        }
    }
}

typedef struct survey {
    yd_material_field *field;
    yd_stage *stage;
    tiles all;
    size_t page; /* of YD_FIELD_PAGES */
} survey;

static bool measure_wall(survey *work, size_t first, int count, int level, yd_error *error) {
    tile *shown = &work->all.items[first];
    yd_stage_setup setup = {
        .level = level, .camera = camera_facing(shown->side, level), .even_light = true};
    build_wall(work->stage, shown, count, &setup);
    yd_exact_pixel *pixels = yd_stage_shoot(work->stage, &setup, error);
    int stride = setup.camera.width;
    int width = stride / PATCHES_ACROSS;
    for (int i = 0; pixels && i < count; i++) {
        patch area = {&pixels[(i / PATCHES_ACROSS * stride + i % PATCHES_ACROSS) * width], width,
                      stride};
        compare(&shown[i], area, work->page == 0 && level == 0,
                &work->field->worst[work->page][level]);
        paint_swatch(&work->field->picture, area, first + (size_t)i, level);
    }
    free(pixels);
    return pixels != nullptr;
}

static bool measure_page(survey *work, yd_error *error) {
    const tile *all = work->all.items;
    for (size_t first = 0, end = 0; first < work->all.count; first = end) {
        while (end < work->all.count && end - first < WALL_PATCHES &&
               all[end].side == all[first].side) {
            end++;
        }
        for (int level = 0; level < YD_LEVEL_COUNT; level++) {
            if (!measure_wall(work, first, (int)(end - first), level, error)) {
                return false;
            }
        }
    }
    return true;
}

bool yd_material_field_measure(const yd_assets *assets, yd_material_field *field, yd_error *error) {
    survey work = {.field = field, .all = list_tiles(assets)};
    int rows = (int)(work.all.count / STRIPS_ACROSS + 1);
    *field = (yd_material_field){
        .tile_count = work.all.count,
        .picture = yd_image_create(STRIPS_ACROSS * YD_LEVEL_COUNT * SWATCH_PIXELS,
                                   rows * SWATCH_PIXELS, false),
    };
    bool ok = true;
    for (; ok && work.page < YD_COUNT(YD_FIELD_PAGES); work.page++) {
        yd_stage stage = yd_stage_create(assets, YD_FIELD_PAGES[work.page]);
        work.stage = &stage;
        ok = measure_page(&work, error);
        yd_stage_destroy(&stage);
    }
    free(work.all.items);
    return ok;
}

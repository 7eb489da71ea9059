/* The surface is the highest matter in each column, at the finest level that a few hundred sections
 * hold. What is under it does not show from above, and would leave most of the picture empty. */
#include "view/framing.h"

#include "base/numbers.h"

enum { MAX_SECTIONS = 256 };

constexpr double MARGIN = 1.04;

/* A bit for each column of a stack of sections, a row to a word: it has had its highest cell. */
typedef struct stack {
    uint32_t found[YD_SECTION_WIDTH];
} stack;

/* Around the surface, from the eye, along the camera's right, up and ahead. */
typedef struct outline {
    const double *eye;
    vec3 axes[3];
    double low[3], high[3];
} outline;

/* Those of the next level down that have something to draw. */
static bool list_children(yd_terrain_reader *reader, const yd_keys *parents, yd_keys *children,
                          yd_error *error) {
    for (size_t i = 0; i < parents->count; i++) {
        const yd_section *section = nullptr;
        if (!yd_terrain_read(reader, parents->items[i], &section, error)) {
            return false;
        }
        bool has_matter = section && section->summary.holds & YD_HOLDS_MATTER;
        for (uint32_t left = has_matter ? section->summary.children : 0; left;) {
            YD_PUSH(*children, yd_key_child(parents->items[i], yd_take_bit(&left)));
        }
        yd_section_release(section);
    }
    return true;
}

static bool list_sections(yd_terrain_reader *reader, yd_keys *keys, yd_error *error) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        YD_PUSH(*keys, yd_key_root(octant));
    }
    for (int level = YD_TOP_LEVEL; level > 0; level--) {
        yd_keys finer = {};
        bool ok = list_children(reader, keys, &finer, error);
        if (!ok || finer.count == 0 || finer.count > MAX_SECTIONS) {
            free(finer.items);
            return ok;
        }
        free(keys->items);
        *keys = finer;
    }
    return true;
}

static outline empty_outline(const yd_camera *camera) {
    outline around = {.eye = camera->pose.eye,
                      .low = {INFINITY, INFINITY, INFINITY},
                      .high = {-INFINITY, -INFINITY, -INFINITY}};
    yd_basis basis = yd_pose_basis(&camera->pose);
    glm_vec3_copy(basis.right, around.axes[0]);
    glm_vec3_copy(basis.up, around.axes[1]);
    glm_vec3_copy(basis.ahead, around.axes[2]);
    return around;
}

static void include_box(outline *around, const double low[3], const double size[3]) {
    for (int way = 0; way < 3; way++) {
        double middle = 0;
        double reach = 0;
        for (int axis = 0; axis < 3; axis++) {
            middle += around->axes[way][axis] * (low[axis] + size[axis] / 2 - around->eye[axis]);
            reach += fabsf(around->axes[way][axis]) * size[axis] / 2;
        }
        around->low[way] = fmin(around->low[way], middle - reach);
        around->high[way] = fmax(around->high[way], middle + reach);
    }
}

static void include_cell(outline *around, yd_key key, int at, int top_nodes) {
    double low[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] =
            yd_key_first_node(key, axis) + (yd_cell_coordinate(at, axis) << key.level) - 0.5;
    }
    include_box(around, low, (double[]){yd_key_cell_nodes(key), top_nodes, yd_key_cell_nodes(key)});
}

static void include_section(outline *around, yd_key key, const yd_section *section, stack *above) {
    for (int at = YD_SECTION_CELLS - 1; at >= 0; at--) {
        uint32_t *row = &above->found[yd_cell_coordinate(at, YD_Z)];
        uint32_t bit = 1U << yd_cell_coordinate(at, YD_X);
        const yd_cell *cell = yd_section_cell(section, at);
        if (!(*row & bit) && yd_cell_has_matter(cell)) {
            *row |= bit;
            include_cell(around, key, at, yd_cell_top(cell));
        }
    }
}

/* Stack by stack, and each from the top down. */
static int compare_keys(const void *a, const void *b) {
    uint64_t first = yd_key_pack(*(const yd_key *)a);
    uint64_t second = yd_key_pack(*(const yd_key *)b);
    return YD_COMPARE(second, first);
}

static bool include_surface(outline *around, yd_terrain_reader *reader, yd_keys *keys,
                            yd_error *error) {
    qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    stack above = {};
    for (size_t i = 0; i < keys->count; i++) {
        const yd_key *key = &keys->items[i];
        if (i > 0 && (key->at[YD_X] != key[-1].at[YD_X] || key->at[YD_Z] != key[-1].at[YD_Z])) {
            above = (stack){};
        }
        const yd_section *section = nullptr;
        if (!yd_terrain_read(reader, *key, &section, error)) {
            return false;
        }
        if (section) {
            include_section(around, *key, section, &above);
        }
        yd_section_release(section);
    }
    return true;
}

static yd_framing fit(const outline *around, const yd_camera *camera, bool keep_eye) {
    yd_framing framing = {.eye = {around->eye[0], around->eye[1], around->eye[2]}};
    double reach[3];
    for (int way = 0; way < 3; way++) {
        double shift = keep_eye ? 0 : (around->low[way] + around->high[way]) / 2;
        reach[way] = fmax(around->high[way] - shift, shift - around->low[way]);
        for (int axis = 0; axis < 3; axis++) {
            framing.eye[axis] += shift * around->axes[way][axis];
        }
    }
    framing.parallel_nodes = 2 * MARGIN * fmax(reach[1], reach[0] * camera->height / camera->width);
    framing.far_nodes = yd_length(reach);
    return framing;
}

bool yd_frame_world(yd_terrain *terrain, const yd_camera *camera, bool keep_eye,
                    yd_framing *framing, yd_error *error) {
    outline around = empty_outline(camera);
    yd_terrain_reader *reader = yd_terrain_reader_create(terrain);
    yd_keys keys = {};
    bool ok = list_sections(reader, &keys, error) && include_surface(&around, reader, &keys, error);
    ok = ok && (around.low[0] < around.high[0] ||
                yd_fail(error, "the world has too little in it to frame; give --eye and --span"));
    if (ok) {
        *framing = fit(&around, camera, keep_eye);
    }
    free(keys.items);
    yd_terrain_reader_destroy(reader);
    return ok;
}

yd_framing yd_frame_estate(const yd_estate *estate, const yd_camera *camera, bool keep_eye) {
    enum { STEPS = 64 }; /* along each side of a region */
    outline around = empty_outline(camera);
    for (size_t i = 0; i < estate->regions.count; i++) {
        const yd_region *region = &estate->regions.items[i];
        int step[2] = {region->size[0] / STEPS, region->size[1] / STEPS};
        for (int point = 0; point < STEPS * STEPS; point++) {
            int x = region->first[0] + point % STEPS * step[0];
            int z = region->first[1] + point / STEPS * step[1];
            double above = fmax(yd_region_height(region, x, z) - region->water_height, 0);
            include_box(&around, (double[]){x, region->water_height, z},
                        (double[]){step[0], above, step[1]});
        }
    }
    return fit(&around, camera, keep_eye);
}

/* The search first goes down the pyramid to the most varied sunlit section that it can find. It
 * then zooms in on a height map of that place, until the terrain fills the map well enough to be
 * seen in it. The camera stands back from the busiest part, on the side that shows the most. */
#include "view/viewpoint.h"

#include "base/numbers.h"

enum {
    MAP_WIDTH = 3 * YD_SECTION_WIDTH, /* in cells: three sections along each axis */
    PATCH = 8,                        /* the busiest place is the busiest square of this width */
    WIDEST_LEVEL = 4,                 /* no view is planned from a coarser map than this */
    ENOUGH_COLUMNS = 1200,
    HEADINGS = 8,
    SHORTLIST = 12, /* sections of each level whose children are looked at */
};

typedef struct column {
    int top;    /* y of the space above it, in nodes */
    int weight; /* how much it is worth seeing; 0 where there is nothing */
} column;

typedef struct height_map {
    int level;
    int first[3];                         /* in cells */
    column columns[MAP_WIDTH][MAP_WIDTH]; /* by z and x */
} height_map;

typedef struct place {
    double at[3]; /* in nodes */
} place;

static int sun_bonus(const yd_section *section) {
    return section->summary.holds & YD_HOLDS_SUNLIGHT ? 8 : 1;
}

typedef struct candidate {
    yd_key key;
    uint8_t children;
    int interest;
} candidate;

typedef YD_ARRAY(candidate) candidates;

/* Adds the section to `list` if it holds matter, and keeps the most interesting first. */
static bool consider(yd_terrain_reader *reader, yd_key key, candidates *list, yd_error *error) {
    const yd_section *section = nullptr;
    bool ok = yd_terrain_read(reader, key, &section, error);
    if (section && section->summary.holds & YD_HOLDS_MATTER) {
        candidate added = {key, section->summary.children,
                           section->palette_size * sun_bonus(section)};
        YD_PUSH(*list, added);
        size_t at = list->count - 1;
        for (; at > 0 && list->items[at - 1].interest < added.interest; at--) {
            list->items[at] = list->items[at - 1];
        }
        list->items[at] = added;
    }
    yd_section_release(section);
    return ok;
}

static bool find_most_varied(yd_terrain_reader *reader, place *found, yd_error *error) {
    candidates list = {};
    bool ok = true;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        ok = consider(reader, yd_key_root(octant), &list, error);
    }
    for (int level = YD_TOP_LEVEL; level >= WIDEST_LEVEL && list.count > 0; level--) {
        for (int axis = 0; axis < 3; axis++) {
            yd_key best = list.items[0].key;
            found->at[axis] = yd_key_first_node(best, axis) + 0.5 * yd_key_width_nodes(best);
        }
        candidates parents = list;
        list = (candidates){};
        for (size_t i = 0; level > WIDEST_LEVEL && i < parents.count && i < SHORTLIST; i++) {
            for (uint32_t left = parents.items[i].children; ok && left;) {
                ok = consider(reader, yd_key_child(parents.items[i].key, yd_take_bit(&left)), &list,
                              error);
            }
        }
        free(parents.items);
    }
    free(list.items);
    return ok;
}

static void map_section(height_map *map, yd_key key, const yd_section *section) {
    int offset_x = key.at[YD_X] * YD_SECTION_WIDTH - map->first[YD_X];
    int offset_z = key.at[YD_Z] * YD_SECTION_WIDTH - map->first[YD_Z];
    int sunlit = sun_bonus(section);
    for (int at = 0; at < YD_SECTION_CELLS; at++) {
        const yd_cell *cell = yd_section_cell(section, at);
        if (yd_cell_has_matter(cell)) {
            int floor = yd_key_first_node(key, YD_Y) + (yd_cell_coordinate(at, YD_Y) << key.level);
            int top = yd_cell_top(cell);
            map->columns[offset_z + yd_cell_coordinate(at, YD_Z)]
                        [offset_x + yd_cell_coordinate(at, YD_X)] =
                (column){floor + top, sunlit * (top == cell->liquid_top ? 1 : 4)};
        }
    }
}

static bool read_map(yd_terrain_reader *reader, place centre, int level, height_map *map,
                     yd_error *error) {
    int node[3] = {(int)floor(centre.at[0]), (int)floor(centre.at[1]), (int)floor(centre.at[2])};
    yd_key middle = yd_key_of_node(node, level);
    memset(map, 0, sizeof *map);
    map->level = level;
    for (int axis = 0; axis < 3; axis++) {
        map->first[axis] = (middle.at[axis] - 1) * YD_SECTION_WIDTH;
    }
    for (int i = 0; i < 27; i++) { /* from the bottom up, so that the highest is left */
        yd_key key = middle;
        key.at[YD_X] += i % 3 - 1;
        key.at[YD_Z] += i / 3 % 3 - 1;
        key.at[YD_Y] += i / 9 - 1;
        const yd_section *section = nullptr;
        if (!yd_terrain_read(reader, key, &section, error)) {
            return false;
        }
        if (section && section->summary.holds & YD_HOLDS_MATTER) {
            map_section(map, key, section);
        }
        yd_section_release(section);
    }
    return true;
}

static place place_of(const height_map *map, int x, int z) {
    double size = 1 << map->level;
    return (place){{(map->first[YD_X] + x + 0.5) * size, map->columns[z][x].top,
                    (map->first[YD_Z] + z + 0.5) * size}};
}

/* What is in a square of the map. */
typedef struct tally {
    int columns;
    double weight;
    place centre;
} tally;

static tally tally_square(const height_map *map, int first_x, int first_z, int width) {
    tally sum = {};
    for (int z = first_z; z < first_z + width; z++) {
        for (int x = first_x; x < first_x + width; x++) {
            int weight = map->columns[z][x].weight;
            place here = place_of(map, x, z);
            sum.columns += weight > 0;
            sum.weight += weight;
            for (int axis = 0; axis < 3; axis++) {
                sum.centre.at[axis] += weight * here.at[axis];
            }
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        sum.centre.at[axis] /= fmax(sum.weight, 1);
    }
    return sum;
}

static double distance_between(place a, place b) {
    return hypot(a.at[YD_X] - b.at[YD_X], a.at[YD_Z] - b.at[YD_Z]);
}

/* The column nearest to `target`: a mean of places may itself be in mid-air. */
static place nearest_column(const height_map *map, place target) {
    place best = target;
    double least = INFINITY;
    for (int z = 0; z < MAP_WIDTH; z++) {
        for (int x = 0; x < MAP_WIDTH; x++) {
            double distance = distance_between(place_of(map, x, z), target);
            if (map->columns[z][x].weight > 0 && distance < least) {
                least = distance;
                best = place_of(map, x, z);
            }
        }
    }
    return best;
}

/* Among equally busy places, the one nearest to the middle of everything. */
static place busiest_place(const height_map *map, place middle) {
    place best = middle;
    double most = 0;
    for (int z = 0; z + 2 * PATCH <= MAP_WIDTH; z += PATCH / 2) {
        for (int x = 0; x + 2 * PATCH <= MAP_WIDTH; x += PATCH / 2) {
            tally patch = tally_square(map, x, z, 2 * PATCH);
            double cells_away = distance_between(patch.centre, middle) / (1 << map->level);
            double worth = patch.weight / (1 + cells_away / MAP_WIDTH);
            if (worth > most) {
                most = worth;
                best = patch.centre;
            }
        }
    }
    return nearest_column(map, best);
}

static const column *column_at(const height_map *map, double x, double z) {
    static const column nothing = {};
    int cell_x = ((int)floor(x) >> map->level) - map->first[YD_X];
    int cell_z = ((int)floor(z) >> map->level) - map->first[YD_Z];
    bool within = cell_x >= 0 && cell_x < MAP_WIDTH && cell_z >= 0 && cell_z < MAP_WIDTH;
    return within ? &map->columns[cell_z][cell_x] : &nothing;
}

/* How much terrain the pose shows: the area on the screen of what is not behind a ridge. */
static double worth_of(const height_map *map, const yd_pose *pose) {
    double size = 1 << map->level;
    double worth = 0;
    for (int ray = -8; ray <= 8; ray++) {
        yd_heading ahead = yd_heading_of(pose->yaw + 5 * ray);
        double skyline = -1;
        for (int step = 2; step < MAP_WIDTH; step++) {
            double distance = step * size;
            const column *there = column_at(map, pose->eye[YD_X] + ahead.x * distance,
                                            pose->eye[YD_Z] + ahead.z * distance);
            double slope = (there->top - pose->eye[YD_Y]) / distance;
            if (there->weight > 0 && slope > skyline) {
                worth += there->weight * step * fmin(slope - skyline, 0.02);
                skyline = slope;
            }
        }
    }
    /* From outside, the world has no sides, and one sees in under its edge. */
    bool inside = column_at(map, pose->eye[YD_X], pose->eye[YD_Z])->weight > 0;
    return inside ? 2 * worth : worth;
}

static yd_pose stand_back(const height_map *map, place target, double radius, double yaw) {
    double size = 1 << map->level;
    double back = fmin(0.9 * radius + 6, 320);
    yd_pose pose = {.yaw = yaw};
    yd_heading ahead = yd_heading_of(yaw);
    pose.eye[YD_X] = round(target.at[YD_X] - ahead.x * back);
    pose.eye[YD_Z] = round(target.at[YD_Z] - ahead.z * back);
    double height = target.at[YD_Y] + fmin(0.45 * back, 80);
    for (int i = 0; i < 7 * 7; i++) { /* and clear of whatever is close by */
        int east = i % 7 - 3;
        int north = i / 7 - 3;
        const column *below =
            column_at(map, pose.eye[YD_X] + east * size, pose.eye[YD_Z] + north * size);
        height = below->weight > 0 ? fmax(height, below->top + 3 * size) : height;
    }
    pose.eye[YD_Y] = round(height);
    pose.pitch = round(yd_degrees(atan2(target.at[YD_Y] - pose.eye[YD_Y], back)));
    return pose;
}

static yd_pose best_pose(const height_map *map, place target, double radius) {
    yd_pose best = {};
    double most = -1;
    for (int i = 0; i < 2 * HEADINGS; i++) {
        double yaw = 20 + i % HEADINGS * 360.0 / HEADINGS; /* so that two sides of each node show */
        yd_pose pose = stand_back(map, target, i < HEADINGS ? radius : 0.6 * radius, yaw);
        double worth = worth_of(map, &pose);
        if (worth > most) {
            most = worth;
            best = pose;
        }
    }
    return best;
}

bool yd_find_viewpoint(yd_terrain *terrain, bool keep_yaw, yd_pose *pose, yd_error *error) {
    yd_terrain_reader *reader = yd_terrain_reader_create(terrain);
    height_map *map = YD_NEW(height_map, 1);
    place target = {{0}};
    tally all = {};
    bool ok = find_most_varied(reader, &target, error);
    for (int level = WIDEST_LEVEL; ok && level >= 0; level--) {
        ok = read_map(reader, target, level, map, error);
        all = tally_square(map, 0, 0, MAP_WIDTH);
        target = all.columns > 0 ? busiest_place(map, all.centre) : target;
        if (all.columns >= ENOUGH_COLUMNS) {
            break;
        }
    }
    double radius = sqrt(all.columns) / 2 * (1 << map->level);
    *pose = keep_yaw ? stand_back(map, target, radius, pose->yaw) : best_pose(map, target, radius);
    free(map);
    yd_terrain_reader_destroy(reader);
    return ok;
}

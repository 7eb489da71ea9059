/* Judges a rendered depth image against the truth, or against another depth image.
 *
 *     depth-check MAP.sqlite X,Y,Z YAW PITCH FOV FAR RENDERED.pfm
 *     depth-check EXPECTED.pfm FAR RENDERED.pfm
 *
 * The truth is a brute-force ray cast at one node, which shares no code with Yonder. It reads
 * version 29 worlds of minetest_game, as make-world writes them. Keep the eye over the generated
 * area: from outside, the truth shows the cut sides of the world, which Yonder does not draw.
 *
 * Prints JSON. A pixel has 3 pixels of slack, and its depth 2% and 1.5 nodes. A hole is sky where
 * there should be none, and a phantom is the opposite. */
#include <math.h>
#include <sqlite3.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { SLACK_PIXELS = 3, SLOT_BITS = 21, BLOCK_NODES = 4096 };

typedef struct block {
    int64_t key;
    uint8_t *solid; /* a bit for each node; null in an unused slot */
} block;

typedef struct depths {
    int width, height;
    float *pixels; /* bottom row first; 0 is sky */
} depths;

static block slots[1 << SLOT_BITS];
static int lowest[3] = {4096, 4096, 4096}, highest[3] = {-4096, -4096, -4096}; /* in blocks */

[[noreturn]] static void die(const char *cause) {
    fprintf(stderr, "depth-check: %s\n", cause);
    exit(2);
}

static double number_in(const char *text) {
    char *rest = nullptr;
    double number = strtod(text, &rest);
    if (rest == text || *rest) {
        die("an argument is not a number");
    }
    return number;
}

/* The world */

static block *slot_of(int x, int y, int z) {
    int64_t key = z * 16777216LL + y * 4096LL + x;
    uint64_t at = (uint64_t)key * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
    while (slots[at].solid && slots[at].key != key) {
        at = (at + 1) % (1 << SLOT_BITS);
    }
    slots[at].key = key;
    return &slots[at];
}

/* Air, and nodes too slight to count as a surface. */
static bool is_open(const char *name) {
    static const char *const parts[] = {
        ":grass_",  ":dry_grass_", ":fern_", "marram", "junglegrass", "shrub",      "papyrus",
        "flowers:", "sapling",     ":apple", "firefl", "butterfl",    "cotton_wild"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (strstr(name, parts[i])) {
            return true;
        }
    }
    return strcmp(name, "air") == 0 || strcmp(name, "ignore") == 0;
}

static int u16_at(const uint8_t *bytes) { return bytes[0] << 8 | bytes[1]; }

static void add_block(const int at[3], const uint8_t *blob, size_t size) {
    static uint8_t raw[1 << 22];
    static bool id_is_solid[1 << 16];
    if (size < 2 || blob[0] != 29 ||
        ZSTD_isError(ZSTD_decompress(raw, sizeof raw, blob + 1, size - 1))) {
        die("a mapblock is not of version 29");
    }
    if (raw[0] & 0x08) {
        return; /* not generated, so unknown */
    }
    const uint8_t *next = raw + 10;
    bool any_solid = false;
    for (int left = u16_at(raw + 8); left > 0; left--) {
        char name[256];
        snprintf(name, sizeof name, "%.*s", u16_at(next + 2), (const char *)next + 4);
        any_solid |= id_is_solid[u16_at(next)] = !is_open(name);
        next += 4 + u16_at(next + 2);
    }
    if (!any_solid) {
        return;
    }
    uint8_t *solid = slot_of(at[0], at[1], at[2])->solid = calloc(BLOCK_NODES / 8, 1);
    for (int node = 0; node < BLOCK_NODES; node++) {
        solid[node / 8] |= (uint8_t)(id_is_solid[u16_at(next + 2 + 2 * node)] << node % 8);
    }
    for (int axis = 0; axis < 3; axis++) {
        lowest[axis] = at[axis] < lowest[axis] ? at[axis] : lowest[axis];
        highest[axis] = at[axis] > highest[axis] ? at[axis] : highest[axis];
    }
}

static void load_world(const char *path) {
    static const char xyz[] = "SELECT x, y, z, data FROM blocks";
    static const char packed[] =
        "SELECT (p & 4095) - 2048, (p >> 12 & 4095) - 2048, (p >> 24) - 2048,"
        " data FROM (SELECT pos + 0x800800800 AS p, data FROM blocks)";
    sqlite3 *db = nullptr;
    sqlite3_stmt *rows = nullptr;
    if (sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, nullptr) != SQLITE_OK ||
        (sqlite3_prepare_v2(db, xyz, -1, &rows, nullptr) != SQLITE_OK &&
         sqlite3_prepare_v2(db, packed, -1, &rows, nullptr) != SQLITE_OK)) {
        die(sqlite3_errmsg(db));
    }
    while (sqlite3_step(rows) == SQLITE_ROW) {
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = sqlite3_column_int(rows, axis);
        }
        const uint8_t *blob = sqlite3_column_blob(rows, 3);
        add_block(at, blob, (size_t)sqlite3_column_bytes(rows, 3));
    }
    sqlite3_finalize(rows);
    sqlite3_close(db);
}

/* How far along the ray it leaves the aligned cube, `width` nodes wide, that holds `node`. */
static double leave_cube(const double eye[3], const double way[3], const int node[3], int width) {
    double nearest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double wall = (node[axis] & -width) + (way[axis] > 0 ? width : 0) - 0.5;
        nearest = way[axis] == 0 ? nearest : fmin(nearest, (wall - eye[axis]) / way[axis]);
    }
    return nearest;
}

/* The distance to the first solid node, or 0. */
static float cast(const double eye[3], const double way[3], double far) {
    for (double distance = 0; distance < far;) {
        int node[3];
        for (int axis = 0; axis < 3; axis++) {
            node[axis] = (int)floor(eye[axis] + 0.5 + way[axis] * distance);
            if (way[axis] > 0 ? node[axis] >> 4 > highest[axis] : node[axis] >> 4 < lowest[axis]) {
                return 0;
            }
        }
        const uint8_t *solid = slot_of(node[0] >> 4, node[1] >> 4, node[2] >> 4)->solid;
        int index = (node[2] & 15) << 8 | (node[1] & 15) << 4 | (node[0] & 15);
        if (solid && solid[index / 8] >> index % 8 & 1) {
            return (float)fmax(distance, 1e-3);
        }
        distance = fmax(leave_cube(eye, way, node, solid ? 1 : 16), distance) + 1e-6;
    }
    return 0;
}

/* `camera` is the arguments X,Y,Z, YAW, PITCH and FOV. */
static void cast_all(char **camera, double far, depths *truth) {
    double eye[3];
    char *rest = camera[0];
    for (int axis = 0; axis < 3; axis++) {
        eye[axis] = strtod(rest + (*rest == ','), &rest);
    }
    double yaw = number_in(camera[1]) * M_PI / 180;
    double pitch = number_in(camera[2]) * M_PI / 180;
    double half_pixel = tan(number_in(camera[3]) * M_PI / 360) / truth->height;
    double ahead[3] = {-sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
    double right[3] = {cos(yaw), 0, sin(yaw)};
    double up[3] = {sin(yaw) * sin(pitch), cos(pitch), -cos(yaw) * sin(pitch)};
    for (int y = 0; y < truth->height; y++) {
        for (int x = 0; x < truth->width; x++) {
            double u = (2 * x + 1 - truth->width) * half_pixel;
            double v = (2 * y + 1 - truth->height) * half_pixel;
            double way[3];
            for (int axis = 0; axis < 3; axis++) {
                way[axis] =
                    (ahead[axis] + u * right[axis] + v * up[axis]) / sqrt(1 + u * u + v * v);
            }
            truth->pixels[y * truth->width + x] = cast(eye, way, 1.5 * far);
        }
    }
}

/* Judging */

static depths load_depths(const char *path) {
    char width[6];
    char height[6];
    FILE *file = fopen(path, "rb");
    if (!file || fscanf(file, "Pf %5[0-9] %5[0-9] -%*f%*c", width, height) != 2) {
        die("a depth image is not a little-endian grey PFM");
    }
    depths image = {.width = (int)number_in(width), .height = (int)number_in(height)};
    if (image.width < 1 || image.height < 1) {
        die("a depth image is empty");
    }
    size_t count = (size_t)image.width * (size_t)image.height;
    image.pixels = calloc(count, sizeof(float));
    if (fread(image.pixels, sizeof(float), count, file) != count) {
        die("a depth image is cut short");
    }
    fclose(file);
    return image;
}

/* What the truth holds within the slack of a pixel. */
typedef struct vicinity {
    bool sky;
    double nearest, farthest;
} vicinity;

static vicinity vicinity_of(const depths *truth, int x, int y) {
    vicinity found = {.nearest = INFINITY};
    for (int row = y - SLACK_PIXELS; row <= y + SLACK_PIXELS; row++) {
        for (int column = x - SLACK_PIXELS; column <= x + SLACK_PIXELS; column++) {
            if (row >= 0 && row < truth->height && column >= 0 && column < truth->width) {
                double depth = truth->pixels[row * truth->width + column];
                found.sky |= depth == 0;
                found.nearest = depth == 0 ? found.nearest : fmin(found.nearest, depth);
                found.farthest = fmax(found.farthest, depth);
            }
        }
    }
    return found;
}

static void judge(const depths *truth, const depths *drawn, double far) {
    int judged = 0;
    int holes = 0;
    int phantoms = 0;
    int wrong = 0;
    for (int i = 0; i < truth->width * truth->height; i++) {
        vicinity near = vicinity_of(truth, i % truth->width, i / truth->width);
        double depth = drawn->pixels[i];
        if (near.farthest > 0.9 * far) {
            continue; /* the rim may fade or end */
        }
        judged += truth->pixels[i] > 0;
        if (depth == 0) {
            holes += !near.sky;
        } else if (near.farthest == 0) {
            phantoms++;
        } else {
            wrong += depth < near.nearest * 0.98 - 1.5 ||
                     (!near.sky && depth > near.farthest * 1.02 + 1.5);
        }
    }
    double agreement = judged ? fmax(0, 100 - 100.0 * (holes + phantoms + wrong) / judged) : 0;
    printf("{\"terrain\": %d, \"holes\": %d, \"phantoms\": %d, \"wrong\": %d, \"agree\": %.2f}\n",
           judged, holes, phantoms, wrong, agreement);
}

int main(int count, char **arguments) {
    if (count != 4 && count != 8) {
        die("usage: depth-check (MAP.sqlite X,Y,Z YAW PITCH FOV | EXPECTED.pfm) FAR RENDERED.pfm");
    }
    double far = number_in(arguments[count - 2]);
    depths drawn = load_depths(arguments[count - 1]);
    depths truth = load_depths(arguments[count == 4 ? 1 : count - 1]);
    if (truth.width != drawn.width || truth.height != drawn.height) {
        die("the two depth images differ in size");
    }
    if (count == 8) {
        load_world(arguments[1]);
        cast_all(&arguments[2], far, &truth);
    }
    judge(&truth, &drawn, far);
    free(truth.pixels);
    free(drawn.pixels);
    return 0;
}

/* Times libyonder on a world, through its public calls alone.
 *
 *     library-bench WORLD EMPTY_CACHE_FOLDER
 *
 * The world's map.sqlite must have the layout of Luanti before 5.12. */
#include <yonder/yonder.h>

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static yonder_error error;

static void must(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* Prints the time since the last call, as a mean over `count`. */
static void lap(const char *what, int count) {
    static double before[2];
    const clockid_t clocks[] = {CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID};
    double ms[2];
    for (int i = 0; i < 2; i++) {
        struct timespec now;
        clock_gettime(clocks[i], &now);
        double now_ms = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
        ms[i] = (now_ms - before[i]) / count;
        before[i] = now_ms;
    }
    if (what) {
        printf("%-34s %9.2f ms, %9.2f ms of CPU\n", what, ms[0], ms[1]);
    }
}

static void put_map(yonder_world *world, const char *folder) {
    char *path = sqlite3_mprintf("%s/map.sqlite", folder);
    sqlite3 *map = nullptr;
    sqlite3_stmt *rows = nullptr;
    sqlite3_open_v2(path, &map, SQLITE_OPEN_READONLY, nullptr);
    snprintf(error.message, sizeof error.message, "%s: cannot be read", path);
    must(sqlite3_prepare_v2(map, "SELECT pos + 0x800800800, data FROM blocks", -1, &rows,
                            nullptr) == SQLITE_OK);
    while (sqlite3_step(rows) == SQLITE_ROW) {
        int64_t key = sqlite3_column_int64(rows, 0);
        yonder_block_position at = {(int)(key & 4095) - 2048, (int)(key >> 12 & 4095) - 2048,
                                    (int)(key >> 24) - 2048};
        const void *data = sqlite3_column_blob(rows, 1);
        size_t size = (size_t)sqlite3_column_bytes(rows, 1);
        must(yonder_world_put_mapblock(world, at, data, size, &error));
    }
    sqlite3_finalize(rows);
    sqlite3_close(map);
    sqlite3_free(path);
}

static void look_and_edit(yonder_world *world) {
    enum { FRAMES = 200, EDITS = 20 };
    yonder_camera camera = {.eye = {0, 80, 0}, .pitch_degrees = -10, .far_nodes = 1024};
    yonder_view *view = yonder_view_create(world, nullptr, &error);
    yonder_frame frame;
    must(view && yonder_view_complete(view, &camera, &frame, &error));
    lap("the first complete view", 1);
    for (int i = 0; i < FRAMES; i++) {
        camera.yaw_degrees += 360.0 / FRAMES;
        must(yonder_view_update(view, &camera, &frame, &error));
    }
    lap("an update, while turning", FRAMES);
    static uint16_t ids[YONDER_BLOCK_NODES];
    must(yonder_world_define(world, 0, &(yonder_node_desc){.name = "bench:stone"}, &error) &&
         yonder_world_define(world, 1, &(yonder_node_desc){.name = "bench:brick"}, &error));
    for (int i = 0; i < EDITS; i++) {
        ids[i] = 1;
        must(yonder_world_put_nodes(world, (yonder_block_position){0, 1, 1},
                                    &(yonder_nodes){.ids = ids}, &error) &&
             yonder_world_commit(world, &error) &&
             yonder_view_complete(view, &camera, &frame, &error));
    }
    lap("an edit, until it is drawn", EDITS);
    yonder_view_destroy(view);
}

int main(int count, char **arguments) {
    snprintf(error.message, sizeof error.message, "usage: library-bench WORLD EMPTY_CACHE_FOLDER");
    must(count == 3);
    lap(nullptr, 1);
    for (int i = 0; i < 2; i++) {
        yonder_open_desc desc = {.path = arguments[1], .cache_folder = arguments[2]};
        yonder_world *world = yonder_world_open(&desc, &error);
        must(world);
        yonder_world_destroy(world);
        lap(i == 0 ? "opening it for the first time" : "opening it again", 1);
    }
    yonder_world *world = yonder_world_create(nullptr, &error);
    must(world);
    put_map(world, arguments[1]);
    must(yonder_world_commit(world, &error));
    lap("putting and committing its blocks", 1);
    look_and_edit(world);
    printf("%llu blocks read\n", (unsigned long long)yonder_world_count(world).blocks_read);
    yonder_world_destroy(world);
}

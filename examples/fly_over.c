/* Flies north over a Luanti world at 60 frames a second, as an engine's main loop would, and prints
 * what it would draw.
 *
 *     cc fly_over.c $(pkg-config --cflags --libs yonder) && ./a.out ~/.minetest/worlds/mine */
#include <yonder/yonder.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

enum { FRAMES = 120 };

static size_t count_quads(const yonder_draw *draws, size_t count) {
    size_t quads = 0;
    for (size_t i = 0; i < count; i++) {
        quads += draws[i].quad_count; /* an engine would draw these, from draws[i].handle */
    }
    return quads;
}

static void report(const yonder_camera *camera, const yonder_frame *frame) {
    printf("z %4.0f: %zu opaque quads, %zu translucent, %zu meshes to come\n", camera->eye[2],
           count_quads(frame->opaque, frame->opaque_count),
           count_quads(frame->translucent, frame->translucent_count), frame->waiting);
}

static bool fly(yonder_view *view, yonder_error *error) {
    yonder_camera camera = {.eye = {0, 100, -FRAMES}, .pitch_degrees = -20, .far_nodes = 2048};
    yonder_frame frame;
    for (int number = 0; number < FRAMES; number++) {
        if (!yonder_view_update(view, &camera, &frame, error)) {
            return false;
        }
        if (number % 20 == 0) {
            report(&camera, &frame);
        }
        camera.eye[2] += 1;
        thrd_sleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL);
    }
    if (!yonder_view_complete(view, &camera, &frame, error)) {
        return false;
    }
    report(&camera, &frame);
    return true;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: fly_over WORLD\n", stderr);
        return 2;
    }
    yonder_error error;
    yonder_world *world = yonder_world_open(&(yonder_open_desc){.path = arguments[1]}, &error);
    yonder_view *view = world ? yonder_view_create(world, NULL, &error) : NULL;
    bool ok = view && fly(view, &error);
    yonder_material material;
    for (unsigned n = YONDER_DARKNESS + 1; yonder_world_material(world, n, &material); n++) {
        printf("#%06x %s\n", material.colour, material.name);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    yonder_view_destroy(view);
    yonder_world_destroy(world);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

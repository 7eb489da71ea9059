/* Makes terraced pyramids in a lake, and writes them as an OBJ file with the detail that a camera
 * at one corner would want.
 *
 *     cc blocks_to_obj.c $(pkg-config --cflags --libs yonder) && ./a.out > pyramids.obj */
#include <yonder/yonder.h>

#include <stdio.h>
#include <stdlib.h>

enum { AIR, SAND, WATER };
enum { WIDTH_BLOCKS = 32, HEIGHT_BLOCKS = 3, WATER_LEVEL = 8 };

static const yonder_node_desc kinds[] = {
    [AIR] = {.name = "air", .node_class = YONDER_EMPTY},
    [SAND] = {.name = "sand", .node_class = YONDER_SOLID, .colour = 0xDBC98F},
    [WATER] = {.name = "water", .node_class = YONDER_LIQUID, .colour = 0x3366CC},
};

static uint16_t node_at(int x, int y, int z) {
    int from_x = abs(x % 128 - 64);
    int from_z = abs(z % 128 - 64);
    if (y <= 32 - (from_x > from_z ? from_x : from_z) / 2) {
        return SAND;
    }
    return y <= WATER_LEVEL ? WATER : AIR;
}

static bool fill(yonder_world *world, yonder_error *error) {
    bool ok = true;
    for (int id = AIR; ok && id <= WATER; id++) {
        ok = yonder_world_define(world, (uint16_t)id, &kinds[id], error);
    }
    for (int n = 0; ok && n < WIDTH_BLOCKS * WIDTH_BLOCKS * HEIGHT_BLOCKS; n++) {
        yonder_block_position at = {n % WIDTH_BLOCKS, n / WIDTH_BLOCKS / WIDTH_BLOCKS,
                                    n / WIDTH_BLOCKS % WIDTH_BLOCKS};
        uint16_t ids[YONDER_BLOCK_NODES];
        for (int i = 0; i < YONDER_BLOCK_NODES; i++) {
            ids[i] = node_at(16 * at.x + i % 16, 16 * at.y + i / 16 % 16, 16 * at.z + i / 256);
        }
        ok = yonder_world_put_nodes(world, at, &(yonder_nodes){.ids = ids}, error);
    }
    return ok && yonder_world_commit(world, error);
}

/* An engine would upload these, and return its buffer. */
static void *make_vertices(void *context, const yonder_mesh *mesh) {
    (void)context;
    size_t count = yonder_mesh_describe(mesh).quad_count;
    yonder_vertex *vertices = calloc(4 * count, sizeof *vertices);
    if (!vertices) {
        abort();
    }
    yonder_mesh_triangles(mesh, &(yonder_triangles){.vertices = vertices, .room_quads = count});
    return vertices;
}

static void free_vertices(void *context, const yonder_mesh *mesh, void *vertices) {
    (void)context;
    (void)mesh;
    free(vertices);
}

/* OBJ is right-handed, so Z is mirrored, and the corners go the other way round. */
static void write_draw(const yonder_draw *draw) {
    yonder_mesh_info info = yonder_mesh_describe(draw->mesh);
    const yonder_vertex *vertices = draw->handle;
    printf("g level%d\n", info.level);
    for (size_t i = 0; i < 4 * (size_t)draw->quad_count; i++) {
        const yonder_vertex *v = &vertices[4 * (size_t)draw->first_quad + i];
        printf("v %g %g %g %.2f %.2f %.2f\n", info.origin[0] + v->position[0],
               info.origin[1] + v->position[1], -(info.origin[2] + v->position[2]),
               v->colour[0] / 255.0, v->colour[1] / 255.0, v->colour[2] / 255.0);
        if (i % 4 == 3) {
            puts("f -1 -2 -3 -4");
        }
    }
}

int main(void) {
    yonder_error error;
    yonder_view_desc desc = {.mesh_created = make_vertices, .mesh_destroyed = free_vertices};
    yonder_camera camera = {.eye = {0, 40, 0}, .detail_pixels = 8, .all_round = true};
    yonder_frame frame;
    yonder_world *world = yonder_world_create(NULL, &error);
    yonder_view *view =
        world && fill(world, &error) ? yonder_view_create(world, &desc, &error) : NULL;
    bool ok = view && yonder_view_complete(view, &camera, &frame, &error);
    for (size_t i = 0; ok && i < frame.opaque_count; i++) {
        write_draw(&frame.opaque[i]);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    yonder_view_destroy(view);
    yonder_world_destroy(world);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* libyonder, through its public calls. */
#include "base/table.h"
#include "support/maps.h"

#include <yonder/yonder.h>

#include <math.h>
#include <pthread.h>

static yonder_error error;

#define assert_done(result) assert_ok(result, error)

static void assert_refused(bool succeeded, const char *part) {
    assert_false(succeeded);
    assert_mentions(error.message, part);
    error = (yonder_error){};
}

/* Worlds */

static const int hills_first[3] = {-5, -2, -5};
static const int hills_end[3] = {5, 4, 5};

static yonder_world *create_world(void) {
    yonder_world *world = yonder_world_create(&(yonder_world_desc){.threads = 2}, &error);
    assert_done(world);
    for (int id = 0; id < TEST_NODES; id++) {
        yonder_node_desc node = {.name = test_node_names[id]};
        assert_done(yonder_world_define(world, (uint16_t)id, &node, &error));
    }
    return world;
}

static void put_block(yonder_world *world, landscape *land, yonder_block_position at,
                      bool serialised) {
    test_block block = {};
    uint16_t ids[YONDER_BLOCK_NODES];
    for (int i = 0; i < YONDER_BLOCK_NODES; i++) {
        ids[i] = block.nodes[i] = (uint8_t)land(16 * at.x + i % 16, 16 * at.y + i / 16 % 16,
                                                16 * at.z + i / 256, &block.param1[i]);
    }
    yd_bytes bytes = serialised ? encode_block(&block) : (yd_bytes){};
    yonder_nodes nodes = {ids, block.param1, block.param2};
    assert_done(serialised ? yonder_world_put_mapblock(world, at, bytes.items, bytes.count, &error)
                           : yonder_world_put_nodes(world, at, &nodes, &error));
    free(bytes.items);
}

static yonder_world *create_land(landscape *land, const int first[3], const int end[3],
                                 bool serialised) {
    yonder_world *world = create_world();
    for (int z = first[2]; z < end[2]; z++) {
        for (int y = first[1]; y < end[1]; y++) {
            for (int x = first[0]; x < end[0]; x++) {
                put_block(world, land, (yonder_block_position){x, y, z}, serialised);
            }
        }
    }
    assert_done(yonder_world_commit(world, &error));
    return world;
}

static test_node tower(int, int y, int, uint8_t *light) {
    *light = y < 60 ? 0 : 15;
    return y < 60 ? STONE : AIR;
}

/* An engine, which keeps each mesh's quads as its handle */

typedef struct engine {
    yonder_world *world;
    yonder_view *view;
    yonder_frame frame;
    size_t meshes, destroyed;
} engine;

static void *upload(void *context, const yonder_mesh *mesh) {
    size_t count = yonder_mesh_describe(mesh).quad_count;
    yonder_quad *quads = YD_NEW(yonder_quad, count);
    assert_int_equal(yonder_mesh_quads(mesh, quads, count), count);
    ((engine *)context)->meshes++;
    return quads;
}

static void unload(void *context, const yonder_mesh *, void *quads) {
    ((engine *)context)->meshes--;
    ((engine *)context)->destroyed++;
    free(quads);
}

static void start(engine *game, yonder_world *world, size_t budget_bytes) {
    yonder_view_desc desc = {upload, unload, game, .threads = 2, .budget_bytes = budget_bytes};
    *game = (engine){.world = world, .view = yonder_view_create(world, &desc, &error)};
    assert_done(game->view);
}

static void stop(engine *game) {
    yonder_view_destroy(game->view);
    assert_int_equal(game->meshes, 0);
}

/* A quad that is drawn, in the world's coordinates. */
typedef struct face {
    double low[3], high[3];
    yonder_quad quad;
    yonder_material material;
    int level;
} face;

typedef YD_ARRAY(face) faces;

static void add_faces(const engine *game, const yonder_draw *draws, size_t count, faces *all) {
    for (const yonder_draw *draw = draws; count > 0; count--, draw++) {
        yonder_mesh_info info = yonder_mesh_describe(draw->mesh);
        assert_in_range(draw->first_quad + draw->quad_count, 1, info.quad_count);
        for (uint32_t i = 0; i < draw->quad_count; i++) {
            face made = {.quad = ((yonder_quad *)draw->handle)[draw->first_quad + i],
                         .level = info.level};
            assert_true(yonder_world_material(game->world, made.quad.material, &made.material));
            for (int axis = 0; axis < 3; axis++) {
                made.low[axis] = info.origin[axis] + made.quad.low[axis];
                made.high[axis] = info.origin[axis] + made.quad.high[axis];
            }
            YD_PUSH(*all, made);
        }
    }
}

static faces faces_of(const engine *game) {
    faces all = {};
    add_faces(game, game->frame.opaque, game->frame.opaque_count, &all);
    add_faces(game, game->frame.translucent, game->frame.translucent_count, &all);
    return all;
}

static faces look(engine *game, const yonder_camera *camera) {
    assert_done(yonder_view_complete(game->view, camera, &game->frame, &error));
    assert_int_equal(game->frame.waiting, 0);
    return faces_of(game);
}

static const yonder_camera overview = {
    .eye = {-70, 50, -70}, .detail_pixels = 16, .all_round = true};

/* It does not depend on their order, or on the numbers of materials. */
static uint64_t digest(engine *game) {
    faces all = look(game, &overview);
    uint64_t sum = 0;
    for (size_t i = 0; i < all.count; i++) {
        const face *f = &all.items[i];
        char *text =
            yd_format("%g %g %g %g %g %g %d %d %s", f->low[0], f->low[1], f->low[2], f->high[0],
                      f->high[1], f->high[2], f->quad.side, f->quad.light, f->material.name);
        sum += yd_key_of_text(yd_string_of(text));
        free(text);
    }
    free(all.items);
    return sum;
}

/* Destroys the world. */
static uint64_t digest_of_world(yonder_world *world) {
    engine game;
    start(&game, world, 0);
    yonder_world_destroy(world); /* which the view outlives */
    uint64_t sum = digest(&game);
    stop(&game);
    return sum;
}

/* The first face that a ray meets, from in front or from behind. */
static const face *cast(const faces *all, const double from[3], const double way[3]) {
    const face *nearest = nullptr;
    double least = INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        const face *f = &all->items[i];
        int normal = f->quad.side / 2;
        bool is_back = (way[normal] > 0) == (f->quad.side % 2 == 1);
        double along = (f->low[normal] - from[normal]) / way[normal];
        bool hits = along > 0 && along + is_back * 1e-6 < least;
        for (int axis = 0; hits && axis < 3; axis++) {
            double at = from[axis] + along * way[axis];
            hits = axis == normal || (at >= f->low[axis] && at <= f->high[axis]);
        }
        if (hits) {
            least = along + is_back * 1e-6;
            nearest = f;
        }
    }
    return nearest;
}

static const char *name_under(const faces *all, double x, double z) {
    const face *hit = cast(all, (double[]){x, 500, z}, (double[]){0, -1, 0});
    return hit ? hit->material.name : "nothing";
}

/* Tests */

TEST(arrays_mapblocks_and_a_folder_give_the_same_meshes) {
    yonder_open_desc desc = {scratch_path("hills"), scratch_path("cache"), 2};
    test_map map = create_map(desc.path, false);
    put_landscape(&map, rolling_hills, hills_first, hills_end);
    yonder_world *world = yonder_world_open(&desc, &error);
    assert_done(world);
    assert_int_equal(yonder_world_count(world).blocks_read, 600);
    engine game;
    start(&game, world, 0);
    uint64_t expected = digest(&game);
    assert_true(expected != 0 && game.frame.translucent_count > 0);
    for (int serialised = 0; serialised < 2; serialised++) {
        assert_int_equal(
            digest_of_world(create_land(rolling_hills, hills_first, hills_end, serialised)),
            expected);
    }

    put_landscape(&map, tower, (int[]){0, 3, 0}, (int[]){1, 4, 1});
    sqlite3_close(map.db);
    assert_done(yonder_world_commit(world, &error));
    faces all = look(&game, &overview);
    assert_string_equal(name_under(&all, 8.2, 8.2), test_node_names[STONE]);
    free(all.items);
    assert_refused(yonder_world_remove_block(world, (yonder_block_position){}, &error),
                   "only be read");
    assert_refused(yonder_world_define(world, 0, &(yonder_node_desc){.name = "a"}, &error),
                   "only be read");
    stop(&game);
    yonder_world_destroy(world);
}

TEST(edits_and_removals_end_where_a_new_world_would) {
    const int first[3] = {-5, -2, -2};
    const int end[3] = {1, 4, 1};
    yonder_world *world = create_land(rolling_hills, first, end, false);
    engine game;
    start(&game, world, 0);
    uint64_t before = digest(&game);
    const yonder_block_position inside = {-4, 3, -1};
    const yonder_block_position far_off = {40, 3, 40};
    put_block(world, tower, inside, false);
    put_block(world, tower, far_off, true);
    assert_int_equal(digest(&game), before); /* until it is committed */
    assert_done(yonder_world_commit(world, &error));

    yonder_world *twin = create_land(rolling_hills, first, end, false);
    put_block(twin, tower, inside, false);
    put_block(twin, tower, far_off, false);
    assert_done(yonder_world_commit(twin, &error));
    assert_int_not_equal(digest(&game), before);
    assert_int_equal(digest(&game), digest_of_world(twin));

    put_block(world, rolling_hills, inside, true);
    assert_done(yonder_world_remove_block(world, far_off, &error));
    assert_done(yonder_world_remove_block(world, (yonder_block_position){-2048, 2047, 0}, &error));
    assert_done(yonder_world_commit(world, &error));
    assert_int_equal(digest(&game), before);

    for (int i = 0; i < 6 * 6 * 3; i++) {
        yonder_block_position at = {first[0] + i % 6, first[1] + i / 6 % 6, first[2] + i / 36};
        assert_done(yonder_world_remove_block(world, at, &error));
    }
    assert_done(yonder_world_commit(world, &error));
    assert_int_equal(digest(&game), 0);
    stop(&game);
    yonder_world_destroy(world);
}

static test_node ridges(int x, int y, int z, uint8_t *light) {
    bool is_ground = y < 4 + abs((x + 1000) % 37 - 18) + abs((z + 1000) % 23 - 11) / 2;
    *light = is_ground ? 0 : 15;
    return is_ground ? STONE : AIR;
}

/* A ray at a point under the ground meets the front of a face, unless there is a crack. */
static int count_cracks(const faces *all, const yonder_camera *camera, int rays) {
    const double *eye = camera->eye;
    int cracks = 0;
    for (int i = 0; i < rays; i++) {
        double ahead = 40 + chance(20000) / 100.03;
        double way[3] = {(chance(2001) - 1000) / 4001.0 * fmin(ahead, 100), 1 - eye[1], ahead};
        const face *hit = cast(all, eye, way);
        cracks += !hit || (way[hit->quad.side / 2] > 0) == (hit->quad.side % 2 == 1);
    }
    return cracks;
}

static void remove_seams(faces *all) {
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        all->items[kept] = all->items[i];
        kept += !all->items[i].quad.is_seam;
    }
    all->count = kept;
}

TEST(no_frame_has_a_crack_between_levels) {
    yonder_world *world = create_land(ridges, (int[]){-2, 0, 0}, (int[]){2, 2, 20}, false);
    seed_chance(1);
    for (int all_round = 0; all_round < 2; all_round++) {
        engine game;
        start(&game, world, 0);
        yonder_camera camera = {.eye = {0.3, 45, 0.1},
                                .pitch_degrees = -25,
                                .detail_pixels = 24,
                                .all_round = all_round};
        faces all = look(&game, &camera);
        unsigned levels = 0;
        for (size_t i = 0; i < all.count; i++) {
            levels |= 1U << all.items[i].level;
        }
        assert_true(__builtin_popcount(levels) >= 4);
        assert_int_equal(count_cracks(&all, &camera, 1000), 0);
        remove_seams(&all);
        assert_true(count_cracks(&all, &camera, 1000) > 0);
        free(all.items);
        for (int frame = 0; frame < 30; frame++) { /* with no waiting */
            camera.eye[2] += 2;
            assert_done(yonder_view_update(game.view, &camera, &game.frame, &error));
            all = faces_of(&game);
            assert_int_equal(count_cracks(&all, &camera, 40), 0);
            free(all.items);
        }
        stop(&game);
    }
    yonder_world_destroy(world);
}

TEST(a_small_budget_costs_detail_and_every_mesh_is_given_back) {
    yonder_world *world = create_land(ridges, (int[]){-2, 0, 0}, (int[]){2, 2, 20}, false);
    engine game;
    start(&game, world, 200'000);
    for (int z = 0; z <= 60; z += 20) {
        yonder_camera camera = {.eye = {0.3, 45, z}, .pitch_degrees = -25};
        faces all = look(&game, &camera);
        assert_int_equal(count_cracks(&all, &camera, 100), 0);
        assert_true(all.items[all.count - 1].level > 0);
        free(all.items);
    }
    assert_true(game.destroyed > 0);
    stop(&game);
    yonder_world_destroy(world);
}

static void check_triangles(const yonder_draw *draw, const yonder_world *world) {
    size_t count = yonder_mesh_describe(draw->mesh).quad_count;
    yonder_triangles out = {YD_NEW(yonder_vertex, 4 * count), YD_NEW(uint32_t, 6 * count),
                            count - 1, 0};
    assert_int_equal(yonder_mesh_triangles(draw->mesh, &out), 0);
    assert_int_equal(yonder_mesh_quads(draw->mesh, draw->handle, count - 1), 0);
    out.room_quads++;
    assert_int_equal(yonder_mesh_triangles(draw->mesh, &out), count);
    for (size_t i = 0; i < 2 * count; i++) {
        const yonder_quad *quad = &((const yonder_quad *)draw->handle)[i / 2];
        const yonder_vertex *a = &out.vertices[out.indices[3 * i]];
        const float *b = out.vertices[out.indices[3 * i + 1]].position;
        const float *c = out.vertices[out.indices[3 * i + 2]].position;
        int u = (quad->side / 2 + 1) % 3;
        int v = (quad->side / 2 + 2) % 3;
        const float *at = a->position;
        assert_close((b[u] - at[u]) * (c[v] - at[v]) - (b[v] - at[v]) * (c[u] - at[u]),
                     (quad->side % 2 ? 1 : -1) * (quad->high[u] - quad->low[u]) *
                         (quad->high[v] - quad->low[v]),
                     0);
        yonder_material material;
        assert_true(yonder_world_material(world, a->material, &material));
        assert_int_equal(a->colour[0] << 16 | a->colour[1] << 8 | a->colour[2], material.colour);
        assert_int_equal(a->colour[3] < 255, material.translucent);
        assert_true(a->material == quad->material && a->light == quad->light &&
                    a->is_seam == quad->is_seam);
    }
    float tight =
        out.vertices[0].position[0] + out.vertices[0].position[1] + out.vertices[0].position[2];
    out.overlap_cells = 0.25F;
    yonder_mesh_triangles(draw->mesh, &out);
    const float *loose = out.vertices[0].position;
    assert_close(tight - loose[0] - loose[1] - loose[2], 0.5, 0);
    free(out.vertices);
    free(out.indices);
}

TEST(quads_and_triangles_say_what_was_put_in) {
    static const yonder_node_desc kinds[] = {
        {"void", YONDER_EMPTY, .colour = 0},
        {"twin", YONDER_SOLID, .colour = 0x102030},
        {"water twin", YONDER_SOLID, 0x102030, .keeps_param2 = true},
        {"oil", YONDER_LIQUID, 0x405060, .translucent = true},
        {"stone flower", YONDER_PLANT, .colour = 0x708090},
    };
    yonder_world *world = yonder_world_create(nullptr, nullptr);
    static uint16_t ids[YONDER_BLOCK_NODES];
    static uint8_t light[YONDER_BLOCK_NODES];
    static uint8_t param2[YONDER_BLOCK_NODES];
    for (int i = 0; i < YONDER_BLOCK_NODES; i++) {
        ids[i] = (uint16_t)(65535 - (i / 16 % 16 == 0 ? 1 + i % 16 / 4 : 0));
        light[i] = 0x5C;
        param2[i] = i / 256 < 8 ? 7 : 9;
    }
    for (size_t i = 0; i < YD_COUNT(kinds); i++) {
        assert_done(yonder_world_define(world, (uint16_t)(65535 - i), &kinds[i], &error));
    }
    yonder_block_position at = {1900, -1900, 0};
    assert_done(yonder_world_put_nodes(world, at, &(yonder_nodes){ids, light, param2}, &error));
    assert_done(yonder_world_commit(world, &error));
    engine game;
    start(&game, world, 0);
    faces all = look(&game, &(yonder_camera){.eye = {30400.25, -30390, 0}, .all_round = true});
    assert_close(game.frame.opaque[0].offset[0], -0.75, 0);
    for (int i = 0; i < 8; i++) {
        const double from[] = {30401 + 4 * (i % 4), 0, i < 4 ? 2 : 12};
        const face *hit = cast(&all, from, (double[]){0, -1, 0});
        assert_int_equal(hit == nullptr, i % 4 == 3);
        if (hit) {
            const yonder_node_desc *kind = &kinds[1 + i % 4];
            assert_string_equal(hit->material.name, kind->name);
            assert_int_equal(hit->material.id, 65534 - i % 4);
            assert_int_equal(hit->material.colour, kind->colour);
            assert_int_equal(hit->material.translucent, kind->translucent);
            assert_int_equal(hit->material.param2, kind->keeps_param2 * (i < 4 ? 7 : 9));
            assert_int_equal(hit->quad.light, 0x5C);
            assert_int_equal(hit->quad.side, YONDER_PLUS_Y);
            assert_close(hit->high[1], -30399.5, 0);
        }
    }
    check_triangles(&game.frame.opaque[0], world);
    assert_int_equal(game.frame.translucent_count > 0, true);
    free(all.items);
    stop(&game);
    yonder_world_destroy(world);
}

static void *keep_editing(void *world) {
    static uint16_t ids[YONDER_BLOCK_NODES];
    bool ok = true;
    for (int i = 0; ok && i < 20; i++) {
        char *name = yd_format("brick%d", i);
        ids[256 * (i % 16)] = (uint16_t)(100 + i);
        ok = yonder_world_define(world, (uint16_t)(100 + i), &(yonder_node_desc){.name = name},
                                 nullptr) &&
             yonder_world_put_nodes(world, (yonder_block_position){-4, 2, -4},
                                    &(yonder_nodes){.ids = ids}, nullptr) &&
             yonder_world_commit(world, nullptr);
        free(name);
    }
    return ok ? world : nullptr;
}

TEST(views_follow_commits_from_another_thread) {
    yonder_world *world = create_land(ridges, (int[]){-6, 0, -6}, (int[]){-2, 2, -2}, false);
    engine games[2];
    start(&games[0], world, 0);
    start(&games[1], world, 0);
    digest(&games[1]);
    pthread_t editor;
    void *result = nullptr;
    assert_int_equal(pthread_create(&editor, nullptr, keep_editing, world), 0);
    while (pthread_tryjoin_np(editor, &result) != 0) {
        digest(&games[0]);
    }
    assert_non_null(result);
    uint64_t expected = digest_of_world(world);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(digest(&games[i]), expected);
        stop(&games[i]);
    }
}

TEST(damaged_mapblocks_are_counted_and_unknown) {
    yonder_world *world = create_world();
    test_block block = {.nodes = {STONE}};
    yd_bytes bytes = encode_block(&block);
    for (size_t size = 1; size < bytes.count; size++) {
        yonder_block_position at = {(int)size, 0, 0};
        assert_done(yonder_world_put_mapblock(world, at, bytes.items, size, &error));
    }
    assert_done(yonder_world_commit(world, &error));
    assert_int_equal(yonder_world_count(world).blocks_damaged, bytes.count - 1);
    assert_int_equal(digest_of_world(world), 0);
    free(bytes.items);
}

TEST(each_misuse_of_a_world_has_its_message) {
    static uint16_t ids[YONDER_BLOCK_NODES] = {[77] = 999};
    const yonder_block_position here = {};
    assert_refused(yonder_world_create(&(yonder_world_desc){.threads = -1}, &error), "threads");
    assert_refused(yonder_world_open(nullptr, &error), "yonder_world_open: there is no path");
    assert_refused(yonder_world_open(&(yonder_open_desc){"a", .threads = 257}, &error), "threads");
    assert_refused(yonder_world_open(&(yonder_open_desc){.path = scratch_path("absent")}, &error),
                   "absent");
    assert_refused(yonder_world_open(
                       &(yonder_open_desc){.path = scratch_file("a.oar", "no map at all")}, &error),
                   "a.oar");
    assert_refused(yonder_world_commit(nullptr, &error), "yonder_world_commit: the world is null");
    assert_refused(yonder_world_remove_block(nullptr, here, &error), "null");
    assert_false(yonder_world_commit(nullptr, nullptr));

    yonder_world *world = create_world();
    char *long_name = yd_format("%256s", "");
    const struct {
        yonder_node_desc node;
        const char *part;
    } nodes[] = {
        {{}, "name"},
        {{.name = ""}, "name"},
        {{.name = long_name}, "255"},
        /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange) */
        {{"a", .node_class = YONDER_SOLID + 1}, "node_class"},
        {{"a", .colour = 0xFF000000}, "colour"},
        {{"a", .translucent = true, .glows = true}, "both"},
        {{.name = test_node_names[STONE]}, "defined already"},
    };
    for (size_t i = 0; i < YD_COUNT(nodes); i++) {
        assert_refused(yonder_world_define(world, 99, &nodes[i].node, &error), nodes[i].part);
    }
    free(long_name);
    assert_refused(yonder_world_define(world, 99, nullptr, &error), "name");
    assert_refused(yonder_world_define(world, STONE, &(yonder_node_desc){.name = "a"}, &error),
                   "id 1");
    assert_refused(yonder_world_put_nodes(world, here, nullptr, &error), "no ids");
    assert_refused(yonder_world_put_nodes(world, here, &(yonder_nodes){.ids = ids}, &error),
                   "node 77 has id 999");
    assert_refused(yonder_world_put_mapblock(world, here, nullptr, 1, &error), "1 byte");
    assert_refused(yonder_world_put_mapblock(world, here, ids, SIZE_MAX, &error), "64 MiB");
    assert_refused(
        yonder_world_put_mapblock(world, (yonder_block_position){0, 2048, 0}, ids, 1, &error),
        "2047");
    assert_refused(
        yonder_world_remove_block(world, (yonder_block_position){INT32_MIN, 0, 0}, &error), "2047");
    assert_done(yonder_world_commit(world, &error));
    assert_int_equal(yonder_world_count(world).blocks_read, 0);

    yonder_material material;
    assert_true(yonder_world_material(world, YONDER_DARKNESS, &material) && !material.name[0]);
    assert_false(yonder_world_material(world, 1, &material) ||
                 yonder_world_material(world, 0, nullptr) ||
                 yonder_world_material(nullptr, 0, &material));
    yonder_world_destroy(world);
    yonder_world_destroy(nullptr);
}

TEST(each_misuse_of_a_view_has_its_message) {
    yonder_world *world = create_land(ridges, (int[]){0, 0, 0}, (int[]){2, 2, 2}, false);
    assert_refused(yonder_view_create(nullptr, nullptr, &error), "the world is null");
    assert_refused(yonder_view_create(world, &(yonder_view_desc){.threads = 257}, &error),
                   "threads");
    yonder_view *view = yonder_view_create(world, nullptr, nullptr);
    yonder_frame frame;
    const struct {
        yonder_camera camera;
        const char *part;
    } cameras[] = {
        {{.eye = {0, NAN, 0}}, "eye"},          {{.eye = {0, 0, -1e6}}, "eye"},
        {{.yaw_degrees = INFINITY}, "yaw"},     {{.pitch_degrees = 91}, "pitch"},
        {{.fov_degrees = 180}, "fov"},          {{.height = -1}, "height"},
        {{.far_nodes = INFINITY}, "far_nodes"}, {{.detail_pixels = -1}, "detail_pixels"},
    };
    for (size_t i = 0; i < YD_COUNT(cameras); i++) {
        assert_refused(yonder_view_update(view, &cameras[i].camera, &frame, &error),
                       cameras[i].part);
        assert_int_equal(frame.opaque_count, 0);
    }
    assert_refused(yonder_view_update(nullptr, &overview, &frame, &error), "yonder_view_update: ");
    assert_refused(yonder_view_complete(view, nullptr, &frame, &error), "yonder_view_complete: ");
    assert_refused(yonder_view_update(view, &overview, nullptr, &error), "null");

    const yonder_camera extremes[] = {
        {.eye = {1e5, -1e5, 1e5}, .yaw_degrees = 1e300, .far_nodes = 1e6},
        {.eye = {9, 2, 9}, .fov_degrees = 170, .width = 1, .height = 1, .detail_pixels = 256},
        {.eye = {9, 99, 9}, .pitch_degrees = -90, .fov_degrees = 1, .detail_pixels = 1e-300},
    };
    for (size_t i = 0; i < YD_COUNT(extremes); i++) {
        assert_done(yonder_view_complete(view, &extremes[i], &frame, &error));
    }
    assert_true(frame.opaque_count > 0);
    assert_int_equal(yonder_mesh_describe(nullptr).quad_count +
                         yonder_mesh_quads(nullptr, nullptr, 9) +
                         yonder_mesh_triangles(frame.opaque[0].mesh, nullptr),
                     0);
    yonder_view_destroy(view);
    yonder_view_destroy(nullptr);
    yonder_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_mapblocks_and_a_folder_give_the_same_meshes),
        cmocka_unit_test(edits_and_removals_end_where_a_new_world_would),
        cmocka_unit_test(no_frame_has_a_crack_between_levels),
        cmocka_unit_test(a_small_budget_costs_detail_and_every_mesh_is_given_back),
        cmocka_unit_test(quads_and_triangles_say_what_was_put_in),
        cmocka_unit_test(views_follow_commits_from_another_thread),
        cmocka_unit_test(damaged_mapblocks_are_counted_and_unknown),
        cmocka_unit_test(each_misuse_of_a_world_has_its_message),
        cmocka_unit_test(each_misuse_of_a_view_has_its_message),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

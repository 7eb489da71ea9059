/* Models in each format, whole and damaged. */
#include "base/confine.h"
#include "base/writer.h"
#include "looks/model.h"
#include "support/bitmaps.h"

#include <fcntl.h>
#include <unistd.h>

#define GAME "/usr/share/games/minetest/games/minetest_game/mods/"

static yd_error error;

static yd_facets read_model(const char *name, yd_string content) {
    yd_facets model = {};
    assert_ok(yd_model_read(yd_string_of(name), content, &model, &error), error);
    return model;
}

static void assert_refused(const char *name, const char *content, const char *cause) {
    yd_facets model = {};
    assert_false(yd_model_read(yd_string_of(name), yd_string_of(content), &model, &error));
    assert_int_equal(model.count, 0);
    assert_mentions(error.message, name);
    assert_mentions(error.message, cause);
}

static double tidy(float value) { return round(value * 1000.0) / 1000 + 0.0; }

/* Releases the model, which must be one facet: "slot | x y z u v | ... | normal". */
static void assert_facet(yd_facets model, const char *expected) {
    assert_int_equal(model.count, 1);
    const yd_facet *facet = model.items;
    char text[512];
    FILE *out = yd_must(fmemopen(text, sizeof text, "w"));
    fprintf(out, "%d", facet->slot);
    for (int i = 0; i < 4; i++) {
        const yd_corner *corner = &facet->corners[i];
        fprintf(out, " | %g %g %g %g %g", tidy(corner->at[0]), tidy(corner->at[1]),
                tidy(corner->at[2]), tidy(corner->uv[0]), tidy(corner->uv[1]));
    }
    fprintf(out, " | %g %g %g", tidy(facet->normal[0]), tidy(facet->normal[1]),
            tidy(facet->normal[2]));
    fclose(out);
    assert_string_equal(text, expected);
    free(model.items);
}

/* obj */

#define SQUARE "v 0 0 3\nv 1 0 3\nv 1 2 3\nv 0 2 3\n"
#define FACE "f 1 2 3\n"

static const char OBJ[] = "mtllib gone.mtl\n" SQUARE "vt 0 0\nvt 1 0\nvt 1 .75\nvt 0 .75\n"
                          "f 1/1 2/2 3/3 -1/-1\n";

TEST(an_obj_is_mirrored_in_x_and_keeps_its_quads) {
    const char *quad = "0 | -1 2 3 1 0.25 | -1 0 3 1 1 | 0 0 3 0 1 | 0 2 3 0 0.25 | 0 0 1";
    assert_facet(read_model("a.obj", yd_string_of(OBJ)), quad);
    const char *untidy = "\xEF\xBB\xBFv 0 0 3\r\n\r\n  v\t1 0 3 # two\r\nv 1 2 3\rv 0 2 3\r\n"
                         "vt 0 0\r\nvt 1 0\r\nvt 1 .75\r\nvt 0 .75\r\nf 1/1 2/2 3/3 4/4";
    assert_facet(read_model("A.OBJ", yd_string_of(untidy)), quad);
    assert_facet(read_model("a.obj", yd_string_of(SQUARE "vn 3 4 0\nf 1//1 2//1 3//1\n")),
                 "0 | 0 0 3 0 0 | -1 2 3 0 0 | -1 0 3 0 0 | -1 0 3 0 0 | -0.6 0.8 0");
}

static void assert_slots(const char *obj, const char *expected) {
    yd_facets model = read_model("a.obj", yd_string_of(obj));
    char slots[16] = "";
    for (size_t i = 0; i < model.count && i + 1 < sizeof slots; i++) {
        slots[i] = (char)('0' + model.items[i].slot);
    }
    assert_string_equal(slots, expected);
    free(model.items);
}

TEST(bent_quads_are_split_and_empty_faces_dropped) {
    assert_slots(SQUARE "v 0 2 4\nf 1 2 3 5\n", "00");
    assert_slots(SQUARE "f 1 2 2\n" FACE, "0");
}

TEST(an_objs_groups_choose_its_tiles) {
    assert_slots(SQUARE "o a\nusemtl a\n" FACE "o b\nusemtl b\n" FACE, "00");
    assert_slots(SQUARE FACE "g a\n" FACE "g unused\ng b\n" FACE "g a\n" FACE, "0121");
    assert_slots(SQUARE "g a\nusemtl m\n" FACE FACE "usemtl n\n" FACE "usemtl m\n" FACE, "0012");
    assert_slots(SQUARE "usemtl m\ng\n" FACE "g\n" FACE "g\n" FACE "g\n" FACE "g\n" FACE "g\n" FACE
                        "g\n" FACE,
                 "0123455");
}

/* x */

#define X_MODEL                                                                                    \
    "xof 0303txt 0032\nFrame Root { FrameTransformMatrix { 0,1,0,0,-1,0,0,0,0,0,1,0,0,0,5,1;; }\n" \
    "Mesh { 3; 0;0;0;,0;2;0;,1;0;0;; 1; 3;0,1,2;;\n"                                               \
    "MeshTextureCoords { 3; 0;0;,0;0.25;,1;0;; } } }\n"

TEST(an_x_is_moved_by_its_frames_and_in_tenths_if_animated) {
    assert_facet(read_model("a.x", yd_string_of(X_MODEL)),
                 "0 | 0 1 5 1 0 | 0 0 5 0 0 | -2 0 5 0 0.25 | -2 0 5 0 0.25 | 0 0 -1");
    const char *animated =
        X_MODEL "AnimationSet { Animation { {Root} AnimationKey { 2; 1; 0;3;7,7,7;;; } } }\n";
    assert_facet(
        read_model("a.x", yd_string_of(animated)),
        "0 | 0 0.1 0.5 1 0 | 0 0 0.5 0 0 | -0.2 0 0.5 0 0.25 | -0.2 0 0.5 0 0.25 | 0 0 -1");
}

/* glTF */

static const float GLTF_DATA[] = {0, 0, 0, 10, 0, 0, 0, 20, 0, /* uv */ 0, 0, 1, 0, 0, 0.25F};

/* Its image has been taken out, and it has no scene. */
static char *gltf_with(const char *buffer) {
    return yd_format(
        "{\"asset\": {\"version\": \"2.0\"}, \"buffers\": [{\"byteLength\": 60%s}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 60}], \"accessors\": ["
        "{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
        "{\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5126, \"count\": 3,"
        "\"type\": \"VEC2\"}], \"textures\": [{}, {}, {}],"
        "\"materials\": [{\"pbrMetallicRoughness\": {\"baseColorTexture\": {\"index\": 2}}}],"
        "\"meshes\": [{\"primitives\": [{\"material\": 0,"
        "\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 1}}]}], \"nodes\": ["
        "{\"mesh\": 0, \"translation\": [0, 0, 5]}, {\"children\": [0], \"scale\": [2, 1, 1]}]}",
        buffer);
}

static void add_glb_chunk(yd_bytes *glb, const char *type, const void *data, size_t size) {
    yd_write_u32(glb, __builtin_bswap32((uint32_t)size));
    yd_bytes_append(glb, type, 4);
    yd_bytes_append(glb, data, size);
}

static yd_bytes make_glb() {
    char *text = gltf_with("");
    yd_bytes glb = {};
    yd_bytes_append(&glb, "glTF\2\0\0\0\0\0\0\0", 12);
    add_glb_chunk(&glb, "JSON", text, strlen(text));
    add_glb_chunk(&glb, "BIN", GLTF_DATA, sizeof GLTF_DATA);
    free(text);
    return glb;
}

TEST(a_gltf_is_mirrored_in_z_and_its_texture_chooses_its_tile) {
    const char *triangle =
        "2 | 0 0 -0.5 0 0 | 0 2 -0.5 0 0.25 | 2 0 -0.5 1 0 | 2 0 -0.5 1 0 | 0 0 -1";
    yd_bytes glb = make_glb();
    assert_facet(read_model("a.glb", yd_string_of_bytes(&glb)), triangle);
    free(glb.items);
    char *text = gltf_with(", \"uri\": \"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAg"
                           "QQAAAAAAAAAAAAAAAAAAoEEAAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAIA+\"");
    assert_facet(read_model("a.gltf", yd_string_of(text)), triangle);
    free(text);
}

TEST(no_other_file_is_opened) {
    const char *path = scratch_path("data.bin");
    FILE *file = yd_must(fopen(path, "wb"));
    fwrite(GLTF_DATA, sizeof GLTF_DATA, 1, file);
    fclose(file);
    char *uri = yd_format(", \"uri\": \"%s\"", path);
    char *text = gltf_with(uri);
    assert_refused("a.gltf", text, "could not open");
    free(text);
    free(uri);
}

/* minetest_game's b3d */

static void assert_box(const char *path, size_t faces, const char *expected) {
    yd_bytes file = load_file(path);
    yd_facets model = read_model(path, yd_string_of_bytes(&file));
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 4 * model.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fminf(low[axis], model.items[i / 4].corners[i % 4].at[axis]);
            high[axis] = fmaxf(high[axis], model.items[i / 4].corners[i % 4].at[axis]);
        }
    }
    char *box = yd_format("%.2f %.2f %.2f to %.2f %.2f %.2f", tidy(low[0]), tidy(low[1]),
                          tidy(low[2]), tidy(high[0]), tidy(high[1]), tidy(high[2]));
    assert_string_equal(box, expected);
    assert_int_equal(model.count, faces);
    free(box);
    free(model.items);
    free(file.items);
}

TEST(a_b3d_is_in_nodes_unless_it_is_animated) {
    assert_box(GAME "doors/models/door_a.b3d", 6, "-0.50 -0.50 -0.50 to 0.50 1.50 -0.38");
    assert_box(GAME "player_api/models/character.b3d", 42, "-0.42 0.00 -0.23 to 0.42 1.70 0.23");
}

/* Bad input */

TEST(a_broken_model_names_the_cause) {
    assert_refused("a.stl", OBJ, "does not end in");
    assert_refused("a.obj", SQUARE, "no faces");
    assert_refused("a.obj", SQUARE "f 1 2 9\n", "out of range");
    assert_refused("a.obj", SQUARE "v 1e30 nan 0\nf 1 2 5\n", "out of range");
    assert_refused("a.gltf", "{\n[", "line 2");
    assert_refused("a.gltf", "{\"nodes\": [{\"children\": [1]}, {\"children\": [1]}]}", "tree");
    assert_refused("a.glb", "glTF", "cut short");
    assert_refused("a.x", OBJ, "not a DirectX model");
    assert_refused("a.b3d", OBJ, "B3D"); /* no other importer is tried */
}

TEST(faces_are_bounded) {
    yd_bytes obj = {};
    yd_bytes_append(&obj, SQUARE, strlen(SQUARE));
    for (int i = 0; i <= YD_MAX_MODEL_FACES; i++) {
        yd_bytes_append(&obj, FACE, strlen(FACE));
    }
    YD_PUSH(obj, '\0');
    assert_refused("a.obj", (const char *)obj.items, "more than 65536 faces");
    free(obj.items);
}

TEST(a_model_that_crashes_assimp_is_an_error) {
    yd_bytes x = {};
    yd_bytes_append(&x, X_MODEL, strlen(X_MODEL));
    for (int depth = 0; depth < 200'000; depth++) {
        yd_bytes_append(&x, "Frame a {\n", 10);
    }
    YD_PUSH(x, '\0');
    assert_refused("a.x", (const char *)x.items, "is damaged, or takes too much");
    free(x.items);
}

static void assert_read_or_explained(const char *name, yd_string content) {
    yd_facets model = {};
    error.message[0] = '\0';
    bool read = yd_model_read(yd_string_of(name), content, &model, &error);
    assert_true(read == (model.count > 0) && read == (error.message[0] == '\0'));
    for (size_t i = 0; i < model.count; i++) {
        const float *normal = model.items[i].normal;
        assert_true(fabsf(hypotf(hypotf(normal[0], normal[1]), normal[2]) - 1) < 1e-3F);
        assert_true(model.items[i].slot < YD_FIRST_SPECIAL_SLOT);
    }
    free(model.items);
}

/* Each try is a process, so these are samples. */
static void damage(const char *name, yd_string whole) {
    for (size_t round = 0; round < 30; round++) {
        assert_read_or_explained(name, (yd_string){whole.text, whole.length * round / 30});
        yd_bytes altered = altered_copy(whole);
        assert_read_or_explained(name, yd_string_of_bytes(&altered));
        free(altered.items);
    }
}

TEST(damaged_models_do_no_harm) {
    seed_chance(1);
    yd_bytes b3d = load_file(GAME "doors/models/door_a.b3d");
    yd_bytes glb = make_glb();
    damage("a.obj", yd_string_of(OBJ));
    damage("a.x", yd_string_of(X_MODEL));
    damage("a.b3d", yd_string_of_bytes(&b3d));
    damage("a.glb", yd_string_of_bytes(&glb));
    free(b3d.items);
    free(glb.items);
}

static bool crash(const void *, void *, yd_error *) { abort(); }

static bool spin(const void *, void *, yd_error *) {
    while (getpid() > 0) {
    }
    return true;
}

static bool hoard(const void *, void *result, yd_error *) {
    *(void **)result = yd_must(malloc(256 * YD_MIB));
    return true;
}

static bool open_a_file(const void *path, void *, yd_error *) { return open(path, O_RDONLY) >= 0; }

TEST(a_confined_task_that_breaks_a_limit_just_fails) {
    yd_confined_task *const tasks[] = {crash, spin, hoard, open_a_file};
    for (size_t i = 0; i < YD_COUNT(tasks); i++) {
        yd_confinement confinement = {.task = tasks[i],
                                      .context = scratch_file("readable", ""),
                                      .result_bytes = sizeof(void *),
                                      .memory_bytes = 64 * YD_MIB,
                                      .seconds = 1};
        assert_null(yd_confine(&confinement, &error));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_obj_is_mirrored_in_x_and_keeps_its_quads),
        cmocka_unit_test(bent_quads_are_split_and_empty_faces_dropped),
        cmocka_unit_test(an_objs_groups_choose_its_tiles),
        cmocka_unit_test(an_x_is_moved_by_its_frames_and_in_tenths_if_animated),
        cmocka_unit_test(a_gltf_is_mirrored_in_z_and_its_texture_chooses_its_tile),
        cmocka_unit_test(no_other_file_is_opened),
        cmocka_unit_test(a_b3d_is_in_nodes_unless_it_is_animated),
        cmocka_unit_test(a_broken_model_names_the_cause),
        cmocka_unit_test(faces_are_bounded),
        cmocka_unit_test(a_model_that_crashes_assimp_is_an_error),
        cmocka_unit_test(damaged_models_do_no_harm),
        cmocka_unit_test(a_confined_task_that_breaks_a_limit_just_fails),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* model_gltf.c: a glTF file as Luanti sees it. Every node is drawn, whichever scene it is in. A
 * primitive takes the tile with the number of its base colour's texture, or else its own number.
 * Models for Luanti come with their images taken out, which Assimp would refuse. */
#include "base/numbers.h"
#include "looks/model_parts.h"

#include <jansson.h>
#include <nettle/base64.h>

enum { MAX_DEPTH = 256, TRIANGLES_MODE = 4, FLOAT_COMPONENTS = 5126 };

typedef struct rewriting {
    json_t *source;
    json_t *nodes, *meshes, *roots; /* of the bare file */
    yd_error *error;
} rewriting;

/* Null unless `index` is a number within the source's list of that name. */
static json_t *look_up(const rewriting *work, const char *list, const json_t *index) {
    json_t *items = json_object_get(work->source, list);
    return json_is_integer(index) ? json_array_get(items, (size_t)json_integer_value(index))
                                  : nullptr;
}

/* A new object with only the members named, in a list that ends with null. */
static json_t *pick(const json_t *object, const char *const *keys) {
    json_t *picked = json_object();
    for (; *keys; keys++) {
        json_object_set(picked, *keys, json_object_get(object, *keys));
    }
    return picked;
}

#define PICK(object, ...) pick(object, (const char *const[]){__VA_ARGS__, nullptr})

/* Takes over `item`, and returns its index. */
static json_t *append(json_t *list, json_t *item) {
    json_array_append_new(list, item);
    return json_integer((json_int_t)json_array_size(list) - 1);
}

static int tile_of(const rewriting *work, const json_t *primitive) {
    json_t *material = look_up(work, "materials", json_object_get(primitive, "material"));
    json_int_t tile = (json_int_t)json_array_size(work->meshes);
    json_unpack(material, "{s:{s:{s:I}}}", "pbrMetallicRoughness", "baseColorTexture", "index",
                &tile);
    return (int)yd_within((double)tile, 0, YD_LAST_TILE);
}

/* Gives the primitive a mesh and a node of its own, among `siblings`. */
static bool add_primitive(rewriting *work, const json_t *primitive, json_t *siblings) {
    json_t *attributes = json_object_get(primitive, "attributes");
    json_t *mode = json_object_get(primitive, "mode");
    if (!json_object_get(attributes, "POSITION") ||
        (mode && json_integer_value(mode) != TRIANGLES_MODE)) {
        return true;
    }
    json_t *uvs = look_up(work, "accessors", json_object_get(attributes, "TEXCOORD_0"));
    if (uvs && json_integer_value(json_object_get(uvs, "componentType")) != FLOAT_COMPONENTS) {
        return yd_fail(work->error, "its texture coordinates are not floats");
    }
    json_t *bare = PICK(primitive, "indices");
    json_object_set_new(bare, "attributes", PICK(attributes, "POSITION", "NORMAL", "TEXCOORD_0"));
    char name[] = {(char)('0' + tile_of(work, primitive)), '\0'};
    json_t *mesh =
        append(work->meshes, json_pack("{s:s, s:[o]}", "name", name, "primitives", bare));
    json_array_append_new(siblings, append(work->nodes, json_pack("{s:o}", "mesh", mesh)));
    return true;
}

static bool add_node(rewriting *work, const json_t *node, json_t *siblings, int depth) {
    if (!node || depth > MAX_DEPTH || json_array_size(work->nodes) > YD_MAX_MODEL_FACES) {
        return yd_fail(work->error, "its nodes do not form a tree, or are too many");
    }
    json_t *bare = PICK(node, "matrix", "translation", "rotation", "scale");
    json_t *children = json_array();
    json_object_set_new(bare, "children", children);
    json_array_append_new(siblings, append(work->nodes, bare));

    /* Only its bones move a mesh that has a skin, and at rest they leave it where it is. */
    json_t *holder = json_object_get(node, "skin") ? work->roots : children;
    json_t *mesh = look_up(work, "meshes", json_object_get(node, "mesh"));
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(mesh, "primitives"), i, item) {
        if (!add_primitive(work, item, holder)) {
            return false;
        }
    }
    json_array_foreach(json_object_get(node, "children"), i, item) {
        if (!add_node(work, look_up(work, "nodes", item), children, depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool add_roots(rewriting *work) {
    json_t *nodes = json_object_get(work->source, "nodes");
    size_t i;
    json_t *node;
    json_array_foreach(nodes, i, node) {
        size_t j;
        json_t *child;
        json_array_foreach(json_object_get(node, "children"), j, child) {
            json_object_set_new(look_up(work, "nodes", child), "has_parent", json_true());
        }
    }
    json_array_foreach(nodes, i, node) {
        if (!json_object_get(node, "has_parent") && !add_node(work, node, work->roots, 0)) {
            return false;
        }
    }
    return json_array_size(work->meshes) > 0 || yd_fail(work->error, "it has no faces");
}

static void embed(json_t *buffer, yd_string data) {
    char *digits = YD_NEW(char, BASE64_ENCODE_RAW_LENGTH(data.length) + 1);
    base64_encode_raw(digits, data.length, (const uint8_t *)data.text);
    json_object_set_new(buffer, "byteLength", json_integer((json_int_t)data.length));
    json_object_set_new(buffer, "uri",
                        json_sprintf("data:application/octet-stream;base64,%s", digits));
    free(digits);
}

static int write_text(const char *text, size_t length, void *bytes) {
    yd_bytes_append(bytes, text, length);
    return 0;
}

/* `binary`, unless it is empty, is the content of the first buffer. */
static bool rewrite(yd_string text, yd_string binary, yd_bytes *bare, yd_error *error) {
    json_error_t problem;
    json_t *source = json_loadb(text.text, text.length, JSON_DISABLE_EOF_CHECK, &problem);
    if (!source) {
        return yd_fail(error, "line %d of its JSON: %s", problem.line, problem.text);
    }
    if (binary.length > 0) {
        embed(json_array_get(json_object_get(source, "buffers"), 0), binary);
    }
    rewriting work = {source, json_array(), json_array(), json_array(), error};
    json_t *file =
        json_pack("{s:{s:s}, s:i, s:[{s:o}], s:o, s:o}", "asset", "version", "2.0", "scene", 0,
                  "scenes", "nodes", work.roots, "nodes", work.nodes, "meshes", work.meshes);
    json_object_update_new(file, PICK(source, "buffers", "bufferViews", "accessors"));
    bool rewritten = add_roots(&work);
    json_dump_callback(file, write_text, bare, JSON_COMPACT);
    json_decref(file);
    json_decref(source);
    return rewritten;
}

bool yd_rewrite_gltf(yd_string content, yd_bytes *bare, yd_error *error) {
    return rewrite(yd_without_bom(content), (yd_string){}, bare, error);
}

/* A little-endian u32 length, four letters, then the data. */
static yd_string read_chunk(yd_reader *reader, const char type[static 4]) {
    uint32_t length = __builtin_bswap32(yd_read_u32(reader));
    reader->failed |= !yd_strings_equal(yd_read_text(reader, 4), (yd_string){type, 4});
    return yd_read_text(reader, length);
}

/* "glTF", u32 version, u32 length, a chunk of JSON, and perhaps one of binary data. */
bool yd_rewrite_glb(yd_string content, yd_bytes *bare, yd_error *error) {
    yd_reader reader = yd_reader_of(content);
    bool is_glb = yd_string_is(yd_read_text(&reader, 4), "glTF");
    yd_read_u64(&reader);
    yd_string text = read_chunk(&reader, "JSON");
    yd_string binary = reader.left > 0 ? read_chunk(&reader, "BIN") : (yd_string){};
    if (!is_glb || reader.failed) {
        return yd_fail(error, "it is cut short, or is not binary glTF");
    }
    return rewrite(text, binary, bare, error);
}

/* model.c: from Assimp's scene to facets. Assimp crashes on some damaged files, and asks for
 * gigabytes on others, so the whole of the reading is confined to a child process. */
#include "base/confine.h"
#include "base/numbers.h"
#include "looks/model_parts.h"

#include <assimp/scene.h>
#include <cglm/cglm.h>
#include <strings.h>

enum { MAX_SECONDS = 2, MAX_MEMORY_MIB = 512 };
constexpr float FARTHEST = 1e6F; /* of positions and texture coordinates */

typedef enum units { NODES, TENTHS, TENTHS_IF_ANIMATED } units;

typedef struct format {
    const char *suffix;
    const char *imported_as;    /* the suffix of this name chooses Assimp's importer */
    yd_model_rewriter *rewrite; /* may be null */
    int mirrored_axis;          /* Assimp's axes are right-handed, and Luanti's are not */
    units units;
    bool names_tiles;        /* or else meshes take their tiles in order */
    bool skin_ignores_nodes; /* a mesh that has bones is not moved by the nodes above it */
} format;

enum { X_AXIS = 0, Z_AXIS = 2 };

static const format FORMATS[] = {
    {".obj", "model.obj", yd_rewrite_obj, X_AXIS, NODES, .names_tiles = true},
    {".b3d", "model.b3d", nullptr, Z_AXIS, TENTHS_IF_ANIMATED, .skin_ignores_nodes = false},
    {".x", "model.x", yd_rewrite_x, Z_AXIS, TENTHS_IF_ANIMATED, .skin_ignores_nodes = true},
    {".gltf", "model.gltf", yd_rewrite_gltf, Z_AXIS, TENTHS, .names_tiles = true},
    {".glb", "model.gltf", yd_rewrite_glb, Z_AXIS, TENTHS, .names_tiles = true},
};

typedef struct request {
    const format *format;
    yd_string content;
} request;

typedef struct faces {
    size_t count;
    yd_facet items[YD_MAX_MODEL_FACES];
} faces;

typedef struct reading {
    const format *format;
    const struct aiScene *scene;
    mat4 to_node; /* from the scene's space to Luanti's */
    faces *faces;
    yd_error *error;
} reading;

/* Triangles and quads */

/* Returns false if the triangle has no area. */
static bool find_flat_normal(yd_facet *facet, vec3 normal) {
    vec3 first;
    vec3 second;
    glm_vec3_sub(facet->corners[1].at, facet->corners[0].at, first);
    glm_vec3_sub(facet->corners[2].at, facet->corners[0].at, second);
    glm_vec3_cross(first, second, normal);
    float length = glm_vec3_norm(normal);
    glm_vec3_scale(normal, length > 0 ? 1 / length : 0, normal);
    return length > 0;
}

static bool same_corner(const yd_corner *a, const yd_corner *b) {
    return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->at[2] == b->at[2] &&
           a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1];
}

static bool in_one_plane(yd_facet *a, yd_facet *b) {
    vec3 of_a;
    vec3 of_b;
    return find_flat_normal(a, of_a) && find_flat_normal(b, of_b) &&
           glm_vec3_distance(of_a, of_b) < 1e-3F;
}

/* Makes `last` a quad if the two are triangles in one plane that share an edge. That edge runs from
 * the quad's first corner to its third, so to draw the quad is to draw the same triangles. */
static bool join(yd_facet *last, yd_facet *next) {
    if (last->slot != next->slot || !same_corner(&last->corners[2], &last->corners[3]) ||
        !in_one_plane(last, next)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            yd_corner quad[] = {last->corners[i], last->corners[(i + 1) % 3],
                                last->corners[(i + 2) % 3], next->corners[(j + 2) % 3]};
            if (same_corner(&quad[0], &next->corners[j]) &&
                same_corner(&quad[2], &next->corners[(j + 1) % 3])) {
                memcpy(last->corners, quad, sizeof quad);
                glm_vec3_add(last->normal, next->normal, last->normal);
                glm_vec3_normalize(last->normal);
                return true;
            }
        }
    }
    return false;
}

/* Its normal is the sum of those that the file gives its corners. */
static bool add_triangle(reading *work, yd_facet *triangle) {
    vec3 flat;
    if (!find_flat_normal(triangle, flat)) {
        return true;
    }
    if (!isnormal(glm_vec3_norm2(triangle->normal))) {
        glm_vec3_copy(flat, triangle->normal);
    }
    glm_vec3_divs(triangle->normal, glm_vec3_norm(triangle->normal), triangle->normal);
    triangle->corners[3] = triangle->corners[2];
    faces *all = work->faces;
    if (all->count > 0 && join(&all->items[all->count - 1], triangle)) {
        return true;
    }
    if (all->count == YD_MAX_MODEL_FACES) {
        return yd_fail(work->error, "it has more than %d faces", YD_MAX_MODEL_FACES);
    }
    all->items[all->count++] = *triangle;
    return true;
}

/* The scene */

static bool is_sane(const yd_corner *corner) {
    return fabsf(corner->at[0]) + fabsf(corner->at[1]) + fabsf(corner->at[2]) < FARTHEST &&
           fabsf(corner->uv[0]) + fabsf(corner->uv[1]) < FARTHEST;
}

/* Adds the vertex's normal to `normal`. */
static bool read_corner(const struct aiMesh *mesh, unsigned vertex, mat4 place, yd_corner *corner,
                        vec3 normal) {
    if (vertex >= mesh->mNumVertices) {
        return false;
    }
    struct aiVector3D at = mesh->mVertices[vertex];
    glm_mat4_mulv3(place, (vec3){at.x, at.y, at.z}, 1, corner->at);
    if (mesh->mTextureCoords[0]) { /* Assimp counts from the bottom */
        corner->uv[0] = mesh->mTextureCoords[0][vertex].x;
        corner->uv[1] = 1 - mesh->mTextureCoords[0][vertex].y;
    }
    if (mesh->mNormals) {
        struct aiVector3D given = mesh->mNormals[vertex];
        vec3 turned;
        glm_mat4_mulv3(place, (vec3){given.x, given.y, given.z}, 0, turned);
        glm_vec3_add(normal, turned, normal);
    }
    return is_sane(corner);
}

/* As a fan about its first corner, and backwards, since the model is mirrored. */
static bool add_polygon(reading *work, const struct aiMesh *mesh, const struct aiFace *polygon,
                        mat4 place, uint8_t slot) {
    for (unsigned i = 2; i < polygon->mNumIndices; i++) {
        const unsigned vertices[] = {polygon->mIndices[0], polygon->mIndices[i],
                                     polygon->mIndices[i - 1]};
        yd_facet triangle = {.slot = slot};
        for (int j = 0; j < 3; j++) {
            if (!read_corner(mesh, vertices[j], place, &triangle.corners[j], triangle.normal)) {
                return yd_fail(work->error, "one of its vertices is missing or out of range");
            }
        }
        if (!add_triangle(work, &triangle)) {
            return false;
        }
    }
    return true;
}

static bool add_mesh(reading *work, unsigned index, mat4 place) {
    const struct aiMesh *mesh = work->scene->mMeshes[index];
    int tile = work->format->names_tiles ? mesh->mName.data[0] - '0' : (int)index;
    bool unmoved = work->format->skin_ignores_nodes && mesh->mNumBones > 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        if (!add_polygon(work, mesh, &mesh->mFaces[i], unmoved ? work->to_node : place,
                         (uint8_t)yd_clamp(tile, 0, YD_LAST_TILE))) {
            return false;
        }
    }
    return true;
}

static bool add_node(reading *work, const struct aiNode *node, mat4 parent) {
    mat4 place;
    static_assert(sizeof place == sizeof node->mTransformation);
    memcpy(place, &node->mTransformation, sizeof place);
    glm_mat4_transpose(place); /* Assimp stores rows, and cglm columns */
    glm_mat4_mul(parent, place, place);
    bool added = true;
    for (unsigned i = 0; added && i < node->mNumMeshes; i++) {
        added = add_mesh(work, node->mMeshes[i], place);
    }
    for (unsigned i = 0; added && i < node->mNumChildren; i++) {
        added = add_node(work, node->mChildren[i], place);
    }
    return added;
}

static bool is_animated(const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        if (scene->mMeshes[i]->mNumBones > 0) {
            return true;
        }
    }
    return scene->mNumAnimations > 0;
}

static bool add_scene(reading *work) {
    units unit = work->format->units;
    bool tenths = unit == TENTHS || (unit == TENTHS_IF_ANIMATED && is_animated(work->scene));
    vec3 scale;
    glm_vec3_fill(scale, tenths ? 0.1F : 1);
    scale[work->format->mirrored_axis] *= -1;
    glm_scale_make(work->to_node, scale);
    return add_node(work, work->scene->mRootNode, work->to_node) &&
           (work->faces->count > 0 || yd_fail(work->error, "it has no faces"));
}

static bool read_confined(const void *context, void *result, yd_error *error) {
    const request *asked = context;
    yd_string content = asked->content;
    yd_bytes bare = {};
    reading work = {.format = asked->format, .faces = result, .error = error};
    if (!work.format->rewrite || work.format->rewrite(content, &bare, error)) {
        content = bare.items ? (yd_string){(const char *)bare.items, bare.count} : content;
        work.scene = yd_assimp_import(work.format->imported_as, content, error);
    }
    free(bare.items);
    return work.scene && add_scene(&work);
}

static const format *format_of(yd_string name) {
    for (size_t i = 0; i < YD_COUNT(FORMATS); i++) {
        size_t length = strlen(FORMATS[i].suffix);
        if (name.length >= length &&
            strncasecmp(name.text + name.length - length, FORMATS[i].suffix, length) == 0) {
            return &FORMATS[i];
        }
    }
    return nullptr;
}

static bool read_model(const request *asked, yd_facets *model, yd_error *error) {
    if (!asked->format) {
        return yd_fail(error, "its name does not end in .obj, .b3d, .x, .gltf or .glb");
    }
    if (asked->content.length > YD_MAX_MODEL_MIB * YD_MIB) {
        return yd_fail(error, "it is larger than %d MiB", YD_MAX_MODEL_MIB);
    }
    yd_confinement confinement = {.task = read_confined,
                                  .context = asked,
                                  .result_bytes = sizeof(faces),
                                  .memory_bytes = MAX_MEMORY_MIB * YD_MIB,
                                  .seconds = MAX_SECONDS};
    faces *found = yd_assimp_load(error) ? yd_confine(&confinement, error) : nullptr;
    if (!found) {
        return false;
    }
    for (size_t i = 0; i < found->count && i < YD_MAX_MODEL_FACES; i++) {
        YD_PUSH(*model, found->items[i]);
    }
    yd_confined_release(&confinement, found);
    return true;
}

bool yd_model_read(yd_string name, yd_string content, yd_facets *model, yd_error *error) {
    yd_error cause;
    return read_model(&(request){format_of(name), content}, model, &cause) ||
           yd_fail(error, "cannot read the model %.*s: %.200s", YD_SHOWN(name), cause.message);
}

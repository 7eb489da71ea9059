#include "render/horizon_pass.h"

#include "base/numbers.h"
#include "gate/horizon.h"
#include "render/shared.h"

/* One gate's triangles, and its uniforms. */
typedef struct pool {
    yd_gate_draw draw;
    size_t first_index, index_count;
    bool from_front;
} pool;

struct yd_horizon_pass {
    GLuint points, indices, vertex_array;
    yd_water_mesh mesh;
    YD_ARRAY(pool) pools;
    yd_rectangle part; /* of the camera's picture */
    bool clear;
};

yd_horizon_pass *yd_horizon_pass_create(void) {
    yd_horizon_pass *pass = YD_NEW(yd_horizon_pass, 1);
    glCreateBuffers(1, &pass->points);
    glCreateBuffers(1, &pass->indices);
    glCreateVertexArrays(1, &pass->vertex_array);
    GLuint array = pass->vertex_array;
    glVertexArrayElementBuffer(array, pass->indices);
    glVertexArrayVertexBuffer(array, 0, pass->points, 0, sizeof(yd_water_point));
    glVertexArrayAttribFormat(array, 0, 3, GL_FLOAT, GL_FALSE, offsetof(yd_water_point, position));
    glVertexArrayAttribFormat(array, 1, 2, GL_FLOAT, GL_FALSE, offsetof(yd_water_point, uv));
    for (GLuint attribute = 0; attribute < 2; attribute++) {
        glVertexArrayAttribBinding(array, attribute, 0);
        glEnableVertexArrayAttrib(array, attribute);
    }
    return pass;
}

void yd_horizon_pass_destroy(yd_horizon_pass *pass) {
    if (pass) {
        glDeleteBuffers(1, &pass->points);
        glDeleteBuffers(1, &pass->indices);
        glDeleteVertexArrays(1, &pass->vertex_array);
        yd_water_mesh_destroy(&pass->mesh);
        free(pass->pools.items);
        free(pass);
    }
}

/* Preparing */

/* The z, in the gate's space, of where the camera's rays come from. */
static float source_z(const yd_gate_site *site, const yd_camera *camera) {
    vec3 source;
    double point[3];
    yd_camera_source(camera, source);
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = camera->pose.eye[axis] + source[axis];
    }
    yd_gate_from_world(site, point, point);
    return (float)point[2];
}

static void add_pool(yd_horizon_pass *pass, const yd_gate_draw *draw, const yd_camera *camera) {
    yd_water_mesh *mesh = &pass->mesh;
    size_t first_point = mesh->points.count;
    size_t first_index = mesh->indices.count;
    float eye_z = source_z(&draw->gate.site, camera);
    yd_water_mesh_add(mesh, &draw->gate, draw->level);
    YD_PUSH(pass->pools, (pool){*draw, first_index, mesh->indices.count - first_index, eye_z > 0});

    /* No ripple may pass an eye that is about to go through. */
    if (eye_z > 0 && !yd_kawoosh_shows(&draw->gate)) {
        for (size_t i = first_point; i < mesh->points.count; i++) {
            float *z = &mesh->points.items[i].position[2];
            *z = fminf(*z, eye_z / 2);
        }
    }
}

void yd_horizon_pass_set(yd_horizon_pass *pass, const yd_gate_draws *draws, const yd_camera *camera,
                         const yd_gate_site *left_out, bool clear) {
    yd_water_mesh *mesh = &pass->mesh;
    pass->pools.count = mesh->points.count = mesh->indices.count = 0;
    pass->part = yd_camera_part(camera);
    pass->clear = clear;
    for (size_t i = 0; i < draws->count; i++) {
        const yd_gate *gate = &draws->items[i].gate;
        if (yd_gate_is_open(gate) && !(left_out && yd_gate_sites_equal(&gate->site, left_out))) {
            add_pool(pass, &draws->items[i], camera);
        }
    }
    if (pass->pools.count > 0) {
        glNamedBufferData(pass->points, (GLsizeiptr)(mesh->points.count * sizeof(yd_water_point)),
                          mesh->points.items, GL_STREAM_DRAW);
        glNamedBufferData(pass->indices, (GLsizeiptr)(mesh->indices.count * sizeof(uint32_t)),
                          mesh->indices.items, GL_STREAM_DRAW);
    }
}

/* Drawing */

static const yd_far_side *far_side_of(const pool *water, const yd_far_sides *far_sides) {
    for (size_t i = 0; water->from_front && far_sides && i < far_sides->count; i++) {
        if (yd_gate_sites_equal(&far_sides->items[i].site, &water->draw.gate.site)) {
            return &far_sides->items[i];
        }
    }
    return nullptr;
}

/* Tells the shader how to get from a pixel to a texel, and which is the last that it may read. */
static void bind_far_side(const yd_horizon_pass *pass, const yd_far_side *far) {
    const yd_rectangle *covered = &far->rectangle;
    float across = (float)far->width / (float)covered->width;
    float up = (float)far->height / (float)covered->height;
    glUniform4f(YD_LOCATION_TO_FAR_SIDE, across, up, across * (float)(pass->part.x - covered->x),
                up * (float)(pass->part.y - covered->y));
    glUniform2f(YD_LOCATION_FAR_SIDE_SIZE, (float)far->width, (float)far->height);
    glBindTextureUnit(YD_UNIT_GATE, far->texture);
}

/* Ripples and tint fade as the eye comes up to a horizon, so that nothing changes as it crosses. */
static float veil_of(const pool *water) {
    constexpr double FADING_NODES = 1;
    double right[3];
    double front[3];
    yd_gate_axes(&water->draw.gate.site, right, front);
    const float *middle = water->draw.middle;
    double before = middle[YD_X] * front[YD_X] + middle[YD_Z] * front[YD_Z];
    double across = middle[YD_X] * right[YD_X] + middle[YD_Z] * right[YD_Z];
    double beside = fmax(hypot(across, middle[YD_Y]) - YD_RING_MOUTH, 0);
    return (float)yd_smoothstep(0, FADING_NODES, hypot(before, beside));
}

static void set_water(const yd_horizon_pass *pass, const pool *water, const yd_far_side *far) {
    const yd_gate *gate = &water->draw.gate;
    double seconds = gate->ticks / YD_GATE_TICKS_A_SECOND;
    glUniform4f(YD_LOCATION_GATE_WATER, (float)fmod(seconds / YD_RIPPLE_SECONDS, 1),
                (float)yd_kawoosh_foam(gate), far ? (float)yd_horizon_clearness(gate) : 0,
                far && pass->clear ? 0 : veil_of(water));
    if (far) {
        bind_far_side(pass, far);
    }
}

static void draw_pool(const pool *water) {
    double right[3];
    double front[3];
    yd_gate_axes(&water->draw.gate.site, right, front);
    glUniform3fv(YD_LOCATION_GATE_MIDDLE, 1, water->draw.middle);
    glUniform2f(YD_LOCATION_GATE_FRONT, (float)front[YD_X], (float)front[YD_Z]);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how GL takes an offset */
    const void *offset = (const void *)(water->first_index * sizeof(uint32_t));
    glDrawElements(GL_TRIANGLES, (GLsizei)water->index_count, GL_UNSIGNED_INT, offset);
}

static void draw_pools(const yd_horizon_pass *pass, const yd_far_sides *far_sides,
                       yd_programs *programs, yd_program program) {
    yd_programs_use(programs, program);
    glBindVertexArray(pass->vertex_array);
    glDisable(GL_CULL_FACE);
    glEnable(GL_DEPTH_CLAMP); /* a traveller's eye comes nearer than the near plane */
    for (size_t i = 0; i < pass->pools.count; i++) {
        const pool *water = &pass->pools.items[i];
        if (program == YD_HORIZON_PROGRAM) {
            bool foams = yd_kawoosh_foam(&water->draw.gate) > 0;
            yd_programs_use(programs, foams ? YD_KAWOOSH_PROGRAM : YD_HORIZON_PROGRAM);
            set_water(pass, water, far_side_of(water, far_sides));
        }
        draw_pool(water);
    }
    glDisable(GL_DEPTH_CLAMP);
    glEnable(GL_CULL_FACE);
}

static void draw_depths(const yd_horizon_pass *pass, yd_programs *programs, yd_program program) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_pools(pass, nullptr, programs, program);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void yd_horizon_pass_cover(const yd_horizon_pass *pass, yd_programs *programs) {
    if (pass->pools.count > 0) {
        draw_depths(pass, programs, YD_COVER_PROGRAM);
    }
}

void yd_horizon_pass_hollow(const yd_horizon_pass *pass, yd_programs *programs) {
    if (pass->pools.count > 0) {
        glDepthFunc(GL_ALWAYS);
        glDepthMask(GL_TRUE);
        draw_depths(pass, programs, YD_HOLLOW_PROGRAM);
        glDepthMask(GL_FALSE);
        glTextureBarrier();
    }
}

void yd_horizon_pass_draw(const yd_horizon_pass *pass, const yd_far_sides *far_sides,
                          yd_programs *programs) {
    if (pass->pools.count > 0) {
        glDepthMask(GL_TRUE);
        draw_pools(pass, far_sides, programs, YD_HORIZON_PROGRAM);
        glDepthMask(GL_FALSE);
        glTextureBarrier(); /* liquid reads those depths */
    }
}

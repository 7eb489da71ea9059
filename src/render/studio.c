#include "render/studio.h"

void yd_studio_create(yd_studio *studio, yd_purpose purpose) {
    *studio = (yd_studio){.purpose = purpose, .rings = yd_ring_pass_create()};
    yd_air_create(&studio->air);
}

void yd_studio_forget_scene(yd_studio *studio) {
    yd_paint_store_destroy(&studio->paints);
    yd_air_forget_pictures(&studio->air);
    yd_turf_pass_destroy(studio->turf);
    studio->turf = nullptr;
}

void yd_studio_destroy(yd_studio *studio) {
    yd_stopwatch_destroy(&studio->stopwatch);
    yd_studio_forget_scene(studio);
    yd_ring_pass_destroy(studio->rings);
    yd_air_destroy(&studio->air);
    yd_quad_buffer_destroy(&studio->pool);
    yd_programs_destroy(&studio->programs);
}

static void upload_meshes(yd_studio *studio, const yd_scene *scene) {
    for (size_t i = 0; i < scene->uploads.count; i++) {
        const yd_upload *upload = &scene->uploads.items[i];
        yd_quad_buffer_reserve(&studio->pool, (size_t)upload->range.first + upload->range.count);
        glNamedBufferSubData(studio->pool.buffer, (GLintptr)(upload->range.first * sizeof(yd_unit)),
                             (GLsizeiptr)(upload->range.count * sizeof(yd_unit)), upload->units);
    }
}

static void upload_turf(yd_studio *studio, yd_turf *turf) {
    if (turf) {
        if (!studio->turf) {
            studio->turf = yd_turf_pass_create(turf, &studio->programs);
        }
        yd_turf_pass_update(studio->turf);
    }
}

void yd_studio_upload(yd_studio *studio, const yd_scene *scene) {
    upload_meshes(studio, scene);
    upload_turf(studio, scene->desc.turf);
}

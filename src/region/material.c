#include "region/material.h"

#include "base/numbers.h"
#include "region/llsd.h"
#include "region/uuid.h"

/* Far beyond any real transform, and small enough that a shader's floats do not overflow. */
constexpr double MAX_TRANSFORM = 1e4;

yd_layer_material yd_default_layer_material() {
    return (yd_layer_material){
        .layer.base_colour = {1, 1, 1, 1},
        .layer.metalness = 1,
        .layer.roughness = 1,
        .layer.alpha_cutoff = 0.5F,
        .layer.scale = {1, 1},
    };
}

static yd_string text_of(const json_t *value) {
    const char *text = json_string_value(value);
    return (yd_string){text ? text : "", json_string_length(value)};
}

/* These leave as it is what is absent, or of the wrong type. */

static void read_number(const json_t *value, double low, double high, float *number) {
    if (json_is_number(value)) {
        *number = (float)yd_within(json_number_value(value), low, high);
    }
}

static void read_numbers(const json_t *list, size_t count, double low, double high,
                         float *numbers) {
    for (size_t i = 0; i < count; i++) {
        read_number(json_array_get(list, i), low, high, &numbers[i]);
    }
}

static void read_factors(const json_t *material, const json_t *pbr, yd_layer *layer) {
    read_numbers(json_object_get(pbr, "baseColorFactor"), 4, 0, 1, layer->base_colour);
    read_number(json_object_get(pbr, "metallicFactor"), 0, 1, &layer->metalness);
    read_number(json_object_get(pbr, "roughnessFactor"), 0, 1, &layer->roughness);
    read_numbers(json_object_get(material, "emissiveFactor"), 3, 0, 1, layer->emissive);
    read_number(json_object_get(material, "alphaCutoff"), 0, 1, &layer->alpha_cutoff);
    yd_string mode = text_of(json_object_get(material, "alphaMode"));
    if (yd_string_is(mode, "MASK")) {
        layer->alpha_mode = YD_LAYER_MASKED;
    } else if (yd_string_is(mode, "BLEND")) {
        layer->alpha_mode = YD_LAYER_BLENDED;
    }
}

/* False if that use of a texture has none. */
static bool read_transform(const json_t *use, yd_layer *layer) {
    const json_t *transform =
        json_object_get(json_object_get(use, "extensions"), "KHR_texture_transform");
    double most = MAX_TRANSFORM;
    read_numbers(json_object_get(transform, "scale"), 2, -most, most, layer->scale);
    read_number(json_object_get(transform, "rotation"), -most, most, &layer->rotation);
    read_numbers(json_object_get(transform, "offset"), 2, -most, most, layer->offset);
    return transform != nullptr;
}

static const json_t *item_of(const json_t *gltf, const char *list, const json_t *index) {
    return json_is_integer(index)
               ? json_array_get(json_object_get(gltf, list), (size_t)json_integer_value(index))
               : nullptr;
}

/* An image's address is the id of a texture asset. */
static yd_uuid id_of_map(const json_t *gltf, const json_t *use) {
    const json_t *texture = item_of(gltf, "textures", json_object_get(use, "index"));
    const json_t *image = item_of(gltf, "images", json_object_get(texture, "source"));
    yd_uuid id;
    return yd_uuid_parse(text_of(json_object_get(image, "uri")), &id) ? id : (yd_uuid){};
}

static bool read_gltf(const json_t *gltf, yd_layer_material *material) {
    const json_t *first = json_array_get(json_object_get(gltf, "materials"), 0);
    const json_t *pbr = json_object_get(first, "pbrMetallicRoughness");
    read_factors(first, pbr, &material->layer);
    const json_t *uses[YD_LAYER_MAPS] = {
        [YD_BASE_COLOUR_MAP] = json_object_get(pbr, "baseColorTexture"),
        [YD_NORMAL_MAP] = json_object_get(first, "normalTexture"),
        [YD_ORM_MAP] = json_object_get(pbr, "metallicRoughnessTexture"),
        [YD_EMISSIVE_MAP] = json_object_get(first, "emissiveTexture"),
    };
    bool has_transform = false; /* a layer has only one, for all its maps */
    for (int map = 0; map < YD_LAYER_MAPS; map++) {
        material->maps[map] = id_of_map(gltf, uses[map]);
        has_transform = has_transform || read_transform(uses[map], &material->layer);
    }
    return json_is_object(first);
}

/* Empty unless the wrapper is of a kind that we know. */
static yd_string unwrap(const json_t *wrapper) {
    yd_string version = text_of(json_object_get(wrapper, "version"));
    bool is_known = (yd_string_is(version, "1.0") || yd_string_is(version, "1.1")) &&
                    yd_string_is(text_of(json_object_get(wrapper, "type")), "GLTF 2.0");
    return text_of(is_known ? json_object_get(wrapper, "data") : nullptr);
}

bool yd_layer_material_parse(yd_string file, yd_layer_material *material) {
    *material = yd_default_layer_material();
    json_t *wrapper = yd_llsd_read_strings(file);
    yd_string data = unwrap(wrapper);
    json_t *gltf = json_loadb(data.text, data.length, JSON_DISABLE_EOF_CHECK, nullptr);
    bool ok = read_gltf(gltf, material);
    json_decref(gltf);
    json_decref(wrapper);
    return ok;
}

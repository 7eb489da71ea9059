// The quads that culling has kept, as their places in the pool. Each draw has a stretch of this list.

layout(binding = YD_UNIT_KEPT) uniform isamplerBuffer kept;

int kept_unit(int number) {
    return texelFetch(kept, number).x;
}

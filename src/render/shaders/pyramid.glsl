// Reads the depth pyramid. Its levels lie like this, and a texel of level L has four depths, each
// the farthest in a square of 2 ^ L pixels.
//
//     +-------+---+-+
//     |   1   | 2 |3|
//     +-------+---+-+-+
//     |       0       |
//     |               |
//     +---------------+

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D pyramid;
layout(location = YD_LOCATION_PYRAMID) uniform ivec2 first_level_size;

// Whether one of a texel's four depths is not in front of `depth`, in these columns and rows.
bool shows_in(ivec2 texel, float depth, bvec2 columns, bvec2 rows) {
    bvec4 behind = lessThanEqual(texelFetch(pyramid, texel, 0), vec4(depth));
    return rows.x && (columns.x && behind.x || columns.y && behind.y) ||
           rows.y && (columns.x && behind.z || columns.y && behind.w);
}

// False only if all pixels from `first` to `last` are in front of `depth`.
bool may_show(ivec2 first, ivec2 last, float depth, ivec2 level_size) {
    // The finest level at which they lie within two by two texels.
    ivec2 span = last - first;
    int level = max((floatBitsToInt(float(max(span.x, span.y))) >> 23) - 128, 0);
    level += any(greaterThan((last >> level + 1) - (first >> level + 1), ivec2(1))) ? 1 : 0;

    ivec2 origin = level == 0 ? ivec2(0) : ivec2(level_size.x - (2 * level_size.x >> level), level_size.y);
    ivec2 texel = origin + (first >> level + 1);
    ivec2 from = first >> level & 1;
    ivec2 to = (last >> level) - (first >> level) + from;
    bvec4 columns = bvec4(from.x == 0, to.x >= 1, to.x >= 2, to.x >= 3);
    bvec4 rows = bvec4(from.y == 0, to.y >= 1, to.y >= 2, to.y >= 3);
    return any(bvec4(shows_in(texel, depth, columns.xy, rows.xy),
                     shows_in(texel + ivec2(1, 0), depth, columns.zw, rows.xy),
                     shows_in(texel + ivec2(0, 1), depth, columns.xy, rows.zw),
                     shows_in(texel + ivec2(1, 1), depth, columns.zw, rows.zw))) ||
           level >= YD_DEPTH_LEVELS;
}

// What the tiler has found so far: for each pixel, the bits of a depth, and the place of its quad in
// the pool. A texel has two pixels, and a row has whole teams of tiles.

layout(binding = YD_UNIT_HITS) uniform isamplerBuffer hits;

int hit_texel_of(ivec2 pixel, int across) {
    return pixel.y * across * (YD_TILE_WIDTH / 2) + (pixel.x >> 1);
}

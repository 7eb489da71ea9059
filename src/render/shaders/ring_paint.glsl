// Paints a gate's metal, glyphs and lamps, and notes the pixel as a facet's for surface.glsl.
// Colours here are the cube roots of albedos, as in the atlas.

#include "gate.glsl"

layout(binding = YD_UNIT_GATE) uniform sampler2D glyphs;
layout(binding = YD_UNIT_NOISE) uniform sampler2D noise;

in vec4 place;
in vec4 lights;
in vec3 sight;
flat in uvec4 face;

layout(location = 0) out uvec2 shown;

const vec3 STEEL = vec3(0.53, 0.555, 0.6);
const vec3 TRACK = vec3(0.3, 0.32, 0.37);
const vec3 BRONZE = vec3(0.76, 0.65, 0.5);
const vec3 SILVER = vec3(0.86, 0.86, 0.84);
const vec3 EMBER = vec3(0.8, 0.44, 0.3);
const vec3 LAMP = vec3(1.0, 0.8, 0.36);
const vec3 LAMP_CORE = vec3(1.0, 1.0, 0.9);
const vec3 SHINE = vec3(0.52, 0.8, 1.0);

const float TRACK_MIDDLE = (YD_RING_TRACK_INNER + YD_RING_TRACK_OUTER) / 2.0;
const float FACE_MIDDLE = (YD_RING_TRACK_OUTER + YD_RING_OUTER) / 2.0;
const float GLYPH_NODES = 0.29;
const float GLYPH_TEXELS = 32.0;
const float MEAN_INK = 0.16;
const int SMALL_COPY = 3;

struct finish {
    vec3 colour;
    float glow; // 1 is as bright as a lamp can be
};

// How much of a pixel is within `half_width` of a line that is `away` from it. A line thinner than
// a pixel grows faint, and does not break up.
float stripe(float away, float half_width) {
    float reach = 0.5 * sight.z;
    return max(min(away + reach, half_width) - max(away - reach, -half_width), 0.0) * (1.0 / sight.z);
}

float beyond(float away) {
    return clamp(away * (1.0 / sight.z) + 0.5, 0.0, 1.0);
}

// The same for the finest lines. Without them, it is the share of the surface that they would cover.
float engraving(float away, float half_width, float share) {
    return ENGRAVED ? stripe(away, half_width) : share;
}

// In nodes, from the nearest of `count` marks around the ring.
float from_mark(float turns, float count) {
    return (fract(turns * count + 0.5) - 0.5) * (TURN * place.w / count);
}

// `at` is in glyphs. A small ring reads one texel of a fixed copy, which llvmpipe does much faster,
// and that fades to the mean.
float ink_at(vec2 at) {
    float texels = sight.z * GLYPH_TEXELS / GLYPH_NODES; // that a pixel spans
    if (ENGRAVED) {
        return textureLod(glyphs, at / vec2(YD_RING_SEGMENTS, 1.0), log2(texels)).a;
    }
    float ink = texelFetch(glyphs, ivec2(at * GLYPH_TEXELS) >> SMALL_COPY, SMALL_COPY).a;
    return mix(MEAN_INK, ink, min(float(1 << SMALL_COPY) / texels, 1.0));
}

// Glyphs stand with their heads outward, and stay lit once they have been locked.
finish band(float turns) {
    float cells = turns * YD_RING_SEGMENTS - uintBitsToFloat(face.w);
    cells -= YD_RING_SEGMENTS * floor(cells / YD_RING_SEGMENTS);
    uint number = uint(cells);
    float along = (0.5 - fract(cells)) * (TURN * place.w / YD_RING_SEGMENTS);
    vec2 within = clamp(vec2(along, TRACK_MIDDLE - length(place.xy)) / GLYPH_NODES + 0.5, 0.0, 0.999);
    float ink = ink_at(vec2(floor(cells), 0.0) + within) * stripe(along, GLYPH_NODES / 2.0);
    float lit = float((number < 32u ? face.y : face.z) >> (number & 31u) & 1u);
    float divider = engraving(from_mark(cells / YD_RING_SEGMENTS, YD_RING_SEGMENTS), 0.012, 0.05);
    vec3 colour = mix(TRACK, BRONZE, divider);
    return finish(mix(colour, mix(SILVER, LAMP, lit), sqrt(ink)), lit * sqrt(ink));
}

// The shell is steel, with a bronze rim and throat. Between each two chevrons it has a long sunk
// panel, across which runs a wave of bronze.
vec3 shell(float turns, uint part) {
    bool is_wall = part == YD_PART_WALL;
    float middle = part == YD_PART_REAR ? YD_RING_TRACK_OUTER : FACE_MIDDLE;
    float across = is_wall ? place.z : place.w - middle;
    float from_chevron = abs(from_mark(turns - 0.25, YD_CHEVRONS));
    float outside_panel = max(abs(across) - (part == YD_PART_REAR ? 0.2 : 0.075), 0.4 - from_chevron + abs(across));
    float panel = ENGRAVED ? beyond(-outside_panel) : 0.35;
    float wave = abs(from_mark(turns - 0.25, 10.0 * YD_CHEVRONS)) - 0.058;
    vec3 colour = STEEL * (1.0 - 0.2 * panel) * (1.0 - 0.35 * engraving(outside_panel, 0.008, 0.07));
    colour = mix(colour, BRONZE, panel * engraving(0.7 * (abs(across) - abs(wave) * 0.9), 0.007, 0.25));

    float rim = is_wall ? beyond(abs(place.z) - YD_RING_DEPTH + 0.025) : beyond(place.w - YD_RING_OUTER + 0.025);
    float throat = beyond(YD_RING_TRACK_INNER - place.w);
    float fluting = engraving(from_mark(turns, 4.0 * YD_RING_SEGMENTS), 0.014, 0.24) * beyond(YD_RING_TRACK_INNER - 0.035 - place.w);
    return mix(colour, BRONZE * (1.0 - 0.35 * fluting), max(rim, throat));
}

// The lamp is a wedge of ribbed glass between two arms, and runs on over the chevron's outer end.
finish chevron(uint part) {
    float share = (place.y - YD_CHEVRON_INNER) / (YD_CHEVRON_OUTER - YD_CHEVRON_INNER);
    float half_width = 0.5 * mix(YD_CHEVRON_INNER_WIDTH, YD_CHEVRON_OUTER_WIDTH, share) - YD_CHEVRON_ARM;
    float inside = min(half_width - abs(place.x), place.y - YD_CHEVRON_INNER - YD_CHEVRON_ARM);
    float glass = beyond(inside);
    float along = part == YD_PART_CHEVRON ? place.y - 0.6 * abs(place.x) : place.z;
    float rib = engraving((fract(along / 0.08) - 0.5) * 0.08, 0.007, 0.18);
    float core = lights.z * clamp(inside / 0.11, 0.0, 1.0);
    vec3 hue = mix(mix(EMBER, LAMP, lights.z), LAMP_CORE, core);
    vec3 lamp = hue * mix(pow(YD_CHEVRON_DIMMEST, 1.0 / 3.0), 1.0, lights.z) * (1.0 - 0.13 * rib);
    vec3 arms = BRONZE * (1.0 - 0.45 * engraving(inside + 0.008, 0.008, 0.15));
    return finish(mix(arms, lamp, glass), lights.z * mix(0.75, 1.0, glass));
}

void main() {
    uint part = face.x >> 12;
    float turns = atan(place.y, place.x) / TURN;

    // Metal that was turned on a lathe is bright along the radius that points at the light.
    float toward = dot(place.xy, sight.xy) / place.w;
    float sheen = 0.93 + 0.3 * toward * toward * toward * toward;
    float wear = ENGRAVED ? 0.84 + 0.32 * textureLod(noise, 0.17 * place.xy + 0.2 * place.z, 0.0).r : 1.0;

    finish ring = band(turns);
    float on_band = part == YD_PART_FRONT ? stripe(place.w - TRACK_MIDDLE, YD_RING_TRACK_OUTER - TRACK_MIDDLE) : 0.0;
    ring.colour = mix(shell(turns, part) * sheen * wear, ring.colour, on_band);
    ring.glow = max(ring.glow * on_band, 0.75 * lights.z);
    float shine = lights.w * clamp((TRACK_MIDDLE - place.w) / 0.3, 0.0, 1.0);
    ring = finish(mix(ring.colour, SHINE * (0.4 + ring.colour.g), shine), max(ring.glow, shine));

    finish found = part >= YD_PART_CHEVRON ? chevron(part) : ring;
    uvec2 steps = uvec2(4.0 * vec2(lights.x, max(lights.y, 15.0 * found.glow)) + 0.5);
    uvec3 texel = uvec3(1023.0 * clamp(found.colour, 0.0, 1.0));
    shown = uvec2(steps.x | steps.y << 6 | (face.x & 0xFFFu) << 16 | YD_SURFACE_OF_FACET,
                  texel.r | texel.g << 10 | texel.b << 20);
}

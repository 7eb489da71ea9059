// Passes that cover the screen get the uniforms that they use most from their vertex shader, as
// flat inputs. llvmpipe checks the bounds of a uniform block for each number that each group of
// pixels reads, and that was half of all shading: 44 ms of processor time for a frame, and 21 so.
//
// These are 112 numbers. GL promises room for only 64, but every desktop driver has 128.
//
// screen.vert defines SENDING. A fragment shader includes this first, and then uses the same names.
// With FOR_SKY in both, the clouds go in place of the cascades.

#ifdef SENDING
flat out vec4 relayed[13], relayed_cascades[3 * YD_SHADER_CASCADES];

void send() {
#ifdef FOR_SKY
    relayed_cascades[0] = cloud_colour;
    relayed_cascades[1] = cloud_place;
#else
    relayed_cascades = to_cascade;
#endif
    relayed[0] = vec4(ray_at_origin.xyz, perspective);
    relayed[1] = vec4(ray_per_x.xyz, pixel_nodes.x);
    relayed[2] = vec4(ray_per_y.xyz, pixel_nodes.y);
    relayed[3] = vec4(sky_axes[0].xyz, near_nodes);
    relayed[4] = vec4(ahead.xyz, far_nodes);
    relayed[5] = vec4(eye_in_pattern.xyz, shape_nodes);
    relayed[6] = vec4(to_sun.xyz, shadow_slack);
    relayed[7] = vec4(sun_colour.rgb, daylight);
    relayed[8] = vec4(sky_light.rgb, haze_per_node);
    relayed[9] = vec4(zenith_colour.rgb, frontier_fade);
    relayed[10] = vec4(horizon_colour.rgb, exposure);
    relayed[11] = vec4(halo_colour.rgb, dot(ray_per_depth.xyz, ahead.xyz));
    relayed[12] = fog_colour;
}
#else
flat in vec4 relayed[13], relayed_cascades[3 * YD_SHADER_CASCADES];

#ifdef FOR_SKY
#define cloud_colour relayed_cascades[0]
#define cloud_place relayed_cascades[1]
#else
#define to_cascade relayed_cascades
#endif
#define ray_at_origin relayed[0]
#define perspective relayed[0].w
#define ray_per_x relayed[1]
#define ray_per_y relayed[2]
#define pixel_nodes vec2(relayed[1].w, relayed[2].w)
#define sky_axes vec4[1](relayed[3])
#define ray_per_depth (relayed[4] * relayed[11].w)
#define near_nodes relayed[3].w
#define ahead relayed[4]
#define far_nodes relayed[4].w
#define eye_in_pattern relayed[5]
#define shape_nodes relayed[5].w
#define to_sun relayed[6]
#define shadow_slack relayed[6].w
#define sun_colour relayed[7]
#define daylight relayed[7].w
#define sky_light relayed[8]
#define haze_per_node relayed[8].w
#define zenith_colour relayed[9]
#define frontier_fade relayed[9].w
#define horizon_colour relayed[10]
#define exposure relayed[10].w
#define halo_colour relayed[11]
#define fog_colour relayed[12]
#endif

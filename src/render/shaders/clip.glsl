// A view that looks out of a gate shows nothing behind it. It has programs of its own, since llvmpipe
// pays for a clip distance even while that is switched off.

void clip(vec3 position) {
#ifdef CLIPPED
    gl_ClipDistance[0] = dot(clip_plane, vec4(position, 1.0));
#endif
}

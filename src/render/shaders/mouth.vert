// A polygon around a gate's horizon, as a fan of triangles, to ask whether any of it can be seen.

layout(location = YD_LOCATION_MOUTH) uniform vec3 mouth[3]; // its centre, and two radii

void main() {
    int corner = gl_VertexID % 3;
    float angle = radians(360.0) * float(gl_VertexID / 3 + corner) / YD_MOUTH_SIDES;
    vec3 outward = corner == 2 ? vec3(0.0) : cos(angle) * mouth[1] + sin(angle) * mouth[2];
    gl_Position = to_clip * vec4(mouth[0] + outward, 1.0);
}

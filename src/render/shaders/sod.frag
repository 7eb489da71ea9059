// As terrain.frag does for a quad.

flat in uvec2 noted_surface;
layout(location = 0) out uvec2 shown;

void main() {
    shown = noted_surface;
}

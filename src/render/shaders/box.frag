// Notes a pixel of a box, as terrain.frag does one of a quad.

flat in uvec2 surface;
layout(location = 0) out uvec2 shown;

void main() {
    shown = surface;
}

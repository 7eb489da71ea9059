// Only notes which surface each pixel shows. shade.frag then lights each pixel once, however many
// quads were drawn over it.

flat in uvec2 surface;
layout(location = 0) out uvec2 shown;

void main() {
    shown = surface;
}
